// SPDX-License-Identifier: GPL-2.0
/*
 * A cause as text: a line for its worst stall, and a row for each part of that one's time.
 */
#include <time.h>

#include "cause.h"
#include "finding.h"

#define LABEL_WIDTH	10
#define NUMBER_WIDTH	7
/* Where a row's remarks begin */
#define REMARK_COLUMN	(2 + LABEL_WIDTH + NUMBER_WIDTH + 5)

#define MAX_WAITS_NAMED	6

static const char * const labels[SLOW_NR_PARTS] = {
	[SLOW_ON_CPU]		= "on CPU",
	[SLOW_RECLAIM]		= "reclaim",
	[SLOW_COMPACTION]	= "compaction",
	[SLOW_SLEPT]		= "slept",
	[SLOW_WAITED]		= "waited",
	[SLOW_RUNNABLE]		= "runnable",
	[SLOW_THROTTLED]	= "throttled",
	[SLOW_INTERRUPTS]	= "interrupts",
	[SLOW_TRACING]		= "tracing",
};

/* The unit for times below @limit. All rows of a stall have the same, so that they add up. */
static const struct unit {
	u64		limit;
	const char	*name;
	double		size;
	int		decimals;
	u64		step;
} units[] = {
	{ 1000000, "us", 1e3, 0, 1000 },
	{ 10000000, "ms", 1e6, 2, 10000 },
	{ 10000000000, "ms", 1e6, 1, 100000 },
	{ ~0ULL, "s", 1e9, 2, 10000000 },
};

static const struct unit *unit_for(u64 time)
{
	const struct unit *unit = units;

	while (time >= unit->limit && unit < &units[ARRAY_SIZE(units) - 1])
		unit++;
	return unit;
}

/* For the caller to free. */
char *duration_words(u64 time)
{
	const struct unit *unit = unit_for(time);

	return format("%.*f %s", unit->decimals, time / unit->size, unit->name);
}

static void put_duration(FILE *out, const char *before, u64 time, const char *after)
{
	char *words = duration_words(time);

	fprintf(out, "%s%s%s", before, words, after);
	free(words);
}

static void put_path(FILE *out, const char *before, const struct path *path)
{
	size_t i;

	for (i = 0; i < path->count; i++)
		fprintf(out, "%s%s", i ? " > " : before, path->names[i]);
}

static void put_actor(FILE *out, const char *before, const struct actor *actor)
{
	if (actor->pid)
		fprintf(out, "%s%s-%d", before, actor->name, actor->pid);
	else if (actor->name)
		fprintf(out, "%sthe %s interrupt", before, actor->name);
}

static void next_remark(FILE *out)
{
	fprintf(out, "\n%*s", REMARK_COLUMN, "");
}

static void put_sleep(FILE *out, const struct part *part)
{
	if (!part->path.count)
		fputs(part->kind == SLOW_WAITED ? "  as the program asked" :
						  "  in sleeps whose paths were not kept", out);
	put_path(out, "  ", &part->path);
	if (part->sleeps > 1)
		fprintf(out, "  (%u times)", part->sleeps);

	if (part->reason) {
		next_remark(out);
		fputs(part->reason->words, out);
		put_actor(out, " held by ", &part->holder);
		put_path(out, ", which is now in ", &part->holder.path);
	}
	if (part->device) {
		next_remark(out);
		fprintf(out, "I/O on %s", part->device);
	}
	if (part->waker.name) {
		next_remark(out);
		put_actor(out, "woken by ", &part->waker);
		put_path(out, " in ", &part->waker.path);
	}
}

