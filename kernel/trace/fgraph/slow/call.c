// SPDX-License-Identifier: GPL-2.0
/*
 * Where a system call or a page fault begins and ends.
 *
 * As it begins, only the time is noted. Its account is opened by the first probe that has
 * something to add, such as a sleep or an interrupt, or at its end if it has been slow. So a
 * quick call that keeps the CPU never has one. In a burst of those, their ends are not even
 * looked at: sample.c then makes sure that a slow one meets an interrupt.
 *
 * To its program a call lasts until the task is back in user mode, and some of the worst
 * stalls are on the way there: the last close() of a file, and a cgroup's penalties for memory
 * and I/O. All of those set TIF_NOTIFY_RESUME, and the call then ends after that work.
 */
#include <linux/sched/signal.h>

#include "slow.h"

/* Interrupts are off. */
void slow_open_call(struct slow_task *task, enum slow_kind kind, u64 start)
{
	struct slow_open_call *call = &task->call;

	BUILD_BUG_ON(SLOW_ON_CPU || SLOW_NO_LOCK);
	memset(call, 0, offsetof(struct slow_open_call, rival.task));
	call->disk[0] = '\0';
	call->kind = kind;
	call->start = start;
	call->ledger.mark = start;
	if (task->detail)
		slow_reset_detail(task->detail);
	task->dumped = false;
	WRITE_ONCE(task->open, true);
}

void slow_name_call(struct slow_task *task, unsigned int abi, int nr)
{
	task->call.nr = nr;
	task->call.abi = abi;
	task->call.index = syscall_index(abi, nr);
}

/* For how long the current task's call has run. It has not left this CPU. */
static __always_inline u64 age_of_call(u64 stamp)
{
	return slow_since(stamp, sched_clock());
}

static noinline void open_system_call(struct slow_task *task, u64 stamp)
{
	struct pt_regs *regs = current_pt_regs();
	int nr = syscall_get_nr(current, regs);

	task->stamp = stamp;
	task->fault.start = 0;
	slow_want_end();
	/* sigreturn() wipes its own number. */
	if (nr < 0) {
		WRITE_ONCE(task->open, false);
		return;
	}

	slow_open_call(task, SLOW_SYSCALL, slow_since(age_of_call(stamp), slow_clock()));
	slow_name_call(task, syscall_current_abi(regs), nr);
}

/* An interrupt can open a call in the moment after it has ended unseen. */
bool slow_has_ended_unseen(const struct slow_task *task, struct task_struct *owner)
{
	return task->call.kind == SLOW_SYSCALL && !task->call.returned &&
	       READ_ONCE(owner->syscall_watch.start) != task->stamp;
}

/* Whether the current task is in a call, whose account is then open. Interrupts are off. */
bool slow_is_in_call(struct slow_task *task)
{
	u64 stamp = current->syscall_watch.start;

	if (stamp && stamp != task->stamp)
		open_system_call(task, stamp);
	else if (task->open && slow_has_ended_unseen(task, current))
		WRITE_ONCE(task->open, false);
	else if (!task->open && task->fault.start)
		slow_open_call(task, SLOW_FAULT, task->fault.start);
	return task->open;
}

/* The current task, if it is in a call. Preemption is off, and any lock can be held. */
struct slow_task *slow_current_call(struct slow_run *run)
{
	struct slow_task *task = __this_cpu_read(run->cpus->task);
	unsigned long flags;
	bool is_in_call;

	if (!task)
		return NULL;

	raw_local_irq_save(flags);
	is_in_call = slow_is_in_call(task);
	raw_local_irq_restore(flags);
	return is_in_call ? task : NULL;
}

/* Threads that end together queue behind each other for the CPU, which holds no program up. */
bool slow_is_ending(struct task_struct *owner)
{
	return (owner->flags & PF_EXITING) || (READ_ONCE(owner->signal->flags) & SIGNAL_GROUP_EXIT);
}

/* Whether a call is slow without the tracer's help. Its parts have been counted. */
bool slow_judge_call(struct slow_run *run, struct slow_task *task, struct task_struct *owner)
{
	struct slow_open_call *call = &task->call;
	const u64 *parts = call->ledger.parts;
	u64 time = call->ledger.mark - call->start - parts[SLOW_TRACING];
	u64 thresh = slow_thresh(run);

	if (slow_is_ending(owner))
		time = slow_since(parts[SLOW_RUNNABLE] + parts[SLOW_THROTTLED], time);

	if (slow_since(parts[SLOW_WAITED], time) < thresh)
		call->flags |= SLOW_ONLY_WAITED;
	return time >= thresh && slow_is_chosen(run, call);
}

/* Returns whether the call was recorded. */
static noinline bool end_slow_call(struct slow_run *run, struct slow_task *task,
				   struct task_struct *owner, u64 now)
{
	struct slow_open_call *call = &task->call;
	char peer[SLOW_VALUE_SIZE] = "";

