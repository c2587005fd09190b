/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The types of a traced function's result and arguments.
 *
 *   value.h          which values are errors
 *   clone.h          which symbols can have a type
 *   rules.c          from a BTF prototype to what the registers hold
 *   user_strings.c   which strings are in a program's memory
 *   table.c          from a call site to its function's prototype
 *
 * Without BTF every type is unknown.
 */
#ifndef _FGRAPH_TYPES_FUNC_TYPE_H
#define _FGRAPH_TYPES_FUNC_TYPE_H

#include <linux/err.h>
#include <linux/hash.h>
#include <linux/kernel.h>

#include "value.h"

struct btf;

/* The most that any architecture passes arguments in. */
#define FUNC_MAX_ARG_REGS	8

/**
 * struct func_type - what a callback needs to know of a function; zeroed, nothing
 * @proto: the id of its BTF prototype, which is at most %BTF_MAX_TYPE
 * @user_strings: those bits of @strings that must not be read as kernel memory
 * @result: the return register
 * @nr_regs: how many argument registers are known to be used
 * @strings: a bit for each of those that holds a %VALUE_STRING
 */
struct func_type {
	u32			proto:24;
	u32			user_strings:8;
	struct value_type	result;
	u8			nr_regs;
	u8			strings;
};

/**
 * struct func_arg - one step of a walk over a prototype; zeroed, before the first
 * @name: from BTF
 * @id: of its type
 * @type: how to read it
 * @reg: its first register
 * @end_reg: past its last
 * @count: arguments so far, with this one
 * @more: at the end of the walk, whether arguments are left whose place is unsure
 */
struct func_arg {
	const char		*name;
	u32			id;
	struct value_type	type;
	unsigned int		reg;
	unsigned int		end_reg;
	unsigned int		count;
	bool			more;
};

/* The error, from -MAX_ERRNO to -1, that a function has failed with; else 0. */
static __always_inline int value_error(struct value_type type, unsigned long reg)
{
	return value_error_on(sizeof(long), type, reg);
}

#ifdef CONFIG_FUNCTION_GRAPH_TYPES

/**
 * struct site_slot - a place in a unit's table
 * @key: one more than the call site's offset in the unit; 0 if the place is free
 * @type: its function's
 */
struct site_slot {
	u32			key;
	struct func_type	type;
};

/**
 * struct site_table - what a lookup needs of a unit; see &struct type_unit
 * @start: of its text
 * @size: of its text; 0 until there is a table
 * @slots: the table
 * @nr_slots: its size
 */
struct site_table {
	unsigned long		start;
	unsigned long		size;
	struct site_slot	*slots;
	u32			nr_slots;
};

extern struct site_table kernel_sites;

/* The place of @key, or the free one that it would take. */
static __always_inline struct site_slot *find_slot(struct site_slot *slots, u32 nr_slots, u32 key)
{
	struct site_slot *slot = slots + reciprocal_scale(__hash_32(key), nr_slots);

	while (unlikely(slot->key != key) && slot->key) {
		if (++slot == slots + nr_slots)
			slot = slots;
	}
	return slot;
}

/* func_type_of() without a call. False if @site is not in the kernel's own table. */
static __always_inline bool func_try_result_kind(unsigned long site, u8 *kind)
{
	/* Pairs with publish_unit(). */
	unsigned long size = smp_load_acquire(&kernel_sites.size);
	unsigned long offset = site - kernel_sites.start;

	if (unlikely(offset >= size))
		return false;

	*kind = find_slot(kernel_sites.slots, kernel_sites.nr_slots, offset + 1)->type.result.kind;
	return true;
}

/* rules.c */
struct func_type func_type_from_proto(const struct btf *btf, u32 proto);
bool func_next_arg(const struct btf *btf, u32 proto, struct func_arg *arg);
u32 func_result_id(const struct btf *btf, u32 proto);
const char *value_enumerator(const struct btf *btf, u32 id, u64 value);

/* user_strings.c */
u8 func_user_strings(const struct btf *btf, u32 proto, const char *function);

/* table.c */
int func_types_load(void);
struct func_type func_type_of(unsigned long site);
struct func_type func_type_at(unsigned long site, u64 time, const struct btf **btf);

#else /* !CONFIG_FUNCTION_GRAPH_TYPES */

static inline bool func_next_arg(const struct btf *btf, u32 proto, struct func_arg *arg)
{
	return false;
}

static inline u32 func_result_id(const struct btf *btf, u32 proto)
{
	return 0;
}

static inline const char *value_enumerator(const struct btf *btf, u32 id, u64 value)
{
	return NULL;
}

static inline bool func_try_result_kind(unsigned long site, u8 *kind)
{
	*kind = VALUE_UNKNOWN;
	return true;
}

static inline int func_types_load(void)
{
	return 0;
}

static inline struct func_type func_type_of(unsigned long site)
{
	return (struct func_type){ };
}

static inline struct func_type func_type_at(unsigned long site, u64 time, const struct btf **btf)
{
	*btf = NULL;
	return (struct func_type){ };
}

#endif /* CONFIG_FUNCTION_GRAPH_TYPES */

#endif /* _FGRAPH_TYPES_FUNC_TYPE_H */
