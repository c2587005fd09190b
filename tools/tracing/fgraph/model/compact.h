/* SPDX-License-Identifier: GPL-2.0 */
/*
 * funcgraph-compact's records, and the entries that they leave out.
 */
#ifndef FGRAPH_COMPACT_H
#define FGRAPH_COMPACT_H

#include "trace.h"

/**
 * struct compact_call - what a record says of its call
 * @address: of its site
 * @entered: the local time of its entry
 * @start: the same, or later by its sleeps if the trace was made without sleep-time
 * @end: the local time of the record
 * @retval: the return register
 * @depth: as the kernel counted it
 * @entry_flags: those that an entry record would have had
 * @is_open: it has not returned; its task is leaving the CPU
 */
struct compact_call {
	u64		address;
	u64		entered;
	u64		start;
	u64		end;
	u64		retval;
	int		depth;
	unsigned int	entry_flags;
	bool		is_open;
};

/**
 * struct early_entry - a call whose entry belongs before some record
 * @next: the next inwards, before the same record
 * @rank: rises along @next
 * @call: from the call's own record, which is that one or a later one
 */
struct early_entry {
	struct early_entry	*next;
	u64			rank;
	struct compact_call	call;
};

/* compact.c */
u64 trace_text_start(const struct trace *trace);
bool compact_decode(struct trace *trace, const struct record *record, struct compact_call *call);

/* lookahead.c */
struct lookahead *lookahead_start(const struct trace *trace);
struct early_entry *lookahead_next(struct lookahead *lookahead);

#endif /* FGRAPH_COMPACT_H */
