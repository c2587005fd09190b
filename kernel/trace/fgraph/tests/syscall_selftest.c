// SPDX-License-Identifier: GPL-2.0
/*
 * The syscall tracer's startup test. No program runs yet, so it sets the number
 * in its own user registers and calls the function as the entry code would.
 */
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <asm/syscall.h>

#include "../syscall/syscall.h"

#define UNKNOWN_NR	9999

static const struct syscall * __init find(const char *name)
{
	const struct syscall *call;

	for_each_syscall(call) {
		if (call->name && !strcmp(call->name, name))
			return call;
	}
	return NULL;
}

static bool __init table_is_whole(void)
{
	const struct syscall *call;
	int named = 0;

	for_each_syscall(call) {
		named += !!call->name;
		if (!call->site) {
			pr_err("%s cannot be hooked\n", call->name);
			return false;
		}
	}

	call = find("openat");
	return named > 250 && call && call->args[1] == ARG_PATH && !find("newuname") &&
	       find("getpid") == &syscall_table[__NR_getpid];
}

static long __init fake_getpid(int nr)
{
	struct pt_regs *regs = current_pt_regs();
	unsigned long function = ((const unsigned long *)syscall_abis[0].functions)[__NR_getpid];

	syscall_fake_nr(regs, nr);
#ifdef CONFIG_ARCH_HAS_SYSCALL_WRAPPER
	return ((long (*)(const struct pt_regs *))function)(regs);
#else
	return ((long (*)(void))function)();
#endif
}

static void __init make_calls(void)
{
	struct pt_regs *regs = current_pt_regs();
	struct pt_regs saved = *regs;
	int nr = syscall_get_nr(current, regs);

	fake_getpid(__NR_getpid);
	/* Not a call of its own, as when the kernel emulates a vsyscall */
	fake_getpid(-1);
	syscall_fake_nr(regs, UNKNOWN_NR);
	sys_ni_syscall();

	syscall_fake_nr(regs, nr);
	*regs = saved;
}

static void * __init next_record(struct trace_buffer *buffer, int type)
{
	struct ring_buffer_event *event;
	struct trace_entry *record;

	event = ring_buffer_consume(buffer, smp_processor_id(), NULL, NULL);
	if (!event)
		return NULL;

	record = ring_buffer_event_data(event);
	return record->type == type ? record : NULL;
}

/* The next two records are the call @nr, with this @result. */
static bool __init was_recorded(struct trace_buffer *buffer, int nr, long result)
{
	struct syscall_enter_entry *enter = next_record(buffer, TRACE_SYSCALL_ENTER);
	struct syscall_exit_entry *exit;

	if (!enter || enter->nr != nr)
		return false;

	exit = next_record(buffer, TRACE_SYSCALL_EXIT);
	return exit && exit->nr == nr && exit->ret == result;
}

int __init syscall_selftest(struct tracer *tracer, struct trace_array *tr)
{
	struct trace_buffer *buffer = tr->array_buffer.buffer;
	bool good = table_is_whole();
	long unknown = sys_ni_syscall();
	int ret;

	ret = tracer_init(tracer, tr);
	if (ret)
		return ret;

	migrate_disable();
	make_calls();
	good = good && was_recorded(buffer, __NR_getpid, task_tgid_vnr(current)) &&
	       was_recorded(buffer, UNKNOWN_NR, unknown) && ring_buffer_empty(buffer);
	migrate_enable();

	tracer->reset(tr);
	return good ? 0 : -EINVAL;
}
