// SPDX-License-Identifier: GPL-2.0
/*
 * What is noted before a sleep, and kept after it. The task itself does the first, just
 * before it takes the rq lock, since it can still allocate and read its own memory then.
 */
#include "slow.h"

void slow_reset_sleep(struct slow_sleep *sleep)
{
	sleep->time = 0;
	sleep->waker_time = 0;
	sleep->lock = SLOW_NO_LOCK;
	sleep->device[0] = '\0';
	sleep->other_path.count = 0;
	slow_clear_actor(&sleep->holder);
	slow_clear_actor(&sleep->waker);
}

/* @task has begun @sleep. */
void slow_describe_sleep(struct slow_task *task, struct slow_sleep *sleep)
{
	sleep->flags = (task->call.ledger.part == SLOW_WAITED ? SLOW_SLEEP_ASKED : 0) |
		       (task->in_iowait ? SLOW_SLEEP_IO : 0);
	sleep->work = task->call.work;
}

static bool is_same_place(const struct slow_sleep *a, const struct slow_sleep *b)
{
	return a->flags == b->flags && a->path.count == b->path.count &&
	       !memcmp(a->path.addresses, b->path.addresses, a->path.count * sizeof(u64));
}

/* Add the last sleep, which has its time and its path, to the earlier ones. The least may go. */
void slow_keep_sleep(struct slow_task *task, struct slow_detail *detail)
{
	struct slow_sleep *sleep = &detail->sleep, *kept, *least = detail->sleeps;

	if (!(sleep->flags & SLOW_SLEEP_IO))
		sleep->device[0] = '\0';
	else if (!sleep->device[0])
		memcpy(sleep->device, task->call.disk, sizeof(sleep->device));
	sleep->longest = sleep->time;
	sleep->count = 1;

	for (kept = detail->sleeps; kept < detail->sleeps + detail->nr_sleeps; kept++) {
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

	if (detail->nr_sleeps < SLOW_MAX_SLEEPS)
		detail->sleeps[detail->nr_sleeps++] = *sleep;
	else if (sleep->time > least->time || (sleep->flags & SLOW_SLEEP_GOES_ON))
		*least = *sleep;
}

/* The current task may be in a call that was running when the tracer started. */
static bool open_earlier_call(struct slow_task *task)
{
	unsigned long flags;
	int nr;

	nr = task->stamp || IS_ENABLED(CONFIG_ARM) ? -1 : syscall_task_nr(current);
	if (nr < 0)
		return false;

	local_irq_save(flags);
	slow_open_call(task, SLOW_SYSCALL, slow_clock());
	slow_name_call(task, syscall_current_abi(current_pt_regs()), nr);
	task->call.flags = SLOW_BEGAN_EARLIER;
	slow_want_end();
	local_irq_restore(flags);
	return true;
}

static void look_at_system_call(struct slow_run *run, struct slow_task *task)
{
	struct slow_open_call *call = &task->call;
	enum slow_habit habit = slow_habit_of(call);

	if (slow_is_chosen(run, call))
		slow_save_args(run, task);

	if (habit == SLOW_SELECTS) {
		slow_note_selected(task);
	} else if (habit == SLOW_FUTEX && !call->lock &&
		   slow_is_mutex_wait(current, call->abi, &call->holder)) {
		call->lock_kind = SLOW_USER_MUTEX;
		slow_watch_holder(run, call->holder);
	}
}

static bool holds_nothing(const struct slow_detail *detail)
{
	return !detail->nr_sleeps && !detail->hot.samples;
}

void slow_on_stall_sleep(void *data, struct task_struct *owner)
{
	probe_guard();
	struct slow_run *run = data;
	struct slow_task *task = slow_current(run);
	struct slow_detail *detail;
	unsigned int guard;

	if (!task || !(slow_current_call(run) || open_earlier_call(task)))
		return;

	guard = tracer_hide_calls();
	if (task->call.kind == SLOW_SYSCALL && !task->call.returned)
		look_at_system_call(run, task);
	task->call.asked = slow_asked_to_wait(task, current);

	detail = READ_ONCE(task->detail);
	if (slow_is_chosen(run, &task->call) &&
	    (!task->call.asked || slow_option(run, SLOW_OPT_WAITS))) {
		detail = slow_get_detail(run, task);
	} else if (detail && holds_nothing(detail)) {
		slow_drop_detail(run, task);
		detail = NULL;
	}
	if (detail)
		slow_find_holder(run, task, &detail->sleep);
	tracer_show_calls(guard);
}
