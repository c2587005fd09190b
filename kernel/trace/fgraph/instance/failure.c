// SPDX-License-Identifier: GPL-2.0
/*
 * An instance's settings for the failure tracer, which exist whether or not that
 * tracer runs.
 */
#include "instance.h"

static struct tracer_opt failure_opts[] = {
	{ .name = "failure-light", .bit = FAILURE_OPT_LIGHT },
	{ .name = "failure-routine", .bit = FAILURE_OPT_ROUTINE },
	{ .name = "failure-tree", .bit = FAILURE_OPT_TREE },
#ifdef CONFIG_ERROR_SITES
	{ .name = "failure-checks", .bit = FAILURE_OPT_CHECKS },
#endif
	{ }
};

/* @failure is zeroed. */
void trace_failure_init(struct trace_failure *failure)
{
	failure->flags.val = IS_ENABLED(CONFIG_ERROR_SITES) ? FAILURE_OPT_CHECKS : 0;
	failure->flags.opts = failure_opts;
	failure->gops.name = "failure";
}

/* Whether @tracer is the failure tracer, and is set to hook no function in @tr. */
bool trace_failure_is_light(struct trace_array *tr, struct tracer *tracer)
{
	return tracer->flags == &top_graph.failure.flags &&
	       (tr->graph->failure.flags.val & FAILURE_OPT_LIGHT);
}
