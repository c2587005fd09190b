// SPDX-License-Identifier: GPL-2.0
/*
 * Dynamic ftrace's call sites on RISC-V.
 *
 * A call takes two instructions, and a task can be preempted between them for
 * any length of time. So the first is written once, before the function can
 * run, and every site has the same target, ftrace_caller:
 *
 *	off				on
 *	auipc	t0, hi			auipc	t0, hi
 *	addi	t0, t0, lo		jalr	t0, lo(t0)
 *
 * The two forms differ in one byte, the opcode's. However the site is aligned, a
 * hart fetches one or the other, and either is right after that auipc. So no CPU
 * has to be stopped, and one instruction cache flush at the end will do.
 *
 * What ftrace_caller does is data, not code: it calls ftrace_caller_target.
 */
#include <linux/cacheflush.h>
#include <linux/fgraph_compat.h>
#include <linux/ftrace.h>
#include <linux/memory.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/smp.h>
#include <linux/uaccess.h>
#include <asm/fixmap.h>
#include <asm/patch.h>

#define OPCODE_AUIPC	0x17
#define OPCODE_ADDI	0x13
#define OPCODE_JALR	0x67
#define T0		5
#define INSN_NOP	OPCODE_ADDI
#define INSN_TWO_C_NOPS	0x00010001

struct call_site {
	u32	auipc;
	u32	second;
};

static struct call_site call_site(unsigned long ip, bool enabled)
{
	u32 offset = (unsigned long)ftrace_caller - ip;
	u32 opcode = enabled ? OPCODE_JALR : OPCODE_ADDI;

	/* The low 12 bits are signed, so the high 20 are rounded. */
	return (struct call_site){
		.auipc	= ((offset + 0x800) & GENMASK(31, 12)) | T0 << 7 | OPCODE_AUIPC,
		.second	= offset << 20 | T0 << 15 | T0 << 7 | opcode,
	};
}

static int check_site(unsigned long ip, struct call_site expected)
{
	struct call_site found;

	if (copy_from_kernel_nofault(&found, (void *)ip, sizeof(found)))
		return -EFAULT;

	return memcmp(&found, &expected, sizeof(found)) ? -EINVAL : 0;
}

/* At boot, with one hart running, or in a module that cannot run yet. */
int ftrace_init_nop(struct module *mod, struct dyn_ftrace *rec)
{
	u32 nops = IS_ENABLED(CONFIG_RISCV_ISA_C) ? INSN_TWO_C_NOPS : INSN_NOP;
	struct call_site off = call_site(rec->ip, false);
	int ret = check_site(rec->ip, (struct call_site){ nops, nops });

	if (ret)
		return ret;

	mutex_lock(&text_mutex);
	ret = patch_insn_write((void *)rec->ip, &off, sizeof(off));
	local_flush_icache_all();
	mutex_unlock(&text_mutex);

	return ret;
}

#ifdef CONFIG_MODULES
/* ftrace_init_nop() flushes only its own hart, so flush the others once per module. */
static int ftrace_module_notify(struct notifier_block *nb, unsigned long state, void *mod)
{
	if (state == MODULE_STATE_COMING)
		flush_icache_all();
	return NOTIFY_DONE;
}

static int __init ftrace_module_notifier_init(void)
{
	static struct notifier_block nb = { .notifier_call = ftrace_module_notify };

	return register_module_notifier(&nb);
}
early_initcall(ftrace_module_notifier_init);
#endif

/*
 * The page of text that FIX_TEXT_POKE0 maps, or 0. Sites come in order, so most
 * find theirs mapped. Under text_mutex.
 */
static unsigned long poked_page;

static void poke_byte(unsigned long addr, u8 byte)
{
	unsigned long page = addr & PAGE_MASK;

	if (page != poked_page) {
		set_fixmap(FIX_TEXT_POKE0, is_vmalloc_or_module_addr((void *)page) ?
			   PFN_PHYS(vmalloc_to_pfn((void *)page)) : __pa_symbol(page));
		poked_page = page;
	}
	WRITE_ONCE(*(u8 *)(fix_to_virt(FIX_TEXT_POKE0) + offset_in_page(addr)), byte);
}

