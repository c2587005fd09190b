// SPDX-License-Identifier: GPL-2.0
/*
 * Pairing entries with returns, though either can be missing.
 */
#include "calls.h"
#include "compact.h"
#include "parameters.h"

#define FLAG_INTERRUPT	(FLAG_HARDIRQ | FLAG_SOFTIRQ | FLAG_NMI)

/* The ids of idle tasks start above any real pid. */
#define FIRST_IDLE_ID	1000000000

/* In sched_switch's prev_state: X and Z */
#define STATE_EXITED	0x30

/* How far a stamp by another clock can be from a return's own time, drift apart */
#define STAMP_SLACK	20000

/* A text has long durations only to the microsecond. */
#define DURATION_PRECISION	1000

struct task *calls_task(struct calls *calls, const struct record *record, int pid)
{
	int id = pid ?: FIRST_IDLE_ID + (int)record->cpu;
	void **task = map_place(&calls->tasks, (u64)record->buffer << 32 | id);

	if (!*task) {
		*task = zalloc(sizeof(struct task));
		*(struct task *)*task = (struct task){
			.pid = pid, .id = id, .buffer = record->buffer
		};
	}
	return *task;
}

/* Drop each task for which @forget, having freed its report, returns true. */
void calls_forget(struct calls *calls, bool (*forget)(struct task *task, u64 now), u64 now)
{
	struct map kept = { };
	struct task *task;
	size_t cursor = 0;

	while ((task = map_next(&calls->tasks, &cursor))) {
		if (forget(task, now)) {
			while (task->height)
				free(task->stack[--task->height].arguments);
			free(task->stack);
			free(task->sleeps.items);
			free(task->orphans);
			free(task);
		} else {
			*map_place(&kept, calls->tasks.slots[cursor - 1].key) = task;
		}
	}
	map_free(&calls->tasks, NULL);
	calls->tasks = kept;
}

const char *task_name(struct trace *trace, struct task *task)
{
	return task->pid ? map_get(&trace->comms, task->pid) ?: "<...>" : "<idle>";
}

/* As "sh-123" */
void task_print(struct trace *trace, FILE *out, struct task *task)
{
	fputs(task_name(trace, task), out);
	if (task->pid < FIRST_UNKNOWN_PID)
		fprintf(out, "-%d", task->pid);
}

static void note_interrupt(struct task *task, struct call *call)
{
	if (task->nr_interrupts == RECENT_INTERRUPTS)
		memmove(task->interrupts, task->interrupts + 1,
			--task->nr_interrupts * sizeof(struct interrupt));
	task->interrupts[task->nr_interrupts++] = (struct interrupt){
		call->start, sub_or_zero(call->duration, call->off_cpu), task->height
	};
}

/* Charge @interrupt's time to @to instead of @from. @to can be NULL. */
static void move_interrupt(struct interrupt *interrupt, struct call *from, struct call *to)
{
	from->in_callees = sub_or_zero(from->in_callees, interrupt->duration);
	from->in_interrupts = sub_or_zero(from->in_interrupts, interrupt->duration);
	if (to) {
		to->in_callees += interrupt->duration;
		to->in_interrupts += interrupt->duration;
	}
}

/*
 * The kernel reads the clock and then writes the record. An interrupt that comes in
 * between is on one side of the record, and its time on the other.
 */
static void place_interrupts(struct task *task, struct call *call)
{
	struct call *caller = caller_of(task, call);
	u64 end = call->start + call->duration;
	unsigned int i, kept = 0;

	for (i = 0; i < task->nr_interrupts; i++) {
		struct interrupt interrupt = task->interrupts[i];

		if (call->returned && interrupt.height == task->height && interrupt.start >= end) {
			move_interrupt(&interrupt, call, caller);
			interrupt.height--;
		} else if (call->returned && interrupt.height == task->height - 1 &&
			   interrupt.start >= call->start && interrupt.start < end) {
			move_interrupt(&interrupt, caller, call);
			interrupt.height++;
		}
		if (interrupt.height && interrupt.height < task->height)
			task->interrupts[kept++] = interrupt;
	}
	task->nr_interrupts = kept;
}

