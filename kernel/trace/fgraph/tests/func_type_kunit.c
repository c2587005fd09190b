// SPDX-License-Identifier: GPL-2.0
/*
 * The rules for types, on functions of this file and on the kernel's own BTF.
 * Without BTF every value has to be raw, and under clang those of static functions.
 */
#include <kunit/test.h>
#include <linux/fgraph_compat.h>
#include <linux/kallsyms.h>
#include <linux/slab.h>

#include "../graph/graph.h"
#include "../entry/call_site.h"

#define TYPED		(IS_ENABLED(CONFIG_FUNCTION_GRAPH_TYPES) && !IS_ENABLED(CONFIG_CC_IS_CLANG))
#define IF_64(a, b)	(BITS_PER_LONG == 64 ? (a) : (b))

/* -22 as an int, under what an earlier value left in the upper half */
#define DIRTY_EINVAL	(0x1234ffffffeaULL & ULONG_MAX)
#define LONG_EINVAL	IF_64("0xffffffffffffffea", "0xffffffea")

enum kunit_colour { KUNIT_RED = 1, KUNIT_UNSET = -1 };

struct kunit_triple {
	long	member[3];
};

static long sink;

/* The bodies differ, or the compiler would merge them. */
#define MARKED(value) ({ WRITE_ONCE(sink, __LINE__); (value); })

static bool kunit_gives_bool(void)
{
	return MARKED(0);
}

static u8 kunit_gives_u8(void)
{
	return MARKED(0);
}

static s16 kunit_gives_s16(void)
{
	return MARKED(0);
}

static int kunit_gives_int(void)
{
	return MARKED(0);
}

static unsigned int kunit_gives_uint(void)
{
	return MARKED(0);
}

static ssize_t kunit_gives_long(void)
{
	return MARKED(0);
}

static unsigned long kunit_gives_ulong(void)
{
	return MARKED(0);
}

static loff_t kunit_gives_loff(void)
{
	return MARKED(0);
}

static enum kunit_colour kunit_gives_enum(void)
{
	return MARKED(0);
}

static struct file *kunit_gives_pointer(void)
{
	return MARKED(NULL);
}

static const char *kunit_gives_string(void)
{
	return MARKED(NULL);
}

static struct kunit_triple kunit_gives_struct(void)
{
	return MARKED((struct kunit_triple){ });
}

static void kunit_gives_void(void)
{
	WRITE_ONCE(sink, __LINE__);
}

/**
 * struct result_case - a return register
 * @func: that has returned it
 * @reg: its contents
 * @typed: the text with BTF; NULL for none
 * @error: what the call has failed with, with BTF
 * @raw: the text without
 */
struct result_case {
	void		*func;
	unsigned long	reg;
	const char	*typed;
	int		error;
	const char	*raw;
};

static const struct result_case result_cases[] = {
	{ kunit_gives_void, -22, NULL, 0, "-22 EINVAL" },
	{ kunit_gives_bool, 0xabcd01, "true", 0, "0xabcd01" },
	{ kunit_gives_bool, -256, "false", 0, "-256" },
	{ kunit_gives_u8, -22, "0xea", 0, "-22 EINVAL" },
	{ kunit_gives_s16, 0x5ffea, "-22 EINVAL", 0, "0x5ffea" },
	{ kunit_gives_int, 100, "100", 0, "0x64" },
	{ kunit_gives_int, 0xffffffea, "-22 EINVAL", -22, "-22 EINVAL" },
	{ kunit_gives_int, DIRTY_EINVAL, "-22 EINVAL", -22, IF_64("0x1234ffffffea", "-22 EINVAL") },
	{ kunit_gives_int, -4095, "-4095", -4095, "-4095" },
	{ kunit_gives_int, 0xfffff000, "-4096", 0, "0xfffff000" },
	{ kunit_gives_uint, 0xffffffea, "0xffffffea", 0, "-22 EINVAL" },
	{ kunit_gives_uint, 0, "0x0", 0, "0" },
	{ kunit_gives_long, -5, "-5 EIO", -5, "-5 EIO" },
	{ kunit_gives_long, 0xffffffea, IF_64("4294967274", "-22 EINVAL"), IF_64(0, -22),
	  "-22 EINVAL" },
	{ kunit_gives_ulong, -22, LONG_EINVAL, -22, "-22 EINVAL" },
	{ kunit_gives_loff, -29, "-29 ESPIPE", -29, "-29 ESPIPE" },
	{ kunit_gives_loff, 16, IF_64("16", "0x10"), 0, "0x10" },
	{ kunit_gives_enum, 1, "KUNIT_RED", 0, "0x1" },
	{ kunit_gives_enum, 0xffffffff, "KUNIT_UNSET", 0, "-1 EPERM" },
	{ kunit_gives_enum, 17, "17", 0, "0x11" },
	{ kunit_gives_pointer, 0, "NULL", 0, "0" },
	{ kunit_gives_pointer, -2, "-2 ENOENT", -2, "-2 ENOENT" },
	{ kunit_gives_pointer, 0xc0de, "0xc0de", 0, "0xc0de" },
	{ kunit_gives_string, -2, "-2 ENOENT", -2, "-2 ENOENT" },
	{ kunit_gives_struct, -22, "-22 EINVAL", -22, "-22 EINVAL" },
	{ kunit_gives_struct, 10, "0xa", 0, "0xa" },
};

