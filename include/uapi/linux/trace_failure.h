/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The records of the "failure" tracer, and of the history of failures.
 *
 * The event ftrace:failure has a few fixed fields, which its format file
 * describes, and then @size bytes of items. An item is a struct failure_item and
 * its bytes, with no padding; numbers are in the kernel's byte order and are not
 * aligned. A reader skips the items and the records whose kinds it does not know.
 */
#ifndef _UAPI_LINUX_TRACE_FAILURE_H
#define _UAPI_LINUX_TRACE_FAILURE_H

#include <linux/types.h>

/**
 * enum failure_kind - the field "kind" of a record
 * @FAILURE_CALL: a system call returned the error
 * @FAILURE_SECCOMP: seccomp refused a call; the error is 0 if it sent a signal
 * @FAILURE_NETLINK: a call sent a netlink request, and the reply holds the error
 * @FAILURE_SOCKET: SO_ERROR gave the error. The call is the connect() that it
 *	belongs to if there is one, and otherwise the getsockopt().
 * @FAILURE_REQUEST: an AIO or io_uring request was completed with the error
 * @FAILURE_NOTE_PATH: no failure by itself: a path walk has ended with the error.
 *	If the task's call goes on to fail with it, this says where.
 * @FAILURE_NOTE_STDERR: no failure by itself: a task has written to descriptor 2
 * @FAILURE_NOTE_REPEATS: an earlier record's failure has happened again. The note has
 *	that record's %FAILURE_ITEM_ID, a %FAILURE_ITEM_REPEATS and perhaps a %FAILURE_ITEM_LATEST.
 * @FAILURE_NOTE_EXIT: no failure by itself: a process has exited with a status other
 *	than 0, which the field "nr" holds
 * @FAILURE_WRITEBACK: data was lost while the kernel wrote it out in the background
 * @FAILURE_DEATH: a signal has ended a process; the field "nr" holds the signal
 * @FAILURE_DROP: a packet was dropped on this machine
 *
 * The last three are no calls, and have a %FAILURE_ITEM_TITLE in place of a name and arguments.
 */
enum failure_kind {
	FAILURE_CALL,
	FAILURE_SECCOMP,
	FAILURE_NETLINK,
	FAILURE_SOCKET,
	FAILURE_REQUEST,
	FAILURE_NOTE_PATH,
	FAILURE_NOTE_STDERR,
	FAILURE_NOTE_REPEATS,
	FAILURE_NOTE_EXIT,
	FAILURE_WRITEBACK,
	FAILURE_DEATH,
	FAILURE_DROP,
};

/* The field "flags" of a record */
#define FAILURE_LIGHT		(1 << 0) /* no function was hooked */
#define FAILURE_CHAIN_LOST	(1 << 1) /* the pool ran out */
#define FAILURE_CHAIN_IS_STACK	(1 << 2) /* the chain is the stack at the check */
#define FAILURE_FROM_FIELD	(1 << 3) /* another task or an interrupt made the check */
#define FAILURE_UNSURE		(1 << 4) /* an earlier check gave the same errno */
#define FAILURE_ROUTINE		(1 << 5) /* it only means "try again" or "under way" */
#define FAILURE_STEP_MISSING	(1 << 6) /* the last check's callee was too hot to be watched */

/**
 * enum failure_item_type - what an item holds. No text ends with a zero unless it says so.
 * @FAILURE_ITEM_COMM: the task's name, padded with zeros and not escaped
 * @FAILURE_ITEM_NAME: the system call's name
 * @FAILURE_ITEM_ARG: one argument as the syscall tracer prints it; one item each, in order
 * @FAILURE_ITEM_CHAIN: a __u64 address inside each function, from the outermost to the origin
 * @FAILURE_ITEM_BEFORE: a struct failure_leaf for each call before the origin, oldest first
 * @FAILURE_ITEM_CALLS: the same for the origin's own calls
 * @FAILURE_ITEM_CHECK: a struct failure_check; one item each, the first cause last
 * @FAILURE_ITEM_MESSAGE: netlink's extack text, or what went to descriptor 2; not escaped
 * @FAILURE_ITEM_REQUEST: which request failed, as in "READ, fd 5, user_data 0x1"
 * @FAILURE_ITEM_PATH: a struct failure_path
 * @FAILURE_ITEM_ID: a __u64 by which a later %FAILURE_NOTE_REPEATS refers to this record
 * @FAILURE_ITEM_REPEATS: a struct failure_repeats
 * @FAILURE_ITEM_LATEST: the arguments of the latest repeat that had other ones, as one text
 * @FAILURE_ITEM_REGS: the call's six argument registers, each as a __u64; 0 where it has none
 * @FAILURE_ITEM_PIDS: a struct failure_pids
 * @FAILURE_ITEM_CGROUP: the path of the task's cgroup of version 2; not escaped
 * @FAILURE_ITEM_TITLE: what has happened, as in "killed by SIGKILL"; not escaped
 * @FAILURE_ITEM_FACT: something that helps to act on the failure: a label of one word such
 *	as "limit" or "holder", a zero, and a text that is not escaped; one item each
 * @FAILURE_ITEM_VALUES: the variables of the %FAILURE_ITEM_CHECK before it, as in "n = 9, max = 8"
 * @FAILURE_ITEM_KILLER: of a %FAILURE_DEATH: an enum failure_killer, as a __u8
 * @FAILURE_ITEM_SOCKET: as a __u64, the inode number of the socket that a call was made on,
 *	or that a dropped packet belongs to
 */
