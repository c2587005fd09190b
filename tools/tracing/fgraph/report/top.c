// SPDX-License-Identifier: GPL-2.0
/*
 * report --top: a row for each function, and another for its calls in interrupts.
 */
#include "report.h"

enum column { CALLS, SELF, TOTAL, MEDIAN, MAX, OFF_CPU, NR_COLUMNS };

static const char * const column_names[NR_COLUMNS] = {
	"calls", "self", "total", "median", "max", "off-cpu"
};

/* The man page states this limit. */
#define MAX_PENDING	10

/**
 * struct row - a function's calls, in tasks or in interrupts
 * @function: the function
 * @in_interrupt: which of its two rows this is
 * @columns: the figures
 * @is_partial: for each, that a part cannot be known, so that it is a lower bound
 * @durations: of each call
 * @shortest_open: of the durations that are lower bounds
 * @lacks_entries: some of the calls had no entry
 * @self_without_entry: their self time, which is true only if no call in the trace has one
 */
struct row {
	struct function	*function;
	bool		in_interrupt;
	u64		columns[NR_COLUMNS];
	bool		is_partial[NR_COLUMNS];
	u64		*durations;
	u64		shortest_open;
	bool		lacks_entries;
	u64		self_without_entry;
};

/* A task that was still in a call when the trace ended */
struct pending {
	struct task	*task;
	u64		duration;
	char		*path;
};

static enum column order = SELF;
static struct row **rows;
static struct pending *pending;
static size_t nr_rows, nr_pending;
static bool any_partial;

void top_set_order(const char *column)
{
	for (order = 0; order < NR_COLUMNS; order++) {
		if (!strcasecmp(column, column_names[order]))
			return;
	}
	bad_usage("--sort takes calls, self, total, median, max or off-cpu, not '%s'", column);
}

static struct row *row_of(struct call *call)
{
	struct function *function = call->function;
	struct row *row;

	if (!function->report)
		function->report = zalloc(2 * sizeof(*row));

	row = (struct row *)function->report + call->in_interrupt;
	if (!row->function) {
		row->function = function;
		row->shortest_open = ~0ULL;
		row->in_interrupt = call->in_interrupt;
		rows = grow_array(rows, nr_rows, sizeof(*rows));
		rows[nr_rows++] = row;
	}
	return row;
}

static bool is_recursive(struct task *task, struct call *call)
{
	struct call *above;

	for (above = task->stack; above < call; above++) {
		if (above->function == call->function && above->in_interrupt == call->in_interrupt)
			return true;
	}
	return false;
}

/* Calls end from the inside out, so the first of a task to come here is where it waits. */
static void note_pending(struct task *task, struct call *call)
{
	struct call *above;
	struct text path;

	if (task->report || !task->pid)
		return;

	task->report = task;
	text_open(&path);
	for (above = task->stack; above <= call; above++)
		fprintf(path.file, "%s%s", above == task->stack ? "" : " > ",
			above->function->name);
	pending = grow_array(pending, nr_pending, sizeof(*pending));
	pending[nr_pending++] = (struct pending){ task, call->duration, text_close(&path) };
}

static void add_self(struct row *row, struct call *call)
{
	u64 self = sub_or_zero(call->duration, call->in_callees + call->own_off_cpu);

	row->lacks_entries |= call->lacks_entry;
	if (call->self_unknown)
		row->is_partial[SELF] = true;
	else if (call->lacks_entry)
		row->self_without_entry += self;
	else
		row->columns[SELF] += self;
}

static void top_leave(struct calls *calls, struct task *task, struct call *call)
{
	u64 duration = sub_or_zero(call->duration, call->in_interrupts), *columns;
	struct row *row;

	if (call->duration < calls->min_time)
		return;

	row = row_of(call);
	columns = row->columns;
	row->durations = grow_array(row->durations, columns[CALLS], sizeof(u64));
	row->durations[columns[CALLS]++] = duration;
	columns[MAX] = max(columns[MAX], duration);
	add_self(row, call);

	if (call->is_pending)
		note_pending(task, call);
	if (!call->returned) {
		row->is_partial[TOTAL] = true;
		row->is_partial[MAX] = true;
		row->shortest_open = min(row->shortest_open, duration);
	}

	/* Skip a recursive call, or its time would be counted again in the outer call. */
	if (!is_recursive(task, call)) {
		columns[TOTAL] += duration;
		columns[OFF_CPU] += call->off_cpu;
		row->is_partial[OFF_CPU] |= call->off_cpu_unknown;
	}
}

