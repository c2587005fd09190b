// SPDX-License-Identifier: GPL-2.0
/*
 * Writing the table of sites, as include/linux/error_site_table.h describes it.
 */
#include "plugin.h"

/* What write_string() makes of @text, with the zero */
static int string_size(const char *text)
{
	return MIN(text ? strlen(text) : 0, ERROR_SITE_MAX_TEXT) + 1;
}

static void write_string(const char *text)
{
	size_t length = text ? strlen(text) : 0, i;
	bool cut = length > ERROR_SITE_MAX_TEXT;

	fputs("\t.asciz \"", asm_out_file);
	for (i = 0; i < (cut ? ERROR_SITE_MAX_TEXT - strlen("...") : length); i++)
		fprintf(asm_out_file, strchr("\"\\", text[i]) ? "\\%c" : "%c", text[i]);
	fputs(cut ? "...\"\n" : "\"\n", asm_out_file);
}

/* The sites whose functions, and whose files, have been written */
static const struct site **functions;
static int nr_functions;

/* Writes @site's function unless that has been done, and returns its number. */
static int write_function(const struct site *site)
{
	const char *file_name = short_name(site->where.source->name);
	int i, file = nr_functions;

	for (i = 0; i < nr_functions; i++) {
		if (functions[i]->where.source != site->where.source)
			continue;
		if (!strcmp(functions[i]->function_name, site->function_name))
			return i;
		file = MIN(file, i);
	}

	if (file == i) {
		fprintf(asm_out_file, ".Lerror_file_%d:\n", i);
		write_string(file_name);
	}
	fprintf(asm_out_file, "\t.balign 4\n.Lerror_function_%d:\n\t.long .Lerror_file_%d - .\n", i,
		file);
	fprintf(asm_out_file, "\t.byte %d, %d\n", string_size(file_name),
		string_size(site->function_name));
	write_string(site->function_name);
	*APPEND(functions, nr_functions) = site;
	return i;
}

/* The lists of names that have been written */
static const struct names **lists;
static int nr_lists;

static bool are_same_names(const struct names *a, const struct names *b)
{
	int i;

	for (i = 0; a->count == b->count && i < a->count; i++) {
		if (a->numbers[i] != b->numbers[i] || strcmp(a->names[i], b->names[i]))
			return false;
	}
	return a->count == b->count;
}

/* Writes @names unless that has been done, and returns their number. */
static int write_names(const struct names *names)
{
	int i;

	for (i = 0; i < nr_lists; i++) {
		if (are_same_names(lists[i], names))
			return i;
	}

	fprintf(asm_out_file, ".Lerror_names_%d:\n", nr_lists);
	for (i = 0; i < names->count; i++) {
		write_string(names->names[i]);
		fprintf(asm_out_file, "\t.byte %d\n", names->numbers[i]);
	}
	write_string("");
	*APPEND(lists, nr_lists) = names;
	return nr_lists - 1;
}

/* The comments that have been written. All operands of a condition have the same. */
static const char **comments;
static int nr_comments;

/* Writes @comment unless that has been done, and returns its number. */
static int write_comment(const char *comment)
{
	int i;

	for (i = 0; i < nr_comments; i++) {
		if (!strcmp(comments[i], comment))
			return i;
	}

	fprintf(asm_out_file, ".Lerror_comment_%d:\n", i);
	write_string(comment);
	*APPEND(comments, nr_comments) = comment;
	return i;
}

/* Where @name is in @text, within the part that write_string() keeps; else -1. */
static int position_in(const char *text, const char *name)
{
	const char *at = text ? strstr(text, name) : NULL;

	if (!at || (strlen(text) > ERROR_SITE_MAX_TEXT &&
		    at - text + strlen(name) > ERROR_SITE_MAX_TEXT - strlen("...")))
		return -1;
	return at - text;
}

/* Where @variable's name is in @site's strings, or -1 if it cannot be shown. */
static int name_position(const struct site *site, const struct variable *variable)
{
	if (variable->place == ERROR_PLACE_NOWHERE)
		return -1;
	if (position_in(site->text, variable->name) >= 0)
		return position_in(site->text, variable->name);
	if (position_in(site->given, variable->name) >= 0)
		return string_size(site->text) + position_in(site->given, variable->name);
	return -1;
}

static void write_value(const struct site *site, const struct variable *variable)
{
	fprintf(asm_out_file, "\t.long %d\n", variable->offset);
	if (variable->names)
		fprintf(asm_out_file, "\t.long .Lerror_names_%d - .\n",
			write_names(variable->names));
	else
		fputs("\t.long 0\n", asm_out_file);
	fprintf(asm_out_file, "\t.short %d\n\t.byte %d, %d, %d, %d, %d, %u\n",
		name_position(site, variable), (int)strlen(variable->name), variable->place,
		variable->reg, variable->size, variable->form, variable->flags);
}

