// SPDX-License-Identifier: GPL-2.0
/*
 * What is no failure, but helps to explain one: a subsystem's facts, where a path walk stopped, and
 * what a task wrote to descriptor 2.
 *
 * A fact has to wait until its call fails. Tasks have no room for texts, so each CPU has a ring of
 * slots, and the task notes which are its own. A fact is lost if the call sleeps for so long that
 * the ring comes round.
 */
#include <linux/dcache.h>
#include <linux/export.h>
#include <linux/namei.h>
#include <trace/events/namei.h>

#include "../decode/capture.h"
#include "internal.h"

#define MAX_IOVEC	32UL
#define MAX_NOTED_PATH	\
	(FAILURE_MAX_DATA - sizeof(struct failure_item) - sizeof(struct failure_path))

static noinline bool is_superseded(u32 number, const struct note_slot *new)
{
	const struct note_slot *old = note_slot_of(number);

	if (!old || old == new)
		return true;

	/* A race with another CPU's writer only decides which of the task's notes is given up. */
	return data_race(old->task != current ||
			 (old->error == new->error && old->type == new->type &&
			  (old->type == FAILURE_ITEM_PATH ||
			   !strncmp(old->bytes, new->bytes, FAILURE_MAX_LABEL + 1))));
}

static __always_inline void end_note(struct failure_cpu *cpu, struct note_slot *slot)
{
	struct syscall_watch *watch = &current->syscall_watch;
	unsigned int from, to = 0;

	raw_write_seqcount_end(&slot->seq);
	for (from = 0; unlikely(from < watch->nr_notes); from++) {
		if (!is_superseded(watch->notes[from], slot))
			watch->notes[to++] = watch->notes[from];
	}
	if (to == SYSCALL_WATCH_NOTES)
		memmove(watch->notes, watch->notes + 1, --to * sizeof(*watch->notes));
	watch->notes[to] = note_number(cpu, slot);
	watch->nr_notes = to + 1;
}

/**
 * __failure_note - what failure_note() calls
 * @error: as there
 * @label: as there
 * @format: of the fact's text, and then its arguments
 */
void __failure_note(int error, const char *label, const char *format, ...)
{
	struct failure_cpu *cpu;
	struct note_slot *slot;
	unsigned int guard;
	va_list args;
	bool paused;

	if (!in_task() || !current_is_program())
		return;

	guard = tracer_hide_calls();
	paused = error_trail_pause();
	cpu = raw_cpu_read(failure_cpus);
	if (cpu) {
		slot = note_begin(cpu, error, FAILURE_ITEM_FACT);
		slot->size = scnprintf(slot->bytes, FAILURE_MAX_LABEL + 1, "%s", label) + 1;
		va_start(args, format);
		slot->size += vscnprintf(slot->bytes + slot->size, sizeof(slot->bytes) - slot->size,
					 format, args);
		va_end(args);
		end_note(cpu, slot);
	}
	error_trail_resume(paused);
	tracer_show_calls(guard);
}
EXPORT_SYMBOL_GPL(__failure_note);

/* Returns where in &syscall_watch.notes the call's fact is, or the number of its notes. */
static unsigned int find_note(int error, const char *label)
{
	const struct syscall_watch *watch = &current->syscall_watch;
	const struct note_slot *slot;
	unsigned int n;

	preempt_disable_notrace();
	for (n = 0; n < watch->nr_notes; n++) {
		slot = note_slot_of(watch->notes[n]);
		/* A slot that another CPU is writing is no longer this task's. */
		if (slot && data_race(slot->task == current && slot->error == error &&
				      slot->type == FAILURE_ITEM_FACT &&
				      !strncmp(slot->bytes, label, FAILURE_MAX_LABEL + 1)))
			break;
	}
	preempt_enable_notrace();
	return n;
}

/* Takes a fact of the current call's back, since the call has got over what it was about. */
void failure_withdraw_note(int error, const char *label)
{
	struct syscall_watch *watch = &current->syscall_watch;
	unsigned int n = find_note(error, label);

	if (n < watch->nr_notes)
		memmove(watch->notes + n, watch->notes + n + 1,
			(--watch->nr_notes - n) * sizeof(*watch->notes));
}

/* Whether the current call has noted more for @error than which file it was made on */
bool failure_has_reason_noted(int error)
{
	const struct syscall_watch *watch = &current->syscall_watch;
	const struct note_slot *slot;
	unsigned int n;

	for (n = 0; n < watch->nr_notes; n++) {
		slot = note_slot_of(watch->notes[n]);
		/* A slot that another CPU is writing is no longer this task's. */
		if (slot && data_race(slot->task == current && slot->error == error &&
				      strncmp(slot->bytes, FAILURE_LABEL_FILE, FAILURE_MAX_LABEL)))
			return true;
	}
	return false;
}

