// SPDX-License-Identifier: GPL-2.0
/*
 * Which strings are a program's. A program can put a kernel address in such a
 * pointer, so the address does not say whose memory to read, and neither does
 * BTF. The build takes the list from the source.
 */
#include <linux/bsearch.h>
#include <linux/string.h>

#include "func_type.h"

/* "function parameter", sorted */
static const char * const user_strings[] = {
#include "user_string_list.h"
};

/**
 * struct parameter - what to look for in the list
 * @function: the function's name
 * @name: the parameter's
 */
struct parameter {
	const char	*function;
	const char	*name;
};

static int compare_parameter(const void *key, const void *element)
{
	const char *entry = *(const char * const *)element;
	const struct parameter *parameter = key;
	size_t len = strlen(parameter->function);

	return strncmp(parameter->function, entry, len) ?: ' ' - entry[len] ?:
	       strcmp(parameter->name, entry + len + 1);
}

/* A bit for each register in which @function, of prototype @proto, takes a __user string. */
u8 func_user_strings(const struct btf *btf, u32 proto, const char *function)
{
	struct func_arg arg = { };
	u8 regs = 0;

	while (func_next_arg(btf, proto, &arg)) {
		struct parameter key = { function, arg.name };

		if (arg.type.kind == VALUE_STRING &&
		    bsearch(&key, user_strings, ARRAY_SIZE(user_strings), sizeof(*user_strings),
			    compare_parameter))
			regs |= BIT(arg.reg);
	}
	return regs;
}
