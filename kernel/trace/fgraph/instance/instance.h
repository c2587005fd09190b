/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an instance has for graph tracing, and which calls it wants.
 */
#ifndef _KERNEL_TRACE_GRAPH_H
#define _KERNEL_TRACE_GRAPH_H

#include "../../ring_buffer_fast.h"
#include "../../trace.h"
#include "../core/internal.h"
#include "../graph/detail.h"
#include "errors.h"
#include "syscall.h"

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

/* Beside those in trace.h */
#define TRACE_GRAPH_PRINT_RETVAL	0x800
#define TRACE_GRAPH_PRINT_RETVAL_HEX	0x1000
#define TRACE_GRAPH_ARGS		0x2000
#define TRACE_GRAPH_RETADDR		0x4000
#define TRACE_GRAPH_ERRORS		0x8000
#define TRACE_GRAPH_THRESH_TREE		0x10000

#define TRACE_GRAPH_DETAILS		(TRACE_GRAPH_ARGS | TRACE_GRAPH_RETADDR)
#define TRACE_GRAPH_SHOWS_RETVAL	(TRACE_GRAPH_PRINT_RETVAL | TRACE_GRAPH_ERRORS)

/* The lines of graph_stats: the core's reasons for a miss, and ours. */
enum {
	GRAPH_STAT_DROPPED = FGRAPH_NR_MISSES,
	GRAPH_STAT_CHAIN_LOST,
	GRAPH_NR_STATS
};

struct graph_stats {
	unsigned long	count[GRAPH_NR_STATS];
};

/**
 * struct trace_graph - an instance's graph settings and state
 * @tr: the instance
 * @roots: set_graph_function, or NULL if empty
 * @hidden: set_graph_notrace, or NULL if empty
 * @max_depth: max_graph_depth, or 0 for no limit
 * @thresh: tracing_thresh, in nanoseconds: @own_thresh, or the global
 * @own_thresh: unused at the top level
 * @flags: function_graph's options
 * @pool_details: those that the calls in @errors's pool have room for
 * @stats: graph_stats
 * @gops: function_graph as a user of the core
 * @syscall: the other tracer that is one
 * @errors: for either
 *
 * Callbacks read the hashes with preemption off, perhaps in idle. Writers
 * hold graph_lock and wait with synchronize_rcu_tasks_rude().
 */
struct trace_graph {
	struct trace_array		*tr;
	struct ftrace_hash __rcu	*roots;
	struct ftrace_hash __rcu	*hidden;
	unsigned int			max_depth;
	unsigned long			*thresh;
	unsigned long			own_thresh;
	struct tracer_flags		flags;
	u32				pool_details;
	struct graph_stats __percpu	*stats;
	struct fgraph_ops		gops;
	struct trace_syscall		syscall;
	struct trace_errors		errors;
};

/* Static, since boot parameters set it before there is an instance. */
extern struct trace_graph top_graph;

/**
 * struct graph_task - where a task is, in a user's &fgraph_task_state.data
 * @root: the frame of the set_graph_function hit that it is inside, or 0
 * @hidden: the frame of the set_graph_notrace hit that it is inside, or 0
 * @root_in_irq: @root was called by a hard interrupt
 *
 * Frames, since an interrupt can see the same depth as the call it lands in.
 */
struct graph_task {
	u16	root;
	u16	hidden;
	bool	root_in_irq;
};

enum graph_verdict {
	GRAPH_SKIP,	/* decline the call */
	GRAPH_HIDE,	/* accept it, to learn when to resume; record nothing */
	GRAPH_ROOT,	/* record it and what it calls */
	GRAPH_RECORD,
};

static __always_inline struct graph_task *graph_task_of(struct fgraph_task_state *state)
{
	BUILD_BUG_ON(sizeof(struct graph_task) > sizeof(state->data));
	return (struct graph_task *)state->data;
}

static __always_inline bool graph_hash_has(struct ftrace_hash *hash, unsigned long func)
{
	return IS_ENABLED(CONFIG_DYNAMIC_FTRACE) && ftrace_lookup_ip(hash, func);
}

