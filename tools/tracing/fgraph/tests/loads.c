// SPDX-License-Identifier: GPL-2.0
/*
 * An address has the name that it had at the time of the record.
 */
#include "tests.h"

static struct trace trace;

static void load(const char *text)
{
	trace_read_load(&trace, format("%s", text));
	trace_sort_symbols(&trace);
}

static const char *name_at(u64 time, u64 address)
{
	trace.now = time;
	return trace_function(&trace, address)->name;
}

TEST(modules_take_turns)
{
	trace_set_symbols(&trace, format("ffffffff81000000 T vfs_read\n"
					 "ffffffffc0000000 t old_open\t[old]\n"
					 "ffffffffc0008000 t kept_open\t[kept]\n"));
	load("load 100 ffffffffc0000000 1000 ffffffffc0004000 1000 a\n"
	     "ffffffffc0000000 t a_open\t[a]\nffffffffc0004000 t a_init\t[a]\n");
	load("load 200 ffffffffc0004000 1000 0 0 b\nffffffffc0004100 t b_open\t[b]\n");

	EXPECT_TEXT(name_at(99, 0xffffffffc0000004), "old_open");
	EXPECT_TEXT(name_at(100, 0xffffffffc0000004), "a_open");
	EXPECT_TEXT(name_at(150, 0xffffffffc0004000), "a_init");
	EXPECT_TEXT(name_at(200, 0xffffffffc0004100), "b_open");
	EXPECT_TEXT(name_at(200, 0xffffffffc0004000), "0xffffffffc0004000");
	EXPECT_TEXT(name_at(200, 0xffffffffc0000004), "a_open");
	EXPECT_TEXT(name_at(200, 0xffffffffc0008000), "kept_open");
	EXPECT_TEXT(name_at(200, 0xffffffff81000000), "vfs_read");
}

TEST(after_a_lost_load_no_module_is_named)
{
	trace_set_symbols(&trace, format("c0100000 T vfs_read\nbf000000 t old_open\t[old]\n"));
	load("lost 100\n");
	load("load 200 bf000000 1000 0 0 a\nbf000000 t a_open\t[a]\n");

	EXPECT_TEXT(name_at(99, 0xbf000000), "old_open");
	EXPECT_TEXT(name_at(100, 0xbf000000), "0xbf000000");
	EXPECT_TEXT(name_at(100, 0xc0100000), "vfs_read");
	EXPECT_TEXT(name_at(200, 0xbf000000), "a_open");
}