static unsigned long site_of(struct kunit *test, void *func)
{
	void *code = dereference_kernel_function_descriptor(func);
	unsigned long site = ftrace_site_of((unsigned long)code);

	KUNIT_ASSERT_NE(test, site, 0);
	return site;
}

static struct func_type type_of(unsigned long site)
{
	struct func_type type;

	preempt_disable();
	type = func_type_of(site);
	preempt_enable();
	return type;
}

/* What has been printed since the last time. */
static const char *printed(struct kunit *test)
{
	struct trace_seq *s = test->priv;
	char *text = kunit_kzalloc(test, trace_seq_used(s) + 1, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, text);
	memcpy(text, s->buffer, trace_seq_used(s));
	trace_seq_init(s);
	return text;
}

static void results(struct kunit *test)
{
	const struct result_case *c;
	char expected[48];

	for (c = result_cases; c < result_cases + ARRAY_SIZE(result_cases); c++) {
		struct ftrace_graph_ret ret = { .func = site_of(test, c->func), .retval = c->reg };
		const char *text = TYPED ? c->typed : c->raw;

		snprintf(expected, sizeof(expected), text ? " /* = %s */" : "%.0s", text);
		trace_graph_print_retval(test->priv, &ret, TRACE_GRAPH_PRINT_RETVAL_TYPED, true);
		KUNIT_EXPECT_STREQ_MSG(test, printed(test), expected, "%ps", c->func);
		if (TYPED)
			KUNIT_EXPECT_EQ_MSG(test, value_error(type_of(ret.func).result, c->reg),
					    c->error, "%ps = %#lx", c->func, c->reg);
	}
}

static void kunit_takes_small(s8 small, bool flag, enum kunit_colour colour)
{
	WRITE_ONCE(sink, small + flag + colour);
}

static void kunit_takes_error(s8 err, long number)
{
	WRITE_ONCE(sink, err - number);
}

static void kunit_takes_wide(int first, s64 wide)
{
	WRITE_ONCE(sink, first + wide);
}

static void kunit_takes_big(void *first, struct kunit_triple big, int last)
{
	WRITE_ONCE(sink, (long)first + big.member[2] + last);
}

static struct kunit_triple kunit_takes_hidden(int first)
{
	return (struct kunit_triple){ { first } };
}

/* The call's text, if the registers hold @regs. */
static const char *call_text(struct kunit *test, void *func, const unsigned long *regs)
{
	unsigned long site = site_of(test, func);
	union graph_detail_buffer detail = { };

	detail.head.size = sizeof(detail);
	detail.head.calltime = 1;
	detail.head.nr_regs = type_of(site).nr_regs;
	memcpy(detail.bytes + sizeof(detail.head), regs, 4 * sizeof(*regs));

	trace_graph_print_args(test->priv, site, &detail.head);
	return printed(test);
}

