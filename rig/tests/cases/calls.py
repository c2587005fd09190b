# SPDX-License-Identifier: GPL-2.0
"""System calls on x86-64, for the cases that no packaged program can make."""

import ctypes
import os
import socket
import struct
import time

NUMBERS = {
    "mmap": 9, "ftruncate": 77, "fcntl": 72, "mlock": 149, "umount2": 166, "io_setup": 206,
    "io_getevents": 208, "io_submit": 209, "epoll_ctl": 233, "inotify_add_watch": 254,
    "epoll_create1": 291, "inotify_init1": 294, "bpf": 321, "io_uring_setup": 425,
    "io_uring_enter": 426, "fsopen": 430, "fsconfig": 431, "landlock_create_ruleset": 444,
    "landlock_restrict_self": 446, "read": 0, "ioctl": 16,
    "add_key": 248, "futex": 202, "timer_create": 222, "unshare": 272, "setns": 308, "userfaultfd": 323,
    "shmget": 29, "semget": 64, "msgget": 68, "msgsnd": 69, "ptrace": 101, "prctl": 157,
    "mount": 165, "pivot_root": 155, "mq_open": 240, "perf_event_open": 298, "io_uring_register": 427,
}  # fmt: skip

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long


def call(name, *args):
    """Make a system call. If it fails, complain and exit, as a C program would."""
    args = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    result = _libc.syscall(NUMBERS[name], *args)
    if result == -1:
        fail(name, ctypes.get_errno())
    return result


def fail(what, error):
    raise SystemExit(f"{what}: {os.strerror(error)}")


def timed(function, *args):
    """Call it, and write to ./took how many milliseconds that took, rounded up."""
    start = time.monotonic()
    function(*args)
    took = time.monotonic() - start
    with open("took", "w") as file:
        print(int(took * 1000) + 1, file=file)


def put(path, text):
    with open(path, "w") as file:
        file.write(text)


def memory(content):
    """The address of new, page-aligned memory that has this content."""
    address = call("mmap", 0, len(content), 3, 0x22, -1, 0)
    ctypes.memmove(address, content, len(content))
    return address


def bpf(command, layout, *fields):
    attr = struct.pack(layout, *fields)
    return call("bpf", command, attr, len(attr))


def refuse_call(number, error):
    """Install a seccomp filter that answers this call with this errno."""
    steps = [(0x20, 0, 0, 0), (0x15, 0, 1, number), (6, 0, 0, 0x50000 | error), (6, 0, 0, 0x7FFF0000)]
    program = memory(b"".join(struct.pack("HBBI", *step) for step in steps))
    call("prctl", 22, 2, struct.pack("HQ", len(steps), program))


def refuse_in_cgroup(cgroup, kind, attach_type, name):
    """Attach a BPF program of this kind and name that refuses everything."""
    steps = memory(struct.pack("BBhiBBhi", 0xB7, 0, 0, 0, 0x95, 0, 0, 0))
    program = bpf(5, "IIQQ24x16sII", kind, 2, steps, memory(b"GPL"), name, 0, attach_type)
    bpf(8, "III", os.open(cgroup, os.O_RDONLY), program, attach_type)


def aio_read(fd, size, offset):
    """Read through AIO, and fail if the completion has an error."""
    context, event = ctypes.c_ulong(), ctypes.create_string_buffer(32)
    call("io_setup", 1, ctypes.byref(context))
    iocb = memory(struct.pack("20xIQQq16x", fd, memory(bytes(size)), size, offset))
    call("io_submit", context, 1, struct.pack("Q", iocb))
    call("io_getevents", context, 1, 1, event, 0)
    (result,) = struct.unpack_from("q", event, 16)
    if result < 0:
        fail("AIO read", -result)


def io_uring_read(fd, size, flags=0):
    """Read through io_uring, with these IOSQE flags, and fail if the completion has an error."""
    params = ctypes.create_string_buffer(120)
    ring = call("io_uring_setup", 1, params)
    sq_tail, cqes = (struct.unpack_from("I", params, at)[0] for at in (44, 100))
    rings = call("mmap", 0, 4096, 3, 1, ring, 0)
    sqes = call("mmap", 0, 64, 3, 1, ring, 0x10000000)
    sqe = struct.pack("BBHiQQI", 22, flags, 0, fd, 0, memory(bytes(size)), size)
    ctypes.memmove(sqes, sqe, len(sqe))
    ctypes.c_uint.from_address(rings + sq_tail).value = 1
    call("io_uring_enter", ring, 1, 1, 1, 0, 0)
    result = ctypes.c_int.from_address(rings + cqes + 8).value
    if result < 0:
        fail("io_uring read", -result)


def start_idle_threads(count):
    """They only pause, and so need no more of a stack or of the C library."""
    size, pause, like_a_thread = 256, 34, 0x10F00
    stacks = memory(bytes(size * count))
    for number in range(count):
        stack = ctypes.c_void_p(stacks + size * number + size // 2)
        if _libc.clone(_libc.syscall, stack, like_a_thread, ctypes.c_long(pause)) == -1:
            fail("clone", ctypes.get_errno())


def udp_socket(address="", port=0):
    udp = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind((address, port))
    return udp


def wait_for_file(path):
    while not os.path.exists(path):
        time.sleep(0.05)


def set_legacy_iptables(verdicts):
    """Give the filter table a chain "screen", which INPUT jumps to. It has a rule for each pair of
    a protocol and a target in verdicts."""

    def entry(target, data, protocol=0):
        data += bytes(-len(data) % 8)
        size = 32 + len(data)
        return struct.pack("80xH6xHH20xH30s", protocol, 112, 112 + size, size, target) + data

    def standard(verdict, protocol=0):
        return entry(b"", struct.pack("i", verdict), protocol)

    def rule(protocol, target):
        if target == "DROP":
            return standard(-1, protocol)
        return entry(b"REJECT", struct.pack("i", 3), protocol)

    accept, head = standard(-2), entry(b"ERROR", b"screen".ljust(30, b"\0"))
    step = len(accept)
    entries = [standard(4 * step + len(head)), accept, accept, accept, head]
    entries += [rule(*pair) for pair in verdicts]
    entries += [standard(-5), entry(b"ERROR", b"ERROR".ljust(30, b"\0"))]
    blob = b"".join(entries)
    starts, ends = (0, 0, 2 * step, 3 * step, 0), (0, step, 2 * step, 3 * step, 0)
    header = struct.pack(
        "32s14IQ", b"filter", 0xE, len(entries), len(blob), *starts, *ends, 4, memory(bytes(64))
    )
    raw = socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_RAW)
    raw.setsockopt(socket.IPPROTO_IP, 64, header + blob)
