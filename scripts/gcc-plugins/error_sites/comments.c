// SPDX-License-Identifier: GPL-2.0
/*
 * The comment that goes with a check, which often states its rule in plain words.
 *
 * Only a comment that touches the refusal counts: one just above an if whose own branch refuses,
 * one that opens that branch, or one just above or beside the statement with the errno. Above
 * "if (allowed) return 0;" a comment is about the opposite of the failure. Many others only say
 * what the code does next, so a comment also has to have one of the words of a rule.
 */
#include "plugin.h"

/* Fewer words, as in "Not supported", say nothing. */
#define MIN_WORDS	3

/* A comment on an outer if is about an inner one only if that is this near, in lines. */
#define MAX_LINES_APART	4

static bool states_rule(const char *text)
{
	static const char * const words[] = {
		"only", "must", "not ", "cannot", "'t ", "no ", "never", "nobody", "nothing",
		"require", "need", "should", "fail", "refuse", "reject", "ensure", "prevent",
		"forbid", "disallow", "already", "unsupported", "too ", "at least", "at most",
		"has to", "have to",
	};
	const char *at;
	unsigned int i;

	if (strstr(text, "FIXME") || strstr(text, "TODO") || strstr(text, "XXX"))
		return false;

	for (i = 0; i < ARRAY_SIZE(words); i++) {
		for (at = text; (at = strcasestr(at, words[i])); at++) {
			if (at == text || !ISALNUM(at[-1]) || words[i][0] == '\'')
				return true;
		}
	}
	return false;
}

/* The comment that begins at @start, on one line; or NULL. None is cut, which could spoil it. */
static const char *words_of(const struct source *source, int start)
{
	const char *at = source->original + start + strlen("/*"), *end = strstr(at, "*/");
	bool in_margin = true, after_space = false;
	int length = 0, nr_words = 1;
	char *text;

	if (!end)
		return NULL;

	for (text = XNEWVEC(char, end - at + 1); at < end; at++) {
		in_margin = *at == '\n' || (in_margin && (ISSPACE(*at) || *at == '*'));
		if (in_margin || ISSPACE(*at)) {
			after_space = length;
			continue;
		}
		if (after_space)
			text[length++] = ' ';
		nr_words += after_space;
		after_space = false;
		text[length++] = ISPRINT(*at) ? *at : '?';
	}
	text[length] = '\0';
	return nr_words >= MIN_WORDS && length <= ERROR_SITE_MAX_TEXT && states_rule(text) ? text :
											     NULL;
}

/* The comment that comes next after @at, past any of @skipped; or NULL. */
static const char *comment_after(const struct source *source, int at, const char *skipped)
{
	at += strspn(source->original + at, skipped);
	return strncmp(source->original + at, "/*", 2) ? NULL : words_of(source, at);
}

/* Line @line of @source, without comments and the white space around the rest */
static struct span code_of_line(struct source *source, int line)
{
	struct span span = { source, source->lines[line - 1] };

	span.end = span.start + strcspn(source->code + span.start, "\n");
	return span_trim(span);
}

/* The comment on the lines just above @line, if it has those to itself; or NULL. */
static const char *comment_above(struct source *source, int line)
{
	const char *text = source->original;
	struct span opening = { source, source->lines[line - 1] }, code;

	while (opening.start && strchr(" \t", text[opening.start - 1]))
		opening.start--;
	opening.start -= strlen("*/\n");
	if (opening.start < 0 || strncmp(text + opening.start, "*/\n", 3))
		return NULL;

	while (opening.start && strncmp(text + opening.start, "/*", 2))
		opening.start--;
	code = code_of_line(source, span_line(opening));
	return code.start == code.end ? words_of(source, opening.start) : NULL;
}

/* Whether @line only sets the errno for the test that follows, as in "err = -EPERM;" */
static bool presets_errno(struct source *source, int line)
{
	struct span code = code_of_line(source, line);

	return span_indent(code) == span_indent(code_of_line(source, line + 1)) &&
	       (span_has_text(code, " = -E") || span_has_text(code, " = ERR_PTR(-E"));
}

/* The comment on the if with these @brackets, whose own branch has been taken; or NULL. */
const char *comment_on_if(struct span brackets)
{
	struct source *source = brackets.source;
	const char *comment = comment_after(source, brackets.end, " \t\n{");
	int line = span_line(brackets);

	if (comment || !span_begins_with(code_of_line(source, line), "if"))
		return comment;

	comment = comment_above(source, line);
	if (!comment && line > 1 && presets_errno(source, line - 1))
		comment = comment_above(source, line - 1);
	return comment;
}

/* Gives @site, if it has none, the comment on the statement after it that sets its errno. */
void take_comment_on_errno(struct site *site, location_t location)
{
	struct span statement = source_statement(location);

	if (site->comment || !statement.source || statement.source != site->where.source ||
	    statement.start < site->where.start || !span_has_text(statement, "-E") ||
	    code_of_line(statement.source, span_line(statement)).start != statement.start)
		return;

	site->comment = comment_after(statement.source, statement.end, " \t;") ?:
			comment_above(statement.source, span_line(statement));
}

/* Gives @site, if it has none, the comment on @outer, which is the if around it. */
void take_outer_comment(struct site *site, const struct site *outer)
{
	if (!site->comment && span_line(site->where) - span_line(outer->where) <= MAX_LINES_APART)
		site->comment = outer->comment;
}

/*
 * The comment that goes into @site's table, or NULL. Above a call that is only tested for its
 * result, or one that copies memory, a comment says what is being done and not what is refused.
 */
const char *comment_to_show(const struct site *site)
{
	return (site->flags & ERROR_SITE_RELAY) || site->error == EFAULT ? NULL : site->comment;
}
