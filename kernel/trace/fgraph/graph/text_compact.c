// SPDX-License-Identifier: GPL-2.0
/*
 * The text of funcgraph-compact's records.
 */
#include <linux/sched.h>
#include <asm/sections.h>

#include "compact.h"

/* Fill in @call from the record at hand, which is of either size. */
enum graph_call_kind trace_graph_unpack_call(struct trace_iterator *iter,
					     struct ftrace_graph_ret *call)
{
	const struct ftrace_graph_long_call_entry *whole = (void *)iter->ent;
	const struct ftrace_graph_call_entry *record = (void *)iter->ent;

	if (iter->ent->type == TRACE_GRAPH_LONG_CALL) {
		*call = (struct ftrace_graph_ret){
			.func		= whole->func,
			.depth		= whole->depth,
			.overrun	= whole->overrun,
			.calltime	= whole->calltime,
			.rettime	= whole->rettime,
			.retval		= whole->retval,
		};
		return whole->kind;
	}

	*call = (struct ftrace_graph_ret){
		.func		= (unsigned long)_stext + record->offset,
		.depth		= record->depth,
		.calltime	= iter->ts - record->duration,
		.rettime	= iter->ts,
		.retval		= record->retval,
	};
	return record->kind;
}

/* The line from its indentation on. @names can be NULL. */
void trace_graph_print_call(struct trace_seq *s, struct graph_name *names,
			    struct ftrace_graph_ret *call, enum graph_call_kind kind, u32 flags)
{
	/* Neither looks like a default line, so a reader can tell that no entry is lost. */
	if (kind == GRAPH_CALL_OPEN)
		trace_graph_print_literal(s, "still in ");
	else if (kind == GRAPH_CALL_PARENT)
		trace_graph_print_literal(s, "} ");

	trace_graph_print_name(s, names, call->func);
	if (kind == GRAPH_CALL_OPEN) {
		trace_graph_print_literal(s, "()\n");
		return;
	}

	trace_graph_print_literal(s, "();");
	if (flags & TRACE_GRAPH_SHOWS_RETVAL)
		trace_graph_print_retval(s, call, flags, true);
	trace_graph_print_literal(s, "\n");

	if (kind != GRAPH_CALL_LEAF && (flags & TRACE_GRAPH_PRINT_OVERRUN))
		trace_seq_printf(s, " (Overruns: %u)\n", call->overrun);
}
