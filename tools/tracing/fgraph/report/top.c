// SPDX-License-Identifier: GPL-2.0
/*
 * report --top: a row for each function, and another for its calls in interrupts.
 */
#include "report.h"

enum column { CALLS, SELF, TOTAL, MEDIAN, MAX, OFF_CPU, NR_COLUMNS };

static const char * const column_names[NR_COLUMNS] = {
	"calls", "self", "total", "median", "max", "off-cpu"
};

struct row {
	struct function	*function;
	bool		in_interrupt;
	u64		columns[NR_COLUMNS];
	u64		*durations;
};

static enum column order = SELF;
static struct row **rows;
static size_t nr_rows;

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

static void top_leave(struct calls *calls, struct task *task, struct call *call)
{
	u64 duration = sub_or_zero(call->duration, call->in_interrupts), *columns;
	struct row *row;

	if (!call->returned || call->duration < calls->min_time)
		return;

	row = row_of(call);
	columns = row->columns;
	row->durations = grow_array(row->durations, columns[CALLS], sizeof(u64));
	row->durations[columns[CALLS]++] = duration;
	columns[SELF] += sub_or_zero(call->duration, call->in_callees + call->own_off_cpu);
	columns[MAX] = max(columns[MAX], duration);

	/* Skip a recursive call, or its time would be counted again in the outer call. */
	if (!is_recursive(task, call)) {
		columns[TOTAL] += duration;
		columns[OFF_CPU] += call->off_cpu;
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

	fprintf(calls->out, "%10llu", row->columns[CALLS]);
	for (column = SELF; column < NR_COLUMNS; column++) {
		u64 time = row->columns[column];

		if (column == OFF_CPU && !calls->has_switches)
			fprintf(calls->out, " %13s", "-");
		else
			fprintf(calls->out, " %9llu.%03llu", time / 1000, time % 1000);
	}
	fprintf(calls->out, "  %s\n", row->function->name);
}

static void top_end(struct calls *calls, const char *losses)
{
	size_t i;

	for (i = 0; i < nr_rows; i++) {
		u64 count = rows[i]->columns[CALLS], *durations = rows[i]->durations;

		progress("finding medians, %zu%%", 100 * i / nr_rows);
		qsort(durations, count, sizeof(u64), compare_numbers);
		rows[i]->columns[MEDIAN] = (durations[(count - 1) / 2] + durations[count / 2]) / 2;
	}
	progress_end();
	if (nr_rows)
		qsort(rows, nr_rows, sizeof(*rows), compare_rows);

	for (i = 0; i < nr_rows; i++) {
		if (!i || rows[i]->in_interrupt != rows[i - 1]->in_interrupt)
			print_heading(calls->out, rows[i]->in_interrupt);
		print_columns(calls, rows[i]);
	}
	print_losses(calls, losses);
}

const struct report top_report = { .leave = top_leave, .end = top_end };
