// SPDX-License-Identifier: GPL-2.0
/*
 * syscall_dump: the calls that were blocked before the tracer could hook them.
 *
 * Such a call's entry is made from its task's registers. Its function was entered unhooked, so
 * only the sys_exit tracepoint can tell of its return. That puts every task on the slow path
 * out of a call, and so the probe is there only until the last of these calls has returned.
 */
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <trace/events/syscalls.h>

#include "../decode/outputs.h"
#include "syscall.h"

/**
 * struct earlier_call - what a task was found in
 * @task: with a reference, so that a later task with its pid cannot pass for it
 * @is_open: the call has not returned. It is set while @task cannot run, and cleared by @task.
 * @call: for syscall_finish_earlier()
 */
struct earlier_call {
	struct task_struct	*task;
	bool			is_open;
	struct syscall_found	call;
};

/**
 * struct dump - one write to syscall_dump
 * @work: a kernel thread does it, since only one of those can borrow a task's memory
 * @tr: the instance
 * @writer: the task that waits for it, and is left out
 * @error: its result
 * @entry: of the task at hand
 * @switches: how often that had blocked when its call was read
 * @call: that call
 * @regs: its arguments
 * @data: and their copies
 */
struct dump {
	struct work_struct	work;
	struct trace_array	*tr;
	struct task_struct	*writer;
	int			error;
	struct earlier_call	*entry;
	unsigned long		switches;
	struct syscall_found	call;
	unsigned long		regs[SYSCALL_NR_ARGS];
	struct syscall_data	data;
};

/* For the probes' coming and going, and for changes to the tables */
static DEFINE_MUTEX(earlier_lock);

static void call_left(void *tr, struct pt_regs *regs, long result)
{
	struct syscall_earlier *earlier = &trace_syscall_of(tr)->earlier;
	struct earlier_call *entry;

	if (!trace_wants_current(tr))
		return;

	entry = xa_load(&earlier->calls, current->pid);
	if (!entry || entry->task != current || !entry->is_open)
		return;

	entry->is_open = false;
	syscall_finish_earlier(tr, &entry->call, result);
	if (atomic_dec_and_test(&earlier->nr_open))
		schedule_work(&earlier->all_returned);
}

static void forget_calls(struct syscall_earlier *earlier)
{
	struct earlier_call *entry;
	unsigned long pid;

	lockdep_assert_held(&earlier_lock);
	if (!earlier->tr)
		return;

	unregister_trace_sys_exit(call_left, earlier->tr);
	tracepoint_synchronize_unregister();
	earlier->tr = NULL;

	xa_for_each(&earlier->calls, pid, entry) {
		put_task_struct(entry->task);
		kfree(entry);
	}
	xa_destroy(&earlier->calls);
	atomic_set(&earlier->nr_open, 0);
}

static void forget_if_all_returned(struct work_struct *work)
{
	struct syscall_earlier *earlier = container_of(work, typeof(*earlier), all_returned);

	mutex_lock(&earlier_lock);
	if (!atomic_read(&earlier->nr_open))
		forget_calls(earlier);
	mutex_unlock(&earlier_lock);
}

/* For task_call_func(). Returns whether @task is blocked in a wanted call that is not hooked. */
static int read_call(struct task_struct *task, void *data)
{
	struct dump *dump = data;
	struct syscall_found *call = &dump->call;

	if (!syscall_task_is_blocked(task))
		return false;

	call->nr = syscall_task_nr(task);
	call->abi = syscall_task_abi(task);
	if (call->nr < 0 || fgraph_task_is_inside(&trace_syscall_of(dump->tr)->gops, task) ||
	    !syscall_set_has(&dump->tr->common->calls.filter, syscall_index(call->abi, call->nr)))
		return false;

	dump->switches = task->nvcsw;
	syscall_task_arguments(task, call->abi, dump->regs);
	return true;
}

