// SPDX-License-Identifier: GPL-2.0
/*
 * Real failures, for the tests of error chains. Run in an empty directory.
 *
 *   failures corpus INSTANCE...  make each failure of the corpus, with the instances
 *                                on for that one call, and say where its origin is
 *   failures crowd N             N threads wait in read() until a signal ends it
 *   failures quitters N          N processes end inside a system call
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../kselftest.h"

#define MAX_INSTANCES	4
#define NO_SUCH_PID	4000000
#define SWAPPINESS	"/proc/sys/vm/swappiness"

static int switches[MAX_INSTANCES], markers[MAX_INSTANCES], nr_instances;

static int must(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

#define MUST(call)	must(call, #call)

static int opened(const char *path, int flags)
{
	return must(open(path, flags, 0644), path);
}

static void put(int fd, const char *text)
{
	must(write(fd, text, strlen(text)), text);
}

static void begin(const char *name)
{
	int i;

	for (i = 0; i < nr_instances; i++)
		put(switches[i], "1");
	for (i = 0; i < nr_instances; i++)
		put(markers[i], name);
	errno = 0;
}

static void end(const char *name, int expected, const char *origins)
{
	int i, error = errno;

	for (i = 0; i < nr_instances; i++)
		put(switches[i], "0");
	if (error != expected)
		errx(1, "%s: errno is %d, not %d", name, error, expected);
	printf("%s %d %s\n", name, error, origins);
}

/*
 * @origins is from reading the source: the function that makes the error up, and
 * then the callers that a compiler may have inlined it into.
 */