static void drop_orphans(struct task *task, int depth)
{
	while (task->nr_orphans && task->orphans[task->nr_orphans - 1].depth > depth)
		task->nr_orphans--;
}

/* Keep the times of @call, which has ended, for a caller that only its return will show. */
static void add_orphan(struct task *task, struct call *call)
{
	unsigned int count = task->nr_orphans;
	struct orphans *orphans;

	if (!count || task->orphans[count - 1].depth != call->depth) {
		if (count == MAX_HEIGHT)
			return;
		task->orphans = resize(task->orphans, ++task->nr_orphans, sizeof(*orphans));
		task->orphans[count] = (struct orphans){ .depth = call->depth };
	}
	orphans = &task->orphans[task->nr_orphans - 1];
	orphans->duration += call->duration;
	orphans->off_cpu += call->off_cpu;
	orphans->off_cpu_unknown |= call->off_cpu_unknown;
	if (call->in_interrupt)
		orphans->as_interrupts += sub_or_zero(call->duration, call->off_cpu);
	else
		orphans->in_interrupts += call->in_interrupts;
}

/* @call had no entry, so its callees have been counted as those of @caller, which can be NULL. */
static void adopt_orphans(struct task *task, struct call *call, struct call *caller)
{
	while (task->nr_orphans && task->orphans[task->nr_orphans - 1].depth > call->depth) {
		struct orphans *orphans = &task->orphans[--task->nr_orphans];

		/* After a loss, they can be those of an earlier call. */
		if (call->in_callees + orphans->duration > call->duration) {
			call->self_unknown = true;
			continue;
		}
		call->in_callees += orphans->duration;
		call->off_cpu += orphans->off_cpu;
		call->off_cpu_unknown |= orphans->off_cpu_unknown;
		if (!call->in_interrupt)
			call->in_interrupts += orphans->in_interrupts + orphans->as_interrupts;
	}
	call->adopted = call->in_callees;
	if (caller) {
		caller->in_callees = sub_or_zero(caller->in_callees, call->in_callees);
		caller->off_cpu = sub_or_zero(caller->off_cpu, call->off_cpu);
		caller->in_interrupts = sub_or_zero(caller->in_interrupts, call->in_interrupts);
	}
}

static void pop(struct calls *calls, struct task *task)
{
	struct call *call = &task->stack[task->height - 1], *caller = caller_of(task, call);

	call->self_unknown |= call->is_torn || !call->returned;
	call->off_cpu_unknown |= call->is_torn || !call->returned;
	if (!call->in_interrupt)
		place_interrupts(task, call);

	/* Some of what seems to be inside the call was not, and there is no telling what. */
	if (call->returned && call->in_callees > call->duration + DURATION_PRECISION) {
		call->self_unknown = true;
		if (caller)
			caller->self_unknown = true;
	}
	calls->leave(calls, task, call);
	free(call->arguments);
	calls->count++;
	task->height--;

	drop_orphans(task, call->depth);
	if (call->depth > (caller ? caller->depth + 1 : 0))
		add_orphan(task, call);
	if (!caller)
		return;

	/* Under a threshold an entry is written late, with a later stamp than its callees. */
	caller->start = min(caller->start, call->start);
	caller->entered = min(caller->entered, call->entered);
	caller->in_callees += call->duration;
	caller->off_cpu += call->off_cpu;
	caller->slept += call->slept;
	caller->self_unknown |= !call->returned;
	caller->off_cpu_unknown |= call->off_cpu_unknown;
	caller->has_callees |= !call->is_aside;
	if (call->in_interrupt == caller->in_interrupt) {
		caller->in_interrupts += call->in_interrupts;
	} else {
		caller->in_interrupts += sub_or_zero(call->duration, call->off_cpu);
		note_interrupt(task, call);
	}
}

