// SPDX-License-Identifier: GPL-2.0
/*
 * slow_dump: a record for each slow call that has not ended. A task that has been
 * blocked since before the tracer saw it is given an open call first. A second pass
 * records the accounts of the processes.
 */
#include <linux/kthread.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/off_cpu.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "sleeper.h"
#include "slow.h"

/* The manual states these. A buffer of the default size has room for a part's records. */
#define RECORDS_IN_A_PART	200
#define MIN_AGE_OF_NEW		(NSEC_PER_SEC / 2)

enum { TASKS_PASS, PROCESSES_PASS, NR_PASSES };

/**
 * struct dump - one write to slow_dump
 * @work: a kernel thread does it, since only one of those can borrow a task's memory
 * @run: the tracer
 * @kind: what was asked for
 * @writer: the task that waits for it, and is left out
 * @pass: the one that it is in
 * @place: where that goes on: a pid, or a bucket of the table of processes
 * @records: about how many it has written
 * @switches: the count of them that the task had before the next four were taken
 * @nr: the system call that it was in
 * @off_cpu: for how long it had not run
 * @for_mutex: it waited for a user's mutex
 * @holder: of that
 * @spares: for a task that is new to the tracer
 * @spare_detail: likewise
 * @copy: of its account
 * @detail: of @copy
 * @args: of @copy, with room for any
 */
struct dump {
	struct work_struct	work;
	struct slow_run		*run;
	enum slow_dump_kind	kind;
	struct task_struct	*writer;
	unsigned int		pass;
	int			place;
	unsigned int		records;
	unsigned long		switches;
	int			nr;
	u64			off_cpu;
	bool			for_mutex;
	pid_t			holder;
	struct slow_spares	spares;
	struct slow_detail	*spare_detail;
	struct slow_task	copy;
	struct slow_detail	detail;
	struct slow_args	*args;
};

/* Note what cannot be read under the scheduler's locks. The current memory is @owner's. */
static void look_at_task(struct dump *dump, struct task_struct *owner)
{
	struct slow_open_call call = { .kind = SLOW_SYSCALL, .abi = syscall_task_abi(owner) };

	dump->switches = READ_ONCE(owner->nvcsw);
	dump->off_cpu = task_time_off_cpu(owner);
	dump->nr = syscall_task_nr(owner);
	call.index = syscall_index(call.abi, dump->nr);
	dump->for_mutex = current->mm && slow_habit_of(&call) == SLOW_FUTEX &&
			  slow_is_mutex_wait(owner, call.abi, &dump->holder);
}

static void open_blocked_call(struct dump *dump, struct slow_task *task, struct task_struct *owner)
{
	struct slow_open_call *call = &task->call;
	struct slow_run *run = dump->run;

	slow_open_call(task, dump->nr < 0 ? SLOW_OTHER : SLOW_SYSCALL,
		       slow_since(max(dump->off_cpu, sleeper_noted_age(owner)), slow_clock()));
	slow_name_call(task, syscall_task_abi(owner), dump->nr);
	task->stamp = owner->syscall_watch.start;
	call->flags = SLOW_BEGAN_EARLIER;
	if (dump->for_mutex) {
		call->lock_kind = SLOW_USER_MUTEX;
		call->holder = dump->holder;
	}

	call->asked = slow_asked_to_wait(task, owner);
	if (!task->detail && (!call->asked || slow_option(run, SLOW_OPT_WAITS))) {
		slow_reset_detail(dump->spare_detail);
		swap(task->detail, dump->spare_detail);
	}
	if (task->detail)
		slow_find_holder(run, task, &task->detail->sleep);
	slow_begin_sleep(task, owner, call->start);
	task->life.part = call->ledger.part;
}

/* For task_call_func(). */
static int adopt_task(struct task_struct *owner, void *data)
{
	enum slow_part part = task_curr(owner) ? SLOW_ON_CPU : SLOW_RUNNABLE;
	struct dump *dump = data;
	struct slow_task *task;

	/* Its last switch, which takes it out again, has to be still to come. */
	if (owner->exit_state)
		return 0;

	task = slow_add_task(dump->run, owner, &dump->spares,
			     syscall_task_is_blocked(owner) ? SLOW_SLEPT : part);
	/* 32-bit Arm cannot tell whether another task is in a call, nor unwind it. */
	if (!IS_ENABLED(CONFIG_ARM) && !task->open && syscall_task_is_blocked(owner) &&
	    owner->nvcsw == dump->switches)
		open_blocked_call(dump, task, owner);

	slow_settle_task(dump->run, task, owner, slow_clock());
	return 0;
}

