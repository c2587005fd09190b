// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why: setting the two instances up, and pairing their records.
 */
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <unistd.h>

#include "../live/live.h"
#include "commands.h"
#include "why.h"

#define PERIOD_MS	20
/* How many rounds a failure and its cause wait for each other */
#define MAX_WAIT_ROUNDS	5
/* How many more rounds a cause is kept while the reading of failures lags behind */
#define MAX_LAG		50
/* Reads of trace_pipe in one round are limited, so that a flood starves nothing else. */
#define READS_PER_ROUND	256

/* Leave out the errors that are routine. The last four numbers are restarts. */
#define DEFAULT_ERRORS	"!EAGAIN !EINPROGRESS !512 !513 !514 !516"

static struct strings errors;
static bool first_only, full, json;
static const char *vmlinux;

static struct trace trace;
static struct instance *graph, *calls;
static struct failure *waiting, **waiting_end = &waiting;

static void parse_arguments(int argc, char **argv)
{
	static const struct option options[] = {
		{ "errno", required_argument, NULL, 'e' },
		{ "first", no_argument, NULL, '1' },
		{ "full", no_argument, NULL, 'f' },
		{ "source", required_argument, NULL, 's' },
		{ "json", no_argument, NULL, 'j' },
		{ "pid", required_argument, NULL, 'p' },
		{ "all", no_argument, NULL, 'a' },
		{ "help", no_argument, NULL, 'h' },
		{ }
	};
	int option;

	while ((option = getopt_long(argc, argv, COMMON_OPTIONS "e:", options, NULL)) != -1) {
		switch (option) {
		case 'e':
			add_list_option(&errors, option, optarg, "an errno, such as EINVAL");
			break;
		case '1':
			first_only = true;
			break;
		case 'f':
			full = true;
			break;
		case 's':
			vmlinux = optarg;
			break;
		case 'j':
			json = true;
			break;
		default:
			common_option(option, optarg);
		}
	}
}

static struct instance *new_instance(const char *purpose)
{
	struct instance *instance = instance_create(purpose);
	size_t i;

	/* A list such as "!ENOENT" adds to the errors that are left out by default. */
	if (!errors.count || errors.items[0][0] == '!')
		instance_set(instance, "set_error_filter", DEFAULT_ERRORS);
	for (i = 0; i < errors.count; i++)
		instance_set(instance, "set_error_filter", errors.items[i]);
	target_follow(instance);
	return instance;
}

static void set_up(void)
{
	/*
	 * A new instance inherits the top level's options. Set those that give the layout that
	 * failure_parse() expects.
	 */
	static const char * const layout[] = {
		"context-info", "noirq-info", "nolatency-format", "norecord-tgid", "noraw", "nohex",
		"nobin",
	};
	size_t i;

	trace_init_live(&trace);
	trace_load_symbols(&trace);
	if (vmlinux)
		source_open(vmlinux, &trace);

	calls = new_instance("calls");
	instance_set(calls, "options/syscall-errors", "1");
	instance_set(calls, "options/syscall-fd-path", "1");
	for (i = 0; i < ARRAY_SIZE(layout); i++)
		instance_set(calls, "trace_options", layout[i]);
	instance_set_tracer(calls, "syscall");
	instance_open_pipe(calls);

	graph = new_instance("graph");
	causes_start(graph, &trace, full);
}

/* The time now, by the trace's clock. All earlier records are in @instance's buffers. */
static u64 trace_time(struct instance *instance)
{
	char *stats = instance_read(instance, "per_cpu/cpu0/stats");
	char *seconds = strstr(stats, "now ts:"), *micros;
	u64 time = ~0ULL;

	if (seconds) {
		time = strtoull(seconds + strlen("now ts:"), &micros, 10) * 1000000;
		time = (time + strtoull(micros + !!*micros, NULL, 10)) * 1000;
	}
	free(stats);
	return time;
}

/* Returns whether there may be more. */
static bool read_failures(u64 round)
{
	static char text[2 * 65536 + 1];
	static size_t used;
	struct failure *failure;
	char *line, *end;
	int reads;

	for (reads = 0; reads < READS_PER_ROUND; reads++) {
		ssize_t size = read(calls->pipe, text + used, sizeof(text) - 1 - used);

		if (size < 0 && errno != EAGAIN && errno != EINTR)
			die("cannot read trace_pipe: %m");
		if (size <= 0)
			return false;

		text[used + size] = '\0';
		for (line = text; (end = strchr(line, '\n')); line = end + 1) {
			*end = '\0';
			failure = failure_parse(line);
			if (failure) {
				failure->round = round;
				*waiting_end = failure;
				waiting_end = &failure->next;
			}
		}
		used = strlen(line);
		memmove(text, line, used);
	}
	return true;
}

static bool has_enough(void)
{
	return first_only && findings_count();
}

/* Pair the failures with their causes in order, and stop at one whose cause may yet come. */
static void pair_up(u64 round, bool last)
{
	struct failure *failure;
	struct cause *cause;

	while ((failure = waiting) && !has_enough()) {
		cause = causes_take(failure);
		if (!cause && failure->duration && !last &&
		    round < failure->round + MAX_WAIT_ROUNDS)
			return;

		waiting = failure->next;
		if (!waiting)
			waiting_end = &waiting;
		findings_add(failure, cause);
	}
}

static void watch(void)
{
	u64 round = 0, caught_up = 0;
	bool more = false;

	instance_set(graph, "tracing_on", "1");
	instance_set(calls, "tracing_on", "1");
	target_start();

	/* Failures first: their causes are then in the graph's buffer, or nearly so. */
	while (!has_enough() && target_wait(more ? 0 : PERIOD_MS)) {
		more = read_failures(++round);
		causes_read(trace_time(graph), round);
		pair_up(round, false);
		caught_up = more ? max(caught_up, sub_or_zero(round, MAX_LAG)) : round;
		causes_expire(sub_or_zero(caught_up, MAX_WAIT_ROUNDS));
		progress("%llu failed calls so far", findings_count());
	}

	instance_set(calls, "tracing_on", "0");
	instance_set(graph, "tracing_on", "0");
	while (!has_enough() && read_failures(round))
		;
	if (!has_enough())
		causes_read(~0ULL, round);
	pair_up(round, true);

	instance_add_stats(calls, &trace, NULL);
	instance_add_stats(graph, &trace, NULL);
	instances_remove();
	target_release_signals();
	progress_end();
}

int command_why(int argc, char **argv)
{
	FILE *out = stdout;

	parse_arguments(argc, argv);
	/* So that the JSON stands alone, the command's output joins the standard error. */
	if (json) {
		out = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
		if (!out || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
			die("cannot write the output: %m");
	}

	target_prepare(argv + optind);
	target_catch_signals();
	set_up();
	watch();
	findings_print(&trace, out, json);
	output_commit(out);
	return target_finish();
}
