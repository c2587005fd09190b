// SPDX-License-Identifier: GPL-2.0
/*
 * From a struct failure to the items of a record.
 *
 * The items are put together in a trace_seq, because that is what the decoder
 * writes to. The arguments come last, and get the room that the rest leaves.
 */
#include <linux/cgroup.h>
#include <linux/file.h>
#include <linux/pid_namespace.h>

#include "../entry/code.h"
#include "items.h"

#define MAX_CGROUP_PATH		512
/* What the other items have to leave for the arguments. */
#define ROOM_FOR_ARGS		1024
/* What an argument has to leave for each later one, so that a long path cannot crowd it out. */
#define ROOM_FOR_NUMBER		96
#define ROOM_FOR_TEXT		320

/* The items that come before the checks are added without a test. */
static_assert(FAILURE_MAX_DATA <= PAGE_SIZE);
static_assert(FAILURE_MAX_CHAIN * sizeof(u64) + 2 * MAX_LEAVES * sizeof(struct failure_leaf) +
	      FAILURE_MAX_MESSAGE + MAX_CGROUP_PATH + 384 < FAILURE_MAX_DATA - ROOM_FOR_ARGS);

static bool has_room(struct trace_seq *s, size_t size)
{
	return s->seq.len + sizeof(struct failure_item) + size <= FAILURE_MAX_DATA - ROOM_FOR_ARGS;
}

static __always_inline void add_text(struct trace_seq *s, enum failure_item_type type,
				     const char *text, size_t max)
{
	struct failure_item *item = next_byte(s);
	ssize_t length;

	if (!text)
		return;

	length = strscpy(item->bytes, text, max + 1);
	item->type = type;
	item->size = length < 0 ? max : length;
	s->seq.len += sizeof(*item) + item->size;
}

/**
 * failure_add_item - add an item to a record, if there is room for it
 * @items: as &failure.describe was given
 * @type: of the item
 * @bytes: its contents
 * @size: of @bytes
 */
void failure_add_item(struct trace_seq *items, enum failure_item_type type, const void *bytes,
		      size_t size)
{
	if (has_room(items, size)) {
		failure_begin_item(items, type)->size = size;
		append(items, bytes, size);
	}
}

/* A text that would be cut for lack of room is left out, since a cut could change its sense. */
static __printf(4, 0) void add_formatted(struct trace_seq *s, enum failure_item_type type,
					 const char *label, const char *format, va_list args)
{
	struct failure_item *item = next_byte(s);
	size_t size = 0;

	static_assert(sizeof(*item) + FAILURE_MAX_FACT < ROOM_FOR_ARGS);
	if (label)
		size = scnprintf(item->bytes, FAILURE_MAX_LABEL + 1, "%s", label) + 1;
	size += vscnprintf(item->bytes + size, FAILURE_MAX_FACT - size, format, args);

	if (has_room(s, size)) {
		failure_begin_item(s, type)->size = size;
		s->seq.len += size;
	}
}

/**
 * failure_add_title - say what has happened, for an event that is no call
 * @items: as &failure.describe was given
 * @format: of the text, and then its arguments
 */
void failure_add_title(struct trace_seq *items, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add_formatted(items, FAILURE_ITEM_TITLE, NULL, format, args);
	va_end(args);
}

/**
 * failure_add_fact - add a labelled row to a record
 * @items: as &failure.describe was given
 * @label: one word of up to %FAILURE_MAX_LABEL letters
 * @format: of the text, and then its arguments
 */
void failure_add_fact(struct trace_seq *items, const char *label, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add_formatted(items, FAILURE_ITEM_FACT, label, format, args);
	va_end(args);
}

/**
 * failure_cgroup_path - write a cgroup's path from its hierarchy's root
 * @cgroup: kept alive by the caller
 * @path: where to; it ends with a zero
 * @size: of @path, at least 2
 *
 * Context: Any. For a cgroup of version 2 it takes no lock.
 * Return: the length of what has been written.
 */
