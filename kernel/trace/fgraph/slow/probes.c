// SPDX-License-Identifier: GPL-2.0
/*
 * The tracepoints that the slow tracer listens to.
 */
#include "slow.h"

#include <trace/events/block.h>
#include <trace/events/compaction.h>
#include <trace/events/irq.h>
#include <trace/events/lock.h>
#include <trace/events/sched.h>
#include <trace/events/stall.h>
#include <trace/events/syscalls.h>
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
	PROBE(stall_throttle),
	PROBE(contention_end),
	PROBE(contention_begin),
	PROBE(stall_file_lock),
	PROBE(stall_hardirq),
	PROBE(irq_handler_exit),
	PROBE(irq_handler_entry),
	PROBE(hrtimer_expire_entry),
	PROBE(softirq_exit),
	PROBE(softirq_entry),
	PROBE_AS(mm_vmscan_direct_reclaim_end, slow_on_reclaim_end),
	PROBE_AS(mm_vmscan_direct_reclaim_begin, slow_on_reclaim_begin),
#ifdef CONFIG_MEMCG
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
	/* The NR_CALL_PROBES come last, so that a call has all the others from start to end. */
	PROBE(sys_exit),
	PROBE(sys_enter),
	PROBE(stall_fault),
};

#define NR_CALL_PROBES	3

/* Whether or not this fails, both of the functions that detach have to follow. */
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

/* Returns when none of those that were detached is running. */
static void keep_probes(struct slow_run *run, unsigned int count)
{
	while (run->nr_probes > count) {
		run->nr_probes--;
		tracepoint_probe_unregister(probes[run->nr_probes].point,
					    probes[run->nr_probes].function, run);
	}
	tracepoint_synchronize_unregister();
}

void slow_detach_call_probes(struct slow_run *run)
{
	keep_probes(run, ARRAY_SIZE(probes) - NR_CALL_PROBES);
}

void slow_detach_other_probes(struct slow_run *run)
{
	keep_probes(run, 0);
}
