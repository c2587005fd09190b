// SPDX-License-Identifier: GPL-2.0
/*
 * The syscall tracer's recorder: a user of the graph core that hooks the
 * functions of the chosen calls, so that the others run untouched code.
 *
 * The function does not identify the call: several numbers and ABIs can share one, and the kernel
 * calls some of them itself. The task's registers say which call this is, and it
 * is one only if the hooked function is that call's.
 *
 * With syscall-origin every function is hooked, and a call is the root of an
 * error chain.
 */
#include <linux/compat.h>

#include "../chains/track.h"
#include "../decode/outputs.h"
#include "syscall.h"

/**
 * struct open_call - the call that a task is in
 * @nr: as it was on entry; sigreturn erases it
 * @serial: tells the call's records from its neighbours'
 * @index: in syscall_table
 * @abi: as it was on entry; execve changes it
 * @state: OPEN_*; 0 if only a plain return is left to write
 */
struct open_call {
	int	nr;
	u32	serial;
	u16	index;
	u8	abi;
	u8	state;
};

/**
 * struct syscall_task - a task's &fgraph_task_state.data
 * @track: has a root if the call began under syscall-origin
 * @open: valid if the task's depth is not 0
 * @checked: the serial of the last call that began under syscall-checks
 */
struct syscall_task {
	struct error_track	track;
	struct open_call	open;
	u32			checked;
};

#define OPEN_IN_PART	BIT(0)	/* a page was missing, which the call itself will bring in */
#define OPEN_HEAD	BIT(1)	/* syscall-outputs: a tail has to follow */
#define OPEN_RESULT	BIT(2)	/* a success will have data: a path, or what is ready */
#define OPEN_PENDING	BIT(3)	/* syscall-errors: written only if it fails */
#define OPEN_ARGS_GONE	BIT(4)	/* and execve has replaced its arguments */

/* A record with one of these is written when the result is already in its register. */
#define REC_ANSWERED	(SYSCALL_REC_SECCOMP | SYSCALL_REC_EARLIER)

static __always_inline struct syscall_task *syscall_task_of(struct fgraph_task_state *state)
{
	BUILD_BUG_ON(sizeof(struct syscall_task) > sizeof(state->data));
	return (struct syscall_task *)state->data;
}

/* Once there is a pool it stays until the tracer stops, since open calls may use it. */
static __always_inline struct chain_pool *syscall_origin_pool(struct trace_array *tr)
{
	/* Pairs with trace_graph_set_pool(). */
	return smp_load_acquire(&tr->graph->pool);
}

/* Fills in @open, but for its serial and state. Returns whether @tr wants the call. */
static __always_inline bool identify(struct trace_array *tr, struct open_call *open)
{
	struct pt_regs *regs = current_pt_regs();

	if (!trace_wants_current(tr))
		return false;

	open->nr = syscall_get_nr(current, regs);
	open->abi = syscall_current_abi(regs);
	open->index = syscall_index(open->abi, open->nr);

	return syscall_set_has(&tr->common->calls.filter, open->index);
}

/*
 * System calls begin and end in process context and preemption is off, so
 * nothing else can be using this CPU's buffer.
 */
static struct syscall_data *fresh_data(struct trace_syscall *syscall)
{
	struct syscall_data *data = this_cpu_ptr(syscall->data);

	data->size = 0;
	data->incomplete = false;
	return data;
}

/* Returns whether the record was written. @data can be NULL. */
static __always_inline bool put_enter(struct trace_array *tr, const struct open_call *open,
				      unsigned int flags, const struct syscall_data *data, u64 now)
{
	unsigned int size = data ? data->size : 0;
	struct syscall_enter_entry *record;
	struct reservation res;

	record = syscall_reserve(tr, TRACE_SYSCALL_ENTER, offsetof(typeof(*record), data) + size,
				 SYSCALL_TRACE_CTX, now, &res);
	if (!record)
		return false;

	record->nr = open->nr;
	record->serial = open->serial;
	record->abi = open->abi;
	record->flags = flags;
	record->size = size;
	syscall_current_args(open->abi, flags & REC_ANSWERED, record->args);
	if (size)
		memcpy(record->data, data->bytes, size);
	syscall_commit(&res);

	return true;
}

