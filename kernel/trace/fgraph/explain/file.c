// SPDX-License-Identifier: GPL-2.0
/*
 * What a call was made on, where a check has asked what that is or can do: the kind of file, its
 * filesystem and how it was opened; or the kind of socket and its state.
 *
 * A descriptor is looked at when the call has failed. A path has been let go of by then, so its
 * mount is noted when the call gives up its right to write there, and taken back if it is no help.
 */
#include <linux/fdtable.h>
#include <linux/fgraph_compat.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/seq_buf.h>
#include <net/sock.h>
#include <net/tcp_states.h>
#include <fs/mount.h>

#include "../decode/calls.h"
#include "explain.h"

/* These depend on what the call was made on, whichever check has given them. */
static const u16 always_of_file[] = {
	EBADF, EFBIG, EMLINK, ENOSPC, ENOTCONN, ENOTSOCK, ENOTTY, ENXIO, EOPNOTSUPP, EPIPE, ESPIPE,
	EXDEV, 0
};

static bool mentions(const struct error_check *check, const char * const *words)
{
	while (*words && !strstr(check->text, *words) && !strstr(check->given, *words))
		words++;
	return *words;
}

/* A filesystem or a driver has rules of its own, which another one may not have. */
static bool is_in_driver(const struct error_check *check)
{
	size_t length = str_has_prefix(check->file, "fs/");

	if (length)
		return strchr(check->file + length, '/') && !strstr(check->file, "/proc/") &&
		       !strstr(check->file, "/notify/");
	return !strcmp(check->file, "mm/shmem.c");
}

static bool depends_on_file(int error, const struct error_cause *cause)
{
	static const char * const words[] = {
		"f_op", "i_op", "a_ops", "f_mode", "f_flags", "S_IS", "i_sb", "sb->", "can_poll",
		"sk_state", "sock->state", "sk_shutdown", "sk_type", "sock->type", "sk_protocol",
		NULL
	};
	const struct error_check *check;

	if (errno_is_among(error, always_of_file))
		return true;
	if (!cause_is_sure(cause))
		return false;

	for_each_check(check, cause) {
		if (is_in_driver(check) || mentions(check, words))
			return true;
	}
	return false;
}

static const char *kind_of(umode_t mode)
{
	switch (mode & S_IFMT) {
	case S_IFREG:
		return "a regular file";
	case S_IFDIR:
		return "a directory";
	case S_IFLNK:
		return "a symbolic link";
	case S_IFIFO:
		return "a pipe";
	case S_IFCHR:
		return "a character device";
	case S_IFBLK:
		return "a block device";
	case S_IFSOCK:
		return "a socket";
	default:
		return NULL;
	}
}

static const char *access_of(const struct file *file)
{
	if (file->f_mode & FMODE_PATH)
		return "with O_PATH";
	if (!(file->f_mode & FMODE_WRITE))
		return "only for reading";
	return file->f_mode & FMODE_READ ? "for reading and writing" : "only for writing";
}

static void put_mount(struct seq_buf *words, struct vfsmount *mnt)
{
	const struct super_block *sb = mnt->mnt_sb;
	char path[EXPLAIN_MAX_PATH];

	seq_buf_printf(words, "the %s%s%s mount on %s", sb->s_type->name, sb->s_subtype ? "." : "",
		       sb->s_subtype ?: "", explain_mount_path(mnt, path));
}

static void put_socket(struct seq_buf *words, const struct sock *sk)
{
	static const char * const types[] = {
		[SOCK_STREAM] = "stream", [SOCK_DGRAM] = "datagram", [SOCK_RAW] = "raw",
		[SOCK_SEQPACKET] = "seqpacket",
	};
	unsigned int state = READ_ONCE(sk->sk_state), shutdown = READ_ONCE(sk->sk_shutdown);
	const char *type = sk->sk_type < ARRAY_SIZE(types) ? types[sk->sk_type] : NULL;

	seq_buf_printf(words, "a %s%ssocket", type ?: "", type ? " " : "");
	/* Other families have states of their own. A Unix datagram server seems connected. */
	if (sk->sk_family != AF_INET && sk->sk_family != AF_INET6 &&
	    (sk->sk_family != AF_UNIX || sk->sk_type == SOCK_DGRAM))
		return;

	seq_buf_puts(words, state == TCP_LISTEN ? " that listens" :
		     state == TCP_CLOSE ? " that neither listens nor is connected" :
		     state == TCP_SYN_SENT || state == TCP_SYN_RECV ? " that is still connecting" :
		     state == TCP_ESTABLISHED ? " that is connected" : " that is closing");
	if (shutdown)
		seq_buf_printf(words, ", shut down for %s", shutdown == SEND_SHUTDOWN ? "writing" :
			       shutdown == RCV_SHUTDOWN ? "reading" : "reading and writing");
}

