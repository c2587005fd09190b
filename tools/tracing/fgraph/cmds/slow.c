// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph slow. The kernel's slow tracer writes one record for each call that was slow;
 * model/ groups them and report/ prints them.
 */
#include <getopt.h>
#include <unistd.h>

#include "../live/live.h"
#include "../report/cause.h"
#include "../report/finding.h"
#include "commands.h"

/* How long to sleep between two readings, after one that found records and one that did not */
#define BUSY_MS		20
#define IDLE_MS		250

/* The man page states these. */
#define DEFAULT_MIN_TIME	1000000
#define MAX_SHOWN		10

static u64 min_time = DEFAULT_MIN_TIME;
static bool json, light, verbose;

static struct trace trace;
static struct instance *instance;
static struct causes causes;

static void parse_arguments(int argc, char **argv)
{
	static const struct option own[] = {
		{ "min-time", required_argument, NULL, 't' },
		{ "light", no_argument, NULL, 'l' },
		{ "json", no_argument, NULL, 'j' },
		{ "verbose", no_argument, NULL, 'v' },
		{ }
	};
	const struct option *options = with_common_options(own);
	int option;

	while ((option = getopt_long(argc, argv, COMMON_OPTIONS "v", options, NULL)) != -1) {
		switch (option) {
		case 't':
			min_time = parse_time(optarg);
			if (min_time < 1000)
				bad_usage("--min-time has to be at least 1us");
			break;
		case 'l':
			light = true;
			break;
		case 'j':
			json = true;
			break;
		case 'v':
			verbose = true;
			break;
		default:
			common_option(option, optarg);
		}
	}
}

static void set_up(void)
{
	char *text = instance_read(NULL, "events/ftrace/slow/format");

	trace_init_live(&trace);
	trace_add_format(&trace, text);
	free(text);
	if (!trace.layout.slow_id)
		die("this kernel has no slow tracer. %s, or lacks CONFIG_SYSCALL_TRACER. %s",
		    "It is from older fgraph patches", "Boot the one that 'make deb' builds");
	/* No result of a function is shown, so no types are needed. */
	trace.describe = NULL;
	trace_load_symbols(&trace);

	/* A new instance inherits the top level's options, so set every one. */
	instance = instance_create("calls");
	instance_set(instance, "options/slow-light", light ? "1" : "0");
	instance_set(instance, "options/slow-waits", verbose ? "1" : "0");
	text = format("%llu", (min_time + 999) / 1000);
	instance_set(instance, "tracing_thresh", text);
	free(text);
	target_follow(instance);
	instance_set_tracer(instance, "slow");
	reader_start(instance, &trace);
}

static void find_holders(struct stall *stall)
{
	struct part *part;

	for (part = stall->parts; part < stall->parts + stall->nr_parts; part++) {
		if (part->goes_on && part->reason == &file_lock_reason && !part->holder.name)
			part->holder.pid = file_lock_holder(stall->pid, &part->holder.name);
	}
}

/* Read the records so far. Unfinished calls go to @blocked. Returns whether there were any. */
static bool read_records(struct causes *blocked)
{
	struct now now = reader_now(instance);
	struct record record;
	struct stall *stall;
	bool any = false;

	/* The kernel gives the time in whole microseconds. */
	while (trace_next(&trace, now.time + 1000, &record)) {
		any = true;
		stall = record.type == trace.layout.slow_id ? stall_read(&trace, &record) : NULL;
		if (!stall)
			continue;

		stall->date = now.date - now.time + stall->start;
		stall->pids = pids_of(stall->pid);
		find_holders(stall);
		causes_add(stall->flags & SLOW_UNFINISHED ? blocked : &causes, stall);
	}
	return any;
}

