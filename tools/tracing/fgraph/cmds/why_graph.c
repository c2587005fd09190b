// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why: from function_graph's records to the causes of failed calls.
 */
#include <event-parse.h>
#include <tracefs.h>

#include "../live/live.h"
#include "../report/report.h"
#include "why.h"

/* The manual states these. */
#define MAX_SAID	16
#define MAX_TREE_SIZE	(16 << 20)

/* What the kernel says, and how we introduce it */
static struct voice {
	const char		*system;
	const char		*name;
	const char		*prefix;
	struct tep_event	*event;
} voices[] = {
	{ "printk", "console", "", NULL },
	{ "netlink", "netlink_extack", "netlink: ", NULL },
	{ "skb", "kfree_skb", "packet dropped: ", NULL },
};

/* A task's report: what has come since its last system call ended */
struct underway {
	struct strings	said;
	u64		said_at[MAX_SAID];
	struct text	tree;
};

/* netlink refuses in a message of its own, while the system call succeeds. */
static struct strings netlink_said;

static struct calls calls;
static bool whole_trees;
static u64 this_round;

/* By key_of(), lists of those that wait; and when the oldest came */
static struct map causes;
static u64 oldest_round;

static u64 key_of(int pid, u64 duration)
{
	return duration << 22 ^ pid;
}

void cause_free(struct cause *cause)
{
	if (!cause)
		return;

	chain_free(cause->chain);
	strings_free(&cause->said);
	free(cause->tree);
	free(cause);
}

static void keep(struct map *map, struct cause *cause)
{
	void **list = map_place(map, key_of(cause->pid, cause->duration));
	struct cause *last = *list;

	cause->next = NULL;
	while (last && last->next)
		last = last->next;
	if (last)
		last->next = cause;
	else
		*list = cause;
}

/* NULL if it has not come. */
struct cause *causes_take(const struct failure *failure)
{
	u64 key = key_of(failure->pid, failure->duration);
	struct cause *cause = map_get(&causes, key);

	if (cause)
		*map_place(&causes, key) = cause->next;
	return cause;
}

/* Nobody will ask for those that came before @round. */
void causes_expire(u64 round)
{
	struct cause *cause, *next;
	struct map younger = { };
	size_t cursor = 0;

	if (round <= oldest_round)
		return;

	while ((cause = map_next(&causes, &cursor))) {
		for (; cause; cause = next) {
			next = cause->next;
			if (cause->round < round)
				cause_free(cause);
			else
				keep(&younger, cause);
		}
	}
	map_free(&causes, NULL);
	causes = younger;
	oldest_round = round;
}

static struct underway *underway_of(struct task *task)
{
	task->report = task->report ?: zalloc(sizeof(struct underway));
	return task->report;
}

static void add_cause(struct task *task, struct call *root, struct link *chain, char *tree)
{
	struct underway *underway = underway_of(task);
	struct cause *cause = zalloc(sizeof(*cause));
	size_t i;

	*cause = (struct cause){
		.pid = task->pid, .duration = root->duration, .chain = chain, .tree = tree,
		.round = this_round,
	};
	for (i = 0; i < underway->said.count; i++) {
		if (underway->said_at[i] >= root->start &&
		    !strings_have(&cause->said, underway->said.items[i]))
			strings_add(&cause->said, format("%s", underway->said.items[i]));
	}
	keep(&causes, cause);
}

static void leave(struct calls *unused, struct task *task, struct call *call)
{
	struct link *chain = chain_leave(calls.trace, task, call, !whole_trees);
	struct underway *underway = underway_of(task);
	struct text *text = &underway->tree;
	char *tree = NULL;

	/* One that never returns would never give its text back. */
	if (whole_trees && !strstr(task->stack[0].function->name, "sys_exit")) {
		if (!text->file)
			text_open(text);
		if (call->opened || ftello(text->file) < MAX_TREE_SIZE)
			tree_print(calls.trace, text->file, task, call);
	}

	if (caller_of(task, call)) {
		chain_free(chain);
		return;
	}

	if (text->file) {
		if (ftello(text->file) >= MAX_TREE_SIZE)
			fputs("(calls past the first 16 MiB of text are left out)\n", text->file);
		tree = text_close(text);
	}
	if (chain)
		add_cause(task, call, chain, tree);
	else
		free(tree);

	strings_free(&underway->said);
	free(underway);
	task->report = NULL;
}