/* Adds what the current call has noted for @error. */
void failure_add_notes(struct trace_seq *items, int error, bool with_path)
{
	const struct syscall_watch *watch = &current->syscall_watch;
	unsigned int n, seq, start;
	struct note_slot *slot;

	for (n = 0; n < watch->nr_notes; n++) {
		slot = note_slot_of(watch->notes[n]);
		if (!slot)
			continue;

		start = items->seq.len;
		seq = raw_seqcount_begin(&slot->seq);
		if (slot->task == current && slot->error == error &&
		    (with_path || slot->type != FAILURE_ITEM_PATH))
			failure_add_item(items, slot->type, slot->bytes,
					 min_t(size_t, READ_ONCE(slot->size), sizeof(slot->bytes)));
		if (read_seqcount_retry(&slot->seq, seq))
			items->seq.len = start;
	}
}

/**
 * failure_is_noted - tell whether the current call has left a fact already
 * @error: that the fact is for, negative
 * @label: that it has, or NULL for any
 * @words: that its text has, or ""
 *
 * Return: true if it has.
 */
bool failure_is_noted(int error, const char *label, const char *words)
{
	const struct syscall_watch *watch = &current->syscall_watch;
	unsigned int n, seq, size, start;
	struct note_slot *slot;
	bool found = false;

	preempt_disable();
	for (n = 0; n < watch->nr_notes && !found; n++) {
		slot = note_slot_of(watch->notes[n]);
		if (!slot)
			continue;

		seq = raw_seqcount_begin(&slot->seq);
		size = min_t(size_t, READ_ONCE(slot->size), sizeof(slot->bytes));
		start = strnlen(slot->bytes, FAILURE_MAX_LABEL) + 1;
		found = slot->task == current && slot->error == error &&
			slot->type == FAILURE_ITEM_FACT && start <= size &&
			(!label || !strncmp(slot->bytes, label, start)) &&
			strnstr(slot->bytes + start, words, size - start) &&
			!read_seqcount_retry(&slot->seq, seq);
	}
	preempt_enable();
	return found;
}

/* Whether the last component that the walk took up is the one that @error is about. */
static bool last_is_to_blame(unsigned int flags, int error)
{
	/*
	 * The walk has found its file. Any other error, even ENOENT, comes from the
	 * filesystem or the driver that was to open it.
	 */
	if (!(flags & LOOKUP_PARENT))
		return error == -EACCES || error == -ENOTDIR || error == -ELOOP;

	/* The file could not be created, for a reason of its own or of its directory. */
	if (flags & LOOKUP_CREATE)
		return error != -EACCES;

	return true;
}

static bool is_about_a_component(int error)
{
	return error == -ENOENT || error == -ENOTDIR || error == -EACCES || error == -ELOOP ||
	       error == -ENAMETOOLONG;
}

/**
 * struct failed_walk - a path walk that has ended with an error
 * @note: as the consumers get it
 * @path: all of it
 * @length: of @path
 * @last: the component at which it stopped
 */
struct failed_walk {
	struct failure		note;
	const char		*path;
	size_t			length;
	const struct qstr	*last;
};

/* Returns the item's size. */
static __always_inline size_t put_path(struct failure_path *where, const char *path, size_t length,
				       const struct qstr *last)
{
	size_t start = (unsigned long)last->name - (unsigned long)path;

	*where = (struct failure_path){ };
	if (start < length) {
		where->start = start;
		where->length = last->len;
	} else if (last->name) {
		where->in_link = true;
	}
	memcpy(where->path, path, length);
	return sizeof(*where) + length;
}

static void describe_walk(const struct failure *note, struct trace_seq *items)
{
	const struct failed_walk *walk = container_of(note, struct failed_walk, note);
	struct failure_item *item = failure_begin_item(items, FAILURE_ITEM_PATH);

	item->size = put_path((void *)item->bytes, walk->path, walk->length, walk->last);
	items->seq.len += item->size;
}

static noinline void report_walk(const char *path, size_t length, const struct qstr *last,
				 int error)
{
	struct failed_walk walk = {
		.note = { .kind = FAILURE_NOTE_PATH, .error = error, .describe = describe_walk },
		.path = path, .length = length, .last = last,
	};

	if (length <= MAX_NOTED_PATH && failure_current_call(&walk.note.call))
		failure_report(&walk.note);
}

