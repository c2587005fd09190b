/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adding items to a record's data, and reading the program's memory for them.
 */
#ifndef _FGRAPH_DECODE_CAPTURE_H
#define _FGRAPH_DECODE_CAPTURE_H

#include <linux/file.h>
#include <linux/uaccess.h>

#include "calls.h"

struct sock;

#define NUMBER_ITEM_SIZE	(sizeof(struct syscall_item) + sizeof(u64))

/**
 * struct capture - one argument being copied
 * @data: where to
 * @arg: which argument
 * @word: the size of the program's pointers
 * @buf_size: syscall_user_buf_size
 * @how: CAPTURE_*
 * @owner: whose descriptors the call's are; NULL for the current task
 * @last: the newest item
 * @is_setting: the argument's buffers are written to a file that is a setting
 */
struct capture {
	struct syscall_data	*data;
	unsigned int		arg;
	unsigned int		word;
	unsigned int		buf_size;
	unsigned int		how;
	struct task_struct	*owner;
	struct syscall_item	*last;
	bool			is_setting;
};

static inline unsigned int word_size(const struct syscall_abi *abi)
{
	return abi->short_pointers ? sizeof(u32) : sizeof(long);
}

static inline struct syscall_item *next_item(struct capture *c)
{
	return (void *)c->data->bytes + c->data->size;
}

/* Bytes that one more item can have; negative if not even its header fits. */
static inline int room(struct capture *c)
{
	return (int)c->data->limit - (int)c->data->size - (int)sizeof(struct syscall_item);
}

/* Add an item whose bytes the caller has already written at next_item(). */
static inline void add_item(struct capture *c, unsigned int flags, unsigned int size)
{
	c->last = next_item(c);
	*c->last = (struct syscall_item){ .arg = c->arg, .flags = flags, .size = size };
	c->data->size += sizeof(*c->last) + size;
}

static inline void add_bytes(struct capture *c, unsigned int flags, const void *bytes, int size)
{
	if (room(c) >= size) {
		memcpy(next_item(c)->bytes, bytes, size);
		add_item(c, flags, size);
	}
}

static inline void add_u64(struct capture *c, unsigned int flags, u64 value)
{
	add_bytes(c, flags, &value, sizeof(value));
}

static inline bool peek_user(void *to, unsigned long from, size_t size)
{
	return !copy_from_user_nofault(to, (const void __user *)untagged_addr(from), size);
}

static inline bool read_user(struct capture *c, void *to, unsigned long from, size_t size)
{
	if (peek_user(to, from, size))
		return true;

	c->data->incomplete = true;
	return false;
}

/* The @n-th pointer or long at @base. */
static inline bool read_word(struct capture *c, unsigned long base, unsigned int n,
			     unsigned long *value)
{
	u32 narrow;

	if (c->word == sizeof(*value))
		return read_user(c, value, base + n * c->word, c->word);

	if (!read_user(c, &narrow, base + n * c->word, sizeof(narrow)))
		return false;
	*value = narrow;
	return true;
}

static inline void copy_bytes(struct capture *c, unsigned long from, unsigned long length, int max)
{
	unsigned long size;

	if (room(c) < 0)
		return;

	size = min_t(unsigned long, length, min(max, room(c)));
	if (!size || read_user(c, next_item(c)->bytes, from, size))
		add_item(c, size < length ? ITEM_CUT : 0, size);
	else
		add_u64(c, ITEM_ADDRESS, from);
}

/**
 * struct held_file - the file behind a descriptor, while it is looked at
 * @file: NULL if the descriptor is not open
 * @fd: how the current task holds its own
 * @is_foreign: it is another task's, and is held by a reference instead
 */
struct held_file {
	struct file	*file;
	struct fd	fd;
	bool		is_foreign;
};

static inline struct held_file hold_file(struct capture *c, int fd)
{
	struct held_file held = { .is_foreign = c->owner };

	if (fd >= 0 && c->owner) {
		held.file = fget_task(c->owner, fd);
	} else if (fd >= 0 && current->files) {
		held.fd = fdget_raw(fd);
		held.file = fd_file(held.fd);
	}
	return held;
}

static inline void release_file(struct held_file held)
{
	if (held.file && held.is_foreign)
		fput(held.file);
	else if (held.file)
		fdput(held.fd);
}

/* The start of a struct msghdr, from any ABI */
struct syscall_msghdr {
	unsigned long	name;
	int		name_length;
	unsigned long	iov;
	unsigned long	count;
};

/* capture_buffer.c */
void syscall_copy_buffer(struct capture *c, unsigned long from, unsigned long length);
void syscall_copy_iovec(struct capture *c, unsigned long from, unsigned long count,
			unsigned long total);
void syscall_copy_sockaddr(struct capture *c, unsigned long from, int length);
bool syscall_read_msghdr(struct capture *c, unsigned long from, struct syscall_msghdr *message);
void syscall_copy_data(struct capture *c, enum syscall_arg kind, const unsigned long *reg);
void syscall_copy_option(struct capture *c, const unsigned long *reg);
void syscall_copy_host_name(struct capture *c, unsigned long from, int length);

/* capture_file.c */
struct sock *syscall_file_sock(struct file *file);
void syscall_copy_fd(struct capture *c, int fd);
void syscall_note_level(struct capture *c, int fd, int level);

/* capture_netlink.c */
bool syscall_copy_netlink(struct capture *c, struct sock *sk, unsigned long from,
			  unsigned long length, bool goes_on);

/* secrets.c */
bool syscall_names_secret(const char *name, size_t length);
#define SYSCALL_MASK	"***"
bool syscall_has_masked(const struct syscall_data *data);
void syscall_mask_options(struct capture *c, char separator);
void syscall_mask_value(struct capture *c, const struct syscall_item *name);
void syscall_mask_path(struct capture *c);
bool syscall_mask_argument(struct capture *c, const struct syscall_item *program, bool is_secret);

#endif /* _FGRAPH_DECODE_CAPTURE_H */
