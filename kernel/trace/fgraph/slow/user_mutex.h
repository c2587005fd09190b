/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Telling a C library's mutex from the other uses of a futex, for blocked_tasks too. Each
 * function takes the value that the waiter @expected the futex to have.
 */
#ifndef _FGRAPH_SLOW_USER_MUTEX_H
#define _FGRAPH_SLOW_USER_MUTEX_H

#include <linux/minmax.h>
#include <linux/threads.h>
#include <uapi/linux/futex.h>

#include "../decode/calls.h"

/* The value of a plain mutex's futex while it has waiters, and the flags that its type can have */
#define GLIBC_CONTENDED		2
#define GLIBC_TYPE_FLAGS	0x393
#define GLIBC_ROBUST		0x10
#define GLIBC_RECURSIVE		1

/* A pthread_mutex_t begins with these. With 32-bit pointers the last two change places. */
struct glibc_mutex {
	u32	futex;
	u32	recursions;
	u32	owner;
	u32	users;
	u32	type;
};

/* This rules most idle threads out before their memory is read. */
static inline bool may_be_user_mutex(u32 expected)
{
	return expected == GLIBC_CONTENDED || (expected & FUTEX_WAITERS);
}

/* A plain mutex of musl's has this in place of its holder. */
static inline bool is_musl_mutex(u32 expected)
{
	return expected == (FUTEX_WAITERS | EBUSY);
}

/* The pid of the holder in the waiter's namespace, or 0 if @mutex is a copy of something else. */
static inline pid_t glibc_mutex_holder(struct glibc_mutex mutex, u32 expected, unsigned int abi)
{
	/* x32, the only ABI whose numbers start high, has the order of 64-bit programs. */
	if ((!IS_ENABLED(CONFIG_64BIT) || syscall_abis[abi].short_pointers) &&
	    !syscall_abis[abi].first_nr)
		swap(mutex.users, mutex.type);

	if (mutex.futex != expected || (mutex.type & ~GLIBC_TYPE_FLAGS) || !mutex.users ||
	    mutex.users > PID_MAX_LIMIT || mutex.owner > PID_MAX_LIMIT)
		return 0;
	if (mutex.type & GLIBC_ROBUST)
		return (expected & FUTEX_TID_MASK) == mutex.owner ? mutex.owner : 0;
	if (mutex.recursions && (mutex.type & 3) != GLIBC_RECURSIVE)
		return 0;
	return expected == GLIBC_CONTENDED ? mutex.owner : 0;
}

#endif /* _FGRAPH_SLOW_USER_MUTEX_H */
