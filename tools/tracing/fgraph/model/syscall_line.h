/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A line of the syscall tracer's text. Only the kernel can decode a call's arguments, so
 * fgraph trace reads that and not the records.
 */
#ifndef FGRAPH_SYSCALL_LINE_H
#define FGRAPH_SYSCALL_LINE_H

#include "../util/util.h"

#define SYSCALL_NAME_SIZE	64

enum syscall_line_kind {
	SYSCALL_LINE_CALL,	/* or one half of it */
	SYSCALL_LINE_SIGNAL,	/* "--- SIGTERM {...} ---" */
	SYSCALL_LINE_END,	/* "+++ exited with 1 +++" */
	SYSCALL_LINE_PIECE,	/* of a long buffer */
};

/**
 * struct syscall_line - what a line says. The strings point into it.
 * @kind: of line
 * @pid: of the task
 * @time: by the trace's clock, in nanoseconds
 * @name: of the call
 * @resumed: it is the second half
 * @args: all that is between the name, or "resumed>", and the result. A first half can lack
 *	the end of the arguments, which the second then has. One that repeats them all has a
 *	space in front. A signal or an end has all its text here, and a piece its string.
 * @result: NULL for a first half
 * @error: positive, or 0
 * @returned: the call has come back, after @duration
 * @duration: in nanoseconds
 * @place: what follows the duration, such as the check; empty, or with a space in front
 * @buffer: for a piece, which of its call's long buffers it is of
 * @part: and which piece of that
 */
struct syscall_line {
	enum syscall_line_kind	kind;
	int			pid;
	u64			time;
	char			name[SYSCALL_NAME_SIZE];
	bool			resumed;
	const char		*args;
	const char		*result;
	int			error;
	bool			returned;
	u64			duration;
	const char		*place;
	unsigned int		buffer;
	unsigned int		part;
};

/**
 * struct syscall_token - text that the traced program chose: a string, or a descriptor's path
 * @start: its opening '"' or '<'
 * @end: what follows it. To begin with, this is the text to search.
 * @depth: how many lists and structures it is in
 */
struct syscall_token {
	const char	*start;
	const char	*end;
	unsigned int	depth;
};

bool syscall_next_token(struct syscall_token *token);
bool syscall_args_fill_in(const char *first, const char *repeat);
bool syscall_line_read(struct syscall_line *line, char *text);
bool syscall_line_read_loss(const char *text, unsigned int *cpu, u64 *count);

#endif /* FGRAPH_SYSCALL_LINE_H */
