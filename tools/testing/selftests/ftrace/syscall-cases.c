// SPDX-License-Identifier: GPL-2.0
/*
 * System calls for the syscall tracer's tests to look for: syscall-cases CASE
 *
 * Most go through syscall(), so that no libc turns them into others.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <elf.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/bpf.h>
#include <linux/capability.h>
#include <linux/dm-ioctl.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/if_tun.h>
#include <linux/keyctl.h>
#include <linux/loop.h>
#include <linux/netlink.h>
#include <linux/nsfs.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/fanotify.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/quota.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/swap.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "../kselftest.h"

#define BAD_POINTER	((void *)0x1230)
#define UNKNOWN_NR	9999
#define BLOCKED_THREADS	300
#define ENDLESS_SIZE	65536
#define X32_BIT		0x40000000

/* Bit 32, in a register that has one */
#define HIGH_BIT	((unsigned long)(1ULL << 32))

static char *self;
static int pipe_fds[2];

static long open_path(const void *path, int flags)
{
	return syscall(SYS_openat, AT_FDCWD, path, flags, 0640);
}

static void *pages(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	return memory;
}

static pthread_t start_thread(void *(*fn)(void *arg), void *arg)
{
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, 256 << 10);
	if (pthread_create(&thread, &attr, fn, arg))
		errx(1, "pthread_create");
	return thread;
}

static void on_signal(int signal)
{
}

static void files(void)
{
	struct iovec iov[] = { { "one", 3 }, { "two\n", 4 } };
	uint64_t how[3] = { O_WRONLY | O_CLOEXEC };
	int fd;

	open_path("/etc/nope", O_RDONLY);
	fd = open_path("file", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC);
	dup3(fd, 50, O_CLOEXEC);
	syscall(SYS_write, 50, "0123456789abcdefghijklmnopqrstuvwxyz", 36);
	syscall(SYS_writev, 50, iov, 2);
	pwrite64(50, "x", 1, 5000000000LL);
	syscall(SYS_close, 50);
	syscall(SYS_renameat2, AT_FDCWD, "file", AT_FDCWD, "other", RENAME_NOREPLACE);
	syscall(SYS_faccessat, AT_FDCWD, "other", R_OK | X_OK);
	syscall(SYS_unlinkat, AT_FDCWD, "other", AT_REMOVEDIR);
	syscall(SYS_unlinkat, AT_FDCWD, "other", 0);
	syscall(SYS_mknodat, AT_FDCWD, "/", S_IFIFO | 0600, 0);
	syscall(SYS_openat2, AT_FDCWD, "/", how, sizeof(how));
	syscall(SYS_mount, "none", "/mnt", "tmpfs", MS_RDONLY | MS_NOSUID, "size=bogus");
	syscall(SYS_umask, 027);
	syscall(SYS_umask, 022);

	/* These have no entry of their own. */
	syscall(SYS_delete_module, "nope", 0);
	syscall(SYS_getpriority, 99, -5);
}

/* By their numbers, since the C library may not know them */
static void newer_calls(void)
{
	const long fchmodat2 = 452, mseal = 462;

	syscall(fchmodat2, AT_FDCWD, "nope", 0600, AT_SYMLINK_NOFOLLOW);
	syscall(mseal, 1, 4096, 0);
}

static void memory_and_signals(void)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
	char *memory = pages(8192);
	sigset_t set;

	mprotect(memory, 4096, PROT_NONE);
	syscall(SYS_mprotect, memory, 4096, PROT_READ | (~0UL ^ ~0UL >> 1));
	munmap(memory, 8192);

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	action.sa_mask = set;
	sigaction(SIGUSR1, &action, NULL);
	sigprocmask(SIG_BLOCK, &set, NULL);
	kill(getpid(), SIGUSR1);
}

