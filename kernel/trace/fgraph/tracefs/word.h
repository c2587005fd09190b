/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Splitting a list into words; see word.c.
 */
#ifndef _FGRAPH_TRACEFS_WORD_H
#define _FGRAPH_TRACEFS_WORD_H

#include <linux/types.h>

/* Some editors put it at the start of a file. */
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

struct trace_parser;

int trace_word_add(struct trace_parser *parser, char c);
ssize_t trace_get_word(struct trace_parser *parser, const char __user *ubuf, size_t count,
		       loff_t *ppos);

#endif /* _FGRAPH_TRACEFS_WORD_H */