/* What set_graph_function, set_graph_notrace and max_graph_depth say of a call. */
static __always_inline enum graph_verdict
graph_filter(struct trace_graph *graph, struct graph_task *task, struct ftrace_graph_ent *trace)
{
	struct ftrace_hash *hash;

	if (unlikely(task->hidden))
		return GRAPH_SKIP;

	hash = rcu_dereference_raw(graph->hidden);
	if (unlikely(hash) && graph_hash_has(hash, trace->func))
		return GRAPH_HIDE;

	/* No limit, 0, wraps to the largest. */
	if (trace->depth > READ_ONCE(graph->max_depth) - 1)
		return GRAPH_SKIP;

	hash = rcu_dereference_raw(graph->roots);
	if (!hash || task->root)
		return GRAPH_RECORD;

	return graph_hash_has(hash, trace->func) ? GRAPH_ROOT : GRAPH_SKIP;
}

/* The same with the pid filters, and with funcgraph-irqs unless @with_irqs. */
static __always_inline enum graph_verdict
graph_judge(struct trace_graph *graph, struct graph_task *task, struct ftrace_graph_ent *trace,
	    bool with_irqs)
{
	enum graph_verdict verdict;

	if (!ftrace_trace_task(graph->tr))
		return GRAPH_SKIP;

	verdict = graph_filter(graph, task, trace);

	/* A root that an interrupt calls was asked for by name. */
	if (unlikely(!(graph->flags.val & TRACE_GRAPH_PRINT_IRQS)) && in_hardirq() && !with_irqs &&
	    verdict == GRAPH_RECORD && !task->root_in_irq)
		return GRAPH_SKIP;

	return verdict;
}

/* Whether the filters of graph_judge() let any call of this task through, here. */
static __always_inline bool graph_passes_all(struct trace_graph *graph, struct graph_task *task)
{
	return !(task->hidden | READ_ONCE(graph->max_depth) |
		 (unsigned long)rcu_access_pointer(graph->hidden)) &&
	       (!rcu_access_pointer(graph->roots) || task->root) && ftrace_trace_task(graph->tr);
}

/* For a call that the user is about to accept. */
static __always_inline void graph_task_enter(struct fgraph_entry *entry, enum graph_verdict verdict)
{
	struct graph_task *task = graph_task_of(entry->state);

	if (verdict == GRAPH_HIDE) {
		WRITE_ONCE(task->hidden, entry->frame);
	} else if (verdict == GRAPH_ROOT) {
		/* In this order: until @root is set, an interrupt can be a root too. */
		WRITE_ONCE(task->root, entry->frame);
		WRITE_ONCE(task->root_in_irq, in_hardirq());
	}
}

/* Returns whether the return is one to record. */
static __always_inline bool graph_task_leave(struct fgraph_return *ret)
{
	struct graph_task *task = graph_task_of(ret->state);

	if (unlikely(task->hidden == ret->frame)) {
		WRITE_ONCE(task->hidden, 0);
		return false;
	}
	if (task->root == ret->frame) {
		WRITE_ONCE(task->root_in_irq, false);
		WRITE_ONCE(task->root, 0);
	}
	return true;
}

static __always_inline void graph_apply_sleep_time(struct trace_graph *graph,
						   struct ftrace_graph_ret *trace)
{
	if (unlikely(!(graph->flags.val & TRACE_GRAPH_SLEEP_TIME)))
		fgraph_exclude_sleep(trace);
}

/* For callbacks. NULL means that trace_buffer_lock_reserve() has to do it. */
static __always_inline void *graph_fast_reserve(struct trace_buffer *buffer, int type,
						unsigned int size, unsigned int trace_ctx, u64 now)
{
	struct trace_entry *entry = ring_buffer_fast_reserve(buffer, size, now);

	if (likely(entry)) {
		tracing_generic_entry_update(entry, type, trace_ctx);
		__this_cpu_write(trace_taskinfo_save, true);
	}
	return entry;
}

/* By tracing_cpumask, or for a dump. */
static __always_inline bool graph_cpu_disabled(struct trace_array *tr)
{
	return raw_cpu_read(tr->array_buffer.data->disabled.counter);
}

/**
 * struct graph_latency_ops - a latency tracer's display-graph
 * @record_entry: records an entry that the top level's graph filters let
 *	through; returns non-zero if it did
 * @record_return: records a return
 * @gops: set its name only
 */
struct graph_latency_ops {
	int			(*record_entry)(struct ftrace_graph_ent *trace);
	void			(*record_return)(struct ftrace_graph_ret *trace);
	struct fgraph_ops	gops;
};

/**
 * struct graph_recorder - one of the ways in which function_graph records
 * @entryfunc: as in &struct fgraph_ops
 * @retfunc: likewise
 * @abandonfunc: likewise
 *
 * Each keeps a &struct graph_task at the start of a task's state.
 */
