// SPDX-License-Identifier: GPL-2.0
/*
 * The sleeps that a program asks for. An idle machine is full of them, so a call that
 * is slow only for those is counted, and not recorded.
 */
#include <linux/fdtable.h>
#include <linux/glob.h>
#include <linux/seq_file.h>

#include "slow.h"

enum {
	NEVER_WAITS,
	WAITS,		/* whenever a signal could wake it */
	READS,		/* the same, unless its descriptor is a file's */
	FORKS,		/* for the child of a vfork() */
};

static const char * const waiting_calls[] __initconst = {
	"poll", "ppoll*", "*select*", "epoll_wait", "epoll_pwait*", "futex*", "*nanosleep*",
	"wait*", "pause", "*sigsuspend", "rt_sigtimedwait*", "accept*", "recv*", "msgrcv",
	"mq_timedreceive*", "semop", "semtimedop*", "io_getevents", "io_pgetevents*",
	"io_uring_enter", "restart_syscall", "syslog",
};

static u8 habits[SYSCALL_MAX_CALLS] __ro_after_init;

static u8 __init habit_of(const char *name)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(waiting_calls); i++) {
		if (glob_match(waiting_calls[i], name))
			return WAITS;
	}
	if (!strcmp(name, "read") || !strcmp(name, "readv") || !strcmp(name, "preadv2"))
		return READS;
	return !strcmp(name, "vfork") || glob_match("clone*", name) ? FORKS : NEVER_WAITS;
}

void __init slow_waits_init(void)
{
	const struct syscall *call;

	for_each_syscall(call) {
		if (call->name)
			habits[call - syscall_table] = habit_of(call->name);
	}
}

/* A signal can wake a read from FUSE too. Regular files are those with a position to guard. */
static bool reads_a_file(struct task_struct *owner)
{
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	struct file *file;
	bool is_file;

	syscall_get_arguments(owner, task_pt_regs(owner), args);
	rcu_read_lock();
	file = owner->files ? files_lookup_fd_raw(owner->files, args[0]) : NULL;
	is_file = file && (file->f_mode & FMODE_ATOMIC_POS);
	rcu_read_unlock();

	return is_file;
}

/* Whether the program has asked for a sleep in @state. @owner is current, or is blocked. */
bool slow_asked_to_wait(struct slow_task *task, struct task_struct *owner, unsigned int state)
{
	if (task->kind != SLOW_SYSCALL || task->returned)
		return false;

	switch (habits[task->index]) {
	case WAITS:
		return state & TASK_INTERRUPTIBLE;
	case READS:
		return (state & TASK_INTERRUPTIBLE) && !reads_a_file(owner);
	case FORKS:
		return state & TASK_FREEZABLE;
	default:
		return false;
	}
}

void slow_count_wait(struct slow_run *run, struct slow_task *task)
{
	atomic_long_inc(&run->waits[task->index].count);
	atomic64_add(task->mark - task->start, &run->waits[task->index].time);
}

void slow_show_waits(struct slow_run *run, struct seq_file *m)
{
	unsigned int n;
	long count;

	for (n = 0; n < syscall_table_size; n++) {
		count = atomic_long_read(&run->waits[n].count);
		if (count && habits[n])
			seq_printf(m, "%s %lu %llu\n", syscall_table[n].name, count,
				   div_u64(atomic64_read(&run->waits[n].time), NSEC_PER_USEC));
	}
}
