// SPDX-License-Identifier: GPL-2.0
/*
 * The parts of a function_graph line that every line has, without vsnprintf()
 * and mostly without kallsyms: those two were most of the time to read a trace.
 */
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/slab.h>
#include <asm/sections.h>

#include "graph.h"

#define NAME_BITS	10
#define DURATION_DIGITS	7

/**
 * struct graph_name - a function's name, as a reader has last looked it up
 * @site: its call site
 * @len: of @text
 * @text: longer names are not kept
 */
struct graph_name {
	unsigned long	site;
	u8		len;
	char		text[39];
};

/*
 * Allocate one reader's cache of names, to be freed with kfree(). After NULL,
 * reading still works, only more slowly.
 */
struct graph_name *trace_graph_alloc_names(gfp_t gfp)
{
	/* A dump cannot sleep and never closes its reader, so the cache would leak. */
	if (!gfpflags_allow_blocking(gfp))
		return NULL;

	return kcalloc(BIT(NAME_BITS), sizeof(struct graph_name),
		       gfp | __GFP_NOWARN | __GFP_NORETRY);
}

/* As "%ps". @names can be NULL. */
void trace_graph_print_name(struct trace_seq *s, struct graph_name *names, unsigned long site)
{
	unsigned int start = trace_seq_used(s), place = hash_long(site, NAME_BITS), len;
	struct graph_name *name = names ? &names[place] : NULL;

	/* A second place, or two busy functions with one hash would keep evicting each other. */
	if (name && name->len && name->site != site &&
	    (names[place ^ 1].site == site || !names[place ^ 1].len))
		name = &names[place ^ 1];

	if (name && name->site == site && name->len) {
		trace_graph_put(s, name->text, name->len, sizeof(name->text));
		return;
	}

	trace_seq_printf(s, "%ps", (void *)site);
	len = trace_seq_used(s) - start;

	/* Do not cache a module's names: another module may be loaded at the same address. */
	if (name && is_kernel_text(site) && len <= sizeof(name->text) &&
	    !trace_seq_has_overflowed(s)) {
		name->site = site;
		name->len = len;
		memcpy(name->text, s->buffer + start, len);
	}
}

void trace_graph_print_spaces(struct trace_seq *s, int count)
{
	static const char spaces[] = "                                ";
	const int most = sizeof(spaces) - 1;

	for (; count > 0; count -= most)
		trace_graph_put(s, spaces, min(count, most), most);
}

/* As sprintf(@text, "%*lu", @width, @number) with no terminator. Returns the length. */
static __always_inline int put_number(char *text, int size, unsigned long number, int width)
{
	/* Nearly all durations are under 10 us, and this spares them a call. */
	if (number > 9 || width > 1)
		return num_to_str(text, size, number, width);

	*text = '0' + number;
	return 1;
}

/* As " %*d) " */
void trace_graph_print_cpu(struct trace_seq *s, int cpu, int width)
{
	char text[16] = " ";
	int len = 1 + put_number(text + 1, sizeof(text) - 3, cpu, width);

	memcpy(text + len, ") ", 2);
	trace_graph_put(s, text, len + 2, sizeof(text));
}

/* Microseconds, with as many decimals as make seven digits, in a column. */
void trace_print_graph_duration(unsigned long long duration, struct trace_seq *s)
{
	unsigned int nsecs = do_div(duration, NSEC_PER_USEC);
	char text[32];
	int len = put_number(text, sizeof(text), duration, 0);

	if (len < DURATION_DIGITS) {
		text[len] = '.';
		text[len + 1] = '0' + nsecs / 100;
		text[len + 2] = '0' + nsecs / 10 % 10;
		text[len + 3] = '0' + nsecs % 10;
		len = min(len + 4, DURATION_DIGITS + 1);
	}

	memcpy(text + len, " us        ", 11);
	trace_graph_put(s, text, max(len, DURATION_DIGITS + 1) + strlen(" us "), sizeof(text));
}
