/* SPDX-License-Identifier: GPL-2.0 */
/*
 * System calls and their arguments, for all the tracers that show them.
 *
 *   abi_*.c, names.sh   an architecture's tables
 *   specs.c, args.h     what the arguments of the well-known calls mean, with
 *                       dependent.c, structures.c and the names in symbols*.c
 *   table.c             from those and the kernel's metadata, a struct syscall per number
 *   capture*.c          copies of what the arguments point to; secrets.c masks them
 *   files.h, netlink.h  what is kept of a descriptor and of a netlink request
 *   kept_names.c        the names of disks and of netlink's families
 *   outputs.[ch]        which arguments the kernel writes to; capture_output.c copies them
 *   decode*.c           registers and copies to text
 *   tasks.c             which call another task is blocked in
 *   filter.c            set_syscall_filter and the other files
 *   reserve.h           what the tracers' recorders have in common
 */
#ifndef _FGRAPH_DECODE_CALLS_H
#define _FGRAPH_DECODE_CALLS_H

#include <linux/bitmap.h>
#include <linux/nospec.h>
#include <linux/ptrace.h>
#include <linux/sys_ni.h>
#include <linux/syscalls.h>

#include "../instance/instance.h"
#include "args.h"

#define SYSCALL_NR_ARGS		SYSCALL_DEFINE_MAXARGS

/**
 * struct syscall_abi - one way of making system calls
 * @name: shown by syscall-raw, for all but the first ABI
 * @names: by number, less @first_nr
 * @nr_names: entries in @names
 * @functions: by the same number; read only at boot
 * @nr_functions: entries in @functions
 * @first_nr: x32's numbers start high
 * @short_pointers: pointers and longs have 32 bits
 * @short_regs: so do registers, and a 64-bit argument takes two
 * @aligned_pairs: the first of those two is an even one
 */
struct syscall_abi {
	const char		*name;
	const char * const	*names;
	unsigned int		nr_names;
	const void		*functions;
	unsigned int		nr_functions;
	unsigned int		first_nr;
	bool			short_pointers;
	bool			short_regs;
	bool			aligned_pairs;
};

#define SYSCALL_ABI(_name, _names, _functions, _count)			\
	.name = _name, .names = _names, .nr_names = ARRAY_SIZE(_names),	\
	.functions = _functions, .nr_functions = _count

#define SYSCALL_MAX_ABIS	3

/* abi_*.c */
extern const struct syscall_abi syscall_abis[];
extern const unsigned int syscall_nr_abis;
unsigned int syscall_current_abi(struct pt_regs *regs);
void syscall_fake_nr(struct pt_regs *regs, int nr);

/*
 * Where a call takes its first argument from the result's register,
 * syscall_get_arguments() gives a copy from before a ptracer could change it. This
 * corrects @args, but only while the call's function has not returned and seccomp
 * has not answered in its place.
 */
static __always_inline void syscall_refresh_arguments(struct pt_regs *regs, unsigned long *args)
{
	if (SYSCALL_ARG0_IN_RESULT)
		args[0] = regs_return_value(regs);
}

/* The classes of set_syscall_filter */
#define CALL_FILE		BIT(0)
#define CALL_PROCESS		BIT(1)
#define CALL_NETWORK		BIT(2)
#define CALL_SIGNAL		BIT(3)
#define CALL_MEMORY		BIT(4)
#define CALL_DESC		BIT(5)
/* Its result */
#define CALL_GIVES_FD		BIT(6)
#define CALL_GIVES_ADDRESS	BIT(7)
#define CALL_GIVES_MODE		BIT(8)
#define CALL_NEVER_FAILS	BIT(9)	/* the result is a restored register */
#define CALL_NEVER_RETURNS	BIT(10)
#define CALL_EXECUTES		BIT(11)
/* Derived from its arguments */
#define CALL_HAS_FDS		BIT(12)
#define CALL_HAS_COPIES		BIT(13)
#define CALL_ONE_PATH		BIT(14)	/* all that is copied is a path, in register 0 or 1 */
/* A spec for some ABIs only */
#define CALL_IF_SHORT_REGS	BIT(15)

