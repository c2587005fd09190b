// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the system call that another task is blocked in.
 */
#include <linux/audit.h>
#include <linux/cgroup.h>
#include <linux/pid_namespace.h>

#include "reserve.h"

/* Each architecture lists its 32-bit ABI second. */
#define NATIVE_ABI	0
#define COMPAT_ABI	1

/* A reference to the first task from the pid @nr on, which is moved past it; or NULL. */
struct task_struct *syscall_next_task(int *nr)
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

/* The answer is only a hint, unless task_call_func() keeps it true. */
bool syscall_task_is_blocked(struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	return !task_is_runnable(task) && !task->exit_state && state != TASK_RUNNING &&
	       !(state & (TASK_WAKING | TASK_NEW | TASK_DEAD));
}

/* For its cgroup, a task also counts as frozen while it is stopped or waits in vfork(). */
bool syscall_task_is_frozen(struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	return (cgroup_task_frozen(task) && (state & TASK_INTERRUPTIBLE)) || (state & TASK_FROZEN);
}

/* How the blocked @task has made its call. */
unsigned int syscall_task_abi(struct task_struct *task)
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

/* The number of the call that the blocked @task is in, or a negative one. */
int syscall_task_nr(struct task_struct *task)
{
	struct pt_regs *regs = task_pt_regs(task);

	/* Its registers can name a call that it has left. */
	if (task_is_stopped_or_traced(task) || syscall_task_is_frozen(task) ||
	    (task->flags & (PF_EXITING | PF_SIGNALED)))
		return -1;
#ifdef CONFIG_RISCV
	if (regs->cause != EXC_SYSCALL)
		return -1;
#endif
	return syscall_get_nr(task, regs);
}

/* Fill @args with the arguments of that call, as wide as @abi has them. */
void syscall_task_arguments(struct task_struct *task, unsigned int abi, unsigned long *args)
{
	unsigned int i;

	syscall_get_arguments(task, task_pt_regs(task), args);
	for (i = 0; syscall_abis[abi].short_regs && i < SYSCALL_NR_ARGS; i++)
		args[i] = (u32)args[i];
}

/* Whether the pid filters of @tr let @task through. Any context. */
bool syscall_task_is_traced(struct trace_array *tr, struct task_struct *task)
{
	bool ignored;

	rcu_read_lock_sched();
	ignored = trace_ignore_this_task(rcu_dereference_sched(tr->function_pids),
					 rcu_dereference_sched(tr->function_no_pids), task);
	rcu_read_unlock_sched();
	return !ignored;
}
