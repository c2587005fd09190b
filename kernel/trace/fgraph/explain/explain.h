/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Facts that say what to change. Each takes one of three ways to a failure's record:
 *
 *   a hook knows it all        hook -> failure_note()
 *   it is expensive, or needs  hook -> failure_leave_clue() ... clue.c -> failure_note()
 *   the check that decided
 *   it follows from the check  explainer -> failure_note()
 *
 * A hook runs for every failure, and some for calls that go on to succeed. An explainer runs
 * only for a failure that gets a record.
 *
 *   limit    limits.c, rlimits.c, settings*.c, ids.c
 *   needs    capability.c
 *   mode     permission.c
 *   holder   holder_*.c, with search.c
 *   policy   mounts.c, hidden.c, lsm.c, cgroup_*.c, seccomp.c, with service.c
 *   daemon   fuse.c
 *   device   io_error.c
 *   module   modules.c
 *   format   programs.c
 *   file     file.c
 *
 * routes.c has a limit, a holder and a policy.
 */
#ifndef _FGRAPH_EXPLAIN_EXPLAIN_H
#define _FGRAPH_EXPLAIN_EXPLAIN_H

#include <linux/failure_clue.h>
#include <linux/failure_hooks.h>
#include <linux/init.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "../failure/event.h"
#include "../sites/sites.h"

struct mount;

/* A longer path is shown as "...". The buffers are on the stacks of the hooks' callers. */
#define EXPLAIN_MAX_PATH	192

/* Registers @function for the errnos that follow it. */
#define DEFINE_EXPLAINER(function, ...)						\
	static const u16 function##_errors[] = { __VA_ARGS__, 0 };		\
	static struct failure_explainer function##_explainer = {		\
		.explain	= function,					\
		.errors		= function##_errors,				\
	};									\
	static int __init function##_init(void)					\
	{									\
		failure_add_explainer(&function##_explainer);			\
		return 0;							\
	}									\
	core_initcall(function##_init)

#define for_each_check(check, cause) \
	for ((check) = (cause)->checks; (check) < (cause)->checks + (cause)->nr_checks; (check)++)

/* Nothing is concluded from a check that may not be the one that counted. */
static inline bool cause_is_sure(const struct error_cause *cause)
{
	return cause && !(cause->flags & FAILURE_UNSURE);
}

/* Whether @check has asked for a capability, and been refused it. */
static inline bool check_lacks_capability(const struct error_check *check)
{
	bool is_negated = check->text[0] == '!';

	return check->outcome == (is_negated ? FAILURE_OUTCOME_TRUE : FAILURE_OUTCOME_FALSE) &&
	       strstr(check->text, "capable");
}

/* Whether an operand that begins with @operand was true, as @check itself or as what was given. */
static inline bool check_has_held(const struct error_check *check, const char *operand)
{
	const char *at = strstr(check->given, operand);

	if (check->outcome == FAILURE_OUTCOME_TRUE && str_has_prefix(check->text, operand))
		return true;
	/* What was given is a chain of &&, unless one of its parts is a group. */
	return at && !strstr(check->given, "||") && !strstr(check->given, "!(") &&
	       (at == check->given || (at - check->given > 3 && str_has_prefix(at - 3, "&& ")));
}

/* A hook does nothing for an interrupt or a kernel thread, which make no system calls. */
static inline bool in_user_task(void)
{
	return in_task() && !(current->flags & (PF_KTHREAD | PF_EXITING));
}

/* clue.c. As a clue's errno, this stands for any that says that a thing is unknown. */
#define CLUE_OF_UNKNOWN_THING	0

struct failure_clue *failure_leave_clue(int error, const void *object,
					void (*explain)(const struct failure_clue *clue,
							const struct error_cause *cause));
void failure_drop_clue(void);

/* file.c */
void explain_note_place(int error, const struct path *at);

/* capability.c */
bool explain_caller_is_root(void);

/* lsm.c */
bool explain_security_context(char *context, size_t size);

/* mounts.c */
const char *explain_path(const struct path *path, char *buffer);
const char *explain_mount_path(struct vfsmount *mnt, char *buffer);
struct mount *explain_find_mount(struct super_block *sb);

/* rlimits.c */
void explain_rlimit(int error, unsigned int resource);
bool explain_rlimit_in_text(int error, const char *text);

/* service.c */
#define EXPLAIN_MAX_ADVICE	160
const char *explain_service(const char *options, char *buffer);

#endif /* _FGRAPH_EXPLAIN_EXPLAIN_H */
