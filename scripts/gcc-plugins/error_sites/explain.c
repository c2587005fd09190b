// SPDX-License-Identifier: GPL-2.0
/*
 * What a site says of the edge that it is on: the test, and what a reader who has no
 * source needs beside it.
 */
#include "plugin.h"

/* How many operations deep an operand is searched for variables. */
#define MAX_DEPTH	12

/* A loop's own test, which is not that of an if inside it. */
static bool ends_loop(const struct site *site, edge taken, const struct test *test)
{
	loop_p loop = taken->src->loop_father;

	return span_has_text(span_macro_call(site->where), "for_each") ||
	       (test->leaf < 0 && loop && loop_outer(loop) && loop_exit_edge_p(loop, taken) &&
		(span_begins_with(site->where, "for") || span_begins_with(site->where, "while")));
}

/* A switch with one case has been made a test for that case. */
static bool takes_default(gimple cond, edge taken)
{
	enum tree_code code = gimple_cond_code(cond);

	return (code == EQ_EXPR || code == LE_EXPR) && (taken->flags & EDGE_FALSE_VALUE);
}

/* Describes why @taken was taken, and returns the value that the kernel should see. */
tree describe_edge(struct site *site, edge taken)
{
	gimple stmt = last_statement(taken->src);
	tree operand = NULL_TREE;
	struct test test;

	if (gimple_code(stmt) == GIMPLE_SWITCH) {
		describe_case(site, stmt, taken);
		return NULL_TREE;
	}

	test = test_of_edge(taken);
	if (test.leaf >= 0)
		describe_leaf(site, test.leaf, test.leaf_value);
	if (!site->text)
		describe_statement(site, gimple_location(stmt));
	if (!site->text)
		return NULL_TREE;

	if (site->outcome == ERROR_OUTCOME_NONE) {
		if (ends_loop(site, taken, &test))
			site->outcome = ERROR_OUTCOME_LOOP_END;
		else if (span_begins_with(site->where, "switch") &&
			 takes_default(stmt, taken))
			site->text = concat(site->text, ": default", NULL);
		return NULL_TREE;
	}

	note_callee(site, &test, 0);
	if (!site->inner && may_be_callee_errno(&test)) {
		site->flags |= ERROR_SITE_TESTS_VALUE;
		operand = test.value;
	}
	if ((operand || site->callee) && !site->given &&
	    !(site->callee && span_has_word(site->where, site->callee)) &&
	    !(operand && !site->callee && span_has_text(site->where, "->")))
		site->flags |= ERROR_SITE_RELAY;
	return operand;
}

/*
 * In "if (a) return b ? -EPERM : -EACCES", b only chooses the errno. The reason is the
 * edge on which failure became certain, if there is just one.
 */
static void note_guard(struct site *site, basic_block block, bitmap failing)
{
	if (!failing || (site->flags & ERROR_SITE_TESTS_VALUE) ||
	    !bitmap_bit_p(failing, block->index))
		return;

	while (single_pred_p(block) && bitmap_bit_p(failing, single_pred(block)->index))
		block = single_pred(block);
	if (!single_pred_p(block) || !is_branch(single_pred_edge(block)))
		return;

	site->inner = site_new(current_function_decl, ERROR_SITE_ERRNO);
	describe_edge(site->inner, single_pred_edge(block));
	site->inner->flags &= ~ERROR_SITE_TESTS_VALUE;
	if (!site->inner->text)
		site->inner = NULL;
}

/* Where the if or the switch that ends @block begins in the source. */
static struct span head_of(edge taken)
{
	gimple stmt = last_statement(taken->src);
	int leaf = gimple_code(stmt) == GIMPLE_COND ? test_of_edge(taken).leaf : -1;

	return source_point(leaf < 0 ? gimple_location(stmt) :
				       conditions[leaves[leaf].condition].location);
}

/* The branch that alone leads to @block, or else the nearest that does to a dominator. */
static edge branch_above(basic_block block)
{
	for (; block; block = get_immediate_dominator(CDI_DOMINATORS, block)) {
		if (single_pred_p(block) && is_branch(single_pred_edge(block)))
			return single_pred_edge(block);
	}
	return NULL;
}

/*
 * In "if (IS_APPEND(inode)) { if (flag & O_TRUNC) return -EPERM; }" the outer test is half
 * of the reason. It is the nearest that had to hold and is indented less.
 */
