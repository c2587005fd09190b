// SPDX-License-Identifier: GPL-2.0
/*
 * A module that the kernel has asked for on the caller's behalf, and has not got.
 */
#include "explain.h"

static void explain_module(const struct failure_clue *clue, const struct error_cause *cause)
{
	const char *name = clue->module.name;
	const char *outcome = !clue->module.has_run ? "modprobe could not be run" :
		"modprobe loaded none; the name may be wrong, or the module not installed";

	if (str_has_prefix(name, "fs-"))
		failure_note(clue->error, "module",
			     "the type \"%s\" is not in /proc/filesystems, and %s",
			     name + strlen("fs-"), outcome);
	else
		failure_note(clue->error, "module",
			     "the kernel asked for the module \"%s\", and %s", name, outcome);
}

static void say_nothing(const struct failure_clue *clue, const struct error_cause *cause)
{
}

/**
 * failure_module_requested - the kernel has asked modprobe for a module
 * @format: that the name was made by
 * @name: a module's, or an alias
 * @status: modprobe's, or a negative errno if it could not be run
 */
void failure_module_requested(const char *format, const char *name, int status)
{
	const struct syscall_watch *watch = &current->syscall_watch;
	struct failure_clue *clue;

	/* Subsystems try an exact name and then a general one. */
	if (!status) {
		if (watch->has_clue && watch->clue.explain == explain_module)
			failure_drop_clue();
		return;
	}

	/*
	 * An interface's name is tried on the off chance, in two ways; so are a program's bytes,
	 * and a cipher that a template can make.
	 */
	if (str_has_prefix(format, "netdev-") || str_has_prefix(format, "binfmt-") ||
	    str_has_prefix(format, "crypto-")) {
		failure_leave_clue(CLUE_OF_UNKNOWN_THING, NULL, say_nothing);
		return;
	}
	if ((watch->has_clue && watch->clue.explain == say_nothing) ||
	    strlen(name) >= sizeof(clue->module.name))
		return;

	clue = failure_leave_clue(CLUE_OF_UNKNOWN_THING, NULL, explain_module);
	strscpy(clue->module.name, name, sizeof(clue->module.name));
	clue->module.has_run = status > 0;
}