static void sockets(void)
{
	struct sockaddr_in in = { AF_INET, htons(9), { htonl(INADDR_LOOPBACK) } };
	struct sockaddr_un un = { AF_UNIX, "\0abstract" };
	struct iovec iov = { "hello", 5 };
	struct msghdr message = { &in, sizeof(in), &iov, 1 };
	int one = 1;

	dup2(syscall(SYS_socket, AF_INET, SOCK_STREAM | SOCK_CLOEXEC, IPPROTO_TCP), 50);
	syscall(SYS_setsockopt, 50, SOL_SOCKET, SO_REUSEADDR, &one, sizeof(one));
	syscall(SYS_connect, 50, &in, sizeof(in));

	dup2(syscall(SYS_socket, AF_INET, SOCK_DGRAM, 0), 50);
	syscall(SYS_sendmsg, 50, &message, MSG_DONTWAIT | MSG_NOSIGNAL);

	dup2(syscall(SYS_socket, AF_UNIX, SOCK_DGRAM, 0), 50);
	syscall(SYS_bind, 50, &un, offsetof(struct sockaddr_un, sun_path) + 9);
	sprintf(un.sun_path, "/no/socket");
	syscall(SYS_sendto, 50, "hi", 2, 0, &un, sizeof(un));
}

/* A call that fails early, or that is configured out, faults none of its strings in. */
static void touch_everything(void)
{
	if (mlockall(MCL_CURRENT))
		err(1, "mlockall");
}

static void requests(void)
{
	static const unsigned int numbers[] = {
		TCGETS, TCSETS, FIONREAD, BLKGETSIZE64, LOOP_SET_FD, SIOCGIFINDEX, TUNSETIFF,
		DM_TABLE_LOAD, NS_GET_PARENT, PERF_EVENT_IOC_ENABLE,
		_IOR('f', 1, long) /* FS_IOC_GETFLAGS */, _IOWR(0xe7, 0x34, int), _IO(0xe7, 0),
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(numbers); i++)
		syscall(SYS_ioctl, -1, numbers[i], 0L);
}

static void options(void)
{
	static const int pairs[][2] = {
		{ SOL_SOCKET, SO_ATTACH_FILTER }, { SOL_IP, IP_TRANSPARENT },
		{ SOL_IPV6, IPV6_V6ONLY }, { SOL_TCP, TCP_NODELAY },
		{ SOL_NETLINK, NETLINK_EXT_ACK }, { SOL_TCP, 999 }, { 999, 1 },
	};
	unsigned int i;
	int one = 1;

	for (i = 0; i < ARRAY_SIZE(pairs); i++) {
		syscall(SYS_setsockopt, -1, pairs[i][0], pairs[i][1], &one, sizeof(one));
		syscall(SYS_getsockopt, -1, pairs[i][0], pairs[i][1], NULL, NULL);
	}
	syscall(SYS_socket, AF_NETLINK, SOCK_STREAM, NETLINK_GENERIC);
}

static void commands(void)
{
	union bpf_attr map = {
		.map_type = BPF_MAP_TYPE_LPM_TRIE, .key_size = 8, .value_size = 4,
		.map_flags = BPF_F_NO_PREALLOC,
	};
	uint64_t limit[2] = { ~0ULL, 5 };
	int priority = 100;

	touch_everything();
	syscall(SYS_prctl, PR_SET_NAME, "renamed", 0L, 0L, 0L);
	syscall(SYS_prctl, PR_CAPBSET_READ, (long)CAP_SYS_ADMIN, 0L, 0L, 0L);
	syscall(SYS_prctl, PR_CAP_AMBIENT, (long)PR_CAP_AMBIENT_IS_SET, (long)CAP_NET_RAW, 0L, 0L);
	syscall(SYS_bpf, BPF_MAP_CREATE, &map, sizeof(map));
	syscall(SYS_bpf, BPF_OBJ_GET, NULL, 0);
	syscall(SYS_keyctl, KEYCTL_GET_KEYRING_ID, (long)KEY_SPEC_THREAD_KEYRING, 0L, 0L, 0L);
	syscall(SYS_add_key, "nope", "name", NULL, 0L, KEY_SPEC_THREAD_KEYRING);
	syscall(SYS_ptrace, (long)PTRACE_SEIZE, -1L, 0L, 0L);
	syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, NULL);
	syscall(SYS_setns, -1, CLONE_NEWNET);
	syscall(SYS_unshare, (long)(CLONE_NEWUTS | CLONE_PIDFD));
	syscall(SYS_swapon, "/no/swap", SWAP_FLAG_DISCARD);
	syscall(SYS_init_module, NULL, 0L, "a=1");
	syscall(SYS_finit_module, -1, "b=2", 1);
	syscall(SYS_setxattr, "/no/file", "user.a", "b", 1L, XATTR_REPLACE);
	syscall(SYS_sched_setscheduler, 0, SCHED_FIFO | SCHED_RESET_ON_FORK, &priority);
	syscall(SYS_prlimit64, 0, RLIMIT_CORE, limit, NULL);
	syscall(SYS_inotify_add_watch, -1, "/", IN_MODIFY | IN_ONLYDIR);
	syscall(SYS_futex, &priority, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
	fcntl(-1, F_SETFL, O_NONBLOCK);
}