/* Give @call the sleeps from its start to the stamp @until that its callees have left. */
static void claim_sleeps(const struct clock *clock, struct task *task, struct call *call, u64 until)
{
	u64 length = 0;

	if (!sleeps_claim(&task->sleeps, call->entered, until, &length) ||
	    (length && clock->kind == STAMPS_TICKS)) {
		call->self_unknown = true;
		call->off_cpu_unknown = true;
	}
	if (clock->kind != STAMPS_TICKS) {
		call->own_off_cpu = length;
		call->off_cpu += length;
		call->slept += length;
	}
}

/* End the calls above @height, whose returns will not come. Their times are lower bounds. */
static void abandon(struct calls *calls, struct task *task, unsigned int height)
{
	const struct clock *clock = trace_clock(calls->trace, task->buffer);

	while (task->height > height) {
		struct call *call = &task->stack[task->height - 1];
		u64 until = call->is_torn ? call->torn_at : task->last_time;

		call->start = min(call->start, clock_local_time(clock, call->entered));
		if (clock->kind != STAMPS_TICKS)
			call->duration = sub_or_zero(until, call->entered);
		else if (!call->is_torn)
			call->duration = sub_or_zero(task->last_return, call->start);
		claim_sleeps(clock, task, call, until);
		pop(calls, task);
	}
}

/* The kernel's error_track_enter() leaves the same calls out of its chains. */
static bool is_aside(struct call *caller, struct call *call, bool irqs_off)
{
	enum edge edge = call->function->edge;
	bool in_switch;

	if (call->in_interrupt != caller->in_interrupt)
		return true;

	in_switch = irqs_off && (caller->in_switch || edge == EDGE_SWITCH_FIRST ||
				 edge == EDGE_SWITCH_LAST);
	caller->in_switch = in_switch && edge != EDGE_SWITCH_LAST;
	return in_switch || (irqs_off && edge == EDGE_SHARED);
}

static struct call *push(struct calls *calls, struct task *task, const struct record *record,
			 struct function *function, int depth)
{
	unsigned int height = task->height;
	struct call *call;

	/* An interrupt can be recorded at the depth of the call that it landed in. */
	while (height && (task->stack[height - 1].depth > depth ||
			  (task->stack[height - 1].depth == depth &&
			   !(record->flags & (FLAG_IRQS_OFF | FLAG_INTERRUPT)))))
		height--;
	abandon(calls, task, height == MAX_HEIGHT ? 0 : height);

	if (task->height == task->capacity) {
		task->capacity = max(2 * task->capacity, 4);
		task->stack = resize(task->stack, task->capacity, sizeof(*task->stack));
	}

	call = &task->stack[task->height++];
	*call = (struct call){
		.function = function, .depth = depth, .entered = record->time, .start = ~0ULL
	};
	call->in_interrupt = (record->flags & FLAG_INTERRUPT) || function->edge == EDGE_INTERRUPT ||
			     (task->height > 1 && call[-1].in_interrupt);
	if (task->height > 1)
		call->is_aside = is_aside(call - 1, call, record->flags & FLAG_IRQS_OFF);
	return call;
}

/* The stamp at which a call began, from its return; for %STAMPS_TICKS, nothing is known. */
static u64 start_stamp(const struct clock *clock, const struct record *record, u64 start, u64 end)
{
	if (clock->kind == STAMPS_TICKS)
		return 0;
	if (clock->kind == STAMPS_OTHER)
		return sub_or_zero(record->time, sub_or_zero(end, start));
	return start;
}

/* Whether @call can be the one that began at the stamp @began, and took @duration. */
static bool is_same_call(const struct clock *clock, struct call *call, u64 began, u64 duration)
{
	u64 slack = clock->kind == STAMPS_OTHER ? STAMP_SLACK + duration / 1000 : 0;

	return !call->is_torn || began <= call->torn_at + slack;
}

