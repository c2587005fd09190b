// SPDX-License-Identifier: GPL-2.0
/*
 * The finder of the errors that are no call's result: each has a hook, and a probe here.
 */
#include <linux/aio_abi.h>
#include <linux/netlink.h>
#include <linux/stringhash.h>
#include <linux/tcp.h>
#include <net/ipv6.h>
#include <trace/events/aio.h>
#include <trace/events/io_uring.h>
#include <trace/events/seccomp.h>
#include <trace/events/sock.h>

#include "internal.h"

/* A call that the task is no longer in is given its number in the first ABI. */
#define NATIVE_ABI	0

static void seccomp_refused(void *data, bool has_result)
{
	probe_guard();
	unsigned long args[SYSCALL_NR_ARGS];
	struct failure failure = { .kind = FAILURE_SECCOMP, .args = args };
	long result;

	if (!failure_current_call(&failure.call))
		return;

	/* With no result, its register may hold an argument that looks like an errno. */
	current->syscall_watch.refused = true;

	if (has_result) {
		result = syscall_result(failure.call.abi,
					syscall_get_return_value(current, current_pt_regs()));
		if (!IS_ERR_VALUE(result))
			return;
		failure.error = result;
	}
	syscall_current_args(failure.call.abi, true, args);
	failure_report(&failure);
}

void failure_report_netlink(int error, const struct netlink_ext_ack *extack)
{
	unsigned long args[SYSCALL_NR_ARGS];
	struct failure failure = {
		.kind		= FAILURE_NETLINK,
		.error		= error,
		.args		= args,
		.decided_here	= true,
		.message	= extack ? extack->_msg : NULL,
	};

	if (!IS_ERR_VALUE((long)error) || !failure_current_call(&failure.call))
		return;

	syscall_current_args(failure.call.abi, false, args);
	failure_report(&failure);
	/* The call may hold more requests, which the facts of this one do not explain. */
	current->syscall_watch.nr_notes = 0;
	failure_forget_log();
}

union peer_address {
	struct sockaddr_in	v4;
	struct sockaddr_in6	v6;
};

/* Whether the error of @sk has ended a connect(), before the peer acknowledged anything. */
static bool connect_has_failed(struct sock *sk)
{
	return IS_ENABLED(CONFIG_INET) && (sk->sk_family == AF_INET || sk->sk_family == AF_INET6) &&
	       sk->sk_type == SOCK_STREAM && sk->sk_protocol == IPPROTO_TCP &&
	       sk->sk_socket && READ_ONCE(sk->sk_socket->state) == SS_CONNECTING &&
	       READ_ONCE(sk->sk_state) == TCP_CLOSE && !tcp_sk(sk)->bytes_acked &&
	       /* With Fast Open, it may have been a send that began the connection. */
	       !tcp_sk(sk)->syn_fastopen && !tcp_sk(sk)->syn_data && sk->sk_dport;
}

/* Returns the address's size. getname() would lock the socket, which a probe cannot do. */
static size_t get_peer(struct sock *sk, union peer_address *peer)
{
	memset(peer, 0, sizeof(*peer));
#if IS_ENABLED(CONFIG_IPV6)
	if (sk->sk_family == AF_INET6) {
		peer->v6.sin6_family = AF_INET6;
		peer->v6.sin6_port = sk->sk_dport;
		peer->v6.sin6_addr = sk->sk_v6_daddr;
		peer->v6.sin6_scope_id = ipv6_iface_scope_id(&sk->sk_v6_daddr,
							     READ_ONCE(sk->sk_bound_dev_if));
		return sizeof(peer->v6);
	}
#endif
	peer->v4.sin_family = AF_INET;
	peer->v4.sin_port = sk->sk_dport;
	peer->v4.sin_addr.s_addr = sk->sk_daddr;
	return sizeof(peer->v4);
}

static void sock_error_taken(void *data, struct sock *sk, int error, const int *field)
{
	probe_guard();
	unsigned long args[SYSCALL_NR_ARGS];
	struct failure failure = {
		.kind = FAILURE_SOCKET, .error = error, .args = args, .field = field,
	};
	union peer_address peer;

	if (!IS_ERR_VALUE((long)error) || !failure_current_call(&failure.call))
		return;

	/* socketcall() has the descriptor in memory, so it is shown as it is. */
	syscall_current_args(failure.call.abi, false, args);
	if ((failure_call_traits[failure.call.index] & CALL_IS_GETSOCKOPT) &&
	    field == &sk->sk_err && connect_has_failed(sk)) {
		failure_set_call(&failure.call, NATIVE_ABI, __NR_connect);
		failure.peer = &peer;
		args[1] = 0;
		args[2] = get_peer(sk, &peer);
		failure.variant = full_name_hash(NULL, (void *)&peer, sizeof(peer));
	}
	failure_report(&failure);
}

