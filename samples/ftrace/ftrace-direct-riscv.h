/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A direct trampoline for RISC-V.
 *
 * It is entered with the traced function's arguments in a0-a7, its return
 * address in ra, and the address past its call site in t0. It has to keep them
 * all, and end by jumping to t0.
 */
#ifndef _SAMPLES_FTRACE_DIRECT_RISCV_H
#define _SAMPLES_FTRACE_DIRECT_RISCV_H

#include <linux/ftrace.h>
#include <linux/stringify.h>

/* Applies a load or a store to the ten registers, in 80 bytes at sp. */
#define DIRECT_EACH_REG(op)						\
	"	.set	.Lslot, 0\n"					\
	"	.irp	reg, a0, a1, a2, a3, a4, a5, a6, a7, t0, ra\n"	\
	"	" op "	\\reg, .Lslot(sp)\n"				\
	"	.set	.Lslot, .Lslot + 8\n"				\
	"	.endr\n"

/* What the C function gets: the traced one's arguments, or its call site. */
#define DIRECT_PASS_ARGS	""
#define DIRECT_PASS_IP		"	addi	a0, t0, -" __stringify(MCOUNT_INSN_SIZE) "\n"

#define DIRECT_TRAMPOLINE(name, func, pass)				\
	asm("	.pushsection .text, \"ax\", @progbits\n"		\
	"	.balign	4\n"						\
	"	.globl	" #name "\n"					\
	"	.type	" #name ", @function\n"				\
	#name ":\n"							\
	"	addi	sp, sp, -80\n"					\
	DIRECT_EACH_REG("sd")						\
	pass								\
	"	call	" #func "\n"					\
	DIRECT_EACH_REG("ld")						\
	"	addi	sp, sp, 80\n"					\
	"	jr	t0\n"						\
	"	.size	" #name ", . - " #name "\n"			\
	"	.popsection\n")

#endif /* _SAMPLES_FTRACE_DIRECT_RISCV_H */
