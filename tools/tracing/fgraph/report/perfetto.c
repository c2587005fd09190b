// SPDX-License-Identifier: GPL-2.0
/*
 * report --perfetto: the Trace Event format, with a complete event for each call.
 */
#include "report.h"

static const char *separator = "";

static void begin_event(FILE *out, struct task *task, char phase, const char *name)
{
	fprintf(out, "%s\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":", separator, phase,
		task->id, task->id);
	put_json(out, name);
	separator = ",";
}

static void perfetto_begin(struct calls *calls)
{
	if (trace_clock(calls->trace, 0)->kind == STAMPS_MADE_UP)
		die("%s does not say when its calls began. %s, %s", calls->trace->name,
		    "Trace with funcgraph-abstime and durations",
		    "without funcgraph-compact, or try --flame");
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", calls->out);
}

static void perfetto_leave(struct calls *calls, struct task *task, struct call *call)
{
	const char *value = value_text(calls->trace, call->function, call->retval);
	FILE *out = calls->out;

	if (call->duration < calls->min_time)
		return;

	/* Mark the task as having calls, so that perfetto_end() writes its name. */
	task->report = task;
	begin_event(out, task, 'X', call->function->name);
	fprintf(out, ",\"cat\":\"%s\",\"ts\":%llu.%03llu,\"dur\":%llu.%03llu",
		call->in_interrupt ? "interrupt" : "task", call->start / 1000, call->start % 1000,
		call->duration / 1000, call->duration % 1000);

	if (!call->returned) {
		fputs(",\"args\":{\"unfinished\":true}", out);
	} else if (value) {
		fputs(",\"args\":{\"result\":", out);
		put_json(out, value);
		putc('}', out);
	}
	putc('}', out);
}

static void perfetto_end(struct calls *calls, const char *losses)
{
	static const char * const kinds[] = { "process_name", "thread_name" };
	FILE *out = calls->out;
	size_t cursor = 0, i;
	struct task *task;

	while ((task = map_next(&calls->tasks, &cursor))) {
		for (i = 0; task->report && i < ARRAY_SIZE(kinds); i++) {
			begin_event(out, task, 'M', kinds[i]);
			fputs(",\"args\":{\"name\":", out);
			put_json(out, task_name(calls->trace, task));
			fputs("}}", out);
		}
	}

	fputs("\n],\"otherData\":{\"lost\":", out);
	put_json(out, losses);
	fputs("}}\n", out);
}

const struct report perfetto_report = { perfetto_begin, perfetto_leave, perfetto_end };
