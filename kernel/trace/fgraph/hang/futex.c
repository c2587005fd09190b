// SPDX-License-Identifier: GPL-2.0
/*
 * Futexes. The kernel does not know who holds one, but the GNU C library writes that next to
 * it. A holder is named only if all the words around the futex look as they would in a lock
 * of that library's. But for musl's mutex, any other wait is taken to be how its program is idle.
 */
#include <linux/pid_namespace.h>

#include "hang.h"
#include "../slow/user_mutex.h"

#define ARG_ADDRESS		0
#define ARG_OPERATION		1
#define ARG_EXPECTED		2
#define ARG_TIMEOUT		3

/* In an rwlock: a futex's value while a writer has the lock, and the same in its first word */
#define RWLOCK_CONTENDED	3
#define RWLOCK_WRITE_LOCKED	3

/* A pthread_rwlock_t of a 64-bit program begins with these. */
struct user_rwlock {
	u32	readers;
	u32	writers;
	u32	readers_futex;
	u32	writers_futex;
	u32	unused[2];
	u32	writer;
};

#define READERS_FUTEX		offsetof(struct user_rwlock, readers_futex)
#define WRITERS_FUTEX		offsetof(struct user_rwlock, writers_futex)

static bool is_64bit(const struct hang_wait *wait)
{
	return IS_ENABLED(CONFIG_64BIT) && !syscall_abis[wait->abi].short_pointers;
}

/* Under RCU. A task that is exiting has no namespace. */
static struct task_struct *find_holder(const struct hang_wait *wait, pid_t pid)
{
	struct pid_namespace *namespace = task_active_pid_ns(wait->task);

	return namespace ? find_task_by_pid_ns(pid, namespace) : NULL;
}

/* The pid of the mutex's holder, or 0 if the futex is in no mutex. */
static pid_t mutex_holder(struct hang_wait *wait, u32 expected)
{
	struct glibc_mutex mutex;

	if (!hang_read_user(wait, &mutex, wait->regs[ARG_ADDRESS], sizeof(mutex)))
		return 0;
	return glibc_mutex_holder(mutex, expected, wait->abi);
}

/* The pid of the writer, if the futex is at @offset in an rwlock that one holds; or 0. */
static pid_t rwlock_holder(struct hang_wait *wait, size_t offset)
{
	unsigned long address = wait->regs[ARG_ADDRESS] - offset;
	struct user_rwlock lock;

	if (!is_64bit(wait) || !IS_ALIGNED(address, sizeof(u64)) ||
	    !hang_read_user(wait, &lock, address, sizeof(lock)))
		return 0;

	if ((lock.readers & RWLOCK_WRITE_LOCKED) != RWLOCK_WRITE_LOCKED ||
	    (lock.readers_futex | 2) != RWLOCK_CONTENDED ||
	    (lock.writers_futex | 2) != RWLOCK_CONTENDED ||
	    memchr_inv(lock.unused, 0, sizeof(lock.unused)) || lock.writer > PID_MAX_LIMIT)
		return 0;
	return lock.writer;
}

/* A joiner waits on the word that the kernel clears when the thread ends. */
static bool is_join(struct hang_wait *wait, u32 expected)
{
	struct task_struct *thread;
	bool is_joined;

	if (!expected || expected > PID_MAX_LIMIT)
		return false;

	rcu_read_lock();
	thread = find_holder(wait, expected);
	is_joined = thread && thread->tgid == wait->task->tgid &&
		    (unsigned long)READ_ONCE(thread->clear_child_tid) == wait->regs[ARG_ADDRESS];
	rcu_read_unlock();
	return is_joined;
}

static void tell_futex(struct hang_survey *survey, struct hang_wait *wait)
{
	bool is_private = wait->regs[ARG_OPERATION] & FUTEX_PRIVATE_FLAG;
	struct task_struct *holder;

	hang_say(survey, "%s at %#lx", wait->futex.words, wait->regs[ARG_ADDRESS]);
	scnprintf(survey->answer.resource, sizeof(survey->answer.resource), "futex %#lx in %d",
		  wait->regs[ARG_ADDRESS], wait->task->tgid);

	rcu_read_lock();
	holder = find_holder(wait, wait->futex.pid);
	if (!wait->futex.pid)
		survey->answer.unknown = "its holder is unknown, since musl does not record it";
	else if (!holder)
		survey->answer.unknown = "its holder has exited, or is in another pid namespace";
	else if (is_private && READ_ONCE(holder->mm) != READ_ONCE(wait->task->mm))
		survey->answer.unknown = "its holder is not in this process, as after a fork";
	else
		hang_add_task(survey, holder);
	rcu_read_unlock();
}

static const struct hang_kind hang_futex = { "futex", NULL, tell_futex };

static void tell_join(struct hang_survey *survey, struct hang_wait *wait)
{
	struct task_struct *thread;

	rcu_read_lock();
	thread = find_holder(wait, wait->futex.pid);
	if (thread) {
		hang_say(survey, "a thread to end");
		survey->answer.link = "namely";
		hang_add_task(survey, thread);
	}
	rcu_read_unlock();
}

static const struct hang_kind hang_join = { "join", NULL, tell_join, .is_asked_for = true };

/* Most idle threads are here, and the value that they expect rules them out cheaply. */
void hang_derive_futex(struct hang_survey *survey, struct hang_wait *wait)
{
	int operation = wait->regs[ARG_OPERATION] & FUTEX_CMD_MASK;
	u32 expected = wait->regs[ARG_EXPECTED];

	if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)
		return;

	if (is_join(wait, expected)) {
		wait->kind = &hang_join;
		wait->futex.pid = expected;
	} else if (may_be_user_mutex(expected)) {
		wait->futex.words = "the pthread mutex";
		wait->futex.pid = mutex_holder(wait, expected);
	} else if (expected == RWLOCK_CONTENDED) {
		wait->futex.words = "the pthread rwlock";
		wait->futex.pid = rwlock_holder(wait, READERS_FUTEX) ?:
				  rwlock_holder(wait, WRITERS_FUTEX);
	}

	if (wait->futex.pid || is_musl_mutex(expected)) {
		wait->kind = wait->kind ?: &hang_futex;
		wait->is_timed = wait->regs[ARG_TIMEOUT];
	}
}
