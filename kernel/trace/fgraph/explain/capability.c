// SPDX-License-Identifier: GPL-2.0
/*
 * The capability that a call needs, and the user namespace in which it needs it.
 *
 * Many calls try a capability and go on without it, so a refusal alone says nothing. The hook
 * remembers the last one, and it is shown only if the check that decided asked for a capability.
 */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/proc_ns.h>
#include <linux/security.h>
#include <linux/user_namespace.h>

#include "explain.h"

#define NAME(cap) \
	[CAP_##cap] = "CAP_" #cap

static const char * const names[] = {
	NAME(CHOWN), NAME(DAC_OVERRIDE), NAME(DAC_READ_SEARCH), NAME(FOWNER), NAME(FSETID),
	NAME(KILL), NAME(SETGID), NAME(SETUID), NAME(SETPCAP), NAME(LINUX_IMMUTABLE),
	NAME(NET_BIND_SERVICE), NAME(NET_BROADCAST), NAME(NET_ADMIN), NAME(NET_RAW),
	NAME(IPC_LOCK), NAME(IPC_OWNER), NAME(SYS_MODULE), NAME(SYS_RAWIO), NAME(SYS_CHROOT),
	NAME(SYS_PTRACE), NAME(SYS_PACCT), NAME(SYS_ADMIN), NAME(SYS_BOOT), NAME(SYS_NICE),
	NAME(SYS_RESOURCE), NAME(SYS_TIME), NAME(SYS_TTY_CONFIG), NAME(MKNOD), NAME(LEASE),
	NAME(AUDIT_WRITE), NAME(AUDIT_CONTROL), NAME(SETFCAP), NAME(MAC_OVERRIDE),
	NAME(MAC_ADMIN), NAME(SYSLOG), NAME(WAKE_ALARM), NAME(BLOCK_SUSPEND), NAME(AUDIT_READ),
	NAME(PERFMON), NAME(BPF), NAME(CHECKPOINT_RESTORE),
};

static_assert(ARRAY_SIZE(names) == CAP_LAST_CAP + 1);

/*
 * These only excuse a caller from being the owner or from a limit, and that is what an ordinary
 * user has to hear of. Root expects to be excused, and is told what it lacks.
 */
#define EXEMPTIONS	(BIT_ULL(CAP_DAC_OVERRIDE) | BIT_ULL(CAP_DAC_READ_SEARCH) |	\
			 BIT_ULL(CAP_FOWNER) | BIT_ULL(CAP_KILL) | BIT_ULL(CAP_LEASE) |	\
			 BIT_ULL(CAP_IPC_LOCK) | BIT_ULL(CAP_IPC_OWNER) |		\
			 BIT_ULL(CAP_SYS_RESOURCE))

/* A call that is refused one of these may go on, but only to ask for what any caller may have. */
#define DECISIVE	(BIT_ULL(CAP_CHOWN) | BIT_ULL(CAP_SETUID) | BIT_ULL(CAP_SETGID))

/* These were split off from CAP_SYS_ADMIN, which is tried after them. */
#define SPLIT_OFF	(BIT_ULL(CAP_BPF) | BIT_ULL(CAP_PERFMON) | BIT_ULL(CAP_CHECKPOINT_RESTORE))

enum refusal {
	NOT_EFFECTIVE,
	NOT_IN_BOUNDS,
	OTHER_NAMESPACE,
	OPENER_LACKED_IT,
	SECURITY_MODULE,
};

static enum refusal reason_for(const struct cred *cred, struct user_namespace *ns, int cap)
{
	const struct cred *own = current_cred();

	if (!in_userns(own->user_ns, ns))
		return OTHER_NAMESPACE;
	if (!cap_raised(own->cap_effective, cap))
		return cap_raised(own->cap_bset, cap) ? NOT_EFFECTIVE : NOT_IN_BOUNDS;
	if (!in_userns(cred->user_ns, ns) || !cap_raised(cred->cap_effective, cap))
		return OPENER_LACKED_IT;
	return SECURITY_MODULE;
}

/**
 * failure_capability_refused - a test for a capability has failed
 * @cred: the current task's, or those with which a file was opened
 * @ns: in which it was needed
 * @cap: the capability
 */
void failure_capability_refused(const struct cred *cred, struct user_namespace *ns, int cap)
{
	struct failure_capability *refused = &current->syscall_watch.capability;

	if (!in_task())
		return;

	refused->cap_before = current->syscall_watch.lacks_capability ? refused->cap : cap;
	refused->cap = cap;
	refused->user_ns = ns->ns.inum;
	refused->reason = reason_for(cred, ns, cap);
	current->syscall_watch.lacks_capability = true;
}

