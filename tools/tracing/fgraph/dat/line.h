/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One line of function_graph's text.
 */
#ifndef FGRAPH_DAT_LINE_H
#define FGRAPH_DAT_LINE_H

#include "../model/trace.h"

enum line_kind {
	LINE_OTHER,		/* no part of a trace, or not understood */
	LINE_REMARK,		/* a part that says nothing of calls */
	LINE_ENTRY,
	LINE_LEAF,
	LINE_RETURN,
	LINE_SWITCH,		/* another task is on the CPU from here on */
	LINE_LOSS,
	LINE_INTERRUPT,		/* the arrow before an interrupt's first call */
};

/* The columns that a line can have */
#define COLUMN_STAMP	0x1
#define COLUMN_CPU	0x2
#define COLUMN_TASK	0x4
#define COLUMN_DURATION	0x8
#define COLUMN_FLAGS	0x10
#define ALL_COLUMNS	0x1f

struct line_task {
	const char	*comm;
	int		pid;
};

/**
 * struct line - what a line says. The strings point into it.
 * @kind: of line
 * @is_compact: a return that had no opening line, or an entry that is written late: "still in"
 * @columns: those that it has; a duration's may be empty
 * @stamp: in nanoseconds
 * @cpu: 0 without that column
 * @task: for a switch, the one that comes
 * @previous: for a switch, the one that goes
 * @flags: as a record's
 * @has_duration: that column is not empty
 * @duration: in nanoseconds
 * @margin: the spaces before the columns
 * @width: of the columns, with @margin
 * @indent: the spaces after them
 * @name: the function's; NULL for a bare closing brace
 * @value: the result, or NULL
 * @lost: for a loss, the number of records; 0 if it is not known
 */
struct line {
	enum line_kind		kind;
	bool			is_compact;
	unsigned int		columns;
	u64			stamp;
	unsigned int		cpu;
	struct line_task	task;
	struct line_task	previous;
	unsigned int		flags;
	bool			has_duration;
	u64			duration;
	unsigned int		margin;
	unsigned int		width;
	unsigned int		indent;
	const char		*name;
	const char		*value;
	u64			lost;
};

char *line_clean(const char *bytes);
void line_parse(struct line *line, char *text);

#endif /* FGRAPH_DAT_LINE_H */
