// SPDX-License-Identifier: GPL-2.0
/*
 * Known failures, for the tests of the failure tracer. Run in an empty directory.
 *
 *   failure-cases NAME...    see cases[]
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/filter.h>
#include <linux/io_uring.h>
#include <linux/rtnetlink.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../kselftest.h"

/* The descriptor that the tests expect to see */
#define FD		50
#define PORT		4711
#define NOBODY		65534
#define SET_STRING	1	/* FSCONFIG_SET_STRING, whose header clashes with some libcs' */

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

/* The C library of i386 would go through socketcall(). */
#define connect(...)	syscall(SYS_connect, __VA_ARGS__)
#define getsockopt(...)	syscall(SYS_getsockopt, __VA_ARGS__)
#define send(...)	syscall(SYS_sendto, __VA_ARGS__, NULL, 0)

#define MUST(call)	must(call, #call)

static void use_fd(int fd)
{
	MUST(dup2(MUST(fd), FD));
	close(fd);
}

static void try_open(const char *path, int flags)
{
	syscall(SYS_openat, AT_FDCWD, path, flags, 0600);
}

static void calls(void)
{
	try_open("missing", O_RDONLY);
	syscall(SYS_dup3, 7, 7, 0);
	use_fd(open("/dev/null", O_RDONLY));
	/* The tracer takes no fault, and the page of a constant may not be in memory yet. */
	syscall(SYS_write, FD, (char[]){ "data" }, 4);
}

static void routine(void)
{
	int ends[2];
	char byte;

	MUST(pipe2(ends, O_NONBLOCK));
	syscall(SYS_read, ends[0], &byte, 1);

	MUST(flock(MUST(open("lock", O_CREAT | O_RDWR, 0600)), LOCK_EX));
	flock(MUST(open("lock", O_RDWR)), LOCK_EX | LOCK_NB);
}

static void complain(void)
{
	struct iovec parts[] = { { "one ", 4 }, { NULL, 0 }, { "two\n", 4 } };
	char many[600];

	MUST(dup2(MUST(open("/dev/null", O_WRONLY)), 2));
	MUST(dup2(2, 1));
	memset(many, 'x', sizeof(many));
	MUST(write(1, "output\n", 7));
	MUST(write(2, "oops\n", 5));
	MUST(writev(2, parts, ARRAY_SIZE(parts)));
	MUST(write(2, many, sizeof(many)));
}

static void paths(void)
{
	char * const argv[] = { "script", NULL };
	int fd;

	MUST(mkdir("p", 0755));
	MUST(chdir("p"));
	MUST(mkdir("dir", 0755));
	MUST(mkdir("shut", 0700));
	MUST(symlink("nowhere", "dangling"));
	MUST(symlink("dir", "link"));
	MUST(symlink("loop", "loop"));
	fd = MUST(open("script", O_CREAT | O_WRONLY, 0700));
	MUST(dprintf(fd, "#!/proc/no/interpreter\n"));
	close(fd);

	try_open("dir/gone/file", O_RDONLY);
	try_open("dir/last", O_RDONLY);
	try_open("link/beyond", O_RDONLY);
	try_open("script/below", O_RDONLY);
	try_open("dangling", O_RDONLY);
	try_open("loop", O_RDONLY);
	try_open("link", O_RDONLY | O_NOFOLLOW);
	syscall(SYS_faccessat, AT_FDCWD, "dir/unseen", F_OK);
	mkdirat(AT_FDCWD, "parent/child", 0755);
	use_fd(open("script", O_RDONLY));
	syscall(SYS_openat, FD, "relative", O_RDONLY);
	execv("script", argv);

	MUST(seteuid(NOBODY));
	try_open("shut/inside", O_RDONLY);
	try_open("script", O_RDONLY);
	try_open("dir/uncreated", O_CREAT | O_WRONLY);
	MUST(seteuid(0));
	MUST(chdir("shut"));
	MUST(seteuid(NOBODY));
	try_open("first", O_RDONLY);
}

