/* SPDX-License-Identifier: GPL-2.0 */
/*
 * function_graph's text, between reading it and handing it out as records.
 */
#ifndef FGRAPH_DAT_TEXT_H
#define FGRAPH_DAT_TEXT_H

#include "../model/calls.h"
#include "line.h"

/**
 * struct step - a line that has a call's entry, its return, or both
 * @kind: %LINE_ENTRY, %LINE_LEAF or %LINE_RETURN
 * @columns: as the line's
 * @flags: as a record's
 * @after_gap: lines may be missing before it
 * @is_cut: it has lost its beginning
 * @is_compact: as the line's
 * @has_duration: it shows one
 * @is_paired: for an entry or a return, the other is in the text too
 * @cpu: 0 if the text does not say
 * @pid: from %FIRST_UNKNOWN_PID on if the text does not say
 * @depth: its indentation, until steps_name_returns() has made a depth of that
 * @function: NULL for a bare closing brace, until it is paired
 * @result: its text, or NULL
 * @value: the result
 * @time: its stamp; after steps_place(), when the call began
 * @duration: of the call, for a paired entry too
 * @in_callees: for a paired entry, the sum over its direct callees
 */
struct step {
	u8		kind;
	u8		columns;
	u8		flags;
	bool		after_gap;
	bool		is_cut;
	bool		is_compact;
	bool		has_duration;
	bool		is_paired;
	unsigned int	cpu;
	int		pid;
	int		depth;
	struct function	*function;
	char		*result;
	u64		value;
	u64		time;
	u64		duration;
	u64		in_callees;
};

/*
 * @ends_in_gap means that lines may be missing after the last, and @has_beginning that
 * none is before the first. @has_compact is for any of funcgraph-compact's lines.
 */
struct steps {
	struct trace	*trace;
	struct step	*items;
	size_t		count;
	unsigned int	columns;
	bool		ends_in_gap;
	bool		has_beginning;
	bool		has_compact;
};

/* Each CPU's idle task is a separate one. */
static inline u64 step_task_key(const struct step *step)
{
	return step->pid ? (u64)step->pid : (step->cpu + 1ULL) << 32;
}

/* text_compact.c */
void steps_restore_entries(struct steps *steps);

/* text_times.c */
void steps_name_returns(struct steps *steps);
void steps_place(struct steps *steps);

#endif /* FGRAPH_DAT_TEXT_H */
