/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of the decoder share.
 *
 * The failure tracer decodes while it writes a record, so the common paths keep
 * clear of trace_seq_printf(), which takes hundreds of instructions for a word.
 */
#ifndef _FGRAPH_DECODE_DECODE_H
#define _FGRAPH_DECODE_DECODE_H

#include "../tracefs/escape.h"
#include "../tracefs/put.h"
#include "outputs.h"

/**
 * struct decoder - one argument being printed
 * @s: where to
 * @end: strings are cut so as not to go past this length of @s
 * @data: the rest of the record's items
 * @size: their size
 * @arg: which argument
 */
struct decoder {
	struct trace_seq	*s;
	unsigned int		end;
	const u8		*data;
	unsigned int		size;
	unsigned int		arg;
};

static inline bool decoder_is_full(struct decoder *d)
{
	return trace_seq_used(d->s) >= d->end;
}

/* Returns how many bytes had room. @quote is the one that would end the text. */
static inline size_t put_escaped(struct decoder *d, const u8 *bytes, size_t size, char quote)
{
	return trace_seq_escaped(d->s, bytes, size, quote, d->end);
}

/* decode.c */
void syscall_put_arg(struct decoder *d, const struct syscall *call, const struct syscall_abi *abi,
		     const unsigned long *regs);

/* decode_value.c */
void syscall_put_value(struct trace_seq *s, enum syscall_arg kind, u64 value);
void syscall_put_sigset(struct trace_seq *s, u64 set);
void syscall_put_request(struct trace_seq *s, u32 number, bool short_pointers);
void syscall_put_option(struct trace_seq *s, int level, int option, bool getting);

/* decode_copy.c */
const struct syscall_item *syscall_take_item(struct decoder *d);
u64 syscall_item_number(const struct syscall_item *item);
void syscall_put_quoted(struct decoder *d, const u8 *bytes, size_t size, bool cut);
void syscall_put_sockaddr(struct decoder *d, const struct syscall_item *item);
void syscall_put_copy(struct decoder *d, enum syscall_arg kind, unsigned long address);

/* decode_file.c */
void syscall_put_fd_path(struct decoder *d);

/* decode_netlink.c */
void syscall_put_netlink(struct decoder *d, const struct syscall_item *item);

/* decode_output.c */
void syscall_put_output(struct decoder *d, enum syscall_output kind, unsigned long address);
void syscall_put_ready(struct decoder *d);

#endif /* _FGRAPH_DECODE_DECODE_H */