/* Returns whether the record was written. @data can be NULL. */
static __always_inline bool put_exit(struct trace_array *tr, const struct open_call *open,
				     unsigned int flags, const struct syscall_data *data,
				     long result, u64 duration, u64 now)
{
	unsigned int size = data ? data->size : 0;
	struct syscall_exit_entry *record;
	struct reservation res;

	record = syscall_reserve(tr, TRACE_SYSCALL_EXIT, offsetof(typeof(*record), data) + size,
				 SYSCALL_TRACE_CTX, now, &res);
	if (!record)
		return false;

	record->nr = open->nr;
	record->serial = open->serial;
	record->abi = open->abi;
	record->flags = flags;
	record->size = size;
	record->duration = duration;
	record->ret = result;
	if (size)
		memcpy(record->data, data->bytes, size);
	syscall_commit(&res);

	return true;
}

/* How @options want descriptors to be shown, as flags of syscall_capture() */
static __always_inline unsigned int fd_style(u32 options)
{
	if (!(options & SYSCALL_OPT_FD_PATH))
		return 0;
	return CAPTURE_FD_PATHS |
	       (options & SYSCALL_OPT_FD_DETAIL ? CAPTURE_DEVICE_NUMBERS : CAPTURE_BARE_PATHS);
}

/* Returns the record's flags, or a negative number if it was refused. @how is for the copies. */
static noinline int write_enter(struct trace_array *tr, const struct open_call *open,
				unsigned int flags, unsigned int how, u64 now)
{
	struct trace_syscall *syscall = trace_syscall_of(tr);
	const struct syscall *call = &syscall_table[open->index];
	u32 options = READ_ONCE(syscall->flags.val);
	bool polls = (options & SYSCALL_OPT_OUTPUTS) && syscall_polls(call);
	unsigned int wanted = CALL_HAS_COPIES | (options & SYSCALL_OPT_FD_PATH ? CALL_HAS_FDS : 0);
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	struct syscall_data *data = NULL;
	unsigned int guard, buf_size;

	if (polls || (call->flags & wanted)) {
		syscall_current_args(open->abi, flags & REC_ANSWERED, args);
		buf_size = READ_ONCE(tr->common->calls.buf_size);
		data = fresh_data(syscall);
		guard = fgraph_hide_calls();
		syscall_capture(data, &syscall_abis[open->abi], call, args, buf_size,
				how | fd_style(options) | CAPTURE_PIECES);
		if (polls)
			syscall_capture_pollfds(data, args);
		if (unlikely(buf_size > SYSCALL_MAX_COPY))
			syscall_put_pieces(tr, data, now);
		fgraph_show_calls(guard);
		flags |= data->incomplete ? SYSCALL_REC_INCOMPLETE : 0;
	}

	return put_enter(tr, open, flags, data, now) ? flags : -ENOSPC;
}

/* The call will overwrite the length of an address's buffer, so keep that with its frame. */
static void keep_socklen(struct trace_array *tr, const struct open_call *open)
{
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	unsigned int guard;
	int length, *kept;

	syscall_current_args(open->abi, false, args);
	guard = fgraph_hide_calls();
	length = syscall_read_socklen(&syscall_abis[open->abi], &syscall_table[open->index], args);
	fgraph_show_calls(guard);

	kept = length < 0 ? NULL :
	       fgraph_reserve_data(trace_syscall_of(tr)->gops.idx, sizeof(*kept));
	if (kept)
		*kept = length;
}

/* Whether something is copied for an argument that comes after the first output. */
static bool tail_has_copies(const struct syscall *call)
{
	unsigned int arg;

	for (arg = syscall_tail_start(call); arg < call->nr_args; arg++) {
		if (call->args[arg] >= ARG_FIRST_COPIED)
			return true;
	}
	return false;
}

