// SPDX-License-Identifier: GPL-2.0
/*
 * What capture_file.c has kept of a descriptor, as text. Sockets are in the notation of
 * "strace -yy":
 *
 *	3</etc/passwd>			3<TCP:[10.0.0.1:40312->10.0.0.2:80]>
 *	3</dev/null<char 1:3>>		3<UNIX-STREAM:[4711->"/run/dbus/system_bus_socket"]>
 *	3</dev/dm-0> (vg-root)		3<NETLINK:[ROUTE]>
 */
#include <linux/fs.h>
#include <linux/socket.h>

#include "decode.h"
#include "files.h"
#include "symbols.h"

static void put_endpoint(struct trace_seq *s, const struct syscall_endpoint *end, int family)
{
	if (family == AF_INET6)
		trace_seq_printf(s, "[%pI6c]:%u", end->address, end->port);
	else
		trace_seq_printf(s, "%pI4:%u", end->address, end->port);
}

static void put_unix_path(struct decoder *d, const struct syscall_socket *socket, size_t length)
{
	bool is_abstract = !socket->path[0];

	put_text(d->s, socket->path_is_peers ? "->" : ",");
	put_text(d->s, is_abstract ? "@\"" : "\"");
	length -= is_abstract;
	if (put_escaped(d, socket->path + is_abstract, length, '>') < length)
		put_text(d->s, "\"...");
	else
		put_text(d->s, "\"");
}

static void put_socket(struct decoder *d, const struct syscall_socket *socket, size_t size)
{
	const char *protocol = socket->family != AF_NETLINK ? NULL :
		syscall_find_name(syscall_symbols(ARG_NETLINK_PROTOCOL), socket->protocol);
	struct trace_seq *s = d->s;

	trace_seq_printf(s, "<%s:[", socket->name);
	if (protocol)
		put_text(s, protocol + strlen("NETLINK_"));
	else if (socket->local.port || socket->remote.port)
		put_endpoint(s, &socket->local, socket->family);
	else
		syscall_put_value(s, ARG_SIZE, socket->inode);

	if (socket->remote.port) {
		put_text(s, "->");
		put_endpoint(s, &socket->remote, socket->family);
	}
	if (size > sizeof(*socket))
		put_unix_path(d, socket, size - sizeof(*socket));
	put_text(s, "]>");
}

/* This also closes the path before it. */
static void put_node(struct decoder *d, const struct syscall_device *device, size_t size)
{
	size_t length = size - sizeof(*device);

	if (!length) {
		trace_seq_printf(d->s, "<%s %u:%u>>",
				 device->type == FILE_BLOCK_DEVICE ? "block" : "char",
				 MAJOR(device->number), MINOR(device->number));
		return;
	}

	put_text(d->s, "> (");
	put_text(d->s, put_escaped(d, device->name, length, ')') < length ? "...)" : ")");
}

/* What the descriptor is, if that was recorded. */
void syscall_put_fd_path(struct decoder *d)
{
	const struct syscall_item *path = syscall_take_item(d), *detail;

	if (!path)
		return;

	detail = syscall_take_item(d);
	if (detail && !(detail->flags & ITEM_DETAIL))
		detail = NULL;
	if (detail && detail->bytes[0] == FILE_SOCKET) {
		put_socket(d, (const void *)detail->bytes, detail->size);
		return;
	}

	trace_seq_putc(d->s, '<');
	if (put_escaped(d, path->bytes, path->size, '>') < path->size || path->flags & ITEM_CUT)
		put_text(d->s, "...");
	if (detail)
		put_node(d, (const void *)detail->bytes, detail->size);
	else
		put_text(d->s, ">");
}