/* The argument of getsockopt() and setsockopt() that is an ARG_SOCK_LEVEL */
#define SYSCALL_LEVEL_ARG	1

/* specs.c */
struct syscall_spec {
	const char	*name;
	u16		flags;
	u8		args[SYSCALL_NR_ARGS];
};

const struct syscall_spec *syscall_find_spec(const char *name, bool short_regs);

/**
 * struct syscall - one number of one ABI
 * @name: NULL for the numbers that have none
 * @site: the call site that it passes through, or 0 if it cannot be hooked
 * @flags: CALL_*
 * @args: each an enum syscall_arg
 * @regs: the first register of each
 * @nr_args: how many there are
 * @nr_copied: how many of them can point to something that is copied
 * @outputs: its place in syscall_outputs
 */
struct syscall {
	const char	*name;
	unsigned long	site;
	u16		flags;
	u8		args[SYSCALL_NR_ARGS];
	u8		regs[SYSCALL_NR_ARGS];
	u8		nr_args:4;
	u8		nr_copied:4;
	u8		outputs;
};

/* table.c: each ABI has a run of numbers, and then one entry for all others. */
extern struct syscall *syscall_table;
extern unsigned int syscall_table_size;
extern unsigned int syscall_abi_start[SYSCALL_MAX_ABIS];
int syscall_table_init(void);

static __always_inline unsigned int syscall_index(unsigned int abi, int nr)
{
	unsigned int count = syscall_abis[abi].nr_functions;
	unsigned int n = min(nr - syscall_abis[abi].first_nr, count);

	return syscall_abi_start[abi] + array_index_nospec(n, count + 1);
}

#define for_each_syscall(call) \
	for ((call) = syscall_table; (call) < syscall_table + syscall_table_size; (call)++)

static __always_inline bool syscall_set_has(const struct syscall_set *set, unsigned int index)
{
	return !READ_ONCE(set->chosen) || test_bit(index, set->calls);
}

/*
 * A record's data is a run of items: a header and then @size bytes, with no
 * padding. An argument has as many as its kind needs, or none if it could not
 * be read.
 */
struct syscall_item {
	u8	arg;		/* which argument, or SYSCALL_ITEM_* */
	u8	flags;
	u16	size;
	u8	bytes[];
} __packed;

#define SYSCALL_ITEM_RESULT	SYSCALL_NR_ARGS
#define SYSCALL_ITEM_ORIGIN	(SYSCALL_NR_ARGS + 1)
#define SYSCALL_ITEM_CHECK	(SYSCALL_NR_ARGS + 2)	/* "file:line" */
#define SYSCALL_ITEM_CHECK_TEXT	(SYSCALL_NR_ARGS + 3)
#define SYSCALL_ITEM_READY	(SYSCALL_NR_ARGS + 4)	/* poll()'s descriptors that have events */

#define ITEM_CUT		BIT(0)	/* the string or buffer goes on */
#define ITEM_MORE		BIT(1)	/* so does the list, after this item */
#define ITEM_ADDRESS		BIT(2)	/* a u64: where something could not be read */
#define ITEM_NUMBER		BIT(3)	/* a u64 */
#define ITEM_HIDDEN		BIT(4)	/* for a buffer that is not shown; at most a hash of it */
#define ITEM_TEXT		BIT(5)	/* a buffer that is known to hold text */
#define ITEM_DETAIL		BIT(6)	/* a structure of files.h or netlink.h */
#define ITEM_PIECES		BIT(7)	/* a struct syscall_long_buffer */

/* Where a buffer is that the caller of syscall_capture() copies itself, under CAPTURE_PIECES */
struct syscall_long_buffer {
	u64	address;
	u64	length;
} __packed;

/* Limits, which the manual states. The first is what a ring buffer page leaves. */
#define SYSCALL_MAX_DATA	3968
#define SYSCALL_MAX_ARGV	32
#define SYSCALL_MAX_ARGV_STRING	1024
#define SYSCALL_MAX_IOVEC	8
#define SYSCALL_MAX_BUF_SIZE	65536
#define SYSCALL_MAX_COPY	1024	/* of one buffer in one record */
#define SYSCALL_MAX_UNSPLIT	96	/* the same, once buffers are recorded in pieces */
#define SYSCALL_MAX_SETTING	128U
#define SYSCALL_MAX_MESSAGES	4
#define SYSCALL_MAX_FD_PATH	256
#define SYSCALL_MAX_CHECK	128
#define SYSCALL_MAX_CHECK_TEXT	288

