/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A line of the syscall tracer's text. Only the kernel can decode a call's arguments, so
 * fgraph trace reads that and not the records.
 */
#ifndef FGRAPH_SYSCALL_LINE_H
#define FGRAPH_SYSCALL_LINE_H

#include "../util/util.h"

#define SYSCALL_NAME_SIZE	64

/**
 * struct syscall_line - a call, or one half of it. The strings point into the line.
 * @pid: of the task
 * @time: by the trace's clock, in nanoseconds
 * @name: of the call
 * @resumed: it is the second half
 * @args: all that is between the name, or "resumed>", and the result. A first half can lack
 *	the end of the arguments, which the second then has. One that repeats them all has a
 *	space in front.
 * @result: NULL for a first half
 * @error: positive, or 0
 * @returned: the call has come back, after @duration
 * @duration: in nanoseconds
 * @place: what follows the duration, such as the check; empty, or with a space in front
 */
struct syscall_line {
	int		pid;
	u64		time;
	char		name[SYSCALL_NAME_SIZE];
	bool		resumed;
	const char	*args;
	const char	*result;
	int		error;
	bool		returned;
	u64		duration;
	const char	*place;
};

bool syscall_line_read(struct syscall_line *line, char *text);
bool syscall_line_read_loss(const char *text, unsigned int *cpu, u64 *count);

#endif /* FGRAPH_SYSCALL_LINE_H */
