// SPDX-License-Identifier: GPL-2.0
/*
 * Looking at another task that sleeps, for slow_dump and for blocked_tasks.
 */
#include <linux/audit.h>
#include <linux/cgroup.h>
#include <linux/fgraph_compat.h>
#include <linux/pid_namespace.h>
#include <linux/stall_note.h>
#if IS_ENABLED(CONFIG_SUNRPC)
#include <linux/sunrpc/sched.h>
#endif
#include <asm/syscall.h>

#include "sleeper.h"

/* Each architecture lists its 32-bit ABI second. */
#define NATIVE_ABI	0
#define COMPAT_ABI	1

/* A reference to the first task from the pid @nr on, which is moved past it; or NULL. */
struct task_struct *sleeper_next_task(int *nr)
{
	struct task_struct *task = NULL;
	struct pid *pid;

	rcu_read_lock();
	while (!task && (pid = find_ge_pid(*nr, &init_pid_ns))) {
		*nr = pid_nr(pid) + 1;
		task = get_pid_task(pid, PIDTYPE_PID);
	}
	rcu_read_unlock();
	return task;
}

/* The answer is only a hint unless @task is pinned. */
bool sleeper_is_asleep(struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	return !task_is_runnable(task) && !task->exit_state && state != TASK_RUNNING &&
	       !(state & (TASK_WAKING | TASK_NEW | TASK_DEAD));
}

/* For its cgroup, a task also counts as frozen while it is stopped or waits in vfork(). */
bool sleeper_is_frozen(struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	return (cgroup_task_frozen(task) && (state & TASK_INTERRUPTIBLE)) || (state & TASK_FROZEN);
}

/* The waiter leaves a new note for each attempt, but the call knows when it began. */
static u64 rpc_age(void *object)
{
#if IS_ENABLED(CONFIG_SUNRPC)
	struct rpc_task *call = container_of(object, struct rpc_task, tk_runstate);

	/* The scheduler's locks are held, which rules out the clock that can wait for a writer. */
	return max_t(s64, ktime_get_mono_fast_ns() - ktime_to_ns(call->tk_start), 0);
#else
	return 0;
#endif
}

/* How long the noted wait of a pinned @task has lasted, through any wake-ups; or 0. */
u64 sleeper_noted_age(struct task_struct *task)
{
	struct stall_note *note = task->stall_note;

	if (!note)
		return 0;
	if (note->kind == STALL_RPC)
		return rpc_age(note->object);
	/* The first tick can have come at once. */
	return jiffies64_to_nsecs(max(jiffies - note->since, 1UL) - 1);
}

/* That of the system call that @task is in. */
unsigned int sleeper_abi(struct task_struct *task)
{
#if defined(CONFIG_IA32_EMULATION)
	if (syscall_get_arch(task) == AUDIT_ARCH_I386)
		return COMPAT_ABI;
#elif defined(CONFIG_COMPAT) && !defined(CONFIG_X86)
	if (test_tsk_thread_flag(task, TIF_32BIT))
		return COMPAT_ABI;
#endif
	return NATIVE_ABI;
}
