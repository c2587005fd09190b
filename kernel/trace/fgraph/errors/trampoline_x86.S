/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a marker calls. The compiler expects it to change nothing but the flags.
 */
#include <linux/linkage.h>

SYM_FUNC_START(error_site_trampoline)
	pushq	%rbp
	movq	%rsp, %rbp
	pushq	%rax
	pushq	%rcx
	pushq	%rdx
	pushq	%rsi
	pushq	%rdi
	pushq	%r8
	pushq	%r9
	pushq	%r10
	pushq	%r11

	movq	8(%rbp), %rdi
	movq	%rax, %rsi
	call	error_site_hit

	popq	%r11
	popq	%r10
	popq	%r9
	popq	%r8
	popq	%rdi
	popq	%rsi
	popq	%rdx
	popq	%rcx
	popq	%rax
	popq	%rbp
	RET
SYM_FUNC_END(error_site_trampoline)
