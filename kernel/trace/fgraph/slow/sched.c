// SPDX-License-Identifier: GPL-2.0
/*
 * A call's time off the CPU: asleep until it is woken, and then runnable or throttled.
 *
 * A sleep's stack is unwound when the task is about to run again. It is still the
 * same then, and it is known whether the sleep was worth the cost.
 */
#include "slow.h"

void slow_reset_sleep(struct slow_task *task)
{
	struct slow_sleep *sleep = &task->sleep;

	sleep->time = 0;
	sleep->lock = SLOW_NO_LOCK;
	sleep->device[0] = '\0';
	sleep->other_path.count = 0;
	slow_clear_actor(&sleep->holder);
	slow_clear_actor(&sleep->waker);
}

void slow_begin_sleep(struct slow_task *task, struct task_struct *owner, unsigned int state,
		      u64 now)
{
	struct slow_sleep *sleep = &task->sleep;
	bool asked;

	slow_find_holder(task);
	asked = !sleep->lock && slow_asked_to_wait(task, owner, state);
	sleep->flags = (asked ? SLOW_SLEEP_ASKED : 0) | (owner->in_iowait ? SLOW_SLEEP_IO : 0);
	sleep->work = task->work;
	slow_enter_part(task, asked ? SLOW_WAITED : SLOW_SLEPT, now);
}

static bool is_same_place(const struct slow_sleep *a, const struct slow_sleep *b)
{
	return a->flags == b->flags && a->path.count == b->path.count &&
	       !memcmp(a->path.addresses, b->path.addresses, a->path.count * sizeof(u64));
}

/* Add @task's sleep, which has its time and its path, to the earlier ones. The least may go. */
void slow_keep_sleep(struct slow_task *task)
{
	struct slow_sleep *sleep = &task->sleep, *kept, *least = task->sleeps;

	if (!(sleep->flags & SLOW_SLEEP_IO))
		sleep->device[0] = '\0';
	else if (!sleep->device[0])
		memcpy(sleep->device, task->disk, sizeof(sleep->device));
	sleep->longest = sleep->time;
	sleep->count = 1;

	for (kept = task->sleeps; kept < task->sleeps + task->nr_sleeps; kept++) {
		if (is_same_place(kept, sleep)) {
			sleep->time += kept->time;
			sleep->count += kept->count;
			if (sleep->longest > kept->longest)
				*kept = *sleep;
			kept->time = sleep->time;
			kept->count = sleep->count;
			return;
		}
		if (kept->time < least->time)
			least = kept;
	}

	if (task->nr_sleeps < SLOW_MAX_SLEEPS)
		task->sleeps[task->nr_sleeps++] = *sleep;
	else if (sleep->time > least->time || (sleep->flags & SLOW_SLEEP_GOES_ON))
		*least = *sleep;
}

static enum slow_part queued_part(struct slow_task *task)
{
	return task->throttled ? SLOW_THROTTLED : SLOW_RUNNABLE;
}

static bool wants_path(struct slow_run *run, struct slow_task *task, u64 now)
{
	if (task->sleep.flags & SLOW_SLEEP_ASKED)
		return slow_option(run, SLOW_OPT_WAITS) || (task->flags & SLOW_BEGAN_EARLIER);
	return !slow_is_young(run, task, now);
}

static void switch_out(struct slow_run *run, struct slow_task *task, struct task_struct *prev,
		       unsigned int state, bool is_last, u64 now)
{
	if (is_last) {
		if (task->open && task->kind == SLOW_SYSCALL &&
		    (syscall_table[task->index].flags & CALL_NEVER_RETURNS))
			slow_end_call(run, task);
		slow_remove_task(run, task);
	} else if (task->open && task_is_runnable(prev)) {
		slow_enter_part(task, queued_part(task), now);
	} else if (task->open) {
		slow_begin_sleep(task, prev, state, now);
	}
}

static void switch_in(struct slow_run *run, struct slow_task *task, struct task_struct *next,
		      u64 now)
{
	if (task->part == SLOW_RUNNABLE && slow_since(task->mark, now) >= slow_short_time(run))
		slow_find_rival(this_cpu_ptr(run->cpus), task, task->mark);
	slow_enter_part(task, task->work, now);

	if (task->sleep.time) {
		if (wants_path(run, task, now)) {
			task->part = SLOW_TRACING;
			slow_path_of(run, &task->sleep.path, next);
			slow_keep_sleep(task);
			slow_enter_part(task, task->work, slow_clock());
		}
		slow_reset_sleep(task);
	}
	slow_keep_sampling(run);
}

void slow_on_sched_switch(void *data, bool preempt, struct task_struct *prev,
			  struct task_struct *next, unsigned int prev_state)
{
	struct slow_run *run = data;
	struct slow_cpu *cpu = this_cpu_ptr(run->cpus);
	struct slow_task *task = cpu->task;
	u64 now = slow_clock();

	slow_end_turn(run, cpu, prev, now);
	if (task)
		switch_out(run, task, prev, prev_state, !preempt && prev_state == TASK_DEAD, now);

	task = slow_find_task(run, next);
	cpu->task = task;
	cpu->completed[0] = '\0';
	if (!task)
		return;

	task->throttled = false;
	if (task->open)
		switch_in(run, task, next, now);
}

/* This runs in the waker, and can come before the task has finished its switch. */
void slow_on_sched_waking(void *data, struct task_struct *owner)
{
	struct slow_run *run = data;
	struct slow_task *task = owner == current ? NULL : slow_find_task(run, owner);
	struct slow_cpu *cpu = this_cpu_ptr(run->cpus);
	struct slow_sleep *sleep;

	if (!task || !READ_ONCE(task->open))
		return;

	sleep = &task->sleep;
	slow_name_waker(cpu, &sleep->waker);
	memcpy(sleep->device, cpu->completed, sizeof(sleep->device));
	sleep->other_path.count = 0;
	if (in_task() && READ_ONCE(task->part) == SLOW_SLEPT &&
	    slow_since(task->mark, slow_clock()) >= slow_thresh(run) / 2)
		slow_path_from(run, &sleep->other_path, _RET_IP_);
}

/* This has the rq lock, so it comes between the two switches. */
void slow_on_sched_wakeup(void *data, struct task_struct *owner)
{
	struct slow_task *task = slow_find_task(data, owner);

	if (task && READ_ONCE(task->open) && slow_is_asleep(task))
		task->sleep.time = slow_enter_part(task, queued_part(task), slow_clock());
}

void slow_on_stall_throttle(void *data, struct task_struct *owner, bool throttled)
{
	struct slow_task *task = slow_find_task(data, owner);

	if (!task || task->throttled == throttled)
		return;

	task->throttled = throttled;
	if (READ_ONCE(task->open) && (task->part == SLOW_RUNNABLE || task->part == SLOW_THROTTLED))
		slow_enter_part(task, queued_part(task), slow_clock());
}
