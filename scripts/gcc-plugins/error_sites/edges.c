// SPDX-License-Identifier: GPL-2.0
/*
 * The edges of the flow graph on which it becomes certain that one of some origins is used.
 *
 * A block is certain if an origin can be reached from it, and the function's end cannot
 * without passing one. So a clean-up loop or a BUG_ON() on the way decides nothing.
 */
#include "plugin.h"

static bool is_chosen_by(const struct origins *origins, edge via)
{
	int i;

	for (i = 0; i < origins->count; i++) {
		if (origins->items[i].via == via)
			return true;
	}
	return false;
}

static bool is_used_in(const struct origins *origins, basic_block block)
{
	int i;

	for (i = 0; i < origins->count; i++) {
		if (!origins->items[i].via && origins->items[i].block == block)
			return true;
	}
	return false;
}

/* Adds to @found the blocks from which @start can be reached past none of @origins. */
static void walk_back(bitmap found, basic_block start, const struct origins *origins)
{
	basic_block *stack = NULL;
	edge_iterator it;
	int height = 0;
	edge in;

	if (!bitmap_set_bit(found, start->index))
		return;

	stack = XNEWVEC(basic_block, last_basic_block_for_fn(cfun));
	for (stack[height++] = start; height;) {
		basic_block block = stack[--height];

		FOR_EACH_EDGE(in, it, block->preds) {
			if (!is_chosen_by(origins, in) && !is_used_in(origins, in->src) &&
			    bitmap_set_bit(found, in->src->index))
				stack[height++] = in->src;
		}
	}
	free(stack);
}

void find_certain_blocks(bitmap certain, const struct origins *origins)
{
	auto_bitmap avoiding;
	int i;

	walk_back(avoiding, EXIT_BLOCK_PTR_FOR_FN(cfun), origins);
	bitmap_copy(certain, avoiding);
	for (i = 0; i < origins->count; i++) {
		const struct origin *origin = &origins->items[i];

		walk_back(certain, origin->via ? origin->via->src : origin->block, origins);
	}
	bitmap_and_compl_into(certain, avoiding);
}

bool edge_is_certain(edge taken, bitmap certain, const struct origins *origins)
{
	return bitmap_bit_p(certain, taken->dest->index) || is_chosen_by(origins, taken);
}

/* Those that leave a block which is not in @certain. None if the whole function is. */
void find_deciding_edges(struct edges *edges, bitmap certain, const struct origins *origins)
{
	bitmap_iterator blocks;
	unsigned int index;
	edge_iterator it;
	edge in;
	int i;

	EXECUTE_IF_SET_IN_BITMAP(certain, 0, index, blocks) {
		FOR_EACH_EDGE(in, it, BASIC_BLOCK_FOR_FN(cfun, index)->preds) {
			if (!bitmap_bit_p(certain, in->src->index))
				*APPEND(edges->items, edges->count) = in;
		}
	}
	for (i = 0; i < origins->count; i++) {
		in = origins->items[i].via;
		if (in && !bitmap_bit_p(certain, in->src->index))
			*APPEND(edges->items, edges->count) = in;
	}
}

gimple last_statement(basic_block block)
{
	return block->index < NUM_FIXED_BLOCKS ? NULL : gsi_stmt(gsi_last_bb(block));
}

bool ends_with(basic_block block, enum gimple_code code)
{
	return last_statement(block) && gimple_code(last_statement(block)) == code;
}

bool is_branch(edge taken)
{
	return !(taken->flags & EDGE_COMPLEX) &&
	       (ends_with(taken->src, GIMPLE_COND) || ends_with(taken->src, GIMPLE_SWITCH));
}