/* If ticks leave open whether a sleep came before @call or in it, neither can be measured. */
static void doubt_sleeps(const struct clock *clock, struct task *task, struct call *call, u64 now)
{
	struct call *above;

	if (!task->sleeps.count || task->sleeps.items[0].start >= call->entered ||
	    !clock_may_be_shorter(clock, now - call->entered, call->duration))
		return;

	for (above = task->stack; above <= call; above++) {
		above->self_unknown = true;
		above->off_cpu_unknown = true;
	}
}

/*
 * The stamps can have more or less of a sleep than the duration has: another clock drifts, or
 * runs on through a suspend, and without sleep-time the kernel takes sleep out. The time on the
 * CPU is the same by both, so the rest of the duration is the sleep.
 */
static void fit_sleep(struct call *call, u64 span)
{
	u64 in_callees = call->off_cpu - call->own_off_cpu;
	u64 off_cpu = sub_or_zero(call->duration, sub_or_zero(span, call->slept));

	call->own_off_cpu = sub_or_zero(off_cpu, in_callees);
	call->off_cpu = in_callees + call->own_off_cpu;
}

static void measure_sleep(const struct clock *clock, struct task *task, struct call *call,
			  u64 began, u64 now)
{
	bool is_local = clock->kind == STAMPS_LOCAL;
	bool is_stretched = !is_local || call->start > call->entered;

	if (clock->kind == STAMPS_TICKS)
		doubt_sleeps(clock, task, call, now);
	else
		call->entered = min(call->entered, began);

	claim_sleeps(clock, task, call, is_local ? call->start + call->duration : now);
	if (call->own_off_cpu && is_stretched && !call->lacks_entry)
		fit_sleep(call, sub_or_zero(now, call->entered));

	/* No call is outside this one, so the sleeps before it are nobody's. */
	if (task->height == 1 && call->depth <= 0 && !call->in_interrupt)
		task->sleeps.count = 0;
}

static void end_call(struct calls *calls, struct task *task, const struct record *record,
		     const struct compact_call *ended)
{
	struct function *function = trace_function(calls->trace, ended->address);
	struct clock *clock = trace_clock(calls->trace, record->buffer);
	u64 start = ended->start, end = ended->end;
	u64 began = start_stamp(clock, record, ended->entered, end);
	int depth = ended->depth;
	unsigned int height;
	struct call *call;

	clock_note_return(clock, record->time, end);
	for (height = task->height; height; height--) {
		call = &task->stack[height - 1];
		if (call->function == function && call->depth == depth &&
		    is_same_call(clock, call, began, sub_or_zero(end, start)))
			break;
	}

	/* If the entry was lost, or a threshold kept it out, the call begins and ends here. */
	if (height)
		abandon(calls, task, height);
	else
		call = push(calls, task, record, function, depth);

	call->returned = true;
	call->start = start;
	call->duration = sub_or_zero(end, start);
	call->retval = ended->retval;
	if (!height) {
		call->lacks_entry = true;
		call->is_torn = began < task->whole_since;
		adopt_orphans(task, call, caller_of(task, call));
	}
	measure_sleep(clock, task, call, began, record->time);
	task->last_return = end;
	pop(calls, task);
}

static void add_return(struct calls *calls, struct task *task, const struct record *record)
{
	struct trace *trace = calls->trace;
	const struct layout *layout = &trace->layout;
	u64 start = record_field(trace, record, layout->calltime);

	end_call(calls, task, record, &(struct compact_call){
		.address = record_field(trace, record, layout->exit_func),
		.entered = start, .start = start,
		.end = record_field(trace, record, layout->rettime),
		.retval = record_field(trace, record, layout->retval),
		.depth = record_field(trace, record, layout->exit_depth),
	});
}

