// SPDX-License-Identifier: GPL-2.0
/*
 * From the syscall tracer's lines to those of fgraph trace.
 */
#include "../report/syscalls.h"
#include "tests.h"

static struct syscall_text text = { .command_pid = 7 };
static struct text out;
static struct map pieces;

static void print_line(const struct syscall_line *line)
{
	syscall_text_add(&text, line);
}

static struct syscall_filter filter = { .pass = print_line };

static void kernel_says(const char *comm, int pid, u64 micros, const char *call)
{
	char *raw = format("%16s-%-7d [001] %5llu.%06llu: %s", comm, pid, micros / 1000000,
			   micros % 1000000, call);
	struct syscall_line line;
	char *args;

	text.out = text.out ?: text_open(&out);
	EXPECT(syscall_line_read(&line, raw));
	args = syscall_pieces_take(&pieces, &line);
	if (line.kind != SYSCALL_LINE_PIECE)
		syscall_filter_add(&filter, &line);
	free(args);
	free(raw);
}

static void expect_output(const char *want)
{
	char *got;

	syscall_filter_end(&filter);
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

TEST(a_repeat_fills_in_what_was_unreadable)
{
	kernel_says("sh", 7, 10, "execve(\"/bin/sh\", 0xf220, 0xf240) <unfinished ...>");
	kernel_says("sh", 7, 20,
		    "<... execve resumed> (\"/bin/sh\", [\"]\", \"b\"...], 0xf240) <unfinished ...>");
	kernel_says("sh", 7, 30, "<... execve resumed> = 0 <20.000 us>");
	kernel_says("sh", 7, 40, "readlink(0x4010,  <unfinished ...>");
	kernel_says("sh", 7, 50, "<... readlink resumed> (\"/a\"..., \"b\", 9) = 1 <10.000 us>");
	expect_output("execve(\"/bin/sh\", [\"]\", \"b\"...], 0xf240) = 0\n"
		      "readlink(\"/a\"..., \"b\", 9)               = 1\n");
}

TEST(a_repeat_that_has_changed_is_shown_beside_the_first)
{
	kernel_says("sh", 7, 10, "link(0x4010, \"old\") <unfinished ...>");
	kernel_says("sh", 7, 20, "<... link resumed> (\"a\", \"new\") = 0 <10.000 us>");
	kernel_says("sh", 7, 30, "chdir(\"0x1\") <unfinished ...>");
	kernel_says("sh", 7, 40, "<... chdir resumed> (\"[]\") = 0 <10.000 us>");
	expect_output("link(0x4010, \"old\") <unfinished ...>\n"
		      "<... link resumed> (\"a\", \"new\")         = 0\n"
		      "chdir(\"0x1\") <unfinished ...>\n"
		      "<... chdir resumed> (\"[]\")              = 0\n");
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

TEST(a_signal_follows_the_call_that_it_came_in)
{
	text.with_intervals = true;
	kernel_says("sh", 7, 10, "write(1, \"x\", 1) <unfinished ...>");
	kernel_says("sh", 7, 15, "--- SIGPIPE {si_signo=SIGPIPE} ---");
	kernel_says("sh", 7, 20, "<... write resumed> = -32 EPIPE <10.000 us>");
	kernel_says("sh", 7, 2000020, "+++ exited with 1 +++");
	expect_output("     0.000000 write(1, \"x\", 1)          = -1 EPIPE (Broken pipe)\n"
		      "     0.000005 --- SIGPIPE {si_signo=SIGPIPE} ---\n"
		      "     2.000005 +++ exited with 1 +++\n");
}

TEST(pieces_go_into_their_own_call)
{
	text.pids = PID_BARE;
	kernel_says("sh", 7, 10, "<buffer 0, part 0> \"ab\\\"\"...");
	kernel_says("sh", 7, 10, "<buffer 0, part 1> \"cd\"");
	kernel_says("sh", 7, 10, "<buffer 2, part 0> \"ef\"...");
	kernel_says("sh", 7, 10, "<buffer 2, part 2> \"after a gap\"");
	kernel_says("cat", 8, 11, "write(1, \"\"..., 99) = 99 <1.000 us>");
	kernel_says("sh", 7, 12, "f(\"\\\"\\\"...\", \"\"..., \"\"..., \"\"...) = 0 <1.000 us>");
	expect_output("8     write(1, \"\"..., 99)               = 99\n"
		      "7     f(\"\\\"\\\"...\", \"ab\\\"cd\", \"\"..., \"ef\"...) = 0\n");
}

TEST(a_status_is_known_only_by_the_second_half)
{
	text.pids = PID_BARE;
	filter.hidden_statuses = STATUS_FAILED | STATUS_UNFINISHED;
	kernel_says("sh", 7, 10, "fsync(3) <unfinished ...>");
	kernel_says("sh", 8, 11, "fsync(4) <unfinished ...>");
	kernel_says("sh", 9, 12, "fsync(5) <unfinished ...>");
	kernel_says("sh", 8, 21, "<... fsync resumed> = -5 EIO <10.000 us>");
	kernel_says("sh", 7, 30, "<... fsync resumed> = 0 <20.000 us>");
	kernel_says("sh", 7, 40, "exit_group(0) = ?");
	expect_output("7     fsync(3)                          = 0\n"
		      "9     fsync(5) <unfinished ...>\n");
}

TEST(a_path_is_not_looked_for_in_data)
{
	strings_add(&filter.paths, format("/a>b"));
	filter.hides_fd_paths = true;
	kernel_says("sh", 7, 10, "write(1</dev/null>, \"/a>b\", 4) = 4 <1.000 us>");
	kernel_says("sh", 7, 11, "execve(\"/sh\", [\"/a>b\"], 0x1) = 0 <1.000 us>");
	kernel_says("sh", 7, 12, "readlink(\"/l\", \"/a>b\", 9) = 4 <1.000 us>");
	kernel_says("sh", 7, 13, "open(\"/a>bc\", O_RDONLY) = 3</a\\76bc> <1.000 us>");
	kernel_says("sh", 7, 14, "rename(\"/x\", \"/a>b\") = 0 <1.000 us>");
	kernel_says("sh", 7, 15, "read(4</a\\76b>,  <unfinished ...>");
	kernel_says("sh", 7, 16, "<... read resumed>\"1<x>\", 4) = 4 <1.000 us>");
	expect_output("rename(\"/x\", \"/a>b\")                    = 0\n"
		      "read(4, \"1<x>\", 4)                      = 4\n");
}