size_t failure_cgroup_path(struct cgroup *cgroup, char *path, size_t size)
{
	size_t length = 0;
#ifdef CONFIG_CGROUPS
	ssize_t part;
	int level;

	/* A cgroup of version 1 can be renamed, which frees its name without a grace period. */
	if (cgroup->root != &cgrp_dfl_root) {
		if (IS_ENABLED(CONFIG_PREEMPT_RT) || cgroup_path(cgroup, path, size) < 0)
			strscpy(path, "?", size);
		return strlen(path);
	}

	for (level = 1; level <= cgroup->level && length + 2 < size; level++) {
		path[length++] = '/';
		part = strscpy(path + length, cgroup->ancestors[level]->kn->name, size - length);
		length = part < 0 ? size - 1 : length + part;
	}
#endif
	return length ?: strscpy(path, "/", size);
}

static pid_t own_number(struct pid *pid)
{
	return pid && pid->level ? pid->numbers[pid->level].nr : 0;
}

static void add_pids(struct trace_seq *s, struct task_struct *task)
{
	struct failure_pids pids = { .tgid = task->tgid };

	if (pid_alive(task)) {
		pids.parent = rcu_dereference(task->real_parent)->tgid;
		pids.own_pid = own_number(READ_ONCE(task->thread_pid));
		pids.own_tgid = own_number(READ_ONCE(task->signal->pids[PIDTYPE_TGID]));
	}
	failure_begin_item(s, FAILURE_ITEM_PIDS)->size = sizeof(pids);
	append(s, &pids, sizeof(pids));
}

/* The cgroup that @failure is of, or NULL. @task is as for a &failure_writer. */
struct cgroup *failure_cgroup(const struct failure *failure, struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	if (task)
		return task_dfl_cgroup(task);
#endif
	return failure->cgroup;
}

/* @task is NULL if it has gone, or if the failure is no task's. */
static void add_subject(struct trace_seq *s, const struct failure *failure,
			struct task_struct *task)
{
	struct cgroup *cgroup = failure_cgroup(failure, task);
	const char *comm = task ? task->comm : failure->comm;
	struct failure_item *item;

	if (comm) {
		item = failure_begin_item(s, FAILURE_ITEM_COMM);
		item->size = TASK_COMM_LEN;
		strscpy_pad(item->bytes, comm, TASK_COMM_LEN);
		s->seq.len += item->size;
	}
	if (task)
		add_pids(s, task);
	if (cgroup) {
		item = failure_begin_item(s, FAILURE_ITEM_CGROUP);
		item->size = failure_cgroup_path(cgroup, item->bytes, MAX_CGROUP_PATH);
		s->seq.len += item->size;
	}
}

/* Returns whether the stack has any frame beyond the entry code. */
static bool add_stack(struct trace_seq *s, const struct error_cause *cause)
{
	unsigned int count = entry_code_strip(cause->stack, cause->nr_stack);
	struct failure_item *item;
	u64 *to;

	if (!count)
		return false;

	item = failure_begin_item(s, FAILURE_ITEM_CHAIN);
	item->size = count * sizeof(*to);
	s->seq.len += item->size;
	/* Each is moved back into its call. */
	for (to = (void *)item->bytes; count; to++)
		put_unaligned(cause->stack[--count] - 1, to);
	return true;
}

/* Adds the best chain that is known, and returns the flags for it. @cause can be NULL. */
static unsigned int add_origin(struct trace_seq *s, const struct failure_wording *wording,
			       const struct error_cause *cause)
{
	if (cause && !cause->links) {
		if (add_stack(s, cause))
			return FAILURE_CHAIN_IS_STACK;
		/* The graph's chain would name the function that only read the field. */
		if (cause->flags & FAILURE_FROM_FIELD)
			return 0;
	}

	if (FAILURE_HAS_CHAINS && wording->link)
		failure_add_chain(s, wording->pool, wording->link, cause ? cause->links : 0);
	return 0;
}

