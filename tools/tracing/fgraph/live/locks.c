// SPDX-License-Identifier: GPL-2.0
/*
 * Who holds the file lock that a task waits for. The tracer sees that only if it sees the
 * wait begin.
 */
#include <unistd.h>

#include "live.h"

/* The rest of the line of /proc/@pid/status that @label begins, for the caller to free. */
static char *status_of(int pid, const char *label)
{
	char *path = format("/proc/%d/status", pid), *text = read_file(path, NULL);
	char *rest = text, *line, *value = NULL;

	while (!value && (line = strsep(&rest, "\n"))) {
		if (starts_with(line, label))
			value = printable(line + strlen(label), SIZE_MAX);
	}
	free(text);
	free(path);
	return value;
}

/*
 * A held lock's line is "1: FLOCK ADVISORY WRITE 212 ...", and those of its waiters follow
 * with an arrow after the colon. They name processes, so the answer is 0 unless all the
 * threads that wait have the same.
 */
static int holder_for(int process)
{
	char *text = read_file("/proc/locks", NULL), *rest = text, *line;
	int holder = 0, found = 0, pid;

	while (found >= 0 && (line = strsep(&rest, "\n"))) {
		if (sscanf(line, "%*d: -> %*s %*s %*s %d", &pid) == 1) {
			if (pid == process)
				found = holder > 0 && (!found || found == holder) ? holder : -1;
		} else if (sscanf(line, "%*d: %*s %*s %*s %d", &holder) != 1) {
			holder = 0;
		}
	}
	free(text);
	return found > 0 ? found : 0;
}

/* Returns the holder's pid and sets its @name, for the caller to free; or returns 0. */
int file_lock_holder(int waiter, char **name)
{
	/* In a container, /proc has other tasks under the same numbers. */
	char *process = pids_self() == getpid() ? status_of(waiter, "Tgid:\t") : NULL;
	int holder = process ? holder_for(atoi(process)) : 0;

	if (holder)
		*name = status_of(holder, "Name:\t") ?: format("<...>");
	free(process);
	return holder;
}
