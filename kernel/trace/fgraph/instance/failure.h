/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an instance has for the failure tracer.
 */
#ifndef _FGRAPH_INSTANCE_FAILURE_H
#define _FGRAPH_INSTANCE_FAILURE_H

#include <linux/fgraph.h>

#include "../../trace.h"
#include "../errors/sites.h"

#ifdef CONFIG_FAILURE_TRACER

/* The tracer's options */
#define FAILURE_OPT_LIGHT	BIT(0)
#define FAILURE_OPT_ROUTINE	BIT(1)
#define FAILURE_OPT_TREE	BIT(2)
#define FAILURE_OPT_CHECKS	BIT(3)

/**
 * struct trace_failure - an instance's settings and state
 * @flags: the options
 * @light: the tracer was started with failure-light
 * @checks: it was started with failure-checks, so @listener is registered
 * @cpus: room to put records together in; NULL unless the tracer runs
 * @listener: the tracer as a listener to the error sites
 * @gops: the tracer as a user of the graph core, unless @light
 */
struct trace_failure {
	struct tracer_flags			flags;
	bool					light;
	bool					checks;
	struct failure_cpu __percpu		*cpus;
	struct error_listener			listener;
	struct fgraph_ops			gops;
};

void trace_failure_init(struct trace_failure *failure);
bool trace_failure_is_light(struct trace_array *tr, struct tracer *tracer);

#else /* !CONFIG_FAILURE_TRACER */

struct trace_failure { };

static inline void trace_failure_init(struct trace_failure *failure) { }

static inline bool trace_failure_is_light(struct trace_array *tr, struct tracer *tracer)
{
	return false;
}

#endif /* CONFIG_FAILURE_TRACER */

#endif /* _FGRAPH_INSTANCE_FAILURE_H */