/* If the head was incomplete, the tail brings the head's arguments again. */
static noinline void write_tail(struct trace_array *tr, const struct open_call *open,
				unsigned int flags, long result, u64 now)
{
	struct trace_syscall *syscall = trace_syscall_of(tr);
	const int *socklen = flags & SYSCALL_REC_EARLIER ? NULL :
			     fgraph_retrieve_data(syscall->gops.idx, NULL);
	struct syscall_ending ending = { .result = result, .socklen = socklen ? *socklen : -1 };
	const struct syscall *call = &syscall_table[open->index];
	const struct syscall_abi *abi = &syscall_abis[open->abi];
	unsigned int guard, buf_size = READ_ONCE(tr->common->calls.buf_size);
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	struct syscall_data *data = fresh_data(syscall);

	flags |= SYSCALL_REC_REPEAT | SYSCALL_REC_TAIL;
	syscall_current_args(open->abi, flags & REC_ANSWERED, args);
	guard = fgraph_hide_calls();
	if (open->state & OPEN_IN_PART) {
		syscall_capture(data, abi, call, args, buf_size, fd_style(syscall->flags.val));
		flags |= SYSCALL_REC_HEAD;
	} else if (call->nr_copied && tail_has_copies(call)) {
		syscall_capture(data, abi, call, args, buf_size, 0);
	}
	if (result >= 0)
		syscall_capture_outputs(data, abi, call, args, buf_size, CAPTURE_PIECES, &ending);
	if (unlikely(buf_size > SYSCALL_MAX_COPY))
		syscall_put_pieces(tr, data, now);
	fgraph_show_calls(guard);

	put_enter(tr, open, flags, data, now);
}

/**
 * struct error_place - where a call's error came from
 * @origin: for syscall-origin, or 0
 * @check: for syscall-checks; its file is NULL if there is none
 * @unsure: an earlier check gave the same errno
 */
struct error_place {
	unsigned long		origin;
	struct error_check	check;
	bool			unsure;
};

/* An item of text, unless it would take @limit bytes or more. @data has room for that many. */
static __printf(4, 5) void add_text(struct syscall_data *data, unsigned int arg, int limit,
				    const char *format, ...)
{
	struct syscall_item *item = (void *)data->bytes + data->size;
	va_list args;
	int size;

	va_start(args, format);
	size = vsnprintf(item->bytes, limit, format, args);
	va_end(args);

	if (size < limit) {
		*item = (struct syscall_item){ .arg = arg, .size = size };
		data->size += sizeof(*item) + size;
	}
}

static void add_check(struct syscall_data *data, const struct error_place *place, bool with_text)
{
	const struct error_check *check = &place->check;

	add_text(data, SYSCALL_ITEM_CHECK, SYSCALL_MAX_CHECK, "%s:%u", check->file, check->line);
	if (with_text)
		add_text(data, SYSCALL_ITEM_CHECK_TEXT, SYSCALL_MAX_CHECK_TEXT, "%s%s%s",
			 check->text, error_check_ending(check), place->unsure ? "  (unsure)" : "");
}

static void capture_result(struct syscall_data *data, const struct open_call *open,
			   unsigned int flags, u32 options, long result)
{
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	unsigned int guard = fgraph_hide_calls();

	if (syscall_polls(&syscall_table[open->index])) {
		syscall_current_args(open->abi, flags & REC_ANSWERED, args);
		syscall_capture_ready(data, args, result);
	} else {
		syscall_capture_result_fd(data, result, fd_style(options | SYSCALL_OPT_FD_PATH));
	}
	fgraph_show_calls(guard);
}

