// SPDX-License-Identifier: GPL-2.0
/*
 * The setting or the rule behind a check that does not name it.
 *
 * A check that calls rlimit() needs no entry here. Each entry has a test among the project's
 * cases, which fails if a kernel has moved or reworded the check. A check that the kernels word
 * differently has an entry for each wording.
 */
#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/sched/signal.h>
#include <linux/security.h>
#include <linux/swap.h>
#include <linux/user_namespace.h>

#include "settings.h"

/* Without the step inside may_expand_vm(), the limit is known if only one of its two is set. */
static void note_address_space(const struct failure *failure)
{
	if (rlimit(RLIMIT_DATA) == RLIM_INFINITY)
		explain_rlimit(failure->error, RLIMIT_AS);
	else if (rlimit(RLIMIT_AS) == RLIM_INFINITY)
		explain_rlimit(failure->error, RLIMIT_DATA);
}

static void note_overcommit(const struct failure *failure)
{
#ifdef CONFIG_MMU
	int mode = READ_ONCE(sysctl_overcommit_memory);

	if (mode == OVERCOMMIT_NEVER)
		failure_note(failure->error, "limit",
			     "sysctl vm.overcommit_memory = 2, with a CommitLimit of %lu KiB, of which %lld are committed",
			     vm_commit_limit() * (PAGE_SIZE / SZ_1K),
			     percpu_counter_read_positive(&vm_committed_as) << (PAGE_SHIFT - 10));
	else if (mode == OVERCOMMIT_GUESS)
		failure_note(failure->error, "limit",
			     "sysctl vm.overcommit_memory = 0, which refuses a request for more than memory and swap, %lu KiB",
			     (totalram_pages() + total_swap_pages) * (PAGE_SIZE / SZ_1K));
#endif
}

/* prlimit64() can also set another process's limit, which is not at hand here. */
static void note_hard_limit(const struct failure *failure)
{
	const char *call = syscall_table[failure->call.index].name;

	if (!failure->args || !call)
		return;

	if (!strcmp(call, "setrlimit"))
		explain_rlimit(failure->error, failure->args[0]);
	else if (!strcmp(call, "prlimit64") && !(pid_t)failure->args[0])
		explain_rlimit(failure->error, failure->args[1]);
}

/* One check serves all that needs CAP_SYS_NICE. A limit of 0 rules out any real-time policy. */
static void note_rtprio(const struct failure *failure)
{
	int policy = failure->args ? failure->args[1] & ~SCHED_RESET_ON_FORK : SCHED_NORMAL;

	if ((policy == SCHED_FIFO || policy == SCHED_RR) && !rlimit(RLIMIT_RTPRIO))
		explain_rlimit(failure->error, RLIMIT_RTPRIO);
}

static void note_argument_space(const struct failure *failure)
{
	failure_note(failure->error, "limit",
		     "the arguments and the environment may take %lu bytes: a quarter of RLIMIT_STACK (ulimit -s), within fixed bounds",
		     clamp_t(unsigned long, rlimit(RLIMIT_STACK) / 4, ARG_MAX, _STK_LIM / 4 * 3));
}

/* The check is that of an allocation, which can also fail for lack of memory. */
static void note_timers(const struct failure *failure)
{
	long used = get_rlimit_value(current_ucounts(), UCOUNT_RLIMIT_SIGPENDING);

	if (used >= rlimit(RLIMIT_SIGPENDING))
		explain_rlimit(failure->error, RLIMIT_SIGPENDING);
}

/* Each call that sets a policy has the task as its first argument. */
static void note_realtime_group(const struct failure *failure)
{
#ifdef CONFIG_RT_GROUP_SCHED
	char path[EXPLAIN_MAX_PATH];
	struct task_struct *task;
	struct cgroup *cgroup;

	if (!failure->args)
		return;

	rcu_read_lock();
	task = (pid_t)failure->args[0] ? find_task_by_vpid(failure->args[0]) : current;
	if (task) {
		cgroup = task_cgroup(task, cpu_cgrp_id);
		failure_cgroup_path(cgroup, path, sizeof(path));
		failure_note(failure->error, "limit", "the cgroup %s has %s", path,
			     cgroup->root != &cgrp_dfl_root ? "cpu.rt_runtime_us = 0" :
			     "the cpu controller, which with CONFIG_RT_GROUP_SCHED allows real-time tasks only in the root cgroup");
	}
	rcu_read_unlock();
#endif
}

