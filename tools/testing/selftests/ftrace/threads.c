// SPDX-License-Identifier: GPL-2.0
/*
 * threads N COMMAND: run COMMAND while N threads sleep. Then each of them calls
 * getpgid() once, and ends.
 */
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_barrier_t asleep, awake;

static void *thread(void *unused)
{
	pthread_barrier_wait(&asleep);
	pthread_barrier_wait(&awake);
	getpgid(0);
	return NULL;
}

int main(int argc, char **argv)
{
	long i, count = argc == 3 ? strtol(argv[1], NULL, 10) : -1;
	pthread_attr_t small;
	pthread_t *threads;
	int status;

	if (count < 0)
		errx(2, "usage: threads N COMMAND");

	threads = calloc(count + 1, sizeof(*threads));
	if (!threads)
		err(1, "calloc");
	pthread_barrier_init(&asleep, NULL, count + 1);
	pthread_barrier_init(&awake, NULL, count + 1);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
	pthread_attr_setguardsize(&small, 0);

	for (i = 0; i < count; i++) {
		errno = pthread_create(&threads[i], &small, thread, NULL);
		if (errno)
			err(1, "thread %ld", i);
	}

	pthread_barrier_wait(&asleep);
	/* Give the last thread time to reach the second barrier. */
	sleep(1 + count / 10000);
	status = system(argv[2]);

	pthread_barrier_wait(&awake);
	for (i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return !!status;
}