static void print_part(FILE *out, const struct part *part, const struct unit *unit)
{
	fprintf(out, "  %s%-*s%s%*.*f %s", colour(out, FAINT), LABEL_WIDTH, labels[part->kind],
		colour(out, PLAIN), NUMBER_WIDTH, unit->decimals, part->time / unit->size,
		unit->name);

	switch (part->kind) {
	case SLOW_SLEPT:
	case SLOW_WAITED:
		put_sleep(out, part);
		break;
	case SLOW_RUNNABLE:
		fputs("  waiting for a CPU", out);
		/* A task that explains so little of the wait would be blamed wrongly. */
		if (part->rival.name && part->rival_time >= part->time / 20) {
			put_actor(out, ", behind ", &part->rival);
			put_duration(out, " for ", part->rival_time, "");
		}
		break;
	case SLOW_THROTTLED:
		fputs("  by a cgroup's cpu.max", out);
		break;
	default:
		if (part->path.count)
			put_duration(out, "  about ", part->hot_time, "");
		put_path(out, " in ", &part->path);
	}
	putc('\n', out);
}

static void print_heading(FILE *out, const struct cause *cause)
{
	const struct stall *stall = cause->worst;

	fprintf(out, "%s-%d: %s", stall->comm, stall->pid, stall->call);
	if (stall->result)
		fprintf(out, stall->kind == SLOW_FAULT ? " (%s)" : " = %s", stall->result);

	fprintf(out, "     %s%s", colour(out, RED),
		stall->flags & SLOW_UNFINISHED ? "unfinished after " : "");
	put_duration(out, stall->flags & SLOW_BEGAN_EARLIER ? "at least " : "", stall->duration,
		     colour(out, PLAIN));
	if (cause->count > 1) {
		fprintf(out, ", %llu like it", cause->count);
		put_duration(out, ", ", cause->duration, " in all");
	}
	if (cause->waited && cause->delay)
		put_duration(out, ", ", cause->delay, " besides waiting");
	putc('\n', out);
}

static void put_label(FILE *out, const char *label)
{
	fprintf(out, "  %s%-*s%s ", colour(out, FAINT), LABEL_WIDTH, label, colour(out, PLAIN));
}

static void print_pids(FILE *out, const struct task_pids *pids)
{
	char *words = pids_words(pids);

	put_label(out, "pid");
	fprintf(out, "%s\n", words);
	free(words);
}

static void print_date(FILE *out, u64 date)
{
	time_t seconds = date / 1000000000;
	char day[32] = "";
	struct tm parts;

	if (localtime_r(&seconds, &parts))
		strftime(day, sizeof(day), "%F %T", &parts);
	put_label(out, "time");
	fprintf(out, "%s.%03llu\n", day, date / 1000000 % 1000);
}

static void print_victims(FILE *out, const struct cause *cause)
{
	size_t i;

	put_label(out, "among them");
	for (i = 0; i < cause->victims.count; i++)
		fprintf(out, "%s%s", i ? ", " : "", cause->victims.items[i]);
	putc('\n', out);
}

void cause_print(FILE *out, const struct cause *cause, bool with_time)
{
	const struct stall *stall = cause->worst;
	const struct unit *unit = unit_for(stall->duration);
	const struct part *part;

	print_heading(out, cause);
	if (stall->pids.own)
		print_pids(out, &stall->pids);
	if (with_time)
		print_date(out, stall->date);
	if (cause->victims.count > 1)
		print_victims(out, cause);

	/* A row of zero says nothing, unless it is where the task is now. */
	for (part = stall->parts; part < stall->parts + stall->nr_parts; part++) {
		if (2 * part->time >= unit->step || part->goes_on)
			print_part(out, part, unit);
	}
}

/* The one line that stands for the folded calls; nothing if there are none. */
void waits_print(FILE *out, const struct causes *causes)
{
	u64 count = 0, time = 0;
	size_t i;

	for (i = 0; i < causes->nr_waits; i++) {
		count += causes->waits[i].count;
		time += causes->waits[i].time;
	}
	if (!count)
		return;

	fprintf(out, "%s# Folded %llu %s asked for", colour(out, FAINT), count,
		count == 1 ? "wait that was" : "waits that were");
	put_duration(out, ", ", time, " in all");
	for (i = 0; i < min(causes->nr_waits, MAX_WAITS_NAMED); i++)
		fprintf(out, "%s%s %llu", i ? ", " : " (", causes->waits[i].name,
			causes->waits[i].count);
	fprintf(out, "%s); --verbose shows all%s\n", i < causes->nr_waits ? ", ..." : "",
		colour(out, PLAIN));
}
