// SPDX-License-Identifier: GPL-2.0
/*
 * From a record's bytes, and the notes before it, to the rows of a finding.
 */
#include "tests.h"

static struct trace trace = {
	.name = "a test", .long_size = 8, .layout.retval = { 0, 8 },
	.big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
};

static struct finding_style style = { .trace = &trace, .has_sites = true };

static struct {
	u64	common, start, duration;
	u32	calls;
	__u16	error, kind, flags;
	u32	size;
	u8	data[1024];
} __attribute((packed)) entry;

static void add_item(__u16 type, const void *bytes, __u16 size)
{
	memcpy(entry.data + entry.size, &(struct failure_item){ type, size },
	       sizeof(struct failure_item));
	entry.size += sizeof(struct failure_item);
	memcpy(entry.data + entry.size, bytes, size);
	entry.size += size;
}

/* @strings has '|' for each zero. */
static void add_check(u32 line, u8 outcome, const char *strings)
{
	char bytes[256];
	size_t size = sizeof(struct failure_check);

	memcpy(bytes, &(struct failure_check){ line, outcome }, size);
	for (; *strings; strings++)
		bytes[size++] = *strings == '|' ? '\0' : *strings;
	add_item(FAILURE_ITEM_CHECK, bytes, size);
}

#define FIELD(name, offset, size) \
	"\tfield:" name ";\toffset:" #offset ";\tsize:" #size ";\tsigned:0;\n"

static void begin_entry(void)
{
	static const u64 chain[] = { 0x1004, 0x2900 };
	static const struct failure_leaf calls[] = {
		{ 0x3004, 0 }, { 0x4004, 0xffff888000001000 }, { 0x5004, 0 },
	};

	trace_set_symbols(&trace, format("1000 T sys_a\n2000 t a.isra.0\n3000 T may_a\n%s",
					 "4000 T find_a\n5000 T kfree\n"));
	trace_add_format(&trace, "name: failure\nID: 9\nformat:\n"
			 FIELD("u16 common_type", 0, 2) "\n"
			 FIELD("u64 start", 8, 8) FIELD("u64 duration", 16, 8)
			 FIELD("u32 calls", 24, 4) FIELD("u16 error", 28, 2)
			 FIELD("u16 kind", 30, 2) FIELD("u16 flags", 32, 2)
			 FIELD("u32 size", 34, 4) FIELD("u8 data[]", 38, 0)
			 "\nprint fmt: \"%u\", REC->size\n");
	entry.error = EINVAL;
	add_item(FAILURE_ITEM_COMM, "a\033b", 3);
	add_item(FAILURE_ITEM_NAME, "mount", 5);
	add_item(FAILURE_ITEM_ARG, "\"x\"", 3);
	add_item(FAILURE_ITEM_ARG, "0", 1);
	add_item(999, "of a later kernel", 17);
	add_item(FAILURE_ITEM_CALLS, calls, sizeof(calls));
	add_item(FAILURE_ITEM_CHAIN, chain, sizeof(chain));
}

static struct failure *read_entry(void)
{
	return failure_read(&trace, &(struct record){
		.data = (const u8 *)&entry, .size = sizeof(entry), .pid = 7
	});
}

static const char *printed(struct failure *failure,
			   void (*print)(const struct finding_style *, const struct finding *))
{
	static char *bytes;
	struct text text;

	style.out = text_open(&text);
	print(&style, &(struct finding){
		.verdict.failure = failure, .count = 1
	});
	failure_put(failure);
	free(bytes);
	bytes = text_close(&text);
	return bytes;
}

#define HEAD	"a\\x1bb-7: mount(\"x\", 0) = -22 EINVAL"
#define CHAIN	"  chain   sys_a > a.isra.0\n  origin  a.isra.0\n"

TEST(check_rows)
{
	begin_entry();
	add_check(1, FAILURE_OUTCOME_TRUE, "f.c|a|!type||get_type|");
	add_check(2, FAILURE_OUTCOME_TRUE, "f.c|b|!may(x)|mm && y|may|");
	add_check(3, FAILURE_OUTCOME_FALSE, "g.c|c|raised(cap)|||");
	add_check(4, FAILURE_OUTCOME_LOOP_END, "g.c|a|for (;;)|||");
	EXPECT_TEXT(printed(read_entry(), finding_print),
		    HEAD "\n" CHAIN
		    "  check   f.c:1  !type  (from get_type())\n"
		    "  check   f.c:2  !may(x)  (given mm && y)  in b()\n"
		    "  check   g.c:3  raised(cap) is false  in c()\n"
		    "  check   g.c:4  for (;;) ran to its end\n");
}

TEST(without_a_check)
{
	begin_entry();
	entry.kind = FAILURE_NETLINK;
	EXPECT_TEXT(printed(read_entry(), finding_print),
		    HEAD " (in the netlink reply)\n" CHAIN
		    "  calls   may_a() = 0\n"
		    "  check   not known: no error site gave this errno\n");
	style.has_sites = false;
	EXPECT(!strstr(printed(read_entry(), finding_print), "check"));
}