static bool write_exit(struct trace_array *tr, const struct open_call *open, unsigned int flags,
		       long result, const struct error_place *place, u64 duration, u64 now)
{
	struct trace_syscall *syscall = trace_syscall_of(tr);
	struct syscall_data *data = NULL;

	if (place) {
		data = fresh_data(syscall);
		if (place->check.file)
			add_check(data, place, syscall->flags.val & SYSCALL_OPT_CHECK_TEXT);
		if (place->origin) {
			syscall_capture_origin(data, place->origin);
			flags |= SYSCALL_REC_ORIGIN;
		}
	} else if ((open->state & OPEN_RESULT) && result >= 0) {
		data = fresh_data(syscall);
		capture_result(data, open, flags, syscall->flags.val, result);
	}

	return put_exit(tr, open, flags, data, result, duration, now);
}

/* Write the pending records of a call that has ended, and run error_trigger if it failed. */
static void finish(struct trace_array *tr, const struct open_call *open, unsigned int flags,
		   long result, const struct error_place *place, u64 duration, u64 now)
{
	struct trace_errors *errors = &tr->common->errors;
	bool written = true, failed;
	unsigned long irqs;

	result = syscall_result(open->abi, result);
	/* Without a type, a large result can pass for an int's error. */
	if (!IS_ERR_VALUE(result))
		place = NULL;

	failed = IS_ERR_VALUE(result) && trace_errors_match(errors, result) &&
		 !(syscall_table[open->index].flags & CALL_NEVER_FAILS);

	if (likely(!(open->state & ~OPEN_RESULT))) {
		written = write_exit(tr, open, flags, result, place, duration, now);
	} else if (!(open->state & OPEN_PENDING) || failed || (flags & SYSCALL_REC_SECCOMP)) {
		/* An interrupt's event between the two records would split their line in two. */
		local_irq_save(irqs);
		if (open->state & OPEN_HEAD)
			write_tail(tr, open, flags, result, now);
		else if (open->state & OPEN_IN_PART)
			write_enter(tr, open, flags | SYSCALL_REC_REPEAT, 0, now);
		else if (!(open->state & OPEN_ARGS_GONE))
			written = write_enter(tr, open, flags, 0, now) >= 0;
		written = written && write_exit(tr, open, flags, result, place, duration, now);
		local_irq_restore(irqs);
	}

	if (failed && written)
		trace_errors_fire(errors, tr);
}

static void before_exec(struct trace_array *tr, struct open_call *open, u64 now)
{
	if (open->state & OPEN_IN_PART) {
		write_enter(tr, open, SYSCALL_REC_REPEAT, 0, now);
		open->state &= ~OPEN_IN_PART;
	} else if (open->state & OPEN_PENDING) {
		open->state |= OPEN_ARGS_GONE;
	}
}

/* A function that is entered during a call. Returns whether to accept it. */
static noinline int inner_entry(struct trace_array *tr, struct fgraph_entry *entry)
{
	struct syscall_task *task = syscall_task_of(entry->state);

	if (entry->trace.func == syscall_exec_site)
		before_exec(tr, &task->open, fgraph_calltime(entry));

	return task->track.root &&
	       error_track_enter(&task->track, syscall_origin_pool(tr), entry) != TRACK_SKIP;
}

/* A call begins under syscall-origin or syscall-checks. */
static noinline void watch_errors(struct trace_array *tr, struct fgraph_entry *entry, u32 options)
{
	struct syscall_task *task = syscall_task_of(entry->state);

	if ((options & SYSCALL_OPT_CHECKS) && READ_ONCE(trace_syscall_of(tr)->listening))
		task->checked = task->open.serial;
	if ((options & SYSCALL_OPT_ORIGIN) && syscall_origin_pool(tr))
		error_track_begin(&task->track, syscall_origin_pool(tr), entry);
}

/* What @options leave to do for the return of @call, as OPEN_* */
static __always_inline u8 state_for(const struct syscall *call, u32 options)
{
	u8 state = 0;

	if ((options & SYSCALL_OPT_OUTPUTS) && call->outputs)
		state = syscall_polls(call) ? OPEN_RESULT : OPEN_HEAD;
	if ((options & SYSCALL_OPT_FD_PATH) && (call->flags & CALL_GIVES_FD))
		state |= OPEN_RESULT;
	return state;
}

