// SPDX-License-Identifier: GPL-2.0
/*
 * A wait that runs into its timeout is usually an idle one. It is not if the program waited
 * only for peers that it had called, as for a dead name server, and had nothing else to do.
 *
 * A server's last word on a connection is an answer, and it then waits just as a client does. So
 * what counts is which end has made the call, and that it has spoken last. TCP remembers that. For
 * other sockets a table has how many questions are open, under the number of their inode. A race or
 * a collision there makes a socket forget, and then its wait counts as idle.
 */
#include <linux/file.h>
#include <linux/net.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include <net/af_unix.h>
#include <net/ip.h>
#include <net/tcp.h>

#include "../decode/capture.h"
#include "slow.h"

/* The manual states these. */
#define MAX_PEERS	4
#define MAX_THREADS	256

/* select() wipes its sets at the timeout, so note before the sleep which descriptor it has. */
void slow_note_selected(struct slow_task *task)
{
	unsigned int word = word_size(&syscall_abis[task->call.abi]), n, last;
	unsigned long regs[SYSCALL_NR_ARGS], all = 0, bits;
	u32 narrow;

	syscall_task_arguments(current, task->call.abi, regs);
	last = regs[0] - 1;
	if (last >= word * BITS_PER_BYTE)
		return;

	/* The sets for reading and for writing */
	for (n = 1; n <= 2; n++) {
		if (!regs[n])
			continue;
		if (!peek_user(word == sizeof(bits) ? (void *)&bits : &narrow, regs[n], word))
			return;
		all |= word == sizeof(bits) ? bits : narrow;
	}
	all &= GENMASK(last, 0);
	task->call.selected = is_power_of_2(all) ? __ffs(all) + 1 : 0;
}

#ifdef CONFIG_NET
/* An entry has the count in the bits that the table's index has taken from the inode's number. */
#define COUNT_MASK	(SLOW_NR_QUESTIONS - 1)

static u32 open_questions(struct slow_run *run, u32 inode)
{
	u32 entry = READ_ONCE(run->questions[inode & COUNT_MASK]);

	return (entry ^ inode) & ~COUNT_MASK ? 0 : entry & COUNT_MASK;
}

/* A resolver sends two datagrams and needs two answers. A stream has no messages to count. */
void slow_on_stall_socket(void *data, struct socket *sock, bool sends)
{
	struct slow_run *run = data;
	u32 inode, count;

	if (!sock->file)
		return;

	inode = file_inode(sock->file)->i_ino;
	count = open_questions(run, inode);
	if (!sends && !count)
		return;

	if (sock->type == SOCK_STREAM)
		count = sends;
	else
		count = sends ? min_t(u32, count + 1, COUNT_MASK) : count - 1;
	WRITE_ONCE(run->questions[inode & COUNT_MASK], (inode & ~COUNT_MASK) | count);
}

/* A question from before the tracing still shows if it is unread, or if nothing has ever come. */
static bool may_be_owed_answer(struct slow_run *run, struct socket *socket)
{
	struct sock *sk = socket->sk;

	if (sk_is_tcp(sk) || open_questions(run, file_inode(socket->file)->i_ino))
		return true;
	if (sk->sk_family == AF_UNIX)
		return sk_wmem_alloc_get(sk);
	return sk->sk_protocol == IPPROTO_UDP && sk->sk_dport && READ_ONCE(sk->sk_incoming_cpu) < 0;
}

/* A connection that was accepted shares its listener's address, and a socketpair() has none. */
static bool is_unix_client(struct sock *sk)
{
	/* This pairs with the smp_store_release() in __unix_set_addr_hash(). */
	struct unix_address *own = smp_load_acquire(&unix_sk(sk)->addr);
	bool has_called;

	unix_state_lock(sk);
	has_called = unix_peer(sk) && READ_ONCE(unix_sk(unix_peer(sk))->addr);
	unix_state_unlock(sk);
	return has_called && (!own || refcount_read(&own->refcnt) == 1);
}

static bool name_unix_peer(struct sock *sk, char *peer)
{
	struct task_struct *process;

	rcu_read_lock();
	spin_lock(&sk->sk_peer_lock);
	process = pid_task(sk->sk_peer_pid, PIDTYPE_TGID);
	spin_unlock(&sk->sk_peer_lock);
	/* The credentials are those of whoever listened, who may have handed the socket on. */
	if (process && same_thread_group(process, current))
		process = NULL;
	if (process)
		snprintf(peer, SLOW_VALUE_SIZE, "%.*s-%d", TASK_COMM_LEN, process->comm,
			 process->pid);
	rcu_read_unlock();
	return process;
}

/* A connection that was accepted has its listener's port and backlog. */
static bool is_inet_client(struct sock *sk)
{
	int low = 0, high = 0;

	if (IS_ENABLED(CONFIG_INET))
		inet_get_local_port_range(sock_net(sk), &low, &high);
	return !READ_ONCE(sk->sk_max_ack_backlog) && sk->sk_num >= low && sk->sk_num <= high;
}

static bool tcp_has_spoken_last(struct sock *sk)
{
	const struct tcp_sock *tp = tcp_sk(sk);
	/* The socket is not locked, but nothing has come for a long time. */
	s32 lead = data_race(tp->lsndtime - inet_csk(sk)->icsk_ack.lrcvtime);

	/* A server may be the first to speak, and then the connection is the question. */
	if (data_race(!tp->bytes_received))
		return true;
	/* Within one tick, what was sent last has been acknowledged by a segment with no data. */
	return lead ? lead > 0 : data_race(tp->snd_wl1 == tp->rcv_nxt);
}

