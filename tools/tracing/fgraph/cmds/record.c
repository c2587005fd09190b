// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph record. While tracing it only moves full pages to a file for each CPU;
 * what they mean is looked up afterwards.
 */
#include <getopt.h>
#include <tracefs.h>
#include <unistd.h>

#include "../dat/dat.h"
#include "../live/live.h"
#include "../model/compact.h"
#include "commands.h"

#define PERIOD_MS	10
/* The most pages that are read from one CPU before the others have their turn */
#define PAGES_PER_TURN	256

static bool with_arguments, without_irqs;
static struct strings roots, functions;
static const char *output_path, *depth;
static u64 min_time;
static bool compact;

static char *read_tracefs(const char *path)
{
	return instance_read(NULL, path);
}

static struct trace trace;
static struct recording recording = { .trace = &trace, .read_tracefs = read_tracefs };
static u64 pages_saved;

static void parse_arguments(int argc, char **argv)
{
	static const struct option own[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "args", no_argument, NULL, 'A' },
		{ "no-irqs", no_argument, NULL, 'I' },
		{ "graph", required_argument, NULL, 'g' },
		{ "limit", required_argument, NULL, 'l' },
		{ "depth", required_argument, NULL, 'D' },
		{ "min-time", required_argument, NULL, 'm' },
		{ "compact", no_argument, NULL, 'C' },
		{ }
	};
	const struct option *options = with_common_options(own);
	int option;
	u64 number;

	while ((option = getopt_long(argc, argv, COMMON_OPTIONS "o:g:l:D:", options, NULL)) != -1) {
		switch (option) {
		case 'o':
			output_path = optarg;
			break;
		case 'A':
			with_arguments = true;
			break;
		case 'I':
			without_irqs = true;
			break;
		case 'g':
		case 'l':
			add_list_option(option == 'g' ? &roots : &functions, option, optarg,
					"the name of a function");
			break;
		case 'D':
			if (!parse_number(optarg, 1, INT32_MAX, &number))
				bad_usage("a depth is a number from 1 up, not '%s'", optarg);
			depth = optarg;
			break;
		case 'm':
			min_time = parse_time(optarg);
			break;
		case 'C':
			compact = true;
			break;
		default:
			common_option(option, optarg);
		}
	}
	if (!output_path)
		bad_usage("say where to record, with -o FILE before the command");
	if (compact && with_arguments)
		bad_usage("--compact has no room for arguments; give it or --args, not both");
}

/* Only a compact recording has these formats, which make it one of version 2. */
static void set_compact(struct instance *instance)
{
	static const char * const formats[] = { CALL_FORMAT, LONG_CALL_FORMAT };
	char *text;
	size_t i;

	instance_set(instance, "options/funcgraph-compact", "1");
	for (i = 0; i < ARRAY_SIZE(formats); i++) {
		text = read_tracefs(formats[i]);
		trace_add_format(&trace, text);
		free(text);
	}

	trace_load_symbols(&trace);
	if (!trace_text_start(&trace))
		die("--compact needs the address of " TEXT_START_SYMBOL ". Record without it");
}

/* The stock function_graph has these settings once for the machine, so they are left alone. */
static void check_stock_graph(void)
{
	static const char * const limits[] = {
		"set_graph_function", "set_graph_notrace", "max_graph_depth", "tracing_thresh",
	};
	const char *option = compact ? "--compact" : roots.count ? "-g" : depth ? "-D" :
			     min_time ? "--min-time" : without_irqs ? "--no-irqs" : NULL;
	char *text;
	size_t i;

	if (option)
		kernel_require_graph_half(option);
	if (!instance_has(NULL, "max_graph_depth"))
		die("this kernel has no function_graph. Build it with %s",
		    "CONFIG_FUNCTION_GRAPH_TRACER");

	for (i = 0; i < ARRAY_SIZE(limits); i++) {
		text = read_tracefs(limits[i]);
		if (*text && *text != '#' && strcmp(text, "0\n"))
			message("%s/%s is set, and limits this recording too",
				tracefs_tracing_dir(), limits[i]);
		free(text);
	}
}

static void set_own_graph(struct instance *instance)
{
	char *threshold = format("%llu", (min_time + 999) / 1000);
	size_t i;

	/* First, since on 6.12 the instance has the top level's settings until this write. */
	instance_set(instance, "max_graph_depth", depth ?: "0");
	instance_set(instance, "options/sleep-time", "1");
	instance_set(instance, "options/funcgraph-irqs", without_irqs ? "0" : "1");
	for (i = 0; i < roots.count; i++)
		instance_set(instance, "set_graph_function", roots.items[i]);
	instance_set(instance, "tracing_thresh", threshold);
	free(threshold);
}

static struct instance *set_up(void)
{
	bool has_graph_half = kernel_has_graph_half();
	struct instance *instance;
	size_t i;

	if (!has_graph_half)
		check_stock_graph();

	instance = instance_create("graph");
	if (has_graph_half)
		set_own_graph(instance);
	trace.with_parameters = with_arguments;
	instance_record_arguments(instance, with_arguments);
	for (i = 0; i < functions.count; i++)
		instance_set(instance, "set_ftrace_filter", functions.items[i]);
	if (compact)
		set_compact(instance);
	else if (has_graph_half)
		instance_set(instance, "options/funcgraph-thresh-tree", min_time ? "1" : "0");