static void netlink(void)
{
	struct {
		struct nlmsghdr		header;
		struct ifinfomsg	link;
		struct rtattr		attribute;
		int			mtu;
	} request = {
		{ sizeof(request), RTM_SETLINK, NLM_F_REQUEST | NLM_F_ACK },
		{ .ifi_index = 1 }, { RTA_LENGTH(sizeof(int)), IFLA_MTU }, -1
	};
	int on = 1;

	use_fd(socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE));
	MUST(send(FD, &request, sizeof(request), 0));

	/* This one succeeds. */
	request.header.nlmsg_len = NLMSG_LENGTH(sizeof(request.link));
	MUST(send(FD, &request, request.header.nlmsg_len, 0));

	MUST(setsockopt(FD, SOL_NETLINK, NETLINK_GET_STRICT_CHK, &on, sizeof(on)));
	request.header.nlmsg_type = RTM_GETLINK;
	request.header.nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
	MUST(write(FD, &request, request.header.nlmsg_len));
}

static void take_error(int expected)
{
	socklen_t size = sizeof(int);
	int error;

	MUST(poll(&(struct pollfd){ .fd = FD }, 1, expected ? 10000 : 0));
	MUST(getsockopt(FD, SOL_SOCKET, SO_ERROR, &error, &size));
	if (error != expected)
		errx(1, "SO_ERROR gave %d, not %d", error, expected);
}

static void sockets(void)
{
	struct sockaddr_in in = { AF_INET, htons(PORT), { htonl(INADDR_LOOPBACK) } };
	struct linger reset = { .l_onoff = 1 };
	struct sockaddr *address = (void *)&in;
	int server, peer;

	/* The port is ours, and refuses connections until listen(). */
	server = MUST(socket(AF_INET, SOCK_STREAM, 0));
	MUST(bind(server, address, sizeof(in)));
	use_fd(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
	connect(FD, address, sizeof(in));
	take_error(ECONNREFUSED);
	take_error(0);

	/* This connect() works, though the socket is never told so. */
	MUST(listen(server, 1));
	use_fd(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
	connect(FD, address, sizeof(in));
	peer = MUST(accept(server, NULL, NULL));
	MUST(setsockopt(peer, SOL_SOCKET, SO_LINGER, &reset, sizeof(reset)));
	close(peer);
	take_error(ECONNRESET);
}

static void use_broken_pipe(void)
{
	int ends[2];

	signal(SIGPIPE, SIG_IGN);
	MUST(pipe(ends));
	close(ends[0]);
	use_fd(ends[1]);
}

static void aio(void)
{
	struct iocb request = {
		.aio_data = 0xa10, .aio_lio_opcode = IOCB_CMD_PWRITE, .aio_fildes = FD,
		.aio_buf = (unsigned long)"x", .aio_nbytes = 1,
	}, *list = &request;
	aio_context_t context = 0;

	if (syscall(SYS_io_setup, 4, &context))
		err(KSFT_SKIP, "io_setup");
	use_broken_pipe();
	MUST(syscall(SYS_io_submit, context, 1, &list));
}

/* Run @request on a ring of its own, and wait for its result. */
static void submit(struct io_uring_sqe request)
{
	struct io_uring_params params = { };
	int ring = syscall(SYS_io_uring_setup, 1, &params);
	size_t size = params.sq_off.array + sizeof(int);
	struct io_uring_sqe *entry;
	char *queue;

	if (ring < 0)
		err(KSFT_SKIP, "io_uring_setup");

	queue = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, ring, IORING_OFF_SQ_RING);
	entry = mmap(NULL, sizeof(*entry), PROT_READ | PROT_WRITE, MAP_SHARED, ring,
		     IORING_OFF_SQES);
	if (queue == MAP_FAILED || entry == MAP_FAILED)
		err(1, "mmap");

	*entry = request;
	__atomic_store_n((int *)(queue + params.sq_off.tail), 1, __ATOMIC_RELEASE);
	MUST(syscall(SYS_io_uring_enter, ring, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0));
}

static void uring(void)
{
	struct __kernel_timespec soon = { .tv_nsec = 1000 };
	struct io_uring_sqe write = {
		.opcode = IORING_OP_WRITE, .user_data = 2, .fd = FD,
		.addr = (unsigned long)"x", .len = 1,
	};
	struct io_uring_sqe timeout = {
		.opcode = IORING_OP_TIMEOUT, .user_data = 4, .addr = (unsigned long)&soon, .len = 1,
	};

	use_broken_pipe();
	submit((struct io_uring_sqe){ .opcode = IORING_OP_NOP, .user_data = 1 });
	submit(write);
	/* A worker thread runs this one. */
	submit((struct io_uring_sqe){ .opcode = IORING_OP_FSYNC, .user_data = 3, .fd = FD });
	submit(timeout);
}

static void on_signal(int signal)
{
}

static void refused(void)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mkdirat, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getsid, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getpgid, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { ARRAY_SIZE(filter), filter };
	char path[] = "forbidden";

	signal(SIGSYS, on_signal);
	MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
	syscall(SYS_mkdirat, AT_FDCWD, path, 0755);
	syscall(SYS_getsid, 11);
	syscall(SYS_getpgid, 12);
}

