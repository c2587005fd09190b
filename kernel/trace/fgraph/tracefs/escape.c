// SPDX-License-Identifier: GPL-2.0
/*
 * Printing bytes that a traced program chose, so that they stay text.
 */
#include <linux/ctype.h>
#include <linux/string.h>

#include "escape.h"

/*
 * As in a C string, in the way that strace does it. @quote is the character that
 * would end the text. Stops once @s is @end long, and returns how many bytes had room.
 */
size_t trace_seq_escaped(struct trace_seq *s, const u8 *bytes, size_t size, char quote,
			 unsigned int end)
{
	static const char controls[] = "\t\n\v\f\r", letters[] = "tnvfr";
	size_t i;

	for (i = 0; i < size && trace_seq_used(s) < end; i++) {
		const char *control = bytes[i] ? strchr(controls, bytes[i]) : NULL;
		bool digit_next = i + 1 < size && isodigit(bytes[i + 1]);

		if (control)
			trace_seq_printf(s, "\\%c", letters[control - controls]);
		else if (bytes[i] == '"' || bytes[i] == '\\')
			trace_seq_printf(s, "\\%c", bytes[i]);
		else if (isascii(bytes[i]) && isprint(bytes[i]) && bytes[i] != quote)
			trace_seq_putc(s, bytes[i]);
		else
			trace_seq_printf(s, "\\%0*o", digit_next ? 3 : 1, bytes[i]);
	}
	return i;
}