static void note_context(struct site *site, edge taken)
{
	struct span head = head_of(taken), outer_head;
	struct site outer = { };
	struct test test;

	if (!head.source)
		return;

	do {
		taken = branch_above(taken->src);
		if (!taken)
			return;
		outer_head = head_of(taken);
	} while (outer_head.source != head.source || span_indent(outer_head) >= span_indent(head));

	if (ends_with(taken->src, GIMPLE_SWITCH)) {
		describe_case(&outer, last_statement(taken->src), taken);
	} else {
		/* The other way round it is an earlier check, which has been passed. */
		test = test_of_edge(taken);
		if (test.leaf >= 0 && test.leaf_value != leaves[test.leaf].negated)
			describe_leaf(&outer, test.leaf, test.leaf_value);
	}
	if (outer.text && (!site->inner || site->inner->where.start != outer.where.start))
		describe_context(site, &outer);
}

/* Whether @taken is taken because a call has returned @error. */
static bool callee_gave(edge taken, int error)
{
	struct test test;

	if (!ends_with(taken->src, GIMPLE_COND))
		return false;
	test = test_of_edge(taken);
	return test.error == error && call_behind(test.value);
}

/* "ret = check(); if (ret != -EACCES) return ret; if (!capable()) return -EACCES;" */
static bool follows_callee_error(edge taken, int error)
{
	while ((taken = branch_above(taken->src))) {
		if (callee_gave(taken, error))
			return true;
	}
	return false;
}

/* "for (each format) { ret = load(); if (ret != -ENOEXEC) return ret; } return -ENOEXEC;" */
static bool goes_on_only_after(loop_p loop, int error)
{
	basic_block block;
	edge_iterator it;
	edge out;

	FOR_EACH_BB_FN(block, cfun) {
		if (block->loop_father != loop || !loop_exits_from_bb_p(loop, block))
			continue;
		FOR_EACH_EDGE(out, it, block->succs) {
			if (!loop_exit_edge_p(loop, out) && callee_gave(out, error))
				return true;
		}
	}
	return false;
}

static void note_confirmation(struct site *site, edge taken)
{
	loop_p ended = site->outcome == ERROR_OUTCOME_LOOP_END ? taken->src->loop_father : NULL;

	if (follows_callee_error(taken, site->error) ||
	    (ended && goes_on_only_after(ended, site->error)))
		site->flags |= ERROR_SITE_CONFIRMS;
}

/* The numbers in @site's text that a call has worked out, such as a block size. */
static void note_variables(struct site *site, tree name, int depth)
{
	gimple stmt = TREE_CODE(name) == SSA_NAME ? SSA_NAME_DEF_STMT(name) : NULL;
	tree variable = stmt ? SSA_NAME_VAR(name) : NULL_TREE, operand;
	ssa_op_iter it;

	if (!stmt || (!is_gimple_assign(stmt) && !is_gimple_call(stmt)) || depth > MAX_DEPTH)
		return;

	if (!variable || DECL_ARTIFICIAL(variable) || !DECL_NAME(variable)) {
		FOR_EACH_SSA_TREE_OPERAND(operand, stmt, it, SSA_OP_USE)
			note_variables(site, operand, depth + 1);
	} else if (INTEGRAL_TYPE_P(TREE_TYPE(name)) && call_behind(name) &&
		   span_has_word(site->where, DECL_NAME_POINTER(variable))) {
		describe_variable(site, DECL_NAME_POINTER(variable), gimple_location(stmt));
	}
}

/* Describes @taken by the end of the search before it, and returns whether there is one. */
static bool describe_search(struct site *site, edge taken)
{
	edge end = search_before(taken);
	struct site search = *site;

	if (end)
		describe_edge(&search, end);
	if (!end || search.outcome != ERROR_OUTCOME_LOOP_END)
		return false;

	*site = search;
	return true;
}

static void note_exemptions(struct site *site, const char *exemptions)
{
	const char *text = concat(site->given ?: "", site->given ? ", and " : "",
				  "no exemption by ", exemptions, NULL);

	site->given = strlen(text) <= ERROR_SITE_MAX_TEXT ? text : site->given;
}

/* As describe_edge(), with the context. From @failing, which can be NULL, all paths fail. */
tree explain_edge(struct site *site, edge taken, bitmap failing)
{
	bool is_errno = site->role == ERROR_SITE_ERRNO;
	const char *exemptions;
	tree operand;
	edge limit;

	if (is_errno && describe_search(site, taken))
		return NULL_TREE;

	limit = is_errno ? limit_before(taken, site->error, &exemptions) : NULL;
	site->has_exemption = limit;
	taken = limit ?: taken;
	operand = describe_edge(site, taken);
	if (!site->text)
		return operand;

	if (is_errno) {
		note_guard(site, taken->src, failing);
		note_context(site, taken);
		note_confirmation(site, taken);
	}
	if (is_errno && ends_with(taken->src, GIMPLE_COND))
		note_variables(site, gimple_cond_lhs(last_statement(taken->src)), 0);
	find_variables(site, taken);
	if (limit) {
		note_exemptions(site, exemptions);
		site->flags &= ~ERROR_SITE_RELAY;
	}
	return operand;
}