static void print_causes(const struct causes *found)
{
	size_t i, first = verbose ? 0 : sub_or_zero(found->count, MAX_SHOWN);
	u64 left_out = found->left_out;

	for (i = 0; i < first; i++)
		left_out += found->items[i].count;
	if (left_out)
		printf("# Left out %llu call%s with lesser causes%s\n", left_out,
		       left_out == 1 ? "" : "s", first ? "; --verbose shows more" : "");

	for (i = first; i < found->count; i++) {
		fputs(i > first ? "\n" : "", stdout);
		cause_print(stdout, &found->items[i], !target_is_command());
	}
}

/* Whoever asks about a task that hangs should not have to wait for the answer. */
static void show_blocked(void)
{
	struct causes blocked = {
		.shows_waits = causes.shows_waits, .shows_blocked = causes.shows_blocked,
	};

	instance_set(instance, "slow_dump", "1");
	read_records(&blocked);
	causes_finish(&blocked);
	if (blocked.count && !json) {
		puts("# Blocked already:");
		print_causes(&blocked);
		puts("\n# At the end of the tracing:");
		output_flush(stdout);
	}
	causes_free(&blocked);
}

/* Each line is "NAME COUNT MICROSECONDS". */
static void read_waits(void)
{
	char *text = instance_read(instance, "slow_waits"), *rest = text, *line;
	char name[SLOW_NAME_SIZE];
	u64 count, time;

	while ((line = strsep(&rest, "\n"))) {
		if (sscanf(line, "%31s %llu %llu", name, &count, &time) == 3)
			causes_add_waits(&causes, name, count, time * 1000);
	}
	free(text);
}

static void watch(void)
{
	bool busy = false;
	char *longest;

	instance_set(instance, "tracing_on", "1");
	if (!target_is_command())
		show_blocked();
	target_start();

	while (target_wait(busy ? BUSY_MS : IDLE_MS)) {
		busy = read_records(&causes);
		longest = duration_words(causes.longest);
		progress("%llu slow calls so far%s%s", causes.stalls,
			 causes.stalls ? "; the worst lost " : "", causes.stalls ? longest : "");
		free(longest);
	}

	read_records(&causes);
	causes.is_ending = true;
	causes.shows_blocked |= target_is_command() && !target_has_ended();
	instance_set(instance, "slow_dump", "1");
	instance_set(instance, "tracing_on", "0");
	read_records(&causes);
	read_waits();
	causes_finish(&causes);
}

/* All remarks come before the findings, so that the last lines on the screen are the reason. */
static void print_text(const char *losses, const struct strings *survivors)
{
	char *least = duration_words(min_time);

	if (losses)
		printf("# %s\n", losses);
	survivors_print(stdout, survivors);
	waits_print(stdout, &causes);
	print_causes(&causes);
	if (!causes.count)
		printf("No %ssystem call or page fault took %s or longer.\n",
		       causes.nr_waits ? "other " : "", least);
	free(least);
}

static void print_json(const char *losses, const struct strings *survivors)
{
	putchar('{');
	causes_print_json(stdout, &causes);
	printf(", \"min_time_ns\": %llu, \"lost\": ", min_time);
	put_json(stdout, losses);
	list_print_json(stdout, "still_running", survivors);
	puts("}");
}

int command_slow(int argc, char **argv)
{
	struct strings survivors = { };
	char *losses;

	parse_arguments(argc, argv);
	if (json) {
		text_allow_utf8();
		target_divert_output();
	}
	target_prepare(argv + optind);
	causes.shows_waits = verbose;
	/* Of a process that was named, even a wait that it asked for can be the hang. */
	causes.shows_blocked = !target_is_command() && !target_is_machine();

	target_catch_signals();
	set_up();
	watch();
	instance_add_stats(instance, &trace, NULL);
	target_survivors(instance, &survivors);
	instance_remove();
	target_release_signals();
	progress_end();

	losses = trace_losses(&trace);
	if (json)
		print_json(losses, &survivors);
	else
		print_text(losses, &survivors);
	output_commit(stdout);
	strings_free(&survivors);
	free(losses);
	return target_finish();
}
