// SPDX-License-Identifier: GPL-2.0
/*
 * An output file is written under another name, and takes the old one's place
 * only when it is whole. Until then, ending in any way removes it.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util.h"

static const char *shown_path = "the output";
static char *final_path;
/* NULL for a device or a pipe, which is written directly */
static char *temp_path;

static __noreturn void cannot_write(void)
{
	/* The reader has had enough. End as SIGPIPE would have, but clean up. */
	if (errno == EPIPE)
		exit(EXIT_SIGNAL + SIGPIPE);
	if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
		die("cannot write %s: %m. Make room, or name a file on another disk", shown_path);
	die("cannot write %s: %m", shown_path);
}

static void remove_temp(void)
{
	if (temp_path)
		unlink(temp_path);
}

static void remove_temp_and_die(int signal)
{
	remove_temp();
	raise(signal);
}

static FILE *create(char *template)
{
	int fd = mkostemp(template, O_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");

	if (!file)
		cannot_write();
	return file;
}

/* Whether output_open() would write where the standard output goes, and not to a terminal. */
bool output_is_stdout(const char *path)
{
	struct stat named, out;

	return !strcmp(path, "-") ||
	       (!stat(path, &named) && !fstat(STDOUT_FILENO, &out) && !S_ISCHR(out.st_mode) &&
		named.st_dev == out.st_dev && named.st_ino == out.st_ino);
}

FILE *output_open(const char *path)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	struct sigaction action = { .sa_handler = remove_temp_and_die, .sa_flags = SA_RESETHAND };
	struct sigaction old;
	struct stat status;
	FILE *file;
	size_t i;

	if (!strcmp(path, "-"))
		return stdout;

	shown_path = path;
	if (!stat(path, &status) && !S_ISREG(status.st_mode)) {
		file = fopen(path, "we");
		if (!file)
			cannot_write();
		return file;
	}

	final_path = realpath(path, NULL) ?: format("%s", path);
	temp_path = format("%s.XXXXXX", final_path);
	atexit(remove_temp);
	for (i = 0; i < ARRAY_SIZE(signals); i++) {
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(signals[i], &action, NULL);
	}

	/* Only its owner can read a new file, since a trace holds kernel addresses. */
	file = create(temp_path);
	if (!stat(path, &status))
		fchmod(fileno(file), status.st_mode & 0777);
	return file;
}

/* For a log, which is read while it grows and is of use even if it is cut off. */
FILE *output_open_in_place(const char *path)
{
	FILE *file;
	int fd;

	if (output_is_stdout(path))
		return stdout;

	shown_path = path;
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	file = fd < 0 ? NULL : fdopen(fd, "w");
	if (!file)
		cannot_write();
	return file;
}

/* A nameless file on the output's disk. */
FILE *output_scratch(void)
{
	char *path = final_path ? format("%s.XXXXXX", final_path) :
				  format("%s/fgraph.XXXXXX", getenv("TMPDIR") ?: "/tmp");
	FILE *file = create(path);

	unlink(path);
	free(path);
	return file;
}

/* Call this straight after writing, while errno still gives the reason for a failure. */
void output_check(FILE *file)
{
	if (ferror(file))
		cannot_write();
}

/* If @file is a pipe that has lost its reader, end now as the next write would. */
void output_check_reader(FILE *file)
{
	struct pollfd fd = { .fd = fileno(file) };

	if (poll(&fd, 1, 0) > 0 && (fd.revents & POLLERR))
		exit(EXIT_SIGNAL + SIGPIPE);
}

void output_flush(FILE *file)
{
	fflush(file);
	output_check(file);
}

void output_commit(FILE *file)
{
	if (fflush(file) || ferror(file) || (temp_path && fsync(fileno(file))) ||
	    (file != stdout && fclose(file)) || (temp_path && rename(temp_path, final_path)))
		cannot_write();
	if (temp_path)
		temp_path[0] = '\0';
}
