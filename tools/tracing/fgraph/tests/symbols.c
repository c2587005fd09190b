// SPDX-License-Identifier: GPL-2.0
/*
 * Which of the symbols in kallsyms name a function.
 */
#include "tests.h"

static struct trace trace;

static const char *name_at(u64 address)
{
	return trace_function(&trace, address)->name;
}

TEST(labels_name_no_function)
{
	trace_set_symbols(&trace, format("%s",
					 "1000 t $x\t[m]\n1000 t on_arm64\t[m]\n1040 t $d\t[m]\n"
					 "2000 t $xrv64i2p1_m2p0\t[m]\n2000 t on_riscv\t[m]\n"
					 "2002 t .LPFE2\t[m]\n2010 t .L0 \t[m]\n"
					 "2020 t L0\1\t[m]\n"));
	EXPECT_TEXT(name_at(0x1004), "on_arm64");
	EXPECT_TEXT(name_at(0x1044), "on_arm64");
	EXPECT_TEXT(name_at(0x2000), "on_riscv");
	EXPECT_TEXT(name_at(0x2002), "on_riscv");
	EXPECT_TEXT(name_at(0x2024), "on_riscv");
}

TEST(old_recording_names_no_neighbour)
{
	trace_set_symbols(&trace,
			  format("1000 t neighbour\n1040 t $x\t[m]\n3000 t " END_OF_SYMBOLS "\n"));
	EXPECT_TEXT(name_at(0x1044), "$x");
}
