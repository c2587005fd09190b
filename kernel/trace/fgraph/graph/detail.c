// SPDX-License-Identifier: GPL-2.0
/*
 * Taking a call's arguments and its caller, on entry.
 */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <asm/sections.h>
#include <asm/tlb.h>

#include "graph.h"

/* The most that graph_detail_take() writes with these options. */
unsigned int graph_detail_size(u32 flags)
{
	if (flags & TRACE_GRAPH_ARGS)
		return GRAPH_DETAIL_MAX;

	return flags & TRACE_GRAPH_RETADDR ? sizeof(struct graph_detail) : 0;
}

/*
 * Whether @address is ordinary kernel memory. BTF does not mark __iomem
 * pointers, and reading a device's registers could have side effects.
 */
static bool is_memory(unsigned long address)
{
	void *p = (void *)address;

	return is_kernel_rodata(address) || is_kernel_core_data(address) || object_is_on_stack(p) ||
	       is_module_address(address) ||
	       (!is_vmalloc_addr(p) && virt_addr_valid(p) && !PageReserved(virt_to_page(p)));
}

/* Returns the length, @size if the string is longer, or a negative number on a fault. */
static long read_string(char *to, unsigned long address, long size, bool user)
{
	long len;

	if (address >= TASK_SIZE && user)
		len = -EFAULT;
	else if (address >= TASK_SIZE)
		len = is_memory(address) ? strncpy_from_kernel_nofault(to, (void *)address, size) :
					   -EFAULT;
	else if (address >= PAGE_SIZE && in_task() && current->mm && nmi_uaccess_okay())
		len = strncpy_from_user_nofault(to, (void __user *)address, size);
	else
		len = -EFAULT;

	return len < 0 ? len : strnlen(to, size);
}

/* Returns where the next string goes. */
static void *take_string(struct graph_detail *detail, struct graph_string *string, unsigned int reg,
			 bool user)
{
	/* Room for one more character, to detect a longer string, and for the terminator. */
	char text[GRAPH_MAX_STRING + 2];
	unsigned int guard;
	long len;

	/* The read may fault, which is not safe in an NMI or while RCU is not watching. */
	if (in_nmi() || !rcu_is_watching())
		return string;

	guard = fgraph_hide_calls();
	len = read_string(text, detail->regs[reg], sizeof(text), user);
	fgraph_show_calls(guard);
	if (len < 0)
		return string;

	string->reg = reg;
	string->cut = len > GRAPH_MAX_STRING;
	string->len = len - string->cut;
	memcpy(string->text, text, string->len);
	detail->nr_strings++;

	return string->text + string->len;
}

/* Returns the end of the detail. */
static void *take_args(struct graph_detail *detail, struct fgraph_entry *entry)
{
	struct func_type type = func_type_of(entry->trace.func);
	unsigned long value;
	unsigned int reg;
	void *end;

	for (reg = 0; reg < type.nr_regs && !fgraph_get_argument(&entry->trace, reg, &value); reg++)
		detail->regs[reg] = value;

	detail->nr_regs = reg;
	detail->calltime = type.proto ? fgraph_calltime(entry) : 0;
	end = (void *)detail + struct_size(detail, regs, reg);

	for (reg = 0; reg < detail->nr_regs && detail->nr_strings < GRAPH_MAX_STRINGS; reg++) {
		if (type.strings & BIT(reg))
			end = take_string(detail, end, reg, type.user_strings & BIT(reg));
	}
	return end;
}

/* From an entryfunc. @detail has graph_detail_size() for @flags, which is not 0. */
void graph_detail_take(struct graph_detail *detail, struct fgraph_entry *entry, u32 flags)
{
	void *end = detail + 1;
	unsigned int size;

	*detail = (struct graph_detail){ };
	if (flags & TRACE_GRAPH_RETADDR)
		detail->caller = fgraph_true_caller(fgraph_parent_ip(entry));
	if (flags & TRACE_GRAPH_ARGS)
		end = take_args(detail, entry);

	size = end - (void *)detail;
	detail->size = ALIGN(size, 4);
	memset(end, 0, detail->size - size);
}

/*
 * From the entryfunc of another tracer: an entry record, with the arguments if @tr has
 * funcgraph-args. Returns whether it was written.
 */
bool trace_graph_write_call(struct trace_array *tr, struct fgraph_entry *entry)
{
	union graph_detail_buffer detail __uninitialized;

	detail.head.size = 0;
	if (READ_ONCE(tr->graph->flags.val) & TRACE_GRAPH_ARGS)
		graph_detail_take(&detail.head, entry, TRACE_GRAPH_ARGS);
	return trace_graph_write_entry(tr, &entry->trace, &detail.head, tracing_gen_ctx_dec());
}
