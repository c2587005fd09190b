// SPDX-License-Identifier: GPL-2.0
/*
 * Who holds a socket's address or a network interface, and the search for a free port.
 */
#include <linux/magic.h>
#include <linux/netdevice.h>
#include <net/addrconf.h>
#include <net/ip.h>
#include <net/rtnetlink.h>
#include <net/sock.h>

#include "search.h"

static bool is_the_socket(const struct file *file, const struct failure_clue *clue)
{
	const struct inode *inode = file_inode(file);

	return inode->i_ino == clue->socket.inode && inode->i_sb->s_magic == SOCKFS_MAGIC;
}

static void describe_socket(const struct failure_clue *clue, char *text, size_t size)
{
	const char *protocol = clue->socket.protocol == IPPROTO_TCP ? "TCP " :
			       clue->socket.protocol == IPPROTO_UDP ? "UDP " : "";
	const char *state = clue->socket.state == TCP_LISTEN ? "that listens on" :
			    clue->socket.state == TCP_CLOSE ? "that is bound to" :
			    "with a connection from";

	if (clue->socket.family == AF_INET)
		snprintf(text, size, "has a %ssocket %s %pI4:%u", protocol, state,
			 clue->socket.address, clue->socket.port);
	else if (clue->socket.family == AF_INET6)
		snprintf(text, size, "has a %ssocket %s [%pI6c]:%u", protocol, state,
			 clue->socket.address, clue->socket.port);
	else
		snprintf(text, size, "has a socket %s that name", state);
}

static void explain_socket(const struct failure_clue *clue, const struct error_cause *cause)
{
	struct holder_search search = {
		.clue = clue, .matches = is_the_socket, .ways = HOLDS_DESCRIPTOR, .wanted = 1,
	};
	char socket[112], otherwise[48];

	describe_socket(clue, socket, sizeof(socket));
	if (clue->socket.is_kernels) {
		failure_note(clue->error, "holder",
			     "the kernel itself %s, as for a tunnel or NFS", socket);
	} else if (clue->socket.inode) {
		snprintf(otherwise, sizeof(otherwise), "its inode is %lu", clue->socket.inode);
		explain_note_holders(&search, socket, otherwise);
	} else if (clue->socket.protocol == IPPROTO_TCP) {
		failure_note(clue->error, "holder",
			     "a connection%s that no process has open still has port %u; SO_REUSEADDR on both the old and the new socket allows that",
			     clue->socket.state == TCP_TIME_WAIT ? " in TIME_WAIT" : "",
			     clue->socket.port);
	}
}

/**
 * failure_address_held - a socket cannot be bound, since another has the address
 * @sk: the socket
 * @holder: the other, which may be in TIME_WAIT
 *
 * Context: The lock of the table that has @holder is held.
 */
void failure_address_held(const struct sock *sk, struct sock *holder)
{
	struct failure_clue *clue;

	if (!in_user_task())
		return;

	clue = failure_leave_clue(-EADDRINUSE, NULL, explain_socket);
	clue->socket.family = holder->sk_family;
	clue->socket.protocol = sk->sk_family == AF_UNIX ? 0 : sk->sk_protocol;
	clue->socket.state = READ_ONCE(holder->sk_state);
	clue->socket.port = holder->sk_num;
	clue->socket.inode = sk_fullsock(holder) ? sock_i_ino(holder) : 0;
	clue->socket.is_kernels = sk_fullsock(holder) && !holder->sk_net_refcnt;
	clue->socket.address[0] = holder->sk_rcv_saddr;
#if IS_ENABLED(CONFIG_IPV6)
	if (holder->sk_family == AF_INET6)
		memcpy(clue->socket.address, &holder->sk_v6_rcv_saddr, sizeof(struct in6_addr));
#endif
}
EXPORT_SYMBOL_GPL(failure_address_held);

#ifdef CONFIG_INET
/* Whether two UDP sockets that both want one port, on one address and device, may share it. */
static bool may_share_port(const struct sock *sk, const struct sock *other)
{
	if (sk->sk_reuse && other->sk_reuse)
		return true;

	/* A socket that leads a group of its own cannot join another. */
	return sk->sk_reuseport && other->sk_reuseport && uid_eq(sk->sk_uid, other->sk_uid) &&
	       !rcu_access_pointer(sk->sk_reuseport_cb);
}