static bool add_check(struct trace_seq *s, const struct error_check *check)
{
	unsigned int size = sizeof(struct failure_check) + check->file_size +
			    check->function_size + check->strings_size;
	struct failure_check *head;
	struct failure_item *item;

	if (!has_room(s, size))
		return false;

	item = failure_begin_item(s, FAILURE_ITEM_CHECK);
	item->size = size;
	s->seq.len += size;

	head = (void *)item->bytes;
	head->line = check->line;
	head->outcome = check->outcome;
	memcpy(head->strings, check->file, check->file_size);
	memcpy(head->strings + check->file_size, check->function, check->function_size);
	memcpy(head->strings + check->file_size + check->function_size, check->text,
	       check->strings_size);
	if (check->values)
		failure_add_item(s, FAILURE_ITEM_VALUES, check->values, strlen(check->values));
	return true;
}

/* If they do not all fit, those furthest from the first cause are left out. */
static void add_checks(struct trace_seq *s, const struct error_cause *cause)
{
	unsigned int start = s->seq.len, first = 0, n = 0;

	while (n < cause->nr_checks) {
		if (!add_check(s, &cause->checks[n++])) {
			s->seq.len = start;
			n = ++first;
		}
	}
}

/* A comment is about its own check alone, so that of the first cause says the most. */
static void add_comment(struct trace_seq *s, const struct error_cause *cause)
{
	const struct error_check *check = cause->checks + cause->nr_checks;

	while (check-- != cause->checks) {
		if (check->comment) {
			failure_add_fact(s, "comment", "/* %s */", check->comment);
			return;
		}
	}
}

/* Puts @peer in place of the second argument. @regs gets the registers that go with that. */
static void capture_peer(struct syscall_snapshot *snapshot, const void *peer, unsigned long *regs)
{
	struct syscall_data *copies = snapshot->copies;
	struct syscall_item *item = (void *)copies->bytes + copies->size;

	memcpy(regs, snapshot->regs, SYSCALL_NR_ARGS * sizeof(*regs));
	snapshot->regs = regs;
	/* The program's own pointer is not known, and must only not be NULL. */
	regs[1] = 1;

	*item = (struct syscall_item){ .arg = 1, .size = regs[2] };
	memcpy(item->bytes, peer, item->size);
	copies->size += sizeof(*item) + item->size;
}

/* What all of a call's arguments need, by its place in syscall_table */
static u16 room_for_call[SYSCALL_MAX_CALLS] __ro_after_init;

static unsigned int room_for(enum syscall_arg kind)
{
	return kind < ARG_FD ? ROOM_FOR_NUMBER : ROOM_FOR_TEXT;
}

void __init failure_items_init(void)
{
	const struct syscall *call;
	unsigned int arg;

	for_each_syscall(call) {
		for (arg = 0; arg < call->nr_args; arg++)
			room_for_call[call - syscall_table] += room_for(call->args[arg]);
	}
}

static void put_args(struct trace_seq *s, const struct syscall_snapshot *snapshot,
		     unsigned int room)
{
	unsigned int count = syscall_count_shown(snapshot->call, snapshot->regs);
	unsigned int end = FAILURE_MAX_DATA - room, arg;
	struct failure_item *item;

	for (arg = 0; arg < count && s->seq.len + sizeof(*item) < FAILURE_MAX_DATA; arg++) {
		end += room_for(snapshot->call->args[arg]);
		item = failure_begin_item(s, FAILURE_ITEM_ARG);
		syscall_decode_arg(s, snapshot, arg, end);

		/* The decoder cuts only strings. */
		s->seq.len = min_t(size_t, s->seq.len, FAILURE_MAX_DATA);
		end_item(s, item);
	}
}

