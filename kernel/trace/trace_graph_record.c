// SPDX-License-Identifier: GPL-2.0
/*
 * function_graph's plain recorder: from the core's callbacks to binary records.
 * trace_functions_graph.c turns those into text.
 */
#include <linux/hardirq.h>

#include "trace_graph.h"

/* Returns whether the record was written. @detail can be NULL. */
bool trace_graph_write_entry(struct trace_array *tr, struct ftrace_graph_ent *trace,
			     const struct graph_detail *detail, unsigned int trace_ctx)
{
	struct trace_buffer *buffer = READ_ONCE(tr->array_buffer.buffer);
	unsigned int size = detail ? detail->size : 0;
	struct ftrace_graph_ent_entry *record;
	struct ring_buffer_event *event;

	event = trace_buffer_lock_reserve(buffer, TRACE_GRAPH_ENT, sizeof(*record) + size,
					  trace_ctx);
	if (unlikely(!event))
		return false;

	record = ring_buffer_event_data(event);
	record->graph_ent = *trace;
	if (size)
		memcpy((void *)record + sizeof(*record), detail, size);
	trace_buffer_unlock_commit_nostack(buffer, event);
	return true;
}

int __trace_graph_entry(struct trace_array *tr, struct ftrace_graph_ent *trace,
			unsigned int trace_ctx)
{
	return trace_graph_write_entry(tr, trace, NULL, trace_ctx);
}

int __trace_graph_return(struct trace_array *tr, struct ftrace_graph_ret *trace,
			 unsigned int trace_ctx)
{
	struct trace_buffer *buffer = READ_ONCE(tr->array_buffer.buffer);
	struct ftrace_graph_ret_entry *record;
	struct ring_buffer_event *event;

	event = trace_buffer_lock_reserve(buffer, TRACE_GRAPH_RET, sizeof(*record), trace_ctx);
	if (unlikely(!event))
		return 0;

	record = ring_buffer_event_data(event);
	record->ret = *trace;
	trace_buffer_unlock_commit_nostack(buffer, event);
	return 1;
}

/* Add one to a line of graph_stats. A call that nobody wanted just now is not a loss. */
void trace_graph_count(struct trace_array *tr, int stat)
{
	if (ring_buffer_record_is_on(tr->array_buffer.buffer) && !graph_cpu_disabled(tr))
		this_cpu_inc(tr->graph->stats->count[stat]);
}

static noinline bool graph_write_detailed(struct trace_graph *graph, struct fgraph_entry *entry)
{
	union graph_detail_buffer detail;

	graph_detail_take(&detail.head, entry, READ_ONCE(graph->flags.val));
	fgraph_set_accepted(entry, true);
	return trace_graph_write_entry(graph->tr, &entry->trace, &detail.head,
				       tracing_gen_ctx_dec());
}

/* Returns whether the record was written. */
static __always_inline bool graph_write_entry(struct trace_array *tr, struct fgraph_entry *entry)
{
	struct trace_buffer *buffer = READ_ONCE(tr->array_buffer.buffer);
	unsigned int trace_ctx = tracing_gen_ctx_dec();
	u64 now = fgraph_calltime(entry);
	struct ftrace_graph_ent_entry *record;

	/* An interrupt that is recorded after this entry is inside it. */
	fgraph_set_accepted(entry, true);
	record = graph_fast_reserve(buffer, TRACE_GRAPH_ENT, sizeof(*record), trace_ctx, now);
	if (unlikely(!record))
		return __trace_graph_entry(tr, &entry->trace, trace_ctx);

	record->graph_ent = entry->trace;
	ring_buffer_fast_commit(buffer);
	return true;
}

static __always_inline bool graph_write_return(struct trace_array *tr,
					       struct ftrace_graph_ret *trace)
{
	struct trace_buffer *buffer = READ_ONCE(tr->array_buffer.buffer);
	unsigned int trace_ctx = tracing_gen_ctx_dec();
	struct ftrace_graph_ret_entry *record;

	record = graph_fast_reserve(buffer, TRACE_GRAPH_RET, sizeof(*record), trace_ctx,
				    trace->rettime);
	if (unlikely(!record))
		return __trace_graph_return(tr, trace, trace_ctx);

	record->ret = *trace;
	ring_buffer_fast_commit(buffer);
	return true;
}

int trace_graph_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct fgraph_entry *entry = fgraph_entry_of(trace);
	struct trace_graph *graph = gops->private;
	struct trace_array *tr = graph->tr;
	enum graph_verdict verdict;
	bool written;

	verdict = graph_judge(graph, graph_task_of(entry->state), trace, false);
	if (verdict == GRAPH_SKIP)
		return 0;

	/* With a threshold, only the returns of slow calls are written. */
	if (verdict != GRAPH_HIDE && !READ_ONCE(*graph->thresh)) {
		if (unlikely(graph_cpu_disabled(tr)))
			return 0;

		if (unlikely(graph->flags.val & TRACE_GRAPH_DETAILS))
			written = graph_write_detailed(graph, entry);
		else
			written = graph_write_entry(tr, entry);

		if (unlikely(!written)) {
			fgraph_set_accepted(entry, false);
			trace_graph_count(tr, GRAPH_STAT_DROPPED);
			return 0;
		}
	}

	graph_task_enter(entry, verdict);
	return 1;
}

void trace_graph_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct trace_graph *graph = gops->private;
	struct trace_array *tr = graph->tr;

	if (!graph_task_leave(fgraph_return_of(trace)))
		return;

	graph_apply_sleep_time(graph, trace);
	if (trace->rettime - trace->calltime < READ_ONCE(*graph->thresh))
		return;

	if (unlikely(graph_cpu_disabled(tr)))
		return;

	if (unlikely(!graph_write_return(tr, trace)))
		trace_graph_count(tr, GRAPH_STAT_DROPPED);
}

void trace_graph_miss(struct ftrace_graph_ent *trace, enum fgraph_miss why,
		      struct fgraph_ops *gops)
{
	struct fgraph_task_state *state = fgraph_entry_of(trace)->state;
	struct trace_graph *graph = gops->private;
	struct graph_task outside = { };
	enum graph_verdict verdict;

	verdict = graph_judge(graph, state ? graph_task_of(state) : &outside, trace, false);
	if (verdict == GRAPH_RECORD || verdict == GRAPH_ROOT)
		trace_graph_count(graph->tr, why);
}

const struct graph_recorder graph_plain_recorder = {
	.entryfunc	= trace_graph_entry,
	.retfunc	= trace_graph_return,
};