/* The last calls use a descriptor that is open, so that it has a path. */
static void new_mounts(void)
{
	struct mount_attr attr = {
		.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOATIME, .attr_clr = MOUNT_ATTR__ATIME,
		.propagation = MS_PRIVATE,
	};

	touch_everything();
	dup2(syscall(SYS_fsopen, "tmpfs", FSOPEN_CLOEXEC), 50);
	syscall(SYS_fsconfig, 50, FSCONFIG_SET_STRING, "size", "bogus", 0);
	syscall(SYS_fsconfig, 50, FSCONFIG_SET_FLAG, "ro", NULL, 0);
	syscall(SYS_fsconfig, 50, FSCONFIG_SET_BINARY, "blob", "a\0bcd", 3);
	syscall(SYS_fsconfig, 50, FSCONFIG_SET_PATH, "path", "/no/path", AT_FDCWD);
	syscall(SYS_fsconfig, 50, FSCONFIG_CMD_CREATE, NULL, NULL, 0);
	syscall(SYS_fsmount, 50, FSMOUNT_CLOEXEC, MOUNT_ATTR_NODEV | MOUNT_ATTR_NOEXEC);
	syscall(SYS_move_mount, -1, "", AT_FDCWD, "/no/place", MOVE_MOUNT_F_EMPTY_PATH);
	syscall(SYS_open_tree, AT_FDCWD, "/no/tree", OPEN_TREE_CLONE | AT_RECURSIVE);
	syscall(SYS_fspick, AT_FDCWD, "/no/mount", FSPICK_CLOEXEC);
	syscall(SYS_mount_setattr, AT_FDCWD, "/no/mount", AT_RECURSIVE, &attr, sizeof(attr));

	dup2(open_path("/dev/null", O_RDONLY), 51);
	syscall(SYS_fsconfig, -1, FSCONFIG_SET_FD, "fd", NULL, 51);
	syscall(SYS_fsconfig, -1, FSCONFIG_SET_BINARY, "length", NULL, 51);
}

/* Arguments that are easy to read with the wrong width, sign or owner. */
static void widths(void)
{
	int one = 1;

	touch_everything();
	dup2(open_path("/dev/null", O_RDONLY), 51);
	syscall(SYS_pidfd_getfd, -1, 51, 0);
	syscall(SYS_close_range, 51, ~0U, CLOSE_RANGE_CLOEXEC);
	syscall(SYS_quotactl, QCMD(Q_GETQUOTA, GRPQUOTA), "/no/disk", 7, NULL);
	fanotify_mark(-1, FAN_MARK_ADD, FAN_OPEN | 1ULL << 40, AT_FDCWD, "/no/mark");
	syscall(SYS_fchownat, AT_FDCWD, "/no/file", -2, -1, 0);
	syscall(SYS_readlinkat, AT_FDCWD, "/no/link", NULL, -1);
	sync_file_range(-1, 5000000000LL, 1, 0);

	/* mount() looks at the high half, and the others do not. */
	syscall(SYS_mount, NULL, "/no/place", NULL, HIGH_BIT | MS_BIND, NULL);
	syscall(SYS_setns, -1, HIGH_BIT | CLONE_NEWNS);
	syscall(SYS_ioctl, -1, HIGH_BIT | FIONBIO, 0L);
	syscall(SYS_process_mrelease, -1, HIGH_BIT | 2);
	syscall(SYS_setsockopt, -1, SOL_SOCKET, SO_MARK, &one, HIGH_BIT | sizeof(one));
}

