// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding funcgraph-compact's records. Documentation/trace/fgraph.rst has their fields.
 */
#include "compact.h"

#define KIND_OPEN	2

/* The address that a short record's offset is from, or 0 if the symbols lack it. */
u64 trace_text_start(const struct trace *trace)
{
	size_t i;

	for (i = 0; i < trace->nr_symbols; i++) {
		if (!strcmp(trace->symbols[i].name, TEXT_START_SYMBOL))
			return trace->symbols[i].address;
	}
	return 0;
}

static void decode_short(struct trace *trace, const struct record *record,
			 struct compact_call *call)
{
	const struct call_layout *layout = &trace->layout.call;

	trace->text_start = trace->text_start ?: trace_text_start(trace);
	if (!trace->text_start)
		die("%s has compact records and no address for %s. %s", trace->name,
		    TEXT_START_SYMBOL, "Record anew, after 'sysctl kernel.kptr_restrict=1'");

	call->address = trace->text_start + (int32_t)record_field(trace, record, layout->offset);
	if (trace->long_size == sizeof(u32))
		call->address = (u32)call->address;
	call->end = record->time;
	call->start = sub_or_zero(call->end, record_field(trace, record, layout->duration));
	call->entered = call->start;
}

static void decode_long(struct trace *trace, const struct record *record, struct compact_call *call)
{
	const struct call_layout *layout = &trace->layout.long_call;

	call->address = record_field(trace, record, layout->func);
	call->end = record_field(trace, record, layout->rettime);
	call->start = record_field(trace, record, layout->calltime);
	call->entered = sub_or_zero(call->start, record_field(trace, record, layout->slept));
}

/* Returns whether @record, whose stamp is as its page has it, is a compact one. */
bool compact_decode(struct trace *trace, const struct record *record, struct compact_call *call)
{
	const struct call_layout *layout = &trace->layout.call;

	if (layout->id && record->type == layout->id) {
		decode_short(trace, record, call);
	} else {
		layout = &trace->layout.long_call;
		if (!layout->id || record->type != layout->id)
			return false;
		decode_long(trace, record, call);
	}

	call->retval = record_field(trace, record, layout->retval);
	call->depth = (u8)record_field(trace, record, layout->depth);
	call->entry_flags = record_field(trace, record, layout->entry_flags);
	call->is_open = record_field(trace, record, layout->kind) == KIND_OPEN;
	return true;
}
