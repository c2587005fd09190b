/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The function graph core's own structures. Only core/, kernel/trace/fgraph.c
 * and tests may include this file; users of the core include user.h.
 */
#ifndef _FGRAPH_CORE_INTERNAL_H
#define _FGRAPH_CORE_INTERNAL_H

#include <linux/llist.h>
#include <linux/sizes.h>

#include "user.h"

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

/*
 * A task's shadow stack:
 *
 *   0        FGRAPH_STACK_BOTTOM              top        data    FGRAPH_STACK_SIZE
 *   +--------+---------+---------+---------+--v----------v-------+--------+
 *   | header | frame 0 | frame 1 | frame 2 |     free    | 2's   | 0's    |
 *   +--------+---------+---------+---------+-------------+-------+--------+
 *                 ^      |            ^                    reserved data
 *                 +------|------------|- below
 *                        |            +- live
 *                        +- an interrupt came while the users were being asked
 *
 * A frame is claimed by moving @top, before any user is asked. It is live from
 * when one has accepted the call until the call returns, and only then is it in
 * the chain from @live. Unwinders follow that chain, so they never meet a frame
 * that is half written.
 *
 * Only the task and the interrupts that land on it write here. An interrupt
 * leaves @top, @data, @live and each depth as it found them, and uses only the
 * space between @top and @data. So plain loads and stores will do, provided
 * that space is claimed before it is written and is read before it is given up.
 */
#define FGRAPH_STACK_SIZE	SZ_8K
#define FGRAPH_STACK_BOTTOM	offsetof(struct fgraph_stack, frames)

/**
 * struct fgraph_stack - the header of a shadow stack
 * @top: offset of the first byte past the claimed frames
 * @data: offset of the newest reserved data
 * @live: offset of the newest live frame, or 0
 * @overrun: calls that did not fit, since the stack was allocated
 * @slept: nanoseconds that the task has been switched out with frames open
 * @switched_out: when that last began, or 0 while the task runs
 * @node: links stacks that no task has
 * @users: by slot
 * @frames: from the oldest
 */
struct fgraph_stack {
	unsigned int			top;
	unsigned int			data;
	unsigned int			live;
	atomic_t			overrun;
	u64				slept;
	u64				switched_out;
	struct llist_node		node;
	struct fgraph_task_state	users[FGRAPH_MAX_USERS];
	struct ftrace_ret_stack		frames[];
};

#define FGRAPH_MAX_FRAMES \
	((FGRAPH_STACK_SIZE - FGRAPH_STACK_BOTTOM) / sizeof(struct ftrace_ret_stack))

static __always_inline struct ftrace_ret_stack *
fgraph_frame(struct fgraph_stack *stack, unsigned int offset)
{
	return (void *)stack + offset;
}

/* fgraph.c */
extern struct fgraph_ops *fgraph_slots[FGRAPH_MAX_USERS];
extern unsigned long fgraph_active_slots;

static __always_inline struct fgraph_ops *fgraph_slot_user(int idx)
{
	/* Pairs with fgraph_take_slot(). */
	return smp_load_acquire(&fgraph_slots[idx]);
}

static __always_inline unsigned long fgraph_user_seq(struct fgraph_ops *gops)
{
	/* Pairs with fgraph_start_callbacks(). */
	return smp_load_acquire(&gops->seq);
}

/* @op has FTRACE_OPS_FL_GRAPH. */
static __always_inline struct fgraph_ops *fgraph_user_of(struct ftrace_ops *op)
{
	return container_of(op, struct fgraph_ops, ops);
}

/* call.c */
void fgraph_set_direct_user(struct fgraph_ops *gops);
struct fgraph_ops *fgraph_get_direct_user(void);
void fgraph_retire_direct_user(void);
void fgraph_abandon_calls(struct fgraph_stack *stack);

/* gate.c; the trampolines read the first two */
extern atomic_long_t fgraph_gate_epoch;
extern DECLARE_BITMAP(fgraph_gate_map, FGRAPH_GATE_KEYS);
void fgraph_try_close_gate(struct fgraph_stack *stack);

/* stack.c */
int fgraph_stacks_enable(void);
void fgraph_stacks_disable(void);

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#endif /* _FGRAPH_CORE_INTERNAL_H */
