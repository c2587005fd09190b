/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From records to each task's stack of calls.
 */
#ifndef FGRAPH_CALLS_H
#define FGRAPH_CALLS_H

#include "trace.h"

/**
 * struct call - a call that has not returned yet, or is just returning
 * @function: the function that was called
 * @depth: as the kernel counted it
 * @in_interrupt: it runs as part of an interrupt
 * @is_aside: it is the outermost call of an interrupt or a task switch, so no true callee
 * @in_switch: its latest callee was part of a task switch that has not ended
 * @has_callees: it has made a call so far, not counting those that are aside
 * @returned: if false, its return is lost or still to come, and the times are partial
 * @start: when it began; all the times are in nanoseconds
 * @duration: from entry to return, including everything that happened meanwhile
 * @in_callees: the part of @duration spent in direct callees and interrupts
 * @in_interrupts: the part spent in interrupts at any depth, unless @in_interrupt
 * @off_cpu: the part for which the task was switched out, at any depth
 * @own_off_cpu: the part of @off_cpu that was outside its callees
 * @retval: the return register
 * @opened: report/tree.c has printed its entry
 * @node: private to report/flame.c
 * @level: private to chain.c
 */
struct call {
	struct function		*function;
	int			depth;
	bool			in_interrupt;
	bool			is_aside;
	bool			in_switch;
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

/* An interrupt that, by the order of the records, hit the call at @height of a task's stack */
struct interrupt {
	u64		start;
	u64		duration;
	unsigned int	height;
};

#define RECENT_INTERRUPTS	8

/**
 * struct task - a task, as one buffer shows it; each CPU's idle task is a separate one
 * @pid: 0 for an idle task
 * @id: the pid or, for an idle task, a number made from its CPU
 * @stack: its open calls, from the outermost
 * @height: entries in use in @stack
 * @capacity: entries allocated in @stack
 * @interrupts: the last few interrupts that hit those calls
 * @nr_interrupts: entries in use in @interrupts
 * @last_time: of its newest record
 * @switched_out: when it left its CPU, or 0 if it is running
 * @report: private to the report that is being made
 */
struct task {
	int			pid;
	int			id;
	struct call		*stack;
	unsigned int		height;
	unsigned int		capacity;
	struct interrupt	interrupts[RECENT_INTERRUPTS];
	unsigned int		nr_interrupts;
	u64			last_time;
	u64			switched_out;
	void			*report;
};

/**
 * struct calls - the state of one pass over a trace
 * @trace: the trace that is being read
 * @leave: gets each call as it ends, while it is still the top of the task's stack
 * @out: where @leave prints
 * @min_time: @leave skips calls that took fewer nanoseconds
 * @tasks: every task seen so far
 * @count: how many calls have ended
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
void calls_forget(struct calls *calls, bool (*forget)(struct task *task, u64 now), u64 now);
void calls_end(struct calls *calls);
const char *task_name(struct trace *trace, struct task *task);

#endif /* FGRAPH_CALLS_H */
