// SPDX-License-Identifier: GPL-2.0
/*
 * splice FILE SIZE: move all that FILE has now to the pipe on standard output, SIZE bytes a time.
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	ssize_t size, moved;
	int fd;

	if (argc != 3)
		errx(2, "usage: splice FILE SIZE");

	size = atol(argv[2]);
	fd = open(argv[1], O_RDONLY | O_NONBLOCK);
	if (fd < 0)
		err(1, "%s", argv[1]);

	do
		moved = splice(fd, NULL, STDOUT_FILENO, NULL, size, 0);
	while (moved > 0 && moved <= size);

	if (moved > size)
		errx(1, "got %zd bytes", moved);
	if (moved < 0 && errno != EAGAIN)
		err(1, "splice");
	return 0;
}
