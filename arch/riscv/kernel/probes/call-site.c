// SPDX-License-Identifier: GPL-2.0
/*
 * Kprobes on a function's call site. ftrace owns those instructions, so such a
 * probe is a callback and not a breakpoint.
 */
#include <linux/ftrace.h>
#include <linux/kprobes.h>

static nokprobe_inline void run_handlers(struct kprobe *probe, struct pt_regs *regs)
{
	unsigned long site = (unsigned long)probe->addr;
	unsigned long resume = regs->epc;

	/* Handlers expect the registers that a breakpoint would give them. */
	regs->epc = site;

	/* True means that the handler has chosen where to continue. */
	if (probe->pre_handler && probe->pre_handler(probe, regs))
		return;

	if (probe->post_handler) {
		regs->epc = site + MCOUNT_INSN_SIZE;
		get_kprobe_ctlblk()->kprobe_status = KPROBE_HIT_SSDONE;
		probe->post_handler(probe, regs, 0);
	}
	regs->epc = resume;
}

static nokprobe_inline void hit_probe(struct kprobe *probe, struct pt_regs *regs)
{
	unsigned long flags;

	if (kprobe_running()) {
		kprobes_inc_nmissed_count(probe);
		return;
	}

	/* A breakpoint in an interrupt must not find this probe with an old status. */
	raw_local_irq_save(flags);
	__this_cpu_write(current_kprobe, probe);
	get_kprobe_ctlblk()->kprobe_status = KPROBE_HIT_ACTIVE;
	raw_local_irq_restore(flags);

	run_handlers(probe, regs);
	reset_current_kprobe();
}

void kprobe_ftrace_handler(unsigned long site, unsigned long caller, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs)
{
	struct kprobe *probe;
	int context;

	/* After ftrace_kill() the site can outlive its probe. */
	if (READ_ONCE(kprobe_ftrace_disabled))
		return;

	/* This also turns preemption off, as get_kprobe() needs. */
	context = ftrace_test_recursion_trylock(site, caller);
	if (context < 0)
		return;

	probe = get_kprobe((void *)site);
	if (probe && !kprobe_disabled(probe))
		hit_probe(probe, ftrace_get_regs(fregs));
	ftrace_test_recursion_unlock(context);
}
NOKPROBE_SYMBOL(kprobe_ftrace_handler);

/* There is no instruction to step over. */
int arch_prepare_kprobe_ftrace(struct kprobe *probe)
{
	probe->ainsn.api.insn = NULL;
	return 0;
}
