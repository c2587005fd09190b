/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From records to each task's stack of calls.
 */
#ifndef FGRAPH_CALLS_H
#define FGRAPH_CALLS_H

#include "trace.h"

/* More than a shadow stack holds */
#define MAX_HEIGHT	512

/**
 * struct call - a call that has not returned yet, or is just returning
 * @function: the function that was called
 * @arguments: as text, if its entry had them; otherwise NULL
 * @depth: as the kernel counted it
 * @in_interrupt: it runs as part of an interrupt
 * @is_aside: it is the outermost call of an interrupt or a task switch, so no true callee
 * @in_switch: its latest callee was part of a task switch that has not ended
 * @has_callees: it has made a call so far, not counting those that are aside
 * @returned: if false, its return is lost or still to come, and the times are partial
 * @lacks_entry: only its return is in the trace
 * @is_torn: records of its task may have been lost while it was open
 * @is_pending: the trace ended, and the task was still in this call
 * @self_unknown: some of its callees or of its own sleeps cannot be measured
 * @off_cpu_unknown: @off_cpu may be too little
 * @entered: the stamp of its entry, or of its first callee's if that is earlier
 * @torn_at: if @is_torn, the stamp of the last record before the loss
 * @slept: @off_cpu, as the stamps have it
 * @adopted: the part of @in_callees that was reported before this call was known of
 * @start: when it began; all the times are in nanoseconds
 * @duration: from entry to return, including everything that happened meanwhile
 * @in_callees: the part of @duration spent in direct callees and interrupts
 * @in_interrupts: the part spent in interrupts at any depth, unless @in_interrupt
 * @off_cpu: the part for which the task was switched out, at any depth
 * @own_off_cpu: the part of @off_cpu that was outside its callees
 * @retval: the return register
 * @opened: report/tree.c has printed its entry
 * @node: private to report/stacks.c
 * @level: private to chain.c
 */
struct call {
	struct function		*function;
	char			*arguments;
	int			depth;
	bool			in_interrupt;
	bool			is_aside;
	bool			in_switch;
	bool			has_callees;
	bool			returned;
	bool			lacks_entry;
	bool			is_torn;
	bool			is_pending;
	bool			self_unknown;
	bool			off_cpu_unknown;
	u64			entered;
	u64			torn_at;
	u64			slept;
	u64			adopted;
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

/* A time off the CPU, by the stamps. @length is less than the span if several were joined. */
struct sleep {
	u64	start;
	u64	end;
	u64	length;
};

struct sleeps {
	struct sleep	*items;
	size_t		count;
	size_t		capacity;
};

/* The sums over the calls that have ended at one depth, and whose caller has had no entry */
struct orphans {
	int	depth;
	u64	duration;
	u64	off_cpu;
	u64	in_interrupts;
	u64	as_interrupts;
	bool	off_cpu_unknown;
};

/* From here on, a pid stands for whatever ran on a CPU, in a text that does not say. */
#define FIRST_UNKNOWN_PID	2000000000

/**
 * struct task - a task, as one buffer shows it; each CPU's idle task is a separate one
 * @pid: 0 for an idle task
 * @id: the pid or, for an idle task, a number made from its CPU
 * @stack: its open calls, from the outermost
 * @height: entries in use in @stack
 * @capacity: entries allocated in @stack
 * @interrupts: the last few interrupts that hit those calls
 * @nr_interrupts: entries in use in @interrupts
 * @sleeps: those that no call has claimed
 * @orphans: by rising depth
 * @nr_orphans: entries in use in @orphans
 * @buffer: the buffer that shows it
 * @cpu: of its newest record
 * @gap_edges: the trace's, at that record
 * @whole_since: the stamp since which none of its records can have been lost
 * @has_exited: it has left its CPU for good
 * @last_return: the local time of its newest return
 * @last_time: the stamp of its newest record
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
	struct sleeps		sleeps;
	struct orphans		*orphans;
	unsigned int		nr_orphans;
	unsigned int		buffer;
	unsigned int		cpu;
	u64			gap_edges;
	u64			whole_since;
	bool			has_exited;
	u64			last_return;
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
 * @lookahead: supplies the entries, once a compact record has been read
 * @count: how many calls have ended
 * @has_switches: the trace says when tasks were off their CPUs
 * @has_entries: it has entries, which stock's tracing_thresh leaves out altogether
 */
struct calls {
	struct trace	*trace;
	void		(*leave)(struct calls *calls, struct task *task, struct call *call);
	FILE		*out;
	u64		min_time;
	struct map	tasks;
	struct lookahead *lookahead;
	u64		count;
	bool		has_switches;
	bool		has_entries;
};

static inline struct call *caller_of(struct task *task, struct call *call)
{
	return call == task->stack ? NULL : call - 1;
}

/* calls.c */
struct task *calls_task(struct calls *calls, const struct record *record, int pid);
bool calls_add(struct calls *calls, const struct record *stamped);
void calls_pass_over(struct calls *calls, const struct record *record);
void calls_forget(struct calls *calls, bool (*forget)(struct task *task, u64 now), u64 now);
void calls_end(struct calls *calls);
const char *task_name(struct trace *trace, struct task *task);
void task_print(struct trace *trace, FILE *out, struct task *task);

/* sleeps.c */
void sleeps_add(struct sleeps *sleeps, u64 start, u64 end);
bool sleeps_claim(struct sleeps *sleeps, u64 from, u64 until, u64 *length);

#endif /* FGRAPH_CALLS_H */
