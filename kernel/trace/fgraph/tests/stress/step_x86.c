// SPDX-License-Identifier: GPL-2.0
/*
 * An interrupt at each instruction of a hooked call. The call is made again and
 * again with the trap flag set, and each time one later trap makes calls itself.
 */
#include <linux/kdebug.h>
#include <linux/notifier.h>
#include <linux/sched/signal.h>
#include <asm/debugreg.h>
#include <asm/irqflags.h>

#include "stress.h"

/* The bits of the "step" command */
#define STEP_INSIDE	BIT(0)	/* of another call, not on an empty shadow stack */
#define STEP_UNMARKED	BIT(1)	/* as an interrupt is before preempt_count() has it */
#define STEP_GATE	BIT(2)	/* a call that closes the gate, and then a root that opens it */

/* Shapes: the first function, which calls the second; and the second alone */
#define ROOT_SHAPE	(BIT(SHAPE_BITS) | NR_PROBE_FUNCS)
#define OUTSIDE_SHAPE	1

static struct task_struct *stepped;
static unsigned int steps_left;
static unsigned int step_mode;

/* An interrupt ends with an attempt to close the gate on the task that it has landed in. */
static void close_and_open_gate(bool nested)
{
	probe_call(NULL, nested, NULL, OUTSIDE_SHAPE);
	probe_call(NULL, nested, probe_tree, ROOT_SHAPE);
	if (nested)
		probe_call(NULL, nested, NULL, OUTSIDE_SHAPE);
}

static int take_step(struct notifier_block *nb, unsigned long event, void *data)
{
	int mark = step_mode & STEP_UNMARKED ? NMI_OFFSET + HARDIRQ_OFFSET : 0;
	struct die_args *args = data;

	if (event != DIE_DEBUG || current != READ_ONCE(stepped))
		return NOTIFY_DONE;

	if (steps_left && !--steps_left) {
		__preempt_count_sub(mark);
		if (step_mode & STEP_GATE)
			close_and_open_gate(true);
		else
			probe_interrupt();
		__preempt_count_add(mark);
		stress_count(STRESS_STEPS);
	}
	if (!steps_left)
		args->regs->flags &= ~X86_EFLAGS_TF;
	return NOTIFY_STOP;
}

/* Set once a call has ended before its step came. */
static bool out_of_steps;

static void stepped_call(struct probe *caller)
{
	unsigned long flags;

	/* A switch would hand the flag to another task. */
	local_irq_save(flags);
	fgraph_open_gate(current);
	WRITE_ONCE(stepped, current);
	asm volatile("push %0; popf" : : "r" (native_save_fl() | X86_EFLAGS_TF) : "memory", "cc");

	if (step_mode & STEP_GATE)
		close_and_open_gate(false);
	else
		probe_call(caller, false, NULL, 0);

	out_of_steps = xchg(&steps_left, 0);
	WRITE_ONCE(stepped, NULL);
	local_irq_restore(flags);
}

static int step(unsigned int mode)
{
	struct notifier_block nb = { .notifier_call = take_step, .priority = INT_MAX };
	unsigned int at;
	int ret;

	if (mode & ~(STEP_INSIDE | STEP_UNMARKED | STEP_GATE))
		return -ERANGE;

	ret = register_die_notifier(&nb);
	if (ret)
		return ret;

	step_mode = mode;
	out_of_steps = false;
	for (at = 1; !out_of_steps && !signal_pending(current); at++) {
		steps_left = at;
		if (mode & STEP_INSIDE)
			probe_call(NULL, false, stepped_call, 0);
		else
			stepped_call(NULL);
		cond_resched();
	}

	unregister_die_notifier(&nb);
	return out_of_steps ? 0 : -EINTR;
}

STRESS_COMMAND(step, step);
