// SPDX-License-Identifier: GPL-2.0
/*
 * What the plugin prints under its "verbose" argument.
 */
#include "plugin.h"

static const char *decision_of(const struct site *site)
{
	static const char * const roles[] = {
		"errno", "returns false", "returns true", "returns its value", "stores an error",
		"reads an error",
	};

	return site->error ? xasprintf("errno %d", site->error) : roles[site->role];
}

static void print_step(const struct site *site, const char *decision)
{
	static const char * const outcomes[] = { "", " is false", "", " ran to its end" };
	int i;

	fprintf(stderr, "%s:%d: %s: %s: %s%s", short_name(site->where.source->name),
		span_line(site->where), site->function_name, decision, site->text,
		outcomes[site->outcome]);
	if (site->given)
		fprintf(stderr, "  (given %s)", site->given);
	for (i = 0; i < site->nr_variables; i++)
		fprintf(stderr, "  [%s%s]", site->variables[i].name,
			site->variables[i].place == ERROR_PLACE_NOWHERE ? ", given up" : "");
	if (comment_to_show(site))
		fprintf(stderr, "  /* %s */", comment_to_show(site));
	fputc('\n', stderr);
}

/* @site goes into the table, with the inner ones that explain it. */
void tell_of_site(const struct site *site)
{
	if (!verbose)
		return;

	print_step(site, decision_of(site));
	while ((site = site->inner))
		print_step(site, "because");
}

void tell_of_loss(const struct site *site, const char *reason)
{
	if (verbose)
		fprintf(stderr, "%s: %s: no site for \"%s\", since %s\n",
			short_name(main_input_filename), site->function_name, decision_of(site),
			reason);
}
