// SPDX-License-Identifier: GPL-2.0
/*
 * From the bytes of a tracer's record or of an entry of the history to a struct failure.
 */
#include <stddef.h>

#include "failure.h"

/* A member of a structure at @bytes, which is neither aligned nor in our byte order */
#define NUMBER(trace, bytes, structure, member, type) \
	trace_number(trace, (bytes) + offsetof(structure, member), sizeof(type))

static void read_chain(struct trace *trace, struct failure *failure, const u8 *bytes, size_t size)
{
	struct link **end = &failure->chain;

	for (; size >= sizeof(u64); bytes += sizeof(u64), size -= sizeof(u64)) {
		while (*end)
			end = &(*end)->down;
		*end = zalloc(sizeof(**end));
		(*end)->error = failure->error;
		(*end)->result.function =
			trace_function_around(trace, trace_number(trace, bytes, sizeof(u64)));
	}
}

static void read_leaves(struct trace *trace, struct leaves *leaves, const u8 *bytes, size_t size)
{
	const size_t step = sizeof(struct failure_leaf);

	for (; size >= step && leaves->count < CHAIN_LEAVES; bytes += step, size -= step) {
		leaves->calls[leaves->count++] = (struct result){
			trace_function(trace, NUMBER(trace, bytes, struct failure_leaf, func, u64)),
			NUMBER(trace, bytes, struct failure_leaf, retval, u64),
		};
	}
}

static char *next_string(const char **at, const char *end)
{
	const char *string = *at;
	size_t length = strnlen(string, end - string);

	*at += length + (string + length < end);
	return printable(string, length);
}

static void read_check(struct trace *trace, struct failure *failure, const u8 *bytes, size_t size)
{
	const char *at, *end = (const char *)bytes + size;
	struct check *check;

	failure->checks = grow_array(failure->checks, failure->nr_checks, sizeof(*check));
	check = &failure->checks[failure->nr_checks++];
	check->line = NUMBER(trace, bytes, struct failure_check, line, u32);
	check->outcome = bytes[offsetof(struct failure_check, outcome)];
	at = (const char *)bytes + sizeof(struct failure_check);
	check->file = next_string(&at, end);
	check->function = next_string(&at, end);
	check->text = next_string(&at, end);
	check->given = next_string(&at, end);
	check->callee = next_string(&at, end);
	check->values = NULL;
}

static void read_fact(struct failure *failure, const char *at, size_t size)
{
	const char *end = at + size;
	struct fact *fact;

	failure->facts = grow_array(failure->facts, failure->nr_facts, sizeof(*fact));
	fact = &failure->facts[failure->nr_facts++];
	fact->label = next_string(&at, end);
	fact->text = next_string(&at, end);
	if (strcmp(fact->label, FAILURE_LABEL_LOGGED))
		return;

	failure_add_logged(failure, fact->text);
	free(fact->label);
	failure->nr_facts--;
}

static void read_walk(struct trace *trace, struct walk *walk, const u8 *bytes, size_t size)
{
	free(walk->path);
	walk->path = copy_text(bytes + sizeof(struct failure_path),
			       size - sizeof(struct failure_path));
	walk->start = NUMBER(trace, bytes, struct failure_path, start, __u16);
	walk->length = NUMBER(trace, bytes, struct failure_path, length, __u16);
	walk->in_link = bytes[offsetof(struct failure_path, in_link)];
	/* A path that was cut may have lost the component, and then the note says nothing. */
	if (!walk->in_link && walk->start + walk->length > strlen(walk->path)) {
		free(walk->path);
		walk->path = NULL;
	}
}

static void read_regs(struct trace *trace, struct failure *failure, const u8 *bytes, size_t size)
{
	size_t i;

	for (i = 0; i < min(size / sizeof(u64), NR_REGS); i++)
		failure->regs[i] = trace_number(trace, bytes + i * sizeof(u64), sizeof(u64));
}

/* The note's start becomes the time of the last repeat. */
static void read_repeats(struct trace *trace, struct failure *note, const u8 *bytes)
{
	u64 age = NUMBER(trace, bytes, struct failure_repeats, age, u64);

	note->count = NUMBER(trace, bytes, struct failure_repeats, count, u64);
	note->start = sub_or_zero(note->time, age);
}

static void read_pids(struct trace *trace, struct failure *failure, const u8 *bytes)
{
	failure->tgid = NUMBER(trace, bytes, struct failure_pids, tgid, u32);
	failure->parent = NUMBER(trace, bytes, struct failure_pids, parent, u32);
	failure->pids.own = NUMBER(trace, bytes, struct failure_pids, own_pid, u32);
}

/* The least that an item of a fixed form holds */
static size_t smallest_size(unsigned int type)
{
	switch (type) {
	case FAILURE_ITEM_CHECK:
		return sizeof(struct failure_check);
	case FAILURE_ITEM_PATH:
		return sizeof(struct failure_path);
	case FAILURE_ITEM_REPEATS:
		return sizeof(struct failure_repeats);
	case FAILURE_ITEM_PIDS:
		return sizeof(struct failure_pids);
	case FAILURE_ITEM_ID:
	case FAILURE_ITEM_SOCKET:
		return sizeof(u64);
	case FAILURE_ITEM_KILLER:
		return sizeof(u8);
	default:
		return 0;
	}
}

