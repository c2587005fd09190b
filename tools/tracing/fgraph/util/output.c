// SPDX-License-Identifier: GPL-2.0
/*
 * An output file is written without a name, and takes the old one's place only when it is
 * whole. Where the file system cannot do that it has another name, and only SIGKILL leaves it.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util.h"

static const char *shown_path = "the output";
/* NULL for a device or a pipe, which is written directly */
static char *final_path;
/* NULL while the file has no name */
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

static char *directory_of(const char *path)
{
	return format("%.*s.", (int)(base_name(path) - path), path);
}

/* NULL if the file system cannot, or for any other reason, which create() will then give. */
static FILE *create_nameless(const char *beside)
{
	char *directory = directory_of(beside);
	int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	free(directory);
	return fd < 0 ? NULL : fdopen(fd, "w+");
}

/* A link cannot replace a file, so then the new one gets temp_path for a moment. */
static bool give_name(FILE *file)
{
	char *source = format("/proc/self/fd/%d", fileno(file));
	char *directory = directory_of(final_path);
	bool done = !linkat(AT_FDCWD, source, AT_FDCWD, final_path, AT_SYMLINK_FOLLOW);
	unsigned int attempt = 0;
	char *path;

	while (!done && errno == EEXIST) {
		path = format("%s/fgraph-%d.%u", directory, getpid(), attempt++);
		done = !linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
		if (done)
			temp_path = path;
		else
			free(path);
	}
	free(directory);
	free(source);
	return done;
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

	final_path = realpath(path, NULL);
	if (!final_path && (errno == ENAMETOOLONG || !*path))
		cannot_write();
	final_path = final_path ?: format("%s", path);
	atexit(remove_temp);
	for (i = 0; i < ARRAY_SIZE(signals); i++) {
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(signals[i], &action, NULL);
	}

	/* Only its owner can read a new file, since a trace holds kernel addresses. */
	file = access("/proc/self/fd", X_OK) ? NULL : create_nameless(final_path);
	if (!file) {
		temp_path = format("%s.XXXXXX", final_path);
		file = create(temp_path);
	}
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
	FILE *file = create_nameless(path);

	if (!file) {
		file = create(path);
		unlink(path);
	}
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
	if (fflush(file) || ferror(file) || (final_path && fsync(fileno(file))) ||
	    (final_path && !temp_path && !give_name(file)) ||
	    (file != stdout && fclose(file)) || (temp_path && rename(temp_path, final_path)))
		cannot_write();
	if (temp_path)
		temp_path[0] = '\0';
}
