// SPDX-License-Identifier: GPL-2.0
/*
 * The culprit is last, whatever fails after it.
 */
#include "tests.h"

TEST(a_message_in_pieces_with_locale_probes_between)
{
	script.comm = "cat";
	fails(ENOENT, "stat;'/usr/local/bin/cat';0x1");
	starts_up();
	fails(ENOENT, "openat;AT_FDCWD;'/a';O_RDONLY");
	says("cat: ");
	says("/a");
	fails(ENOENT, "openat;AT_FDCWD;'/usr/share/locale/en/LC_MESSAGES/libc.mo';O_RDONLY");
	says(": No such file or directory");
	says("\n");
	EXPECT_TEXT(shown(1), "openat /a");
	EXPECT(script.findings.items[0]->count == 1);
}

TEST(a_program_names_itself)
{
	script.comm = "cat";
	fails(ENOENT, "stat;'/usr/local/bin/cat';0x1");
	says("cat: unknown option\n");
	says("Try 'cat --help'.\n");
	EXPECT_TEXT(shown(0), "");
}

TEST(a_traceback)
{
	starts_up();
	fails(ENOENT, "openat;AT_FDCWD;'conf';O_RDONLY|O_CLOEXEC");
	says("Traceback (most recent call last):\n  File \"<string>\", line 1, in <module>\n");
	fails(ENOENT, "openat;AT_FDCWD;'<string>';O_RDONLY|O_CLOEXEC");
	fails(ENOENT, "openat;AT_FDCWD;'/usr/lib/python3.11/<string>';O_RDONLY|O_CLOEXEC");
	says("  File \"<string>\", line 1, in f\n");
	says("FileNotFoundError: [Errno 2] No such file or directory: 'conf'\n");
	EXPECT_TEXT(shown(1), "openat conf");
}

TEST(a_command_that_was_never_found)
{
	fails(ENOENT, "stat;'/usr/bin/nosuch';0x1");
	fails(ENOENT, "stat;'/bin/nosuch';0x1");
	says("sh: 1: nosuch: not found\n");
	EXPECT_TEXT(shown(0), "stat /bin/nosuch");
}

static void misses_a_library(void)
{
	fails(ENOENT, "openat;AT_FDCWD;'/lib/libno.so.1';O_RDONLY|O_CLOEXEC");
	fails(ENOENT, "openat;AT_FDCWD;'/usr/lib/libno.so.1';O_RDONLY|O_CLOEXEC");
	fails(ENOENT, "newfstatat;AT_FDCWD;'/usr/lib';0x1;0");
}

TEST(a_library_that_was_never_found)
{
	misses_a_library();
	says("prog: libno.so.1: cannot open shared object file: No such file or directory\n");
	EXPECT_TEXT(shown(1), "openat /usr/lib/libno.so.1");
}

TEST(the_same_without_the_standard_error)
{
	misses_a_library();
	EXPECT_TEXT(shown(127), "openat /usr/lib/libno.so.1");
}

TEST(realpath_has_the_same_errno_and_path)
{
	fails(EINVAL, "ioctl;4</dev/loop0>;LOOP_CONFIGURE;0x1");
	fails(EINVAL, "readlink;'/tmp/disk';0x1;1023");
	says("losetup: /tmp/disk: failed to set up loop device: Invalid argument\n");
	EXPECT_TEXT(shown(1), "ioctl /dev/loop0");
}

TEST(one_errno_text_begins_another)
{
	fails(ENXIO, "open;'a';O_WRONLY");
	fails(ENODEV, "mmap;NULL");
	says("No such device or address\n");
	EXPECT_TEXT(shown(1), "mmap, open a");
}

static const char *in_german(int error)
{
	return error == EBUSY ? "Es ist belegt" : NULL;
}

TEST(another_language)
{
	script.judge.translate = in_german;
	fails(EBUSY, "flock;3");
	fails(EPERM, "setuid;0");
	says("prog: Es ist belegt\n");
	EXPECT_TEXT(shown(1), "setuid, flock");
}

TEST(clean_up_and_a_shell_come_after)
{
	fails(EPERM, "mount;'none';'m';'tmpfs';0;NULL");
	says("mount: m: permission denied.\n");
	script.pid++;
	fails(EINVAL, "umount2;'m';0");
	says("umount: m: not mounted.\n");
	fails(ENOENT, "unlinkat;AT_FDCWD;'m/f';0");
	says("rm: cannot remove 'm/f': No such file or directory\n");
	fails(ECHILD, "wait4;-1;0x1;WNOHANG;NULL");
	EXPECT_TEXT(shown(1), "umount2 m, unlinkat m/f, mount tmpfs");
}