/* A request that the task @pid made with the call @nr has been completed with @result. */
static void report_request(int nr, pid_t pid, long result, const char *request, const void *field)
{
	bool is_own = in_task() && pid == current->pid;
	unsigned long args[SYSCALL_NR_ARGS];
	struct failure failure = {
		.kind		= FAILURE_REQUEST,
		.error		= result,
		.is_foreign	= !is_own,
		.pid		= pid,
		.field		= field,
		.decided_here	= is_own,
		.request	= request,
		.variant	= full_name_hash(NULL, request, strlen(request)),
	};
	struct failure_call call = { };

	if (result == -EAGAIN || result == -EINPROGRESS || result == -ETIME ||
	    result == -ECANCELED || failure_is_restart(result)) {
		failure.flags = FAILURE_ROUTINE;
		failure.variant = 0;
	}

	/* The arguments are known only while the submitter is still in that call. */
	failure_set_call(&failure.call, NATIVE_ABI, nr);
	if (is_own && failure_current_call(&call) && call.index == failure.call.index) {
		syscall_current_args(call.abi, false, args);
		failure.args = args;
		failure.call = call;
	}
	failure_report(&failure);
}

static void aio_failed(void *data, unsigned long id, const struct aio_origin *origin,
		       const struct io_event *event)
{
	probe_guard();

	static const char * const names[] = {
		[IOCB_CMD_PREAD] = "PREAD", [IOCB_CMD_PWRITE] = "PWRITE",
		[IOCB_CMD_FSYNC] = "FSYNC", [IOCB_CMD_FDSYNC] = "FDSYNC", [IOCB_CMD_POLL] = "POLL",
		[IOCB_CMD_PREADV] = "PREADV", [IOCB_CMD_PWRITEV] = "PWRITEV",
	};
	const char *name = origin->opcode < ARRAY_SIZE(names) ? names[origin->opcode] : NULL;
	char request[FAILURE_MAX_WORDS];

	if (!IS_ERR_VALUE((long)event->res))
		return;

	snprintf(request, sizeof(request), "%s, fd %u, user_data 0x%llx", name ?: "?", origin->fd,
		 event->data);
	report_request(__NR_io_submit, origin->pid, event->res, request, &event->res);
}

static noinline void io_uring_failed(struct io_kiocb *req)
{
	char request[FAILURE_MAX_WORDS];

	/* The completion's flags have taken the descriptor's place by now. */
	snprintf(request, sizeof(request), "%s, user_data 0x%llx", io_uring_get_opcode(req->opcode),
		 req->cqe.user_data);
	report_request(__NR_io_uring_enter, io_request_task(req)->pid, req->cqe.res, request,
		       &req->cqe.res);
}

/* Without @req, the result is one that a program has chosen, or one of many for a request. */
static void io_uring_complete(IO_URING_COMPLETE_PARAMS(req))
{
	probe_guard();
	struct io_kiocb *request = req;

	if (request && IS_ERR_VALUE((long)request->cqe.res))
		io_uring_failed(request);
}

/* Each probe has the name of its tracepoint, which exists only if it is @built. */
#define ATTACH(built, name)	((built) ? register_trace_##name(name, NULL) : 0)
#define DETACH(built, name)	((void)((built) ? unregister_trace_##name(name, NULL) : 0))

static void detach_probes(void)
{
	DETACH(IS_ENABLED(CONFIG_IO_URING), io_uring_complete);
	DETACH(IS_ENABLED(CONFIG_AIO), aio_failed);
	DETACH(IS_ENABLED(CONFIG_NET), sock_error_taken);
	DETACH(IS_ENABLED(CONFIG_SECCOMP), seccomp_refused);
}

static int attach_probes(void)
{
	int ret = ATTACH(IS_ENABLED(CONFIG_SECCOMP), seccomp_refused);

	if (ret)
		return ret;

	ret = ATTACH(IS_ENABLED(CONFIG_NET), sock_error_taken);
	if (ret)
		goto detach_seccomp;

	ret = ATTACH(IS_ENABLED(CONFIG_AIO), aio_failed);
	if (ret)
		goto detach_sock;

	ret = ATTACH(IS_ENABLED(CONFIG_IO_URING), io_uring_complete);
	if (!ret)
		return 0;

	DETACH(IS_ENABLED(CONFIG_AIO), aio_failed);
detach_sock:
	DETACH(IS_ENABLED(CONFIG_NET), sock_error_taken);
detach_seccomp:
	DETACH(IS_ENABLED(CONFIG_SECCOMP), seccomp_refused);
	return ret;
}

struct failure_finder failure_probes_finder = { .start = attach_probes, .stop = detach_probes };