struct graph_recorder {
	trace_func_graph_ent_t	entryfunc;
	trace_func_graph_ret_t	retfunc;
	void			(*abandonfunc)(struct fgraph_task_state *state,
					       struct fgraph_ops *gops);
};

extern const struct graph_recorder graph_plain_recorder;	/* trace_graph_record.c */
extern const struct graph_recorder graph_tree_recorder;		/* trace_graph_tree.c */
extern const struct graph_recorder graph_errors_recorder;	/* trace_graph_errors.c */
extern const struct graph_recorder graph_detailed_errors_recorder;

/* trace_graph_instance.c */
void trace_graph_init_top(struct trace_array *tr);
int trace_graph_alloc(struct trace_array *tr);
void trace_graph_free(struct trace_array *tr);
struct tracer_flags *trace_graph_flags(struct trace_array *tr);
int trace_graph_check_slot(struct trace_array *tr, struct tracer *tracer, unsigned int trace_flags);
int trace_graph_register(struct trace_array *tr, struct fgraph_ops *gops,
			 struct trace_array *filter_tr);

/* trace_graph_record.c */
void trace_graph_count(struct trace_array *tr, int stat);
bool trace_graph_write_entry(struct trace_array *tr, struct ftrace_graph_ent *trace,
			     const struct graph_detail *detail, unsigned int trace_ctx);
bool trace_graph_wants(unsigned long func, struct fgraph_ops *gops);
void trace_graph_miss(struct ftrace_graph_ent *trace, enum fgraph_miss why,
		      struct fgraph_ops *gops);

/* trace_graph_control.c */
int trace_graph_set_flag(struct trace_array *tr, u32 old, u32 bit, int set);
int trace_graph_start(struct trace_array *tr);
void trace_graph_stop(struct trace_array *tr);

/* trace_graph_latency.c */
int trace_graph_latency_register(struct trace_array *tr, struct graph_latency_ops *ops);

/* trace_graph_files.c */
void trace_graph_create_files(struct trace_array *tr, struct dentry *dir);
void trace_graph_clear_stats(struct array_buffer *buf, int cpu);
void trace_graph_print_losses(struct seq_file *m, struct trace_array *tr);
void trace_graph_print_overwritten(struct seq_file *m, struct trace_iterator *iter);

/* ftrace.c */
#ifdef CONFIG_DYNAMIC_FTRACE
void ftrace_create_graph_filter_files(struct trace_array *tr, struct dentry *dir);
void ftrace_free_graph_filters(struct trace_graph *graph);
#else
static inline void ftrace_create_graph_filter_files(struct trace_array *tr, struct dentry *dir) { }
static inline void ftrace_free_graph_filters(struct trace_graph *graph) { }
#endif

/* trace_graph_text.c */
#define trace_graph_print_literal(s, text)	trace_seq_putmem(s, text, sizeof(text) - 1)
struct graph_name;
struct graph_name *trace_graph_alloc_names(gfp_t gfp);
void trace_graph_print_name(struct trace_seq *s, struct graph_name *names, unsigned long site);
void trace_graph_print_spaces(struct trace_seq *s, int count);
void trace_graph_print_cpu(struct trace_seq *s, int cpu, int width);

/* trace_graph_value.c */
void trace_graph_print_retval(struct trace_seq *s, struct ftrace_graph_ret *trace,
			      u32 flags, bool leaf);
void trace_graph_print_args(struct trace_seq *s, unsigned long site,
			    const struct graph_detail *detail);
void trace_graph_print_caller(struct trace_seq *s, const struct graph_detail *detail);
void trace_graph_save_detail(union graph_detail_buffer *to, struct trace_iterator *iter);

#else /* !CONFIG_FUNCTION_GRAPH_TRACER */

struct graph_latency_ops;

static inline void trace_graph_init_top(struct trace_array *tr) { }
static inline void trace_graph_free(struct trace_array *tr) { }
static inline void trace_graph_create_files(struct trace_array *tr, struct dentry *dir) { }
static inline void trace_graph_clear_stats(struct array_buffer *buf, int cpu) { }

static inline int trace_graph_alloc(struct trace_array *tr)
{
	return 0;
}

static inline int trace_graph_check_slot(struct trace_array *tr, struct tracer *tracer,
					 unsigned int trace_flags)
{
	return 0;
}

/* A macro, since there is no struct to point to. */
#define trace_graph_latency_register(tr, ops)	({ -ENODEV; })

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#endif /* _KERNEL_TRACE_GRAPH_H */
