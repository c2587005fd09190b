// SPDX-License-Identifier: GPL-2.0
/*
 * Looking at another task that sleeps, for slow_dump and for blocked_tasks.
 */
#include <linux/sched.h>
#include <linux/stall_note.h>
#if IS_ENABLED(CONFIG_SUNRPC)
#include <linux/sunrpc/sched.h>
#endif

#include "sleeper.h"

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