/* Unless x32 is built in and switched on, this fails with ENOSYS. Prints whether it did. */
static void x32(void)
{
	puts(syscall(X32_BIT | SYS_getppid) < 0 ? "off" : "on");
}

/* A ptracer turns its child's close(1234567) into close(7654321). */
static void rewritten(void)
{
	unsigned long regs[64];
	struct iovec iov = { regs, sizeof(regs) };
	pid_t child = fork();
	unsigned int i;
	int status;

	if (!child) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) || raise(SIGSTOP))
			_exit(1);
		syscall(SYS_close, 1234567L);
		_exit(0);
	}

	while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
		if (ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &iov))
			err(1, "PTRACE_GETREGSET");
		for (i = 0; i < iov.iov_len / sizeof(*regs) && regs[i] != 1234567; i++)
			continue;
		if (i < iov.iov_len / sizeof(*regs)) {
			regs[i] = 7654321;
			ptrace(PTRACE_SETREGSET, child, NT_PRSTATUS, &iov);
		}
		ptrace(PTRACE_SYSCALL, child, NULL, NULL);
	}
}

/* A server and its client, on loopback. */
static void converse(void)
{
	struct sockaddr_in in = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(in);
	char text[8];

	if (bind(fd, (void *)&in, size) || listen(fd, 1) || getsockname(fd, (void *)&in, &size))
		err(1, "server");

	if (!fork()) {
		fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, IPPROTO_TCP);
		_exit(connect(fd, (void *)&in, size) || send(fd, "ping", 4, MSG_NOSIGNAL) != 4 ||
		      recv(fd, text, 4, MSG_WAITALL) != 4);
	}

	fd = accept4(fd, NULL, NULL, SOCK_CLOEXEC);
	if (recv(fd, text, 4, 0) != 4 || write(fd, "pong", 4) != 4)
		err(1, "conversation");
	shutdown(fd, SHUT_WR);
	wait(NULL);
}

/* Prints the results, so that a test can see that tracing changes none. */
static void hostile(void)
{
	static char *argv[5001], *long_argv[21];
	char *endless = memset(pages(2 * ENDLESS_SIZE), 'a', ENDLESS_SIZE);
	char *controls = memset(pages(4096), 1, 4000);
	char *bad_argv[4] = { "first", BAD_POINTER, "third", NULL };
	struct iovec many[20];
	unsigned int i;

	munmap(endless + ENDLESS_SIZE, ENDLESS_SIZE);
	for (i = 0; i < ARRAY_SIZE(argv) - 1; i++)
		argv[i] = "arg";
	for (i = 0; i < ARRAY_SIZE(long_argv) - 1; i++)
		long_argv[i] = controls;
	for (i = 0; i < ARRAY_SIZE(many); i++)
		many[i] = (struct iovec){ controls, 4000 };
	prctl(PR_SET_NAME, "a\nb\033[2J\xc2\x9b");

#define TRY(call) printf("%d\n", (call) < 0 ? errno : 0)
	TRY(open_path("new\nline \"quoted\" \\ \033[31m1 \xc3\xa9", O_RDONLY));
	TRY(open_path(BAD_POINTER, O_RDONLY));
	TRY(open_path(NULL, O_RDONLY));
	TRY(open_path(endless, O_RDONLY));
	TRY(open_path(endless + ENDLESS_SIZE - 100, O_WRONLY));
	TRY(open_path(controls, O_RDWR));
	TRY(syscall(SYS_renameat2, AT_FDCWD, endless, AT_FDCWD, "second", 0));
	TRY(syscall(SYS_mount, controls, controls, controls, -1L, controls));
	TRY(syscall(SYS_execve, "/no/many", argv, NULL));
	TRY(syscall(SYS_execve, "/no/long", long_argv, NULL));
	TRY(syscall(SYS_execve, "/no/bad", bad_argv, NULL));
	TRY(syscall(SYS_execve, "/no/list", BAD_POINTER, NULL));
	TRY(syscall(SYS_write, -1, BAD_POINTER, -1L));
	TRY(syscall(SYS_writev, -1, many, ARRAY_SIZE(many)));
	TRY(syscall(SYS_connect, -1, endless, 1 << 30));
	TRY(syscall(SYS_connect, -1, endless, 1));
	TRY(syscall(SYS_sendmsg, -1, endless, 0));
}