/* The hard limit is off unless somebody has set it. */
static void note_pipe_pages(const struct failure *failure)
{
	char soft[24], hard[24];

	if (IS_ENABLED(CONFIG_SYSCTL) &&
	    !sysctl_read_by_name("fs.pipe-user-pages-soft", soft, sizeof(soft)) &&
	    !sysctl_read_by_name("fs.pipe-user-pages-hard", hard, sizeof(hard)))
		failure_note(failure->error, "limit",
			     "sysctl fs.pipe-user-pages-soft = %s, fs.pipe-user-pages-hard = %s; they count all of a user's pipes, and 0 is no limit",
			     strim(soft), strim(hard));
}

static void note_low_address(const struct failure *failure)
{
	if (failure->args && failure->args[0] < dac_mmap_min_addr)
		failure_note(failure->error, "limit",
			     "sysctl vm.mmap_min_addr = %lu; a lower address takes CAP_SYS_RAWIO",
			     dac_mmap_min_addr);
}

static void note_threads(const struct failure *failure)
{
	failure_note(failure->error, "policy",
		     "only a process with one thread may do this, and the caller has %d",
		     get_nr_threads(current));
}

#define RLIMIT(name)		.resource = RLIMIT_##name
#define LIMIT(name, ...)	.label = "limit", .sysctl = name, __VA_ARGS__
#define POLICY(name, ...)	.label = "policy", .sysctl = name, __VA_ARGS__
#define RULE(text)		.label = "policy", .remark = text
#define SEMAPHORES(which)	LIMIT("kernel.sem", "; it is the " which " number")
#define SWAP_FILE \
	.label = "holder", .remark = "the file is in use as swap space; see swapoff"
#define NO_NEW_PRIVS \
	RULE("a caller without CAP_SYS_ADMIN has to call prctl(PR_SET_NO_NEW_PRIVS) first")
#define SHUT_DOWN \
	RULE("the filesystem has been shut down, and has to be mounted anew; dmesg says why")
#define PATH_UNMOUNTED		RULE("the path is not a mount point")
#define ROOT_UNMOUNTED \
	RULE("the caller's root is not a mount point, as after a chroot() to a plain directory")
#define NEW_ROOT_UNMOUNTED \
	RULE("the new root is not a mount point; mount --bind can put it on itself")
#define UNPRIVILEGED_BPF	POLICY("kernel.unprivileged_bpf_disabled")