static int switch_site(unsigned long ip, bool enable)
{
	int ret = check_site(ip, call_site(ip, !enable));

	if (!ret)
		poke_byte(ip + offsetof(struct call_site, second), call_site(ip, enable).second);
	return ret;
}

int ftrace_make_call(struct dyn_ftrace *rec, unsigned long addr)
{
	return switch_site(rec->ip, true);
}

int ftrace_make_nop(struct module *mod, struct dyn_ftrace *rec, unsigned long addr)
{
	return switch_site(rec->ip, false);
}

/* No site has to change: ftrace_caller itself handles saved registers and direct calls. */
int ftrace_modify_call(struct dyn_ftrace *rec, unsigned long old_addr, unsigned long addr)
{
	return check_site(rec->ip, call_site(rec->ip, true));
}

/* Never registered: they tell ftrace_caller how to call the list function. */
static struct ftrace_ops list_target = {
	.func	= arch_ftrace_ops_list_func,
};

static struct ftrace_ops list_regs_target = {
	.func	= arch_ftrace_ops_list_func,
	.flags	= FTRACE_OPS_FL_SAVE_REGS,
};

struct ftrace_ops *ftrace_caller_target __read_mostly = &list_target;

/* Under ftrace_lock. */
static void ftrace_set_target(bool sites_are_settled)
{
	struct ftrace_ops *first = rcu_dereference_protected(ftrace_ops_list, true);
	struct ftrace_ops *op, *target = &list_target;

	do_for_each_ftrace_op(op, ftrace_ops_list) {
		if (op->flags & FTRACE_OPS_FL_SAVE_REGS)
			target = &list_regs_target;
	} while_for_each_ftrace_op(op);

	/* ftrace chooses a lone ops' own function only if that ops is never freed. */
	if (sites_are_settled && first->func == ftrace_trace_function &&
	    rcu_access_pointer(first->next) == &ftrace_list_end)
		target = first;

	/* Pairs with the load in ftrace_caller. */
	smp_store_release(&ftrace_caller_target, target);
}

/*
 * There is nothing to do here. The prepare and post-process hooks below set the
 * target, also for the changes for which ftrace does not call this function.
 */
int ftrace_update_ftrace_func(ftrace_func_t func)
{
	return 0;
}

void ftrace_arch_code_modify_prepare(void)
{
	mutex_lock(&text_mutex);
	/* Stay on this hart: the fixmap is flushed from its TLB only. */
	migrate_disable();

	/* While sites change, only the list function knows whose each one is. */
	ftrace_set_target(false);
	/* A hart that fetches a new site must find that target. Pairs with the IPI. */
	kick_all_cpus_sync();
}

void ftrace_arch_code_modify_post_process(void)
{
	clear_fixmap(FIX_TEXT_POKE0);
	poked_page = 0;

	/* The writes come before the other harts' fence.i, which this asks for. */
	wmb();
	flush_icache_all();
	ftrace_set_target(true);

	migrate_enable();
	mutex_unlock(&text_mutex);
}

void arch_ftrace_update_code(int command)
{
	ftrace_modify_all_code(command | FTRACE_MAY_SLEEP);
}

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
void ftrace_graph_func(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *op,
		       struct ftrace_regs *fregs)
{
	struct pt_regs *regs = &arch_ftrace_regs(fregs)->regs;

	/* An injected error has made the function return before it began. */
	if (unlikely(regs->epc == regs->ra))
		return;

	/* The slot that will hold ra is not known yet; the caller's frame is. */
	fgraph_enter(ip, &regs->ra, op, fregs, regs->s0, (unsigned long *)regs->s0);
}
#endif
