// SPDX-License-Identifier: GPL-2.0
/*
 * The limits that a subsystem reports itself, since only it knows whose limit was reached.
 */
#include <linux/cgroup.h>
#include <linux/fgraph_compat.h>
#include <linux/fs.h>
#include <linux/hugetlb.h>
#include <linux/quota.h>
#include <linux/sizes.h>
#include <linux/sysctl.h>
#include <linux/user_namespace.h>
#ifdef CONFIG_KEYS
#include <security/keys/internal.h>
#endif

#include "explain.h"

/* A user namespace has each of these under "user.". The first also has some under "fs.". */
static const struct user_count {
	const char	*name;
	const char	*initial_name;
	int		error;
} user_counts[] = {
	[UCOUNT_USER_NAMESPACES]	= { "user.max_user_namespaces" },
	[UCOUNT_PID_NAMESPACES]		= { "user.max_pid_namespaces" },
	[UCOUNT_UTS_NAMESPACES]		= { "user.max_uts_namespaces" },
	[UCOUNT_IPC_NAMESPACES]		= { "user.max_ipc_namespaces" },
	[UCOUNT_NET_NAMESPACES]		= { "user.max_net_namespaces" },
	[UCOUNT_MNT_NAMESPACES]		= { "user.max_mnt_namespaces" },
	[UCOUNT_CGROUP_NAMESPACES]	= { "user.max_cgroup_namespaces" },
	[UCOUNT_TIME_NAMESPACES]	= { "user.max_time_namespaces" },
#ifdef CONFIG_INOTIFY_USER
	[UCOUNT_INOTIFY_INSTANCES]	= { "user.max_inotify_instances",
					    "fs.inotify.max_user_instances", -EMFILE },
	[UCOUNT_INOTIFY_WATCHES]	= { "user.max_inotify_watches",
					    "fs.inotify.max_user_watches" },
#endif
#ifdef CONFIG_FANOTIFY
	[UCOUNT_FANOTIFY_GROUPS]	= { "user.max_fanotify_groups",
					    "fs.fanotify.max_user_groups", -EMFILE },
	[UCOUNT_FANOTIFY_MARKS]		= { "user.max_fanotify_marks",
					    "fs.fanotify.max_user_marks" },
#endif
#if FGRAPH_BASE_COUNTS_INTERPRETERS && IS_ENABLED(CONFIG_BINFMT_MISC)
	[UCOUNT_BINFMT_MISC_INTERPRETERS] = { "user.max_binfmt_misc_interpreters" },
#endif
};

static_assert(ARRAY_SIZE(user_counts) == UCOUNT_COUNTS);

/**
 * failure_user_count_full - a user has as many namespaces, watches or the like as is allowed
 * @counts: the user's, in the user namespace whose limit that is
 * @type: an enum ucount_type
 * @max: the limit
 */
void failure_user_count_full(const struct ucounts *counts, int type, long max)
{
	const struct user_count *count = &user_counts[type];
	long used = atomic_long_read(&counts->ucount[type]);
	int error = count->error ?: -ENOSPC;
	uid_t user = __kuid_val(counts->uid);

	if (counts->ns == &init_user_ns)
		failure_note(error, "limit", "sysctl %s = %ld; user %u has %ld",
			     count->initial_name ?: count->name, max, user, used);
	else
		failure_note(error, "limit",
			     "sysctl %s = %ld in user namespace %u; user %u has %ld",
			     count->name, max, counts->ns->ns.inum, user, used);
}

#ifdef CONFIG_CGROUPS
/**
 * failure_cgroup_full - a cgroup's limit has given EAGAIN
 * @cgroup: whose limit it is, which can be above the caller's
 * @file: the limit's name
 * @max: its value
 */
void failure_cgroup_full(struct cgroup *cgroup, const char *file, s64 max)
{
	char path[EXPLAIN_MAX_PATH];
	bool is_unit;

	failure_cgroup_path(cgroup, path, sizeof(path));
	is_unit = !strcmp(file, "pids.max") && strstr(path, ".slice");
	failure_note(-EAGAIN, "limit", "%s = %lld in the cgroup %s%s", file, max, path,
		     is_unit ? " (systemd's TasksMax=)" : "");
}
#endif

/**
 * failure_quota_full - a disk quota has refused a request
 * @error: with this
 * @quota: the quota and the request
 */
