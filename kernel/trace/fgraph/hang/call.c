// SPDX-License-Identifier: GPL-2.0
/*
 * Where a task is: its system call and its stack, as text.
 */
#include <linux/file.h>
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/stacktrace.h>

#include "../entry/code.h"
#include "hang.h"

/* Where the strings of one argument are cut, and where the stack is */
#define ARG_SIZE	200
#define STACK_SIZE	700

/* The name of an address, which is slow to look up */
struct symbol {
	struct hang_entry	entry;
	char			name[];
};

/* The function that has @address, or "?". Unlike %ps, it never gives the address away. */
const char *hang_symbol(struct hang_survey *survey, unsigned long address)
{
	struct symbol *symbol = hang_find(survey, TAG_SYMBOL, address);
	unsigned long size, offset;
	const char *name;
	char *module;

	if (symbol)
		return symbol->name;

	name = kallsyms_lookup(address, &size, &offset, &module, survey->symbol) ?: "?";
	size = strcspn(name, ".");
	symbol = hang_add(survey, TAG_SYMBOL, address, struct_size(symbol, name, size + 1));
	if (!symbol)
		return "?";

	memcpy(symbol->name, name, size);
	return symbol->name;
}

/* For task_call_func(). */
static int copy_stack(struct task_struct *task, void *data)
{
	struct hang_survey *survey = data;

	if (!syscall_task_is_blocked(task) || task->nvcsw != survey->wait.switches)
		return 0;

	/* An unwinder may warn, and the scheduler's locks are held. */
	printk_deferred_enter();
	survey->depth = stack_trace_save_tsk(task, survey->stack, HANG_MAX_STACK, 0);
	printk_deferred_exit();
	return 0;
}

/* The stack stays empty if the task has woken since it was looked at. */
void hang_take_stack(struct hang_survey *survey, struct hang_wait *wait)
{
	unsigned int n, kept = 0;

	if (IS_ENABLED(CONFIG_ARCH_STACKWALK))
		task_call_func(wait->task, copy_stack, survey);

	/* A return address is past its call, which can be the function's last instruction. */
	for (n = 0; n < survey->depth; n++) {
		if (!entry_code_holds(survey->stack[n] - 1))
			survey->stack[kept++] = survey->stack[n] - 1;
	}
	survey->depth = kept;
}

void hang_put_stack(struct hang_survey *survey, struct trace_seq *s)
{
	unsigned int count = 0, size = 0;

	if (!survey->depth)
		return;

	while (count < survey->depth && size < STACK_SIZE)
		size += strlen(hang_symbol(survey, survey->stack[count++])) + strlen(" > ");

	trace_seq_puts(s, count < survey->depth ? "  stack    ... > " : "  stack    ");
	while (count--) {
		trace_seq_puts(s, hang_symbol(survey, survey->stack[count]));
		trace_seq_puts(s, count ? " > " : "\n");
	}
}

static void capture_args(struct hang_survey *survey, struct hang_wait *wait)
{
	struct mm_struct *mm = get_task_mm(wait->task);
	const struct syscall *call = wait->call;
	enum syscall_arg kind;
	struct file *file;
	unsigned int arg;

	survey->copies.size = 0;
	for (arg = 0; arg < call->nr_args; arg++) {
		kind = syscall_arg_kind(call->args[arg], wait->regs);
		file = kind == ARG_FD || kind == ARG_DIRFD ?
		       fget_task(wait->task, wait->regs[call->regs[arg]]) : NULL;
		if (file) {
			syscall_capture_file(&survey->copies, arg, file);
			fput(file);
		}
	}
	if (!mm)
		return;

	/* The decoder takes no fault, and with a size of 0 it copies no payload. */
	kthread_use_mm(mm);
	syscall_capture_task(&survey->copies, &syscall_abis[wait->abi], call, wait->regs, 0,
			     CAPTURE_NO_SECRETS, wait->task);
	kthread_unuse_mm(mm);
	mmput_async(mm);
}

static void put_args(struct hang_survey *survey, struct trace_seq *s)
{
	struct hang_wait *wait = &survey->wait;
	const struct syscall_snapshot snapshot = {
		wait->call, &syscall_abis[wait->abi], wait->regs, &survey->copies,
	};
	unsigned int arg, count = syscall_count_shown(wait->call, wait->regs);

	capture_args(survey, wait);
	for (arg = 0; arg < count; arg++) {
		trace_seq_puts(s, arg ? ", " : "");
		syscall_decode_arg(s, &snapshot, arg, trace_seq_used(s) + ARG_SIZE);
	}
}

void hang_put_call(struct hang_survey *survey, struct trace_seq *s, bool with_args)
{
	const struct syscall *call = survey->wait.call;

	if (!call || !call->name)
		return;

	trace_seq_puts(s, "  call     ");
	trace_seq_puts(s, call->name);
	trace_seq_putc(s, '(');
	/* An exec may have replaced the memory that its arguments were in. */
	if (with_args && !(call->flags & CALL_EXECUTES))
		put_args(survey, s);
	else
		trace_seq_puts(s, "...");
	trace_seq_puts(s, ")\n");
}