/* What a reader needs to decide by numbers, and to join a dropped packet to the call */
static void add_numbers(struct trace_seq *s, const struct failure *failure)
{
	const struct syscall *call = &syscall_table[failure->call.index];
	const unsigned long *args = failure->args;
	unsigned int arg, used = 0;
	struct fd fd;

	/* The other registers hold whatever the program was working on. */
	if (call->nr_args)
		used = call->regs[call->nr_args - 1] + 1;
	/* The last argument can take two. */
	used += used && syscall_abis[failure->call.abi].short_regs;

	failure_begin_item(s, FAILURE_ITEM_REGS)->size = SYSCALL_NR_ARGS * sizeof(u64);
	for (arg = 0; arg < SYSCALL_NR_ARGS; arg++)
		append_u64(s, arg < used ? args[arg] : 0);

	if (!call->nr_args || call->args[0] != ARG_FD)
		return;

	fd = fdget_raw(args[0]);
	if (fd_file(fd) && S_ISSOCK(file_inode(fd_file(fd))->i_mode)) {
		failure_begin_item(s, FAILURE_ITEM_SOCKET)->size = sizeof(u64);
		append_u64(s, file_inode(fd_file(fd))->i_ino);
	}
	fdput(fd);
}

static void add_args(struct failure_scratch *scratch, const struct failure *failure,
		     const struct failure_wording *wording)
{
	unsigned long regs[SYSCALL_NR_ARGS] __uninitialized;
	struct syscall_snapshot snapshot = {
		.call = &syscall_table[failure->call.index],
		.abi = &syscall_abis[failure->call.abi],
		.regs = failure->args,
		.copies = &scratch->copies,
	};

	snapshot.copies->size = 0;
	if (snapshot.call->flags & (CALL_HAS_COPIES | CALL_HAS_FDS))
		syscall_capture(snapshot.copies, snapshot.abi, snapshot.call, snapshot.regs,
				wording->buf_size, CAPTURE_FD_PATHS | CAPTURE_NO_SECRETS |
				(wording->shows_settings ? CAPTURE_SETTINGS : 0));
	if (failure->peer)
		capture_peer(&snapshot, failure->peer, regs);
	put_args(&scratch->items, &snapshot, room_for_call[failure->call.index]);
}

/* Leaves the arguments of @latest in @scratch's items, as one text. Returns its length. */
unsigned int failure_word_latest(struct failure_scratch *scratch, const struct latest_call *latest)
{
	const struct syscall_snapshot snapshot = {
		.call = &syscall_table[latest->call.index],
		.abi = &syscall_abis[latest->call.abi],
		.regs = latest->regs,
		.copies = &scratch->copies,
	};
	unsigned int count = syscall_count_shown(snapshot.call, snapshot.regs), arg;
	struct trace_seq *s = &scratch->items;

	scratch->copies.size = latest->size;
	memcpy(scratch->copies.bytes, latest->copies, latest->size);
	trace_seq_init(s);
	for (arg = 0; arg < count; arg++) {
		trace_seq_puts(s, arg ? ", " : "");
		syscall_decode_arg(s, &snapshot, arg, FAILURE_MAX_DATA);
	}
	return s->seq.len <= FAILURE_MAX_LATEST ? s->seq.len : 0;
}

static bool find_cause(struct error_cause *cause, const struct failure *failure,
		       const struct failure_wording *wording)
{
	int error = failure->decided_as ?: failure->error;

	if (!wording->checks || !error)
		return false;

	if (failure->field && error_cause_of_field(cause, error, failure->field))
		return true;
	return failure->decided_here &&
	       error_cause_find(cause, error, wording->pool, wording->chain);
}

