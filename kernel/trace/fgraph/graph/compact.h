/* SPDX-License-Identifier: GPL-2.0 */
/*
 * funcgraph-compact: one record for each call, written when it returns.
 * Documentation/trace/fgraph.rst describes the records.
 */
#ifndef _FGRAPH_GRAPH_COMPACT_H
#define _FGRAPH_GRAPH_COMPACT_H

#include "graph.h"

/* A record's "kind". Tools know these numbers. */
enum graph_call_kind {
	GRAPH_CALL_LEAF,	/* it has returned, and made no call that was wanted */
	GRAPH_CALL_PARENT,	/* it has returned */
	GRAPH_CALL_OPEN,	/* its task is leaving the CPU inside it */
};

#ifdef CONFIG_FUNCTION_GRAPH_COMPACT

/* record_compact.c */
int graph_compact_watch_switches(struct trace_graph *graph);
void graph_compact_unwatch_switches(struct trace_graph *graph);

#else

static inline int graph_compact_watch_switches(struct trace_graph *graph)
{
	return 0;
}

static inline void graph_compact_unwatch_switches(struct trace_graph *graph) { }

#endif

/* record_compact.c */
extern const struct graph_recorder graph_compact_recorder;

/* text_compact.c */
enum graph_call_kind trace_graph_unpack_call(struct trace_iterator *iter,
					     struct ftrace_graph_ret *call);
void trace_graph_print_call(struct trace_seq *s, struct graph_name *names,
			    struct ftrace_graph_ret *call, enum graph_call_kind kind, u32 flags);

#endif /* _FGRAPH_GRAPH_COMPACT_H */
