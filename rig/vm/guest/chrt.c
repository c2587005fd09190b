// SPDX-License-Identifier: GPL-2.0
/* The one form of chrt that the demo and the tests use; busybox has none. */
#include <err.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct sched_param param;

	if (argc < 4 || strcmp(argv[1], "-f"))
		errx(2, "usage: chrt -f PRIORITY COMMAND...");

	param.sched_priority = strtol(argv[2], NULL, 10);
	if (sched_setscheduler(0, SCHED_FIFO, &param))
		err(1, "priority %s", argv[2]);

	execvp(argv[3], argv + 3);
	err(127, "%s", argv[3]);
}
