// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph trace: the options, and handing each of the kernel's lines to the output.
 */
#include <getopt.h>
#include <time.h>

#include "../report/syscalls.h"
#include "commands.h"
#include "trace.h"

/* Lines are read in batches so far apart. With nothing to do, it sleeps until one comes. */
#define PERIOD_MS	20
/* A call that has blocked for this long is shown as unfinished. The man page states it. */
#define IDLE_MS		200

/* A batch is this many pages of text at most, so that a flood cannot hide the target's end. */
#define READS_PER_BATCH	16
/* More than such a batch becomes, so that the command's own output never splits a line. */
#define OUTPUT_BUFFER	(256 << 10)

static struct trace_request request = { .string_limit = 32 };
static struct syscall_text text;
static const char *output_path = "-";
static bool follows, with_counts;
static struct instance *instance;
static struct map counts;
/* Only for its count of losses */
static struct trace trace;

static void set_string_limit(const char *argument)
{
	if (!parse_number(argument, 0, ~0ULL, &request.string_limit))
		bad_usage("-s takes a number of bytes, not '%s'", argument);

	/* People give strace a huge number to mean "all". */
	if (request.string_limit > MAX_STRING_LIMIT) {
		request.string_limit = MAX_STRING_LIMIT;
		message("the kernel keeps at most %d bytes of a buffer", MAX_STRING_LIMIT);
	}
}

static void parse_arguments(int argc, char **argv)
{
	static const struct option own[] = {
		{ "trace", required_argument, NULL, 'e' },
		{ "output", required_argument, NULL, 'o' },
		{ "string-limit", required_argument, NULL, 's' },
		{ "failed-only", no_argument, NULL, 'Z' },
		{ "summary-only", no_argument, NULL, 'c' },
		{ "summary", no_argument, NULL, 'C' },
		{ "syscall-times", no_argument, NULL, 'T' },
		{ "follow-forks", no_argument, NULL, 'f' },
		{ }
	};
	const struct option *options = with_common_options(own);
	int option;

	while ((option = getopt_long(argc, argv, COMMON_OPTIONS "e:o:s:ZcCTtfyq", options,
				     NULL)) != -1) {
		switch (option) {
		case 'e':
			trace_request_calls(&request, optarg);
			break;
		case 'o':
			if (*optarg == '|' || *optarg == '!')
				bad_usage("-o takes a file. For a program, pipe the output to it");
			output_path = optarg;
			break;
		case 's':
			set_string_limit(optarg);
			break;
		case 'Z':
			request.failed_only = true;
			break;
		case 'c':
		case 'C':
			with_counts = true;
			request.counts_only = option == 'c';
			break;
		case 'T':
			text.with_durations = true;
			break;
		case 't':
			text.times = min(text.times + 1, TIME_EPOCH);
			break;
		case 'f':
			follows = true;
			break;
		case 'y':
			request.fd_paths = true;
			break;
		case 'q':
			/* The lines that strace leaves out for it are never printed. */
			break;
		default:
			common_option(option, optarg);
		}
	}
}

static void take_line(char *raw)
{
	struct syscall_line line;
	unsigned int cpu;
	u64 lost;

	if (syscall_line_read_loss(raw, &cpu, &lost)) {
		if (!request.counts_only)
			syscall_text_add_loss(&text, cpu, lost);
	} else if (syscall_line_read(&line, raw)) {
		if (with_counts)
			syscall_counts_add(&counts, &line);
		if (!request.counts_only) {
			syscall_text_add_pids(&text, pids_of(line.pid));
			syscall_text_add(&text, &line);
		}
	} else {
		trace.losses.strange_lines++;
	}
}

/*
 * The trace's clock drifts from the date, which can also be set. We can be preempted between
 * reading the two, so move by no more than a reading proves, or the lines' times would jitter.
 */
static void relate_clocks(void)
{
	struct timespec before;
	struct now now;

	clock_gettime(CLOCK_REALTIME, &before);
	now = reader_now(instance);
	text.epoch = max(text.epoch, before.tv_sec * 1000000000ULL + before.tv_nsec - now.time);
	text.epoch = min(text.epoch, now.date - now.time);
}

/* Returns how many times it could read. */
static unsigned int read_batch(void)
{
	unsigned int reads = 0;

	if (text.times)
		relate_clocks();
	while (reads < READS_PER_BATCH && instance_read_lines(instance, take_line))
		reads++;
	output_flush(text.out);
	return reads;
}

static void watch(void)
{
	unsigned int reads = 1;
	bool was_idle;

	instance_set(instance, "tracing_on", "1");
	target_start();
	while (reads ? target_wait(reads == READS_PER_BATCH ? 0 : PERIOD_MS) :
		       target_wait_for(instance->pipe, IDLE_MS)) {
		was_idle = !reads;
		reads = read_batch();
		if (was_idle && !reads) {
			syscall_text_release(&text);
			output_flush(text.out);
		}
		output_check_reader(text.out);
	}

	instance_set(instance, "tracing_on", "0");
	while (read_batch())
		;
	syscall_text_release(&text);
}

static void print_end(const struct strings *survivors)
{
	char *losses = trace_losses(&trace);

	if (with_counts)
		syscall_counts_print(&counts, text.out);
	if (losses)
		fprintf(text.out, "--- %s ---\n", losses);
	output_commit(text.out);

	if (losses)
		message("the trace is incomplete. Trace fewer calls, with -e or -Z");
	if (survivors->count)
		message("%s%s still running, and no longer traced", survivors->items[0],
			survivors->count > 1 ? " and others are" : " is");
	free(losses);
}

int command_trace(int argc, char **argv)
{
	static char buffer[OUTPUT_BUFFER];
	struct strings survivors = { };

	parse_arguments(argc, argv);
	target_prepare(argv + optind);
	target_catch_signals();
	instance = trace_set_up(&request);

	/* Only now, so that a refused option leaves an old file alone. */
	text.out = output_open_in_place(output_path);
	setvbuf(text.out, buffer, _IOFBF, sizeof(buffer));
	text.command_pid = target_command_pid();
	text.stamps_at_return = request.failed_only;
	if (follows && text.out != stdout)
		text.pids = PID_BARE;

	watch();
	instance_add_stats(instance, &trace, NULL);
	target_survivors(instance, &survivors);
	instance_remove();
	target_release_signals();
	print_end(&survivors);
	strings_free(&survivors);
	return target_finish();
}