static bool are_on_other_devices(const struct sock *sk, const struct sock *other)
{
	int device = READ_ONCE(sk->sk_bound_dev_if), theirs = READ_ONCE(other->sk_bound_dev_if);

	return device && theirs && device != theirs;
}

/**
 * failure_udp_port_held - a UDP socket has been refused a port
 * @sk: the socket
 * @port: the port
 * @chain: the sockets whose ports have the same hash
 *
 * The holder is looked for again, since UDP's own search differs between stable updates too
 * much to take a hook.
 *
 * Context: The lock of @chain is held.
 */
void failure_udp_port_held(const struct sock *sk, unsigned short port, struct hlist_head *chain)
{
	struct sock *other;

	sk_for_each(other, chain) {
		if (other == sk || other->sk_num != port || !net_eq(sock_net(other), sock_net(sk)))
			continue;
		if (are_on_other_devices(sk, other) || may_share_port(sk, other))
			continue;
		if (inet_rcv_saddr_equal(sk, other, true)) {
			failure_address_held(sk, other);
			return;
		}
	}
}

/**
 * failure_ports_used_up - the search for a local port has found none
 * @error: what the search returns
 * @sk: the socket that needs one
 */
void failure_ports_used_up(int error, const struct sock *sk)
{
	int low, high, own_low, own_high;
	struct net *net = sock_net(sk);
	const char *reserved = "";

	if (!in_user_task())
		return;

	/* The holder of the last port that was tried is no more to blame than the others. */
	failure_drop_clue();

#ifdef CONFIG_SYSCTL
	if (net->ipv4.sysctl_local_reserved_ports &&
	    !bitmap_empty(net->ipv4.sysctl_local_reserved_ports, U16_MAX + 1))
		reserved = ", less net.ipv4.ip_local_reserved_ports";
#endif
	inet_get_local_port_range(net, &low, &high);
	inet_sk_get_local_port_range(sk, &own_low, &own_high);
	if (own_low != low || own_high != high)
		failure_note(error, "limit",
			     "the search found no free port in the socket's IP_LOCAL_PORT_RANGE, %d to %d%s",
			     own_low, own_high, reserved);
	else
		failure_note(error, "limit",
			     "the search found no free port in sysctl net.ipv4.ip_local_port_range = %d %d%s",
			     low, high, reserved);
}
#endif

static const char *kind_of(const struct net_device *dev)
{
	return dev->rtnl_link_ops ? dev->rtnl_link_ops->kind : "interface";
}

/**
 * failure_link_taken - somebody wants an interface's packets, which a bridge or the like may have
 * @dev: the interface
 *
 * Context: RTNL is held.
 */
void failure_link_taken(struct net_device *dev)
{
	struct net_device *upper = netdev_master_upper_dev_get(dev);
	struct list_head *iterator;

	if (!rcu_access_pointer(dev->rx_handler))
		return;

	/* A VRF is a master that leaves the packets alone. */
	if (upper && !netif_is_l3_master(upper)) {
		failure_note(-EBUSY, "holder", "%s is a port of the %s %s", dev->name,
			     kind_of(upper), upper->name);
		return;
	}

	rcu_read_lock();
	netdev_for_each_upper_dev_rcu(dev, upper, iterator) {
		if (netif_is_macvlan(upper) || netif_is_macsec(upper) ||
		    str_has_prefix(kind_of(upper), "ipv")) {
			failure_note(-EBUSY, "holder", "the %s %s is on %s%s", kind_of(upper),
				     upper->name, dev->name,
				     net_eq(dev_net(upper), dev_net(dev)) ? "" :
				     ", from another network namespace");
			break;
		}
	}
	rcu_read_unlock();
}

static bool is_the_file(const struct file *file, const struct failure_clue *clue)
{
	return file == clue->object;
}

static void explain_attached(const struct failure_clue *clue, const struct error_cause *cause)
{
	struct holder_search search = {
		.clue = clue, .matches = is_the_file, .ways = HOLDS_DESCRIPTOR, .wanted = 1,
	};

	explain_note_holders(&search, "is attached to the interface", "vhost-net may be");
}

/**
 * failure_link_attached - a tun or tap interface has one queue, and that is taken
 * @file: through which it was attached
 */
void failure_link_attached(const struct file *file)
{
	failure_leave_clue(-EBUSY, file, explain_attached);
}
EXPORT_SYMBOL_GPL(failure_link_attached);