static bool has_asked_inet_peer(struct sock *sk)
{
	/* Without a peer, only a socket that has chosen no address of its own is a client's. */
	if (!sk->sk_dport)
		return sk->sk_type == SOCK_DGRAM && sk->sk_num &&
		       !(sk->sk_userlocks & (SOCK_BINDADDR_LOCK | SOCK_BINDPORT_LOCK));
	if (!sk_is_tcp(sk))
		return is_inet_client(sk);
	/* Either end is owed an acknowledgment of its data or its SYN. */
	return READ_ONCE(tcp_sk(sk)->snd_una) != READ_ONCE(tcp_sk(sk)->write_seq) ||
	       (is_inet_client(sk) && tcp_has_spoken_last(sk));
}

static bool name_inet_peer(struct sock *sk, char *peer)
{
	const char *protocol = sk->sk_prot_creator->name;

	if (!sk->sk_dport)
		return true;

#if IS_ENABLED(CONFIG_IPV6)
	if (sk->sk_family == AF_INET6) {
		snprintf(peer, SLOW_VALUE_SIZE, "[%pI6c]:%u (%s)", &sk->sk_v6_daddr,
			 ntohs(sk->sk_dport), protocol);
		return true;
	}
#endif
	snprintf(peer, SLOW_VALUE_SIZE, "%pI4:%u (%s)", &sk->sk_daddr, ntohs(sk->sk_dport),
		 protocol);
	return true;
}

/* The flags of a call that got no answer on @fd, or 0 if no peer owes it one. */
static u32 name_peer(struct slow_run *run, int fd, char *peer)
{
	struct fd file = fdget(fd);
	struct socket *socket = fd_file(file) ? sock_from_file(fd_file(file)) : NULL;
	struct sock *sk = socket ? socket->sk : NULL;
	bool has_peer = false;
	u32 flags;

	if (sk && sk->sk_state != TCP_LISTEN && may_be_owed_answer(run, socket)) {
		if (sk->sk_family == AF_UNIX)
			has_peer = is_unix_client(sk) && name_unix_peer(sk, peer);
		else if (sk->sk_family == AF_INET || sk->sk_family == AF_INET6)
			has_peer = has_asked_inet_peer(sk) && name_inet_peer(sk, peer);
	}
	flags = has_peer ? SLOW_UNANSWERED | (sk->sk_type == SOCK_DGRAM ? SLOW_DATAGRAMS : 0) : 0;
	fdput(file);
	return flags;
}
#else
static u32 name_peer(struct slow_run *run, int fd, char *peer)
{
	return 0;
}
#endif

/* All the descriptors have to have a peer, and the first is named. */
static u32 name_polled_peer(struct slow_run *run, unsigned long address, unsigned int count,
			    char *peer)
{
	struct pollfd fds[MAX_PEERS];
	u32 flags = 0;

	if (count > MAX_PEERS || !peek_user(fds, address, count * sizeof(*fds)))
		return 0;

	while (count--) {
		if (fds[count].fd < 0)
			continue;
		peer[0] = '\0';
		flags = name_peer(run, fds[count].fd, peer);
		if (!flags)
			break;
	}
	return flags;
}

/* Whether @thread leaves the work to others. The main thread has to be waiting for them. */
static bool has_nothing_to_do(struct slow_run *run, struct task_struct *thread)
{
	struct slow_task *task = slow_find_task(run, thread);
	enum slow_habit habit;

	if (!task)
		return !task_is_running(thread);
	if (READ_ONCE(task->life.part) != SLOW_WAITED)
		return false;

	habit = slow_habit_of(&task->call);
	return !thread_group_leader(thread) || habit == SLOW_FUTEX || habit == SLOW_REAPS;
}

static bool waits_alone(struct slow_run *run)
{
	struct task_struct *thread;
	bool is_alone = true;

	if (get_nr_threads(current) > MAX_THREADS)
		return false;

	rcu_read_lock();
	for_each_thread(current, thread)
		is_alone &= thread == current || has_nothing_to_do(run, thread);
	rcu_read_unlock();
	return is_alone;
}

/*
 * The current task's call has returned from a long wait. If it was unanswered, put the peer
 * into @peer and return the flags for the record.
 */
u32 slow_find_silent_peer(struct slow_run *run, struct slow_task *task, char *peer)
{
	const struct slow_open_call *call = &task->call;
	long result = syscall_result(call->abi, call->result);
	unsigned long regs[SYSCALL_NR_ARGS];
	u32 flags = 0;

	if (result && result != -EAGAIN)
		return 0;

	syscall_task_arguments(current, call->abi, regs);
	switch (slow_habit_of(call)) {
	case SLOW_POLLS:
		flags = result ? 0 : name_polled_peer(run, regs[0], regs[1], peer);
		break;
	case SLOW_SELECTS:
		flags = result || !call->selected ? 0 : name_peer(run, call->selected - 1, peer);
		break;
	case SLOW_READS:
	case SLOW_RECEIVES:
		flags = result ? name_peer(run, regs[0], peer) : 0;
		break;
	default:
		break;
	}
	return flags && waits_alone(run) ? flags : 0;
}
