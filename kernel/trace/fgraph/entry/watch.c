// SPDX-License-Identifier: GPL-2.0
/*
 * Turning the hooks of <linux/syscall_watch.h> on and off, and timing calls with them.
 */
#include <linux/mutex.h>
#include <linux/sched/clock.h>
#include <linux/syscalls.h>
#ifdef CONFIG_SLOW_TRACER
#include <trace/events/stall.h>
#endif
#include <trace/events/syscalls.h>

#include "watch.h"

DEFINE_STATIC_KEY_FALSE(syscall_watch_on);
DEFINE_STATIC_KEY_FALSE(syscall_watch_all);

static DEFINE_MUTEX(watchers_lock);
static unsigned int nr_watchers;

void syscall_watch_began(void)
{
	struct syscall_watch *watch = &current->syscall_watch;

	watch->calls++;
	preempt_disable_notrace();
	watch->start = sched_clock();
	preempt_enable_notrace();
}

#ifdef CONFIG_SLOW_TRACER
DEFINE_PER_CPU(bool, syscall_watch_end_is_wanted);

static noinline void tell_end(void)
{
	this_cpu_write(syscall_watch_end_is_wanted, false);
	trace_stall_call_end(syscall_get_return_value(current, current_pt_regs()));
}

static __always_inline void tell_end_if_wanted(void)
{
	if (trace_stall_call_end_enabled() &&
	    unlikely(this_cpu_read(syscall_watch_end_is_wanted) ||
		     test_thread_flag(TIF_NOTIFY_RESUME)))
		tell_end();
}
#else
static __always_inline void tell_end_if_wanted(void) { }
#endif

void syscall_watch_ended(void)
{
	unsigned long args[SYSCALL_DEFINE_MAXARGS] __uninitialized;
	struct pt_regs *regs = current_pt_regs();

	if (failure_is_watched()) {
		syscall_get_arguments(current, regs, args);
		if (unlikely((int)args[0] == 2) && syscall_get_return_value(current, regs) > 0)
			failure_call_used_stderr(syscall_get_return_value(current, regs));
	}
	tell_end_if_wanted();
	current->syscall_watch.start = 0;
}

#ifdef CONFIG_HAVE_SYSCALL_WATCH

static int attach_stand_ins(void)
{
	return 0;
}

static void detach_stand_ins(void) { }

#else

static void call_entered(void *data, struct pt_regs *regs, long nr)
{
	/* These architectures ask seccomp first, and pass -1 for a call that it has refused. */
	if (nr != -1)
		syscall_watch_enter();
}

static void call_left(void *data, struct pt_regs *regs, long result)
{
	struct syscall_watch *watch = &current->syscall_watch;
	u16 restart;

	syscall_watch_exit(result);
	/* The next call may be refused before it passes the other hook. */
	restart = watch->restart;
	watch->state = 0;
	watch->restart = restart;
}

static void detach_stand_ins(void)
{
	unregister_trace_sys_exit(call_left, NULL);
	unregister_trace_sys_enter(call_entered, NULL);
}

static int attach_stand_ins(void)
{
	int ret = register_trace_sys_enter(call_entered, NULL);

	if (ret)
		return ret;

	ret = register_trace_sys_exit(call_left, NULL);
	if (ret)
		unregister_trace_sys_enter(call_entered, NULL);
	return ret;
}

#endif /* CONFIG_HAVE_SYSCALL_WATCH */

/* A call that was under way when the timing stopped has left its start behind. */
static void forget_starts(void)
{
	struct task_struct *process, *task;

	rcu_read_lock();
	for_each_process_thread(process, task)
		WRITE_ONCE(task->syscall_watch.start, 0);
	rcu_read_unlock();
}

/**
 * syscall_watch_get - turn the hooks on, until syscall_watch_put()
 * @level: which of them
 *
 * Context: May sleep.
 * Return: 0 or -ENOMEM.
 */
int syscall_watch_get(enum syscall_watch_level level)
{
	int ret = 0;

	mutex_lock(&watchers_lock);
	if (!nr_watchers)
		ret = attach_stand_ins();
	if (!ret) {
		nr_watchers++;
		static_branch_inc(&syscall_watch_on);
		if (level == SYSCALL_WATCH_ALL)
			static_branch_inc(&syscall_watch_all);
	}
	mutex_unlock(&watchers_lock);
	return ret;
}

/**
 * syscall_watch_put - undo syscall_watch_get()
 * @level: as it was given
 *
 * Context: May sleep.
 */
void syscall_watch_put(enum syscall_watch_level level)
{
	mutex_lock(&watchers_lock);
	if (level == SYSCALL_WATCH_ALL) {
		static_branch_dec(&syscall_watch_all);
		if (!static_key_enabled(&syscall_watch_all))
			forget_starts();
	}
	static_branch_dec(&syscall_watch_on);
	if (!--nr_watchers)
		detach_stand_ins();
	mutex_unlock(&watchers_lock);
}
