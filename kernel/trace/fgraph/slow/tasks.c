// SPDX-License-Identifier: GPL-2.0
/*
 * The table of tasks. It is used under the scheduler's locks, so it neither allocates
 * nor locks: a task can be in any place of one small set, and a search looks at them all.
 */
#include <linux/hash.h>
#include <linux/sched/stat.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "slow.h"

#define SET_SIZE	16

/* The manual states these. */
#define SPARE_TASKS	2048
#define MAX_TASKS	32768

/* ftrace_trace_task() knows only of the task that is running, and not during a switch. */
bool slow_follows(struct slow_run *run, struct task_struct *owner)
{
	bool ignored;

	rcu_read_lock_sched();
	ignored = trace_ignore_this_task(rcu_dereference_sched(run->tr->function_pids),
					 rcu_dereference_sched(run->tr->function_no_pids), owner);
	rcu_read_unlock_sched();
	return !ignored;
}

int slow_alloc_tasks(struct slow_run *run)
{
	run->nr_tasks = round_up(min(2 * nr_threads + SPARE_TASKS, MAX_TASKS), SET_SIZE);
	run->owners = kvcalloc(run->nr_tasks, sizeof(*run->owners), GFP_KERNEL);
	run->tasks = kvcalloc(run->nr_tasks, sizeof(*run->tasks), GFP_KERNEL);

	return run->owners && run->tasks ? 0 : -ENOMEM;
}

static unsigned int first_of_set(struct slow_run *run, struct task_struct *owner)
{
	return reciprocal_scale(hash_ptr(owner, 32), run->nr_tasks / SET_SIZE) * SET_SIZE;
}

struct slow_task *slow_find_task(struct slow_run *run, struct task_struct *owner)
{
	unsigned int first = first_of_set(run, owner), n;

	for (n = first; n < first + SET_SIZE; n++) {
		if (READ_ONCE(run->owners[n]) == owner)
			return &run->tasks[n];
	}
	return NULL;
}

/*
 * Find @owner, or give it a place. It is the current task, or is kept from running.
 * If there is no room, its call is counted as dropped.
 */
struct slow_task *slow_add_task(struct slow_run *run, struct task_struct *owner)
{
	struct slow_task *task = slow_find_task(run, owner);
	unsigned int first = first_of_set(run, owner), n;

	if (task)
		return task;

	for (n = first; n < first + SET_SIZE; n++) {
		/* Pairs with slow_remove_task(). */
		if (!READ_ONCE(run->owners[n]) && !cmpxchg(&run->owners[n], NULL, owner)) {
			run->tasks[n].run = run;
			return &run->tasks[n];
		}
	}
	trace_graph_count(run->tr, GRAPH_STAT_DROPPED);
	return NULL;
}

void slow_remove_task(struct slow_run *run, struct slow_task *task)
{
	task->open = false;
	task->throttled = false;
	/* Pairs with slow_add_task(), whose caller finds the place as it was left. */
	smp_store_release(&run->owners[task - run->tasks], NULL);
}

/* A reference to the task in place @n, or NULL. The probe on sched_switch is attached. */
struct task_struct *slow_get_owner(struct slow_run *run, unsigned int n)
{
	struct task_struct *owner;

	/* A task keeps its own reference for a grace period after its last switch. */
	rcu_read_lock();
	owner = READ_ONCE(run->owners[n]);
	if (owner)
		get_task_struct(owner);
	rcu_read_unlock();

	return owner;
}
