// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why: what is printed when. All remarks come before the findings, so that the
 * last lines on the screen are the reason.
 */
#include "../report/report.h"
#include "why.h"

static bool any_printed;

static struct finding_style style_of(struct why *why)
{
	return (struct finding_style){
		.trace = &why->trace, .out = stdout, .has_sites = why->has_sites,
		.verbose = why->verbose, .with_time = why->streams, .find_source = source_find,
	};
}

static void print_missing_sites(struct why *why)
{
	if (!why->has_sites)
		puts("# This kernel cannot name the failed check: it lacks CONFIG_ERROR_SITES");
}

void why_print_start(struct why *why)
{
	if (why->streams) {
		print_missing_sites(why);
		output_flush(stdout);
	}
}

static void print_findings(struct why *why, u64 now)
{
	struct finding_style style = style_of(why);
	struct finding *finding;

	while ((finding = findings_next_due(&why->findings, now))) {
		progress_end();
		fputs(any_printed ? "\n" : "", stdout);
		finding_print(&style, finding);
		any_printed = true;
	}
}

/* For a run that streams: print what is new. */
void why_print_due(struct why *why, u64 now)
{
	static u64 known_losses;
	u64 losses = why->trace.losses.by_pages;

	/* Say it again only when it has doubled, or this would add to a flood. */
	if (losses > 2 * known_losses) {
		progress_end();
		printf("# Incomplete: lost %llu records that overran the buffer so far\n", losses);
		known_losses = losses;
	}
	print_findings(why, now);
	output_flush(stdout);
}

static void print_json(struct why *why, const char *losses)
{
	struct finding_style style = style_of(why);
	size_t i;

	fputs("{\"failures\": [\n", stdout);
	for (i = 0; i < why->findings.count; i++) {
		fputs(i ? ",\n" : "", stdout);
		finding_print_json(&style, why->findings.items[i]);
	}
	fputs("\n]", stdout);
	list_print_json(stdout, "netlink", &why->netlink);
	printf(", \"left_out\": %llu, \"lost\": ", why->findings.left_out);
	put_json(stdout, losses);
	printf(", \"error_sites\": %s", why->has_sites ? "true" : "false");
	list_print_json(stdout, "still_running", &why->survivors);
	fputs("}\n", stdout);
}

/* A warning, or the reason for an error that -e has left out */
static void print_other_netlink(struct why *why)
{
	struct strings others = { };
	size_t i;

	for (i = 0; i < why->netlink.count; i++) {
		if (!strings_have(&why->explained, why->netlink.items[i]))
			strings_add(&others, format("%s", why->netlink.items[i]));
	}
	if (others.count)
		puts("# netlink also said, apart from any failure that is shown:");
	print_rows(stdout, "logged", &others);
	strings_free(&others);
}

static void print_why_nothing(struct why *why)
{
	char *list;
	size_t i;

	if (why->judge.count) {
		puts("Nothing else failed.");
	} else if (!why->errors.count) {
		puts("# Errors that only mean \"try again\" are left out, unless -e names them");
		puts("No system call failed.");
	} else {
		fputs("No system call failed with an error that", stdout);
		for (i = 0; i < why->errors.count; i++) {
			list = printable(why->errors.items[i], SIZE_MAX);
			printf(" -e '%s'", list);
			free(list);
		}
		puts(" lets through. Others were not recorded.");
	}
}

static void print_text(struct why *why, const char *losses)
{
	if (!why->streams)
		print_missing_sites(why);
	if (losses)
		printf("# %s\n", losses);
	if (why->findings.left_out)
		printf("# %llu other failures are left out\n", why->findings.left_out);
	survivors_print(stdout, &why->survivors);
	print_other_netlink(why);
	if (!why->verbose)
		folded_print(stdout, &why->findings);

	print_findings(why, ~0ULL);
	if (!any_printed)
		print_why_nothing(why);
}

void why_print_end(struct why *why)
{
	char *losses = trace_losses(&why->trace);

	findings_sort(&why->findings);
	if (why->json)
		print_json(why, losses);
	else
		print_text(why, losses);
	output_commit(stdout);
	free(losses);
}
