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
 *
 * Data never goes below FGRAPH_DATA_FLOOR, so that no user's reservations can take
 * the room of the frames that all are promised. Frames can go above it.
 */
#define FGRAPH_ROOM_FOR(count)	offsetof(struct fgraph_stack, frames[count])
#define FGRAPH_STACK_BOTTOM	FGRAPH_ROOM_FOR(0)
#define FGRAPH_DATA_FLOOR	FGRAPH_ROOM_FOR(FGRAPH_MIN_FRAMES)

/* 12 KiB, unless frames are so small that more would fit than tracers can count. */
#define FGRAPH_STACK_SIZE	(FGRAPH_ROOM_FOR(FTRACE_RETFUNC_DEPTH) > 3 * SZ_4K ? 3 * SZ_4K : \
				 ALIGN_DOWN(FGRAPH_ROOM_FOR(FTRACE_RETFUNC_DEPTH), sizeof(u64)))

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

/* gate.c; the trampolines read the map */
extern DECLARE_BITMAP(fgraph_gate_map, FGRAPH_GATE_KEYS);
void fgraph_try_close_gate(struct fgraph_stack *stack);

/* stack_memory.c */
void fgraph_stack_empty(struct fgraph_stack *stack);
struct fgraph_stack *fgraph_stack_alloc(void);
void fgraph_stack_free(struct fgraph_stack *stack);
int fgraph_stacks_alloc(struct llist_head *list, unsigned int count);
void fgraph_stacks_free(struct llist_head *list);

/* stack.c */
int fgraph_stacks_enable(void);
void fgraph_stacks_disable(void);

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#endif /* _FGRAPH_CORE_INTERNAL_H */
