// SPDX-License-Identifier: GPL-2.0
/*
 * A call's arguments and result as text, in strace's notation.
 */
#include <linux/errname.h>
#include <linux/fcntl.h>

#include "decode.h"

/* What can follow the place where a string is cut: the rest of an escape, a quote and dots. */
#define ROOM_FOR_CUT		7

static s64 join(const struct syscall_abi *abi, const unsigned long *reg, bool low_first)
{
	if (!abi->short_regs)
		return reg[0];
	return low_first ? reg[0] | (u64)reg[1] << 32 : reg[1] | (u64)reg[0] << 32;
}

/* The kernel looks at the high half of these too, and it can be why a call fails. */
static __always_inline bool is_long(enum syscall_arg kind)
{
	switch (kind) {
	case ARG_SIZE:
	case ARG_HEX:
	case ARG_PTR:
	case ARG_AMBIENT_OP:
	case ARG_CAPABILITY:
	case ARG_CLONE3_FLAGS:
	case ARG_MAP_FLAGS:
	case ARG_MOUNT_FLAGS:
	case ARG_MREMAP_FLAGS:
	case ARG_PERF_FLAGS:
	case ARG_PROT:
	case ARG_PTRACE_REQUEST:
	case ARG_SECCOMP_MODE:
		return true;
	default:
		return false;
	}
}

/* The value that the kernel takes from @reg, and perhaps from the register after it. */
static __always_inline u64 value_of(const struct syscall_abi *abi, enum syscall_arg kind,
				    const unsigned long *reg)
{
	if (syscall_arg_is_64bit(kind))
		return join(abi, reg, !IS_ENABLED(CONFIG_CPU_BIG_ENDIAN));

	switch (kind) {
	case ARG_LOW_HIGH:
		return join(abi, reg, true);
	case ARG_LONG:
		return abi->short_regs ? (s64)(int)*reg : (s64)(long)*reg;
	case ARG_ID16:
	case ARG_MODE:
	case ARG_NODE_MODE:
	case ARG_CREATE_MODE:
		return (u16)*reg;
	default:
		return is_long(kind) ? *reg : (u32)*reg;
	}
}

/* Whether syscall_note_level() has left the level of this call its names */
static bool level_has_names(const struct decoder *d)
{
	struct decoder level = { .data = d->data, .size = d->size, .arg = SYSCALL_LEVEL_ARG };

	return !syscall_take_item(&level);
}

void syscall_put_arg(struct decoder *d, const struct syscall *call, const struct syscall_abi *abi,
		     const unsigned long *regs)
{
	enum syscall_arg kind = syscall_arg_kind(call->args[d->arg], regs);
	const unsigned long *reg = &regs[call->regs[d->arg]];

	if (kind == ARG_PTR && syscall_output_of(call, d->arg)) {
		syscall_put_output(d, syscall_output_of(call, d->arg), *reg);
	} else if (kind >= ARG_FIRST_COPIED) {
		syscall_put_copy(d, kind, *reg);
	} else if (kind == ARG_FD || kind == ARG_DIRFD) {
		if (kind == ARG_DIRFD && (int)*reg == AT_FDCWD) {
			put_text(d->s, "AT_FDCWD");
		} else {
			syscall_put_value(d->s, ARG_INT, (u32)*reg);
			syscall_put_fd_path(d);
		}
	} else if (kind == ARG_IOCTL) {
		syscall_put_request(d->s, *reg, abi->short_pointers);
	} else if (kind == ARG_SOCK_LEVEL) {
		syscall_put_value(d->s, level_has_names(d) ? kind : ARG_INT, (u32)*reg);
	} else if (kind == ARG_GET_OPTION || kind == ARG_SET_OPTION) {
		if (level_has_names(d))
			syscall_put_option(d->s, reg[-1], *reg, kind == ARG_GET_OPTION);
		else
			syscall_put_value(d->s, ARG_INT, (u32)*reg);
	} else {
		syscall_put_value(d->s, kind, value_of(abi, kind, reg));
	}
}

/* How many arguments mean something. open()'s mode does only if its flags create a file. */
unsigned int syscall_count_shown(const struct syscall *call, const unsigned long *regs)
{
	unsigned int arg;

	for (arg = 1; arg < call->nr_args; arg++) {
		if (call->args[arg] == ARG_CREATE_MODE &&
		    !(regs[call->regs[arg] - 1] & (O_CREAT | __O_TMPFILE)))
			return arg;
	}
	return call->nr_args;
}

/**
 * syscall_decode_arg - append the text of one argument, with no comma
 * @s: where to
 * @snapshot: of the call
 * @arg: which argument, from 0; less than syscall_count_shown()
 * @end: strings are cut so as not to pass this length of @s
 *
 * Numbers, names and the punctuation of a structure are never cut, so they can pass @end.
 *
 * Context: Any.
 */
void syscall_decode_arg(struct trace_seq *s, const struct syscall_snapshot *snapshot,
			unsigned int arg, unsigned int end)
{
	struct decoder d = {
		.s = s, .arg = arg, .data = snapshot->copies->bytes, .size = snapshot->copies->size,
		.end = end > ROOM_FOR_CUT ? end - ROOM_FOR_CUT : 0,
	};

	syscall_put_arg(&d, snapshot->call, snapshot->abi, snapshot->regs);
}

/* Append what the call @nr of @abi has returned, with an errno's name. */
void syscall_decode_return(struct trace_seq *s, unsigned int abi, int nr, long ret)
{
	const struct syscall *call = &syscall_table[syscall_index(abi, nr)];
	const char *name = IS_ERR_VALUE(ret) ? errname(-ret) : NULL;

	if (name)
		trace_seq_printf(s, "%ld %s", ret, name);
	else if (IS_ERR_VALUE(ret) || !(call->flags & (CALL_GIVES_ADDRESS | CALL_GIVES_MODE)))
		trace_seq_printf(s, "%ld", ret);
	else if (call->flags & CALL_GIVES_MODE)
		syscall_put_value(s, ARG_MODE, (umode_t)ret);
	else
		syscall_put_value(s, ARG_HEX,
				  syscall_abis[abi].short_regs ? (u32)ret : (unsigned long)ret);
}