static void arguments(struct kunit *test)
{
	static const unsigned long regs[] = { 0x1fe, 0x300, 1, 2 };
	const char *wide = IF_64("(first=510, wide=768)", "(first=510, wide=4294968064)");
	const char *hidden = "(...)";

	if (!TYPED) {
		KUNIT_EXPECT_STREQ(test, call_text(test, kunit_takes_small, regs), "()");
		return;
	}

	if (IS_ENABLED(CONFIG_AEABI))
		wide = "(first=510, wide=8589934593)";

	KUNIT_EXPECT_STREQ(test, call_text(test, kunit_takes_small, regs),
			   "(small=-2, flag=false, colour=KUNIT_RED)");
	KUNIT_EXPECT_STREQ(test, call_text(test, kunit_takes_error, regs),
			   "(err=-2 ENOENT, number=768)");
	KUNIT_EXPECT_STREQ(test, call_text(test, kunit_takes_wide, regs), wide);
	KUNIT_EXPECT_STREQ(test, call_text(test, kunit_takes_big, regs), "(first=0x1fe, ...)");
	KUNIT_EXPECT_STREQ(test, call_text(test, kunit_gives_int, regs), "()");

	/* From 1.25, pahole may leave out a function whose arguments are in other registers. */
	if (CONFIG_PAHOLE_VERSION >= 125 && !type_of(site_of(test, kunit_takes_hidden)).proto)
		hidden = "()";
	KUNIT_EXPECT_STREQ(test, call_text(test, kunit_takes_hidden, regs), hidden);
}

/**
 * struct census - the kernel's functions that can be traced
 * @test: for complaints
 * @clones: how many the compiler has made
 * @namesakes: how many share a name
 * @others: the rest
 * @typed: those of the rest that have a type
 */
struct census {
	struct kunit	*test;
	unsigned int	clones;
	unsigned int	namesakes;
	unsigned int	others;
	unsigned int	typed;
};

static int count_match(void *count, unsigned long address)
{
	++*(unsigned int *)count;
	return 0;
}

/* An alias can rightly give a function a type under its other name. */
static bool has_symbol_name(unsigned long address, const char *name)
{
	char symbol[KSYM_NAME_LEN];

	return !lookup_symbol_name(address, symbol) && !strcmp(symbol, name);
}

static int count_function(KALLSYMS_PARAMS(data, name, address))
{
	unsigned long site = is_kernel_text(address) ? ftrace_site_of(address) : 0;
	struct census *census = data;
	unsigned int matches = 0;

	if (!site || !has_symbol_name(address, name))
		return 0;

	kallsyms_on_each_match_symbol(count_match, name, &matches);
	if (strchr(name, '.') || matches > 1) {
		census->clones += matches == 1;
		census->namesakes += matches > 1;
		KUNIT_EXPECT_TRUE_MSG(census->test, !type_of(site).proto, "%s has a type", name);
	} else {
		census->others++;
		census->typed += !!type_of(site).proto;
	}
	return 0;
}

static void clones_and_namesakes_are_raw(struct kunit *test)
{
	struct census census = { .test = test };

	kallsyms_on_each_symbol(count_function, &census);
	kunit_info(test, "%u clones, %u namesakes, %u of %u others typed\n", census.clones,
		   census.namesakes, census.typed, census.others);

	if (IS_ENABLED(CONFIG_CC_IS_GCC))
		KUNIT_EXPECT_GT(test, census.clones, 0);
	KUNIT_EXPECT_GT(test, census.namesakes, 0);
	if (TYPED)
		KUNIT_EXPECT_GT(test, census.typed, census.others / 10 * 9);
	else if (IS_ENABLED(CONFIG_FUNCTION_GRAPH_TYPES))
		KUNIT_EXPECT_GT(test, census.typed, census.others / 4);
}

static int func_type_init(struct kunit *test)
{
	test->priv = kunit_kzalloc(test, sizeof(struct trace_seq), GFP_KERNEL);
	return test->priv ? func_types_load() : -ENOMEM;
}

static struct kunit_case func_type_cases[] = {
	KUNIT_CASE(results),
	KUNIT_CASE(arguments),
	KUNIT_CASE(clones_and_namesakes_are_raw),
	{ }
};

static struct kunit_suite func_type_suite = {
	.name		= "fgraph_types",
	.init		= func_type_init,
	.test_cases	= func_type_cases,
};

kunit_test_suite(func_type_suite);
