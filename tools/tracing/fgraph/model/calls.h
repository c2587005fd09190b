/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From records to each task's calls, and what the reports make of those.
 */
#ifndef FGRAPH_CALLS_H
#define FGRAPH_CALLS_H

#include "trace.h"

/**
 * struct call - one that is open, or is being left
 * @function: called
 * @depth: as the kernel counted it
 * @in_interrupt: it is part of one
 * @has_callees: so far, interrupts aside
 * @returned: else its return is lost or still to come, and the times are what is known
 * @start: in nanoseconds, as are the next five
 * @duration: with all that happened meanwhile
 * @in_callees: of that, in direct callees and interrupts
 * @in_interrupts: in interrupts at any depth, unless it is part of one itself
 * @off_cpu: switched out, at any depth
 * @own_off_cpu: and outside its callees
 * @retval: the return register
 * @opened: tree.c has printed its entry
 * @node: flame.c's
 * @level: chain.c's
 */
struct call {
	struct function		*function;
	int			depth;
	bool			in_interrupt;
	bool			has_callees;
	bool			returned;
	u64			start;
	u64			duration;
	u64			in_callees;
	u64			in_interrupts;
	u64			off_cpu;
	u64			own_off_cpu;
	u64			retval;
	bool			opened;
	struct flame_node	*node;
	struct chain_level	*level;
};

/* One that landed in the call at @height of a task's stack, by the order of the records */
struct interrupt {
	u64		start;
	u64		duration;
	unsigned int	height;
};

#define RECENT_INTERRUPTS	8

/**
 * struct task - as one buffer has it; each CPU has an idle one
 * @pid: 0 for those
 * @id: the pid, or a number of its own
 * @stack: its open calls, from the outermost
 * @height: how many
 * @room: of @stack
 * @interrupts: the last few in those calls
 * @nr_interrupts: how many
 * @last_time: of its newest record
 * @switched_out: when, or 0
 * @report: for the report that is being made
 */
struct task {
	int			pid;
	int			id;
	struct call		*stack;
	unsigned int		height;
	unsigned int		room;
	struct interrupt	interrupts[RECENT_INTERRUPTS];
	unsigned int		nr_interrupts;
	u64			last_time;
	u64			switched_out;
	void			*report;
};

/**
 * struct calls - the state of a walk
 * @trace: of what
 * @leave: gets each call as it ends, while it is still the top of the task's stack
 * @out: for @leave, as is the next
 * @min_time: in nanoseconds
 * @tasks: all that were met
 * @count: of calls that were left
 * @has_switches: the trace says when tasks were off their CPUs
 */
struct calls {
	struct trace	*trace;
	void		(*leave)(struct calls *calls, struct task *task, struct call *call);
	FILE		*out;
	u64		min_time;
	struct map	tasks;
	u64		count;
	bool		has_switches;
};

static inline struct call *caller_of(struct task *task, struct call *call)
{
	return call == task->stack ? NULL : call - 1;
}

/* calls.c */
struct task *calls_task(struct calls *calls, const struct record *record, int pid);
bool calls_add(struct calls *calls, const struct record *record);
void calls_end(struct calls *calls);
const char *task_name(struct trace *trace, struct task *task);

#endif /* FGRAPH_CALLS_H */