/* Returns the record's flags. @cause can be NULL. */
static unsigned int add_failure(struct failure_scratch *scratch, const struct failure *failure,
				const struct failure_wording *wording,
				const struct error_cause *cause, struct task_struct *task)
{
	const struct syscall *call = &syscall_table[failure->call.index];
	struct trace_seq *s = &scratch->items;
	unsigned int flags = failure->flags | (wording->chain_is_lost ? FAILURE_CHAIN_LOST : 0);
	bool is_explained = failure->message || !failure_has_call(failure);

	add_subject(s, failure, task);
	if (wording->folded) {
		failure_begin_item(s, FAILURE_ITEM_ID)->size = sizeof(failure->id);
		append_u64(s, failure->id);
	}
	if (failure->args)
		add_numbers(s, failure);
	if (failure_has_call(failure))
		add_text(s, FAILURE_ITEM_NAME, call->name, FAILURE_MAX_WORDS);
	add_text(s, FAILURE_ITEM_REQUEST, failure->request, FAILURE_MAX_WORDS);
	add_text(s, FAILURE_ITEM_MESSAGE, failure->message, FAILURE_MAX_MESSAGE);
	flags |= add_origin(s, wording, cause);
	if (failure->describe)
		failure->describe(failure, s);
	if (cause) {
		flags |= cause->flags;
		add_checks(s, cause);
	}
	if (!failure->is_foreign && failure_has_call(failure)) {
		/* The facts come first, since the log's lines could take all the room. */
		failure_add_notes(s, failure->error, wording->folded);
		is_explained |= failure_add_log(scratch, failure) ||
				failure_has_reason_noted(failure->error);
	}
	/* Words that were written for the user say more than those for the source's reader. */
	if (cause && !(cause->flags & FAILURE_UNSURE) && !is_explained)
		add_comment(s, cause);
	if (failure->args)
		add_args(scratch, failure, wording);
	return flags;
}

/* A pid that has been given to a task with another name is not the failure's. */
static struct task_struct *task_of(const struct failure *failure)
{
	struct task_struct *task;

	if (!failure->is_foreign)
		return current;

	task = failure->pid ? find_task_by_pid_ns(failure->pid, &init_pid_ns) : NULL;
	return task && (!failure->comm || !strncmp(task->comm, failure->comm, TASK_COMM_LEN)) ?
	       task : NULL;
}

/**
 * failure_put_into_words - make the items of a failure, and have them written
 * @consumer: for @write
 * @failure: as the consumer was given it
 * @wording: what is wanted
 * @write: gets the record, which it may change, and the failure's task or NULL. It runs under
 *	rcu_read_lock(), perhaps with interrupts off.
 *
 * Context: &failure_consumer.take
 */
void failure_put_into_words(struct failure_consumer *consumer, const struct failure *failure,
			    const struct failure_wording *wording, failure_writer *write)
{
	struct failure_view view = {
		.kind = failure->kind, .error = -failure->error, .nr = failure->call.nr,
	};
	struct failure_cpu *cpu = raw_cpu_read(failure_cpus);
	bool is_own = in_task() && !failure->is_foreign;
	struct failure_scratch *scratch = is_own ? &cpu->own : &cpu->shared;
	struct task_struct *task;
	unsigned long irqs = 0;
	bool has_cause, paused;

	if (!is_own)
		local_irq_save(irqs);
	rcu_read_lock();
	task = task_of(failure);
	has_cause = find_cause(&scratch->cause, failure, wording);

	paused = error_trail_pause();
	trace_seq_init(&scratch->items);
	if (failure_is_aside(failure))
		failure->describe(failure, &scratch->items);
	else
		view.flags = add_failure(scratch, failure, wording,
					 has_cause ? &scratch->cause : NULL, task);

	view.data = scratch->items.buffer;
	view.size = scratch->items.seq.len;
	if (view.size)
		write(consumer, failure, &view, task);
	error_trail_resume(paused);
	rcu_read_unlock();
	if (!is_own)
		local_irq_restore(irqs);
}

/* The item of @type after @item, or the first if that is NULL; NULL if there is none. */
struct failure_item *failure_next_item(const struct failure_view *view,
				       const struct failure_item *item, enum failure_item_type type)
{
	size_t offset = item ? item->bytes + item->size - view->data : 0;
	struct failure_item *next;

	for (; offset < view->size; offset += sizeof(*next) + next->size) {
		next = (void *)view->data + offset;
		if (next->type == type)
			return next;
	}
	return NULL;
}
