// SPDX-License-Identifier: GPL-2.0
/*
 * What a descriptor is: its path and, for a socket or a device, what files.h describes.
 *
 * The caller can hold any lock of the socket's, so none is waited for here.
 */
#include <linux/dcache.h>
#include <linux/failure_names.h>
#include <linux/fs.h>
#include <linux/net.h>
#include <net/af_unix.h>
#include <net/inet_sock.h>

#include "capture.h"
#include "files.h"

/* Returns whether the item was added. */
static bool add_path(struct capture *c, struct file *file)
{
	char *to = next_item(c)->bytes, *path;
	size_t size;

	if (room(c) < SYSCALL_MAX_FD_PATH)
		return false;

	/* d_path() needs room for all of it, and fills that from the end. */
	path = d_path(&file->f_path, to, room(c));
	if (IS_ERR(path)) {
		add_item(c, ITEM_CUT, 0);
		return true;
	}

	size = strnlen(path, SYSCALL_MAX_FD_PATH);
	add_item(c, path[size] ? ITEM_CUT : 0, size);
	memmove(to, path, size);
	return true;
}

static void add_device(struct capture *c, struct inode *inode)
{
	struct syscall_device *device = (void *)next_item(c)->bytes;
	size_t length = 0;

	if (!(c->how & CAPTURE_DEVICE_NUMBERS)) {
		if (!S_ISBLK(inode->i_mode) ||
		    !failure_name_get(FAILURE_NAME_DISK, inode->i_rdev, device->name,
				      FAILURE_NAME_SIZE))
			return;
		length = strlen(device->name);
	}

	device->type = S_ISBLK(inode->i_mode) ? FILE_BLOCK_DEVICE : FILE_CHAR_DEVICE;
	device->number = inode->i_rdev;
	add_item(c, ITEM_DETAIL, sizeof(*device) + length);
}

static void keep_endpoints(struct syscall_socket *kept, struct sock *sk)
{
	kept->remote.port = ntohs(READ_ONCE(sk->sk_dport));
	/* A connection that was reset has given its port back, but still knows the number. */
	kept->local.port = kept->remote.port ? ntohs(READ_ONCE(inet_sk(sk)->inet_sport)) :
					       READ_ONCE(sk->sk_num);
#if IS_ENABLED(CONFIG_IPV6)
	if (sk->sk_family == AF_INET6) {
		memcpy(kept->local.address, &sk->sk_v6_rcv_saddr, sizeof(struct in6_addr));
		memcpy(kept->remote.address, &sk->sk_v6_daddr, sizeof(struct in6_addr));
		return;
	}
#endif
	memcpy(kept->local.address, &sk->sk_rcv_saddr, sizeof(struct in_addr));
	memcpy(kept->remote.address, &sk->sk_daddr, sizeof(struct in_addr));
}

/* Returns the path's length, which is 0 if @sk is not bound. */
static size_t copy_unix_path(char *to, struct sock *sk)
{
	/* Pairs with the release in __unix_set_addr_hash(). The address lasts as long as @sk. */
	const struct unix_address *address = smp_load_acquire(&unix_sk(sk)->addr);
	size_t length;

	if (!address)
		return 0;

	length = min_t(size_t, address->len - sizeof(sa_family_t), UNIX_PATH_MAX);
	memcpy(to, address->name->sun_path, length);
	return to[0] ? strnlen(to, length) : length;
}

static size_t keep_unix_path(struct syscall_socket *kept, struct sock *sk)
{
	size_t length = copy_unix_path(kept->path, sk);

	if (length)
		return length;

	/* The lock keeps the peer from going. */
	if (!spin_trylock(&unix_sk(sk)->lock))
		return 0;
	if (unix_sk(sk)->peer)
		length = copy_unix_path(kept->path, unix_sk(sk)->peer);
	spin_unlock(&unix_sk(sk)->lock);

	kept->path_is_peers = true;
	return length;
}

static void add_socket(struct capture *c, struct sock *sk, struct inode *inode)
{
	struct syscall_socket *kept = (void *)next_item(c)->bytes;
	size_t length = 0;

	*kept = (struct syscall_socket){
		.type = FILE_SOCKET, .family = sk->sk_family, .protocol = sk->sk_protocol,
		.inode = inode->i_ino,
	};
	strscpy(kept->name, sk->sk_prot_creator->name, sizeof(kept->name));

	if (sk->sk_family == AF_INET || sk->sk_family == AF_INET6)
		keep_endpoints(kept, sk);
	else if (sk->sk_family == AF_UNIX)
		length = keep_unix_path(kept, sk);
	add_item(c, ITEM_DETAIL, sizeof(*kept) + length);
}

/* NULL if @file is no socket. */
struct sock *syscall_file_sock(struct file *file)
{
	struct socket *socket = IS_ENABLED(CONFIG_NET) ? sock_from_file(file) : NULL;

	return socket ? socket->sk : NULL;
}

/* Adds what @file is, as the descriptor in @c's argument. */
static void copy_file(struct capture *c, struct file *file)
{
	struct inode *inode = file_inode(file);
	struct sock *sk;

	BUILD_BUG_ON(sizeof(struct syscall_socket) + UNIX_PATH_MAX > SYSCALL_MAX_FD_PATH);
	BUILD_BUG_ON(sizeof(struct syscall_device) + FAILURE_NAME_SIZE > SYSCALL_MAX_FD_PATH);

	c->data->limit = SYSCALL_MAX_DATA;
	if (!add_path(c, file) || (c->how & CAPTURE_BARE_PATHS) || room(c) < SYSCALL_MAX_FD_PATH)
		return;

	sk = syscall_file_sock(file);
	if (sk)
		add_socket(c, sk, inode);
	else if (S_ISBLK(inode->i_mode) || S_ISCHR(inode->i_mode))
		add_device(c, inode);
}

/* The same for @fd, if it is open. */
void syscall_copy_fd(struct capture *c, int fd)
{
	struct held_file held = hold_file(c, fd);

	if (held.file)
		copy_file(c, held.file);
	release_file(held);
}

/*
 * Bluetooth numbers its levels as IP does its protocols, so SOL_L2CAP would read as SOL_TCP.
 * Such a level gets an item, which holds the socket's family.
 */
void syscall_note_level(struct capture *c, int fd, int level)
{
	struct held_file held = hold_file(c, level == SOL_SOCKET ? -1 : fd);
	struct sock *sk = held.file ? syscall_file_sock(held.file) : NULL;

	c->arg = SYSCALL_LEVEL_ARG;
	c->data->limit = SYSCALL_MAX_DATA;
	if (sk && sk->sk_family == AF_BLUETOOTH)
		add_u64(c, ITEM_NUMBER, sk->sk_family);
	release_file(held);
}

/* Adds what @file is, as the descriptor in @arg. The first item is its path. */
void syscall_capture_file(struct syscall_data *data, unsigned int arg, struct file *file)
{
	struct capture c = { .data = data, .arg = arg };

	copy_file(&c, file);
}

/* The same for the current task's @fd, if it is open. */
void syscall_capture_fd(struct syscall_data *data, unsigned int arg, int fd)
{
	struct capture c = { .data = data, .arg = arg };

	syscall_copy_fd(&c, fd);
}

/* The same for the @fd that a call has returned. */
void syscall_capture_result_fd(struct syscall_data *data, int fd, unsigned int how)
{
	struct capture c = { .data = data, .arg = SYSCALL_ITEM_RESULT, .how = how };

	syscall_copy_fd(&c, fd);
}
