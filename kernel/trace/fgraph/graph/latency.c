// SPDX-License-Identifier: GPL-2.0
/*
 * display-graph, for the irqsoff and wakeup tracers: the top level's graph
 * filters in front of their own recorders.
 */
#include "graph.h"

static int latency_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct graph_latency_ops *ops = container_of(gops, typeof(*ops), gops);
	struct fgraph_entry *entry = fgraph_entry_of(trace);
	enum graph_verdict verdict;

	verdict = graph_filter(&top_graph, graph_task_of(entry->state), trace);
	if (verdict == GRAPH_SKIP)
		return 0;

	/* Accept a root even if it was not recorded, since a latency may begin inside it. */
	if (verdict != GRAPH_HIDE && !ops->record_entry(trace) && verdict != GRAPH_ROOT)
		return 0;

	graph_task_enter(entry, verdict);
	return 1;
}

static void latency_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct graph_latency_ops *ops = container_of(gops, typeof(*ops), gops);

	if (graph_task_leave(fgraph_return_of(trace))) {
		graph_apply_sleep_time(&top_graph, trace);
		ops->record_return(trace);
	}
}

int trace_graph_latency_register(struct trace_array *tr, struct graph_latency_ops *ops)
{
	ops->gops.entryfunc = latency_entry;
	ops->gops.retfunc = latency_return;

	return trace_graph_register(tr, &ops->gops, top_graph.tr);
}

/* A call of no length, for a place that a latency tracer wants to show. */
void trace_graph_function(struct trace_array *tr, unsigned long ip, unsigned long parent_ip,
			  unsigned int trace_ctx)
{
	struct ftrace_graph_ent entry = { .func = ip };
	struct ftrace_graph_ret ret = { .func = ip };

	ret.rettime = trace_clock_local();
	ret.calltime = ret.rettime;

	__trace_graph_entry(tr, &entry, trace_ctx);
	__trace_graph_return(tr, &ret, trace_ctx);
}
