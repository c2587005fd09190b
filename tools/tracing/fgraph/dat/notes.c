// SPDX-License-Identifier: GPL-2.0
/*
 * What a recording has beyond trace-cmd's: the types of its functions, and when it
 * ended. They are lines in one more option of the kind that holds a CPU's statistics,
 * which every trace-cmd takes without complaint:
 *
 *	fgraph-notes 1
 *	end STAMP
 *	type ADDRESS KIND SIZE
 *	enumerator ADDRESS VALUE NAME
 *	parameter ADDRESS NAME KIND SIZE	(for --args, in their order)
 *	choice ADDRESS VALUE NAME		(an enumerator of the last of them)
 *
 * Numbers but the first are in hex. A line of another kind is passed over; the
 * version changes only if that would give a wrong report. Version 2 has the same
 * lines, and says that the calls are in compact records.
 */
#include "../model/parameters.h"
#include "dat.h"

#define NOTES_HEADING	"fgraph-notes "
#define NOTES_VERSION	2

static void write_enumerators(FILE *out, const char *word, u64 address, const struct map *names)
{
	size_t i;

	for (i = 0; i < names->size; i++) {
		if (names->slots[i].value)
			fprintf(out, "%s %llx %llx %s\n", word, address, names->slots[i].key,
				(char *)names->slots[i].value);
	}
}

static void write_parameters(FILE *out, const struct function *function)
{
	const struct function *parameter;
	size_t i;

	for (i = 0; i < function->nr_parameters; i++) {
		parameter = &function->parameters[i];
		fprintf(out, "parameter %llx %s %s %x\n", function->address, parameter->name,
			value_kind_names[parameter->kind], parameter->size);
		write_enumerators(out, "choice", function->address, &parameter->enumerators);
	}
}

void notes_write(struct trace *trace, FILE *out)
{
	struct function *function;
	size_t cursor = 0;

	fprintf(out, NOTES_HEADING "%d\n", trace->layout.call.id ? 2 : 1);
	fprintf(out, "end %llx\n", trace_clock(trace, 0)->end);
	while ((function = map_next(&trace->functions, &cursor))) {
		if (function->kind != VALUE_UNKNOWN)
			fprintf(out, "type %llx %s %x\n", function->address,
				value_kind_names[function->kind], function->size);

		write_enumerators(out, "enumerator", function->address, &function->enumerators);
		write_parameters(out, function);
	}
}

static u64 next_number(char **line)
{
	return strtoull(strsep(line, " ") ?: "", NULL, 16);
}

static void read_type(struct trace *trace, struct function *function, char *line)
{
	const char *name = strsep(&line, " ") ?: "";
	u64 size = next_number(&line);
	enum value_kind kind;

	for (kind = VALUE_VOID; kind < NR_VALUE_KINDS; kind++) {
		if (strcmp(name, value_kind_names[kind]))
			continue;
		if (size > sizeof(u64) || (!size && kind != VALUE_VOID))
			trace_damaged(trace, "a type");
		function->kind = kind;
		function->size = size;
	}
}

static void read_enumerator(struct function *function, char *line)
{
	void **name = map_place(&function->enumerators, next_number(&line));

	free(*name);
	*name = printable(line ?: "", 256);
}

static void read_parameter(struct trace *trace, struct function *function, char *line)
{
	char *name = printable(strsep(&line, " ") ?: "", 256);

	read_type(trace, parameter_add(function, name), line);
}

static void read_choice(struct function *function, char *line)
{
	if (function->nr_parameters)
		read_enumerator(&function->parameters[function->nr_parameters - 1], line);
}

/* Parse an option of statistics, ours or not. The symbols must be loaded. Modifies @text. */
void notes_read(struct trace *trace, char *text)
{
	struct function *function;
	char *line, *word;

	if (strncmp(text, NOTES_HEADING, strlen(NOTES_HEADING))) {
		trace_add_stats(trace, text);
		return;
	}

	if (strtoull(text + strlen(NOTES_HEADING), NULL, 10) > NOTES_VERSION)
		die("%s was recorded by a later fgraph. Use that one to read it", trace->name);

	while ((line = strsep(&text, "\n"))) {
		word = strsep(&line, " ");
		if (!strcmp(word, "end")) {
			trace_clock(trace, 0)->end = next_number(&line);
		} else if (!strcmp(word, "type")) {
			function = trace_function(trace, next_number(&line));
			read_type(trace, function, line);
		} else if (!strcmp(word, "enumerator")) {
			function = trace_function(trace, next_number(&line));
			read_enumerator(function, line);
		} else if (!strcmp(word, "parameter")) {
			function = trace_function(trace, next_number(&line));
			read_parameter(trace, function, line);
		} else if (!strcmp(word, "choice")) {
			function = trace_function(trace, next_number(&line));
			read_choice(function, line);
		}
	}
}
