// SPDX-License-Identifier: GPL-2.0
/*
 * Splitting a list into words, as people write lists: with any white space or
 * commas between them, and with comments from a '#' to the end of the line.
 */
#include <linux/ctype.h>
#include <linux/uaccess.h>

#include "../../trace.h"
#include "word.h"

/* Whether @word ends inside a glob's brackets, where a comma or '#' is a plain character. */
static bool ends_in_brackets(const char *word)
{
	while ((word = strchr(word, '['))) {
		word += word[1] == '!' ? 2 : 1;
		/* A class's first character can be a ']'. */
		word = *word ? strchr(word + 1, ']') : NULL;
		if (!word)
			return true;
	}
	return false;
}

/*
 * Take a list's next character. Returns 1 if it has ended the word in @parser,
 * which the caller then clears; -EINVAL if the word is too long; else 0.
 */
int trace_word_add(struct trace_parser *parser, char c)
{
	bool punctuation;

	parser->buffer[parser->idx] = '\0';
	punctuation = (c == ',' || c == '#') && !ends_in_brackets(parser->buffer);

	if (parser->in_comment || punctuation || !c || isspace(c)) {
		parser->in_comment = (parser->in_comment || c == '#') && c != '\n' && c != '\r';
		parser->cont = false;
		return parser->idx != 0;
	}

	if (parser->idx == parser->size - 1)
		return -EINVAL;

	parser->buffer[parser->idx++] = c;
	parser->buffer[parser->idx] = '\0';
	if (!strcmp(parser->buffer, BYTE_ORDER_MARK))
		parser->idx = 0;
	parser->cont = parser->idx != 0;
	return 0;
}

/* trace_get_user() for a list: reads to the end of the next word. */
ssize_t trace_get_word(struct trace_parser *parser, const char __user *ubuf, size_t count,
		       loff_t *ppos)
{
	size_t read;
	int ret = 0;
	char c = ' ';

	if (parser->fail)
		return -EINVAL;
	if (!*ppos)
		trace_parser_clear(parser);

	/* A pid filter takes a NUL that ends no word for the end of its list. */
	for (read = 0; read < count && !ret && c; read++) {
		ret = get_user(c, ubuf + read) ?: trace_word_add(parser, c);
		cond_resched();
	}
	if (ret < 0) {
		trace_parser_fail(parser);
		return ret;
	}

	*ppos += read;
	return read;
}