TEST(doubts_come_before_the_check)
{
	begin_entry();
	entry.flags = FAILURE_UNSURE | FAILURE_FROM_FIELD;
	add_check(1, FAILURE_OUTCOME_NONE, "f.c|a|default:|||");
	EXPECT(ends_with(printed(read_entry(), finding_print),
			 "  calls   may_a() = 0\n"
			 "  note    another task or an interrupt made this check, and left the error behind\n"
			 "  note    an earlier check gave the same errno, so this may be the wrong one\n"
			 "  check   f.c:1  default:\n"));
}

TEST(json_keeps_all)
{
	const char *json;

	begin_entry();
	add_check(3, FAILURE_OUTCOME_FALSE, "g.c|c|x == \"y\"|||");
	json = printed(read_entry(), finding_print_json);
	EXPECT(strstr(json, "{\"function\": \"find_a\", \"result\": \"0xffff888000001000\"}"));
	EXPECT(strstr(json, "\"name\": \"mount\", \"args\": [\"\\\"x\\\"\", \"0\"]"));
	EXPECT(strstr(json, "\"line\": 3, \"function\": \"c\", \"text\": \"x == \\\"y\\\"\", "));
	EXPECT(strstr(json, "\"outcome\": \"false\", \"given\": null, \"from\": null, "));
}

TEST(values_follow_their_check_and_facts_come_last)
{
	begin_entry();
	add_item(FAILURE_ITEM_FACT, "limit\0RLIMIT_NOFILE = 9\n", 24);
	add_check(1, FAILURE_OUTCOME_TRUE, "f.c|a|fd >= end|||");
	add_item(FAILURE_ITEM_VALUES, "fd = 9, end = 9", 15);
	add_check(2, FAILURE_OUTCOME_TRUE, "f.c|a|full|||");
	EXPECT(ends_with(printed(read_entry(), finding_print),
			 "  check   f.c:1  fd >= end\n  values  fd = 9, end = 9\n"
			 "  check   f.c:2  full\n  limit   RLIMIT_NOFILE = 9\\x0a\n"));
	EXPECT(strstr(printed(read_entry(), finding_print_json),
		      "\"facts\": [{\"label\": \"limit\", \"text\": \"RLIMIT_NOFILE = 9"));
}

TEST(a_missing_file_has_two_lines)
{
	struct failure *failure;

	walks(ENOENT, "/a/b", "a");
	failure = make_failure(ENOENT, "chdir;'/a/b'");
	context_apply(&script.context, failure);
	EXPECT_TEXT(printed(failure, finding_print),
		    "prog-100: chdir(\"/a/b\") = -2 ENOENT\n  path    \"/a\" was not found\n");
}

TEST(a_death_has_a_title)
{
	begin_entry();
	entry.size = 0;
	entry.error = 0;
	entry.kind = FAILURE_DEATH;
	add_item(FAILURE_ITEM_COMM, "w", 1);
	add_item(FAILURE_ITEM_TITLE, "killed by SIGKILL", 17);
	add_item(FAILURE_ITEM_FACT, "by\0sh-5", 7);
	EXPECT_TEXT(printed(read_entry(), finding_print),
		    "w-7: killed by SIGKILL\n  by      sh-5\n");
}

TEST(a_record_of_a_later_kernel)
{
	begin_entry();
	entry.kind = 99;
	EXPECT(!read_entry());
}

static const char *path_row(int error, const char *call)
{
	struct failure *failure = make_failure(error, call);
	static char *words;

	context_apply(&script.context, failure);
	free(words);
	words = walk_words(failure);
	failure_put(failure);
	script.time += 1000;
	return words;
}

TEST(path_rows)
{
	walks(ENOENT, "/a/b/c", "b");
	EXPECT_TEXT(path_row(ENOENT, "chdir;'/a/b/c'"), "\"/a/b\" was not found");
	walks(EACCES, "/a/b/c", "a");
	EXPECT_TEXT(path_row(EACCES, "chdir;'/a/b/c'"), "\"/a\" may not be searched");
	walks(ENOTDIR, "a\"\n/c", "a\"\n");
	EXPECT_TEXT(path_row(ENOTDIR, "chdir;'a\\'\\n/c'"), "\"a\"\\x0a\" is not a directory");
	walks(ENOENT, "/bin/sh\r", "sh\r");
	EXPECT_TEXT(path_row(ENOENT, "execve;'./x';['./x'];0x1"),
		    "the kernel opened \"/bin/sh\\x0d\" as the loader or interpreter: it was not found");
	walks(ENOENT, "/l/m", "l");
	EXPECT_TEXT(path_row(ENOENT, "mount;'o';'m';'overlay';0;'lowerdir=/l/m'"),
		    "\"/l\" was not found");
}

TEST(path_rows_that_say_nothing)
{
	walks(ENOENT, "/a", "a");
	EXPECT(!path_row(ENOENT, "chdir;'/a'"));
	walks(ENOENT, "/a/b", "a");
	EXPECT(!path_row(EPERM, "chroot;'/a/b'"));
	/* That walk was in the call before. */
	EXPECT(!path_row(ENOENT, "chroot;'/a/b'"));
}

TEST(logged_rows)
{
	struct failure *failure = make_failure(EINVAL, "mount");

	failure_add_logged(failure, format("bad option: size, giving up"));
	failure_add_logged(failure, format("second line"));
	failure_add_logged(failure, format("second line"));
	EXPECT(strstr(printed(failure, finding_print),
		      "unknown\n  logged  bad option: size, giving up\n          second line\n"
		      "  check"));
}