#define FAILS(name, call, error, origins)	\
do {						\
	begin("case " name);			\
	if (call)				\
		end(name, error, origins);	\
	else					\
		errx(1, "%s works", #call);	\
} while (0)

static void files(void)
{
	char long_name[300] = { };
	int fd, ends[2];

	memset(long_name, 'x', sizeof(long_name) - 1);
	MUST(mkdir("dir", 0755));
	MUST(mkdir("dir/inner", 0755));
	MUST(symlink("loop", "loop"));
	MUST(pipe(ends));
	fd = opened("file", O_CREAT | O_RDONLY);

	FAILS("missing", open("nope", O_RDONLY) < 0, ENOENT, "step_into");
	FAILS("exists", mkdir("dir", 0755), EEXIST, "filename_create");
	FAILS("not-empty", rmdir("dir"), ENOTEMPTY, "shmem_rmdir");
	FAILS("is-dir", open("dir", O_WRONLY) < 0, EISDIR, "may_open do_open path_openat");
	FAILS("loop", open("loop", O_RDONLY) < 0, ELOOP, "reserve_stack pick_link step_into");
	FAILS("long-name", open(long_name, O_RDONLY) < 0, ENAMETOOLONG, "simple_lookup");
	FAILS("bad-fd", read(999, long_name, 1) < 0, EBADF, "ksys_read");
	FAILS("read-only-fd", write(fd, "x", 1) < 0, EBADF, "vfs_write");
	FAILS("seek-pipe", lseek(ends[0], 1, SEEK_SET) < 0, ESPIPE,
	      "vfs_llseek ksys_lseek sys_lseek sys_llseek");
	FAILS("other-fs", rename("file", "/dev/file"), EXDEV, "do_renameat2");

	signal(SIGPIPE, SIG_IGN);
	close(ends[0]);
	FAILS("broken-pipe", write(ends[1], "x", 1) < 0, EPIPE, "pipe_write");
}

static void mounts(void)
{
	int fd;

	MUST(mkdir("mnt", 0755));
	FAILS("bad-option", mount("none", "mnt", "tmpfs", 0, "size=bogus"), EINVAL,
	      "shmem_parse_one");
	FAILS("unknown-fs", mount("none", "mnt", "nosuchfs", 0, NULL), ENODEV,
	      "do_new_mount path_mount");
	FAILS("not-mounted", umount("mnt"), EINVAL, "can_umount path_umount");

	MUST(mount("none", "mnt", "tmpfs", 0, "size=4k"));
	fd = opened("mnt/file", O_CREAT | O_WRONLY);
	put(fd, "x");
	FAILS("full", pwrite(fd, "x", 1, 1 << 20) < 0, ENOSPC,
	      "shmem_inode_acct_blocks shmem_alloc_and_acct_folio shmem_get_folio_gfp");
	FAILS("busy-mount", umount("mnt"), EBUSY, "do_umount path_umount");
	close(fd);

	MUST(mount("none", "mnt", NULL, MS_REMOUNT | MS_RDONLY, NULL));
	FAILS("read-only-fs", mkdir("mnt/dir", 0755), EROFS,
	      "mnt_get_write_access __mnt_want_write mnt_want_write");
	MUST(umount("mnt"));
}

static void memory(void)
{
	char *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int fd = opened("file", O_RDONLY);

	FAILS("empty-map", mmap(NULL, 0, PROT_READ, MAP_PRIVATE, fd, 0) == MAP_FAILED, EINVAL,
	      "do_mmap");
	FAILS("map-mode", mmap(NULL, 1, PROT_WRITE, MAP_SHARED, fd, 0) == MAP_FAILED, EACCES,
	      "do_mmap");
	FAILS("huge-map", mmap(NULL, -(1UL << 20), PROT_READ, MAP_PRIVATE, fd, 0) == MAP_FAILED,
	      ENOMEM, "__get_unmapped_area get_unmapped_area");
	FAILS("unaligned", munmap(page + 1, 1), EINVAL, "do_vmi_munmap do_mas_munmap");
	MUST(munmap(page, 1));
	FAILS("unmapped", mprotect(page, 1, PROT_NONE), ENOMEM, "do_mprotect_pkey sys_mprotect");
}

static void signals(void)
{
	struct sigaction action = { .sa_handler = SIG_IGN };
	stack_t stack = { .ss_sp = &action, .ss_size = 1 };
	pid_t self = getpid();

	FAILS("no-process", kill(NO_SUCH_PID, 0), ESRCH,
	      "kill_pid_info_type kill_pid_info kill_proc_info kill_something_info sys_kill");
	FAILS("bad-signal", kill(self, 999), EINVAL, "check_kill_permission group_send_sig_info");
	FAILS("sigkill", sigaction(SIGKILL, &action, NULL), EINVAL, "do_sigaction");
	FAILS("small-stack", sigaltstack(&stack, NULL), ENOMEM, "do_sigaltstack");
}

static void sockets(void)
{
	struct sockaddr_in in = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	struct sockaddr_un un = { AF_UNIX, "file" };
	int holder = MUST(socket(AF_INET, SOCK_STREAM, 0));
	int tcp = MUST(socket(AF_INET, SOCK_STREAM, 0));
	int udp = MUST(socket(AF_INET, SOCK_DGRAM, 0));
	int local = MUST(socket(AF_UNIX, SOCK_STREAM, 0));
	socklen_t size = sizeof(in);

	/* A port of our own, on which nobody listens */
	MUST(bind(holder, (void *)&in, size));
	MUST(getsockname(holder, (void *)&in, &size));

	FAILS("port-in-use", bind(tcp, (void *)&in, size), EADDRINUSE, "inet_csk_get_port");
	FAILS("refused", connect(tcp, (void *)&in, size), ECONNREFUSED, "__inet_stream_connect");
	FAILS("bad-family", socket(999, SOCK_STREAM, 0) < 0, EAFNOSUPPORT, "__sock_create");
	FAILS("listen-udp", listen(udp, 1), EOPNOTSUPP, "sock_no_listen");
	FAILS("no-address", write(udp, "x", 1) < 0, EDESTADDRREQ, "udp_sendmsg");
	FAILS("not-a-socket", connect(local, (void *)&un, sizeof(un)), ECONNREFUSED,
	      "unix_find_bsd unix_find_other");
}

static void sysctls(void)
{
	int fd = opened(SWAPPINESS, O_WRONLY);

	FAILS("no-sysctl", open("/proc/sys/vm/nope", O_RDONLY) < 0, ENOENT, "proc_sys_lookup");
	FAILS("not-a-number", write(fd, "x", 1) < 0, EINVAL, "proc_get_long");
	FAILS("out-of-range", write(fd, "999", 3) < 0, EINVAL, "do_proc_dointvec_minmax_conv");
	FAILS("constant", open("/proc/sys/kernel/ostype", O_WRONLY) < 0, EACCES,
	      "test_perm sysctl_perm proc_sys_permission");
}

static void cgroups(void)
{
	struct sched_param priority = { .sched_priority = 1 }, normal = { };
	int tasks, runtime;

	MUST(mount("none", "mnt", "cgroup", 0, "cpu"));
	MUST(mkdir("mnt/a", 0755));
	MUST(mkdir("mnt/a/b", 0755));
	tasks = opened("mnt/a/tasks", O_WRONLY);
	runtime = opened("mnt/a/cpu.rt_runtime_us", O_WRONLY);

	MUST(sched_setscheduler(0, SCHED_FIFO, &priority));
	FAILS("real-time", write(tasks, "0", 1) < 0, EINVAL, "cpu_cgroup_can_attach");
	MUST(sched_setscheduler(0, SCHED_OTHER, &normal));

	FAILS("no-task", write(tasks, "4000000", 7) < 0, ESRCH, "cgroup_procs_write_start");
	FAILS("over-budget", write(runtime, "2000000", 7) < 0, EINVAL, "tg_rt_schedulable");
	FAILS("busy-cgroup", rmdir("mnt/a"), EBUSY, "cgroup_destroy_locked");

	close(tasks);
	close(runtime);
	MUST(rmdir("mnt/a/b"));
	MUST(rmdir("mnt/a"));
	MUST(umount("mnt"));
}

static void execs(void)
{
	static char huge[200000];
	int fd = opened("text", O_CREAT | O_WRONLY);

	put(fd, "neither a script nor a program\n");
	close(fd);
	memset(huge, 'x', sizeof(huge) - 1);

	FAILS("no-x-bit", execl("text", "text", NULL), EACCES,
	      "acl_permission_check generic_permission");
	MUST(chmod("text", 0755));
	/* Without types, the origin is mistaken for an echo of load_script(). */
	if (!access("/sys/kernel/btf/vmlinux", F_OK))
		FAILS("bad-format", execl("text", "text", NULL), ENOEXEC, "load_elf_binary");
	FAILS("long-argument", execl("text", huge, NULL), E2BIG, "copy_strings");
}

static int opened_in(const char *dir, const char *name)
{
	return must(openat(opened(dir, O_PATH), name, O_WRONLY), name);
}

static void corpus(int count, char **instances)
{
	for (; nr_instances < count && nr_instances < MAX_INSTANCES; nr_instances++) {
		switches[nr_instances] = opened_in(instances[nr_instances], "tracing_on");
		markers[nr_instances] = opened_in(instances[nr_instances], "trace_marker");
	}

	MUST(mount("none", ".", "tmpfs", 0, NULL));
	MUST(chdir(get_current_dir_name()));
	files();
	mounts();
	memory();
	signals();
	sockets();
	sysctls();
	cgroups();
	execs();
	MUST(umount2(".", MNT_DETACH));
}

static int silent[2];

static void on_signal(int signal)
{
}

static void *wait_in_read(void *tid)
{
	char byte;

	__atomic_store_n((pid_t *)tid, gettid(), __ATOMIC_RELEASE);
	if (read(silent[0], &byte, 1) != -1 || errno != EINTR)
		errx(1, "the read was not interrupted");
	return NULL;
}

static void wait_until_asleep(pid_t *tid)
{
	char path[40], stat[100];
	int fd;

	while (!__atomic_load_n(tid, __ATOMIC_ACQUIRE))
		sched_yield();

	sprintf(path, "/proc/%d/stat", *tid);
	do {
		sched_yield();
		fd = opened(path, O_RDONLY);
		stat[MUST(read(fd, stat, sizeof(stat) - 1))] = '\0';
		close(fd);
	} while (!strstr(stat, ") S "));
}

static void crowd(int count)
{
	struct sigaction action = { .sa_handler = on_signal };
	pthread_t *threads = calloc(count, sizeof(*threads));
	pthread_attr_t small;
	pid_t tid;
	int i;

	MUST(pipe(silent));
	MUST(sigaction(SIGUSR1, &action, NULL));
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);

	for (i = 0; i < count; i++) {
		tid = 0;
		if (!threads || pthread_create(&threads[i], &small, wait_in_read, &tid))
			errx(1, "cannot start thread %d", i);
		wait_until_asleep(&tid);
	}
	for (i = 0; i < count; i++) {
		pthread_kill(threads[i], SIGUSR1);
		pthread_join(threads[i], NULL);
	}
}

/* Each ends inside exit_group(). The pause is for RCU, which frees a task late. */
static void quitters(int count)
{
	while (count--) {
		if (!MUST(fork()))
			_exit(0);
		MUST(wait(NULL));
		usleep(20000);
	}
}

int main(int argc, char **argv)
{
	if (argc > 2 && !strcmp(argv[1], "corpus"))
		corpus(argc - 2, argv + 2);
	else if (argc == 3 && !strcmp(argv[1], "crowd"))
		crowd(atoi(argv[2]));
	else if (argc == 3 && !strcmp(argv[1], "quitters"))
		quitters(atoi(argv[2]));
	else
		errx(2, "usage: failures corpus INSTANCE... | crowd N | quitters N");
	return 0;
}