static void fs_context(void)
{
	use_fd(syscall(SYS_fsopen, "tmpfs", 0));
	syscall(SYS_fsconfig, FD, SET_STRING, "size", "bogus", 0);
	syscall(SYS_fsconfig, FD, SET_STRING, "a\nforged\033", "1", 0);
}

static void hostile(void)
{
	static char path[4096];
	unsigned int i;

	MUST(prctl(PR_SET_NAME, "a\nforged\033"));
	try_open("a\nforged\033[2J\"", O_RDONLY);
	try_open((char *)8, O_RDONLY);

	/* The longest paths there are, of bytes that each take four to print. */
	for (i = 0; i < sizeof(path) - 1; i++)
		path[i] = i % 100 == 99 ? '/' : '\377';
	syscall(SYS_linkat, AT_FDCWD, path, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
	path[3900] = '\0';
	try_open(path, O_RDONLY);

	MUST(dup2(MUST(open("/dev/null", O_WRONLY)), 2));
	MUST(write(2, "a\nforged\033", 9));
	MUST(write(2, path, 1000));
	/* /dev/null takes these without reading them. */
	syscall(SYS_write, 2, 8, 100);
	writev(2, &(struct iovec){ (void *)8, 100 }, 1);
	syscall(SYS_dup3, 9, 9, 0);
}

/* Errors that reach the program although no site decides them, or in another form */
static void returns(void)
{
	struct itimerval often = { .it_interval.tv_usec = 100000, .it_value.tv_usec = 100000 };
	struct timeval soon = { .tv_usec = 20000 };
	int ends[2];
	char byte;

	syscall(SYS_pipe2, 8, 0);

	MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	MUST(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &soon, sizeof(soon)));
	syscall(SYS_recvfrom, ends[0], &byte, 1, MSG_DONTWAIT, NULL, NULL);
	syscall(SYS_read, ends[0], &byte, 1);

	MUST(pipe(ends));
	MUST(sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_signal }, NULL));
	MUST(setitimer(ITIMER_REAL, &often, NULL));
	syscall(SYS_readv, ends[0], &(struct iovec){ &byte, 1 }, 1);
	MUST(setitimer(ITIMER_REAL, &(struct itimerval){ }, NULL));
}

static void same_again(void)
{
	int ends[2], i;
	char byte;

	MUST(pipe2(ends, O_NONBLOCK));
	for (i = 0; i < 5000; i++) {
		try_open("again", O_RDONLY);
		syscall(SYS_read, ends[0], &byte, 1);
	}
}

static void all_different(void)
{
	char path[32];
	int i;

	for (i = 0; i < 5000; i++) {
		sprintf(path, "other-%d", i);
		try_open(path, O_RDONLY);
	}
}

/* Short-lived programs with names of their own, which look for one file and for their own */
static void crowd(void)
{
	char name[16];
	int i;

	for (i = 0; i < 600; i++) {
		if (MUST(fork())) {
			wait(NULL);
			continue;
		}
		sprintf(name, "brief-%d", i);
		prctl(PR_SET_NAME, name);
		try_open("common", O_RDONLY);
		try_open(name, O_RDONLY);
		_exit(0);
	}
}

static void forever(void)
{
	for (;;) {
		calls();
		netlink();
		MUST(write(2, "x", 1));
	}
}

static const struct {
	const char	*name;
	void		(*run)(void);
} cases[] = {
	{ "calls", calls }, { "routine", routine }, { "complain", complain }, { "paths", paths },
	{ "netlink", netlink }, { "sockets", sockets }, { "aio", aio }, { "uring", uring },
	{ "refused", refused }, { "fs-context", fs_context }, { "hostile", hostile },
	{ "returns", returns }, { "same-again", same_again }, { "all-different", all_different },
	{ "crowd", crowd }, { "forever", forever },
};

int main(int argc, char **argv)
{
	unsigned int i;

	while (*++argv) {
		for (i = 0; i < ARRAY_SIZE(cases) && strcmp(cases[i].name, *argv); i++)
			;
		if (i == ARRAY_SIZE(cases))
			errx(1, "there is no case %s", *argv);
		cases[i].run();
	}
	return 0;
}
