// SPDX-License-Identifier: GPL-2.0
/*
 * Looking at one task: its state, its system call, and the kind of its wait.
 */
#include <linux/fgraph_compat.h>
#include <linux/file.h>
#include <linux/glob.h>
#include <linux/kthread.h>
#include <linux/sched/mm.h>

#include "../decode/capture.h"
#include "hang.h"

static const struct hang_kind * const noted_kinds[STALL_NR_KINDS] = {
	[STALL_MUTEX]		= &hang_mutex,
	[STALL_RWSEM]		= &hang_rwsem,
	[STALL_PERCPU_WRITER]	= &hang_percpu_writer,
	[STALL_PERCPU_READERS]	= &hang_percpu_readers,
#ifdef CONFIG_FILE_LOCKING
	[STALL_FILE_LOCK]	= &hang_file_lock,
	[STALL_LEASE]		= &hang_lease,
#endif
	[STALL_LOOKUP]		= &hang_lookup,
	[STALL_WORK]		= &hang_work,
#ifdef CONFIG_NET
	[STALL_UNIX_PEER]	= &hang_unix_peer,
#endif
	[STALL_PAGE_LOCK]	= &hang_page_lock,
	[STALL_PAGE_WRITEBACK]	= &hang_page_writeback,
	[STALL_FILE_IO]		= &hang_file_io,
	[STALL_DISK_IO]		= &hang_disk_io,
	[STALL_BUFFER]		= &hang_buffer,
	[STALL_DISK_QUEUE]	= &hang_disk_queue,
	[STALL_DIRTY_PAGES]	= &hang_dirty_pages,
	[STALL_FLUSHER]		= &hang_flusher,
	[STALL_COMMIT]		= &hang_commit,
	[STALL_HANDLES]		= &hang_handles,
	[STALL_FUSE]		= &hang_fuse,
	[STALL_RPC]		= &hang_rpc,
};

struct habit_row {
	const char	*calls;
	enum hang_habit	habit;
};

/* The first row that matches a call's name counts. */
static const struct habit_row habit_rows[] __initconst = {
	{ "read", HABIT_READS }, { "readv", HABIT_READS }, { "preadv2", HABIT_READS },
	{ "recv*", HABIT_READS },
	{ "write", HABIT_WRITES }, { "writev", HABIT_WRITES }, { "pwritev2", HABIT_WRITES },
	{ "send*", HABIT_WRITES }, { "connect", HABIT_WRITES },
	{ "splice", HABIT_SPLICES }, { "tee", HABIT_SPLICES },
	{ "poll", HABIT_POLLS }, { "ppoll*", HABIT_PPOLLS },
	{ "futex", HABIT_FUTEX }, { "futex_time64", HABIT_FUTEX },
	{ "wait4", HABIT_WAIT4 }, { "waitpid", HABIT_WAIT4 }, { "waitid", HABIT_WAITID },
	{ "vfork", HABIT_FORKS }, { "clone*", HABIT_FORKS },
};

static u8 habits[SYSCALL_MAX_CALLS] __ro_after_init;

void __init hang_habits_init(void)
{
	const struct syscall *call;
	int i;

	for_each_syscall(call) {
		for (i = 0; call->name && i < ARRAY_SIZE(habit_rows); i++) {
			if (glob_match(habit_rows[i].calls, call->name)) {
				habits[call - syscall_table] = habit_rows[i].habit;
				break;
			}
		}
	}
}

static void copy_call(struct hang_wait *wait, struct task_struct *task)
{
	unsigned int index;
	int nr;

	/*
	 * A worker's registers are a copy of those of the call that made it. 32-bit Arm cannot
	 * tell whether another task is in a call.
	 */
	if ((task->flags & (PF_KTHREAD | PF_ANY_WORKER)) || IS_ENABLED(CONFIG_ARM))
		return;
	nr = syscall_task_nr(task);
	if (nr < 0)
		return;

	wait->abi = syscall_task_abi(task);
	index = syscall_index(wait->abi, nr);
	wait->call = &syscall_table[index];
	wait->habit = habits[index];
	syscall_task_arguments(task, wait->abi, wait->regs);
}

static void set_kind(struct hang_wait *wait, const struct hang_kind *kind, void *object)
{
	wait->state = HANG_BLOCKED;
	wait->kind = kind;
	wait->key = object;
	if (kind->copy)
		kind->copy(wait, object);
}

