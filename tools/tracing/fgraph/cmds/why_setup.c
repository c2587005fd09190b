// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why: an instance with the failure tracer, set up as the options ask.
 */
#include "why.h"

/* The errors that failure-routine lets through. The last four numbers are restarts. */
#define NOT_ROUTINE	"!EAGAIN !EINPROGRESS !512 !513 !514 !516"

static void check_kernel(struct why *why)
{
	char *tracers = instance_read(NULL, "available_tracers");

	if (!has_word(tracers, "failure") || !why->trace.layout.failure.id)
		die("this kernel has no failure tracer. %s, or lacks CONFIG_SYSCALL_TRACER. %s",
		    "It is from older fgraph patches", "Boot the one that 'make deb' builds");
	free(tracers);
}

static void set_option(struct why *why, const char *file, bool on)
{
	instance_set(why->instance, file, on ? "1" : "0");
}

static void set_errors(struct why *why)
{
	struct strings words = { };
	bool any_wanted = false;
	size_t i;

	for (i = 0; i < why->errors.count; i++)
		strings_add_words(&words, why->errors.items[i]);
	for (i = 0; i < words.count; i++)
		any_wanted |= words.items[i][0] != '!';

	/* An error that is named is shown even where it only means "try again". */
	set_option(why, "options/failure-routine", any_wanted);
	if (any_wanted && words.items[0][0] == '!')
		instance_set(why->instance, "set_error_filter", NOT_ROUTINE);
	for (i = 0; i < words.count; i++)
		instance_set(why->instance, "set_error_filter", words.items[i]);
	strings_free(&words);
}

void why_set_up(struct why *why)
{
	trace_init_live(&why->trace);
	check_kernel(why);
	trace_load_symbols(&why->trace);
	if (why->vmlinux)
		source_open(why->vmlinux, &why->trace);
	/* A light record has no results, so it needs no types. */
	if (why->light)
		why->trace.describe = NULL;

	/* A new instance inherits the top level's options, so set every one. */
	why->instance = instance_create("calls");
	why->has_sites = instance_try(why->instance, "options/failure-checks", "1");
	if (why->light && !why->has_sites)
		die("--light needs error sites, and this kernel has none. %s",
		    "Build it with CONFIG_ERROR_SITES, or leave --light out");
	set_option(why, "options/failure-light", why->light);
	set_option(why, "options/failure-tree", why->full);
	instance_record_arguments(why->instance, why->trace.with_parameters);
	set_errors(why);

	/* A pid filter hooks every task switch, and the event for drops every freed packet. */
	if (!why->light || !target_is_machine())
		target_follow(why->instance);
	messages_enable(why->instance, &why->trace, !why->light);
	instance_set_tracer(why->instance, "failure");
	reader_start(why->instance, &why->trace);
}