/* In a page that nothing has touched, as a program's constants often are. */
static const void *untouched(const void *bytes, size_t size)
{
	int fd = open_path("constants", O_RDWR | O_CREAT | O_EXCL);

	if (fd < 0 || unlink("constants") || write(fd, bytes, size) < 0)
		err(1, "constants");
	return mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
}

static void cold_pages(void)
{
	const char *argv[4] = { self, "nothing", untouched("cold argument", 14), NULL };

	open_path(untouched("/cold/path", 11), O_RDONLY);
	execv(untouched(self, strlen(self) + 1), (char **)argv);
}

static void *open_fifo(void *path)
{
	return (void *)open_path(path, O_RDONLY);
}

/* While the call blocks, and after it. */
static void overwrite(void)
{
	char path[] = "fifo-before";
	pthread_t thread;

	mkfifo(path, 0600);
	thread = start_thread(open_fifo, path);
	while (open_path("./fifo-before", O_WRONLY | O_NONBLOCK) < 0)
		usleep(10000);
	sprintf(path, "fifo-after");
	pthread_join(thread, NULL);
}

static void await_sleep(pid_t pid)
{
	char path[32], state = 'R';
	FILE *stat;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	while (state != 'S') {
		usleep(10000);
		stat = fopen(path, "r");
		if (!stat || fscanf(stat, "%*d %*s %c", &state) != 1 || state == 'Z')
			errx(1, "the child has not slept");
		fclose(stat);
	}
}

/* A send blocks on a full queue. Its text changes before its address can be read. */
static void overwrite_beside_cold(void)
{
	char *text = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int receiver = socket(AF_UNIX, SOCK_DGRAM, 0), sender = socket(AF_UNIX, SOCK_DGRAM, 0);
	static const struct sockaddr_un un = { AF_UNIX, "full" };
	const void *cold = untouched(&un, sizeof(un));
	pid_t child;

	if (text == MAP_FAILED || bind(receiver, (void *)&un, sizeof(un)))
		err(1, "setting up");
	while (sendto(sender, "x", 1, MSG_DONTWAIT, (void *)&un, sizeof(un)) > 0)
		continue;

	child = fork();
	if (!child)
		_exit(syscall(SYS_sendto, sender, memcpy(text, "before", 7), 6, 0, cold,
			      sizeof(un)));
	await_sleep(child);
	sprintf(text, "after!");
	while (recv(receiver, text + 8, 1, MSG_DONTWAIT) > 0)
		continue;
	wait(NULL);
}

/* From standard input to standard output, a few bytes at a time, until there is no more. */
static void splice_bits(void)
{
	char bytes[50];
	ssize_t got;

	if (pipe(pipe_fds) || fcntl(0, F_SETFL, O_NONBLOCK))
		err(1, "setting up");
	while ((got = splice(0, NULL, pipe_fds[1], NULL, sizeof(bytes), 0)) > 0) {
		if (read(pipe_fds[0], bytes, sizeof(bytes)) != got || write(1, bytes, got) != got)
			err(1, "passing on");
	}
}

