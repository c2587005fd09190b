// SPDX-License-Identifier: GPL-2.0
/*
 * The table of tasks, and their memory. Nothing can be allocated under the scheduler's locks,
 * so a task is added when it is forked, when a dump finds it, or by the first other probe
 * that it meets.
 */
#include <linux/fgraph_compat.h>
#include <linux/hash.h>
#include <linux/lockdep.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "slow.h"

/* The manual states this. */
#define RESERVED_DETAILS	64

/*
 * The timer's interrupt allocates, which is wrong only where the allocator's locks can sleep.
 * Kconfig keeps this tracer out of PREEMPT_RT, and holding this map tells lockdep so.
 */
#if FGRAPH_BASE_HAS_WAIT_OVERRIDE
static DEFINE_WAIT_OVERRIDE_MAP(slow_alloc_map, LD_WAIT_CONFIG);
#define begin_allocating()	lock_map_acquire_try(&slow_alloc_map)
#define end_allocating()	lock_map_release(&slow_alloc_map)
#else
#define begin_allocating()	do { } while (0)
#define end_allocating()	do { } while (0)
#endif

/* A worker inside a process has a copy of the registers of the call that made it. */
bool slow_is_program(struct task_struct *owner)
{
	return !(owner->flags & (PF_KTHREAD | PF_ANY_WORKER));
}

int slow_alloc_tasks(struct slow_run *run)
{
	raw_spin_lock_init(&run->lock);
	run->tasks = kvcalloc(BIT(SLOW_HASH_BITS), sizeof(*run->tasks), GFP_KERNEL);
	run->processes = kvcalloc(BIT(SLOW_HASH_BITS), sizeof(*run->processes), GFP_KERNEL);
	run->details = mempool_create_kmalloc_pool(RESERVED_DETAILS, sizeof(struct slow_detail));

	return run->tasks && run->processes && run->details ? 0 : -ENOMEM;
}

static void free_task_memory(struct rcu_head *rcu)
{
	struct slow_task *task = container_of(rcu, struct slow_task, rcu);

	/* The pool can be gone by now. Its elements are kmalloc()'s. */
	kfree(task->detail);
	kfree(task->args);
	kfree(task);
}

static void free_process_memory(struct rcu_head *rcu)
{
	kfree(container_of(rcu, struct slow_process, rcu));
}

/* No probe is attached. */
void slow_free_tasks(struct slow_run *run)
{
	struct hlist_node *next;
	struct slow_task *task;
	unsigned int n;

	for (n = 0; run->tasks && n < BIT(SLOW_HASH_BITS); n++) {
		hlist_for_each_entry_safe(task, next, &run->tasks[n], node) {
			if (!--task->process->users)
				kfree(task->process);
			free_task_memory(&task->rcu);
		}
		cond_resched();
	}
	mempool_destroy(run->details);
	kvfree(run->processes);
	kvfree(run->tasks);
}

/* Preemption is off. */
struct slow_task *slow_find_task(struct slow_run *run, struct task_struct *owner)
{
	struct slow_task *task;

	hlist_for_each_entry_rcu_notrace(task, &run->tasks[hash_ptr(owner, SLOW_HASH_BITS)], node) {
		if (task->owner == owner)
			return task;
	}
	return NULL;
}

bool slow_fill_spares(struct slow_spares *spares, gfp_t gfp)
{
	if (!spares->task)
		spares->task = kzalloc(sizeof(*spares->task), gfp);
	if (!spares->process)
		spares->process = kzalloc(sizeof(*spares->process), gfp);
	return spares->task && spares->process;
}

void slow_free_spares(struct slow_spares *spares)
{
	kfree(spares->task);
	kfree(spares->process);
}

static struct slow_process *process_of(struct slow_run *run, struct task_struct *owner,
				       struct slow_spares *spares, u64 now)
{
	struct hlist_head *head = &run->processes[hash_ptr(owner->signal, SLOW_HASH_BITS)];
	struct slow_process *process;

	lockdep_assert_held(&run->lock);
	hlist_for_each_entry(process, head, node) {
		if (process->key == owner->signal)
			return process;
	}

	process = spares->process;
	spares->process = NULL;
	process->key = owner->signal;
	process->start = now;
	slow_set_actor(&process->actor, owner);
	process->actor.pid = owner->tgid;
	hlist_add_head_rcu(&process->node, head);
	return process;
}

/*
 * Find @owner, or add it with what it needs of @spares; its time then begins in @part.
 * It is the current task, or cannot get to a task switch meanwhile.
 */
