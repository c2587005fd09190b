# SPDX-License-Identifier: GPL-2.0
"""Make each check in kernel/trace/fgraph/explain/settings_table.c fail, and list in ./wanted
what the answer has to say of it; wide/report-*.case have the checks that need more set-up.
Each runs in a child, so that its limits and its user go with it."""

import _socket as socket
import _thread
import ctypes
import fcntl
import os
import resource
import signal
import struct
import time

from calls import call, put, refuse_call, udp_socket

USER = 4321
wanted = []


def expect(fact, action, *, sysctl=None, rlimit=None, user=False):
    """The sysctl is (name, value), and the rlimit (name, soft limit)."""
    wanted.append(fact)
    if sysctl:
        path = "/proc/sys/" + sysctl[0].replace(".", "/")
        before = os.open(path, os.O_RDWR)
        old = os.read(before, 99)
    pid = os.fork()
    if not pid:
        try:
            if sysctl:
                put(path, str(sysctl[1]))
            if rlimit:
                resource.setrlimit(getattr(resource, "RLIMIT_" + rlimit[0]), (rlimit[1],) * 2)
            if user:
                os.setgid(USER)
                os.setuid(USER)
            action()
        finally:
            os._exit(0)
    os.waitpid(pid, 0)
    if sysctl:
        os.pwrite(before, old, 0)
        os.close(before)


def by_sysctl(name, value, action, remark="", **how):
    expect(f"sysctl {name} = {value}{remark}", action, sysctl=(name, value), **how)


def by_rlimit(name, value, action, **how):
    expect(f"RLIMIT_{name} = {value}\\b", action, rlimit=(name, value), **how)


def new_file():
    return os.open(".", os.O_TMPFILE | os.O_RDWR)


def mmap(size, flags=0):
    return call("mmap", 0, size, 3, 0x22 | flags, -1, 0)


