/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hooks by which subsystems name the limit, the holder or the policy behind a failure,
 * where that takes more than a failure_note(). See Documentation/trace/failure-facts.rst.
 *
 * None of the functions sleeps. kernel/trace/fgraph/explain/ has them and their contracts.
 */
#ifndef _LINUX_FAILURE_HOOKS_H
#define _LINUX_FAILURE_HOOKS_H

#include <linux/capability.h>
#include <linux/failure_note.h>
#include <linux/notifier.h>
#include <linux/types.h>
#include <linux/uidgid.h>

struct address_space;
struct bio;
struct block_device;
struct bpf_prog;
struct cgroup;
struct cgroup_bpf;
struct cred;
struct ctl_table;
struct failure_clue;
struct file;
struct gendisk;
struct hstate;
struct inode;
struct linux_binprm;
struct net_device;
struct path;
struct qstr;
struct sock;
struct super_block;
struct ucounts;
struct user_namespace;
struct vfsmount;

/**
 * failure_hook - call one of the functions below, if failures are watched
 * @call: the function and its arguments, which are not evaluated otherwise
 */
#define failure_hook(call)			\
	do {					\
		if (failure_is_watched())	\
			call;			\
	} while (0)

/**
 * failure_decided_earlier - an errno that only repeats one which the call has put aside
 * @error: a constant
 *
 * The plugin cannot see the constant through this and makes no site, so the earlier check is shown.
 */
#define failure_decided_earlier(error)		\
	({					\
		int __error = (error);		\
						\
		OPTIMIZER_HIDE_VAR(__error);	\
		__error;			\
	})

/**
 * struct failure_quota - a request that a disk quota has refused
 * @sb: the filesystem
 * @type: %USRQUOTA, %GRPQUOTA or %PRJQUOTA
 * @id: whose quota it is, as the first user namespace has that
 * @counts_files: the next three count inodes, and not bytes
 * @wanted: the usage if the request had been granted
 * @hard: the hard limit, or 0
 * @soft: the soft limit, or 0
 */
struct failure_quota {
	struct super_block	*sb;
	int			type;
	u32			id;
	bool			counts_files;
	u64			wanted, hard, soft;
};

enum failure_lock_kind {
	FAILURE_LOCK_POSIX,
	FAILURE_LOCK_OFD,
	FAILURE_LOCK_FLOCK,
};

/**
 * struct failure_lock - a file lock that is in another's way
 * @file: through which it was taken
 * @start: its first byte
 * @end: its last byte
 * @pid: of the process that took it, in the first namespace
 * @kind: which call has taken it
 * @is_exclusive: it is for writing
 * @is_remote: a file server holds it for a client
 */
struct failure_lock {
	const struct file	*file;
	loff_t			start, end;
	pid_t			pid;
	enum failure_lock_kind	kind;
	bool			is_exclusive, is_remote;
};

/**
 * struct failure_file_query - asks the parts of the kernel that keep files open for a holder
 * @matches: whether @file is what is looked for. It follows no pointer in @file.
 * @clue: for @matches
 * @holder: gets who has such a file, as in "loop3"
 *
 * It is the data of the chain failure_file_users. Whoever fills in @holder returns %NOTIFY_STOP.
 */
struct failure_file_query {
	bool				(*matches)(const struct file *file,
						   const struct failure_clue *clue);
	const struct failure_clue	*clue;
	char				holder[32];
};

extern struct atomic_notifier_head failure_file_users;

/* Limits */
void failure_user_count_full(const struct ucounts *counts, int type, long max);
void failure_cgroup_full(struct cgroup *cgroup, const char *file, s64 max);
void failure_quota_full(int error, const struct failure_quota *quota);
void failure_key_quota_full(kuid_t uid, int keys, int bytes, bool adds_key);
void failure_ports_used_up(int error, const struct sock *sk);
void failure_packet_too_large(const struct net_device *dev, unsigned int mtu, unsigned int max,
			      size_t size);
void failure_blocks_reserved(const struct super_block *sb, kuid_t user, s64 wanted, s64 free,
			     unsigned int cluster_bits);
void failure_huge_pages_short(struct hstate *pool, long wanted);
void failure_module_requested(const char *format, const char *name, int status);
void failure_sysctl_refused(const struct ctl_table *table);
int sysctl_read_by_name(const char *name, char *text, size_t size);

/* Permissions and policies */
void failure_capability_refused(const struct cred *cred, struct user_namespace *ns, int cap);
void failure_file_capabilities_refused(const kernel_cap_t *wanted, const kernel_cap_t *granted);
void failure_format_unknown(const struct linux_binprm *bprm);
void failure_mode_refused(const struct inode *inode, kuid_t owner, kgid_t group, int mask);
void failure_owner_refused(kuid_t owner, kgid_t group);
void failure_landlock_refused(const struct path *path, u64 rights);
void failure_landlock_port_refused(u16 port, u64 rights);
void failure_cgroup_program_refused(const struct cgroup_bpf *bpf, int attach_type,
				    const struct bpf_prog *prog, const void *context, int error);
void failure_device_list_refused(short type, u32 major, u32 minor, short access);
void failure_cgroup_not_delegated(struct cgroup *ancestor);
void failure_cgroup_threaded(struct cgroup *ancestor);
void failure_seccomp_answered(u32 action);
void failure_route_refused(int error, int family, const void *address);

/* Mounts */
void failure_mount_forbids(int error, struct vfsmount *mnt, int flag);
void failure_mount_flags_locked(unsigned int flags, unsigned int wanted);
void failure_mount_options(const char *page);
void failure_mount_written(struct vfsmount *mnt);
void failure_mounts_differ(struct vfsmount *from, struct vfsmount *to);
void failure_walk_stopped(int error, const struct path *at, const char *path,
			  const struct qstr *last);

/* Holders */
void failure_mount_busy(struct vfsmount *mnt);
void failure_mount_has_writer(struct vfsmount *mnt);
void failure_mount_covers(struct vfsmount *mnt);
void failure_text_busy(const struct inode *inode);
void failure_lock_held(int error, const struct failure_lock *lock);
void failure_disk_claimed(struct block_device *bdev, const void *partition_claim);
void failure_disk_open(struct block_device *bdev);
void failure_partition_open(struct gendisk *disk);
void failure_cgroup_busy(struct cgroup *cgroup, bool by_processes);
void failure_address_held(const struct sock *sk, struct sock *holder);
void failure_udp_port_held(const struct sock *sk, unsigned short port, struct hlist_head *chain);
void failure_link_taken(struct net_device *dev);
void failure_link_attached(const struct file *file);
void failure_route_exists(unsigned int type, u32 metric, const struct net_device *dev);

/* Somebody else has decided */
void failure_fuse_failed(int error, struct super_block *sb, bool is_connected);
void failure_bio_failed(struct bio *bio, struct address_space *mapping);
void failure_own_bio_failed(struct bio *bio);

#endif /* _LINUX_FAILURE_HOOKS_H */