struct slow_task *slow_add_task(struct slow_run *run, struct task_struct *owner,
				struct slow_spares *spares, enum slow_part part)
{
	struct slow_task *task;
	unsigned long flags;

	raw_spin_lock_irqsave(&run->lock, flags);
	task = slow_find_task(run, owner);
	if (!task) {
		task = spares->task;
		spares->task = NULL;
		task->owner = owner;
		task->life.part = part;
		task->life.mark = slow_clock();
		task->window.start = task->life.mark;
		task->utime = owner->utime;
		task->stime = owner->stime;
		task->process = process_of(run, owner, spares, task->life.mark);
		task->process->users++;
		task->process->threads++;
		hlist_add_head_rcu(&task->node, &run->tasks[hash_ptr(owner, SLOW_HASH_BITS)]);
	}
	raw_spin_unlock_irqrestore(&run->lock, flags);
	return task;
}

static struct slow_task *add_at_once(struct slow_run *run, struct task_struct *owner,
				     enum slow_part part)
{
	struct slow_task *task = slow_find_task(run, owner);
	struct slow_spares spares = { };

	if (task)
		return task;

	begin_allocating();
	if (slow_fill_spares(&spares, SLOW_GFP))
		task = slow_add_task(run, owner, &spares, part);
	else
		trace_count_loss(run->tr, TRACE_LOSS_DROPPED);
	slow_free_spares(&spares);
	end_allocating();
	return task;
}

/* For slow_current(). */
struct slow_task *slow_adopt_current(struct slow_run *run)
{
	struct slow_task *task;

	if (!slow_is_program(current) || READ_ONCE(run->stopping))
		return NULL;

	task = add_at_once(run, current, SLOW_ON_CPU);
	__this_cpu_write(run->cpus->task, task);
	slow_want_end();
	return task;
}

/* The probe that puts @child into the pid filter can come after this one. */
void slow_on_sched_process_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	probe_guard();
	struct slow_run *run = data;
	struct slow_task *task;

	if (!slow_is_program(child) || !trace_wants_current(run->tr))
		return;

	/* The call that the child returns from is its parent's, and is not to be opened again. */
	task = add_at_once(run, child, SLOW_RUNNABLE);
	if (task)
		task->stamp = parent->syscall_watch.start;
}

/* At its last switch. call_rcu() wakes nobody while interrupts are off. */
void slow_remove_task(struct slow_run *run, struct slow_task *task)
{
	struct slow_process *process = task->process;
	bool is_last;

	raw_spin_lock(&run->lock);
	hlist_del_rcu(&task->node);
	is_last = !--process->users;
	if (is_last)
		hlist_del_rcu(&process->node);
	raw_spin_unlock(&run->lock);

	call_rcu(&task->rcu, free_task_memory);
	if (is_last) {
		slow_settle_process(run, process);
		call_rcu(&process->rcu, free_process_memory);
	}
}

void slow_reset_detail(struct slow_detail *detail)
{
	detail->nr_sleeps = 0;
	memset(&detail->hot, 0, offsetof(struct slow_hot, levels));
	slow_reset_sleep(&detail->sleep);
}

static struct slow_detail *add_detail(struct slow_run *run, struct slow_task *task)
{
	struct slow_detail *detail = mempool_alloc(run->details, SLOW_GFP);

	if (!detail) {
		trace_count_loss(run->tr, TRACE_LOSS_DROPPED);
		return NULL;
	}

	slow_reset_detail(detail);
	/* This pairs with the loads in a waker and in a dump. The sampler may have come first. */
	if (cmpxchg(&task->detail, NULL, detail))
		mempool_free(detail, run->details);
	return task->detail;
}

/* For the current task, which holds no spinlock; or for an interrupt of it. NULL on failure. */
struct slow_detail *slow_get_detail(struct slow_run *run, struct slow_task *task)
{
	struct slow_detail *detail = READ_ONCE(task->detail);

	if (detail)
		return detail;

	begin_allocating();
	detail = add_detail(run, task);
	end_allocating();
	return detail;
}

/* For the current task, which holds no spinlock. */
void slow_drop_detail(struct slow_run *run, struct slow_task *task)
{
	struct slow_detail *detail;
	unsigned long flags;

	raw_spin_lock_irqsave(&current->pi_lock, flags);
	detail = task->detail;
	WRITE_ONCE(task->detail, NULL);
	raw_spin_unlock_irqrestore(&current->pi_lock, flags);
	mempool_free(detail, run->details);
}
