// SPDX-License-Identifier: GPL-2.0
/*
 * A 32-bit program for the syscall tracer's tests on a 64-bit kernel. It needs no
 * libc, so that any compiler for the architecture can build it:
 *
 *	cc -m32 -static -nostdlib -ffreestanding -O2 -o syscall-compat syscall-compat.c
 */
#if defined(__i386__)
enum { NR_exit_group = 252, NR_getpid = 20, NR_openat = 295, NR_ftruncate64 = 194,
	NR_writev = 146, NR_execve = 11, NR_fcntl64 = 221, NR_ioctl = 54, NR_chown16 = 182 };
#elif defined(__arm__)
enum { NR_exit_group = 248, NR_getpid = 20, NR_openat = 322, NR_ftruncate64 = 194,
	NR_writev = 146, NR_execve = 11, NR_fcntl64 = 221, NR_ioctl = 54, NR_chown16 = 182 };
#elif defined(__riscv)
enum { NR_exit_group = 94, NR_getpid = 172, NR_openat = 56, NR_ftruncate64 = 46,
	NR_writev = 66, NR_execve = 221, NR_fcntl64 = 25, NR_ioctl = 29 };
#endif

static void call(long nr, long a, long b, long c, long d)
{
#if defined(__i386__)
	asm volatile("int $0x80" : "+a"(nr) : "b"(a), "c"(b), "d"(c), "S"(d) : "memory");
#elif defined(__arm__)
	register long r0 asm("r0") = a, r1 asm("r1") = b, r2 asm("r2") = c, r3 asm("r3") = d;
	register long r7 asm("r7") = nr;

	asm volatile("svc 0" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r3), "r"(r7) : "memory");
#elif defined(__riscv)
	register long a0 asm("a0") = a, a1 asm("a1") = b, a2 asm("a2") = c, a3 asm("a3") = d;
	register long a7 asm("a7") = nr;

	asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a7) : "memory");
#endif
}

void _start(void)
{
	/* Keep this on the stack, since a call that fails early does not fault a page in. */
	long argv[3], iov[4];

	argv[0] = (long)"one";
	argv[1] = (long)"two";
	argv[2] = 0;
	iov[0] = (long)"a";
	iov[1] = 1;
	iov[2] = (long)"bc";
	iov[3] = 2;

	call(NR_getpid, 0, 0, 0, 0);
	call(NR_openat, -100, (long)"/no/compat", 1, 0);
	call(NR_fcntl64, -1, 1, 0, 0);

	/* BLKGETSIZE64, whose number holds the size of a long */
	call(NR_ioctl, -1, 0x80041272, 0, 0);
#ifndef __riscv
	call(NR_chown16, (long)"/no/compat", 0xffff, 0x10005, 0);
#endif

	/* 2^32 + 2. On arm it begins in an even register. */
#ifdef __arm__
	call(NR_ftruncate64, -1, 0, 2, 1);
#else
	call(NR_ftruncate64, -1, 2, 1, 0);
#endif
	call(NR_writev, -1, (long)iov, 2, 0);
	call(NR_execve, (long)"/no/program", (long)argv, 0, 0);
	call(NR_exit_group, 0, 0, 0, 0);
}
