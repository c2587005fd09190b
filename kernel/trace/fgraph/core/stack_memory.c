// SPDX-License-Identifier: GPL-2.0
/*
 * The function graph core: the memory of shadow stacks.
 *
 * A stack is whole pages, since kmalloc() would round three pages up to four. Only
 * where a page is far larger than a stack does it come from kmalloc().
 */
#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/slab.h>

#include "internal.h"

#define STACK_IS_PAGES	(PAGE_SIZE <= SZ_16K)
#define STACK_BYTES	PAGE_ALIGN(FGRAPH_STACK_SIZE)
#define STACK_GFP	(GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL)

/* The first user needs a stack for every task, and gets this many from one allocation. */
#define STACKS_PER_BLOCK	(SZ_256K / STACK_BYTES)

/* Allocated on this CPU, less those freed on it */
static DEFINE_PER_CPU(long, nr_stacks);

/* Not exact while stacks come and go. */
unsigned long fgraph_nr_stacks(void)
{
	long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(nr_stacks, cpu));
	return max(sum, 0L);
}

void fgraph_stack_empty(struct fgraph_stack *stack)
{
	int idx;

	memset(stack, 0, offsetof(struct fgraph_stack, users));
	/* No user has the number 0, so each will reset the rest of its state. */
	for (idx = 0; idx < FGRAPH_MAX_USERS; idx++)
		stack->users[idx].core_seq = 0;
	stack->top = FGRAPH_STACK_BOTTOM;
	stack->data = FGRAPH_STACK_SIZE;
}

static struct fgraph_stack *new_stack(void *memory)
{
	this_cpu_inc(nr_stacks);
	fgraph_stack_empty(memory);
	return memory;
}

struct fgraph_stack *fgraph_stack_alloc(void)
{
	void *memory = STACK_IS_PAGES ? alloc_pages_exact(STACK_BYTES, STACK_GFP) :
					kmalloc(FGRAPH_STACK_SIZE, STACK_GFP);

	return memory ? new_stack(memory) : NULL;
}

void fgraph_stack_free(struct fgraph_stack *stack)
{
	this_cpu_dec(nr_stacks);
	if (STACK_IS_PAGES)
		free_pages_exact(stack, STACK_BYTES);
	else
		kfree(stack);
}

/* Only if that many pages in a row are free already. Each stack can be freed by itself. */
static bool add_block(struct llist_head *list)
{
	void *block = alloc_pages_exact(STACKS_PER_BLOCK * STACK_BYTES, GFP_NOWAIT | __GFP_NOWARN);
	unsigned int i;

	if (!block)
		return false;

	for (i = 0; i < STACKS_PER_BLOCK; i++)
		__llist_add(&new_stack(block + i * STACK_BYTES)->node, list);
	return true;
}

/* After -ENOMEM, @list has those that could be had. */
int fgraph_stacks_alloc(struct llist_head *list, unsigned int count)
{
	struct fgraph_stack *stack;

	while (STACK_IS_PAGES && count >= STACKS_PER_BLOCK && add_block(list)) {
		count -= STACKS_PER_BLOCK;
		cond_resched();
	}

	for (; count; count--) {
		stack = fgraph_stack_alloc();
		if (!stack)
			return -ENOMEM;
		__llist_add(&stack->node, list);
		cond_resched();
	}
	return 0;
}

void fgraph_stacks_free(struct llist_head *list)
{
	struct fgraph_stack *stack, *next;

	llist_for_each_entry_safe(stack, next, __llist_del_all(list), node) {
		fgraph_stack_free(stack);
		cond_resched();
	}
}
