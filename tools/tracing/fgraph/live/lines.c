// SPDX-License-Identifier: GPL-2.0
/*
 * Reading an instance's trace_pipe as lines.
 */
#include <errno.h>
#include <unistd.h>

#include "live.h"

/* Several of the kernel's longest lines */
#define TEXT_SIZE	(16 << 10)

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
	for (line = text; (end = memchr(line, '\n', text + used - line)); line = end + 1) {
		*end = '\0';
		take(line);
	}
	used -= line - text;
	memmove(text, line, used);
	if (used == sizeof(text))
		die("trace_pipe has a line of more than %d bytes", TEXT_SIZE);
	return true;
}