TEST(a_warning_is_not_the_culprit)
{
	fails(EPERM, "setpriority;0;0;-5");
	says("prog: warning: Operation not permitted\n");
	fails(EACCES, "open;'log';O_WRONLY");
	says("prog: log: Permission denied\n");
	script.calls += 1000;
	fails(EADDRINUSE, "bind;3");
	EXPECT_TEXT(shown(1), "setpriority, open log, bind");
}

TEST(netlink_gives_the_words)
{
	struct failure *failure = make_failure(EINVAL, "sendmsg;3");

	failure->kind = FAILURE_NETLINK;
	failure_add_logged(failure, netlink_words("mtu less than device minimum"));
	add_failure(failure);
	fails(EPERM, "setuid;0");
	says("Error: mtu less than device minimum.\n");
	EXPECT_TEXT(shown(2), "setuid, sendmsg");
}

TEST(silence_after_a_refusal)
{
	starts_up();
	fails(EINVAL, "bpf;BPF_MAP_CREATE");
	fails(EBADF, "close;-1");
	fails(ENOTTY, "ioctl;1;TCGETS;0x1");
	fails(ECHILD, "wait4;-1;0x1;WNOHANG;NULL");
	EXPECT_TEXT(shown(1), "bpf");
}

TEST(silence_after_what_looks_routine)
{
	starts_up();
	fails(ENODATA, "getxattr;'f';'user.x';NULL;0");
	fails(ENOENT, "openat;AT_FDCWD;'/usr/share/locale/en/LC_MESSAGES/libc.mo';O_RDONLY");
	fails(ECHILD, "wait4;-1;0x1;WNOHANG;NULL");
	EXPECT_TEXT(shown(1), "getxattr user.x");
	EXPECT(script.findings.items[0]->verdict.evidence.is_guess);
}

TEST(silence_long_after_a_refusal)
{
	fails(EPERM, "setrlimit;RLIMIT_NOFILE");
	script.calls += 1000;
	fails(ENOENT, "stat;'conf';0x1");
	EXPECT_TEXT(shown(1), "setrlimit, stat conf");
}

TEST(silence_just_after_a_refusal)
{
	fails(EPERM, "setrlimit;RLIMIT_NOFILE");
	fails(ENOENT, "stat;'conf';0x1");
	EXPECT_TEXT(shown(1), "stat conf, setrlimit");
}

TEST(another_reason_is_given)
{
	starts_up();
	says("ValueError: math domain error\n");
	EXPECT_TEXT(shown(1), "");
}

TEST(a_missing_loader_is_no_search)
{
	fails(ENOENT, "execve;'/usr/local/bin/prog';['prog'];0x1");
	walks(ENOENT, "/lib/ld-none.so", "ld-none.so");
	fails(ENOENT, "execve;'/usr/bin/prog';['prog'];0x1");
	fails(ENOENT, "execve;'/sbin/prog';['prog'];0x1");
	says("env: 'prog': No such file or directory\n");
	EXPECT_TEXT(shown(127), "execve /usr/bin/prog");
}

TEST(a_script_complains_early_and_goes_on)
{
	fails(ENOENT, "open;'plugin';O_RDONLY");
	says("prog: plugin: No such file or directory\n");
	for (script.pid = 200; script.pid < 250; script.pid++)
		starts_up();
	fails(EPERM, "setuid;0");
	EXPECT_TEXT(shown(1), "open plugin, setuid");
}

TEST(a_path_is_no_warning)
{
	fails(EACCES, "open;'/var/log/warning.log';O_WRONLY");
	says("prog: /var/log/warning.log: Permission denied\n");
	fails(EPERM, "setuid;0");
	EXPECT_TEXT(shown(1), "setuid, open /var/log/warning.log");
}

TEST(closing_a_socket_has_the_same_errno)
{
	fails(ENOTCONN, "setsockopt;3");
	fails(ENOTCONN, "getpeername;3");
	says("OSError: [Errno 107] Transport endpoint is not connected\n");
	EXPECT_TEXT(shown(1), "setsockopt");
}

TEST(ip_link_asks_first)
{
	struct failure *probe = make_failure(ENODEV, "sendto;3;0x1;32");

	probe->kind = FAILURE_NETLINK;
	add_failure(probe);
	EXPECT_TEXT(shown(1), "");
}