/**
 * failure_file_capabilities_refused - a program would lack a capability that it insists on
 * @wanted: those of its file
 * @granted: those that it would have
 */
void failure_file_capabilities_refused(const kernel_cap_t *wanted, const kernel_cap_t *granted)
{
	char list[160] = "", more[EXPLAIN_MAX_ADVICE];
	int length = 0;

	for (int cap = 0; cap <= CAP_LAST_CAP; cap++) {
		if (cap_raised(*wanted, cap) && !cap_raised(*granted, cap))
			length += scnprintf(list + length, sizeof(list) - length, "%s%s",
					    length ? ", " : "", names[cap]);
	}
	failure_note(-EPERM, "needs",
		     "%s, which the program has as a file capability (see getcap) and the caller's bounding set lacks%s",
		     list, explain_service("CapabilityBoundingSet=", more));
}

bool explain_caller_is_root(void)
{
	return from_kuid(current_user_ns(), current_euid()) == 0;
}

/* Whether @text has the name of a capability, and not that of @cap */
static bool names_another(const char *text, int cap)
{
	const char *name = strstr(text, "CAP_");

	return name && !str_has_prefix(name, "CAP_OPT_") && !strstr(text, names[cap]);
}

static bool has_decided(const struct error_cause *cause, int cap, int error)
{
	bool asked = error == -EPERM && (DECISIVE & BIT_ULL(cap)) &&
		     !failure_is_noted(error, "policy", "");
	const struct error_check *check;

	for_each_check(check, cause) {
		if (names_another(check->text, cap))
			return false;

		/* The steps inside a predicate can be missing; may_mount() is a common one. */
		asked |= check_lacks_capability(check) ||
			 (IS_ENABLED(CONFIG_ERROR_SITES) &&
			  error_site_refuses_capability(check->site)) ||
			 !strcmp(check->text, "!may_mount()");
	}
	return asked;
}

static void describe_reason(enum refusal reason, char *text, size_t size)
{
	char more[EXPLAIN_MAX_ADVICE];

	switch (reason) {
	case NOT_EFFECTIVE:
		snprintf(text, size, "the caller lacks it%s",
			 explain_service("User= and AmbientCapabilities=", more));
		break;
	case NOT_IN_BOUNDS:
		snprintf(text, size, "it has been dropped from the caller's bounding set%s",
			 explain_service("CapabilityBoundingSet= and the Protect options", more));
		break;
	case OTHER_NAMESPACE:
		snprintf(text, size,
			 "the caller is in user namespace %u, whose capabilities do not count there%s",
			 current_user_ns()->ns.inum, explain_service("PrivateUsers=", more));
		break;
	case OPENER_LACKED_IT:
		strscpy(text, "the caller has it, but whoever opened the descriptor did not", size);
		break;
	case SECURITY_MODULE:
		if (IS_ENABLED(CONFIG_SECURITY) && explain_security_context(more, sizeof(more)))
			snprintf(text, size,
				 "the caller has it, but its security profile or context, %s, forbids it",
				 more);
		else
			strscpy(text, "the caller has it, but a security module forbids it", size);
		break;
	}
}

static void explain_capability(const struct failure *failure, const struct error_cause *cause)
{
	const struct failure_capability refused = current->syscall_watch.capability;
	char where[40] = "the initial user namespace", reason[256];
	bool has_lesser, is_exemption;

	if (!current->syscall_watch.lacks_capability)
		return;
	current->syscall_watch.lacks_capability = false;

	/* CAP_SYS_ADMIN often excuses from a limit as well as CAP_SYS_RESOURCE does. */
	is_exemption = (EXEMPTIONS & BIT_ULL(refused.cap)) ||
		       (refused.cap == CAP_SYS_ADMIN && refused.cap_before == CAP_SYS_RESOURCE);
	if (!cause_is_sure(cause) || !has_decided(cause, refused.cap, failure->error) ||
	    (is_exemption && !explain_caller_is_root()))
		return;

	if (refused.user_ns != PROC_USER_INIT_INO)
		snprintf(where, sizeof(where), "user namespace %u", refused.user_ns);
	has_lesser = refused.cap == CAP_SYS_ADMIN && (SPLIT_OFF & BIT_ULL(refused.cap_before));
	describe_reason(refused.reason, reason, sizeof(reason));
	failure_note(failure->error, "needs", "%s%s%s in %s; %s",
		     has_lesser ? names[refused.cap_before] : "", has_lesser ? " or " : "",
		     names[refused.cap], where, reason);
}

DEFINE_EXPLAINER(explain_capability, EPERM, EACCES);
