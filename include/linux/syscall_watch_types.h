/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_SYSCALL_WATCH_TYPES_H
#define _LINUX_SYSCALL_WATCH_TYPES_H

#include <linux/failure_clue.h>
#include <linux/types.h>

#define SYSCALL_WATCH_NOTES	4
#define SYSCALL_WATCH_LINES	6

/**
 * struct syscall_watch - what is known of the system call that a task is in
 * @start: when it began; 0 outside a call, and unless a watcher times all calls
 * @interrupted: the same, of the call that has ended with @restart
 * @calls: how many calls the task has begun while one did
 * @nr: its number, while @restart is set, since an architecture may forget it by the signal
 * @notes: where the facts are that failure_note() has left, in a ring
 * @lines: and where the lines are that the kernel has logged
 * @capability: the last that it was refused
 * @clue: the last obstacle that it has met
 * @state: the members that follow, so that one store clears them as a call begins
 * @restart: the positive restart code that it has ended with, which may yet become EINTR; or 0
 * @refused: seccomp has answered in its place, and that has been reported
 * @has_clue: @clue is of this call
 * @lacks_capability: and so is @capability
 * @keeps_last_line: the last line that was logged is the last of @lines
 * @nr_notes: how many facts have been left
 * @nr_lines: how many lines are kept
 * @mild_lines: a bit for each of them that is less than a warning
 * @lines_left_out: how many are not kept
 */
struct syscall_watch {
	u64			start;
	u64			interrupted;
	u32			calls;
	int			nr;
	u32			notes[SYSCALL_WATCH_NOTES];
	u32			lines[SYSCALL_WATCH_LINES];
	struct failure_capability capability;
	struct failure_clue	clue;
	union {
		u64		state;
		struct {
			u16	restart;
			u8	refused:1;
			u8	has_clue:1;
			u8	lacks_capability:1;
			u8	keeps_last_line:1;
			u8	nr_notes;
			u8	nr_lines;
			u8	mild_lines;
			u8	lines_left_out;
		};
	};
};

#endif /* _LINUX_SYSCALL_WATCH_TYPES_H */
