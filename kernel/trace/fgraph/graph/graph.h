/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The function_graph tracer: which calls it wants, its recorders and its text.
 * The tracing code in kernel/trace/ includes this file.
 */
#ifndef _FGRAPH_GRAPH_H
#define _FGRAPH_GRAPH_H

#include "detail.h"
#include "instance.h"

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

#define TRACE_GRAPH_DETAILS		(TRACE_GRAPH_ARGS | TRACE_GRAPH_RETADDR)
#define TRACE_GRAPH_SHOWS_RETVAL	(TRACE_GRAPH_PRINT_RETVAL | TRACE_GRAPH_ERRORS | \
					 TRACE_GRAPH_CHECKS)
#define TRACE_GRAPH_TYPED_RETVAL	(TRACE_GRAPH_PRINT_RETVAL_TYPED | TRACE_GRAPH_ERRORS | \
					 TRACE_GRAPH_CHECKS)

/**
 * struct graph_task - where a task is, in a user's &fgraph_task_state.data
 * @root: the frame of the set_graph_function hit that it is inside, or 0
 * @hidden: the frame of the set_graph_notrace hit that it is inside, or 0
 * @root_in_irq: @root was called by a hard interrupt
 *
 * These are frames and not depths: an interrupt can see the same depth as the
 * call that it lands in, and its return would be taken for that call's.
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

	/* A max_depth of 0 means no limit: subtracting 1 makes it the largest number. */
	if (trace->depth > READ_ONCE(graph->max_depth) - 1)
		return GRAPH_SKIP;

	hash = rcu_dereference_raw(graph->roots);
	if (!hash || task->root)
		return GRAPH_RECORD;

	return graph_hash_has(hash, trace->func) ? GRAPH_ROOT : GRAPH_SKIP;
}

/* The same with the pid filters, and with funcgraph-irqs unless @with_irqs. */
static __always_inline enum graph_verdict
graph_check_call(struct trace_graph *graph, struct graph_task *task, struct ftrace_graph_ent *trace,
		 bool with_irqs)
{
	enum graph_verdict verdict;

	if (!trace_wants_current(graph->tr))
		return GRAPH_SKIP;

	verdict = graph_filter(graph_obeyed(graph), task, trace);

	/* Keep a root in an interrupt even without funcgraph-irqs: it was asked for by name. */
	if (unlikely(!(graph->flags.val & TRACE_GRAPH_PRINT_IRQS)) && in_hardirq() && !with_irqs &&
	    verdict == GRAPH_RECORD && !task->root_in_irq)
		return GRAPH_SKIP;

	return verdict;
}

/* Whether the filters of graph_check_call() let any call of this task through, here. */
static __always_inline bool graph_passes_all(struct trace_graph *graph, struct graph_task *task)
{
	struct trace_graph *obeyed = graph_obeyed(graph);

	return !(task->hidden | READ_ONCE(obeyed->max_depth) |
		 (unsigned long)rcu_access_pointer(obeyed->hidden)) &&
	       (!rcu_access_pointer(obeyed->roots) || task->root) &&
	       trace_wants_current(graph->tr);
}

/* For a call that the user is about to accept. */
static __always_inline void graph_task_enter(struct fgraph_entry *entry, enum graph_verdict verdict)
{
	struct graph_task *task = graph_task_of(entry->state);

	if (verdict == GRAPH_HIDE) {
		WRITE_ONCE(task->hidden, entry->frame);
	} else if (verdict == GRAPH_ROOT) {
		/* Set @root first: until then an interrupt can be a root, and clear the flag. */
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

/**
 * struct graph_latency_ops - a latency tracer's display-graph
 * @record_entry: records an entry that the top level's graph filters let
 *	through; returns non-zero if it did
 * @record_return: records a return
 * @gops: the tracer sets only its name
 */
struct graph_latency_ops {
	int			(*record_entry)(struct ftrace_graph_ent *trace);
	void			(*record_return)(struct ftrace_graph_ret *trace);
	struct fgraph_ops	gops;
};

/**
 * struct graph_recorder - one of the ways in which function_graph records
 * @entryfunc: as in &struct fgraph_ops
 * @retfunc: as in &struct fgraph_ops
 * @abandonfunc: as in &struct fgraph_ops
 *
 * Each keeps a &struct graph_task at the start of a task's state.
 */
struct graph_recorder {
	trace_func_graph_ent_t	entryfunc;
	trace_func_graph_ret_t	retfunc;
	void			(*abandonfunc)(struct fgraph_task_state *state,
					       struct fgraph_ops *gops);
};

extern const struct graph_recorder graph_plain_recorder;	/* record.c */
extern const struct graph_recorder graph_tree_recorder;		/* record_tree.c */
extern const struct graph_recorder graph_errors_recorder;	/* record_errors.c */
extern const struct graph_recorder graph_detailed_errors_recorder;

/* record.c */
bool trace_graph_write_entry(struct trace_array *tr, struct ftrace_graph_ent *trace,
			     const struct graph_detail *detail, unsigned int trace_ctx);
bool trace_graph_ignores_task(struct fgraph_ops *gops);
void trace_graph_miss(struct ftrace_graph_ent *trace, enum fgraph_miss why,
		      struct fgraph_ops *gops);

/* record_checks.c */
void graph_checks_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops);
void graph_write_chain_checks(struct trace_graph *graph, struct error_chain *chain,
			      unsigned long root, int error);

/* control.c */
int trace_graph_set_flag(struct trace_array *tr, u32 old, u32 bit, int set);
int trace_graph_start(struct trace_array *tr);
void trace_graph_stop(struct trace_array *tr);

/* latency.c */
int trace_graph_latency_register(struct trace_array *tr, struct graph_latency_ops *ops);

/*
 * As trace_seq_putmem(), for @len bytes of a @text that has at least @size. With a
 * constant @size the copy is a few moves. What it puts past @len is not counted.
 */
static __always_inline void trace_graph_put(struct trace_seq *s, const char *text,
					    unsigned int len, unsigned int size)
{
	size_t used = s->seq.len;

	if (likely(!s->full && used + size <= s->seq.size)) {
		memcpy(s->buffer + used, text, size);
		s->seq.len = used + len;
	} else {
		trace_seq_putmem(s, text, len);
	}
}

#define trace_graph_print_literal(s, text) \
	trace_graph_put(s, text, sizeof(text) - 1, sizeof(text) - 1)

/* text.c */
struct graph_name;
struct graph_name *trace_graph_alloc_names(gfp_t gfp);
void trace_graph_print_name(struct trace_seq *s, struct graph_name *names, unsigned long site);
void trace_graph_print_spaces(struct trace_seq *s, int count);
void trace_graph_print_cpu(struct trace_seq *s, int cpu, int width);

/* text_value.c */
void trace_graph_print_retval(struct trace_seq *s, struct ftrace_graph_ret *trace,
			      u32 flags, bool leaf);
void trace_graph_print_args(struct trace_seq *s, unsigned long site,
			    const struct graph_detail *detail);
void trace_graph_print_caller(struct trace_seq *s, const struct graph_detail *detail);
void trace_graph_save_detail(union graph_detail_buffer *to, struct trace_iterator *iter);

#else /* !CONFIG_FUNCTION_GRAPH_TRACER */

struct graph_latency_ops;

/* A macro, since there is no struct to point to. */
#define trace_graph_latency_register(tr, ops)	({ -ENODEV; })

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#endif /* _FGRAPH_GRAPH_H */