/* A URL can hold a password, which only the decoder masks. Its walk ends at "https:" or "//". */
static bool is_url(const char *path, size_t length, const struct qstr *last)
{
	/* A component that is not in @path is in a link's body, which may have gone. */
	size_t start = (unsigned long)last->name - (unsigned long)path;

	return (start < length && last->len && last->name[last->len - 1] == ':') ||
	       (path[0] == '/' && path[1] == '/' && strchr(path, '@'));
}

/* A consumer that folds gets the walk only if its call fails, as an item of that failure. */
static void path_walk_failed(void *data, const char *path, const struct qstr *last,
			     unsigned int flags, int error)
{
	probe_guard();
	struct failure_cpu *cpu = raw_cpu_read(failure_cpus);
	struct note_slot *slot;
	size_t length;
	u64 hashlen;

	if (!is_about_a_component(error) || !current_is_program())
		return;

	/* Without a component, @last is not set. */
	for (length = 0; path[length] == '/'; length++)
		;
	if (!path[length] || (last->name && !last_is_to_blame(flags, error)))
		return;

	hashlen = hashlen_string(NULL, path);
	length = hashlen_len(hashlen);
	if (is_url(path, length, last))
		return;

	if (READ_ONCE(failure_plain_consumers))
		report_walk(path, length, last, error);

	if (!cpu || !READ_ONCE(failure_folding_consumers) ||
	    sizeof(struct failure_path) + length > sizeof(slot->bytes))
		return;

	slot = note_begin(cpu, error, FAILURE_ITEM_PATH);
	slot->size = put_path((void *)slot->bytes, path, length, last);
	slot->hash = hashlen_hash(hashlen);
	end_note(cpu, slot);
}

static int start_noting(void)
{
	return register_trace_path_walk_failed(path_walk_failed, NULL);
}

static void stop_noting(void)
{
	unregister_trace_path_walk_failed(path_walk_failed, NULL);
}

struct failure_finder failure_notes_finder = { .start = start_noting, .stop = stop_noting };

/* The @n-th iovec at @from, as its base and its length. */
static bool read_iovec(const struct syscall_abi *abi, unsigned long from, unsigned long n,
		       unsigned long iovec[2])
{
	u32 narrow[2];

	if (!abi->short_pointers)
		return peek_user(iovec, from + n * 2 * sizeof(long), 2 * sizeof(long));

	if (!peek_user(narrow, from + n * sizeof(narrow), sizeof(narrow)))
		return false;
	iovec[0] = narrow[0];
	iovec[1] = narrow[1];
	return true;
}

/* Returns how many of the first @size bytes of a writev() could be read. */
static size_t gather(u8 *to, size_t size, const struct syscall_abi *abi, const unsigned long *args)
{
	unsigned long n, iovec[2];
	size_t done = 0, part;

	for (n = 0; n < min(args[2], MAX_IOVEC) && done < size; n++, done += part) {
		if (!read_iovec(abi, args[1], n, iovec))
			break;
		part = min_t(size_t, iovec[1], size - done);
		if (part && !peek_user(to + done, iovec[0], part))
			break;
	}
	return done;
}

/**
 * struct stderr_write - a write to descriptor 2 that has succeeded
 * @note: as the consumers get it
 * @is_vector: it was a writev()
 * @size: how much of it is noted
 */
struct stderr_write {
	struct failure	note;
	bool		is_vector;
	size_t		size;
};

static void describe_write(const struct failure *note, struct trace_seq *items)
{
	const struct stderr_write *write = container_of(note, struct stderr_write, note);
	struct failure_item *item = failure_begin_item(items, FAILURE_ITEM_MESSAGE);
	unsigned long args[SYSCALL_NR_ARGS];

	syscall_current_args(note->call.abi, true, args);
	if (write->is_vector)
		item->size = gather(item->bytes, write->size, &syscall_abis[note->call.abi], args);
	else
		item->size = peek_user(item->bytes, args[1], write->size) ? write->size : 0;

	/* A note without items is not written. */
	items->seq.len = item->size ? items->seq.len + item->size : 0;
}

void failure_note_stderr(const struct failure_call *call, bool is_vector, size_t written)
{
	struct stderr_write write = {
		.note = { .call = *call, .kind = FAILURE_NOTE_STDERR, .describe = describe_write },
		.is_vector = is_vector,
		.size = min_t(size_t, written, FAILURE_MAX_MESSAGE),
	};

	failure_report(&write.note);
}
