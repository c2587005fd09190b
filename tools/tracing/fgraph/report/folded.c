// SPDX-License-Identifier: GPL-2.0
/*
 * report --folded: a line for each stack, with the nanoseconds spent at its top.
 */
#include "stacks.h"

struct path {
	const struct path	*up;
	const char		*name;
};

static void print_path(FILE *out, const struct path *path)
{
	const char *at;

	if (path->up) {
		print_path(out, path->up);
		putc(';', out);
	}
	/* The format has no quoting, and some readers take # for the start of a remark. */
	for (at = path->name; *at; at++) {
		if (*at == ';' || *at == '#')
			fprintf(out, "\\x%02x", *at);
		else
			putc(*at, out);
	}
}

static void print_children(FILE *out, struct flame_node *parent, const struct path *up)
{
	struct flame_node *node, *child;

	for (node = parent->children; node; node = node->sibling) {
		struct path path = { up, node->name };
		u64 time = node->time;

		for (child = node->children; child; child = child->sibling)
			time -= child->time;
		if (time) {
			print_path(out, &path);
			fprintf(out, " %llu\n", time);
		}
		print_children(out, node, &path);
	}
}

static void folded_end(struct calls *calls, const char *losses)
{
	print_children(calls->out, stacks_finish(), NULL);
	/* The format has no place for it. */
	if (losses && calls->out == stdout)
		message("%s", losses);
}

const struct report folded_report = { stacks_begin, stacks_leave, folded_end };