/**
 * struct syscall_data - a record's data while it is collected
 * @size: bytes used
 * @limit: how far the current argument may fill it
 * @incomplete: something was not in memory
 * @bytes: the items
 */
struct syscall_data {
	unsigned int	size;
	unsigned int	limit;
	bool		incomplete;
	u8		bytes[SYSCALL_MAX_DATA];
};

/* How syscall_capture() copies */
#define CAPTURE_FD_PATHS	BIT(0)	/* with what the descriptors are */
#define CAPTURE_NO_SECRETS	BIT(1)	/* secrets are masked, and netlink requests summarized */
#define CAPTURE_SETTINGS	BIT(2)	/* a buffer that is a setting is kept even without a size */
#define CAPTURE_BARE_PATHS	BIT(3)	/* a descriptor has its path and no more */
#define CAPTURE_DEVICE_NUMBERS	BIT(4)	/* a device has its numbers, and not its name */
#define CAPTURE_PIECES		BIT(5)	/* a long buffer is only noted, with ITEM_PIECES */
#define CAPTURE_AT_ENTRY	BIT(6)	/* the call has not written to its arguments yet */

/* capture.c */
void syscall_capture_task(struct syscall_data *data, const struct syscall_abi *abi,
			  const struct syscall *call, const unsigned long *regs,
			  unsigned int buf_size, unsigned int how, struct task_struct *owner);
bool syscall_capture_one_path(struct syscall_data *data, unsigned int arg, unsigned long from);

/* syscall_capture_task() for a call of the current task */
static inline void syscall_capture(struct syscall_data *data, const struct syscall_abi *abi,
				   const struct syscall *call, const unsigned long *regs,
				   unsigned int buf_size, unsigned int how)
{
	unsigned int arg = call->args[0] != ARG_PATH;

	if ((how & CAPTURE_FD_PATHS) || !(call->flags & CALL_ONE_PATH) ||
	    !syscall_capture_one_path(data, arg, regs[arg]))
		syscall_capture_task(data, abi, call, regs, buf_size, how, NULL);
}

void syscall_capture_origin(struct syscall_data *data, unsigned long site);

/* capture_file.c */
void syscall_capture_file(struct syscall_data *data, unsigned int arg, struct file *file);
void syscall_capture_fd(struct syscall_data *data, unsigned int arg, int fd);
void syscall_capture_result_fd(struct syscall_data *data, int fd, unsigned int how);

/* kept_names.c */
void syscall_add_disk_name(char *text, size_t size, dev_t disk);

/* tasks.c */
struct task_struct *syscall_next_task(int *nr);
bool syscall_task_is_blocked(struct task_struct *task);
bool syscall_task_is_frozen(struct task_struct *task);
unsigned int syscall_task_abi(struct task_struct *task);
int syscall_task_nr(struct task_struct *task);
void syscall_task_arguments(struct task_struct *task, unsigned int abi, unsigned long *args);
bool syscall_task_is_traced(struct trace_array *tr, struct task_struct *task);

/**
 * struct syscall_snapshot - a call that is decoded at once, without a record of its own
 * @call: which one
 * @abi: how it was made
 * @regs: its arguments' registers
 * @copies: what syscall_capture() has copied
 */
struct syscall_snapshot {
	const struct syscall		*call;
	const struct syscall_abi	*abi;
	const unsigned long		*regs;
	struct syscall_data		*copies;
};

/* decode.c */
unsigned int syscall_count_shown(const struct syscall *call, const unsigned long *regs);
void syscall_decode_arg(struct trace_seq *s, const struct syscall_snapshot *snapshot,
			unsigned int arg, unsigned int end);
void syscall_decode_return(struct trace_seq *s, unsigned int abi, int nr, long ret);

#endif /* _FGRAPH_DECODE_CALLS_H */