/* Write an entry that has copies or options, and set @open's state. False if it was refused. */
static noinline bool begin_call(struct trace_array *tr, struct open_call *open, u32 options,
				u64 now)
{
	u8 state = state_for(&syscall_table[open->index], options);
	int flags = write_enter(tr, open, state & OPEN_HEAD ? SYSCALL_REC_HEAD : 0,
				CAPTURE_AT_ENTRY, now);

	if (flags < 0)
		return false;

	open->state = state | (flags & SYSCALL_REC_INCOMPLETE ? OPEN_IN_PART : 0);
	if (state & OPEN_HEAD)
		keep_socklen(tr, open);
	return true;
}

static noinline int any_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct fgraph_entry *entry = fgraph_entry_of(trace);
	struct syscall_task *task = syscall_task_of(entry->state);
	struct trace_array *tr = gops->private;
	u32 options = READ_ONCE(trace_syscall_of(tr)->flags.val);
	const struct syscall *call;
	struct open_call open;

	if (unlikely(trace->depth))
		return inner_entry(tr, entry);

	/*
	 * Do not write to @task yet: this may be an interrupt, which would
	 * overwrite the state of a system call that is just beginning or
	 * ending.
	 */
	if (!identify(tr, &open))
		return 0;

	call = &syscall_table[open.index];
	if (unlikely(trace->func != call->site))
		return 0;

	open.serial = fgraph_calltime(entry);
	if (options & SYSCALL_OPT_ERRORS) {
		open.state = OPEN_PENDING;
	} else if (!(call->flags & CALL_HAS_COPIES) &&
		   !(options & (SYSCALL_OPT_FD_PATH | SYSCALL_OPT_OUTPUTS))) {
		if (!put_enter(tr, &open, 0, NULL, entry->calltime))
			return 0;
		open.state = 0;
	} else if (!begin_call(tr, &open, options, entry->calltime)) {
		return 0;
	}

	if (unlikely(call->flags & CALL_NEVER_RETURNS))
		return 0;

	task->open = open;
	if (unlikely(options & (SYSCALL_OPT_ORIGIN | SYSCALL_OPT_CHECKS)) &&
	    !(call->flags & CALL_NEVER_FAILS))
		watch_errors(tr, entry, options);
	return 1;
}

/*
 * The fast path: a native call with nothing to copy, no option that adds to it, and
 * room in the ring buffer's page. All else starts again in any_entry().
 */
static int syscall_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	unsigned int nr = syscall_get_nr(current, current_pt_regs());
	struct fgraph_entry *entry = fgraph_entry_of(trace);
	unsigned int count = syscall_abis[0].nr_functions;
	struct trace_array *tr = gops->private;
	struct syscall_enter_entry *record;
	struct trace_buffer *buffer;
	const struct syscall *call;
	struct open_call *open;

	if (unlikely(trace->depth || READ_ONCE(trace_syscall_of(tr)->flags.val) ||
		     in_compat_syscall() || nr >= count))
		return any_entry(trace, gops);

	/* The native calls come first in the table. */
	nr = array_index_nospec(nr, count);
	call = &syscall_table[nr];
	if (unlikely(!trace_wants_current(tr) || trace->func != call->site ||
		     !syscall_set_has(&tr->common->calls.filter, nr)))
		return 0;
	if (unlikely(call->flags & (CALL_HAS_COPIES | CALL_NEVER_RETURNS) ||
		     trace_cpu_disabled(tr)))
		return any_entry(trace, gops);

	open = &syscall_task_of(entry->state)->open;
	*open = (struct open_call){ .nr = nr, .index = nr };
	open->serial = fgraph_calltime(entry);
	buffer = READ_ONCE(tr->array_buffer.buffer);
	record = trace_fast_reserve(buffer, TRACE_SYSCALL_ENTER, offsetof(typeof(*record), data),
				    SYSCALL_TRACE_CTX, entry->calltime);
	if (unlikely(!record))
		return any_entry(trace, gops);

	record->nr = open->nr;
	record->serial = open->serial;
	record->abi = 0;
	record->flags = 0;
	record->size = 0;
	syscall_current_args(0, false, record->args);
	ring_buffer_fast_commit(buffer);
	return 1;
}

