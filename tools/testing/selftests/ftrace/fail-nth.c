// SPDX-License-Identifier: GPL-2.0
/*
 * Do one thing, with the kernel's Nth allocation for it failing.
 *
 *   fail-nth N write FILE TEXT
 *   fail-nth N read FILE
 *   fail-nth N mkdir DIR
 *   fail-nth N fork            the child calls getpgid()
 *
 * Prints "whole" if there were fewer allocations, "coped" if it worked all the
 * same, or else the error.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int transfer(const char *path, const char *text)
{
	int error, fd = open(path, text ? O_WRONLY | O_TRUNC : O_RDONLY);
	static char buffer[1 << 16];
	ssize_t size;

	if (fd < 0)
		return errno;

	do {
		size = text ? write(fd, text, strlen(text)) : read(fd, buffer, sizeof(buffer));
		if (text && size > 0)
			text += size;
	} while (size > 0 && (!text || *text));

	error = size < 0 ? errno : 0;
	return close(fd) && !error ? errno : error;
}

static int fork_and_wait(void)
{
	pid_t child = fork();

	if (!child)
		_exit(getpgid(0) < 0);
	return child < 0 || wait(NULL) < 0 ? errno : 0;
}

int main(int argc, char **argv)
{
	int error, nth = open("/proc/thread-self/fail-nth", O_RDWR);
	const char *what = argc > 2 ? argv[2] : "";
	char text[256], left[16] = "";

	if (nth < 0 || mlockall(MCL_CURRENT))
		err(1, "fail-nth");
	snprintf(text, sizeof(text), "%s\n", argc > 4 ? argv[4] : "");
	if (argc < 3 || write(nth, argv[1], strlen(argv[1])) < 0)
		errx(2, "usage: see the top of fail-nth.c");

	if (!strcmp(what, "fork"))
		error = fork_and_wait();
	else if (!strcmp(what, "mkdir"))
		error = mkdir(argv[3], 0750) ? errno : 0;
	else
		error = transfer(argv[3], strcmp(what, "write") ? NULL : text);

	if (pread(nth, left, sizeof(left) - 1, 0) < 0 || write(nth, "0", 1) < 0)
		err(1, "fail-nth");
	puts(error ? strerror(error) : left[0] == '0' ? "coped" : "whole");
	return 0;
}