	slow_enter_part(&call->ledger, call->work, now);
	if (!slow_judge_call(run, task, owner) || !tracer_tracing_is_on(run->tr) ||
	    !slow_follows(run, owner))
		return false;

	if (call->returned && call->ledger.parts[SLOW_WAITED] >= slow_thresh(run))
		call->flags |= slow_find_silent_peer(run, task, peer);

	if ((call->flags & (SLOW_ONLY_WAITED | SLOW_UNANSWERED)) == SLOW_ONLY_WAITED &&
	    !slow_option(run, SLOW_OPT_WAITS)) {
		slow_count_wait(run, task);
		return false;
	}

	slow_record(run, task, owner, peer);
	return true;
}

/* The open call of @owner, which is current or about to be, has ended. Preemption is off. */
void slow_end_call(struct slow_run *run, struct slow_task *task, struct task_struct *owner)
{
	u64 now;

	task->fault.start = 0;
	/* These pair with slow_is_in_call() in an interrupt on this CPU. */
	barrier();
	WRITE_ONCE(task->open, false);
	barrier();

	now = slow_clock();
	if (slow_since(task->call.start, now) < slow_thresh(run) ||
	    !end_slow_call(run, task, owner, now))
		task->window.throttled += task->call.ledger.parts[SLOW_THROTTLED];
}

static __always_inline bool has_work_to_do(void)
{
	return test_thread_flag(TIF_NOTIFY_RESUME);
}

static noinline void call_returns(struct slow_run *run, long result)
{
	struct slow_task *task = slow_current_call(run);

	if (!task)
		return;

	task->call.result = result;
	task->call.returned = true;
	/* A signal or a debugger comes before the work, and is no part of the call. */
	if (!has_work_to_do() || signal_pending(current) || current->ptrace)
		slow_end_call(run, task, current);
}

void slow_on_stall_call_end(void *data, long result)
{
	probe_guard();
	u64 stamp = current->syscall_watch.start;
	struct slow_run *run = data;
	struct slow_task *task = slow_current(run);

	if (!task)
		return;

	if (!__this_cpu_read(run->cpus->watching))
		slow_watch_next_calls(run);

	/* An open account can be that of a call that ended unseen, which only its stamp shows. */
	if (likely(!READ_ONCE(task->open) && !has_work_to_do() &&
		   (!stamp || age_of_call(stamp) < slow_thresh(run)))) {
		/* From here on no interrupt opens this call. */
		WRITE_ONCE(task->stamp, stamp);
		/* This pairs with slow_is_in_call() in an interrupt on this CPU. */
		barrier();
		if (likely(!READ_ONCE(task->open)))
			return;
	}
	call_returns(run, result);
}

void slow_on_stall_resume(void *data, struct pt_regs *regs)
{
	probe_guard();
	struct slow_run *run = data;
	struct slow_task *task = __this_cpu_read(run->cpus->task);

	if (task && READ_ONCE(task->open) && !slow_has_ended_unseen(task, current))
		slow_end_call(run, task, current);
}

static void forget_call(struct slow_task *task)
{
	task->fault.start = 0;
	/* This pairs with slow_is_in_call() in an interrupt on this CPU. */
	barrier();
	WRITE_ONCE(task->open, false);
}

void slow_on_stall_fault(void *data, unsigned long address, struct pt_regs *regs)
{
	probe_guard();
	struct slow_run *run = data;
	struct slow_task *task;
	unsigned long flags;

	/* The kernel's own faults are part of a call. */
	if (!regs || !user_mode(regs))
		return;

	/* A retry is part of its fault. */
	task = slow_current(run);
	if (!task || (task->fault.start && task->fault.address == address))
		return;

	forget_call(task);
	task->fault.address = address;
	task->fault.major = current->maj_flt;
	/* With 32 bits this is two stores, and an interrupt must not open the fault in between. */
	raw_local_irq_save(flags);
	task->fault.start = slow_clock();
	raw_local_irq_restore(flags);
}

void slow_on_stall_fault_end(void *data, struct pt_regs *regs, bool retries)
{
	probe_guard();
	struct slow_run *run = data;
	struct slow_task *task = __this_cpu_read(run->cpus->task);

	if (!task || !regs || !user_mode(regs) || (retries && !signal_pending(current)))
		return;

	if (likely(!has_work_to_do() && !READ_ONCE(task->open) &&
		   slow_since(task->fault.start, slow_clock()) < slow_thresh(run)))
		forget_call(task);
	else if (slow_current_call(run) && (!has_work_to_do() || signal_pending(current)))
		slow_end_call(run, task, current);
}

/* A fault at a bad address never gets to handle_mm_fault(), and ends with a signal. */
void slow_on_signal_generate(void *data, int signal, struct kernel_siginfo *info,
			     struct task_struct *owner, int group, int result)
{
	struct slow_run *run = data;
	struct slow_task *task = __this_cpu_read(run->cpus->task);

	if (task && task->fault.start && owner == current && in_task() &&
	    (signal == SIGSEGV || signal == SIGBUS))
		forget_call(task);
}
