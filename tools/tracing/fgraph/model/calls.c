// SPDX-License-Identifier: GPL-2.0
/*
 * Pairing entries with returns, though either can be missing.
 */
#include "calls.h"

/* More than a shadow stack holds */
#define MAX_HEIGHT	512

#define FLAG_INTERRUPT	(FLAG_HARDIRQ | FLAG_SOFTIRQ | FLAG_NMI)

/* The ids of idle tasks start above any real pid. */
#define FIRST_IDLE_ID	1000000000

struct task *calls_task(struct calls *calls, const struct record *record, int pid)
{
	int id = pid ?: FIRST_IDLE_ID + (int)record->cpu;
	void **task = map_place(&calls->tasks, (u64)record->buffer << 32 | id);

	if (!*task) {
		*task = zalloc(sizeof(struct task));
		*(struct task *)*task = (struct task){ .pid = pid, .id = id };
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
			free(task->stack);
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

static void pop(struct calls *calls, struct task *task)
{
	struct call *call = &task->stack[task->height - 1], *caller = caller_of(task, call);

	if (!call->in_interrupt)
		place_interrupts(task, call);
	calls->leave(calls, task, call);
	calls->count++;
	task->height--;
	if (!caller)
		return;

	/* Under a threshold an entry is written late, with a later stamp than its callees. */
	caller->start = min(caller->start, call->start);
	caller->in_callees += call->duration;
	caller->off_cpu += call->off_cpu;
	caller->has_callees |= !call->is_aside;
	if (call->in_interrupt == caller->in_interrupt) {
		caller->in_interrupts += call->in_interrupts;
	} else {
		caller->in_interrupts += sub_or_zero(call->duration, call->off_cpu);
		note_interrupt(task, call);
	}
}

/* End the calls above @height, whose returns will not come. */
static void abandon(struct calls *calls, struct task *task, unsigned int height)
{
	while (task->height > height) {
		struct call *call = &task->stack[task->height - 1];

		call->duration = sub_or_zero(task->last_time, call->start);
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
	*call = (struct call){ .function = function, .depth = depth, .start = record->time };
	call->in_interrupt = (record->flags & FLAG_INTERRUPT) || function->edge == EDGE_INTERRUPT ||
			     (task->height > 1 && call[-1].in_interrupt);
	if (task->height > 1)
		call->is_aside = is_aside(call - 1, call, record->flags & FLAG_IRQS_OFF);
	return call;
}

static void add_return(struct calls *calls, struct task *task, const struct record *record)
{
	struct trace *trace = calls->trace;
	const struct layout *layout = &trace->layout;
	struct function *function;
	unsigned int height;
	struct call *call;
	int depth;

	function = trace_function(trace, record_field(trace, record, layout->exit_func));
	depth = record_field(trace, record, layout->exit_depth);
	for (height = task->height; height; height--) {
		call = &task->stack[height - 1];
		if (call->function == function && call->depth == depth)
			break;
	}

	/* If the entry was lost, or a threshold kept it out, treat the call as a leaf. */
	if (height)
		abandon(calls, task, height);
	else
		call = push(calls, task, record, function, depth);

	call->returned = true;
	call->start = record_field(trace, record, layout->calltime);
	call->duration = sub_or_zero(record_field(trace, record, layout->rettime), call->start);
	call->retval = record_field(trace, record, layout->retval);
	pop(calls, task);
}

static void add_switch(struct calls *calls, const struct record *record)
{
	struct trace *trace = calls->trace;
	int prev = record_field(trace, record, trace->layout.prev_pid) & INT32_MAX;
	int next = record_field(trace, record, trace->layout.next_pid) & INT32_MAX;
	struct task *task = calls_task(calls, record, next);
	u64 away = sub_or_zero(record->time, task->switched_out);

	if (task->switched_out && task->height) {
		task->stack[task->height - 1].off_cpu += away;
		task->stack[task->height - 1].own_off_cpu += away;
	}
	task->switched_out = 0;
	task->last_time = record->time;

	task = calls_task(calls, record, prev);
	task->switched_out = record->time;
	calls->has_switches = true;
	if (prev && !map_get(&trace->comms, prev))
		trace_note_switch(trace, record);
}

/* Returns whether @record is of a kind that makes the graph. */
bool calls_add(struct calls *calls, const struct record *record)
{
	struct trace *trace = calls->trace;
	const struct layout *layout = &trace->layout;
	struct task *task;

	if (record->type && record->type == layout->switch_id) {
		add_switch(calls, record);
		return true;
	}
	if (record->type != layout->entry_id && record->type != layout->exit_id)
		return false;

	task = calls_task(calls, record, record->pid);
	if (record->type == layout->exit_id)
		add_return(calls, task, record);
	else
		push(calls, task, record,
		     trace_function(trace, record_field(trace, record, layout->entry_func)),
		     record_field(trace, record, layout->entry_depth));
	task->last_time = record->time;
	return true;
}

/* End the calls that are still open, once there are no more records. */
void calls_end(struct calls *calls)
{
	struct task *task;
	size_t cursor = 0;

	while ((task = map_next(&calls->tasks, &cursor)))
		abandon(calls, task, 0);
}