/* The check that decided the errno itself, which is the first of a cause's. */
static noinline void find_check(struct trace_array *tr, struct syscall_task *task, long result,
				struct error_place *place)
{
	struct error_chain *chain = task->track.chain.level ? &task->track.chain : NULL;
	struct error_cause cause __uninitialized;

	if (IS_ERR_VALUE(result) && task->checked == task->open.serial &&
	    error_cause_find(&cause, result, chain ? syscall_origin_pool(tr) : NULL, chain)) {
		place->check = cause.checks[0];
		place->unsure = cause.flags & FAILURE_UNSURE;
	}
}

/* The end of a call that began under syscall-origin, or that ends under syscall-checks. */
static noinline void finish_watched(struct trace_array *tr, struct syscall_task *task,
				    struct ftrace_graph_ret *trace)
{
	struct chain_pool *pool = syscall_origin_pool(tr);
	struct error_place place = { };

	if (READ_ONCE(trace_syscall_of(tr)->listening))
		find_check(tr, task, syscall_result(task->open.abi, trace->retval), &place);

	if (task->track.root) {
		place.origin = chain_origin(pool, &task->track.chain);
		if (!place.origin && IS_ERR_VALUE(trace->retval))
			trace_count_loss(tr, TRACE_LOSS_CHAIN);
		error_track_end(&task->track, pool);
	}

	/* If the option was turned off during the call, part of it went unseen. */
	if (!(trace_syscall_of(tr)->flags.val & SYSCALL_OPT_ORIGIN))
		place.origin = 0;

	finish(tr, &task->open, 0, trace->retval, place.origin || place.check.file ? &place : NULL,
	       trace->rettime - trace->calltime, trace->rettime);
}

/* A return during a call that has a chain, or the call's own. */
static noinline void tracked_return(struct trace_array *tr, struct syscall_task *task,
				    struct ftrace_graph_ret *trace)
{
	error_track_leave(&task->track, syscall_origin_pool(tr), trace);
	if (!trace->depth)
		finish_watched(tr, task, trace);
}

static void syscall_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct syscall_task *task = syscall_task_of(fgraph_return_of(trace)->state);
	u64 duration = trace->rettime - trace->calltime;
	struct trace_array *tr = gops->private;
	struct open_call *open = &task->open;

	if (unlikely(task->track.root || task->track.ignored)) {
		tracked_return(tr, task, trace);
		return;
	}

	/* The fast path: a success that reads the same in 32 and 64 bits needs no finish(). */
	if (likely(!open->state && trace->retval <= INT_MAX))
		put_exit(tr, open, 0, NULL, trace->retval, duration, trace->rettime);
	else if (IS_ENABLED(CONFIG_ERROR_SITES) && unlikely(trace_syscall_of(tr)->listening))
		finish_watched(tr, task, trace);
	else
		finish(tr, open, 0, trace->retval, NULL, duration, trace->rettime);
}

static void syscall_abandon(struct fgraph_task_state *state, struct fgraph_ops *gops)
{
	error_track_end(&syscall_task_of(state)->track, syscall_origin_pool(gops->private));
}

static void syscall_miss(struct ftrace_graph_ent *trace, enum fgraph_miss why,
			 struct fgraph_ops *gops)
{
	struct open_call open;

	if (!trace->depth && identify(gops->private, &open) &&
	    trace->func == syscall_table[open.index].site)
		trace_count_loss(gops->private, why);
}

