// SPDX-License-Identifier: GPL-2.0
/*
 * function_graph's text for return values.
 */
#include <linux/err.h>
#include <linux/errname.h>

#include "trace_graph.h"

/*
 * The errno in a register of unknown type, or 0. A function that returns an
 * int writes the low half only, which on x86-64 zeroes the high half.
 */
static int raw_errno(unsigned long reg)
{
	if (!upper_32_bits(reg))
		reg = (long)(int)reg;

	return IS_ERR_VALUE(reg) ? (long)reg : 0;
}

static void print_raw(struct trace_seq *s, unsigned long reg)
{
	int err = raw_errno(reg);
	const char *name = err ? errname(-err) : NULL;

	if (name)
		trace_seq_printf(s, "%d %s", err, name);
	else if (err || !reg)
		trace_seq_printf(s, "%d", err);
	else
		trace_seq_printf(s, "0x%lx", reg);
}

/* The comment that ends a leaf's line, or that follows a closing brace. */
void trace_graph_print_retval(struct trace_seq *s, struct ftrace_graph_ret *trace,
			      u32 flags, bool leaf)
{
	if (leaf)
		trace_seq_puts(s, " /* = ");
	else
		trace_seq_printf(s, " /* %ps = ", (void *)trace->func);

	if (flags & TRACE_GRAPH_PRINT_RETVAL_HEX)
		trace_seq_printf(s, "0x%lx", trace->retval);
	else
		print_raw(s, trace->retval);

	trace_seq_puts(s, " */");
}
