// SPDX-License-Identifier: GPL-2.0
/*
 * The sleeps that a program asks for. An idle machine is full of them, so a call that
 * is slow only for those is counted, and not recorded.
 */
#include <linux/glob.h>
#include <linux/seq_file.h>

#include "slow.h"

struct waiting_call {
	const char	*pattern;
	enum slow_habit	habit;
};

static const struct waiting_call waiting_calls[] __initconst = {
	{ "vfork", SLOW_FORKS }, { "clone*", SLOW_FORKS },
	{ "read", SLOW_READS }, { "readv", SLOW_READS }, { "preadv2", SLOW_READS },
	{ "wait*", SLOW_REAPS },
	{ "futex", SLOW_FUTEX }, { "futex_time64", SLOW_FUTEX },
	{ "poll", SLOW_POLLS }, { "ppoll*", SLOW_POLLS },
	{ "*select*", SLOW_SELECTS },
	{ "recv*", SLOW_RECEIVES },
	{ "epoll_wait", SLOW_WAITS }, { "epoll_pwait*", SLOW_WAITS }, { "futex*", SLOW_WAITS },
	{ "*nanosleep*", SLOW_WAITS }, { "pause", SLOW_WAITS }, { "*sigsuspend", SLOW_WAITS },
	{ "rt_sigtimedwait*", SLOW_WAITS }, { "accept*", SLOW_WAITS }, { "msgrcv", SLOW_WAITS },
	{ "mq_timedreceive*", SLOW_WAITS }, { "semop", SLOW_WAITS }, { "semtimedop*", SLOW_WAITS },
	{ "io_getevents", SLOW_WAITS }, { "io_pgetevents*", SLOW_WAITS },
	{ "io_uring_enter", SLOW_WAITS }, { "restart_syscall", SLOW_WAITS },
	{ "syslog", SLOW_WAITS },
};

static u8 habits[SYSCALL_MAX_CALLS] __ro_after_init;

static u8 __init habit_of(const char *name)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(waiting_calls); i++) {
		if (glob_match(waiting_calls[i].pattern, name))
			return waiting_calls[i].habit;
	}
	return SLOW_NEVER_WAITS;
}

void __init slow_waits_init(void)
{
	const struct syscall *call;

	for_each_syscall(call) {
		if (call->name)
			habits[call - syscall_table] = habit_of(call->name);
	}
}

enum slow_habit slow_habit_of(const struct slow_open_call *call)
{
	return call->kind == SLOW_SYSCALL ? habits[call->index] : SLOW_NEVER_WAITS;
}

/* A signal can wake a read from FUSE too. Regular files are those with a position to guard. */
static bool reads_a_file(struct slow_task *task, struct task_struct *owner)
{
	unsigned long regs[SYSCALL_NR_ARGS] __uninitialized;
	struct file *file;
	bool is_file;

	syscall_task_arguments(owner, task->call.abi, regs);
	rcu_read_lock();
	file = slow_peek_file(owner, regs[0]);
	is_file = file && (file->f_mode & FMODE_ATOMIC_POS);
	rcu_read_unlock();

	return is_file;
}

/* Whether the program has asked for the sleep that @owner is about to begin, or is in. */
bool slow_asked_to_wait(struct slow_task *task, struct task_struct *owner)
{
	unsigned int state = READ_ONCE(owner->__state);

	if (task->call.returned || task->call.lock_kind)
		return false;

	switch (slow_habit_of(&task->call)) {
	case SLOW_NEVER_WAITS:
		return false;
	case SLOW_FORKS:
		return state & TASK_FREEZABLE;
	case SLOW_READS:
		return (state & TASK_INTERRUPTIBLE) && !reads_a_file(task, owner);
	default:
		return state & TASK_INTERRUPTIBLE;
	}
}

void slow_count_wait(struct slow_run *run, struct slow_task *task)
{
	const struct slow_open_call *call = &task->call;

	atomic_long_inc(&run->waits[call->index].count);
	atomic64_add(call->ledger.mark - call->start, &run->waits[call->index].time);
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
