// SPDX-License-Identifier: GPL-2.0
/*
 * report --tree. An entry is printed only once something inside it is, so a call
 * that made none takes one line, and one that was quick takes none.
 */
#include "report.h"

#define TIME_WIDTH	12

static void begin_line(FILE *out, struct task *task, struct call *call, bool with_time)
{
	if (with_time)
		fprintf(out, "%*llu.%03llu us", TIME_WIDTH - 4, call->duration / 1000,
			call->duration % 1000);
	else
		fprintf(out, "%*s", TIME_WIDTH + 3, "");
	fprintf(out, " | %*s", 2 * (int)(call - task->stack), "");
}

/* Print the line for the end of @call, after any of its callers' entries not yet printed. */
void tree_print(struct trace *trace, FILE *out, struct task *task, struct call *call)
{
	const char *value = value_text(trace, call->function, call->retval);
	const char *name = call->function->name;
	struct call *above;
	bool failed;

	for (above = task->stack; above < call; above++) {
		if (!above->opened) {
			begin_line(out, task, above, false);
			fprintf(out, "%s(%s) {\n", above->function->name, above->arguments ?: "");
			above->opened = true;
		}
	}

	begin_line(out, task, call, call->returned && !trace->lacks_durations);
	if (call->opened)
		fprintf(out, "} /* %s", name);
	else
		fprintf(out, "%s(%s);%s", name, call->arguments ?: "",
			value || !call->returned ? " /*" : "");

	failed = value_error(trace, call->function, call->retval);
	if (!call->returned)
		fputs(" has no return in the trace", out);
	else if (value)
		fprintf(out, " = %s%s%s", failed ? colour(out, RED) : "", value,
			failed ? colour(out, PLAIN) : "");
	fputs(call->opened || value || !call->returned ? " */\n" : "\n", out);
}

static void tree_leave(struct calls *calls, struct task *task, struct call *call)
{
	static struct task *last;
	FILE *out = calls->out;

	if (!call->opened && call->duration < calls->min_time)
		return;

	if (task != last) {
		fputs(colour(out, BOLD), out);
		task_print(calls->trace, out, task);
		fprintf(out, "%s\n", colour(out, PLAIN));
	}
	last = task;
	tree_print(calls->trace, out, task, call);
}

/* The end of any report in text. @losses can be NULL. */
void print_losses(struct calls *calls, const char *losses)
{
	if (losses)
		fprintf(calls->out, "# %s\n", losses);
}

const struct report tree_report = { .leave = tree_leave, .end = print_losses };
