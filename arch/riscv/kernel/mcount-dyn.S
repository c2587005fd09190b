/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one trampoline that every enabled call site calls; see ftrace-dyn.c.
 *
 * On entry t0 is the address past the call site, ra the traced function's return
 * address, and a0-a7 its arguments. The other temporaries are free.
 *
 *   sp on entry -> +---------+
 *                  | ra, s0  |  the frame record that the function has yet to make
 *                  +---------+
 *                  | t0, s0  |  ours
 *                  +---------+
 *                  | pt_regs |  all of it only if the ops has SAVE_REGS
 *            sp -> +---------+
 */
#include <linux/fgraph_gate.h>
#include <linux/linkage.h>
#include <asm/asm.h>
#include <asm/asm-offsets.h>
#include <asm/csr.h>
#include <asm/ftrace.h>

#define RECORD_SIZE	(2 * SZREG)
#define FRAME_SIZE	(PT_SIZE_ON_STACK + 2 * RECORD_SIZE)

	/* pt_regs holds x1-x31 in order, after epc. */
	.macro	each_x op, numbers:vararg
	.irp	n, \numbers
	\op	x\n, \n * SZREG(sp)
	.endr
	.endm

	/* ra, s0 and a0-a7 */
	.macro	live_regs op
	each_x	\op, 1, 8, 10, 11, 12, 13, 14, 15, 16, 17
	.endm

	/* t2, s1-s11 and t3-t6 */
	.macro	other_regs op
	each_x	\op, 7, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	.endm

	.macro	call_ops
	REG_L	t1, FTRACE_OPS_FUNC(a2)
	jalr	t1
	.endm

	/* A callback may have changed epc, to redirect the function, or ra. */
	.macro	leave_frame
	live_regs REG_L
	REG_L	t0, PT_EPC(sp)
	addi	sp, sp, FRAME_SIZE
	.endm

	.text

SYM_FUNC_START(ftrace_caller)
#ifdef CONFIG_FUNCTION_GRAPH_GATE
	/* See <linux/fgraph_gate.h> */
	.if TASK_GRAPH_GATE < 2048
	REG_L	t1, TASK_GRAPH_GATE(tp)
	.else
	lui	t1, %hi(TASK_GRAPH_GATE)
	add	t1, t1, tp
	REG_L	t1, %lo(TASK_GRAPH_GATE)(t1)
	.endif
	REG_L	t3, fgraph_gate_epoch
	bltu	t1, t3, .Lpast_gate
	beq	t1, t3, .Lturn_back
	lla	t1, fgraph_gate_map
	srli	t3, t0, FGRAPH_GATE_SHIFT + 3
	andi	t3, t3, FGRAPH_GATE_KEYS / 8 - SZREG
	add	t1, t1, t3
	REG_L	t1, 0(t1)
	srli	t3, t0, FGRAPH_GATE_SHIFT
	srl	t1, t1, t3			/* by the low bits of t3 */
	andi	t1, t1, 1
	bnez	t1, .Lpast_gate
.Lturn_back:
	jr	t0
.Lpast_gate:
#endif
	mv	t1, sp
	addi	sp, sp, -FRAME_SIZE
	REG_S	t1, PT_SP(sp)
	REG_S	t0, PT_EPC(sp)
	live_regs REG_S

	REG_S	ra, -1 * SZREG(t1)
	REG_S	s0, -2 * SZREG(t1)
	REG_S	t0, -3 * SZREG(t1)
	REG_S	t1, -4 * SZREG(t1)
	addi	s0, t1, -RECORD_SIZE

	addi	a0, t0, -MCOUNT_INSN_SIZE
	mv	a1, ra
	mv	a3, sp

	/*
	 * One load decides the callback, its ops and what is saved for it, so
	 * they agree even if we are preempted while ftrace changes them. The
	 * address dependency pairs with ftrace_set_target().
	 */
	REG_L	a2, ftrace_caller_target
	REG_L	t1, FTRACE_OPS_FLAGS(a2)
	andi	t1, t1, FTRACE_OPS_SAVE_REGS
	bnez	t1, .Lall_regs

	/* For arch_ftrace_get_regs() */
	REG_S	zero, PT_STATUS(sp)
	call_ops
	leave_frame
	jr	t0

.Lall_regs:
	other_regs REG_S
	each_x	REG_S, 3, 4, 5, 6		/* gp, tp, t0, t1: to be read only */
	csrr	t1, CSR_STATUS
	li	t2, SR_PP			/* not user_mode(), and not zero */
	or	t1, t1, t2
	REG_S	t1, PT_STATUS(sp)
	REG_S	zero, PT_BADADDR(sp)
	REG_S	zero, PT_CAUSE(sp)
	REG_S	zero, PT_ORIG_A0(sp)
	call_ops

	other_regs REG_L
	REG_L	t1, PT_ORIG_A0(sp)		/* arch_ftrace_set_direct_caller() */
	leave_frame
	bnez	t1, .Ldirect
	jr	t0

	/* As if the call site had called it: it ends with "jr t0". */
.Ldirect:
	jr	t1
SYM_FUNC_END(ftrace_caller)
