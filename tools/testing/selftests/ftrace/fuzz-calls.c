// SPDX-License-Identifier: GPL-2.0
/*
 * fuzz-calls SEED ROUNDS: make each system call ROUNDS times, with random
 * arguments that point at random data. Prints how many calls that will be.
 *
 * A seccomp filter refuses them all with EDOM. So none does anything, but the
 * syscall tracer records each as it would a real one.
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../kselftest.h"

/* Past the last call of any ABI */
#define NR_CALLS	470
#define NR_URETPROBE	335
#define ARENA_SIZE	65536
#define LAST_WORD	0x5a5a5a00	/* an exit status of 0, which the filter lets through */

#ifndef MAP_32BIT
#define MAP_32BIT	0
#endif

/* Its first half has words, its second text, and then comes a page that cannot be read. */
static char *arena;

static unsigned long any_word(void)
{
	static const long edges[] = {
		-1, -100, -4095, 16, 28, 110, 128, 1024, 4096, 0x7fffffff, 1UL << 31, ~0UL >> 1,
	};

	switch (random() % 8) {
	case 0:
		return random() % 4;
	case 1:
		return random() % 70;
	case 2:
		return edges[random() % ARRAY_SIZE(edges)];
	case 3:
		return (unsigned long)random() << (random() % (8 * sizeof(long))) ^ random();
	case 4:
		return (unsigned long)arena + ARENA_SIZE - random() % 64;
	case 5:
		return (unsigned long)arena + ARENA_SIZE / 2 + random() % (ARENA_SIZE / 2);
	default:
		return (unsigned long)arena + random() % (ARENA_SIZE / 16) * 8;
	}
}

static void fill_arena(size_t word_size)
{
	long string_size = 1 << random() % 14;
	unsigned long word;
	size_t i;

	for (i = 0; i < ARENA_SIZE / 2; i += word_size) {
		word = any_word();
		memcpy(arena + i, &word, word_size);
	}
	for (; i < ARENA_SIZE; i++)
		arena[i] = random() % string_size ? 1 + random() % 255 : 0;
}

static void call(long nr, bool compat)
{
	unsigned long a[6];
	size_t i;

	for (i = 0; i < ARRAY_SIZE(a); i++)
		a[i] = any_word();

#ifdef __x86_64__
	/* No filter can refuse this one, and it kills a caller that is not a uprobe's. */
	if (!compat && nr == NR_URETPROBE)
		nr = SYS_getpid;
#endif

	if (!compat)
		syscall(nr, a[0], a[1], a[2], a[3], a[4], a[5]);
#ifdef __x86_64__
	else
		asm volatile("int $0x80" : "+a" (nr)
			     : "b" (a[0]), "c" (a[1]), "d" (a[2]), "S" (a[3]), "D" (a[4])
			     : "r8", "r9", "r10", "r11", "memory");
#endif
}

static void refuse_everything(void)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, LAST_WORD, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EDOM),
	};
	struct sock_fprog program = { ARRAY_SIZE(code), code };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		err(1, "seccomp");
}

int main(int argc, char **argv)
{
	/* Only an x86-64 program can make another ABI's calls. */
	int abis = sizeof(long) == 8 && !access("/proc/sys/abi/vsyscall32", F_OK) ? 2 : 1;
	long nr, rounds;

	if (argc != 3)
		errx(2, "usage: fuzz-calls SEED ROUNDS");

	srandom(strtol(argv[1], NULL, 10));
	rounds = strtol(argv[2], NULL, 10) * abis;
	arena = mmap(NULL, 2 * ARENA_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT,
		     -1, 0);
	if (arena == MAP_FAILED || mprotect(arena, ARENA_SIZE, PROT_READ | PROT_WRITE))
		err(1, "mmap");

	printf("%ld\n", rounds * NR_CALLS);
	fflush(stdout);
	refuse_everything();

	while (rounds--) {
		fill_arena(rounds % abis ? 4 : sizeof(long));
		for (nr = 0; nr < NR_CALLS; nr++)
			call(nr, rounds % abis);
	}
	return syscall(SYS_exit_group, LAST_WORD);
}
