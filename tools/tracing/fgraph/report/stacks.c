// SPDX-License-Identifier: GPL-2.0
/*
 * Adding up the time of each distinct stack, for --flame and --folded.
 */
#include "stacks.h"

static struct flame_node root = { .name = "all" };
static struct map nodes;

static struct flame_node *child_of(struct flame_node *parent, const char *name, bool in_interrupt)
{
	u64 key = hash_text((uintptr_t)parent * 0x9e3779b97f4a7c15ULL + in_interrupt, name);
	struct flame_node *node = map_get(&nodes, key);

	if (node)
		return node;

	node = zalloc(sizeof(*node));
	*map_place(&nodes, key) = node;
	node->name = name;
	node->in_interrupt = in_interrupt;
	node->sibling = parent->children;
	parent->children = node;
	return node;
}

static struct flame_node *node_of(struct trace *trace, struct task *task, struct call *call)
{
	if (!call)
		return child_of(&root, task_name(trace, task), false);

	if (!call->node)
		call->node = child_of(node_of(trace, task, caller_of(task, call)),
				      call->function->name, call->in_interrupt);
	return call->node;
}

void stacks_begin(struct calls *calls)
{
	if (calls->trace->lacks_durations)
		die("%s has no durations. Trace with funcgraph-duration, or try --tree",
		    calls->trace->name);
}

void stacks_leave(struct calls *calls, struct task *task, struct call *call)
{
	struct flame_node *node;

	if (call->duration < calls->min_time)
		return;

	node = node_of(calls->trace, task, call);
	node->count++;
	/* The callees of a call that had no entry are beside it already. */
	node->time += call->duration - call->adopted;
	node->is_partial |= !call->returned || call->adopted;
}

static int compare_nodes(const void *a, const void *b)
{
	return strcmp((*(struct flame_node * const *)b)->name,
		      (*(struct flame_node * const *)a)->name);
}

/* Puts the children in order, and makes each box wide enough for them. */
static void sort_and_size(struct flame_node *node)
{
	struct flame_node *child, **children = NULL;
	size_t count = 0, i;
	u64 time = 0;

	for (child = node->children; child; child = child->sibling) {
		sort_and_size(child);
		time += child->time;
		children = grow_array(children, count, sizeof(*children));
		children[count++] = child;
	}
	node->time = max(node->time, time);

	if (count)
		qsort(children, count, sizeof(*children), compare_nodes);
	for (i = 0; i < count; i++)
		children[i]->sibling = i ? children[i - 1] : NULL;
	node->children = count ? children[count - 1] : NULL;
	free(children);
}

/* The whole tree, once all calls have ended */
struct flame_node *stacks_finish(void)
{
	sort_and_size(&root);
	return &root;
}