static char *words_of(struct voice *voice, const struct record *record)
{
	struct tep_record raw = { .data = (void *)record->data, .size = record->size };
	char *text, *words;
	struct trace_seq seq;
	int size = 0;

	trace_seq_init(&seq);
	text = tep_get_field_raw(NULL, voice->event, "msg", &raw, &size, 0);
	if (!text) {
		/* kfree_skb: its reason is a number that only the event's format can name. */
		tep_print_event(voice->event->tep, &seq, &raw, "%s", TEP_PRINT_INFO);
		trace_seq_terminate(&seq);
		text = strrchr(seq.buffer, ' ') ? strrchr(seq.buffer, ' ') + 1 : seq.buffer;
		size = strlen(text);
	}

	text = printable(text, size);
	words = format("%s%s", voice->prefix, text);
	free(text);
	trace_seq_destroy(&seq);
	return words;
}

static void listen_to(const struct record *record)
{
	struct underway *underway;
	struct strings *said;
	char *words;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(voices); i++) {
		if (!voices[i].event || voices[i].event->id != (int)record->type)
			continue;

		underway = underway_of(calls_task(&calls, record, record->pid));
		said = &underway->said;
		if (said->count == MAX_SAID) {
			free(said->items[0]);
			said->count--;
			memmove(said->items, said->items + 1, said->count * sizeof(*said->items));
			memmove(underway->said_at, underway->said_at + 1,
				said->count * sizeof(u64));
		}
		underway->said_at[said->count] = record->time;
		words = words_of(&voices[i], record);
		strings_add(said, words);

		if (!strcmp(voices[i].system, "netlink") && netlink_said.count < MAX_SAID &&
		    !strings_have(&netlink_said, words))
			strings_add(&netlink_said, format("%s", words));
	}
}

const struct strings *netlink_reasons(void)
{
	return &netlink_said;
}

void causes_read(u64 until, u64 round)
{
	struct record record;

	this_round = round;
	while (trace_next(calls.trace, until, &record)) {
		if (!calls_add(&calls, &record))
			listen_to(&record);
	}
}

struct live_source {
	struct tracefs_cpu	*reader;
	uint8_t			page[];
};

static const uint8_t *next_live_page(struct stream *stream)
{
	struct live_source *source = stream->source;
	int size = tracefs_cpu_read(source->reader, source->page, true);

	return got_page(size, stream->cpu) ? source->page : NULL;
}

/* Those that this kernel has */
static void enable_voices(struct instance *instance)
{
	struct tep_handle *tep = tep_alloc();
	struct voice *voice;
	char *path, *text;

	if (!tep)
		die("out of memory");
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_long_size(tep, calls.trace->long_size);
	tep_set_file_bigendian(tep, calls.trace->big_endian);
	tep_set_local_bigendian(tep, calls.trace->big_endian);

	for (voice = voices; voice < voices + ARRAY_SIZE(voices); voice++) {
		path = format("events/%s/%s/format", voice->system, voice->name);
		text = instance_read(instance, path);
		free(path);
		path = format("events/%s/%s/enable", voice->system, voice->name);
		if (*text &&
		    !tep_parse_format(tep, &voice->event, text, strlen(text), voice->system))
			instance_set(instance, path, "1");
		free(path);
		free(text);
	}
}

/* Make @instance graph each system call. With @full it records all, else only failures. */
void causes_start(struct instance *instance, struct trace *trace, bool full)
{
	/* An architecture has some of these. Not "*sys_*", which would take in their callers. */
	static const char * const roots[] = { "__*sys_*", "sys_*", "compat_sys_*" };
	struct live_source *source;
	bool has_roots = false;
	unsigned int cpu;
	size_t i;

	calls = (struct calls){ .trace = trace, .leave = leave };
	whole_trees = full;

	for (i = 0; i < ARRAY_SIZE(roots); i++)
		has_roots |= instance_try(instance, "set_graph_function", roots[i]);
	if (!has_roots)
		die("the kernel has no system calls among its traceable functions");

	instance_set(instance, "options/funcgraph-irqs", "0");
	instance_set(instance, "options/funcgraph-errors", full ? "0" : "1");
	enable_voices(instance);
	instance_set_tracer(instance, "function_graph");

	instance_open_cpus(instance);
	for (cpu = 0; cpu < instance->nr_cpus; cpu++) {
		if (!instance->cpus[cpu])
			continue;
		source = zalloc(sizeof(*source) + trace->page_size);
		source->reader = instance->cpus[cpu];
		trace_add_stream(trace, (struct stream){
			.next_page = next_live_page, .source = source, .cpu = cpu
		});
	}
}
