/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ring buffer's fast path; see ring_buffer_fast.c.
 */
#ifndef _KERNEL_TRACE_RING_BUFFER_FAST_H
#define _KERNEL_TRACE_RING_BUFFER_FAST_H

#include <linux/types.h>

struct ftrace_graph_ent;
struct ftrace_graph_ret;
struct trace_buffer;

void *ring_buffer_fast_reserve(struct trace_buffer *buffer, unsigned int size, u64 now);
void ring_buffer_fast_commit(struct trace_buffer *buffer);

bool ring_buffer_write_graph_entry(struct trace_buffer *buffer, u64 now, u64 head,
				   const struct ftrace_graph_ent *body);
bool ring_buffer_write_graph_return(struct trace_buffer *buffer, u64 now, u64 head,
				    const struct ftrace_graph_ret *body);

#define RB_GRAPH_CALL_SIZE	(20 + sizeof(long))
bool ring_buffer_write_graph_call(struct trace_buffer *buffer, u64 now, const void *record);

#endif /* _KERNEL_TRACE_RING_BUFFER_FAST_H */
