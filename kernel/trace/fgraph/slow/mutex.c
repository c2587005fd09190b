// SPDX-License-Identifier: GPL-2.0
/*
 * Waits for a user's mutex. To the kernel those are futex waits like the ones of idle threads,
 * so they are told by what the C libraries keep in a mutex.
 */
#include <linux/pid_namespace.h>

#include "../decode/capture.h"
#include "slow.h"
#include "user_mutex.h"

/* The pid of the thread that @owner knows as @tid, or 0 if it cannot have @owner's mutex. */
static pid_t holder_of(struct task_struct *owner, pid_t tid, bool is_private)
{
	struct pid_namespace *namespace;
	struct task_struct *holder = NULL;
	pid_t pid = 0;

	rcu_read_lock();
	namespace = task_active_pid_ns(owner);
	if (namespace && tid > 0)
		holder = find_task_by_pid_ns(tid, namespace);
	if (holder && slow_is_program(holder) && (!is_private || same_thread_group(holder, owner)))
		pid = holder->pid;
	rcu_read_unlock();
	return pid;
}

/*
 * Whether @owner, which sleeps in futex(), waits for a mutex. Sets @holder, to 0 if that is
 * not known. The current memory is @owner's.
 */
bool slow_is_mutex_wait(struct task_struct *owner, unsigned int abi, pid_t *holder)
{
	unsigned long regs[SYSCALL_NR_ARGS] __uninitialized;
	struct glibc_mutex mutex;
	bool is_private;
	pid_t tid = 0;
	u32 expected;

	syscall_task_arguments(owner, abi, regs);
	is_private = regs[1] & FUTEX_PRIVATE_FLAG;
	expected = regs[2];
	*holder = 0;

	switch ((u32)regs[1] & FUTEX_CMD_MASK) {
	case FUTEX_LOCK_PI:
	case FUTEX_LOCK_PI2:
		if (peek_user(&mutex.futex, regs[0], sizeof(mutex.futex)))
			*holder = holder_of(owner, mutex.futex & FUTEX_TID_MASK, is_private);
		return true;
	case FUTEX_WAIT:
	case FUTEX_WAIT_BITSET:
		break;
	default:
		return false;
	}

	if (may_be_user_mutex(expected) && peek_user(&mutex, regs[0], sizeof(mutex)))
		tid = glibc_mutex_holder(mutex, expected, abi);
	*holder = holder_of(owner, tid, is_private);
	return tid || is_musl_mutex(expected);
}

static void start_holding(struct slow_holding *holding, bool is_guess)
{
	holding->ran = 0;
	holding->slept = 0;
	holding->is_guess = is_guess;
	WRITE_ONCE(holding->since, slow_clock());
}

/*
 * The current task begins to wait for the thread @pid. That thread may be adding to its times
 * meanwhile, which can only make the estimate worse.
 */
void slow_watch_holder(struct slow_run *run, pid_t pid)
{
	struct task_struct *owner;
	struct slow_task *holder;

	rcu_read_lock();
	owner = find_task_by_pid_ns(pid, &init_pid_ns);
	holder = owner ? slow_find_task(run, owner) : NULL;
	if (holder && (!READ_ONCE(holder->holding.since) || holder->holding.is_guess))
		start_holding(&holder->holding, false);
	rcu_read_unlock();
}

/* @task, for whose mutex another may wait, has spent the time between @from and @to in @part. */
void slow_note_holding(struct slow_task *task, enum slow_part part, u64 from, u64 to)
{
	struct slow_holding *holding = &task->holding;
	u64 time = slow_since(max(from, READ_ONCE(holding->since)), to);

	if (part == SLOW_ON_CPU)
		holding->ran += time;
	if ((part != SLOW_SLEPT && part != SLOW_WAITED) || !task->open ||
	    task->call.kind != SLOW_SYSCALL)
		return;

	if (task->call.index == holding->index) {
		holding->slept += time;
	} else if (time > holding->slept) {
		holding->index = task->call.index;
		holding->slept = time;
	}
}

/* The current task, which is @waker unless that is NULL, ends @task's @sleep for a mutex. */
void slow_hand_over(struct slow_task *waker, struct slow_task *task, struct slow_sleep *sleep)
{
	u64 now = slow_clock(), waited = slow_since(task->call.ledger.mark, now), since, ran;
	const char *name;

	since = waker ? READ_ONCE(waker->holding.since) : 0;
	/* Times from long before this sleep are left over from a waiter that has given up. */
	if (since && slow_since(since, now) <= waited + waited / 8) {
		ran = waker->holding.ran + slow_since(max(since, waker->life.mark), now);
		name = ran > waker->holding.slept ? "running" :
		       syscall_table[waker->holding.index].name;
		sleep->waker_time = name ? min(max(ran, waker->holding.slept), waited) : 0;
		strscpy(sleep->waker_busy, name ?: "", sizeof(sleep->waker_busy));
	}
	if (waker)
		WRITE_ONCE(waker->holding.since, 0);

	/* The waiters behind this one will not tell it that they wait. */
	start_holding(&task->holding, true);
}