/* A variable that the optimizer has done away with has no address, and the link would fail. */
static bool is_linked(const char *symbol)
{
	tree name = get_identifier(symbol);
	symtab_node *node = symtab_node::get_for_asmname(name);

	return node && (DECL_EXTERNAL(node->decl) ? TREE_SYMBOL_REFERENCED(name) :
						    TREE_ASM_WRITTEN(node->decl));
}

static void write_setting(const struct setting *setting, int value)
{
	static int nr_globals;

	if (setting->symbol) {
		fputs("\t.pushsection " ERROR_MARKER_SECTION ", \"a\"\n\t.balign 4\n\t.long ",
		      asm_out_file);
		assemble_name(asm_out_file, setting->symbol);
		fprintf(asm_out_file, " - ., .Lerror_setting_%d + %d - .\n\t.popsection\n",
			nr_globals, ERROR_MARKER_IS_GLOBAL);
		fprintf(asm_out_file, ".Lerror_setting_%d:\n", nr_globals++);
	}
	fprintf(asm_out_file, "\t.long %d\n\t.byte %d, %d, %d, %u\n", setting->offset,
		setting->owner, setting->size, value, setting->flags);
}

/* Those of a site's variables and settings that go into the table */
struct details {
	const struct variable	*values[ERROR_SITE_MAX_VARIABLES + 1];
	int			nr_values;
	const struct setting	*settings[ERROR_SITE_MAX_SETTINGS];
	int			value_of_setting[ERROR_SITE_MAX_SETTINGS];
	int			nr_settings;
};

static struct details details_of(const struct site *site)
{
	int numbers[ERROR_SITE_MAX_VARIABLES], i;
	struct details details = { };

	for (i = 0; i < site->nr_variables; i++) {
		numbers[i] = ERROR_NO_VARIABLE;
		if (name_position(site, &site->variables[i]) < 0)
			continue;
		numbers[i] = details.nr_values;
		details.values[details.nr_values++] = &site->variables[i];
	}
	if (name_position(site, &site->constant) >= 0)
		details.values[details.nr_values++] = &site->constant;

	for (i = 0; i < site->nr_settings; i++) {
		const struct setting *setting = &site->settings[i];
		int value = setting->variable == ERROR_NO_VARIABLE ? ERROR_NO_VARIABLE :
								     numbers[setting->variable];

		if ((setting->symbol && !is_linked(setting->symbol)) ||
		    ((setting->flags & ERROR_SETTING_IF_EQUAL) && value == ERROR_NO_VARIABLE))
			continue;
		details.value_of_setting[details.nr_settings] = value;
		details.settings[details.nr_settings++] = setting;
	}
	return details;
}

static void write_step(const struct site *site)
{
	struct details details = details_of(site);
	const char *comment = comment_to_show(site);
	bool has_details = details.nr_values || details.nr_settings || comment;
	int line = span_line(site->where), i;

	fprintf(asm_out_file, "\t.long .Lerror_function_%d - .\n", write_function(site));
	fprintf(asm_out_file, "\t.short %d, %d, %u\n\t.byte %d, %d\n", line > USHRT_MAX ? 0 : line,
		site->error, site->flags | (site->inner ? ERROR_SITE_HAS_INNER : 0) |
		(has_details ? ERROR_SITE_HAS_DETAILS : 0), site->role, site->outcome);
	fprintf(asm_out_file, "\t.byte %d, %d, %d\n", string_size(site->text),
		string_size(site->given), string_size(site->callee));
	write_string(site->text);
	write_string(site->given);
	write_string(site->callee);
	fputs("\t.balign 4\n", asm_out_file);
	if (!has_details)
		return;

	if (comment)
		fprintf(asm_out_file, "\t.long .Lerror_comment_%d - .\n", write_comment(comment));
	else
		fputs("\t.long 0\n", asm_out_file);
	fprintf(asm_out_file, "\t.short %d, %d\n", details.nr_values, details.nr_settings);
	for (i = 0; i < details.nr_values; i++)
		write_value(site, details.values[i]);
	for (i = 0; i < details.nr_settings; i++)
		write_setting(details.settings[i], details.value_of_setting[i]);
}

/* Writes @site and the inner ones that explain it, under the number @label. */
void write_site(const struct site *site, int label)
{
	const struct site *step;
	struct details details;
	int i;

	/* What sites share comes first, so that nothing is between a site and its inner one. */
	for (step = site; step; step = step->inner) {
		write_function(step);
		if (comment_to_show(step))
			write_comment(comment_to_show(step));
		details = details_of(step);
		for (i = 0; i < details.nr_values; i++) {
			if (details.values[i]->names)
				write_names(details.values[i]->names);
		}
	}

	fprintf(asm_out_file, "\t.balign 4\n" SITE_LABEL "%d:\n", label);
	for (step = site; step; step = step->inner)
		write_step(step);
}

void write_void_function(const char *name)
{
	fputs("\t.pushsection " ERROR_MARKER_SECTION ", \"a\"\n\t.balign 4\n\t.long ",
	      asm_out_file);
	assemble_name(asm_out_file, name);
	fputs(" - ., 0\n\t.popsection\n", asm_out_file);
}