/* The probe for calls that seccomp refuses. They never reach their hooked function. */
void syscall_refused(void *data, bool has_result)
{
	unsigned int flags = SYSCALL_REC_SECCOMP | (has_result ? 0 : SYSCALL_REC_NO_RESULT);
	long result = has_result ? syscall_get_return_value(current, current_pt_regs()) : 0;
	struct open_call open = { .state = OPEN_PENDING };
	struct trace_array *tr = data;
	struct trace_syscall *syscall = trace_syscall_of(tr);
	u64 now;

	if (!identify(tr, &open))
		return;

	/* A signal instead of a result is a failure that no errno stands for. */
	if ((syscall->flags.val & SYSCALL_OPT_ERRORS) && has_result &&
	    !(IS_ERR_VALUE(result) && trace_errors_match(&tr->common->errors, result)))
		return;

	if ((syscall->flags.val & (SYSCALL_OPT_ORIGIN | SYSCALL_OPT_CHECK_TEXT)) &&
	    (!has_result || IS_ERR_VALUE(result)))
		flags |= SYSCALL_REC_ORIGIN;

	now = fgraph_clock();
	open.serial = now;
	finish(tr, &open, flags, result, NULL, 0, now);
}

/* Fills @data for the call that @task was @found in. The current task has its memory. */
void syscall_capture_earlier(struct trace_array *tr, struct task_struct *task,
			     const struct syscall_found *found, const unsigned long *args,
			     struct syscall_data *data)
{
	const struct syscall *call = &syscall_table[syscall_index(found->abi, found->nr)];
	u32 options = READ_ONCE(trace_syscall_of(tr)->flags.val);

	data->size = 0;
	syscall_capture_task(data, &syscall_abis[found->abi], call, args,
			     READ_ONCE(tr->common->calls.buf_size),
			     fd_style(options) | CAPTURE_AT_ENTRY, task);
	if ((options & SYSCALL_OPT_OUTPUTS) && syscall_polls(call))
		syscall_capture_pollfds(data, args);
}

/* Writes that call's entry, and completes @found. Returns false if the record was refused. */
bool syscall_begin_earlier(struct trace_array *tr, struct task_struct *task,
			   struct syscall_found *found, const unsigned long *args,
			   const struct syscall_data *data)
{
	u32 options = READ_ONCE(trace_syscall_of(tr)->flags.val);
	struct syscall_enter_entry *record;
	struct reservation res;

	found->time = fgraph_clock();
	if (options & SYSCALL_OPT_ERRORS) {
		found->state = OPEN_PENDING;
		return true;
	}

	record = syscall_reserve(tr, TRACE_SYSCALL_ENTER,
				 offsetof(typeof(*record), data) + data->size, SYSCALL_TRACE_CTX,
				 found->time, &res);
	if (!record)
		return false;

	found->state = state_for(&syscall_table[syscall_index(found->abi, found->nr)], options);
	record->ent.pid = task->pid;
	record->nr = found->nr;
	record->serial = found->time;
	record->abi = found->abi;
	record->flags = SYSCALL_REC_EARLIER | (found->state & OPEN_HEAD ? SYSCALL_REC_HEAD : 0);
	record->size = data->size;
	memcpy(record->args, args, sizeof(record->args));
	memcpy(record->data, data->bytes, data->size);
	syscall_commit(&res);
	tracing_record_cmdline(task);
	return true;
}

/* The current task is leaving that call, with preemption off. */
void syscall_finish_earlier(struct trace_array *tr, const struct syscall_found *found, long result)
{
	struct open_call open = {
		.nr = found->nr, .serial = found->time, .abi = found->abi, .state = found->state,
		.index = syscall_index(found->abi, found->nr),
	};
	u64 now = fgraph_clock();

	finish(tr, &open, SYSCALL_REC_EARLIER, result, NULL, max_t(s64, now - found->time, 0), now);
}

void syscall_set_callbacks(struct fgraph_ops *gops)
{
	gops->entryfunc = syscall_entry;
	gops->retfunc = syscall_return;
	gops->missfunc = syscall_miss;
	gops->abandonfunc = syscall_abandon;
}
