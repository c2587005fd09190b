// SPDX-License-Identifier: GPL-2.0
/*
 * Printing bytes that a traced program chose, so that they stay text.
 */
#include <linux/ctype.h>
#include <linux/fgraph_compat.h>
#include <linux/kernel.h>

#include "escape.h"
#include "put.h"

/* Whether every byte of @word is printable ASCII, and none is '"', '\' or @quote. */
static bool is_plain_word(unsigned long word, char quote)
{
	/* Adding to bytes of seven bits carries into their top bit, and no further. */
	unsigned long good = ~word & ~(word + REPEAT_BYTE(1)) & (word + REPEAT_BYTE(0x80 - ' '));

	good &= (word ^ REPEAT_BYTE('"')) + REPEAT_BYTE(0x7f);
	good &= (word ^ REPEAT_BYTE('\\')) + REPEAT_BYTE(0x7f);
	good &= (word ^ REPEAT_BYTE((u8)quote)) + REPEAT_BYTE(0x7f);
	return !(~good & REPEAT_BYTE(0x80));
}

/* How many of the first @size bytes need no escape. */
static __always_inline size_t count_plain(const u8 *bytes, size_t size, char quote)
{
	const size_t step = sizeof(long);
	size_t i = 0;

	/* The last word overlaps the one before it. */
	while (size >= step && i < size) {
		size_t at = min(i, size - step);

		if (!is_plain_word(get_unaligned((const unsigned long *)(bytes + at)), quote))
			break;
		i = at + step;
	}
	while (i < size && is_plain_word(REPEAT_BYTE(bytes[i]), quote))
		i++;
	return i;
}

/* An octal escape has all three digits only if @digit_next would be taken for one of them. */
static void put_escape(struct trace_seq *s, u8 byte, bool digit_next)
{
	char text[sizeof("\\377")], *end = text;

	*end++ = '\\';
	if (byte >= '\t' && byte <= '\r') {
		*end++ = "tnvfr"[byte - '\t'];
	} else if (byte == '"' || byte == '\\') {
		*end++ = byte;
	} else {
		if (digit_next || byte >= 0100)
			*end++ = '0' + (byte >> 6);
		if (digit_next || byte >= 010)
			*end++ = '0' + (byte >> 3 & 7);
		*end++ = '0' + (byte & 7);
	}
	trace_seq_putmem(s, text, end - text);
}

static noinline size_t put_mixed(struct trace_seq *s, const u8 *bytes, size_t size, char quote,
				 unsigned int end)
{
	size_t i = 0;

	while (i < size && trace_seq_used(s) < end) {
		size_t room = end - trace_seq_used(s);
		size_t plain = count_plain(bytes + i, min(size - i, room), quote);

		if (plain) {
			put_bytes(s, bytes + i, plain);
			i += plain;
		} else {
			put_escape(s, bytes[i], i + 1 < size && isodigit(bytes[i + 1]));
			i++;
		}
	}
	return i;
}

/*
 * As in a C string, in the way that strace does it. @quote is the character that
 * would end the text. Stops once @s is @end long, and returns how many bytes had room.
 */
size_t trace_seq_escaped(struct trace_seq *s, const u8 *bytes, size_t size, char quote,
			 unsigned int end)
{
	if (s->seq.len + size > end || count_plain(bytes, size, quote) < size)
		return put_mixed(s, bytes, size, quote, end);

	put_bytes(s, bytes, size);
	return size;
}
