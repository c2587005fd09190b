/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adding to a trace_seq while a record is written, when every call counts.
 */
#ifndef _FGRAPH_TRACEFS_PUT_H
#define _FGRAPH_TRACEFS_PUT_H

#include <linux/string.h>
#include <linux/trace_seq.h>

/* Like trace_seq_putmem(), but a few bytes that fit take no call. */
static __always_inline void put_bytes(struct trace_seq *s, const void *bytes, size_t size)
{
	size_t len = s->seq.len;

	if (unlikely(s->full || len + size >= s->seq.size)) {
		trace_seq_putmem(s, bytes, size);
		return;
	}
	s->seq.len = len + size;
	memcpy(s->seq.buffer + len, bytes, size);
}

/* Unlike trace_seq_puts(), this measures a literal when it is compiled. */
static __always_inline void put_text(struct trace_seq *s, const char *text)
{
	put_bytes(s, text, strlen(text));
}

#endif /* _FGRAPH_TRACEFS_PUT_H */
