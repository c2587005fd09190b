/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hooks by which tracing learns that a system call has failed. An architecture that calls
 * the first two selects HAVE_SYSCALL_WATCH; on any other, the system call tracepoints stand in.
 *
 * Unlike those tracepoints, the hooks put no task on a slow path: while only failures are
 * watched, a call that succeeds runs two stores and one comparison.
 */
#ifndef _LINUX_SYSCALL_WATCH_H
#define _LINUX_SYSCALL_WATCH_H

#include <linux/err.h>
#include <linux/failure_note.h>
#include <linux/jump_label.h>
#include <linux/sched.h>

#ifdef CONFIG_SYSCALL_WATCH

/* Somebody needs each call to begin with an empty trail of sites, or watches for failures. */
DECLARE_STATIC_KEY_FALSE(syscall_watch_on);
/* Somebody also times all calls, and sees those that succeed. */
DECLARE_STATIC_KEY_FALSE(syscall_watch_all);

void syscall_watch_began(void);
void syscall_watch_failed(void);
void syscall_watch_ended(void);
void syscall_watch_became_eintr(void);

/* The current task begins a system call, which neither seccomp nor a debugger has seen yet. */
static __always_inline void syscall_watch_enter(void)
{
	if (static_branch_unlikely(&syscall_watch_on)) {
		current->syscall_watch.state = 0;
		error_trail_empty(current);
	}
	if (static_branch_unlikely(&syscall_watch_all))
		syscall_watch_began();
}

/* It has ended, and @result is in its registers. Every ABI has an error in the low 32 bits. */
static __always_inline void syscall_watch_exit(unsigned long result)
{
	if (failure_is_watched() && (u32)result >= (u32)-MAX_ERRNO)
		syscall_watch_failed();
	if (static_branch_unlikely(&syscall_watch_all))
		syscall_watch_ended();
}

/* A signal's handler has just turned the call's restart code into EINTR. */
static __always_inline void syscall_watch_interrupted(void)
{
	if (failure_is_watched())
		syscall_watch_became_eintr();
}

#else /* !CONFIG_SYSCALL_WATCH */

static __always_inline void syscall_watch_enter(void) { }
static __always_inline void syscall_watch_exit(unsigned long result) { }
static __always_inline void syscall_watch_interrupted(void) { }

#endif /* CONFIG_SYSCALL_WATCH */

#endif /* _LINUX_SYSCALL_WATCH_H */