/* Adds nothing for a file of no ordinary kind, such as an eventfd; its argument says what it is. */
static void put_descriptor(struct seq_buf *words, int number, struct file *file)
{
	struct socket *socket = IS_ENABLED(CONFIG_NET) ? sock_from_file(file) : NULL;
	umode_t mode = file_inode(file)->i_mode;
	bool has_mount = is_mounted(file->f_path.mnt);

	if (socket ? !socket->sk : !kind_of(mode) || (S_ISREG(mode) && !has_mount))
		return;

	seq_buf_printf(words, "%s%d is ", seq_buf_used(words) ? "; " : "", number);
	if (socket) {
		put_socket(words, socket->sk);
		return;
	}

	seq_buf_puts(words, kind_of(mode));
	if (has_mount && (S_ISREG(mode) || S_ISDIR(mode))) {
		seq_buf_puts(words, " in ");
		put_mount(words, file->f_path.mnt);
	}
	seq_buf_printf(words, ", opened %s%s%s", access_of(file),
		       file->f_flags & O_APPEND ? ", with O_APPEND" : "",
		       file->f_flags & O_DIRECT ? ", with O_DIRECT" : "");
}

static void note_descriptors(const struct failure *failure)
{
	const struct syscall *call = &syscall_table[failure->call.index];
	char text[FAILURE_MAX_FACT];
	struct seq_buf words;
	unsigned int arg;
	struct fd fd;

	/* The number that close() has given up may be another file's by now. */
	if (!call->name || !strcmp(call->name, "close"))
		return;

	seq_buf_init(&words, text, sizeof(text));
	for (arg = 0; arg < call->nr_args; arg++) {
		if (call->args[arg] != ARG_FD)
			continue;

		fd = fdget_raw(failure->args[call->regs[arg]]);
		if (fd_file(fd))
			put_descriptor(&words, failure->args[call->regs[arg]], fd_file(fd));
		fdput(fd);
	}
	if (seq_buf_used(&words) && !seq_buf_has_overflowed(&words))
		failure_note(failure->error, FAILURE_LABEL_FILE, "%.*s", seq_buf_used(&words),
			     text);
}

/* A routing request says nothing of its socket, and another fact says more than this would. */
static void explain_file(const struct failure *failure, const struct error_cause *cause)
{
	int error = failure->error;

	if (failure->kind != FAILURE_CALL || !failure->args || !depends_on_file(error, cause) ||
	    failure_is_noted(error, "policy", "") || failure_is_noted(error, "needs", "") ||
	    failure_is_noted(error, "limit", "sysctl"))
		failure_withdraw_note(error, FAILURE_LABEL_FILE);
	else
		note_descriptors(failure);
}

DEFINE_EXPLAINER(explain_file, E2BIG, EACCES, EBADF, EFBIG, EINVAL, EIO, EMLINK, ENAMETOOLONG,
		 ENODEV, ENOPROTOOPT, ENOSPC, ENOTCONN, ENOTSOCK, ENOTTY, ENXIO, EOPNOTSUPP, EPERM,
		 EPIPE, ERANGE, ESPIPE, EUCLEAN, EXDEV);

static noinline void note_mount(int error, struct vfsmount *mnt)
{
	char text[EXPLAIN_MAX_PATH + 64];
	struct seq_buf words;

	if (!errno_is_among(error, explain_file_errors) || !is_mounted(mnt))
		return;

	seq_buf_init(&words, text, sizeof(text));
	put_mount(&words, mnt);
	if (!seq_buf_has_overflowed(&words))
		failure_note(error, FAILURE_LABEL_FILE, "the path is in %.*s", seq_buf_used(&words),
			     text);
}

/* A walk has ended with @error at @at, which is the file or else its directory; perhaps in RCU. */
void explain_note_place(int error, const struct path *at)
{
	const struct inode *inode = d_inode_rcu(at->dentry);
	umode_t mode = inode ? READ_ONCE(inode->i_mode) : S_IFDIR;

	if (S_ISDIR(mode) || S_ISREG(mode))
		note_mount(error, at->mnt);
	else if (errno_is_among(error, explain_file_errors))
		failure_note(error, FAILURE_LABEL_FILE, "the path leads to %s",
			     kind_of(mode) ?: "a descriptor that is no file, such as an eventfd");
}

/**
 * failure_mount_written - the current call has finished changing something in a mount
 * @mnt: the mount
 */
void failure_mount_written(struct vfsmount *mnt)
{
	int error = error_trail_last_errno();

	if (unlikely(error) && in_user_task())
		note_mount(error, mnt);
}
