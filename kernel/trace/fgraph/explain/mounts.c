// SPDX-License-Identifier: GPL-2.0
/*
 * Naming mounts, and those whose options refuse a call.
 */
#include <linux/fgraph_compat.h>
#include <linux/fs.h>
#include <linux/nsproxy.h>
#include <linux/sched/task.h>
#include <fs/mount.h>

#include "explain.h"

/* How many mounts of a filesystem are looked at for one in the caller's namespace */
#define MAX_MOUNTS	256

/* Returns @path as the current task sees it, in @buffer of %EXPLAIN_MAX_PATH bytes. */
const char *explain_path(const struct path *path, char *buffer)
{
	/* The sites in d_path() would push those of the failure off the task's trail. */
	bool paused = error_trail_pause();
	const char *text = d_path(path, buffer, EXPLAIN_MAX_PATH);

	error_trail_resume(paused);
	return IS_ERR(text) ? "..." : text;
}

/* The same for the place of a mount. mount_lock must not be held. */
const char *explain_mount_path(struct vfsmount *mnt, char *buffer)
{
	const struct path root = { .mnt = mnt, .dentry = mnt->mnt_root };

	return explain_path(&root, buffer);
}

/**
 * explain_find_mount - a place where a filesystem is mounted
 * @sb: the filesystem
 *
 * Context: Under RCU, which keeps the mount and its dentries once it has been seen attached.
 * Return: a mount, in the caller's namespace if one is found there; or NULL.
 */
struct mount *explain_find_mount(struct super_block *sb)
{
	struct mount *mount, *found = NULL;
	int left = MAX_MOUNTS;

	read_seqlock_excl(&mount_lock);
	for_each_mount_of(mount, sb) {
		if (mount->mnt_ns == current->nsproxy->mnt_ns) {
			found = mount;
			break;
		}
		if (!found && is_mounted(&mount->mnt))
			found = mount;
		if (!--left)
			break;
	}
	read_sequnlock_excl(&mount_lock);
	return found;
}

/* A service's sandbox has a mount namespace of its own. */
static const char *advise(struct vfsmount *mnt, int flag, char *buffer)
{
	if (READ_ONCE(real_mount(mnt)->mnt_ns) == init_task.nsproxy->mnt_ns)
		return "";

	switch (flag) {
	case MNT_READONLY:
		return explain_service("ReadWritePaths=, ProtectSystem= and the like",
				       buffer);
	case MNT_NOEXEC:
		return explain_service("NoExecPaths= and ExecPaths=", buffer);
	default:
		return "";
	}
}

/**
 * failure_mount_forbids - an option of a mount refuses what the call wants
 * @error: the call's
 * @mnt: the mount
 * @flag: %MNT_READONLY, %MNT_NOEXEC or %MNT_NODEV. The filesystem may have it in its place.
 */
void failure_mount_forbids(int error, struct vfsmount *mnt, int flag)
{
	const char *option = flag == MNT_READONLY ? "read-only" :
			     flag == MNT_NOEXEC ? "noexec" : "nodev";
	char path[EXPLAIN_MAX_PATH], advice[EXPLAIN_MAX_ADVICE];
	struct super_block *sb = mnt->mnt_sb;
	const char *type = sb->s_type->name;

	if (!in_user_task())
		return;

	if (!is_mounted(mnt))
		failure_note(error, "policy", "a detached mount of the %s from %s is %s", type,
			     sb->s_id, option);
	else if (flag == MNT_READONLY ? sb_rdonly(sb) : !(READ_ONCE(mnt->mnt_flags) & flag))
		failure_note(error, "policy", "the %s filesystem on %s is %s, in all its mounts",
			     type, explain_mount_path(mnt, path), option);
	else
		failure_note(error, "policy", "the %s mount on %s is %s%s", type,
			     explain_mount_path(mnt, path), option, advise(mnt, flag, advice));
}

/**
 * failure_mounts_differ - a file cannot be renamed or linked from one mount to another
 * @from: the old name's
 * @to: the new name's
 */
void failure_mounts_differ(struct vfsmount *from, struct vfsmount *to)
{
	char from_path[EXPLAIN_MAX_PATH], to_path[EXPLAIN_MAX_PATH];

	if (in_user_task())
		failure_note(-EXDEV, "policy",
			     "the old name is in the mount on %s, and the new one in that on %s%s",
			     explain_mount_path(from, from_path), explain_mount_path(to, to_path),
			     from->mnt_sb == to->mnt_sb ? "; one filesystem is not enough" : "");
}

static const char *name_if(unsigned int flags, unsigned int flag, const char *name)
{
	return flags & flag ? name : "";
}

/**
 * failure_mount_flags_locked - a mount is to get new options, which its locked ones may rule out
 * @flags: its MNT_* now
 * @wanted: and the new ones
 */
void failure_mount_flags_locked(unsigned int flags, unsigned int wanted)
{
	unsigned int locked = 0, changed = flags ^ wanted;
	const char *atime = "";

	locked |= flags & MNT_LOCK_READONLY ? MNT_READONLY : 0;
	locked |= flags & MNT_LOCK_NOSUID ? MNT_NOSUID : 0;
	locked |= flags & MNT_LOCK_NODEV ? MNT_NODEV : 0;
	locked |= flags & MNT_LOCK_NOEXEC ? MNT_NOEXEC : 0;
	locked &= ~wanted;

	if ((flags & MNT_LOCK_ATIME) && (changed & MNT_ATIME_MASK)) {
		atime = flags & MNT_NOATIME ? " noatime" :
			flags & MNT_RELATIME ? " relatime" : " strictatime";
		locked |= flags & MNT_NODIRATIME;
	}
	if (!locked && !*atime)
		return;

	failure_note(-EPERM, "policy",
		     "the mount comes from a more privileged namespace, and has to keep:%s%s%s%s%s%s",
		     name_if(locked, MNT_READONLY, " ro"), name_if(locked, MNT_NOSUID, " nosuid"),
		     name_if(locked, MNT_NODEV, " nodev"), name_if(locked, MNT_NOEXEC, " noexec"),
		     atime, name_if(locked, MNT_NODIRATIME, " nodiratime"));
}

static void explain_cut_options(const struct failure_clue *clue, const struct error_cause *cause)
{
	failure_note(clue->error, "limit", "mount() has cut the options at one page, %lu bytes",
		     PAGE_SIZE - 1);
}

/**
 * failure_mount_options - mount() is about to end its options with a zero
 * @page: that has them. What follows their own zero is undefined.
 */
void failure_mount_options(const char *page)
{
	if (strnlen(page, PAGE_SIZE) == PAGE_SIZE)
		failure_leave_clue(CLUE_OF_UNKNOWN_THING, NULL, explain_cut_options);
}
