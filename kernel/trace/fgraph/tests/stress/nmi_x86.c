// SPDX-License-Identifier: GPL-2.0
/*
 * NMIs that make calls. An emulator has no performance counters to raise them,
 * so a timer on each CPU sends them to the others, wherever those may be.
 */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/nmi.h>
#include <asm/apic.h>

#include "stress.h"

#define NMI_PERIOD_NS	(3 * NSEC_PER_MSEC)

static DEFINE_PER_CPU(struct hrtimer, nmi_timer);
static bool nmis_are_on;

static int take_nmi(unsigned int type, struct pt_regs *regs)
{
	probe_interrupt();
	return NMI_HANDLED;
}

static enum hrtimer_restart send_nmis(struct hrtimer *timer)
{
	apic->send_IPI_mask_allbutself(cpu_online_mask, NMI_VECTOR);
	hrtimer_forward_now(timer, NMI_PERIOD_NS);
	return HRTIMER_RESTART;
}

static void start_sending(void *unused)
{
	hrtimer_start(this_cpu_ptr(&nmi_timer), NMI_PERIOD_NS, HRTIMER_MODE_REL_PINNED_HARD);
}

void stress_nmi_stop(void)
{
	int cpu;

	if (!nmis_are_on)
		return;

	for_each_possible_cpu(cpu)
		hrtimer_cancel(per_cpu_ptr(&nmi_timer, cpu));
	/* One that is still on its way would be taken for a fault of the hardware's. */
	msleep(200);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	nmis_are_on = false;
}

static int set_nmis(unsigned int on)
{
	struct hrtimer *timer;
	int cpu, ret;

	stress_nmi_stop();
	if (!on)
		return 0;
	if (!apic->send_IPI_mask_allbutself)
		return -EOPNOTSUPP;

	ret = register_nmi_handler(NMI_LOCAL, take_nmi, 0, KBUILD_MODNAME);
	if (ret)
		return ret;

	for_each_possible_cpu(cpu) {
		timer = per_cpu_ptr(&nmi_timer, cpu);
		hrtimer_init(timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
		timer->function = send_nmis;
	}
	nmis_are_on = true;
	on_each_cpu(start_sending, NULL, true);
	return 0;
}

STRESS_COMMAND(nmi, set_nmis);