void failure_quota_full(int error, const struct failure_quota *quota)
{
	static const char * const types[] = INITQFNAMES;
	bool is_hard = quota->hard && quota->wanted > quota->hard;
	u64 limit = is_hard ? quota->hard : quota->soft;

	failure_note(error, "limit", "the quota of %s %u on %s has a %s limit of %llu %s%s",
		     types[quota->type], quota->id, quota->sb->s_id, is_hard ? "hard" : "soft",
		     quota->counts_files ? limit : limit / SZ_1K,
		     quota->counts_files ? "files" : "KiB",
		     is_hard ? "" : ", and no grace time is left");
}
EXPORT_SYMBOL_GPL(failure_quota_full);

/**
 * failure_blocks_reserved - a filesystem has refused blocks, which it may have for another user
 * @sb: the filesystem
 * @user: for whom it keeps some
 * @wanted: how many clusters were asked for
 * @free: how many that user could have
 * @cluster_bits: the logarithm of the blocks in a cluster
 */
void failure_blocks_reserved(const struct super_block *sb, kuid_t user, s64 wanted, s64 free,
			     unsigned int cluster_bits)
{
	if (free >= wanted)
		failure_note(-ENOSPC, "limit",
			     "%lld KiB are free on %s, but are reserved for user %u; see tune2fs -m",
			     (free << (cluster_bits + sb->s_blocksize_bits)) >> 10, sb->s_id,
			     __kuid_val(user));
}
EXPORT_SYMBOL_GPL(failure_blocks_reserved);

#ifdef CONFIG_SYSCTL
static void put_bound(char *to, size_t size, const char *words, const struct ctl_table *table,
		      const void *bound)
{
	if (!bound)
		*to = '\0';
	else if (table->proc_handler == proc_doulongvec_minmax)
		snprintf(to, size, "%s%lu", words, *(const unsigned long *)bound);
	else if (table->proc_handler == proc_dointvec_minmax)
		snprintf(to, size, "%s%d", words, *(const int *)bound);
	else
		snprintf(to, size, "%s%u", words, *(const unsigned int *)bound);
}

/**
 * failure_sysctl_refused - a write to a sysctl has given EINVAL
 * @table: the sysctl. Only the common handlers are known to take its extras for bounds.
 */
void failure_sysctl_refused(const struct ctl_table *table)
{
	char least[32], most[32];

	if ((table->proc_handler != proc_dointvec_minmax &&
	     table->proc_handler != proc_douintvec_minmax &&
	     table->proc_handler != proc_dou8vec_minmax &&
	     table->proc_handler != proc_doulongvec_minmax) || !(table->extra1 || table->extra2))
		return;

	put_bound(least, sizeof(least), " from ", table, table->extra1);
	put_bound(most, sizeof(most), " up to ", table, table->extra2);
	failure_note(-EINVAL, "limit", "%s takes whole numbers%s%s", table->procname, least, most);
}
#endif

#ifdef CONFIG_HUGETLB_PAGE
/**
 * failure_huge_pages_short - a mapping cannot reserve its huge pages
 * @pool: of that size
 * @wanted: how many
 *
 * Context: hugetlb_lock is held.
 */
void failure_huge_pages_short(struct hstate *pool, long wanted)
{
	char name[80] = "sysctl vm.nr_hugepages";

	if (pool != &default_hstate)
		snprintf(name, sizeof(name), "/sys/kernel/mm/hugepages/%s/nr_hugepages",
			 pool->name);
	failure_note(-ENOMEM, "limit",
		     "%s = %lu; the call needs %ld of %lu KiB, and %lu are available", name,
		     pool->max_huge_pages, wanted, huge_page_size(pool) / SZ_1K,
		     pool->free_huge_pages - pool->resv_huge_pages);
}
#endif

#ifdef CONFIG_KEYS
/**
 * failure_key_quota_full - a user has too many keys, or too many bytes in them
 * @uid: the user
 * @keys: how many the user has
 * @bytes: how many are in them
 * @adds_key: the request was for another key, and not for a larger one
 */
void failure_key_quota_full(kuid_t uid, int keys, int bytes, bool adds_key)
{
	bool is_root = uid_eq(uid, GLOBAL_ROOT_UID);
	unsigned int max_keys = is_root ? key_quota_root_maxkeys : key_quota_maxkeys;
	unsigned int max_bytes = is_root ? key_quota_root_maxbytes : key_quota_maxbytes;
	bool by_keys = adds_key && keys >= max_keys;
	const char *unit = by_keys ? "keys" : "bytes";

	failure_note(-EDQUOT, "limit", "sysctl kernel.keys.%smax%s = %u; user %u has %d %s",
		     is_root ? "root_" : "", unit, by_keys ? max_keys : max_bytes, __kuid_val(uid),
		     by_keys ? keys : bytes, unit);
}
#endif