const struct setting explain_settings[] = {
	/* Files */
	{ EMFILE, "alloc_fd", "end", RLIMIT(NOFILE) },
	{ EINVAL, "f_dupfd", "nofile", RLIMIT(NOFILE) },
	{ ETOOMANYREFS, "net/unix/af_unix.c", "too_many_unix_fds(", RLIMIT(NOFILE) },
	{ ENFILE, "alloc_empty_file", "max_files", LIMIT("fs.file-max") },
	{ EPERM, "do_prlimit", "sysctl_nr_open", LIMIT("fs.nr_open") },
	{ EPERM, "do_prlimit", "rlim->rlim_max", .note = note_hard_limit },
	{ EFBIG, "generic_write_check_limits", "pos >= limit", RLIMIT(FSIZE) },
	{ EFBIG, "inode_newsize_ok", "offset > limit", RLIMIT(FSIZE) },
	{ EAGAIN, "ioctx_alloc", "aio_max_nr", LIMIT("fs.aio-max-nr") },
	{ ENOSPC, "fs/eventpoll.c", "max_user_watches", LIMIT("fs.epoll.max_user_watches") },
	{ EPERM, "pipe_set_size", "pipe_max_size", LIMIT("fs.pipe-max-size") },
	{ EPERM, "pipe_set_size", "unprivileged_user(", .note = note_pipe_pages },
	{ ENOSPC, "count_mounts", LIMIT("fs.mount-max") },
	{ ENOSPC, "devpts_new_index", "pty_limit",
	  LIMIT("kernel.pty.max", ", less kernel.pty.reserve") },
	{ ENOSPC, "__ext4_new_inode", LIMIT(NULL, "the filesystem has no free inode; see df -i") },
	{ ENOSPC, "ext4_xattr_set_entry", .label = "limit", .remark =
	  "a file's extended attributes have to fit in its inode and one block; the ext4 feature ea_inode allows larger values"
	},
	{ EPERM, "fs/namei.c", "check_sticky(", .label = "policy", .remark =
	  "the directory is sticky, so only its owner or the file's may remove or rename the file"
	},
	{ EPERM, "fat_setattr", "options.fs_",
	  RULE("FAT stores no owners; all files have those of the mount options uid= and gid=") },
	{ EXDEV, "fs/overlayfs/dir.c", "ovl_can_move(", .label = "policy", .remark =
	  "an overlay renames a directory of a lower layer only with redirect_dir=on; mv copies it instead"
	},
	{ EACCES, "may_create_in_sticky",
	  POLICY("fs.protected_regular", " (for a FIFO, fs.protected_fifos counts)") },
	{ EACCES, "may_follow_link",
	  POLICY("fs.protected_symlinks", ", and another user's link is in a sticky directory") },
	{ EPERM, "may_linkat",
	  POLICY("fs.protected_hardlinks", ", and the file is another user's") },
	{ EACCES, "fuse_permission", "fuse_allow_current_process(",
	  RULE("a FUSE mount without allow_other is only for the user who made it") },
	{ EACCES, "fs/namei.c", .held = "!dir_inode->i_op->create",
	  RULE("there is no such file, and none can be made on this filesystem") },
	{ EPERM, "xattr_permission", .held = "!S_ISDIR(",
	  RULE("only a regular file or a directory can have attributes in user.*") },
	{ EPERM, "xattr_permission", "S_IFMT): default",
	  RULE("a symbolic link, a device or a pipe cannot have attributes in user.*") },
	{ ENXIO, "tty_open_current_tty", RULE("the caller has no controlling terminal") },

	/* Mounts, namespaces and cgroups */
	{ ENOTDIR, "graft_tree",
	  RULE("a directory can be mounted only on a directory, and a file only on a file") },
	{ EINVAL, .held = "!path_mounted(&root)", .call = "pivot_root", ROOT_UNMOUNTED },
	{ EINVAL, .held = "root.mnt->mnt_root != ", .call = "pivot_root", ROOT_UNMOUNTED },
	{ EINVAL, .held = "!path_mounted(", .call = "pivot_root", NEW_ROOT_UNMOUNTED },
	{ EINVAL, .held = "new.mnt->mnt_root != ", .call = "pivot_root", NEW_ROOT_UNMOUNTED },
	{ EBUSY, "rebind_subsystems", "implicit_on_dfl",
	  RULE("cgroups of version 2 use the controller; see their cgroup.subtree_control") },
	{ EBUSY, "fs/namespace.c", "== root_mnt", .call = "pivot_root",
	  .label = "policy", .remark =
	  "the new root and put_old must not be in the present root's mount; see mount --bind"
	},
	{ EINVAL, "do_move_mount", "IS_MNT_SHARED(", .label = "policy", .remark =
	  "a mount cannot be moved out of a shared one; see findmnt -o +PROPAGATION, and mount --make-private"
	},
	{ EINVAL, "fs/namespace.c", "IS_MNT_SHARED(", .call = "pivot_root",
	  .label = "policy", .remark =
	  "neither the mount of put_old nor one that holds the old or the new root may be shared; see mount --make-rprivate"
	},
	{ EPERM, "sysfs_init_fs_context", .label = "policy", .remark =
	  "mounting sysfs takes CAP_SYS_ADMIN in the user namespace that owns the caller's network namespace"
	},
	{ EPERM, "userns_may_setgroups", "USERNS_SETGROUPS_ALLOWED", .label = "policy", .remark =
	  "/proc/PID/setgroups is \"deny\" in the caller's user namespace, which cannot be undone"
	},
	{ EINVAL, NULL, "!thread_group_empty(current)", .note = note_threads },
	{ EINVAL, "mntns_install", "fs->users != 1", .label = "policy", .remark =
	  "the caller shares its working directory, as threads do; unshare(CLONE_FS) ends that"
	},
	{ ENOMEM, NULL, "PIDNS_ADDING", .label = "policy", .remark =
	  "the first process of the child's PID namespace has ended, so no other can start there"
	},
	{ ENODEV, "block/blk-cgroup.c", "bdev_is_partition(",
	  RULE("the device is a partition, and the io controller takes only whole disks") },

	/* Processes */
	{ EAGAIN, "copy_process", "capable(", RLIMIT(NPROC) },
	{ EAGAIN, "copy_process", "max_threads", LIMIT("kernel.threads-max") },
	{ EAGAIN, "alloc_pid", LIMIT("kernel.pid_max") },
	{ EACCES, "set_one_prio", "can_nice(", RLIMIT(NICE) },
	{ EPERM, "user_check_sched_setscheduler", .call = "sched_setscheduler",
	  .note = note_rtprio },
	{ EPERM, "__sched_setscheduler", "task_group_is_autogroup(", .note = note_realtime_group },
	{ EAGAIN, .call = "timer_create", .note = note_timers },
	{ E2BIG, "fs/exec.c", "valid_arg_len(",
	  LIMIT(NULL, "one argument or variable is longer than MAX_ARG_STRLEN, a fixed 32 pages") },
	{ E2BIG, "fs/exec.c", "bprm_hit_stack_limit(", .note = note_argument_space },
	{ E2BIG, "fs/exec.c", "argmin", .note = note_argument_space },
	{ E2BIG, "fs/exec.c", "ptr_size", .note = note_argument_space },
	{ EPERM, "yama_ptrace_access_check", POLICY("kernel.yama.ptrace_scope") },
	{ EPERM, "kernel/bpf/syscall.c", "sysctl_unprivileged_bpf_disabled", UNPRIVILEGED_BPF },
	{ EPERM, "__sys_bpf", .held = "!capable", UNPRIVILEGED_BPF },
	{ EACCES, "perf_allow_kernel", POLICY("kernel.perf_event_paranoid") },
	{ EACCES, "perf_allow_cpu", POLICY("kernel.perf_event_paranoid") },

	/* Memory */
	{ ENOMEM, NULL, "may_expand_vm(", .note = note_address_space },
	{ ENOMEM, "__vm_enough_memory", .note = note_overcommit },
	{ ENOMEM, NULL, "sysctl_max_map_count", LIMIT("vm.max_map_count") },
	{ ENOMEM, "mm/mlock.c", "capable(CAP_IPC_LOCK)", RLIMIT(MEMLOCK) },
	{ ENOMEM, "mm/mlock.c", "lock_limit", RLIMIT(MEMLOCK) },
	{ ENOMEM, "__io_account_mem", "page_limit", RLIMIT(MEMLOCK) },
	{ EPERM, "security/commoncap.c", .call = "mmap", .note = note_low_address },
	{ EPERM, NULL, "can_do_mlock(", RLIMIT(MEMLOCK) },
	{ EAGAIN, NULL, "mlock_future_", RLIMIT(MEMLOCK) },

	/* System V and POSIX IPC */
	{ EINVAL, "newseg", "shm_ctlmax", LIMIT("kernel.shmmax") },
	{ ENOSPC, "newseg", "shm_ctlall", LIMIT("kernel.shmall", " pages") },
	{ ENOSPC, "ipc_addid", .call = "shmget", LIMIT("kernel.shmmni") },
	{ ENOSPC, "ipc_addid", .call = "msgget", LIMIT("kernel.msgmni") },
	{ ENOSPC, "ipc_addid", .call = "semget", SEMAPHORES("fourth") },
	{ EINVAL, "ipc/sem.c", "sc_semmsl", SEMAPHORES("first") },
	{ ENOSPC, "newary", "sc_semmns", SEMAPHORES("second") },
	{ EINVAL, "do_msgsnd", "msg_ctlmax", LIMIT("kernel.msgmax") },
	{ EINVAL, "mqueue_get_inode", "mq_msg_max", LIMIT("fs.mqueue.msg_max") },
	{ EINVAL, "mqueue_get_inode", "mq_msgsize_max", LIMIT("fs.mqueue.msgsize_max") },
	{ ENOSPC, "ipc/mqueue.c", "mq_queues_max", LIMIT("fs.mqueue.queues_max") },

	/* The network */
	{ EACCES, NULL, "inet_port_requires_bind_service(",
	  POLICY("net.ipv4.ip_unprivileged_port_start") },
	{ EACCES, "ping_init_sock",
	  POLICY("net.ipv4.ping_group_range", ", which has no group of the caller's") },
	{ ENOBUFS, "net/ipv4/igmp.c", "sysctl_igmp_max_memberships",
	  LIMIT("net.ipv4.igmp_max_memberships") },
	{ EMSGSIZE, NULL, "sk_sndbuf", .label = "limit", .remark =
	  "a message has to fit the socket's SO_SNDBUF, which starts at net.core.wmem_default and is bounded by net.core.wmem_max"
	},
	{ EAGAIN, "unix_stream_connect", .held = "unix_recvq_full",
	  LIMIT("net.core.somaxconn",
		"; the listener's backlog, the least of that and of what listen() got, is full") },
	{ EADDRNOTAVAIL, .held = "!inet_addr_valid_or_nonlocal(",
	  POLICY("net.ipv4.ip_nonlocal_bind",
		 ", and no interface in the socket's network namespace has the address") },
	{ EADDRNOTAVAIL, "__inet6_bind", .held = "!ipv6_chk_addr(",
	  POLICY("net.ipv6.ip_nonlocal_bind",
		 ", and no interface has the address, or it is still tentative; see ip address") },
	{ ENODEV, "__ip_mc_join_group", .held = "!in_dev", .label = "policy", .remark =
	  "no interface has been found for the group; name one, or add a route to the group"
	},
	{ ENOBUFS, "netlink_overrun", .label = "limit", .remark =
	  "messages were lost, since the socket's receive buffer was full; read sooner, or raise SO_RCVBUF"
	},
	{ EADDRINUSE, .held = "macvlan_addr_busy(", .label = "holder", .remark =
	  "the parent interface or another macvlan on it has that MAC address, in any namespace"
	},
	{ ENOKEY, "wg_xmit",
	  RULE("no peer of the WireGuard interface has the destination in its AllowedIPs") },

	/* States that many checks ask about, wherever those are */
	{ EPERM, .held = "IS_IMMUTABLE(",
	  RULE("the file or its directory is immutable; see lsattr, and chattr -i") },
	{ EPERM, .held = "IS_APPEND(",
	  RULE("the file or its directory is append-only; see lsattr, and chattr -a") },
	{ EPERM, .held = "IS_SWAPFILE(", SWAP_FILE },
	{ ETXTBSY, .held = "IS_SWAPFILE(", SWAP_FILE },
	{ EPERM, .held = "current_chrooted()",
	  RULE("the caller is in a chroot: its root is not that of its mount namespace") },
	{ EACCES, .held = "!task_no_new_privs(", NO_NEW_PRIVS },
	{ EPERM, .held = "!task_no_new_privs(", NO_NEW_PRIVS },
	{ EINVAL, .held = "!path_mounted(", PATH_UNMOUNTED },
	{ EINVAL, "fs/namespace.c", "path->dentry != ", PATH_UNMOUNTED },
	{ EPERM, .held = "bdev_read_only(", RULE("the device is read-only; see blockdev --getro") },
	{ EROFS, .held = "btrfs_root_readonly(",
	  RULE("the subvolume is read-only, as snapshots often are; see btrfs property") },
	{ EIO, .held = "xfs_is_shutdown(", SHUT_DOWN },
	{ EIO, .held = "ext4_forced_shutdown(", SHUT_DOWN },
	{ }
};