def pass_descriptors():
    pair = socket.socketpair()
    for _ in range(40):
        pair[0].sendmsg([b"x"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", 0))])


def watch_many():
    poll = call("epoll_create1", 0)
    for _ in range(3):
        call("epoll_ctl", poll, 1, os.pipe()[0], struct.pack("IQ", 1, 0))


def fork_many():
    for _ in range(400):
        if not os.fork():
            os._exit(0)


def register_buffer():
    ring = call("io_uring_setup", 1, ctypes.create_string_buffer(120))
    call("io_uring_register", ring, 0, struct.pack("QQ", mmap(1 << 17), 1 << 17), 1)


def open_queue(messages, size):
    call("mq_open", b"q", os.O_CREAT, 0o600, struct.pack("4q32x", 0, messages, size, 0))


def attach_to_sibling():
    call("prctl", 4, 1)
    ready = os.pipe()
    first = os.fork()
    if not first:
        time.sleep(600)
    if not os.fork():
        try:
            call("ptrace", 0x4206, first, 0, 0)
        finally:
            os.write(ready[1], b"x")
            os._exit(0)
    os.read(ready[0], 1)
    os.kill(first, signal.SIGKILL)


def count_events(pid, cpu, flags):
    call("perf_event_open", struct.pack("II32xQ16x", 1, 64, flags), pid, cpu, -1, 0)


def join_groups(on=(127, 0, 0, 1)):
    member = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    for n in range(3):
        member.setsockopt(0, socket.IP_ADD_MEMBERSHIP, bytes([239, 0, 0, n + 1, *on]))


def in_threads(*args):
    _thread.start_new_thread(time.sleep, (600,))
    call(*args)


def fork_after_init():
    call("unshare", 0x20000000)
    for _ in range(2):
        if not os.fork():
            os._exit(0)
        os.wait()


def as_mapped_root(action):
    call("unshare", 0x10020000)
    for name, text in ("setgroups", "deny"), ("uid_map", "0 0 1"), ("gid_map", "0 0 1"):
        put("/proc/self/" + name, text)
    action()


def pivot_to_directory(chroot):
    call("unshare", 0x20000)
    call("mount", b"t", b"sticky", b"tmpfs", 0, 0)
    os.mkdir("sticky/new")
    if chroot:
        os.chroot(".")
    call("pivot_root", b"sticky/new", b"sticky/new")


def with_flag(flag, action):
    """The flag is one of chattr's, on a file that has no name."""
    file = new_file()
    (flags,) = struct.unpack("i", fcntl.ioctl(file, 0x80086601, bytes(4)))
    fcntl.ioctl(file, 0x40086602, struct.pack("i", flags | flag))
    action(file)


def fill_backlog():
    listener = socket.socket(socket.AF_UNIX)
    listener.bind("\0full")
    listener.listen(0)
    for client in [socket.socket(socket.AF_UNIX, socket.SOCK_STREAM | socket.SOCK_NONBLOCK) for _ in "ab"]:
        client.connect("\0full")


def after(first, then):
    return lambda: (first(), then())


def repeat(times, action):
    return lambda: [action() for _ in range(times)]


signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
os.mkdir("sticky")
os.chmod("sticky", 0o1777)
put("sticky/file", "")
put("sticky/theirs", "")
os.chown("sticky/theirs", 1, 1)
os.symlink("file", "sticky/link")
os.lchown("sticky/link", 1, 1)

by_rlimit("NOFILE", 21, repeat(30, lambda: os.dup(0)))
by_rlimit("NOFILE", 22, lambda: call("fcntl", 0, 0, 50))
by_rlimit("NOFILE", 23, lambda: os.dup2(0, 50))
by_rlimit("NOFILE", 24, pass_descriptors, user=True)
by_sysctl("fs.file-max", 1, os.pipe, user=True)
by_sysctl("fs.nr_open", 4096, lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (9, 5000)))
by_rlimit("CORE", 25, lambda: resource.setrlimit(resource.RLIMIT_CORE, (26, 26)), user=True)
by_rlimit("FSIZE", 26, lambda: os.pwrite(new_file(), b"x", 99))
by_rlimit("FSIZE", 27, lambda: os.ftruncate(new_file(), 99))
by_sysctl("fs.aio-max-nr", 8, lambda: call("io_setup", 64, ctypes.byref(ctypes.c_ulong())))
by_sysctl("fs.epoll.max_user_watches", 1, watch_many, user=True)
by_sysctl("fs.pipe-max-size", 65536, lambda: call("fcntl", os.pipe()[0], 1031, 1 << 20), user=True)
by_sysctl("fs.pipe-user-pages-soft", 32, lambda: call("fcntl", os.pipe()[0], 1031, 1 << 20), user=True)
by_sysctl("fs.mount-max", 1, lambda: call("mount", b"t", b"sticky", b"tmpfs", 0, 0))
by_sysctl("fs.protected_regular", 1, lambda: os.open("sticky/theirs", os.O_CREAT))
by_sysctl("fs.protected_symlinks", 1, lambda: os.stat("sticky/link"))
by_sysctl("fs.protected_hardlinks", 1, lambda: os.link("sticky/file", "sticky/other"), user=True)
expect("directory is sticky", lambda: os.unlink("sticky/theirs"), user=True)
expect("none can be made", lambda: os.open("/sys/kernel/nothing", os.O_CREAT))
expect("attributes in user", lambda: os.setxattr("sticky/link", "user.a", b"", follow_symlinks=False))
expect("no controlling terminal", after(os.setsid, lambda: os.open("/dev/tty", os.O_RDONLY)))
expect("is immutable", lambda: with_flag(0x10, lambda file: os.fchmod(file, 0)))
expect("is append-only", lambda: with_flag(0x20, lambda file: os.ftruncate(file, 0)))
expect("swappiness takes whole numbers from 0 up to 200", lambda: put("/proc/sys/vm/swappiness", "999"))

expect("only on a file", lambda: call("mount", b"sticky/file", b"sticky", 0, 0x1000, 0))
expect("present root's mount", lambda: call("pivot_root", b"sticky", b"sticky"))
expect("new root is not a mount point", lambda: pivot_to_directory(chroot=False))
expect("caller's root is not a mount point", lambda: pivot_to_directory(chroot=True))
expect("path is not a mount point", lambda: call("umount2", b"sticky", 0))
expect("in a chroot", after(lambda: os.chroot("sticky"), lambda: call("unshare", 0x10000000)))
expect("maps only the user ids 0, and", lambda: as_mapped_root(lambda: os.setuid(5)))
expect("PR_SET_NO_NEW_PRIVS", lambda: refuse_call(999, 1), user=True)
expect("one thread .* has 2", lambda: in_threads("unshare", 0x10000000))
expect("CLONE_FS", lambda: in_threads("setns", os.open("/proc/self/ns/mnt", os.O_RDONLY), 0))
expect("PID namespace has ended", fork_after_init)
expect("setgroups is .deny", lambda: as_mapped_root(lambda: os.setgroups([0])))
expect("mounting sysfs", lambda: as_mapped_root(lambda: call("mount", b"s", b"/sys", b"sysfs", 0, 0)))

by_rlimit("SIGPENDING", 0, lambda: call("timer_create", 1, 0, mmap(4096)))
by_rlimit("NPROC", 1, os.fork, user=True)
by_sysctl("kernel.threads-max", 20, os.fork)
by_sysctl("kernel.pid_max", 301, fork_many)
by_rlimit("NICE", 2, lambda: os.setpriority(os.PRIO_PROCESS, 0, -5), user=True)
by_rlimit("RTPRIO", 0, lambda: os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1)), user=True)
expect("MAX_ARG_STRLEN", lambda: os.execv("/bin/true", ["x" * 200000]))
expect("may take 262144 bytes", lambda: os.execv("/bin/true", ["x" * 99999] * 3), rlimit=("STACK", 1 << 20))
expect("may take 131072 bytes", lambda: os.execv("/bin/true", ["x"] * 20000), rlimit=("STACK", 1 << 19))
by_sysctl("kernel.yama.ptrace_scope", 1, attach_to_sibling, user=True)
by_sysctl("kernel.unprivileged_bpf_disabled", 2,
          lambda: call("bpf", 0, struct.pack("4I", 2, 4, 4, 1), 16), user=True)  # fmt: skip