static int compare_numbers(const void *left, const void *right)
{
	u64 a = *(const u64 *)left, b = *(const u64 *)right;

	return (a > b) - (a < b);
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = *(struct row * const *)left, *b = *(struct row * const *)right;

	return (a->in_interrupt - b->in_interrupt) ?:
	       compare_numbers(&b->columns[order], &a->columns[order]) ?:
	       strcmp(a->function->name, b->function->name);
}

static void print_heading(FILE *out, bool in_interrupt)
{
	fprintf(out, "%s# %s, times in microseconds\n%10s %13s %13s %13s %13s %13s  function%s\n",
		colour(out, BOLD), in_interrupt ? "Interrupts" : "Tasks", "calls", "self", "total",
		"median", "max", "off-CPU", colour(out, PLAIN));
}

static void print_columns(struct calls *calls, struct row *row)
{
	enum column column;
	char text[32];

	fprintf(calls->out, "%10llu", row->columns[CALLS]);
	for (column = SELF; column < NR_COLUMNS; column++) {
		bool is_partial = row->is_partial[column];
		u64 time = row->columns[column];

		if ((column == OFF_CPU && !calls->has_switches) || calls->trace->lacks_durations) {
			fprintf(calls->out, " %13s", "-");
			continue;
		}
		snprintf(text, sizeof(text), "%s%llu.%03llu", is_partial ? ">" : "", time / 1000,
			 time % 1000);
		fprintf(calls->out, " %13s", is_partial && !time ? "?" : text);
		any_partial |= is_partial;
	}
	fprintf(calls->out, "  %s\n", row->function->name);
}

static int compare_pending(const void *left, const void *right)
{
	const struct pending *a = left, *b = right;

	return compare_numbers(&b->duration, &a->duration) ?: a->task->pid - b->task->pid;
}

static void print_pending(struct calls *calls)
{
	FILE *out = calls->out;
	size_t i;

	if (nr_pending)
		qsort(pending, nr_pending, sizeof(*pending), compare_pending);
	for (i = 0; i < min(nr_pending, MAX_PENDING); i++) {
		u64 time = pending[i].duration;

		fputs("# At the end, ", out);
		task_print(calls->trace, out, pending[i].task);
		if (time && !calls->trace->lacks_durations)
			fprintf(out, " had been for %llu.%03llu us", time / 1000, time % 1000);
		else
			fputs(" was", out);
		fprintf(out, " in %s\n", pending[i].path);
	}
	if (nr_pending > MAX_PENDING)
		fprintf(out, "# and so were %zu more tasks, for less long\n", nr_pending - i);
}

static void print_notes(struct calls *calls)
{
	size_t i;

	if (any_partial)
		fputs("# > is a lower bound, and ? is not known\n", calls->out);
	for (i = 0; any_partial && i < calls->trace->nr_clocks; i++) {
		if (calls->trace->clocks[i].kind == STAMPS_TICKS) {
			fputs("# The trace's clock has no known unit. Record with -C local\n",
			      calls->out);
			break;
		}
	}
	if (!calls->has_switches && !calls->trace->lacks_durations)
		fputs("# Without sched_switch, self includes time off the CPU\n", calls->out);
	print_pending(calls);
}

static void complete_row(struct calls *calls, struct row *row)
{
	u64 count = row->columns[CALLS], *durations = row->durations;

	qsort(durations, count, sizeof(u64), compare_numbers);
	row->columns[MEDIAN] = (durations[(count - 1) / 2] + durations[count / 2]) / 2;
	row->is_partial[MEDIAN] = row->shortest_open <= durations[count / 2];

	/* Where other calls have entries, the trace lacks the first part of these. */
	if (calls->has_entries) {
		row->is_partial[SELF] |= row->lacks_entries;
		row->is_partial[OFF_CPU] |= row->lacks_entries;
	} else {
		row->columns[SELF] += row->self_without_entry;
	}
}

static void top_end(struct calls *calls, const char *losses)
{
	size_t i;

	for (i = 0; i < nr_rows; i++) {
		progress("finding medians, %zu%%", 100 * i / nr_rows);
		complete_row(calls, rows[i]);
	}
	progress_end();
	if (nr_rows)
		qsort(rows, nr_rows, sizeof(*rows), compare_rows);

	for (i = 0; i < nr_rows; i++) {
		if (!i || rows[i]->in_interrupt != rows[i - 1]->in_interrupt)
			print_heading(calls->out, rows[i]->in_interrupt);
		print_columns(calls, rows[i]);
	}
	print_notes(calls);
	print_losses(calls, losses);
}

const struct report top_report = { .leave = top_leave, .end = top_end };
