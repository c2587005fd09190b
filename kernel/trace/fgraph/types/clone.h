/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the symbols that a compiler makes of a function mean for its type.
 *
 * BTF has one type for a name, taken from whichever function of that name came
 * first. So a name gets no type if a second symbol has it, or if it has a clone
 * such as f.isra.0 or f.constprop.0, which may be all that is left of another
 * function of that name. The parts that the compiler splits off a function do
 * not count, and nor do variables. Neither a clone nor a part ever has a type.
 *
 * This is compiled into the fgraph command too, which brings its own basic types.
 */
#ifndef _FGRAPH_TYPES_CLONE_H
#define _FGRAPH_TYPES_CLONE_H

#ifdef __KERNEL__
#include <linux/string.h>
#endif

enum symbol_role {
	SYMBOL_FUNCTION,
	SYMBOL_CLONE,
	SYMBOL_PART,
};

/* @letter is the symbol's in /proc/kallsyms, here and below. */
static inline bool symbol_is_code(char letter)
{
	return letter == 't' || letter == 'T' || letter == 'w' || letter == 'W';
}

/*
 * Where GCC makes a clone, clang drops a static function's arguments or result and
 * keeps its name. The letter of a module's function does not say whether it is static.
 */
static inline bool symbol_keeps_prototype(char letter, bool in_module, bool by_clang)
{
	return !by_clang || (!in_module && (letter == 'T' || letter == 'W'));
}

/* How much of @symbol is the function's name in the source. */
static inline size_t symbol_name_length(const char *symbol)
{
	return strchrnul(symbol, '.') - symbol;
}

static inline enum symbol_role symbol_role(const char *symbol)
{
	const char *suffix = symbol + symbol_name_length(symbol);

	if (!strncmp(suffix, ".part", strlen(".part")) ||
	    !strncmp(suffix, ".cold", strlen(".cold")))
		return SYMBOL_PART;
	return *suffix ? SYMBOL_CLONE : SYMBOL_FUNCTION;
}

#endif /* _FGRAPH_TYPES_CLONE_H */