/* Enter @early, which began before the local time @now of @record. */
static void add_early_entry(struct calls *calls, struct task *task, const struct record *record,
			    const struct compact_call *early, u64 now)
{
	const struct clock *clock = trace_clock(calls->trace, record->buffer);
	struct record entry = { .time = record->time, .flags = early->entry_flags };
	struct call *call;

	if (clock->kind != STAMPS_TICKS)
		entry.time = start_stamp(clock, record, early->entered, now);

	call = push(calls, task, &entry, trace_function(calls->trace, early->address),
		    early->depth);
	call->start = early->entered;
	call->is_torn = task->whole_since && entry.time <= task->whole_since;
	call->torn_at = entry.time;
	drop_orphans(task, call->depth);
	calls->has_entries = true;
}

static void add_compact(struct calls *calls, struct task *task, const struct record *record,
			const struct compact_call *call)
{
	struct early_entry *entry, *next;

	calls->lookahead = calls->lookahead ?: lookahead_start(calls->trace);
	for (entry = lookahead_next(calls->lookahead); entry; entry = next) {
		add_early_entry(calls, task, record, &entry->call, call->end);
		next = entry->next;
		free(entry);
	}

	if (call->is_open)
		clock_note_return(trace_clock(calls->trace, record->buffer), record->time,
				  call->end);
	else
		end_call(calls, task, record, call);
}

static void add_entry(struct calls *calls, struct task *task, const struct record *record,
		      struct field function, struct field depth)
{
	struct trace *trace = calls->trace;
	struct call *call;

	call = push(calls, task, record,
		    trace_function(trace, record_field(trace, record, function)),
		    record_field(trace, record, depth));
	call->arguments = parameters_text(trace, call->function, record);
	drop_orphans(task, call->depth);
	calls->has_entries = true;
}

/*
 * Note whether records of @task may have been lost since its last one. A loss on any CPU
 * counts, unless @stayed says that the task has not left one that lost nothing.
 */
static void check_for_gap(struct trace *trace, struct task *task, bool stayed, u64 now)
{
	unsigned int i;

	if (!stayed && (trace->open_gaps || task->gap_edges != trace->gap_edges)) {
		for (i = task->height; i && !task->stack[i - 1].is_torn; i--) {
			task->stack[i - 1].is_torn = true;
			task->stack[i - 1].torn_at = task->last_time;
		}
		task->whole_since = now;
		task->switched_out = 0;
	}
	task->gap_edges = trace->gap_edges;
}

/* The task that has written @record */
static struct task *running_task(struct calls *calls, const struct record *record, int pid)
{
	struct task *task = calls_task(calls, record, pid);

	check_for_gap(calls->trace, task, record->is_next && record->cpu == task->cpu,
		      record->time);
	task->cpu = record->cpu;

	/* Its pid has been given to a new task. */
	if (task->has_exited && !record->is_next) {
		abandon(calls, task, 0);
		task->has_exited = false;
	}
	return task;
}

static void add_switch(struct calls *calls, const struct record *record)
{
	struct trace *trace = calls->trace;
	int prev = record_field(trace, record, trace->layout.prev_pid) & INT32_MAX;
	int next = record_field(trace, record, trace->layout.next_pid) & INT32_MAX;
	struct task *task = calls_task(calls, record, next);

	check_for_gap(trace, task, false, record->time);
	if (task->has_exited)
		abandon(calls, task, 0);
	else if (task->switched_out)
		sleeps_add(&task->sleeps, task->switched_out, record->time);
	task->has_exited = false;
	task->switched_out = 0;
	task->last_time = record->time;

	task = running_task(calls, record, prev);
	task->switched_out = record->time;
	task->last_time = record->time;
	task->has_exited = record_field(trace, record, trace->layout.prev_state) & STATE_EXITED;
	calls->has_switches = true;
	if (prev && !map_get(&trace->comms, prev))
		trace_note_switch(trace, record);
}

