/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kinds of value that a register can hold, and which values are errors.
 *
 * This is compiled into the fgraph command too, which brings its own basic types.
 */
#ifndef _FGRAPH_TYPES_VALUE_H
#define _FGRAPH_TYPES_VALUE_H

#ifdef __KERNEL__
#include <linux/compiler.h>
#include <linux/err.h>
#include <linux/types.h>
#endif

enum value_kind {
	VALUE_UNKNOWN,
	VALUE_VOID,
	VALUE_BOOL,
	VALUE_SIGNED,
	VALUE_UNSIGNED,
	VALUE_ULONG,	/* the one unsigned type that carries errors */
	VALUE_ENUM,
	VALUE_POINTER,
	VALUE_STRING,	/* const char * */
	VALUE_STRUCT,
};

/**
 * struct value_type - how to read a register
 * @kind: an enum value_kind
 * @size: in bytes
 */
struct value_type {
	u8	kind;
	u8	size;
};

/* Returns false if @reg cannot be an error, whatever its type. */
static __always_inline bool value_may_be_error(u64 reg)
{
	return (u32)reg >= (u32)-MAX_ERRNO;
}

/*
 * The error, from -MAX_ERRNO to -1, that a function has failed with; else 0.
 * A register of its machine has @long_size bytes.
 */
static __always_inline int value_error_on(unsigned int long_size, struct value_type type, u64 reg)
{
	if (likely(!value_may_be_error(reg)))
		return 0;

	switch (type.kind) {
	case VALUE_UNKNOWN:
		/* An int is written to the low half only, which may zero the other. */
		return unlikely(reg >= (u64)-MAX_ERRNO) || !(reg >> 32) ? reg : 0;
	case VALUE_SIGNED:
		if (type.size <= sizeof(u32))
			return type.size == sizeof(u32) ? reg : 0;
		fallthrough;
	case VALUE_ULONG:
	case VALUE_POINTER:
	case VALUE_STRING:
		return long_size == sizeof(u32) || unlikely(reg >= (u64)-MAX_ERRNO) ? reg : 0;
	default:
		return 0;
	}
}

#endif /* _FGRAPH_TYPES_VALUE_H */
