// SPDX-License-Identifier: GPL-2.0
/*
 * Reading source files, and finding the ends of things in them.
 */
#include "plugin.h"

static struct source *sources;
static const struct span nowhere = { };

static bool is_word_char(char c)
{
	return ISALNUM(c) || c == '_';
}

static void blank(char *text, int start, int end)
{
	for (; start < end; start++) {
		if (text[start] != '\n')
			text[start] = ' ';
	}
}

/* Past the comment or the string that begins at @at, or @at itself if none does. */
static int skip_literal(const char *text, int at)
{
	const char *end;
	int i;

	if (text[at] == '/' && text[at + 1] == '*') {
		end = strstr(text + at + 2, "*/");
		return end ? end + 2 - text : at;
	}
	if (text[at] == '/' && text[at + 1] == '/')
		return at + strcspn(text + at, "\n");
	if (text[at] != '"' && text[at] != '\'')
		return at;

	for (i = at + 1; text[i] && text[i] != '\n'; i += text[i] == '\\' && text[i + 1] ? 2 : 1) {
		if (text[i] == text[at])
			return i + 1;
	}
	return at;
}

static void blank_literals(struct source *source)
{
	int at, end;

	for (at = 0; at < source->size; at = MAX(end, at + 1)) {
		end = skip_literal(source->text, at);
		if (end != at && source->text[at] == '/') {
			blank(source->text, at, end);
			blank(source->code, at, end);
		} else if (end != at) {
			blank(source->code, at + 1, end - 1);
		}
	}
}

/* A directive's '#' stays in the code, to show that some lines may not have been compiled. */
static void find_lines(struct source *source)
{
	bool continued = false;
	int at, first, end;

	for (at = 0; at < source->size; at = end + 1) {
		*APPEND(source->lines, source->nr_lines) = at;
		first = at + strspn(source->code + at, " \t");
		end = at + strcspn(source->code + at, "\n");
		if (continued || source->code[first] == '#') {
			blank(source->code, first + !continued, end - 1);
			continued = end > at && source->text[end - 1] == '\\';
			blank(source->code, MAX(end - 1, first + 1), end);
			blank(source->text, first, end);
		}
	}
}

static struct source *source_read(const char *name)
{
	struct source *source;
	struct stat status;
	FILE *file;

	for (source = sources; source; source = source->next) {
		if (source->name == name)
			return source;
	}

	source = XCNEW(struct source);
	source->name = name;
	source->next = sources;
	sources = source;

	/* One that cannot be read has no lines, and so no sites. */
	file = fopen(name, "r");
	if (!file)
		return source;
	if (!fstat(fileno(file), &status)) {
		source->text = XCNEWVEC(char, status.st_size + 2);
		source->size = fread(source->text, 1, status.st_size, file);
		source->code = (char *)xmemdup(source->text, source->size, source->size + 2);
		source->original = (char *)xmemdup(source->text, source->size, source->size + 2);
		blank_literals(source);
		find_lines(source);
	}
	fclose(file);
	return source;
}

static struct span ordinary_point(location_t location)
{
	expanded_location where = expand_location(location);
	struct span span;

	if (!where.file || where.line < 1)
		return nowhere;

	span.source = source_read(where.file);
	if (where.line > span.source->nr_lines)
		return nowhere;

	span.start = span.source->lines[where.line - 1] + MAX(where.column - 1, 0);
	span.end = span.start;
	return span.start < span.source->size ? span : nowhere;
}

static location_t expansion_point(const line_map_macro *map)
{
#if BUILDING_GCC_VERSION >= 14000
	return map->get_expansion_point_location();
#else
	return MACRO_MAP_EXPANSION_POINT_LOCATION(map);
#endif
}

/*
 * Where the token at @location was typed. If that is in a macro's body, it is the name
 * of that macro where it is used.
 */
struct span source_point(location_t location)
{
	location = get_pure_location(location);
	while (linemap_location_from_macro_expansion_p(line_table, location)) {
		const line_map_macro *map =
			linemap_check_macro(linemap_lookup(line_table, location));
		location_t spelling =
			linemap_macro_map_loc_unwind_toward_spelling(line_table, map, location);
		location_t definition = MACRO_MAP_LOCATIONS(map)[2 * (location -
						MAP_START_LOCATION(map)) + 1];

		/* The two differ for a token of an argument. */
		location = get_pure_location(spelling != definition ? spelling :
					     expansion_point(map));
	}
	return ordinary_point(location);
}

/* Where @location is, if that is inside @span; else -1. */
int source_offset_in(struct span span, location_t location)
{
	struct span point = source_point(location);

	if (point.source != span.source || point.start < span.start || point.start >= span.end)
		return -1;
	return point.start;
}

struct span span_trim(struct span span)
{
	while (span.start < span.end && ISSPACE(span.source->text[span.start]))
		span.start++;
	while (span.start < span.end && ISSPACE(span.source->text[span.end - 1]))
		span.end--;
	return span;
}

/* From the bracket at the start of @open to its partner, both included. */
struct span span_brackets(struct span open)
{
	int depth = 0;

	if (open.source->code[open.start] != '(')
		return nowhere;

	for (open.end = open.start; open.end < open.source->size;) {
		char c = open.source->code[open.end++];

		depth += (c == '(') - (c == ')');
		if (!depth)
			return open;
	}
	return nowhere;
}

/* The word at the start of @name, with the brackets after it if there are any. */
struct span span_macro_call(struct span name)
{
	const char *code = name.source->code;
	struct span arguments = name;

	for (name.end = name.start; is_word_char(code[name.end]); name.end++)
		;
	arguments.start = name.end + strspn(code + name.end, " \t\n");
	arguments = span_brackets(arguments);
	if (arguments.source)
		name.end = arguments.end;
	return name;
}

