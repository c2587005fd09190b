// SPDX-License-Identifier: GPL-2.0
/*
 * The mount behind a path walk that has failed: above all, one that hides the file.
 *
 * This runs for every ENOENT, often in the middle of an RCU walk. So it takes no reference and
 * no lock, and asks only the dentry cache. A hidden file that is not cached is not found.
 */
#include <linux/fgraph_compat.h>
#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/magic.h>
#include <linux/nsproxy.h>
#include <linux/sched/task.h>
#include <fs/internal.h>
#include <fs/mount.h>

#include "explain.h"

/* How far below a mount's root a hidden name is looked for, and through how many mounts */
#define MAX_DEPTH	8
#define MAX_STACKED	4

/* Returns NULL if the cache does not know. The dentry can be negative. */
static struct dentry *cached_child(struct dentry *parent, const char *name, unsigned int length)
{
	struct qstr key = QSTR_INIT(name, length);
	unsigned int sequence;

	if (!d_has_children(parent) || (parent->d_flags & (DCACHE_OP_HASH | DCACHE_OP_COMPARE)))
		return NULL;

	key.hash = full_name_hash(parent, name, length);
	return __d_lookup_rcu(parent, &key, &sequence);
}

/* The twin, below @covered, of the directory @dir below @root; or NULL */
static struct dentry *find_twin(struct dentry *dir, struct dentry *root, struct dentry *covered)
{
	struct dentry *parents[MAX_DEPTH];
	unsigned int depth = 0;
	const char *name;

	for (; dir != root; dir = READ_ONCE(dir->d_parent)) {
		if (depth == MAX_DEPTH)
			return NULL;
		parents[depth++] = dir;
	}

	/* A name always ends in a zero, while its length can be that of a rename's other name. */
	while (covered && depth--) {
		name = READ_ONCE(parents[depth]->d_name.name);
		covered = cached_child(covered, name, strlen(name));
	}
	return covered;
}

/* Whether @dir has the first component of @rest, and is not known to lack a later one */
static bool may_have(struct dentry *dir, const char *rest)
{
	unsigned int length;

	for (int depth = 0; *rest && depth < MAX_DEPTH; depth++) {
		length = strchrnul(rest, '/') - rest;
		dir = cached_child(dir, rest, length);
		if (!dir)
			return depth;
		if (d_is_negative(dir))
			return false;

		for (rest += length; *rest == '/'; rest++)
			;
	}
	return true;
}

/* @last can be unset, or in the body of a symbolic link that is gone. Neither is inside @path. */
static bool is_inside(const char *path, const struct qstr *last)
{
	size_t offset = (const char *)last->name - path, length = strlen(path);

	return offset < length && last->len && last->len <= length - offset;
}

static bool hides(const struct path *at, const char *path, const struct qstr *last)
{
	struct mount *mount = real_mount(at->mnt);
	struct dentry *covered, *twin;

	for (int stacked = 0; stacked < MAX_STACKED && mnt_has_parent(mount); stacked++) {
		covered = READ_ONCE(mount->mnt_mountpoint);
		if (covered != at->mnt->mnt_root && d_has_children(covered)) {
			twin = find_twin(at->dentry, at->mnt->mnt_root, covered);
			if (twin && is_inside(path, last) && may_have(twin, last->name))
				return true;
		}

		/* A mount on another's root covers all that the other does. */
		mount = READ_ONCE(mount->mnt_parent);
		if (covered != mount->mnt.mnt_root)
			break;
	}
	return false;
}

static noinline void note_hidden(struct vfsmount *mnt, const struct qstr *last)
{
	char path[EXPLAIN_MAX_PATH], advice[EXPLAIN_MAX_ADVICE];

	failure_note(-ENOENT, "policy",
		     "the %s mount on %s hides \"%.*s\", which is there without it%s",
		     mnt->mnt_sb->s_type->name, explain_mount_path(mnt, path), (int)last->len,
		     last->name,
		     explain_service("ProtectHome=, TemporaryFileSystem= and BindPaths=", advice));
}

static bool name_begins(struct dentry *dentry, const char *prefix)
{
	return str_has_prefix(READ_ONCE(dentry->d_name.name), prefix);
}

/* Some mounts of a sandbox can be told by the folders that they come from, or by their places. */
static bool note_sandbox(int error, struct vfsmount *mnt)
{
	struct dentry *source = READ_ONCE(mnt->mnt_root->d_parent);
	struct mount *mount = real_mount(mnt);
	struct dentry *covered;

	if (READ_ONCE(mount->mnt_ns) == init_task.nsproxy->mnt_ns)
		return false;

	if (name_begins(source, "inaccessible") &&
	    name_begins(READ_ONCE(source->d_parent), "systemd")) {
		failure_note(error, "policy",
			     "systemd has made the path inaccessible, as for ProtectHome= and InaccessiblePaths=");
		return true;
	}
	if (error != -ENOENT)
		return false;

	if (name_begins(source, "systemd-private-")) {
		failure_note(error, "policy",
			     "the service has a /tmp and a /var/tmp of its own, by systemd's PrivateTmp=");
		return true;
	}

	/* devtmpfs has the magic of tmpfs, but another name. */
	covered = READ_ONCE(mount->mnt_mountpoint);
	if (mnt->mnt_sb->s_magic == TMPFS_MAGIC && covered->d_name.len == strlen("dev") &&
	    name_begins(covered, "dev") &&
	    READ_ONCE(covered->d_parent) == current->fs->root.dentry &&
	    !strcmp(mnt->mnt_sb->s_type->name, "tmpfs")) {
		failure_note(error, "policy",
			     "/dev is a tmpfs with only some devices, as in a container or under systemd's PrivateDevices=");
		return true;
	}
	return false;
}

/**
 * failure_walk_stopped - a path walk, or the open at its end, has failed
 * @error: with this
 * @at: the directory in which the walk stopped, or the file if that was found; or unset
 * @path: what was walked
 * @last: the last component that the walk took up
 *
 * Context: The walk has not been terminated, and so has a reference to @at or is under RCU.
 */
void failure_walk_stopped(int error, const struct path *at, const char *path,
			  const struct qstr *last)
{
	if (!at->mnt || !at->dentry || !in_user_task())
		return;

	switch (error) {
	case -ENOENT:
		/* The call has got over the end of any earlier walk. */
		if (current->syscall_watch.nr_notes)
			failure_withdraw_note(error, "policy");
		fallthrough;
	case -EACCES:
		/* Whatever the root covers is meant to be out of sight. */
		if (at->mnt == READ_ONCE(current->fs->root.mnt))
			break;

		rcu_read_lock();
		if (!note_sandbox(error, at->mnt) && error == -ENOENT && hides(at, path, last))
			note_hidden(at->mnt, last);
		rcu_read_unlock();
		break;
	case -EROFS:
		if (__mnt_is_readonly(at->mnt))
			failure_mount_forbids(error, at->mnt, MNT_READONLY);
		break;
	case -ETXTBSY:
		if (d_is_reg(at->dentry))
			failure_text_busy(d_inode(at->dentry));
		break;
	default:
		explain_note_place(error, at);
	}
}