/* Returns false if the task, which can be running, has gone on to another call meanwhile. */
static bool copy_account(struct dump *dump, struct slow_task *task)
{
	struct slow_task *copy = &dump->copy;

	*copy = *task;
	if (copy->detail)
		dump->detail = *copy->detail;
	else
		slow_reset_detail(&dump->detail);
	copy->detail = &dump->detail;

	if (copy->args) {
		memcpy(dump->args, copy->args, struct_size(copy->args, items, copy->args->size));
		copy->args = dump->args;
	}

	/*
	 * A task that is running has no barrier to pair with this one, so a rare copy is
	 * torn; but each count in it is within its bounds.
	 */
	smp_rmb();
	return READ_ONCE(task->open) && READ_ONCE(task->call.start) == copy->call.start;
}

/* For task_call_func(). Returns whether the copy is of an open call that is to be recorded. */
static int copy_call(struct task_struct *owner, void *data)
{
	struct dump *dump = data;
	struct slow_task *task = slow_find_task(dump->run, owner), *copy = &dump->copy;
	struct slow_ledger *ledger = &copy->call.ledger;
	struct slow_sleep *sleep = &dump->detail.sleep;
	u64 length;

	if (!task || !READ_ONCE(task->open) || owner->exit_state || !copy_account(dump, task))
		return false;

	if (slow_has_ended_unseen(copy, owner))
		return false;

	copy->call.flags |= SLOW_UNFINISHED;
	length = slow_enter_part(ledger, ledger->part, slow_clock());
	if (!slow_judge_call(dump->run, copy, owner) ||
	    (dump->kind == SLOW_DUMP_NEW && (copy->call.flags & SLOW_ONLY_WAITED)))
		return false;

	task->dumped = !(copy->call.flags & SLOW_ONLY_WAITED);
	if (slow_is_asleep(ledger)) {
		slow_describe_sleep(copy, sleep);
		slow_blame_limit(dump->run, copy, owner, ledger->mark - length, ledger->mark);
		slow_clear_actor(&sleep->waker);
		sleep->waker_time = 0;
		sleep->other_path.count = 0;
		sleep->flags |= SLOW_SLEEP_GOES_ON;
		sleep->time = length;
	} else if (task_curr(owner)) {
		sleep->time = 0;
	}
	if (sleep->time)
		slow_path_of(dump->run, &sleep->path, owner);
	return true;
}

/* For task_call_func(). */
static int copy_holder_path(struct task_struct *holder, void *data)
{
	struct dump *dump = data;

	if (syscall_task_is_blocked(holder))
		slow_path_of(dump->run, &dump->detail.sleep.other_path, holder);
	return 0;
}

static void add_last_sleep(struct dump *dump)
{
	struct slow_sleep *sleep = &dump->detail.sleep;
	struct task_struct *holder;

	if ((sleep->flags & SLOW_SLEEP_GOES_ON) && sleep->holder.pid) {
		rcu_read_lock();
		holder = find_task_by_pid_ns(sleep->holder.pid, &init_pid_ns);
		if (holder)
			task_call_func(holder, copy_holder_path, dump);
		rcu_read_unlock();
	}
	slow_keep_sleep(&dump->copy, &dump->detail);
}

/* This is asked of every task each second, so it takes no lock and can err. */
static bool looks_new(struct slow_run *run, struct task_struct *owner)
{
	struct slow_task *task;
	bool is_new;

	preempt_disable();
	task = slow_find_task(run, owner);
	is_new = task && READ_ONCE(task->open) && !READ_ONCE(task->dumped) &&
		 READ_ONCE(task->call.ledger.part) != SLOW_WAITED &&
		 slow_since(task->call.start + task->call.ledger.parts[SLOW_WAITED],
			    slow_clock()) >= max_t(u64, MIN_AGE_OF_NEW, slow_thresh(run));
	preempt_enable();
	return is_new;
}

