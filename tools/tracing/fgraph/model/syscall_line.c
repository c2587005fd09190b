// SPDX-License-Identifier: GPL-2.0
/*
 * Taking the syscall tracer's lines apart. A traced program chooses its name, its strings and
 * its paths, so nothing is ever searched for inside those.
 */
#include <ctype.h>

#include "syscall_line.h"

/* The kernel pads a task's name on the left to this width, which is more than it can have. */
#define COMM_WIDTH	16

static bool skip(char **at, const char *text)
{
	bool found = starts_with(*at, text);

	*at += found ? strlen(text) : 0;
	return found;
}

/* Spaces, a number, and then @after. */
static bool take_number(char **at, const char *after, u64 *number)
{
	*at += strspn(*at, " ");
	if (!isdigit((unsigned char)**at))
		return false;

	*number = strtoull(*at, at, 10);
	return skip(at, after);
}

/* "NAME-PID [CPU] SECONDS.MICROS: " */
static bool take_context(struct syscall_line *line, char **at)
{
	u64 pid, cpu, seconds, micros;

	if (strnlen(*at, COMM_WIDTH) < COMM_WIDTH || (*at)[COMM_WIDTH] != '-')
		return false;

	*at += COMM_WIDTH + 1;
	if (!take_number(at, " ", &pid))
		return false;

	*at += strspn(*at, " ");
	if (!skip(at, "[") || !take_number(at, "]", &cpu) || !take_number(at, ".", &seconds) ||
	    !take_number(at, ": ", &micros))
		return false;

	line->pid = pid;
	line->time = (seconds * 1000000 + micros) * 1000;
	return true;
}

static bool take_name(struct syscall_line *line, char **at)
{
	size_t length;

	line->resumed = skip(at, "<... ");
	length = strspn(*at, "abcdefghijklmnopqrstuvwxyz0123456789_");
	if (!length || length >= sizeof(line->name))
		return false;

	memcpy(line->name, *at, length);
	*at += length;
	return line->resumed ? skip(at, " resumed>") : **at == '(';
}

/* What follows the text that begins at @at, and that the unescaped @closer ends. */
static const char *after_closer(const char *at, char closer)
{
	for (at++; *at; at++) {
		if (*at == '\\' && at[1])
			at++;
		else if (*at == closer)
			return at + 1;
	}
	return at;
}

/*
 * Steps to the next string or descriptor's path. Returns false if there is none. A socket's
 * token ends at its arrow; a path that follows that is a string.
 */
bool syscall_next_token(struct syscall_token *token)
{
	const char *at;

	for (at = token->end; *at; at++) {
		if (*at == '[' || *at == '{') {
			token->depth++;
		} else if ((*at == ']' || *at == '}') && token->depth) {
			token->depth--;
		} else if (*at == '"' || (*at == '<' && at > token->end && at[1] != '<' &&
					  isdigit((unsigned char)at[-1]))) {
			token->start = at;
			token->end = after_closer(at, *at == '"' ? '"' : '>');
			return true;
		}
	}
	return false;
}

/* What follows the string, list or structure that begins at @at, and its dots if it was cut. */
static const char *after_value(const char *at)
{
	unsigned int depth = 0;

	do {
		depth += *at == '[' || *at == '{';
		depth -= *at == ']' || *at == '}';
		at = *at == '"' ? after_closer(at, '"') : at + 1;
	} while (depth && *at);
	return at + strspn(at, ".");
}

/* Whether @repeat begins with the arguments in @first, but for values in place of addresses. */
bool syscall_args_fill_in(const char *first, const char *repeat)
{
	size_t length;

	while (*first) {
		if (starts_with(first, "0x") && strspn(repeat, "\"[{")) {
			first += strspn(first, "x0123456789abcdef");
			repeat = after_value(repeat);
			continue;
		}

		length = *first == '"' ? after_closer(first, '"') - first : 1;
		if (strncmp(first, repeat, length))
			return false;
		first += length;
		repeat += length;
	}
	return true;
}

/*
 * End the text at the first @mark that is outside strings and descriptors' paths, and return
 * what follows that; or NULL. A @mark begins with a space.
 */
static char *cut_at(char *text, const char *mark)
{
	struct syscall_token token = { .end = text };
	char *found = strstr(text, mark);

	while (found && syscall_next_token(&token) && token.start < found) {
		if (token.end > found)
			found = strstr(token.end, mark);
	}
	if (!found)
		return NULL;

	*found = '\0';
	return found + strlen(mark);
}

/* Returns whether @text is a signal, an end or a piece. */
static bool take_notice(struct syscall_line *line, char *text)
{
	u64 buffer, part;

	if (starts_with(text, "--- ")) {
		line->kind = SYSCALL_LINE_SIGNAL;
	} else if (starts_with(text, "+++ ")) {
		line->kind = SYSCALL_LINE_END;
	} else if (skip(&text, "<buffer") && take_number(&text, ", part", &buffer) &&
		   take_number(&text, "> ", &part) && *text == '"') {
		line->kind = SYSCALL_LINE_PIECE;
		line->buffer = buffer;
		line->part = part;
	}
	line->args = text;
	return line->kind != SYSCALL_LINE_CALL;
}

/* Modifies @text, which has no newline. Returns whether it is one of the tracer's lines. */
bool syscall_line_read(struct syscall_line *line, char *text)
{
	u64 micros, nanos;
	long long number;
	char *rest;

	*line = (struct syscall_line){ .place = "" };
	if (!take_context(line, &text))
		return false;
	if (take_notice(line, text))
		return true;
	if (!take_name(line, &text))
		return false;

	line->args = text;
	rest = cut_at(text, " = ");
	if (!rest)
		return cut_at(text, " <unfinished ...>");

	line->result = rest;
	number = strtoll(rest, NULL, 10);
	line->error = number < 0 && number >= -MAX_ERRNO ? -number : 0;
	rest = cut_at(rest, " <");
	if (!rest)
		return !strcmp(line->result, "?");
	if (!take_number(&rest, ".", &micros) || !take_number(&rest, " us>", &nanos))
		return false;

	line->returned = true;
	line->duration = micros * 1000 + nanos;
	line->place = rest;
	return true;
}

/* Whether @text says that records were lost. @count gets 0 if it does not say how many. */
bool syscall_line_read_loss(const char *text, unsigned int *cpu, u64 *count)
{
	*count = 0;
	/* No task's name reaches the first column. */
	return starts_with(text, "CPU:") && sscanf(text, "CPU:%u [LOST %llu", cpu, count) > 0;
}
