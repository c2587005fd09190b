// SPDX-License-Identifier: GPL-2.0
/*
 * A function's arguments as text, from the detail that funcgraph-args adds to its entry.
 * Documentation/trace/fgraph.rst has the layout.
 */
#include "parameters.h"

/* A detail begins with its size, the numbers of registers and of strings, a caller and a time. */
#define COUNTS_SIZE	4
#define STRING_HEAD	3

/* The parts of a detail, whose lengths have been checked but for those of the strings */
struct detail {
	const u8	*regs;
	unsigned int	nr_regs;
	const u8	*strings;
	unsigned int	nr_strings;
	const u8	*end;
};

/* The caller gives it a type. Takes over @name. */
struct function *parameter_add(struct function *function, char *name)
{
	struct function *parameter;

	function->parameters = grow_array(function->parameters, function->nr_parameters,
					  sizeof(*parameter));
	parameter = &function->parameters[function->nr_parameters++];
	*parameter = (struct function){ .name = name };
	return parameter;
}

/* Returns whether @record has arguments. */
static bool find_detail(const struct trace *trace, const struct record *record,
			struct detail *detail)
{
	unsigned int offset = trace->layout.entry_detail.offset, size;
	unsigned int head = COUNTS_SIZE + trace->long_size + sizeof(u64);
	const u8 *start;

	if (!offset || record->type != trace->layout.entry_id || offset + head > record->size)
		return false;

	start = record->data + offset;
	size = trace_number(trace, start, 2);
	if (!size || !trace_number(trace, start + head - sizeof(u64), sizeof(u64)))
		return false;
	if (offset + size > record->size || head + start[2] * trace->long_size > size)
		trace_damaged(trace, "a call's arguments");

	*detail = (struct detail){
		.regs = start + head, .nr_regs = start[2],
		.strings = start + head + start[2] * trace->long_size, .nr_strings = start[3],
		.end = start + size,
	};
	return true;
}

static void put_quoted(FILE *out, const u8 *bytes, u8 size, bool cut)
{
	char escaped[2 * UINT8_MAX], *end = escaped, *text;

	for (; size; size--, bytes++) {
		if (*bytes == '"' || *bytes == '\\')
			*end++ = '\\';
		*end++ = *bytes;
	}
	text = printable(escaped, end - escaped);
	fprintf(out, "\"%s\"%s", text, cut ? "..." : "");
	free(text);
}

/* Returns false if the kernel took nothing of what @reg points to. */
static bool put_string(const struct trace *trace, FILE *out, const struct detail *detail,
		       unsigned int reg)
{
	const u8 *at = detail->strings;
	unsigned int i;

	for (i = 0; i < detail->nr_strings; i++, at += STRING_HEAD + at[2]) {
		if (detail->end - at < STRING_HEAD || detail->end - at < STRING_HEAD + at[2])
			trace_damaged(trace, "a call's arguments");
		if (at[0] == reg) {
			put_quoted(out, at + STRING_HEAD, at[2], at[1]);
			return true;
		}
	}
	return false;
}

static void put_value(const struct trace *trace, FILE *out, const struct function *parameter,
		      u64 value)
{
	const char *text = value_text(trace, parameter, value) ?: "?";

	/* A negative argument is seldom an errno: a dfd of -100 is no ENETDOWN. */
	fprintf(out, "%.*s", (int)strcspn(text, parameter->kind == VALUE_SIGNED ? " " : ""), text);
}

/* What goes between the parentheses of @function's entry @record, to be freed; or NULL. */
char *parameters_text(const struct trace *trace, const struct function *function,
		      const struct record *record)
{
	const struct function *parameter;
	struct detail detail;
	struct text text;
	unsigned int i;

	if (!function->nr_parameters || !find_detail(trace, record, &detail))
		return NULL;

	text_open(&text);
	for (i = 0; i < function->nr_parameters; i++) {
		parameter = &function->parameters[i];
		fputs(i ? ", " : "", text.file);

		/* Up to the first of an unknown type, each takes one register. */
		if (i >= detail.nr_regs || parameter->kind == VALUE_UNKNOWN) {
			fputs("...", text.file);
			break;
		}

		fprintf(text.file, "%s=", parameter->name);
		if (!put_string(trace, text.file, &detail, i))
			put_value(trace, text.file, parameter,
				  trace_number(trace, detail.regs + i * trace->long_size,
					       trace->long_size));
	}
	return text_close(&text);
}