/* A last word that no newline ends: only close() can say what became of it. */
static void unended_word(void)
{
	if (write(1, "typo", 4) != 4)
		err(2, "write");
	if (close(1))
		err(1, "close");
}

static void *read_pipe(void *unused)
{
	char c;

	return (void *)syscall(SYS_read, pipe_fds[0], &c, 1);
}

/* The threads block until there is something on standard input. */
static void crowd(void)
{
	static const char bytes[BLOCKED_THREADS];
	pthread_t threads[BLOCKED_THREADS];
	int i;

	if (pipe(pipe_fds))
		err(1, "pipe");
	pipe_fds[0] = dup2(pipe_fds[0], 50);

	for (i = 0; i < BLOCKED_THREADS; i++)
		threads[i] = start_thread(read_pipe, NULL);
	if (getchar() == EOF || write(pipe_fds[1], bytes, sizeof(bytes)) < 0)
		err(1, "release");
	for (i = 0; i < BLOCKED_THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void *work(void *name)
{
	close(open_path(name, O_WRONLY | O_CREAT));
	unlink(name);
	return NULL;
}

static void threads(void)
{
	pthread_t first = start_thread(work, "first"), second = start_thread(work, "second");

	pthread_join(first, NULL);
	pthread_join(second, NULL);
}

static void forks(void)
{
	pid_t child = fork();

	if (!child)
		syscall(SYS_exit_group, 7);
	printf("%d\n", child);
	wait(NULL);
}

static void *execute(void *unused)
{
	execl(self, self, "nothing", "from a thread", NULL);
	err(1, "execl");
}

static void thread_exec(void)
{
	pthread_join(start_thread(execute, NULL), NULL);
}

static void interrupted(void)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_SIGINFO };
	struct itimerval often = { { 0, 200000 }, { 0, 200000 } };

	if (pipe(pipe_fds) || sigaction(SIGALRM, &action, NULL) ||
	    setitimer(ITIMER_REAL, &often, NULL))
		err(1, "setting up");
	read_pipe(NULL);
	usleep(30000000);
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
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { ARRAY_SIZE(filter), filter };
	char path[] = "/forbidden";

	syscall(UNKNOWN_NR, 1, 2, 3, 4, 5, 6);

	signal(SIGSYS, on_signal);
	if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		err(KSFT_SKIP, "seccomp");
	syscall(SYS_mkdirat, AT_FDCWD, path, 0755);
	syscall(SYS_getsid, 11);
	syscall(SYS_getpgid, 12);
}

/* The kernel emulates this with the function of time(), outside any system call. */
static void vsyscall(void)
{
#ifdef __x86_64__
	((long (*)(long *))0xffffffffff600400)(NULL);
	syscall(SYS_time, NULL);
#endif
}

static void stat_path(const char *path)
{
	unsigned long long room[32];

#ifdef SYS_newfstatat
	syscall(SYS_newfstatat, AT_FDCWD, path, room, 0);
#endif
	syscall(SYS_statx, AT_FDCWD, path, 0, STATX_BASIC_STATS, room);
}

static void file_outputs(void)
{
	char text[PATH_MAX] = "stale bytes that no call wrote", link[] = "link";
	struct iovec iov[] = { { text, 4 }, { text + 4, 8 } };

	dup2(open_path("six", O_RDWR | O_CREAT | O_TRUNC), 50);
	if (fchmod(50, 0640) || write(50, "ab\"d\0\n", 6) != 6 || symlink("six", link))
		err(1, "setting up");

	lseek(50, 0, SEEK_SET);
	syscall(SYS_read, 50, text, 100);
	syscall(SYS_read, 50, text, 101);
	syscall(SYS_read, 99, text, 102);
	lseek(50, 0, SEEK_SET);
	syscall(SYS_readv, 50, iov, 2);
	stat_path("six");
	stat_path("/dev/null");
	stat_path("/etc/nope");
	syscall(SYS_getcwd, text, sizeof(text));
	/* The answer overwrites the question. */
	syscall(SYS_readlinkat, AT_FDCWD, link, link, 4);
	unlink("link");
}

