// SPDX-License-Identifier: GPL-2.0
/*
 * Clues: a hook stores a few words in the task, and the work waits until a record is written.
 */
#include "explain.h"

/**
 * failure_leave_clue - replace the clue of the current task's system call
 * @error: the errno, negative, that it explains; or %CLUE_OF_UNKNOWN_THING
 * @object: for &failure_clue.object
 * @explain: is called if the call fails with @error, and gets a record
 *
 * Context: The task's own, and not an interrupt.
 * Return: the clue, for the caller to fill in the rest.
 */
struct failure_clue *failure_leave_clue(int error, const void *object,
					void (*explain)(const struct failure_clue *clue,
							const struct error_cause *cause))
{
	struct failure_clue *clue = &current->syscall_watch.clue;

	clue->error = error;
	clue->object = object;
	clue->explain = explain;
	current->syscall_watch.has_clue = true;
	return clue;
}

/* The call has got over the obstacle of its clue. */
void failure_drop_clue(void)
{
	current->syscall_watch.has_clue = false;
}

/* The errnos by which subsystems say that they know of no such thing */
static const u16 unknown_thing[] = {
	EAFNOSUPPORT, EINVAL, ENODEV, ENOENT, ENOPROTOOPT, ENXIO, EOPNOTSUPP, EPROTONOSUPPORT,
	EPROTOTYPE, ESOCKTNOSUPPORT, 0
};

static void explain_clue(const struct failure *failure, const struct error_cause *cause)
{
	struct failure_clue *clue = &current->syscall_watch.clue;

	/* One call can send several netlink requests, and a clue is only for the first to fail. */
	failure_drop_clue();
	if (clue->error == CLUE_OF_UNKNOWN_THING && errno_is_among(failure->error, unknown_thing))
		clue->error = failure->error;
	if (clue->error == failure->error)
		clue->explain(clue, cause);
}

static struct failure_explainer clue_explainer = { .explain = explain_clue };

static int __init clue_explainer_init(void)
{
	failure_add_explainer(&clue_explainer);
	return 0;
}
core_initcall(clue_explainer_init);
