/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Telling the slow tracer which end of a socket has spoken last, where the protocol does not know.
 */
#ifndef _LINUX_STALL_SOCKET_H
#define _LINUX_STALL_SOCKET_H

#include <net/sock.h>
#include <trace/events/stall.h>

/* A call that @sends on @sock, or else receives, has ended with @result. */
static __always_inline void stall_socket_moved(struct socket *sock, int result, bool sends)
{
	if (trace_stall_socket_enabled() && result > 0 && sock->sk->sk_protocol != IPPROTO_TCP)
		trace_stall_socket(sock, sends);
}

#endif /* _LINUX_STALL_SOCKET_H */
