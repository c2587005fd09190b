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

/*
 * End the text at the first @mark that is outside strings and descriptors' paths, and return
 * what follows that; or NULL. A @mark begins with a space.
 */
static char *cut_at(char *text, const char *mark)
{
	char closer = '\0', *at;

	for (at = text; *at; at++) {
		if (closer) {
			if (*at == '\\' && at[1])
				at++;
			else if (*at == closer)
				closer = '\0';
		} else if (*at == '"') {
			closer = '"';
		} else if (*at == '<' && at > text && isdigit((unsigned char)at[-1]) &&
			   at[1] != '<') {
			closer = '>';
		} else if (*at == ' ' && starts_with(at, mark)) {
			*at = '\0';
			return at + strlen(mark);
		}
	}
	return NULL;
}

/* Modifies @text, which has no newline. Returns whether it is the line of a call. */
bool syscall_line_read(struct syscall_line *line, char *text)
{
	u64 micros, nanos;
	long long number;
	char *rest;

	*line = (struct syscall_line){ .place = "" };
	if (!take_context(line, &text) || !take_name(line, &text))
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