static bool fill_spares(struct dump *dump)
{
	if (!dump->spare_detail)
		dump->spare_detail = kmalloc(sizeof(*dump->spare_detail), GFP_KERNEL);
	if (dump->spare_detail && slow_fill_spares(&dump->spares, GFP_KERNEL))
		return true;

	preempt_disable();
	trace_count_loss(dump->run->tr, TRACE_LOSS_DROPPED);
	preempt_enable();
	return false;
}

static void dump_task(struct dump *dump, struct task_struct *owner)
{
	struct mm_struct *mm;

	if (dump->kind == SLOW_DUMP_NEW ? !looks_new(dump->run, owner) : !fill_spares(dump))
		return;

	mm = get_task_mm(owner);
	if (mm)
		kthread_use_mm(mm);

	if (dump->kind != SLOW_DUMP_NEW) {
		look_at_task(dump, owner);
		task_call_func(owner, adopt_task, dump);
	}
	if (task_call_func(owner, copy_call, dump)) {
		if (dump->detail.sleep.time)
			add_last_sleep(dump);
		preempt_disable();
		slow_record(dump->run, &dump->copy, owner, NULL);
		preempt_enable();
	}
	dump->records++;

	if (mm) {
		kthread_unuse_mm(mm);
		mmput_async(mm);
	}
}

/* These two take one step of their pass, and return false if it is over. */
static bool dump_next_task(struct dump *dump)
{
	struct task_struct *owner = syscall_next_task(&dump->place);

	if (!owner)
		return false;

	/* The arguments are in the registers on its stack. */
	if (owner != dump->writer && slow_is_program(owner) && slow_follows(dump->run, owner) &&
	    try_get_task_stack(owner)) {
		dump_task(dump, owner);
		put_task_stack(owner);
	}
	put_task_struct(owner);
	return true;
}

static bool dump_next_processes(struct dump *dump)
{
	struct slow_process *process;

	if (dump->kind == SLOW_DUMP_NEW || dump->place >= BIT(SLOW_HASH_BITS))
		return false;

	rcu_read_lock_sched();
	hlist_for_each_entry_rcu(process, &dump->run->processes[dump->place], node,
				 rcu_read_lock_sched_held())
		dump->records += slow_settle_process(dump->run, process);
	rcu_read_unlock_sched();
	dump->place++;
	return true;
}

static void dump_passes(struct work_struct *work)
{
	struct dump *dump = container_of(work, struct dump, work);
	bool goes_on;

	while (dump->pass < NR_PASSES &&
	       (dump->kind == SLOW_DUMP_ALL || dump->records < RECORDS_IN_A_PART)) {
		goes_on = dump->pass == TASKS_PASS ? dump_next_task(dump) :
						     dump_next_processes(dump);
		if (!goes_on) {
			dump->pass++;
			dump->place = 0;
		}
		cond_resched();
	}
}

/* Under trace_types_lock. Returns -EAGAIN if it has stopped after a part. */
int slow_dump(struct slow_run *run, enum slow_dump_kind kind)
{
	struct dump *dump = kvzalloc(sizeof(*dump), GFP_KERNEL);
	int ret = -ENOMEM;

	if (!dump)
		return ret;

	dump->args = kmalloc(struct_size(dump->args, items, SYSCALL_MAX_DATA), GFP_KERNEL);
	if (!dump->args)
		goto out;

	dump->run = run;
	dump->kind = kind;
	dump->writer = current;
	if (kind == SLOW_DUMP_PART) {
		dump->pass = run->dump_pass;
		dump->place = run->dump_place;
	}
	INIT_WORK(&dump->work, dump_passes);
	queue_work(system_unbound_wq, &dump->work);
	flush_work(&dump->work);

	ret = dump->pass < NR_PASSES ? -EAGAIN : 0;
	if (kind == SLOW_DUMP_PART) {
		run->dump_pass = ret ? dump->pass : TASKS_PASS;
		run->dump_place = dump->place;
	}
out:
	slow_free_spares(&dump->spares);
	kfree(dump->spare_detail);
	kfree(dump->args);
	kvfree(dump);
	return ret;
}