/* Whether @record is of the event @id, and that has the fields @a and @b. */
static bool is_event(const struct record *record, unsigned int id, struct field a, struct field b)
{
	return id && record->type == id && a.size && b.size;
}

/* Returns whether @stamped is a record of a kind that makes the graph. */
bool calls_add(struct calls *calls, const struct record *stamped)
{
	struct trace *trace = calls->trace;
	const struct layout *layout = &trace->layout;
	struct record copy = *stamped, *record = &copy;
	struct compact_call call;
	struct task *task;

	record->time = clock_advance(trace_clock(trace, record->buffer), record->time);
	if (is_event(record, layout->switch_id, layout->prev_pid, layout->next_pid)) {
		add_switch(calls, record);
		return true;
	}

	if (is_event(record, layout->exit_id, layout->exit_func, layout->exit_depth)) {
		task = running_task(calls, record, record->pid);
		add_return(calls, task, record);
	} else if (is_event(record, layout->entry_id, layout->entry_func, layout->entry_depth)) {
		task = running_task(calls, record, record->pid);
		add_entry(calls, task, record, layout->entry_func, layout->entry_depth);
	} else if (is_event(record, layout->retaddr_id, layout->retaddr_func,
			    layout->retaddr_depth)) {
		task = running_task(calls, record, record->pid);
		add_entry(calls, task, record, layout->retaddr_func, layout->retaddr_depth);
	} else if (compact_decode(trace, stamped, &call)) {
		task = running_task(calls, record, record->pid);
		add_compact(calls, task, record, &call);
	} else {
		return false;
	}
	task->last_time = record->time;
	return true;
}

/* @record is none that calls_add() takes. Count it, unless it is known to be of no concern. */
void calls_pass_over(struct calls *calls, const struct record *record)
{
	struct task *task;

	if (map_get(&calls->trace->other_events, record->type))
		return;

	calls->trace->losses.strange_records++;
	task = calls_task(calls, record, record->pid);
	if (task->height)
		task->stack[task->height - 1].self_unknown = true;
}

static bool is_exiting(struct task *task)
{
	unsigned int i;

	for (i = 0; i < task->height; i++) {
		const char *name = task->stack[i].function->name;

		if (strstr(name, "sys_exit") || !strcmp(name, "do_exit") ||
		    !strcmp(name, "do_group_exit") || !strcmp(name, "do_task_dead"))
			return true;
	}
	return task->has_exited;
}

/* A task whose records just stop has been in its calls ever since, if none can be missing. */
static void wait_until_end(struct trace *trace, struct task *task)
{
	const struct clock *clock = trace_clock(trace, task->buffer);
	unsigned int i;

	check_for_gap(trace, task, false, clock->end);
	if (is_exiting(task) || task->pid >= FIRST_UNKNOWN_PID || trace->losses.unplaced)
		return;

	for (i = 0; i < task->height; i++)
		task->stack[i].is_pending = !task->stack[i].is_torn;
	if (clock->kind == STAMPS_MADE_UP)
		return;

	if (task->switched_out == task->last_time && task->switched_out)
		sleeps_add(&task->sleeps, task->switched_out, clock->end);
	task->last_time = clock->end;
}

/* How many calls @task is in, by the depth of their callees, that have had no record. */
static u64 unwritten_callers(const struct task *task)
{
	int known = task->height ? task->stack[task->height - 1].depth : -1;
	int deepest = task->nr_orphans ? task->orphans[task->nr_orphans - 1].depth : 0;

	return deepest > known ? (s64)deepest - known - 1 : 0;
}

/* End the calls that are still open, once there are no more records. */
void calls_end(struct calls *calls)
{
	struct task *task;
	size_t cursor = 0;

	while ((task = map_next(&calls->tasks, &cursor))) {
		if (calls->lookahead)
			calls->trace->losses.running += unwritten_callers(task);
		wait_until_end(calls->trace, task);
		abandon(calls, task, 0);
	}
}
