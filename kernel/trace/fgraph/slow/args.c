// SPDX-License-Identifier: GPL-2.0
/*
 * A call's arguments, as they were.
 *
 * While a call sleeps, other threads can reuse its buffers and its descriptors. Copying them
 * as every call begins would cost too much, so that is done before its first sleep. A call that
 * never sleeps gives a correct program no moment at which it could change them.
 *
 * A descriptor's path is dear, and is made only for a record. It is left out unless the
 * descriptor still stands for what it did.
 */
#include <linux/fdtable.h>
#include <linux/file.h>
#include <linux/slab.h>

#include "slow.h"

/* Where the strings of one argument are cut */
#define ARG_SIZE	(SLOW_MAX_TEXT / 4)

/* Under RCU, and without a reference. @owner is current, or is kept from running. */
struct file *slow_peek_file(struct task_struct *owner, unsigned int fd)
{
	return owner->files ? files_lookup_fd_raw(owner->files, fd) : NULL;
}

static bool is_descriptor(const struct syscall *call, unsigned int arg, const unsigned long *regs)
{
	enum syscall_arg kind = call->args[arg];

	if (kind < ARG_FD || kind > ARG_LAST_DEPENDENT)
		return false;

	kind = syscall_arg_kind(kind, regs);
	return kind == ARG_FD || kind == ARG_DIRFD;
}

static void note_files(struct slow_open_call *open, const struct syscall *call,
		       const unsigned long *regs)
{
	unsigned int arg, count = 0;
	struct file *file;

	rcu_read_lock();
	for (arg = 0; arg < call->nr_args && count < SLOW_MAX_FDS; arg++) {
		if (!is_descriptor(call, arg, regs))
			continue;

		file = slow_peek_file(current, regs[call->regs[arg]]);
		open->dentries[count++] = file ? file->f_path.dentry : NULL;
	}
	rcu_read_unlock();
}

static void capture(struct slow_run *run, struct syscall_data *copies,
		    const struct slow_open_call *open, const unsigned long *regs,
		    struct task_struct *other)
{
	unsigned int how = CAPTURE_NO_SECRETS | CAPTURE_SETTINGS |
			   (open->returned ? 0 : CAPTURE_AT_ENTRY);

	/* Without memory of its own, a task has that of whichever ran before it. */
	if (current->mm)
		syscall_capture_task(copies, &syscall_abis[open->abi], &syscall_table[open->index],
				     regs, trace_calls_asked_buf_size(&run->tr->common->calls), how,
				     other);
}

/* A dump reads the arguments under the pi_lock. */
static void replace_args(struct slow_task *task, struct slow_args *args)
{
	struct slow_args *old = task->args;
	unsigned long flags;

	raw_spin_lock_irqsave(&current->pi_lock, flags);
	task->args = args;
	task->call.has_args = true;
	raw_spin_unlock_irqrestore(&current->pi_lock, flags);
	kfree(old);
}

/* Unless this @is_last_chance, it waits for another if a page is not in memory yet. */
static void copy_args(struct slow_run *run, struct slow_task *task, const unsigned long *regs,
		      bool is_last_chance)
{
	struct syscall_data *copies = &this_cpu_ptr(run->cpus)->scratch->copies;
	struct slow_args *args = NULL;

	copies->size = 0;
	copies->incomplete = false;
	capture(run, copies, &task->call, regs, NULL);
	if (copies->incomplete && !is_last_chance)
		return;

	if (copies->size)
		args = kmalloc(struct_size(args, items, copies->size), SLOW_GFP);
	if (args) {
		memcpy(args->regs, regs, sizeof(args->regs));
		args->size = copies->size;
		memcpy(args->items, copies->bytes, copies->size);
	}
	if (args || task->args)
		replace_args(task, args);
	else
		task->call.has_args = true;
}

/* The current task's system call is about to sleep. */
void slow_save_args(struct slow_run *run, struct slow_task *task)
{
	const struct syscall *call = &syscall_table[task->call.index];
	unsigned long regs[SYSCALL_NR_ARGS] __uninitialized;

	if (task->call.has_slept && (task->call.has_args || !call->nr_copied))
		return;

	syscall_task_arguments(current, task->call.abi, regs);
	if (!task->call.has_slept)
		note_files(&task->call, call, regs);
	task->call.has_slept = true;
	if (call->nr_copied && !task->call.has_args)
		copy_args(run, task, regs, false);
}

void slow_on_stall_exec(void *data, struct task_struct *owner)
{
	probe_guard();
	struct slow_run *run = data;
	struct slow_task *task = slow_current(run) ? slow_current_call(run) : NULL;
	unsigned long regs[SYSCALL_NR_ARGS];
	unsigned int guard;

	if (!task || task->call.kind != SLOW_SYSCALL)
		return;

	guard = tracer_hide_calls();
	slow_save_args(run, task);
	if (!task->call.has_args) {
		syscall_task_arguments(current, task->call.abi, regs);
		copy_args(run, task, regs, true);
	}
	tracer_show_calls(guard);
}

/* These calls have replaced or closed that descriptor themselves, before any sleep. */
static bool changes_descriptor(const struct syscall *call, unsigned int arg)
{
	return call->name && (arg ? !strcmp(call->name, "dup2") || !strcmp(call->name, "dup3") :
				    !strcmp(call->name, "close"));
}

static void capture_files(struct syscall_data *copies, const struct slow_open_call *open,
			  const unsigned long *regs, struct task_struct *owner)
{
	const struct syscall *call = &syscall_table[open->index];
	unsigned int arg, count = 0;
	struct file *file;

	for (arg = 0; arg < call->nr_args && count < SLOW_MAX_FDS; arg++) {
		if (!is_descriptor(call, arg, regs))
			continue;

		count++;
		file = changes_descriptor(call, arg) ? NULL :
		       fget_task(owner, regs[call->regs[arg]]);
		if (!file)
			continue;

		if (!open->has_slept || file->f_path.dentry == open->dentries[count - 1])
			syscall_capture_file(copies, arg, file);
		fput(file);
	}
}

/* Add the arguments of @owner's call to the text in @scratch. The current memory is @owner's. */
void slow_put_args(struct slow_run *run, struct slow_scratch *scratch,
		   const struct slow_task *task, struct task_struct *owner)
{
	const struct slow_open_call *open = &task->call;
	const struct slow_args *args = open->has_args ? task->args : NULL;
	const struct syscall *call = &syscall_table[open->index];
	struct syscall_data *copies = &scratch->copies;
	unsigned long regs[SYSCALL_NR_ARGS];
	const struct syscall_snapshot snapshot = { call, &syscall_abis[open->abi], regs, copies };
	struct trace_seq *s = &scratch->text;
	unsigned int arg, count;

	/* The registers are the new program's. */
	if (!args && (call->flags & CALL_EXECUTES) && open->returned && !open->result) {
		trace_seq_puts(s, "(...)");
		return;
	}

	copies->size = 0;
	if (args) {
		memcpy(regs, args->regs, sizeof(regs));
		memcpy(copies->bytes, args->items, args->size);
		copies->size = args->size;
	} else {
		syscall_task_arguments(owner, open->abi, regs);
	}
	capture_files(copies, open, regs, owner);
	if (!open->has_args)
		capture(run, copies, open, regs, owner == current ? NULL : owner);

	trace_seq_putc(s, '(');
	count = syscall_count_shown(call, regs);
	for (arg = 0; arg < count; arg++) {
		trace_seq_puts(s, arg ? ", " : "");
		syscall_decode_arg(s, &snapshot, arg, s->seq.len + ARG_SIZE);
	}
	trace_seq_putc(s, ')');
}
