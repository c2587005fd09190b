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
#include "../errors/track.h"
#include "record.h"

/**
 * struct open_call - the call that a task is in
 * @nr: as it was on entry; sigreturn erases it
 * @serial: tells the call's records from its neighbours'
 * @index: in syscall_table
 * @abi: as it was on entry; execve changes it
 * @state: what has been written of it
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

enum {
	WRITTEN,
	WRITTEN_IN_PART,	/* a page was missing, which the call itself will bring in */
	PENDING,		/* syscall-errors: written only if it fails */
	PENDING_ARGS_GONE,	/* the same, but execve has replaced its arguments */
};

static __always_inline struct syscall_task *syscall_task_of(struct fgraph_task_state *state)
{
	BUILD_BUG_ON(sizeof(struct syscall_task) > sizeof(state->data));
	return (struct syscall_task *)state->data;
}

/* Once there is a pool it stays until the tracer stops, since open calls may use it. */
static __always_inline struct chain_pool *syscall_origin_pool(struct trace_array *tr)
{
	/* Pairs with trace_errors_set_pool(). */
	return smp_load_acquire(&tr->graph->errors.pool);
}

/* Fills in @open, but for its serial and state. Returns whether @tr wants the call. */
static __always_inline bool identify(struct trace_array *tr, struct open_call *open)
{
	struct pt_regs *regs = current_pt_regs();

	if (!ftrace_trace_task(tr))
		return false;

	open->nr = syscall_get_nr(current, regs);
	open->abi = syscall_current_abi(regs);
	open->index = syscall_index(open->abi, open->nr);

	return syscall_set_has(&tr->graph->syscall.filter, open->index);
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
	syscall_current_args(open->abi, flags & SYSCALL_REC_SECCOMP, record->args);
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

/* Returns the record's flags, or a negative number if it was refused. */
static noinline int write_enter(struct trace_array *tr, const struct open_call *open,
				unsigned int flags, u64 now)
{
	struct trace_syscall *syscall = &tr->graph->syscall;
	const struct syscall *call = &syscall_table[open->index];
	bool fd_paths = syscall->flags.val & SYSCALL_OPT_FD_PATH;
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	struct syscall_data *data = NULL;
	unsigned int guard;

	if (call->flags & (CALL_HAS_COPIES | (fd_paths ? CALL_HAS_FDS : 0))) {
		syscall_current_args(open->abi, flags & SYSCALL_REC_SECCOMP, args);
		data = fresh_data(syscall);
		guard = fgraph_hide_calls();
		syscall_capture(data, &syscall_abis[open->abi], call, args,
				READ_ONCE(syscall->buf_size), fd_paths);
		fgraph_show_calls(guard);
		flags |= data->incomplete ? SYSCALL_REC_INCOMPLETE : 0;
	}

	return put_enter(tr, open, flags, data, now) ? flags : -ENOSPC;
}

/**
 * struct error_place - where a call's error came from
 * @origin: for syscall-origin, or 0
 * @file: for syscall-checks, or NULL
 * @line: in @file
 */
struct error_place {
	unsigned long	origin;
	const char	*file;
	unsigned int	line;
};

static void add_check(struct syscall_data *data, const struct error_place *place)
{
	struct syscall_item *item = (void *)data->bytes;
	int size = snprintf(item->bytes, SYSCALL_MAX_CHECK, "%s:%u", place->file, place->line);

	if (size < SYSCALL_MAX_CHECK) {
		*item = (struct syscall_item){ .arg = SYSCALL_ITEM_CHECK, .size = size };
		data->size = sizeof(*item) + size;
	}
}

static bool write_exit(struct trace_array *tr, const struct open_call *open, unsigned int flags,
		       long result, const struct error_place *place, u64 duration, u64 now)
{
	struct trace_syscall *syscall = &tr->graph->syscall;
	struct syscall_data *data = NULL;
	unsigned int guard;

	if (place) {
		data = fresh_data(syscall);
		if (place->file)
			add_check(data, place);
		if (place->origin) {
			syscall_capture_origin(data, place->origin);
			flags |= SYSCALL_REC_ORIGIN;
		}
	} else if ((syscall->flags.val & SYSCALL_OPT_FD_PATH) &&
		   (syscall_table[open->index].flags & CALL_GIVES_FD) &&
		   !(flags & SYSCALL_REC_SECCOMP)) {
		data = fresh_data(syscall);
		guard = fgraph_hide_calls();
		syscall_capture_fd(data, SYSCALL_ITEM_RESULT, result);
		fgraph_show_calls(guard);
	}

	return put_exit(tr, open, flags, data, result, duration, now);
}

/* Write the pending records of a call that has ended, and run error_trigger if it failed. */
static void finish(struct trace_array *tr, const struct open_call *open, unsigned int flags,
		   long result, const struct error_place *place, u64 duration, u64 now)
{
	struct trace_errors *errors = &tr->graph->errors;
	bool written = true, failed;
	unsigned long irqs;

	result = syscall_result(open->abi, result);
	/* Without a type, a large result can pass for an int's error. */
	if (!IS_ERR_VALUE(result))
		place = NULL;

	failed = IS_ERR_VALUE(result) && trace_errors_match(errors, result) &&
		 !(syscall_table[open->index].flags & CALL_NEVER_FAILS);

	if (likely(open->state == WRITTEN)) {
		written = write_exit(tr, open, flags, result, place, duration, now);
	} else if (open->state == WRITTEN_IN_PART || failed || (flags & SYSCALL_REC_SECCOMP)) {
		/* An interrupt's event between the two records would split their line in two. */
		local_irq_save(irqs);
		if (open->state == WRITTEN_IN_PART)
			write_enter(tr, open, flags | SYSCALL_REC_REPEAT, now);
		else if (open->state == PENDING)
			written = write_enter(tr, open, flags, now) >= 0;
		written = written && write_exit(tr, open, flags, result, place, duration, now);
		local_irq_restore(irqs);
	}

	if (failed && written)
		trace_errors_fire(errors, tr);
}

static void before_exec(struct trace_array *tr, struct open_call *open, u64 now)
{
	if (open->state == WRITTEN_IN_PART) {
		write_enter(tr, open, SYSCALL_REC_REPEAT, now);
		open->state = WRITTEN;
	} else if (open->state == PENDING) {
		open->state = PENDING_ARGS_GONE;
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

	if ((options & SYSCALL_OPT_CHECKS) && READ_ONCE(tr->graph->syscall.listening)) {
		task->checked = task->open.serial;
		error_trail_begin();
	}
	if ((options & SYSCALL_OPT_ORIGIN) && syscall_origin_pool(tr))
		error_track_begin(&task->track, syscall_origin_pool(tr), entry);
}

static int syscall_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct fgraph_entry *entry = fgraph_entry_of(trace);
	struct syscall_task *task = syscall_task_of(entry->state);
	struct trace_array *tr = gops->private;
	u32 options = READ_ONCE(tr->graph->syscall.flags.val);
	const struct syscall *call;
	struct open_call open;
	int flags;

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
		open.state = PENDING;
	} else if (!(call->flags & CALL_HAS_COPIES) && !(options & SYSCALL_OPT_FD_PATH)) {
		if (!put_enter(tr, &open, 0, NULL, entry->calltime))
			return 0;
		open.state = WRITTEN;
	} else {
		flags = write_enter(tr, &open, 0, entry->calltime);
		if (flags < 0)
			return 0;
		open.state = flags & SYSCALL_REC_INCOMPLETE ? WRITTEN_IN_PART : WRITTEN;
	}

	if (unlikely(call->flags & CALL_NEVER_RETURNS))
		return 0;

	task->open = open;
	if (unlikely(options & (SYSCALL_OPT_ORIGIN | SYSCALL_OPT_CHECKS)) &&
	    !(call->flags & CALL_NEVER_FAILS))
		watch_errors(tr, entry, options);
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
		place->file = cause.checks[0].file;
		place->line = cause.checks[0].line;
	}
}