static void poll_outputs(void)
{
	struct pollfd fds[40] = { { 51, POLLIN }, { -1, POLLIN }, { 52, POLLOUT | POLLPRI } };
	struct timespec no_time = { };
	unsigned int i;

	if (syscall(SYS_pipe2, pipe_fds, O_CLOEXEC))
		err(1, "pipe2");
	dup2(pipe_fds[0], 51);
	dup2(pipe_fds[1], 52);
	ppoll(fds, 1, &no_time, NULL);
	ppoll(fds, 3, &no_time, NULL);
	for (i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = (struct pollfd){ i < ARRAY_SIZE(fds) - 1 ? 51 : 52, POLLIN | POLLOUT };
	ppoll(fds, ARRAY_SIZE(fds), &no_time, NULL);
}

static void socket_outputs(void)
{
	struct sockaddr_un server = { AF_UNIX, "\0server" }, client = { AF_UNIX, "\0client" }, peer;
	const socklen_t size = offsetof(struct sockaddr_un, sun_path) + sizeof("server");
	socklen_t room = sizeof(peer);
	char text[8];

	dup2(socket(AF_UNIX, SOCK_STREAM, 0), 53);
	dup2(socket(AF_UNIX, SOCK_STREAM, 0), 54);
	if (bind(53, (void *)&server, size) || listen(53, 1) || bind(54, (void *)&client, size) ||
	    connect(54, (void *)&server, size))
		err(1, "connecting");

	dup2(syscall(SYS_accept4, 53, &peer, &room, 0), 55);
	/* The rest of @peer is the client's name still. */
	room = 5;
	syscall(SYS_getpeername, 54, &peer, &room);
	send(54, "ping", 4, 0);
	syscall(SYS_recvfrom, 55, text, sizeof(text), 0, NULL, NULL);
}

static void wait_outputs(void)
{
	int status = 0;
	pid_t child = fork();

	if (!child) {
		raise(SIGSTOP);
		_exit(1);
	}
	syscall(SYS_wait4, -1, &status, WUNTRACED, NULL);
	syscall(SYS_wait4, -1, &status, WNOHANG, NULL);
	kill(child, SIGKILL);
	syscall(SYS_wait4, -1, &status, 0, NULL);
	if (!fork())
		_exit(7);
	syscall(SYS_wait4, -1, &status, 0, NULL);
}

static void outputs(void)
{
	file_outputs();
	poll_outputs();
	socket_outputs();
	wait_outputs();
}

/* The structures of calls that wait. libc chooses the call that fits its own layout. */
static void waits(void)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_END, .l_start = -2, .l_len = 1 };
	struct sockaddr_in closed = { AF_INET, htons(1), { htonl(INADDR_LOOPBACK) } };
	struct epoll_event event = { EPOLLIN, { .u64 = 1ULL << 32 | 7 } };
	char data[4], name[sizeof(struct sockaddr_un)];
	struct iovec iov = { data, sizeof(data) };
	struct msghdr message = {
		.msg_name = name, .msg_namelen = sizeof(name), .msg_iov = &iov, .msg_iovlen = 1,
	};
	struct sockaddr_un sender = { AF_UNIX, "\0sender" };
	socklen_t size = sizeof(int);
	int ends[2], value;

	nanosleep(&(struct timespec){ 0, 1500 }, NULL);
	dup2(open_path("locked", O_RDWR | O_CREAT), 50);
	syscall(SYS_write, 50, "abc", 3);
	fcntl(50, F_SETLK, &lock);

	socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
	dup2(ends[0], 51);
	dup2(epoll_create1(0), 52);
	epoll_ctl(52, EPOLL_CTL_ADD, 51, &event);
	epoll_wait(52, &event, 1, 0);
	syscall(SYS_bind, ends[1], &sender, sizeof(sa_family_t) + strlen("@sender"));
	syscall(SYS_write, ends[1], "too long", 8);
	epoll_wait(52, &event, 1, 0);
	syscall(SYS_recvmsg, 51, &message, 0);
	syscall(SYS_getsockopt, 51, SOL_SOCKET, SO_TYPE, &value, &size);

	dup2(socket(AF_INET, SOCK_DGRAM, 0), 53);
	if (syscall(SYS_connect, 53, &closed, sizeof(closed)))
		err(1, "connect");
	syscall(SYS_write, 53, "", 0);
	poll(&(struct pollfd){ .fd = 53 }, 1, -1);
	syscall(SYS_getsockopt, 53, SOL_SOCKET, SO_ERROR, &value, &size);
}

