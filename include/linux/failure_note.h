/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Telling the failure tracer and the history of failures what only a subsystem knows.
 */
#ifndef _LINUX_FAILURE_NOTE_H
#define _LINUX_FAILURE_NOTE_H

#include <linux/compiler.h>
#include <linux/jump_label.h>

#ifdef CONFIG_FAILURE_TRACER
DECLARE_STATIC_KEY_FALSE(failure_watched);
#define failure_is_watched()	static_branch_unlikely(&failure_watched)
#else
#define failure_is_watched()	false
#endif

struct netlink_ext_ack;

/* The reply to a request will hold @error. @extack can be NULL. It may sleep. */
void failure_report_netlink(int error, const struct netlink_ext_ack *extack);

#define FAILURE_LOG_CONTINUED	(-1)
void failure_logged(int level, const char *text, size_t length);

__printf(3, 4) void __failure_note(int error, const char *label, const char *format, ...);

/**
 * failure_note - leave a fact for the case that the current system call fails
 * @error: the errno, negative, that the fact explains
 * @label: one word of up to 7 letters, such as "limit"
 * @...: a format and its arguments, which are evaluated only while failures are watched
 *
 * The fact is shown only if the call, or its netlink request, fails with @error. It takes the
 * place of an earlier one with the same @error and @label. A call keeps its last four facts.
 *
 * Context: Any. Outside a system call it does nothing.
 */
#define failure_note(error, label, ...)					\
	do {								\
		if (failure_is_watched())				\
			__failure_note(error, label, __VA_ARGS__);	\
	} while (0)

#endif /* _LINUX_FAILURE_NOTE_H */
