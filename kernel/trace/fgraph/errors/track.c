// SPDX-License-Identifier: GPL-2.0
/*
 * The beginning and the end of a root, and what counts as an interrupt inside it.
 */
#include <linux/kallsyms.h>

#include "../types/call_site.h"
#include "track.h"

/*
 * An interrupt comes and goes through these, with interrupts off, while
 * preempt_count() does not say that it is one.
 */
static const char * const doorway_names[] = {
	"irq_enter", "irq_enter_rcu", "irq_exit", "irq_exit_rcu", "generic_handle_arch_irq",
	"preempt_count_add", "preempt_count_sub", "rcu_irq_exit_check_preempt",
	"__rcu_irq_enter_check_tick", "raw_irqentry_exit_cond_resched",
	"dynamic_irqentry_exit_cond_resched", "arm64_preempt_schedule_irq", "preempt_schedule_irq",
};

/*
 * A task is preempted through functions that cannot be traced, so what these call,
 * with interrupts off, would seem to be called by the function that was running.
 */
static const char * const switcher_names[] = { "__schedule", "__switch_to" };

/* Of those that this kernel has. */
static unsigned long doorways[ARRAY_SIZE(doorway_names)] __read_mostly;
static unsigned int nr_doorways __read_mostly;

static struct {
	unsigned long	start;
	unsigned long	size;
} switchers[ARRAY_SIZE(switcher_names)] __read_mostly;

static void find_doorways(void)
{
	unsigned long function, offset;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(doorway_names); i++) {
		function = kallsyms_lookup_name(doorway_names[i]);
		doorways[nr_doorways] = function ? ftrace_site_of(function) : 0;
		nr_doorways += !!doorways[nr_doorways];
	}

	for (i = 0; i < ARRAY_SIZE(switcher_names); i++) {
		switchers[i].start = kallsyms_lookup_name(switcher_names[i]);
		if (switchers[i].start)
			kallsyms_lookup_size_offset(switchers[i].start, &switchers[i].size,
						    &offset);
	}
}

/* Before a user first tracks errors. Under trace_types_lock. Returns 0 or -ENOMEM. */
int error_track_prepare(void)
{
	if (!nr_doorways)
		find_doorways();

	return func_types_load();
}

/* Whether a call that is made with interrupts off is part of an interrupt or a task switch. */
bool error_track_is_doorway(struct fgraph_entry *entry)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(switchers); i++) {
		if (fgraph_parent_ip(entry) - switchers[i].start < switchers[i].size)
			return true;
	}
	for (i = 0; i < nr_doorways; i++) {
		if (doorways[i] == entry->trace.func)
			return true;
	}
	return false;
}

enum track_verdict error_track_begin(struct error_track *track, struct chain_pool *pool,
				     struct fgraph_entry *entry)
{
	bool kept;

	/* It cannot fail, so it needs nothing from the pool. */
	if (func_type_of(entry->trace.func).result.kind == VALUE_VOID) {
		WRITE_ONCE(track->ignored, entry->frame);
		return TRACK_ACCEPT;
	}

	error_track_set_busy(track, true);
	track->root = entry->frame;
	track->context = interrupt_context_level();
	kept = chain_begin(pool, &track->chain);
	error_track_set_busy(track, false);

	return kept ? TRACK_KEEP : TRACK_ACCEPT;
}

/* The root has returned, or never will. */
void error_track_end(struct error_track *track, struct chain_pool *pool)
{
	chain_end(pool, &track->chain);
	track->root = 0;
	error_track_set_busy(track, false);
}