by_sysctl("kernel.perf_event_paranoid", 2, lambda: count_events(0, -1, 0), user=True)
by_sysctl("kernel.perf_event_paranoid", 1, lambda: count_events(-1, 0, 0), user=True)

by_rlimit("AS", 1 << 30, lambda: mmap(1 << 30))
by_rlimit("DATA", 1 << 29, lambda: mmap(1 << 29))
by_sysctl("vm.overcommit_memory", 0, lambda: mmap(1 << 44))
by_sysctl("vm.overcommit_memory", 2, lambda: mmap(1 << 44))
by_sysctl("vm.max_map_count", 300, repeat(400, lambda: call("mmap", 0, 4096, 3, 0x21, -1, 0)))
by_rlimit("MEMLOCK", 4096, lambda: call("mlock", mmap(1 << 16), 1 << 16), user=True)
by_rlimit("MEMLOCK", 65536, register_buffer, user=True)
by_rlimit("MEMLOCK", 0, lambda: call("mlock", mmap(4096), 4096), user=True)
by_rlimit("MEMLOCK", 8192, lambda: mmap(1 << 16, 0x2000), user=True)

by_sysctl("kernel.shmmax", 4096, lambda: call("shmget", 0, 8192, 0o600))
by_sysctl("kernel.shmall", 1, lambda: call("shmget", 0, 8192, 0o600))
by_sysctl("kernel.shmmni", 1, repeat(2, lambda: call("shmget", 0, 1, 0o600)))
by_sysctl("kernel.msgmax", 4, lambda: call("msgsnd", call("msgget", 0, 0o600), bytes([1] * 16), 8, 0))
by_sysctl("kernel.msgmni", 1, repeat(2, lambda: call("msgget", 0, 0o600)))
by_sysctl("kernel.sem", "2 90 9 9", lambda: call("semget", 0, 3, 0o600))
by_sysctl("kernel.sem", "9 2 9 9", lambda: call("semget", 0, 3, 0o600))
by_sysctl("kernel.sem", "9 90 9 1", repeat(2, lambda: call("semget", 0, 1, 0o600)))
by_sysctl("fs.mqueue.msg_max", 3, lambda: open_queue(4, 128), user=True)
by_sysctl("fs.mqueue.msgsize_max", 128, lambda: open_queue(1, 129), user=True)
by_sysctl("fs.mqueue.queues_max", 0, lambda: open_queue(1, 128), user=True)
by_rlimit("MSGQUEUE", 28, lambda: open_queue(1, 128), user=True)

by_sysctl("net.ipv4.ip_unprivileged_port_start", 99, lambda: socket.socket().bind(("", 80)), user=True)
by_sysctl("net.ipv4.ping_group_range", "5 6", lambda: socket.socket(2, socket.SOCK_DGRAM, 1))
by_sysctl("net.ipv4.igmp_max_memberships", 1, join_groups)
by_sysctl("net.core.somaxconn", 77, fill_backlog)
by_sysctl("net.ipv4.ip_nonlocal_bind", 0, lambda: udp_socket("10.1.1.1"))
by_sysctl("net.ipv6.ip_nonlocal_bind", 0, lambda: udp_socket("fd00::1"))
expect("route to the group", lambda: join_groups(on=(0, 0, 0, 0)))
expect("SO_SNDBUF", lambda: socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0].send(bytes(1 << 23)))
by_sysctl("kernel.pty.max", 0, os.openpty)

put("wanted", "\n".join(wanted) + "\n")
