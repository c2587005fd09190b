/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An instance's graph settings, and its claim to a slot of the function graph core.
 */
#ifndef _FGRAPH_GRAPH_INSTANCE_H
#define _FGRAPH_GRAPH_INSTANCE_H

#include "../bridge/buffer.h"
#include "../core/user.h"
#include "../instance/instance.h"
#include "../sites/sites.h"

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

/* function_graph's options, in addition to those in trace.h */
#define TRACE_GRAPH_PRINT_RETVAL	0x800
#define TRACE_GRAPH_PRINT_RETVAL_HEX	0x1000
#define TRACE_GRAPH_ARGS		0x2000
#define TRACE_GRAPH_RETADDR		0x4000
#define TRACE_GRAPH_ERRORS		0x8000
#define TRACE_GRAPH_THRESH_TREE		0x10000
#define TRACE_GRAPH_CHECKS		0x20000
#define TRACE_GRAPH_COMPACT		0x40000
#define TRACE_GRAPH_PRINT_RETVAL_TYPED	0x80000

/* A missfunc counts a miss under the core's own number for its reason. */
static_assert((int)TRACE_LOSS_DROPPED == FGRAPH_NR_MISSES);

/**
 * struct trace_graph - an instance's graph settings and state
 * @tr: the instance
 * @obeyed: whose @roots, @hidden, @max_depth and @thresh function_graph obeys; see follow.c
 * @roots: set_graph_function, or NULL if empty
 * @hidden: set_graph_notrace, or NULL if empty
 * @max_depth: max_graph_depth, or 0 for no limit
 * @thresh: a copy of &trace_common.thresh, which saves each call two loads
 * @flags: function_graph's options
 * @pool_kb: the size of the next @pool
 * @pool: for the error chains of the instance's tracer, while it wants them
 * @pool_details: the options whose details the calls in @pool have room for
 * @gops: function_graph as a user of the core
 * @checks: has the error sites on while function_graph runs with funcgraph-checks
 * @has_checks: @checks is registered
 * @watches_switches: funcgraph-compact's probe on sched_switch is registered
 * @checked_retfunc: the recorder's own retfunc, while that of funcgraph-checks stands in
 *
 * Callbacks read the hashes with preemption off, perhaps in idle. Writers
 * hold graph_lock and wait with synchronize_rcu_tasks_rude().
 */
struct trace_graph {
	struct trace_array		*tr;
	struct trace_graph		*obeyed;
	struct ftrace_hash __rcu	*roots;
	struct ftrace_hash __rcu	*hidden;
	unsigned int			max_depth;
	unsigned long			*thresh;
	struct tracer_flags		flags;
	unsigned int			pool_kb;
	struct chain_pool		*pool;
	u32				pool_details;
	struct fgraph_ops		gops;
	struct error_listener		checks;
	bool				has_checks;
	bool				watches_switches;
	trace_func_graph_ret_t		checked_retfunc;
};

/* Static, since boot parameters set it before there is an instance. */
extern struct trace_graph top_graph;

/* Either @graph or the top level's, so it lasts as long as @graph does. */
static __always_inline struct trace_graph *graph_obeyed(struct trace_graph *graph)
{
	return FGRAPH_BASE_SHARES_SETTINGS ? READ_ONCE(graph->obeyed) : graph;
}

/* The tracing_thresh that function_graph obeys, in nanoseconds */
static __always_inline unsigned long graph_thresh(struct trace_graph *graph)
{
	return READ_ONCE(*graph_obeyed(graph)->thresh);
}

/*
 * For an ignores_task callback: whether the pid filters leave the current task out.
 * During a switch, which has interrupts off, trace_wants_current() speaks of the next task.
 */
static inline bool graph_pid_is_ignored(struct trace_array *tr)
{
	return !raw_irqs_disabled() && !trace_wants_current(tr);
}

/* instance.c */
struct tracer_flags *trace_graph_flags(struct trace_array *tr);
int trace_graph_check_slot(struct trace_array *tr, struct tracer *tracer, unsigned int trace_flags);
int trace_graph_register(struct trace_array *tr, struct fgraph_ops *gops,
			 struct trace_array *filter_tr);

/* follow.c */
void trace_graph_follow_top(struct trace_graph *graph);
void trace_graph_point_at_roots(struct trace_graph *graph);
void trace_graph_share_option(struct trace_array *tr, u32 bit, bool set);

/* files.c */
void trace_graph_print_overwritten(struct seq_file *m, struct trace_iterator *iter);

/* pool.c */
#ifdef CONFIG_FUNCTION_GRAPH_ERRORS
struct chain_pool *trace_graph_new_pool(struct trace_array *tr, unsigned int detail_size);
void trace_graph_set_pool(struct trace_array *tr, struct chain_pool *pool);
void trace_graph_create_pool_file(struct trace_array *tr, struct dentry *dir);
#else
static inline struct chain_pool *trace_graph_new_pool(struct trace_array *tr,
						      unsigned int detail_size)
{
	return NULL;
}

static inline void trace_graph_set_pool(struct trace_array *tr, struct chain_pool *pool) { }
static inline void trace_graph_create_pool_file(struct trace_array *tr, struct dentry *dir) { }
#endif

/* ftrace.c */
#ifdef CONFIG_DYNAMIC_FTRACE
void ftrace_create_graph_filter_files(struct trace_array *tr, struct dentry *dir);
void ftrace_free_graph_filters(struct trace_graph *graph);
#else
static inline void ftrace_create_graph_filter_files(struct trace_array *tr, struct dentry *dir) { }
static inline void ftrace_free_graph_filters(struct trace_graph *graph) { }
#endif

#else /* !CONFIG_FUNCTION_GRAPH_TRACER */

static inline int trace_graph_check_slot(struct trace_array *tr, struct tracer *tracer,
					 unsigned int trace_flags)
{
	return 0;
}

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#endif /* _FGRAPH_GRAPH_INSTANCE_H */
