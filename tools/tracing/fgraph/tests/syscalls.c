// SPDX-License-Identifier: GPL-2.0
/*
 * From the syscall tracer's lines to those of fgraph trace.
 */
#include "../report/syscalls.h"
#include "tests.h"

static struct syscall_text text = { .command_pid = 7 };
static struct text out;

static void kernel_says(const char *comm, int pid, u64 micros, const char *call)
{
	char *raw = format("%16s-%-7d [001] %5llu.%06llu: %s", comm, pid, micros / 1000000,
			   micros % 1000000, call);
	struct syscall_line line;

	text.out = text.out ?: text_open(&out);
	EXPECT(syscall_line_read(&line, raw));
	syscall_text_add(&text, &line);
	free(raw);
}

static void expect_output(const char *want)
{
	char *got;

	syscall_text_release(&text);
	got = text_close(&out);
	EXPECT_TEXT(got, want);
	free(got);
}

TEST(results_are_straces)
{
	static const char want[] =
		"close(9)                                = -1 EBADF (Bad file descriptor) <0.000001> at fs/file.c:1  a = b <c>\n"
		"pause()                                 = ? ERESTARTNOHAND (To be restarted if no handler) <2.000000>\n"
		"ioctl(3, X, 0)                          = -1 ENOTSUPP <0.000003>\n"
		"exit_group(0)                           = ?\n";

	text.with_durations = true;
	kernel_says("sh", 7, 10, "close(9) = -9 EBADF <1.500 us> at fs/file.c:1  a = b <c>");
	kernel_says("sh", 7, 20, "pause() = -514 ERESTARTNOHAND <2000000.000 us>");
	kernel_says("sh", 7, 30, "ioctl(3, X, 0) = -524 ENOTSUPP <3.000 us>");
	kernel_says("sh", 7, 40, "exit_group(0) = ?");
	expect_output(want);
}

TEST(a_program_cannot_forge_a_result)
{
	text.pids = PID_BRACKETED;
	kernel_says("a-1 [0] 1.0: \377", 7, 10,
		    "write(1</a) = -1 \\\"b>, \"\\\") = -2 <1.000 us>\", 5) = 5 <1.000 us>");
	expect_output("[pid     7] write(1</a) = -1 \\\"b>, \"\\\") = -2 <1.000 us>\", 5) = 5\n");
}

TEST(halves_are_joined_unless_a_line_is_between)
{
	kernel_says("sh", 7, 10, "read(0,  <unfinished ...>");
	kernel_says("sh", 7, 5010, "<... read resumed>\"x\", 1) = 1 <5000.000 us>");
	kernel_says("sh", 7, 6000, "fsync(3) <unfinished ...>");
	kernel_says("cat", 8, 6010, "sync() <unfinished ...>");
	kernel_says("sh", 7, 6020, "<... fsync resumed> = 0 <20.000 us>");
	expect_output("read(0, \"x\", 1)                         = 1\n"
		      "fsync(3) <unfinished ...>\n"
		      "[pid     8] sync() <unfinished ...>\n"
		      "[pid     7] <... fsync resumed>         = 0\n");
}

TEST(halves_of_two_calls_are_not_joined)
{
	kernel_says("sh", 7, 10, "fsync(3) <unfinished ...>");
	kernel_says("sh", 7, 9000, "<... fsync resumed> = 0 <20.000 us>");
	kernel_says("sh", 7, 9010, "fsync(4) <unfinished ...>");
	syscall_text_add_loss(&text, 1, 12);
	kernel_says("sh", 7, 9030, "<... fsync resumed> = 0 <20.000 us>");
	expect_output("fsync(3) <unfinished ...>\n"
		      "<... fsync resumed>                     = 0\n"
		      "fsync(4) <unfinished ...>\n"
		      "--- lost 12 records of CPU 1 ---\n"
		      "<... fsync resumed>                     = 0\n");
}

TEST(a_failure_is_timed_by_its_start)
{
	text.times = TIME_EPOCH;
	text.stamps_at_return = true;
	text.epoch = 1000 * 1000000000ULL;
	kernel_says("sh", 7, 3000005, "fsync(3) = -5 EIO <2000000.000 us>");
	expect_output("1001.000005 fsync(3)                    = -1 EIO (Input/output error)\n");
}
