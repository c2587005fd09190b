/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The records of the "failure" tracer.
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
 */
enum failure_kind {
	FAILURE_CALL,
	FAILURE_SECCOMP,
	FAILURE_NETLINK,
	FAILURE_SOCKET,
	FAILURE_REQUEST,
	FAILURE_NOTE_PATH,
	FAILURE_NOTE_STDERR,
};

/* The field "flags" of a record */
#define FAILURE_LIGHT		(1 << 0) /* no function was hooked */
#define FAILURE_CHAIN_LOST	(1 << 1) /* the pool ran out */
#define FAILURE_CHAIN_IS_STACK	(1 << 2) /* the chain is the stack at the check */
#define FAILURE_FROM_FIELD	(1 << 3) /* another task or an interrupt made the check */
#define FAILURE_UNSURE		(1 << 4) /* an earlier check gave the same errno */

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
};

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

#endif /* _UAPI_LINUX_TRACE_FAILURE_H */
