// SPDX-License-Identifier: GPL-2.0
/*
 * The mode and the owner of a file that may not be read, written, run, searched or changed.
 */
#include <linux/cred.h>
#include <linux/fs.h>

#include "explain.h"

static const char *wish_of(const struct failure_clue *clue)
{
	bool is_directory = S_ISDIR(clue->permission.mode);
	int mask = clue->permission.mask;

	if (mask & MAY_WRITE)
		return is_directory ? "change" : mask & MAY_READ ? "read and write" : "write";
	if (mask & MAY_READ)
		return "read";
	return is_directory ? "search" : "execute";
}

/* Root is not used to being refused by a mode. */
static const char *why_not_excused(const struct failure_clue *clue)
{
	if (!explain_caller_is_root() || !uid_eq(current_euid(), KUIDT_INIT(clue->permission.user)))
		return "";
	if (clue->permission.is_unmapped)
		return "; though root, its user namespace does not map the owner or the group";
	if (!cap_raised(current_cap(), CAP_DAC_OVERRIDE))
		return "; though root, it lacks CAP_DAC_OVERRIDE";
	return "";
}

static void explain_mode(const struct failure_clue *clue, const struct error_cause *cause)
{
	const struct error_check *check;
	bool by_mode = false, by_acl = false;

	if (!cause_is_sure(cause))
		return;

	/* A filesystem can have rules of its own, and then the mode may be innocent. */
	for_each_check(check, cause) {
		by_acl |= !strcmp(check->function, "posix_acl_permission");
		by_mode |= !strcmp(check->function, "acl_permission_check") ||
			   !strcmp(check->function, "generic_permission");
	}
	if (!by_mode && !by_acl)
		return;

	failure_note(clue->error, "mode",
		     "the %s has mode %04o, owner %u and group %u%s; the caller, user %u and group %u, may not %s it%s",
		     S_ISDIR(clue->permission.mode) ? "directory" : "file",
		     clue->permission.mode & S_IALLUGO, clue->permission.owner,
		     clue->permission.owner_group, by_acl ? ", and an ACL" : "",
		     clue->permission.user, clue->permission.group, wish_of(clue),
		     why_not_excused(clue));
}

static struct failure_clue *
leave_owner(int error, kuid_t owner, kgid_t group,
	    void (*explain)(const struct failure_clue *clue, const struct error_cause *cause))
{
	struct failure_clue *clue = failure_leave_clue(error, NULL, explain);
	struct user_namespace *ns = current_user_ns();

	clue->permission.owner = __kuid_val(owner);
	clue->permission.owner_group = __kgid_val(group);
	clue->permission.user = __kuid_val(current_fsuid());
	clue->permission.group = __kgid_val(current_fsgid());
	clue->permission.is_unmapped = ns != &init_user_ns &&
		!(kuid_has_mapping(ns, owner) && kgid_has_mapping(ns, group));
	return clue;
}

/**
 * failure_mode_refused - a filesystem's test of permissions has given EACCES
 * @inode: the file
 * @owner: its owner, as the mount maps that
 * @group: the same for its group
 * @mask: %MAY_READ and the others
 */
void failure_mode_refused(const struct inode *inode, kuid_t owner, kgid_t group, int mask)
{
	struct failure_clue *clue = leave_owner(-EACCES, owner, group, explain_mode);

	clue->permission.mode = READ_ONCE(inode->i_mode);
	clue->permission.mask = mask;
}

static const char *rule_of(const struct error_check *check, bool is_owner)
{
	if (strstr(check->text, "inode_owner_or_capable(") ||
	    (!is_owner && strstr(check->text, "chgrp_ok(")))
		return "only the owner may do this";
	if (strstr(check->text, "chown_ok("))
		return "not even the owner may give a file away";
	if (strstr(check->text, "chgrp_ok("))
		return "the owner may choose only among the groups that it is in";
	return NULL;
}

static void explain_owner(const struct failure_clue *clue, const struct error_cause *cause)
{
	const struct error_check *check;
	const char *rule = NULL;

	if (!cause_is_sure(cause))
		return;

	for_each_check(check, cause)
		rule = rule ?: rule_of(check, clue->permission.owner == clue->permission.user);
	if (clue->permission.is_unmapped && explain_caller_is_root() && rule)
		rule = "though root, its user namespace does not map the owner or the group";
	if (rule)
		failure_note(clue->error, "mode",
			     "the file has owner %u and group %u, and the caller is user %u; %s",
			     clue->permission.owner, clue->permission.owner_group,
			     clue->permission.user, rule);
}

/**
 * failure_owner_refused - the caller lacks a right that goes with owning a file
 * @owner: the file's, as the mount maps that
 * @group: the same for its group
 */
void failure_owner_refused(kuid_t owner, kgid_t group)
{
	const struct syscall_watch *watch = &current->syscall_watch;

	/* A link's source is tested for its mode first, and for its owner only to be excused. */
	if (in_user_task() && !(watch->has_clue && watch->clue.error == -EACCES))
		leave_owner(-EPERM, owner, group, explain_owner);
}
