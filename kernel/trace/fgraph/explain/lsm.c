// SPDX-License-Identifier: GPL-2.0
/*
 * What a security module has refused. AppArmor and SELinux also leave notes of their own.
 */
#include <linux/fgraph_compat.h>
#include <linux/path.h>
#include <linux/security.h>

#include "explain.h"

/* Copies the current task's profile or context to @context, and returns whether it has one. */
bool explain_security_context(char *context, size_t size)
{
	struct lsm_context text;

	if (security_current_secctx(&text) < 0)
		return false;

	snprintf(context, size, "%.*s", (int)text.len, text.context);
	security_release_context(&text);
	return true;
}

static const char *module_of(const struct error_check *check)
{
	if (str_has_prefix(check->file, "security/apparmor/"))
		return "AppArmor profile";
	if (str_has_prefix(check->file, "security/selinux/"))
		return "SELinux context";
	if (str_has_prefix(check->file, "security/smack/"))
		return "Smack label";
	return NULL;
}

/* This is for the refusals of which the module has said nothing more exact. */
static void explain_context(const struct failure *failure, const struct error_cause *cause)
{
	const char *module;
	char context[160];

	if (!cause_is_sure(cause) || failure_is_noted(failure->error, "policy", ""))
		return;

	module = module_of(&cause->checks[cause->nr_checks - 1]);
	if (module && explain_security_context(context, sizeof(context)))
		failure_note(failure->error, "policy", "the caller's %s, %s, does not allow it",
			     module, context);
}

DEFINE_EXPLAINER(explain_context, EACCES, EPERM);

#ifdef CONFIG_SECURITY_LANDLOCK
/**
 * failure_landlock_refused - the caller's Landlock domain lacks a right to a file
 * @path: the file, or the directory in which one was to be made or removed
 * @rights: LANDLOCK_ACCESS_FS_*, at least one of which is missing
 */
void failure_landlock_refused(const struct path *path, u64 rights)
{
	/* By bit. The ABI fixes those, and an older kernel lacks the names of the last ones. */
	static const char * const names[] = {
		"EXECUTE", "WRITE_FILE", "READ_FILE", "READ_DIR", "REMOVE_DIR", "REMOVE_FILE",
		"MAKE_CHAR", "MAKE_DIR", "MAKE_REG", "MAKE_SOCK", "MAKE_FIFO", "MAKE_BLOCK",
		"MAKE_SYM", "REFER", "TRUNCATE", "IOCTL_DEV", "RESOLVE_UNIX",
	};
	char buffer[EXPLAIN_MAX_PATH], list[96] = "";
	int length = 0;

	if (!in_user_task())
		return;

	for (unsigned int bit = 0; bit < ARRAY_SIZE(names); bit++) {
		if (rights & BIT_ULL(bit))
			length += scnprintf(list + length, sizeof(list) - length,
					    "%sLANDLOCK_ACCESS_FS_%s", length ? " with " : "",
					    names[bit]);
	}
	failure_note(-EACCES, "policy", "the caller's Landlock rules do not grant %s on %s", list,
		     explain_path(path, buffer));
}

/**
 * failure_landlock_port_refused - the caller's Landlock domain lacks a right to a port
 * @port: in the host's byte order
 * @rights: the one LANDLOCK_ACCESS_NET_* that was asked for
 */
void failure_landlock_port_refused(u16 port, u64 rights)
{
	/* By bit, as above */
	static const char * const names[] = {
		"BIND_TCP", "CONNECT_TCP", "BIND_UDP", "CONNECT_SEND_UDP",
	};
	unsigned int bit = fls64(rights) - 1;

	if (bit < ARRAY_SIZE(names))
		failure_note(-EACCES, "policy",
			     "the caller's Landlock rules do not grant LANDLOCK_ACCESS_NET_%s on port %u",
			     names[bit], port);
}
#endif
