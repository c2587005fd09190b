// SPDX-License-Identifier: GPL-2.0
/*
 * The caller's resource limits, by the names that a shell and systemd give them.
 */
#include <linux/cred.h>
#include <linux/sched/signal.h>
#include <linux/user_namespace.h>

#include "explain.h"

#define LIMIT(resource, letter, unit) \
	[RLIMIT_##resource] = { #resource, unit, letter }

/* Those that can make a call fail */
static const struct {
	const char	*name;
	const char	*unit;
	char		ulimit_option;
} limits[RLIM_NLIMITS] = {
	LIMIT(FSIZE, 'f', " bytes"),
	LIMIT(DATA, 'd', " bytes"),
	LIMIT(STACK, 's', " bytes"),
	LIMIT(NPROC, 'u', ""),
	LIMIT(NOFILE, 'n', ""),
	LIMIT(MEMLOCK, 'l', " bytes"),
	LIMIT(AS, 'v', " bytes"),
	LIMIT(SIGPENDING, 'i', ""),
	LIMIT(MSGQUEUE, 'q', " bytes"),
	LIMIT(NICE, 'e', ""),
	LIMIT(RTPRIO, 'r', ""),
	LIMIT(CORE, 'c', " bytes"),
};

/*
 * A user namespace is also bound by the limit that its creator had. Returns whether such a
 * limit, and not the caller's own, is the one that has been reached.
 */
static bool note_inherited_nproc(int error)
{
	struct ucounts *counts = current_ucounts();
	struct user_namespace *ns;
	long max;

	if (get_rlimit_value(counts, UCOUNT_RLIMIT_NPROC) >= rlimit(RLIMIT_NPROC))
		return false;

	for (ns = counts->ns; ns->ucounts; ns = ns->ucounts->ns) {
		max = get_userns_rlimit_max(ns, UCOUNT_RLIMIT_NPROC);
		if (get_rlimit_value(ns->ucounts, UCOUNT_RLIMIT_NPROC) >= max) {
			failure_note(error, "limit",
				     "RLIMIT_NPROC was %ld when user %u made user namespace %u",
				     max, __kuid_val(ns->owner), ns->ns.inum);
			return true;
		}
	}
	return false;
}

/* Notes that the current task's limit of @resource has given @error. */
void explain_rlimit(int error, unsigned int resource)
{
	char hard[24] = "unlimited", usage[80] = "";
	const char *name;

	if (resource >= RLIM_NLIMITS || !limits[resource].name ||
	    (resource == RLIMIT_NPROC && note_inherited_nproc(error)) ||
	    rlimit(resource) == RLIM_INFINITY)
		return;

	if (rlimit_max(resource) != RLIM_INFINITY)
		snprintf(hard, sizeof(hard), "%lu", rlimit_max(resource));
	if (resource == RLIMIT_NPROC)
		snprintf(usage, sizeof(usage), "; user %u has %ld threads",
			 __kuid_val(current_uid()),
			 get_rlimit_value(current_ucounts(), UCOUNT_RLIMIT_NPROC));
	if (resource == RLIMIT_SIGPENDING)
		snprintf(usage, sizeof(usage), "; user %u has %ld timers and queued signals",
			 __kuid_val(current_uid()),
			 get_rlimit_value(current_ucounts(), UCOUNT_RLIMIT_SIGPENDING));
	if (error == -ETOOMANYREFS)
		strscpy(usage, "; it also bounds descriptors that are sent and not yet received",
			sizeof(usage));

	name = limits[resource].name;
	failure_note(error, "limit", "RLIMIT_%s = %lu%s, hard limit %s (ulimit -%c, Limit%s=)%s",
		     name, rlimit(resource), limits[resource].unit, hard,
		     limits[resource].ulimit_option, name, usage);
}

/* Notes the limit that a check's @text reads, as "rlimit(RLIMIT_AS)"; false if it reads none. */
bool explain_rlimit_in_text(int error, const char *text)
{
	static const char call[] = "rlimit(RLIMIT_";
	size_t length;

	text = strstr(text, call);
	if (!text)
		return false;

	text += strlen(call);
	for (unsigned int resource = 0; resource < RLIM_NLIMITS; resource++) {
		length = limits[resource].name ? str_has_prefix(text, limits[resource].name) : 0;
		if (length && text[length] == ')') {
			explain_rlimit(error, resource);
			return true;
		}
	}
	return false;
}
