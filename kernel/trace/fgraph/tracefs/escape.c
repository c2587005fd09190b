// SPDX-License-Identifier: GPL-2.0
/*
 * Printing bytes that a traced program chose, so that they stay text.
 */
#include <linux/ctype.h>
#include <linux/minmax.h>

#include "escape.h"

static bool is_plain(u8 byte, char quote)
{
	return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != quote;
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

/*
 * As in a C string, in the way that strace does it. @quote is the character that
 * would end the text. Stops once @s is @end long, and returns how many bytes had room.
 */
size_t trace_seq_escaped(struct trace_seq *s, const u8 *bytes, size_t size, char quote,
			 unsigned int end)
{
	size_t i = 0;

	while (i < size && trace_seq_used(s) < end) {
		size_t start = i, stop = i + min_t(size_t, size - i, end - trace_seq_used(s));

		while (i < stop && is_plain(bytes[i], quote))
			i++;

		if (i > start) {
			trace_seq_putmem(s, bytes + start, i - start);
		} else {
			put_escape(s, bytes[i], i + 1 < size && isodigit(bytes[i + 1]));
			i++;
		}
	}
	return i;
}
