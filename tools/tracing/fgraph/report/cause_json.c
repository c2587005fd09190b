// SPDX-License-Identifier: GPL-2.0
/*
 * Causes as JSON, each on one line. Members are only ever added, at the end.
 */
#include <time.h>

#include "cause.h"
#include "finding.h"

static const char * const part_names[SLOW_NR_PARTS] = {
	[SLOW_ON_CPU]		= "on_cpu",
	[SLOW_RECLAIM]		= "reclaim",
	[SLOW_COMPACTION]	= "compaction",
	[SLOW_SLEPT]		= "slept",
	[SLOW_WAITED]		= "waited",
	[SLOW_RUNNABLE]		= "runnable",
	[SLOW_THROTTLED]	= "throttled",
	[SLOW_INTERRUPTS]	= "interrupts",
	[SLOW_TRACING]		= "tracing",
};

static void print_path(FILE *out, const struct path *path)
{
	size_t i;

	fputs(", \"path\": [", out);
	for (i = 0; i < path->count; i++) {
		fputs(i ? ", " : "", out);
		put_json(out, path->names[i]);
	}
	putc(']', out);
}

static void print_actor(FILE *out, const char *key, const struct actor *actor)
{
	if (!actor->name) {
		put_json_text(out, key, NULL);
		return;
	}

	fprintf(out, ", \"%s\": {\"pid\": %d", key, actor->pid);
	put_json_text(out, "name", actor->name);
	print_path(out, &actor->path);
	putc('}', out);
}

static void print_part(FILE *out, const struct part *part)
{
	fprintf(out, "{\"kind\": \"%s\", \"time_ns\": %llu", part_names[part->kind], part->time);
	print_path(out, &part->path);
	fprintf(out, ", \"hot_ns\": %llu, \"sleeps\": %u", part->hot_time, part->sleeps);
	put_json_text(out, "reason", part->reason ? part->reason->name : NULL);
	put_json_text(out, "device", part->device);
	print_actor(out, "holder", &part->holder);
	print_actor(out, "waker", &part->waker);
	print_actor(out, "behind", &part->rival);
	fprintf(out, ", \"behind_ns\": %llu}", part->rival_time);
}

static void print_stall(FILE *out, const struct stall *stall)
{
	static const char * const kinds[] = {
		[SLOW_SYSCALL] = "call", [SLOW_FAULT] = "fault", [SLOW_OTHER] = "other",
	};
	time_t seconds = stall->date / 1000000000;
	char day[32] = "";
	struct tm date;
	size_t i;

	fprintf(out, "\"pid\": %d", stall->pid);
	put_json_text(out, "comm", stall->comm);
	put_json_text(out, "kind", kinds[stall->kind]);
	put_json_text(out, "name", stall->name);
	put_json_text(out, "call", stall->call);
	put_json_text(out, "result", stall->result);
	if (gmtime_r(&seconds, &date))
		strftime(day, sizeof(day), "%FT%T", &date);
	fprintf(out, ", \"time\": \"%s.%06lluZ\", \"time_ns\": %llu, \"duration_ns\": %llu", day,
		stall->date / 1000 % 1000000, stall->start, stall->duration);
	put_json_flag(out, "began_earlier", stall->flags & SLOW_BEGAN_EARLIER);
	put_json_flag(out, "unfinished", stall->flags & SLOW_UNFINISHED);
	put_json_flag(out, "only_waited", stall->flags & SLOW_ONLY_WAITED);

	fputs(", \"parts\": [", out);
	for (i = 0; i < stall->nr_parts; i++) {
		fputs(i ? ", " : "", out);
		print_part(out, &stall->parts[i]);
	}
	putc(']', out);
}

static void print_cause(FILE *out, const struct cause *cause)
{
	enum slow_part kind;

	putc('{', out);
	print_stall(out, cause->worst);
	fprintf(out, ", \"count\": %llu, \"total_ns\": %llu, \"totals_ns\": {", cause->count,
		cause->duration);
	for (kind = 0; kind < SLOW_NR_PARTS; kind++)
		fprintf(out, "%s\"%s\": %llu", kind ? ", " : "", part_names[kind],
			cause->times[kind]);
	putc('}', out);
	list_print_json(out, "among", &cause->victims);
	container_pid_print_json(out, &cause->worst->pids);
	putc('}', out);
}

/* The first members of an object. */
void causes_print_json(FILE *out, const struct causes *causes)
{
	size_t i;

	fputs("\"findings\": [\n", out);
	for (i = 0; i < causes->count; i++) {
		fputs(i ? ",\n" : "", out);
		print_cause(out, &causes->items[i]);
	}

	fputs("\n], \"waits\": [", out);
	for (i = 0; i < causes->nr_waits; i++) {
		fprintf(out, "%s{\"name\": ", i ? ", " : "");
		put_json(out, causes->waits[i].name);
		fprintf(out, ", \"count\": %llu, \"total_ns\": %llu}", causes->waits[i].count,
			causes->waits[i].time);
	}
	fprintf(out, "], \"left_out\": %llu", causes->left_out);
}
