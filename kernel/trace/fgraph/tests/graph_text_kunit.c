// SPDX-License-Identifier: GPL-2.0
/*
 * The columns of a function_graph line, which tools parse, and the readers' names.
 */
#include <kunit/test.h>
#include <linux/slab.h>
#include <asm/sections.h>

#include "../graph/graph.h"

static void expect_text(struct kunit *test, const char *expected)
{
	struct trace_seq *s = test->priv;

	trace_seq_putc(s, '\0');
	KUNIT_EXPECT_STREQ(test, (const char *)s->buffer, expected);
	trace_seq_init(s);
}

static void columns(struct kunit *test)
{
	static const struct {
		u64		nsecs;
		const char	*text;
	} durations[] = {
		{ 0, "0.000 us    " }, { 41, "0.041 us    " }, { 31020, "31.020 us   " },
		{ 9999999, "9999.999 us " }, { 14380925, "14380.92 us " },
		{ 203211499, "203211.4 us " }, { 2106657118, "2106657 us  " },
		{ 123456789012ULL, "123456789 us " },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(durations); i++) {
		trace_print_graph_duration(durations[i].nsecs, test->priv);
		expect_text(test, durations[i].text);
	}

	trace_graph_print_cpu(test->priv, 0, 1);
	trace_graph_print_cpu(test->priv, 7, 3);
	trace_graph_print_cpu(test->priv, 8191, 4);
	expect_text(test, " 0)    7)  8191) ");

	trace_graph_print_spaces(test->priv, 70);
	KUNIT_EXPECT_EQ(test, trace_seq_used(test->priv), 70);
}

/* More functions than are kept, each twice, and some with long names. */
static void names(struct kunit *test)
{
	struct graph_name *kept = trace_graph_alloc_names(GFP_KERNEL);
	char expected[KSYM_SYMBOL_LEN];
	unsigned long site;
	int i;

	KUNIT_ASSERT_NOT_NULL(test, kept);
	for (site = (unsigned long)_stext; is_kernel_text(site); site += 1000) {
		sprintf(expected, "%ps", (void *)site);
		for (i = 0; i < 2; i++) {
			trace_graph_print_name(test->priv, kept, site);
			expect_text(test, expected);
		}
	}
	kfree(kept);
}

static int text_init(struct kunit *test)
{
	test->priv = kunit_kzalloc(test, sizeof(struct trace_seq), GFP_KERNEL);
	return test->priv ? 0 : -ENOMEM;
}

static struct kunit_case text_cases[] = {
	KUNIT_CASE(columns),
	KUNIT_CASE(names),
	{ }
};

static struct kunit_suite text_suite = {
	.name		= "fgraph_text",
	.init		= text_init,
	.test_cases	= text_cases,
};

kunit_test_suite(text_suite);
