/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _FGRAPH_TRACEFS_ESCAPE_H
#define _FGRAPH_TRACEFS_ESCAPE_H

#include <linux/trace_seq.h>

size_t trace_seq_escaped(struct trace_seq *s, const u8 *bytes, size_t size, char quote,
			 unsigned int end);

#endif /* _FGRAPH_TRACEFS_ESCAPE_H */