static void *sleep_for_ever(void *unused)
{
	for (;;)
		pause();
	return NULL;
}

/* One signal that is caught, one that is ignored, a fault, and one that kills two threads. */
static void signals(void)
{
	int ready[2];
	pid_t child;
	char byte;

	signal(SIGUSR1, on_signal);
	kill(getpid(), SIGUSR1);

	setrlimit(RLIMIT_CORE, &(struct rlimit){ });
	if (!fork())
		_exit(*(char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	wait(NULL);

	if (pipe(ready))
		err(1, "pipe");
	child = fork();
	if (!child) {
		start_thread(sleep_for_ever, NULL);
		close(ready[1]);
		sleep_for_ever(NULL);
	}
	close(ready[1]);
	if (read(ready[0], &byte, 1))
		err(1, "read");
	kill(child, SIGTERM);
	wait(NULL);

	printf("%d %d\n", getpid(), child);
	exit(3);
}

/* Each byte that is escaped has a digit after it, so a piece must not end between the two. */
static void long_buffers(void)
{
	static char bytes[5000];
	struct iovec iov[] = { { bytes, 2001 }, { "short", 5 }, { bytes + 1, 300 } };
	unsigned int i;

	for (i = 0; i < sizeof(bytes); i++)
		bytes[i] = i % 2 ? i / 2 % 9 : '0' + i / 2 % 10;

	dup2(open_path("long", O_RDWR | O_CREAT | O_TRUNC), 50);
	syscall(SYS_write, 50, bytes, sizeof(bytes));
	syscall(SYS_writev, 50, iov, ARRAY_SIZE(iov));
	lseek(50, 1, SEEK_SET);
	syscall(SYS_read, 50, bytes, 4096);
}

/* The parent stays in its call until the child has had a byte from standard input. */
static void wait_in_vfork(void)
{
	char byte;

	if (!vfork())
		_exit(read(0, &byte, 1) != 1);
}

static void nothing(void)
{
}

int main(int argc, char **argv)
{
#define CASE(fn) { #fn, fn }
	static const struct {
		const char	*name;
		void		(*run)(void);
	} cases[] = {
		CASE(files), CASE(memory_and_signals), CASE(sockets), CASE(converse), CASE(hostile),
		CASE(cold_pages), CASE(overwrite), CASE(crowd), CASE(threads), CASE(forks),
		CASE(thread_exec), CASE(interrupted), CASE(refused), CASE(vsyscall), CASE(nothing),
		CASE(overwrite_beside_cold), CASE(splice_bits), CASE(unended_word), CASE(requests),
		CASE(options), CASE(commands), CASE(new_mounts), CASE(widths), CASE(x32),
		CASE(rewritten), CASE(outputs), CASE(newer_calls), CASE(waits), CASE(signals),
		CASE(long_buffers), CASE(wait_in_vfork),
	};
	unsigned int i;

	self = argv[0];
	for (i = 0; argc > 1 && i < ARRAY_SIZE(cases); i++) {
		if (!strcmp(argv[1], cases[i].name)) {
			cases[i].run();
			return 0;
		}
	}
	errx(2, "usage: syscall-cases CASE");
}