enum failure_item_type {
	FAILURE_ITEM_COMM,
	FAILURE_ITEM_NAME,
	FAILURE_ITEM_ARG,
	FAILURE_ITEM_CHAIN,
	FAILURE_ITEM_BEFORE,
	FAILURE_ITEM_CALLS,
	FAILURE_ITEM_CHECK,
	FAILURE_ITEM_MESSAGE,
	FAILURE_ITEM_REQUEST,
	FAILURE_ITEM_PATH,
	FAILURE_ITEM_ID,
	FAILURE_ITEM_REPEATS,
	FAILURE_ITEM_LATEST,
	FAILURE_ITEM_REGS,
	FAILURE_ITEM_PIDS,
	FAILURE_ITEM_CGROUP,
	FAILURE_ITEM_TITLE,
	FAILURE_ITEM_FACT,
	FAILURE_ITEM_VALUES,
	FAILURE_ITEM_KILLER,
	FAILURE_ITEM_SOCKET,
};

/* The label of a fact that is a line which the kernel has logged during the call */
#define FAILURE_LABEL_LOGGED	"logged"

struct failure_item {
	__u16	type;
	__u16	size;
	__u8	bytes[];
} __attribute__((packed));

struct failure_leaf {
	__u64	func;
	__u64	retval;
} __attribute__((packed));

/**
 * enum failure_outcome - how to read a check's text
 * @FAILURE_OUTCOME_TRUE: it is an operand of a condition, and was true
 * @FAILURE_OUTCOME_FALSE: it is one, and was false
 * @FAILURE_OUTCOME_NONE: it is a whole condition, a macro's call, a switch's label
 *	or a statement, of which no more is known than that it decided
 * @FAILURE_OUTCOME_LOOP_END: it is a loop, which ran to its end
 */
enum failure_outcome {
	FAILURE_OUTCOME_TRUE,
	FAILURE_OUTCOME_FALSE,
	FAILURE_OUTCOME_NONE,
	FAILURE_OUTCOME_LOOP_END,
};

/**
 * struct failure_check - a test in the kernel's source that decided something
 * @line: in the file
 * @outcome: an enum failure_outcome
 * @strings: five, each ended by a zero: the file; the function, which may have been
 *	inlined; the text; the earlier operands that had to hold too, as an expression
 *	that was true; and the function whose result the text tests. The last two
 *	can be empty.
 */
struct failure_check {
	__u32	line;
	__u8	outcome;
	char	strings[];
} __attribute__((packed));

/**
 * struct failure_path - where a path walk stopped
 * @start: of the component in @path
 * @length: of the component; 0 if the walk stopped before the first
 * @in_link: it stopped in the target of a symbolic link, and @start and @length say nothing
 * @path: the whole path, not escaped. The kernel may have opened it by itself.
 */
struct failure_path {
	__u16	start;
	__u16	length;
	__u8	in_link;
	char	path[];
} __attribute__((packed));

/**
 * enum failure_killer - who has ended a process
 * @FAILURE_KILLER_UNKNOWN: the signal was sent before anybody listened, or has been forgotten
 * @FAILURE_KILLER_TASK: another process sent the signal
 * @FAILURE_KILLER_SELF: the process did, as abort() does
 * @FAILURE_KILLER_KERNEL: the kernel did, as the OOM killer does
 * @FAILURE_KILLER_FAULT: an instruction of the process faulted
 */
enum failure_killer {
	FAILURE_KILLER_UNKNOWN,
	FAILURE_KILLER_TASK,
	FAILURE_KILLER_SELF,
	FAILURE_KILLER_KERNEL,
	FAILURE_KILLER_FAULT,
};

/**
 * struct failure_repeats - failures that were counted, and got no record of their own
 * @count: how many
 * @age: how many nanoseconds before the note the last of them was, to within a tick
 */
struct failure_repeats {
	__u64	count;
	__u64	age;
} __attribute__((packed));

/**
 * struct failure_pids - a task's numbers
 * @tgid: of its process, as the first pid namespace has it
 * @parent: the same for the process's parent
 * @own_pid: of the task in its own pid namespace; 0 if that is the first
 * @own_tgid: the same for its process
 */
struct failure_pids {
	__s32	tgid;
	__s32	parent;
	__s32	own_pid;
	__s32	own_tgid;
} __attribute__((packed));

/**
 * struct failure_history_entry - what the file failure_history/raw is made of, oldest @last first
 * @first: when the failure first happened, in nanoseconds of CLOCK_BOOTTIME
 * @last: when it last did
 * @count: how often it did, with the repeats that had other arguments
 * @pid: of the task, as the first pid namespace has it; 0 if it is no task's
 * @nr: as in the tracer's record, and so are the rest
 * @abi: of the call
 * @error: positive
 * @kind: an enum failure_kind
 * @flags: %FAILURE_LIGHT and the others
 * @size: of @data. The next entry is at the next multiple of 8.
 * @reserved: 0
 * @data: items
 */
struct failure_history_entry {
	__u64	first;
	__u64	last;
	__u64	count;
	__s32	pid;
	__s32	nr;
	__u16	abi;
	__u16	error;
	__u16	kind;
	__u16	flags;
	__u32	size;
	__u32	reserved;
	__u8	data[];
};

#endif /* _UAPI_LINUX_TRACE_FAILURE_H */