/* Where @word begins, if only white space is between it and @point; else -1. */
int span_keyword_before(struct span point, const char *word)
{
	const char *code = point.source->code;
	int at = point.start, length = strlen(word);

	while (at && ISSPACE(code[at - 1]))
		at--;
	at -= length;
	if (at < 0 || strncmp(code + at, word, length) || (at && is_word_char(code[at - 1])))
		return -1;
	return at;
}

static bool is_assignment(const char *code, int at)
{
	if (code[at] != '=' || code[at + 1] == '=' || strchr("=!", code[at - 1]))
		return false;
	return !strchr("<>", code[at - 1]) || code[at - 2] == code[at - 1];
}

/* Whether a statement can begin at @at, after "if (...)" or the like. */
static bool follows_head(struct span point, int at)
{
	static const char * const heads[] = { "if", "for", "while" };
	const char *code = point.source->code;
	unsigned int i;
	int depth = 0;

	point.start = at;
	if (!is_word_char(code[at]) && span_keyword_before(point, "else") >= 0)
		return true;
	if (code[at - 1] != ')')
		return false;

	do {
		at--;
		depth += (code[at] == ')') - (code[at] == '(');
	} while (depth && at);

	point.start = at;
	for (i = 0; i < ARRAY_SIZE(heads); i++) {
		if (span_keyword_before(point, heads[i]) >= 0)
			return true;
	}
	return false;
}

/* The operands of && and || around @point: up to anything that binds less tightly. */
struct span span_expression(struct span point)
{
	const char *code = point.source->code;
	struct span span = point;
	int depth;

	for (depth = 0; span.start > 2; span.start--) {
		char c = code[span.start - 1];

		if (!depth && (strchr("([,;{}?:", c) || is_assignment(code, span.start - 1) ||
			       follows_head(point, span.start) ||
			       (!is_word_char(code[span.start]) &&
				span_keyword_before(span, "return") >= 0)))
			break;
		depth += !!strchr(")]", c) - !!strchr("([", c);
	}
	for (depth = 0; span.end < span.source->size; span.end++) {
		char c = code[span.end];

		if (!depth && strchr(")],;{}?:", c))
			break;
		depth += !!strchr("([", c) - !!strchr(")]", c);
	}
	return span_trim(span);
}

/* The statement that @location is in, without its semicolon or a label or an if before it. */
struct span source_statement(location_t location)
{
	struct span span = source_point(location);
	const char *code;
	int depth;

	if (!span.source)
		return span;

	code = span.source->code;
	for (; span.start > 2; span.start--) {
		char c = code[span.start - 1];

		if (strchr(";{}", c) || follows_head(span, span.start) ||
		    (c == ':' && !ISSPACE(code[span.start - 2]) && code[span.start - 2] != '?'))
			break;
	}
	span.end = span.start;
	for (depth = 0; span.end < span.source->size; span.end++) {
		char c = code[span.end];

		if (depth <= 0 && (strchr(";{}", c) ||
				   (span.end > span.start && follows_head(span, span.end))))
			break;
		depth += (c == '(') - (c == ')');
	}
	return span_trim(span);
}

/* The whole "for (...)" that @point is inside the brackets of, if there is one. */
struct span span_for_loop(struct span point)
{
	const char *code = point.source->code;
	int depth = 0;

	while (point.start && depth >= 0 && !strchr("{}", code[point.start - 1])) {
		point.start--;
		depth += (code[point.start] == ')') - (code[point.start] == '(');
	}
	point.start = depth < 0 ? span_keyword_before(point, "for") : -1;
	return point.start < 0 ? nowhere : span_macro_call(point);
}

/* The run of "case X:" that begins at @point. */
struct span span_case_labels(struct span point)
{
	struct span rest = point;

	rest.end = point.source->size;
	while (span_begins_with(rest, "case")) {
		point.end = rest.start + strcspn(point.source->code + rest.start, ":");
		rest.start = MIN(point.end + 1, rest.end);
		rest = span_trim(rest);
	}
	return point;
}

bool span_begins_with(struct span span, const char *word)
{
	int length = strlen(word);

	return span.source && span.end - span.start >= length &&
	       !strncmp(span.source->code + span.start, word, length) &&
	       !is_word_char(span.source->code[span.start + length]);
}

bool span_has_word(struct span span, const char *word)
{
	for (; span.source && span.start < span.end; span.start++) {
		if (span_begins_with(span, word) &&
		    (!span.start || !is_word_char(span.source->code[span.start - 1])))
			return true;
	}
	return false;
}

bool span_has_text(struct span span, const char *text)
{
	return span.source &&
	       memmem(span.source->code + span.start, span.end - span.start, text, strlen(text));
}

int span_line(struct span span)
{
	int low = 0, high = span.source->nr_lines;

	while (low < high) {
		int middle = (low + high) / 2;

		if (span.source->lines[middle] <= span.start)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* How many tabs begin the line that @span begins in. */
int span_indent(struct span span)
{
	return strspn(span.source->text + span.source->lines[span_line(span) - 1], "\t");
}

/* On one line, in printable ASCII. */
char *span_text(struct span span)
{
	char *text = XNEWVEC(char, span.end - span.start + 1);
	int length = 0;

	for (span = span_trim(span); span.start < span.end; span.start++) {
		char c = span.source->text[span.start];

		if (!ISSPACE(c))
			text[length++] = ISPRINT(c) ? c : '?';
		else if (length && text[length - 1] != ' ' && text[length - 1] != '(')
			text[length++] = ' ';
	}
	text[length] = '\0';
	return text;
}
