/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an instance has for the slow tracer.
 */
#ifndef _FGRAPH_INSTANCE_SLOW_H
#define _FGRAPH_INSTANCE_SLOW_H

#include "syscall.h"

#ifdef CONFIG_SLOW_TRACER

/* The tracer's options */
#define SLOW_OPT_LIGHT		BIT(0)
#define SLOW_OPT_WAITS		BIT(1)

/**
 * struct trace_slow - an instance's settings and state
 * @flags: the options
 * @run: NULL unless the tracer runs; changes under trace_types_lock
 */
struct trace_slow {
	struct tracer_flags	flags;
	struct slow_run		*run;
};

void trace_slow_init(struct trace_slow *slow);
void trace_slow_register_files(trace_create_files_t create);
void trace_slow_create_files(struct trace_array *tr, struct dentry *dir);

#else /* !CONFIG_SLOW_TRACER */

struct trace_slow { };

static inline void trace_slow_init(struct trace_slow *slow) { }
static inline void trace_slow_create_files(struct trace_array *tr, struct dentry *dir) { }

#endif /* CONFIG_SLOW_TRACER */

#endif /* _FGRAPH_INSTANCE_SLOW_H */
