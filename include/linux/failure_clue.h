/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a task keeps of its system call for the explainers in kernel/trace/fgraph/explain/.
 *
 * A clue is a fact that is not put into words yet, because that is expensive or needs the
 * check that decided. It is valid while its bit in &struct syscall_watch is set.
 */
#ifndef _LINUX_FAILURE_CLUE_H
#define _LINUX_FAILURE_CLUE_H

#include <linux/types.h>

struct error_cause;

/**
 * struct failure_capability - the last capability that the call was refused
 * @user_ns: the inode number of the user namespace in which it was needed
 * @cap: its number
 * @cap_before: the one that was refused before it, or @cap
 * @reason: why, as capability.c numbers that
 */
struct failure_capability {
	unsigned int	user_ns;
	u8		cap;
	u8		cap_before;
	u8		reason;
};

/**
 * struct failure_clue - the last obstacle that the call has met
 * @explain: puts the clue into words
 * @object: what is held. It has no reference, and so is only compared with other pointers.
 * @error: the errno, negative, that the clue explains
 * @permission: a file's mode has refused an access
 * @socket: another socket has the address
 * @lock: another lock is in the way
 * @disk: a block device is in use
 * @module: modprobe has not loaded one
 */
struct failure_clue {
	void		(*explain)(const struct failure_clue *clue,
				   const struct error_cause *cause);
	const void	*object;
	int		error;
	union {
		struct {
			uid_t		owner, user;
			gid_t		owner_group, group;
			umode_t		mode;
			u8		mask;
			bool		is_unmapped;
		} permission;
		struct {
			unsigned long	inode;
			__be32		address[4];
			u16		port;
			u8		family, protocol, state;
			bool		is_kernels;
		} socket;
		struct {
			loff_t		start, end;
			pid_t		pid;
			u8		kind;
			bool		is_exclusive, is_remote;
		} lock;
		struct {
			dev_t		dev;
			char		name[28];
		} disk;
		struct {
			char		name[31];
			bool		has_run;
		} module;
	};
};

#endif /* _LINUX_FAILURE_CLUE_H */
