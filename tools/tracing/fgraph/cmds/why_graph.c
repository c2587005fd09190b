// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why: from function_graph's records to the causes of failed calls.
 */
#include <event-parse.h>
#include <tracefs.h>

#include "../live/live.h"
#include "../report/report.h"
#include "why.h"

/* The man page states these limits. */
#define MAX_MESSAGES	16
#define MAX_TREE_SIZE	(16 << 20)

/* The events that carry the kernel's messages, and the prefix that each is shown with */
static struct message_event {
	const char		*system;
	const char		*name;
	const char		*prefix;
	struct tep_event	*event;
} message_events[] = {
	{ "printk", "console", "", NULL },
	{ "netlink", "netlink_extack", "netlink: ", NULL },
	{ "skb", "kfree_skb", "packet dropped: ", NULL },
};

/* What has been recorded for a task since its last system call ended; in task->report */
struct pending {
	struct strings	messages;
	u64		message_times[MAX_MESSAGES];
	struct text	tree;
};

/* netlink reports an error in a reply while the system call succeeds, so keep those apart. */
static struct strings netlink_messages;

static struct calls calls;
static bool whole_trees;
static u64 this_round;

/* Lists of the causes that wait for their failure, by key_of(); and the oldest one's round */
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
	strings_free(&cause->messages);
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

/* Remove and return the cause of @failure, or NULL if it has not been read yet. */
struct cause *causes_take(const struct failure *failure)
{
	u64 key = key_of(failure->pid, failure->duration);
	struct cause *cause = map_get(&causes, key);

	if (cause)
		*map_place(&causes, key) = cause->next;
	return cause;
}

/* Free the causes that were read before @round, since no failure will claim them now. */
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

static struct pending *pending_of(struct task *task)
{
	task->report = task->report ?: zalloc(sizeof(struct pending));
	return task->report;
}

static void add_cause(struct task *task, struct call *root, struct link *chain, char *tree)
{
	struct pending *pending = pending_of(task);
	struct cause *cause = zalloc(sizeof(*cause));
	size_t i;

	*cause = (struct cause){
		.pid = task->pid, .duration = root->duration, .chain = chain, .tree = tree,
		.round = this_round,
	};
	for (i = 0; i < pending->messages.count; i++) {
		if (pending->message_times[i] >= root->start &&
		    !strings_have(&cause->messages, pending->messages.items[i]))
			strings_add(&cause->messages, format("%s", pending->messages.items[i]));
	}
	keep(&causes, cause);
}

static void leave(struct calls *unused, struct task *task, struct call *call)
{
	struct link *chain = chain_leave(calls.trace, task, call, !whole_trees);
	struct pending *pending = pending_of(task);
	struct text *text = &pending->tree;
	char *tree = NULL;

	/* Skip the exit calls: they never return, so their text would never be freed. */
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

	strings_free(&pending->messages);
	free(pending);
	task->report = NULL;
}

static char *message_text(struct message_event *kind, const struct record *record)
{
	struct tep_record raw = { .data = (void *)record->data, .size = record->size };
	char *text, *line;
	struct trace_seq seq;
	int size = 0;

	trace_seq_init(&seq);
	text = tep_get_field_raw(NULL, kind->event, "msg", &raw, &size, 0);
	if (!text) {
		/* kfree_skb: its reason is a number that only the event's format can name. */
		tep_print_event(kind->event->tep, &seq, &raw, "%s", TEP_PRINT_INFO);
		trace_seq_terminate(&seq);
		text = strrchr(seq.buffer, ' ') ? strrchr(seq.buffer, ' ') + 1 : seq.buffer;
		size = strlen(text);
	}

	text = printable(text, size);
	line = format("%s%s", kind->prefix, text);
	free(text);
	trace_seq_destroy(&seq);
	return line;
}

static void note_message(const struct record *record)
{
	struct pending *pending;
	struct strings *messages;
	char *line;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(message_events); i++) {
		if (!message_events[i].event || message_events[i].event->id != (int)record->type)
			continue;

		pending = pending_of(calls_task(&calls, record, record->pid));
		messages = &pending->messages;
		if (messages->count == MAX_MESSAGES) {
			free(messages->items[0]);
			messages->count--;
			memmove(messages->items, messages->items + 1,
				messages->count * sizeof(*messages->items));
			memmove(pending->message_times, pending->message_times + 1,
				messages->count * sizeof(u64));
		}
		pending->message_times[messages->count] = record->time;
		line = message_text(&message_events[i], record);
		strings_add(messages, line);

		if (!strcmp(message_events[i].system, "netlink") &&
		    netlink_messages.count < MAX_MESSAGES &&
		    !strings_have(&netlink_messages, line))
			strings_add(&netlink_messages, format("%s", line));
	}
}

const struct strings *netlink_reasons(void)
{
	return &netlink_messages;
}

void causes_read(u64 until, u64 round)
{
	struct record record;

	this_round = round;
	while (trace_next(calls.trace, until, &record)) {
		if (!calls_add(&calls, &record))
			note_message(&record);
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

/* Enable those of the message events that this kernel has. */
static void enable_message_events(struct instance *instance)
{
	struct tep_handle *tep = tep_alloc();
	struct message_event *kind;
	char *path, *text;

	if (!tep)
		die("out of memory");
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_long_size(tep, calls.trace->long_size);
	tep_set_file_bigendian(tep, calls.trace->big_endian);
	tep_set_local_bigendian(tep, calls.trace->big_endian);

	for (kind = message_events; kind < message_events + ARRAY_SIZE(message_events); kind++) {
		path = format("events/%s/%s/format", kind->system, kind->name);
		text = instance_read(instance, path);
		free(path);
		path = format("events/%s/%s/enable", kind->system, kind->name);
		if (*text &&
		    !tep_parse_format(tep, &kind->event, text, strlen(text), kind->system))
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
	enable_message_events(instance);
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