static void replace(char **place, char *text)
{
	free(*place);
	*place = text;
}

/* @ends gets the origin's leaves, since the chain's item can come after theirs. */
static void read_item(struct trace *trace, struct failure *failure, struct link *ends,
		      unsigned int type, const u8 *bytes, size_t size)
{
	const char *text = (const char *)bytes;
	char *escaped;

	switch (type) {
	case FAILURE_ITEM_COMM:
		replace(&failure->comm, printable(text, size));
		break;
	case FAILURE_ITEM_NAME:
		replace(&failure->name, printable(text, size));
		break;
	case FAILURE_ITEM_ARG:
		failure_add_argument(failure, text, size);
		break;
	case FAILURE_ITEM_CHAIN:
		read_chain(trace, failure, bytes, size);
		break;
	case FAILURE_ITEM_BEFORE:
		read_leaves(trace, &ends->before, bytes, size);
		break;
	case FAILURE_ITEM_CALLS:
		read_leaves(trace, &ends->callees, bytes, size);
		break;
	case FAILURE_ITEM_CHECK:
		read_check(trace, failure, bytes, size);
		break;
	case FAILURE_ITEM_MESSAGE:
		replace(&failure->message, copy_text(bytes, size));
		break;
	case FAILURE_ITEM_REQUEST:
		replace(&failure->request, printable(text, size));
		break;
	case FAILURE_ITEM_PATH:
		read_walk(trace, &failure->walk, bytes, size);
		break;
	case FAILURE_ITEM_ID:
		failure->id = trace_number(trace, bytes, sizeof(u64));
		break;
	case FAILURE_ITEM_REPEATS:
		read_repeats(trace, failure, bytes);
		break;
	case FAILURE_ITEM_LATEST:
		escaped = copy_text(bytes, size);
		replace(&failure->latest, argument_text(escaped));
		free(escaped);
		break;
	case FAILURE_ITEM_REGS:
		read_regs(trace, failure, bytes, size);
		break;
	case FAILURE_ITEM_PIDS:
		read_pids(trace, failure, bytes);
		break;
	case FAILURE_ITEM_CGROUP:
		replace(&failure->cgroup, copy_text(bytes, size));
		break;
	case FAILURE_ITEM_KILLER:
		failure->killer = *bytes;
		break;
	case FAILURE_ITEM_SOCKET:
		failure->socket = trace_number(trace, bytes, sizeof(u64));
		break;
	case FAILURE_ITEM_TITLE:
		replace(&failure->title, printable(text, size));
		break;
	case FAILURE_ITEM_FACT:
		read_fact(failure, text, size);
		break;
	case FAILURE_ITEM_VALUES:
		if (failure->nr_checks)
			replace(&failure->checks[failure->nr_checks - 1].values,
				printable(text, size));
		break;
	}
}

static void read_items(struct trace *trace, struct failure *failure, const u8 *bytes, size_t left)
{
	const size_t header = sizeof(struct failure_item);
	struct link ends = { };
	size_t size, type;

	for (; left >= header; bytes += header + size, left -= header + size) {
		size = NUMBER(trace, bytes, struct failure_item, size, __u16);
		if (size > left - header)
			trace_damaged(trace, "an item is longer than its record");
		type = NUMBER(trace, bytes, struct failure_item, type, __u16);
		if (size < smallest_size(type))
			trace_damaged(trace, "an item is too short");
		read_item(trace, failure, &ends, type, bytes + header, size);
	}

	if (failure->chain) {
		chain_origin(failure->chain)->before = ends.before;
		chain_origin(failure->chain)->callees = ends.callees;
	}
	if (failure->error > MAX_ERRNO)
		trace_damaged(trace, "an error is no errno");
	failure_complete(failure);
}

struct failure *failure_read(struct trace *trace, const struct record *record)
{
	const struct failure_layout *layout = &trace->layout.failure;
	u64 kind = record_field(trace, record, layout->kind);
	u64 size = record_field(trace, record, layout->size);
	struct failure *failure;

	if (kind > FAILURE_DROP)
		return NULL;
	if (layout->data.offset + size > record->size)
		trace_damaged(trace, "a record is too short");

	failure = failure_new(kind, record->pid);
	failure->time = record->time;
	failure->flags = record_field(trace, record, layout->flags);
	failure->error = record_field(trace, record, layout->error);
	failure->status = record_field(trace, record, layout->nr);
	failure->calls = record_field(trace, record, layout->calls);
	failure->start = record_field(trace, record, layout->start);
	failure->duration = record_field(trace, record, layout->duration);
	read_items(trace, failure, record->data + layout->data.offset, size);
	return failure;
}

/* The caller has made sure that all of @entry's data is there. */
struct failure *failure_read_entry(struct trace *trace, const struct failure_history_entry *entry)
{
	struct failure *failure;

	if (entry->kind > FAILURE_DROP)
		return NULL;

	failure = failure_new(entry->kind, entry->pid);
	failure->start = entry->last;
	failure->time = entry->last;
	failure->flags = entry->flags;
	failure->error = entry->error;
	failure->status = entry->nr;
	read_items(trace, failure, entry->data, entry->size);
	failure->count = entry->count;
	return failure;
}