static void copy_note(struct hang_wait *wait, struct task_struct *task)
{
	struct mutex *mutex = task_blocked_on_mutex(task);
	struct stall_note *note = task->stall_note;

	if (mutex) {
		set_kind(wait, &hang_mutex, mutex);
		return;
	}
#ifdef CONFIG_RT_MUTEXES
	/* The pi_lock that pins the task also guards this. */
	if (task->pi_blocked_on) {
		set_kind(wait, &hang_rt_mutex, task->pi_blocked_on);
		return;
	}
#endif
	/* A task that has oopsed in a wait has left its note behind, on a stack since reused. */
	if (note && note->kind < ARRAY_SIZE(noted_kinds) && noted_kinds[note->kind]) {
		wait->age = sleeper_noted_age(task);
		set_kind(wait, noted_kinds[note->kind], note->object);
	}
}

/* For task_call_func(). */
static int copy_wait(struct task_struct *task, void *data)
{
	unsigned int state = READ_ONCE(task->__state);
	struct hang_wait *wait = data;

	if (!syscall_task_is_blocked(task)) {
		wait->state = task->exit_state ? HANG_EXITED : HANG_RUNNING;
		return 0;
	}

	wait->sleep_state = state;
	wait->in_iowait = task->in_iowait;
	wait->switches = task->nvcsw;

	/* The registers of a stopped or a frozen task name a call that is over. */
	if (task_is_stopped_or_traced(task)) {
		wait->state = HANG_STOPPED;
		wait->kind = &hang_stopped;
	} else if (syscall_task_is_frozen(task)) {
		wait->state = HANG_FROZEN;
		wait->kind = &hang_frozen;
	} else {
		wait->state = (state & TASK_UNINTERRUPTIBLE) && !(state & TASK_NOLOAD) ?
			      HANG_BLOCKED : HANG_WAITING;
		copy_call(wait, task);
		copy_note(wait, task);
	}
	return 0;
}

/* The first two stages: fill in the survey's wait and path. The caller holds @task's stack. */
void hang_look_at(struct hang_survey *survey, struct task_struct *task)
{
	struct hang_wait *wait = &survey->wait;

	*wait = (struct hang_wait){ .task = task };
	survey->path = NULL;

	rcu_read_lock();
	task_call_func(task, copy_wait, wait);
	if ((wait->inode || wait->dentry || wait->sb) &&
	    !hang_find(survey, (unsigned long)wait->kind, (unsigned long)wait->key))
		hang_find_path(survey, wait);
	wait->inode = NULL;
	wait->dentry = NULL;
	wait->sb = NULL;
	rcu_read_unlock();
}

/* For a task that has left no note. Without @wants_idle, an idle read is not looked into. */
void hang_derive_kind(struct hang_survey *survey, struct hang_wait *wait, bool wants_idle)
{
	if (wait->kind)
		return;

	if (wait->state == HANG_BLOCKED) {
		/* Of the sleeps in a fork, only that for the child lets the task be frozen. */
		if (wait->habit == HABIT_FORKS && (wait->sleep_state & TASK_FREEZABLE))
			wait->kind = &hang_vfork;
		else
			wait->kind = &hang_other;
		return;
	}

	switch (wait->habit) {
	case HABIT_NONE:
	case HABIT_FORKS:
		break;
	case HABIT_FUTEX:
		if (IS_ENABLED(CONFIG_FUTEX))
			hang_derive_futex(survey, wait);
		break;
	case HABIT_WAIT4:
	case HABIT_WAITID:
		wait->kind = &hang_child;
		break;
	default:
		hang_derive_channel(wait, wants_idle);
	}
	if (wait->kind && !wait->kind->is_asked_for)
		wait->state = HANG_BLOCKED;
}

/* It takes neither mmap_lock nor a fault, so it fails if the memory is not present. */
bool hang_read_user(struct hang_wait *wait, void *to, unsigned long from, size_t size)
{
	struct mm_struct *mm = get_task_mm(wait->task);
	bool is_read;

	if (!mm)
		return false;

	kthread_use_mm(mm);
	is_read = peek_user(to, from, size);
	kthread_unuse_mm(mm);
	mmput_async(mm);
	return is_read;
}

/* A reference to the file of the @nth of the call's descriptors, from 0; or NULL. */
struct file *hang_get_file(struct hang_wait *wait, unsigned int nth)
{
	const struct syscall *call = wait->call;
	unsigned int arg;

	for (arg = 0; call && arg < call->nr_args; arg++) {
		if (syscall_arg_kind(call->args[arg], wait->regs) == ARG_FD && !nth--)
			return fget_task(wait->task, wait->regs[call->regs[arg]]);
	}
	return NULL;
}