	target_follow(instance);
	/* sched_switch gives the time spent off the CPU, and the tasks' names. */
	instance_set(instance, "events/sched/sched_switch/enable", "1");
	instance_set_tracer(instance, "function_graph");
	instance_open_cpus(instance);
	return instance;
}

/* Returns whether there may be more pages. A partly filled page is taken only if @last. */
static bool save_pages(struct instance *instance, unsigned int cpu, void *page, bool last)
{
	struct tracefs_cpu *reader = instance->cpus[cpu];
	FILE **spool = &recording.spools[cpu];
	int pages, size;

	for (pages = 0; reader && pages < PAGES_PER_TURN; pages++) {
		size = last ? tracefs_cpu_flush(reader, page) :
			      tracefs_cpu_buffered_read(reader, page, true);
		if (!got_page(size, cpu))
			break;

		*spool = *spool ?: output_scratch();
		fwrite(page, 1, size, *spool);
		output_check(*spool);
		pages_saved++;
	}
	return pages == PAGES_PER_TURN;
}

static bool save_all_cpus(struct instance *instance, void *page, bool last)
{
	unsigned int cpu;
	bool more = false;

	for (cpu = 0; cpu < instance->nr_cpus; cpu++)
		more |= save_pages(instance, cpu, page, last);
	modules_collect();
	progress("%llu MiB recorded", pages_saved * trace.page_size >> 20);
	return more;
}

static void record_pages(void)
{
	struct instance *instance = set_up();
	void *page = zalloc(trace.page_size);
	bool more = false;
	char *comms;

	recording.nr_cpus = instance->nr_cpus;
	recording.spools = zalloc(instance->nr_cpus * sizeof(FILE *));
	instance_set(instance, "tracing_on", "1");
	target_start();
	while (target_wait(more ? 0 : PERIOD_MS))
		more = save_all_cpus(instance, page, false);

	/* A task that hangs writes nothing, so its records do not say how long it has hung. */
	trace_clock(&trace, 0)->end = reader_now(instance).time;
	instance_set(instance, "tracing_on", "0");
	while (save_all_cpus(instance, page, true))
		;
	instance_add_stats(instance, &trace, &recording.stats);
	comms = instance_read(NULL, "saved_cmdlines");
	trace_add_comms(&trace, comms);
	pids_add_all(&trace);
	instance_remove();
	target_release_signals();
	free(comms);
	free(page);
}

static const uint8_t *next_saved_page(struct stream *stream)
{
	return fread(stream->source, trace.page_size, 1, recording.spools[stream->cpu]) ?
	       stream->source : NULL;
}

/* A module's types go with it. Its functions may be void, so no result is taken for an errno. */
static void describe_afterwards(struct trace *recorded, struct function *function)
{
	char *module = format("/sys/module/%s", function->symbol->module);

	describe_from_btf(recorded, function);
	if (function->kind == VALUE_UNKNOWN && *function->symbol->module && access(module, F_OK)) {
		function->kind = VALUE_UNSIGNED;
		function->size = recorded->long_size;
	}
	free(module);
}

/* Look up every function and task name in the saved pages. Returns the number of calls. */
static u64 scan_records(void)
{
	const struct layout *layout = &trace.layout;
	u64 returns = 0, records = 0;
	struct compact_call call;
	struct record record;
	unsigned int cpu;

	trace_load_symbols(&trace);
	for (cpu = 0; cpu < recording.nr_cpus; cpu++) {
		if (!recording.spools[cpu])
			continue;
		fflush(recording.spools[cpu]);
		output_check(recording.spools[cpu]);
		rewind(recording.spools[cpu]);
		trace_add_stream(&trace, (struct stream){
			.next_page = next_saved_page, .source = zalloc(trace.page_size), .cpu = cpu
		});
	}

	while (trace_next(&trace, ~0ULL, &record)) {
		if (record.type == layout->entry_id)
			trace_function(&trace, record_field(&trace, &record, layout->entry_func));
		else if (record.type == layout->exit_id)
			trace_function(&trace, record_field(&trace, &record, layout->exit_func));
		else if (record.type == layout->switch_id)
			trace_note_switch(&trace, &record);

		if (compact_decode(&trace, &record, &call)) {
			trace_function(&trace, call.address);
			returns += !call.is_open;
		}
		returns += record.type == layout->exit_id;
		if (records++ % 65536 == 0)
			progress("looking up functions, %llu calls", returns);
	}
	return returns;
}

int command_record(int argc, char **argv)
{
	char *losses;
	u64 calls;
	FILE *out;

	parse_arguments(argc, argv);
	/* The file must not depend on the locale. A report escapes what it has to. */
	text_allow_utf8();
	if (output_is_stdout(output_path))
		target_divert_output();
	target_prepare(argv + optind);
	out = output_open(output_path);
	trace_init_live(&trace);
	trace.describe = describe_afterwards;
	trace_load_symbols(&trace);

	target_catch_signals();
	record_pages();
	/* There is nothing to keep, so an old file stays. */
	if (target_never_ran())
		return target_finish();

	progress_allow(true);
	calls = scan_records();
	dat_write(&recording, out);
	output_commit(out);

	message("recorded %llu calls in %s", calls, output_path);
	losses = trace_losses(&trace);
	if (losses)
		message("%s. Record less, with %s", losses,
			kernel_has_graph_half() ? "-g, -l, -D or --min-time" : "-l");
	free(losses);
	return target_finish();
}
