// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why: an instance with the failure tracer, set up as the options ask.
 */
#include "why.h"

/* ERESTARTSYS, ERESTARTNOINTR, ERESTARTNOHAND and ERESTART_RESTARTBLOCK reach no program. */
static const int restart_codes[] = { 512, 513, 514, 516 };

static void set_option(struct why *why, const char *file, bool on)
{
	instance_set(why->instance, file, on ? "1" : "0");
}

/* The kernel's filter starts with every error if its first word has a '!', and else with none. */
static void set_errors(struct why *why)
{
	const struct errno_choice *choice = &why->errors;
	struct text words;
	size_t i;

	text_open(&words);
	for (i = 0; !choice->starts_empty && i < ARRAY_SIZE(restart_codes); i++)
		fprintf(words.file, "!%d ", restart_codes[i]);
	for (i = 1; i <= MAX_ERRNO; i++) {
		if (choice->named[i])
			fprintf(words.file, "%zu ", i);
	}
	if (choice->starts_empty && !ftello(words.file))
		bad_usage("-e leaves out every error");
	for (i = 1; !choice->starts_empty && i <= MAX_ERRNO; i++) {
		if (choice->refused[i])
			fprintf(words.file, "!%zu ", i);
	}
	instance_set(why->instance, "set_error_filter", text_close(&words));
	free(words.bytes);

	/* What only means "try again" is folded here, and so can be counted. */
	set_option(why, "options/failure-routine", true);
}

/* What is already running is not slowed down by hooks, unless the user has asked for them. */
static void choose_mode(struct why *why)
{
	if (why->light && !why->has_sites)
		die("--light needs error sites, and this kernel has none. %s",
		    "Build it with CONFIG_ERROR_SITES, or leave --light out");

	why->light |= why->has_sites && !target_is_command() && !why->verbose && !why->full;
	why->light |= !kernel_has_graph_half();
	/* For a command, the order of all its failures says which was the last straw. */
	why->folds = why->light && why->has_sites && !target_is_command();
	/* A light record has no results, so it needs no types. */
	if (why->light)
		why->trace.describe = NULL;
}

void why_set_up(struct why *why)
{
	/* The history came with the records that this command reads. */
	history_check();
	if (why->full)
		kernel_require_graph_half("--full");
	trace_init_live(&why->trace);
	trace_load_symbols(&why->trace);
	if (why->vmlinux)
		source_open(why->vmlinux, &why->trace);

	/* A new instance inherits the top level's options, so set every one. */
	why->instance = instance_create("calls");
	why->has_sites = instance_try(why->instance, "options/failure-checks", "1");
	choose_mode(why);
	set_option(why, "options/failure-light", why->light);
	if (why->has_sites)
		set_option(why, "options/failure-fold", why->folds);
	if (kernel_has_graph_half()) {
		set_option(why, "options/failure-tree", why->full);
		instance_record_arguments(why->instance, why->trace.with_parameters);
	}
	set_errors(why);
	/* The kernel shows no buffer of data until this file is written. */
	if (why->string_limit)
		instance_show_buffers(why->instance, why->string_limit);

	/* A pid filter would hook every task switch. */
	if (!why->light || !target_is_machine())
		target_follow(why->instance);
	netlink_messages_enable(why->instance, &why->trace);
	instance_set_tracer(why->instance, "failure");
	reader_start(why->instance, &why->trace);
}
