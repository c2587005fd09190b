// SPDX-License-Identifier: GPL-2.0
/*
 * Reading an instance's trace_pipe as lines.
 */
#include <errno.h>
#include <unistd.h>

#include "../model/syscall_line.h"
#include "live.h"

/* Several of the kernel's longest lines */
#define TEXT_SIZE	(16 << 10)

/* A task's name, which is padded on the left to its column's width, can have newlines in it. */
static char *end_of_line(char *line, const char *end)
{
	char *from = line < end && *line == ' ' ? line + COMM_WIDTH : line;

	return from < end ? memchr(from, '\n', end - from) : NULL;
}

/*
 * Read once from @instance's open pipe, and give each whole line to @take, without its newline.
 * Returns false if the pipe was empty.
 */
bool instance_read_lines(struct instance *instance, void (*take)(char *line))
{
	static char text[TEXT_SIZE];
	static size_t used;
	ssize_t size = read(instance->pipe, text + used, sizeof(text) - used);
	char *line, *end;

	if (size < 0 && errno != EAGAIN && errno != EINTR)
		die("cannot read trace_pipe: %m");
	if (size <= 0)
		return false;

	used += size;
	for (line = text; (end = end_of_line(line, text + used)); line = end + 1) {
		*end = '\0';
		take(line);
	}
	used -= line - text;
	memmove(text, line, used);
	if (used == sizeof(text))
		die("trace_pipe has a line of more than %d bytes", TEXT_SIZE);
	return true;
}