/* For task_call_func(), which keeps the call from returning before its entry is written. */
static int open_call(struct task_struct *task, void *data)
{
	struct dump *dump = data;
	struct earlier_call *entry = dump->entry;

	if (!syscall_task_is_blocked(task) || task->nvcsw != dump->switches || entry->is_open)
		return 0;

	entry->call = dump->call;
	if (syscall_begin_earlier(dump->tr, task, &entry->call, dump->regs, &dump->data)) {
		atomic_inc(&trace_syscall_of(dump->tr)->earlier.nr_open);
		entry->is_open = true;
	}
	return 0;
}

/* Gives @task an entry, which the probe watches. NULL if that fails. */
static struct earlier_call *watch(struct dump *dump, struct task_struct *task)
{
	struct syscall_earlier *earlier = &trace_syscall_of(dump->tr)->earlier;
	struct earlier_call *entry = xa_load(&earlier->calls, task->pid);

	if (entry)
		return entry->task == task ? entry : NULL;

	if (!earlier->tr) {
		dump->error = register_trace_sys_exit(call_left, dump->tr);
		if (dump->error)
			return NULL;
		earlier->tr = dump->tr;
	}

	entry = kzalloc(sizeof(*entry), GFP_KERNEL);
	if (entry)
		entry->task = task;
	dump->error = entry ? xa_insert(&earlier->calls, task->pid, entry, GFP_KERNEL) : -ENOMEM;
	if (dump->error) {
		kfree(entry);
		return NULL;
	}
	get_task_struct(task);
	return entry;
}

static void dump_task(struct dump *dump, struct task_struct *task)
{
	struct mm_struct *mm;

	if (!task_call_func(task, read_call, dump))
		return;

	dump->entry = watch(dump, task);
	mm = dump->entry ? get_task_mm(task) : NULL;
	if (!mm)
		return;

	kthread_use_mm(mm);
	syscall_capture_earlier(dump->tr, task, &dump->call, dump->regs, &dump->data);
	kthread_unuse_mm(mm);
	mmput_async(mm);
	task_call_func(task, open_call, dump);
}

static void dump_tasks(struct work_struct *work)
{
	struct dump *dump = container_of(work, struct dump, work);
	struct syscall_earlier *earlier = &trace_syscall_of(dump->tr)->earlier;
	struct task_struct *task;
	int nr = 1;

	mutex_lock(&earlier_lock);
	while (!dump->error && (task = syscall_next_task(&nr))) {
		/* The arguments are in the registers on its stack. */
		if (task != dump->writer &&
		    !(task->flags & (PF_KTHREAD | PF_ANY_WORKER)) &&
		    syscall_task_is_traced(dump->tr, task) && try_get_task_stack(task)) {
			dump_task(dump, task);
			put_task_stack(task);
		}
		put_task_struct(task);
		cond_resched();
	}
	if (!atomic_read(&earlier->nr_open))
		forget_calls(earlier);
	mutex_unlock(&earlier_lock);
}

/* Under trace_types_lock, while the tracer runs. */
int syscall_dump_earlier(struct trace_array *tr)
{
	struct dump *dump;
	int ret;

	/* 32-bit Arm cannot tell whether another task is in a call. */
	if (IS_ENABLED(CONFIG_ARM))
		return 0;

	dump = kzalloc(sizeof(*dump), GFP_KERNEL);
	if (!dump)
		return -ENOMEM;

	dump->tr = tr;
	dump->writer = current;
	INIT_WORK(&dump->work, dump_tasks);
	queue_work(system_unbound_wq, &dump->work);
	flush_work(&dump->work);
	ret = dump->error;
	kfree(dump);
	return ret;
}

void syscall_init_earlier(struct syscall_earlier *earlier)
{
	xa_init(&earlier->calls);
	INIT_WORK(&earlier->all_returned, forget_if_all_returned);
}

/* The tracer stops. */
void syscall_forget_earlier(struct syscall_earlier *earlier)
{
	mutex_lock(&earlier_lock);
	forget_calls(earlier);
	mutex_unlock(&earlier_lock);
	cancel_work_sync(&earlier->all_returned);
}