/* The end of a call that began under syscall-origin, or that ends under syscall-checks. */
static noinline void finish_watched(struct trace_array *tr, struct syscall_task *task,
				    struct ftrace_graph_ret *trace)
{
	struct chain_pool *pool = syscall_origin_pool(tr);
	struct error_place place = { };

	if (READ_ONCE(tr->graph->syscall.listening))
		find_check(tr, task, syscall_result(task->open.abi, trace->retval), &place);

	if (task->track.root) {
		place.origin = chain_origin(pool, &task->track.chain);
		if (!place.origin && IS_ERR_VALUE(trace->retval))
			trace_graph_count(tr, GRAPH_STAT_CHAIN_LOST);
		error_track_end(&task->track, pool);
	}

	/* If the option was turned off during the call, part of it went unseen. */
	if (!(tr->graph->syscall.flags.val & SYSCALL_OPT_ORIGIN))
		place.origin = 0;

	finish(tr, &task->open, 0, trace->retval, place.origin || place.file ? &place : NULL,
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
	if (likely(open->state == WRITTEN && trace->retval <= INT_MAX &&
		   !(tr->graph->syscall.flags.val & SYSCALL_OPT_FD_PATH)))
		put_exit(tr, open, 0, NULL, trace->retval, duration, trace->rettime);
	else if (IS_ENABLED(CONFIG_ERROR_SITES) && unlikely(tr->graph->syscall.listening))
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
		trace_graph_count(gops->private, why);
}

/* The probe for calls that seccomp refuses. They never reach their hooked function. */
void syscall_refused(void *data, bool has_result)
{
	unsigned int flags = SYSCALL_REC_SECCOMP | (has_result ? 0 : SYSCALL_REC_NO_RESULT);
	long result = has_result ? syscall_get_return_value(current, current_pt_regs()) : 0;
	struct open_call open = { .state = PENDING };
	struct trace_array *tr = data;
	struct trace_syscall *syscall = &tr->graph->syscall;
	u64 now;

	if (!identify(tr, &open))
		return;

	/* A signal instead of a result is a failure that no errno stands for. */
	if ((syscall->flags.val & SYSCALL_OPT_ERRORS) && has_result &&
	    !(IS_ERR_VALUE(result) && trace_errors_match(&tr->graph->errors, result)))
		return;

	if ((syscall->flags.val & SYSCALL_OPT_ORIGIN) && (!has_result || IS_ERR_VALUE(result)))
		flags |= SYSCALL_REC_ORIGIN;

	now = fgraph_clock();
	open.serial = now;
	finish(tr, &open, flags, result, NULL, 0, now);
}

void syscall_set_callbacks(struct fgraph_ops *gops)
{
	gops->entryfunc = syscall_entry;
	gops->retfunc = syscall_return;
	gops->missfunc = syscall_miss;
	gops->abandonfunc = syscall_abandon;
}
