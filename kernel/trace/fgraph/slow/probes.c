// SPDX-License-Identifier: GPL-2.0
/*
 * The tracepoints that the slow tracer listens to.
 */
#include <linux/stall_resume.h>

#include "slow.h"

#include <trace/events/block.h>
#include <trace/events/compaction.h>
#include <trace/events/irq.h>
#include <trace/events/lock.h>
#include <trace/events/sched.h>
#include <trace/events/signal.h>
#include <trace/events/stall.h>
#include <trace/events/timer.h>
#include <trace/events/vmscan.h>

/* The type of the probe is checked, and no code is made for that. */
#define PROBE_AS(point, probe) \
	{ &__tracepoint_##point + 0 * sizeof(register_trace_##point(probe, NULL)), probe }
#define PROBE(point)	PROBE_AS(point, slow_on_##point)

/* They are attached in this order, and detached in the other. */
static const struct {
	struct tracepoint	*point;
	void			*function;
} probes[] = {
	/* This keeps each CPU's task right for the rest. */
	PROBE(sched_switch),
	PROBE(sched_waking),
	PROBE(sched_wakeup),
	PROBE(stall_limit_end),
#ifdef CONFIG_CFS_BANDWIDTH
	PROBE(stall_throttle),
#endif
#ifdef CONFIG_BLK_CGROUP
	PROBE(stall_io_max_end),
	PROBE(stall_io_max),
	PROBE(stall_io_latency),
#endif
	/* Whatever ends a call is attached before anything that can open one. */
	PROBE(stall_resume),
	PROBE(signal_generate),
	PROBE(stall_fault_end),
	PROBE(stall_call_end),
	PROBE(stall_exec),
	PROBE(stall_sleep),
	PROBE(contention_end),
	PROBE(contention_begin),
	PROBE(stall_file_lock),
#ifdef CONFIG_NET
	PROBE(stall_socket),
#endif
	PROBE(stall_hardirq),
	PROBE(irq_handler_exit),
	PROBE(irq_handler_entry),
	PROBE(hrtimer_expire_entry),
	PROBE(softirq_exit),
	PROBE(softirq_entry),
	PROBE_AS(mm_vmscan_direct_reclaim_end, slow_on_reclaim_end),
	PROBE_AS(mm_vmscan_direct_reclaim_begin, slow_on_reclaim_begin),
#ifdef CONFIG_MEMCG
	PROBE(stall_memory_high),
	PROBE_AS(mm_vmscan_memcg_reclaim_end, slow_on_reclaim_end),
	PROBE_AS(mm_vmscan_memcg_reclaim_begin, slow_on_reclaim_begin),
#endif
#ifdef CONFIG_COMPACTION
	PROBE_AS(mm_compaction_end, slow_on_compaction_end),
	PROBE_AS(mm_compaction_begin, slow_on_compaction_begin),
#endif
#ifdef CONFIG_BLOCK
	PROBE(block_bio_queue),
	PROBE(block_bio_complete),
	PROBE(block_rq_complete),
#endif
	PROBE(sched_process_exit),
	PROBE(sched_process_fork),
	PROBE(stall_fault),
};

void do_trace_stall_resume(struct pt_regs *regs)
{
	trace_stall_resume(regs);
}

/* Whether or not this fails, slow_detach_probes() has to follow. */
int slow_attach_probes(struct slow_run *run)
{
	int ret;

	for (; run->nr_probes < ARRAY_SIZE(probes); run->nr_probes++) {
		ret = tracepoint_probe_register(probes[run->nr_probes].point,
						probes[run->nr_probes].function, run);
		if (ret)
			return ret;
	}
	return 0;
}

/* Returns when none of them is running. */
void slow_detach_probes(struct slow_run *run)
{
	while (run->nr_probes) {
		run->nr_probes--;
		tracepoint_probe_unregister(probes[run->nr_probes].point,
					    probes[run->nr_probes].function, run);
	}
	tracepoint_synchronize_unregister();
}
