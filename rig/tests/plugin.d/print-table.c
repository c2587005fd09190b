// SPDX-License-Identifier: GPL-2.0
/*
 * Linked with an object that the plugin has compiled, this prints the object's table as the
 * kernel would read it: a line for each marker, with the inner sites after it.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include "error_site_table.h"

/* The linker defines these only if there is a marker. */
extern const struct error_marker __start___error_markers[] __attribute__((weak));
extern const struct error_marker __stop___error_markers[] __attribute__((weak));

#define TARGET_OF(offset)	((const void *)&(offset) + (offset))

static void print_value(const struct error_site *site, const struct error_site_value *value)
{
	static const char * const forms[] = { "", " bits", " octal" };
	const char *name = value->names ? TARGET_OF(value->names) : "";

	printf(" [%.*s: %c%d%s", value->name_length, site->strings + value->name_start,
	       value->flags & ERROR_VALUE_SIGNED ? 's' : 'u', 8 * value->size, forms[value->form]);
	if (value->place == ERROR_PLACE_CONSTANT)
		printf(" = %d", value->offset);
	for (; *name; name += strlen(name) + 2)
		printf(" %s=%d", name, name[strlen(name) + 1]);
	putchar(']');
}

static void print_setting(const struct error_site_setting *setting)
{
	static const char * const owners[] = {
		"", "net", "ipc", "ipv4 all", "ipv4 device", "ipv6 all", "ipv6 device",
	};
	const struct error_marker *marker;
	Dl_info global = { .dli_sname = owners[setting->owner] };

	for (marker = __start___error_markers; marker < __stop___error_markers; marker++) {
		if (TARGET_OF(marker->site) == (const void *)setting + ERROR_MARKER_IS_GLOBAL)
			dladdr(TARGET_OF(marker->code), &global);
	}
	printf(" {%s %s+%d", setting->flags & ERROR_SETTING_IS_LIMIT ? "limit" : "setting",
	       global.dli_sname, setting->offset);
	if (setting->value != ERROR_NO_VARIABLE)
		printf(" %s value %d", setting->flags & ERROR_SETTING_IF_EQUAL ? "if" : "is",
		       setting->value);
	putchar('}');
}

/* Returns where they end. */
static const void *print_details(const struct error_site *site,
				 const struct error_site_details *details)
{
	const struct error_site_setting *settings =
		(const void *)&details->values[details->nr_values];
	int i;

	for (i = 0; i < details->nr_values; i++)
		print_value(site, &details->values[i]);
	for (i = 0; i < details->nr_settings; i++)
		print_setting(&settings[i]);
	if (details->comment)
		printf(" \"%s\"", (const char *)TARGET_OF(details->comment));
	return &settings[details->nr_settings];
}

/* Returns where a site that follows @site would be. */
static const struct error_site *print_site(const struct error_site *site)
{
	static const char * const roles[] = {
		"errno", "false", "true", "computed", "store", "load",
	};
	static const char * const outcomes[] = { "", " is false", " decided", " ran to its end" };
	const struct error_site_function *function = TARGET_OF(site->function);
	const char *given = site->strings + site->text_size;
	const char *end = given + site->given_size + site->callee_size;

	printf("%s:%u %s: %s", (const char *)TARGET_OF(function->file), site->line, function->name,
	       roles[site->role]);
	if (site->error)
		printf(" %s", strerrorname_np(site->error));
	printf(": %s%s", site->strings, outcomes[site->outcome]);
	if (*given)
		printf(" (given %s)", given);
	if (site->flags & ERROR_SITE_CONFIRMS)
		printf(" as a callee said");
	end = (const void *)(((unsigned long)end + 3) & ~3UL);
	return site->flags & ERROR_SITE_HAS_DETAILS ? print_details(site, (const void *)end) : end;
}

int main(void)
{
	const struct error_marker *marker;

	for (marker = __start___error_markers; marker < __stop___error_markers; marker++) {
		const struct error_site *site = TARGET_OF(marker->site), *inner;
		Dl_info function;

		if (marker->site & ERROR_MARKER_IS_GLOBAL)
			continue;
		if (!marker->site) {
			dladdr(TARGET_OF(marker->code), &function);
			printf("%s returns nothing\n", function.dli_sname);
			continue;
		}

		inner = print_site(site);
		while (site->flags & ERROR_SITE_HAS_INNER) {
			site = inner;
			printf(" <- ");
			inner = print_site(site);
		}
		putchar('\n');
	}
	return 0;
}
