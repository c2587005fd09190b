/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The function graph core's own structures, and what built-in users may know
 * of a call beyond <linux/fgraph.h>.
 */
#ifndef _KERNEL_TRACE_FGRAPH_INTERNAL_H
#define _KERNEL_TRACE_FGRAPH_INTERNAL_H

#include <linux/fgraph.h>
#include <linux/llist.h>
#include <linux/sched/clock.h>
#include <linux/sizes.h>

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
 * struct fgraph_task_state - one user's state in one task
 * @seq: the registration that this belongs to. A slot's next user finds
 *	another number here, and starts from zero.
 * @depth: how many open calls the user has accepted
 * @data: for the user
 */
struct fgraph_task_state {
	unsigned long	seq;
	int		depth;
	u64		data[4];
};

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

/**
 * struct fgraph_entry - what surrounds the trace that an entryfunc gets
 * @trace: the user's part
 * @frame: names the call among the task's open calls; never 0
 * @state: the user's state in this task; NULL if the task has no stack
 * @regs: a &struct ftrace_regs with FGRAPH_NR_ARG_REGS, else a &struct fgraph_args;
 *	NULL if the architecture hands over neither
 * @calltime: 0 until somebody has asked
 * @parent: the core's: where the return address is
 * @depth: the core's copy of the user's depth
 * @users: the core's: the slots that accept, if several are asked
 */
struct fgraph_entry {
	struct ftrace_graph_ent		trace;
	unsigned int			frame;
	struct fgraph_task_state	*state;
	const void			*regs;
	u64				calltime;
	unsigned long			*parent;
	int				depth;
	unsigned int			users;
};

/**
 * struct fgraph_return - what surrounds the trace that a retfunc gets
 * @trace: the user's part, filled in afresh for each user
 * @frame: as on entry
 * @state: the user's state in this task
 */
struct fgraph_return {
	struct ftrace_graph_ret		trace;
	unsigned int			frame;
	struct fgraph_task_state	*state;
};

static __always_inline struct fgraph_entry *fgraph_entry_of(struct ftrace_graph_ent *trace)
{
	return container_of(trace, struct fgraph_entry, trace);
}

static __always_inline struct fgraph_return *fgraph_return_of(struct ftrace_graph_ret *trace)
{
	return container_of(trace, struct fgraph_return, trace);
}

/* trace_clock_local(), for where preemption is off already. */
static __always_inline u64 fgraph_clock(void)
{
	return sched_clock();
}

/* When the call began. The clock is read once, however many ask. */
static __always_inline u64 fgraph_calltime(struct fgraph_entry *entry)
{
	if (!entry->calltime)
		entry->calltime = fgraph_clock();
	return entry->calltime;
}

/*
 * Whether interrupts count the call in their depth. The core sets this after the
 * entryfunc; one that is about to write a record can do so sooner, and must then
 * take it back if it declines.
 */
static __always_inline void fgraph_set_accepted(struct fgraph_entry *entry, bool accepted)
{
	WRITE_ONCE(entry->state->depth, entry->depth + accepted);
}

/* fgraph.c */
extern struct fgraph_ops *fgraph_slots[FGRAPH_MAX_USERS];
extern unsigned long fgraph_active_slots;

/* False from when a user begins to stop, or to be suspended. */
static inline bool fgraph_is_registered(struct fgraph_ops *gops)
{
	return READ_ONCE(gops->seq);
}

void fgraph_suspend_user(struct fgraph_ops *gops);
void fgraph_resume_user(struct fgraph_ops *gops);
bool fgraph_has_free_slot(void);
void fgraph_for_each_user(void (*fn)(struct fgraph_ops *gops, void *data), void *data);

/* fgraph_call.c */
void fgraph_set_direct_user(struct fgraph_ops *gops);
struct fgraph_ops *fgraph_get_direct_user(void);
void fgraph_retire_direct_user(void);
void fgraph_abandon_calls(struct fgraph_stack *stack);

/* fgraph_stack.c */
int fgraph_stacks_give(void);
void fgraph_stacks_take_back(void);
void fgraph_exclude_sleep(struct ftrace_graph_ret *trace);

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#endif /* _KERNEL_TRACE_FGRAPH_INTERNAL_H */
