// SPDX-License-Identifier: GPL-2.0
/*
 * Errnos that are no constants: "return errors[status].errno", "return -error", and
 * "return denial(mask)" with a helper that only picks one.
 *
 * No edge decides these, so the marker follows the statement and the kernel is shown the result.
 * The first two are weak, since such an errno has often been decided before and only translated.
 */
#include "plugin.h"

/* How many copies can lie between a value and the return. */
#define MAX_COPIES	6

static bool is_returned(tree value, int depth)
{
	imm_use_iterator it;
	use_operand_p use;

	if (!value || TREE_CODE(value) != SSA_NAME || depth > MAX_COPIES)
		return false;

	FOR_EACH_IMM_USE_FAST(use, it, value) {
		gimple user = USE_STMT(use);

		if (gimple_code(user) == GIMPLE_RETURN)
			return true;
		if (gimple_code(user) == GIMPLE_PHI &&
		    is_returned(gimple_phi_result(user), depth + 1))
			return true;
		if (copied_by(user) == value && is_returned(gimple_get_lhs(user), depth + 1))
			return true;
	}
	return false;
}

static tree find_errno(tree *place, int *walk_subtrees, void *data)
{
	tree number = *place;

	return TREE_CODE(number) == INTEGER_CST && tree_fits_shwi_p(number) &&
	       tree_to_shwi(number) < -1 && tree_to_shwi(number) >= -MAX_ERRNO ? number : NULL_TREE;
}

/* The element of a constant array that @load reads, or reads a field of; else NULL. */
static tree table_element(gimple load)
{
	tree element = gimple_assign_rhs1(load), table = get_base_address(element);

	while (TREE_CODE(element) == COMPONENT_REF)
		element = TREE_OPERAND(element, 0);
	if (TREE_CODE(element) != ARRAY_REF || !table || !VAR_P(table) || !is_global_var(table) ||
	    !DECL_INITIAL(table) || DECL_INITIAL(table) == error_mark_node)
		return NULL_TREE;
	return walk_tree(&DECL_INITIAL(table), find_errno, NULL, NULL) ? element : NULL_TREE;
}

/* Most negations are arithmetic. That of an errno is known by the words around it. */
static bool negates_errno(gimple stmt)
{
	struct span text = source_statement(gimple_location(stmt));
	struct value value = { gimple_assign_rhs1(stmt), NULL_TREE };
	struct origins origins = { };
	bool is_new = false;
	int i;

	if (!span_has_text(text, "err") && !span_has_text(text, "status") &&
	    !strstr(DECL_NAME_POINTER(current_function_decl), "err") &&
	    !strstr(DECL_NAME_POINTER(current_function_decl), "ERR"))
		return false;

	/* A constant has a site already, and so has a field that holds an error. */
	find_origins(&origins, value, stmt);
	for (i = 0; i < origins.count; i++) {
		gimple source = origins.items[i].stmt;

		is_new |= !origins.items[i].constant &&
			  !(source && gimple_code(source) == GIMPLE_ASM) &&
			  !(source && gimple_assign_load_p(source) &&
			    error_field_of(gimple_assign_rhs1(source)));
	}
	free(origins.items);
	return is_new;
}

/* The branch that alone leads to the block of @stmt, or NULL. */
static edge branch_to(gimple stmt)
{
	basic_block block = gimple_bb(stmt);

	return single_pred_p(block) && is_branch(single_pred_edge(block)) ?
	       single_pred_edge(block) : NULL;
}

/* In "if (in_use(name)) return -error;" a caller has chosen the errno, but the test decides. */
static void describe_test_before(struct site *site, gimple negation)
{
	tree error = gimple_assign_rhs1(negation);
	edge taken = branch_to(negation);

	if (TREE_CODE(error) != SSA_NAME || !SSA_NAME_IS_DEFAULT_DEF(error) || !taken ||
	    !ends_with(taken->src, GIMPLE_COND) || test_of_edge(taken).value == error)
		return;

	describe_edge(site, taken);
	/* The marker's one operand is taken by the errno. */
	site->flags &= ~(ERROR_SITE_TESTS_VALUE | ERROR_SITE_RELAY);
	if (site->text)
		find_variables(site, taken);
}

static void mark_lookup(gimple stmt)
{
	tree result = gimple_assign_lhs(stmt), element;
	struct site *site;

	if (TREE_CODE(result) != SSA_NAME || !can_hold_errno(TREE_TYPE(result)) ||
	    !INTEGRAL_TYPE_P(TREE_TYPE(result)) || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result))
		return;

	element = gimple_assign_load_p(stmt) ? table_element(stmt) : NULL_TREE;
	if ((!element && gimple_assign_rhs_code(stmt) != NEGATE_EXPR) || !is_returned(result, 0) ||
	    (!element && !negates_errno(stmt)))
		return;

	site = site_new(current_function_decl, ERROR_SITE_ERRNO);
	site->flags = ERROR_SITE_WEAK | ERROR_SITE_ANY_ERRNO;
	if (!element)
		describe_test_before(site, stmt);
	if (!site->text)
		describe_statement(site, gimple_location(stmt));
	if (site->text && element)
		find_variables_of(site, TREE_OPERAND(element, 1));
	marker_beside(stmt, true, site, result);
}

/* Whether @function always fails, though not always with the same errno. */
static bool only_picks_errno(tree function)
{
	struct origins results;
	bool picks;
	int i;

	if (!is_helper(function) || !is_signed_word(result_type(function)))
		return false;

	results = results_of(function, NULL_TREE);
	picks = results.count > 1;
	for (i = 0; i < results.count; i++)
		picks &= errno_of(&results.items[i], true) &&
			 tree_int_cst_sgn(results.items[i].constant) < 0;
	free(results.items);
	return picks;
}

/* The test that leads to such a helper is the reason, and the kernel adds the helper's to it. */
static void mark_pick(gimple call)
{
	tree result = gimple_call_lhs(call);
	edge taken = branch_to(call);
	struct site *site;

	if (!taken || !callee_name(call) || !is_returned(result, 0) ||
	    SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result) || !only_picks_errno(gimple_call_fndecl(call)))
		return;

	site = site_new(current_function_decl, ERROR_SITE_ERRNO);
	/* A test of another errno says nothing that the helper, which translates it, does not. */
	if (describe_edge(site, taken) || !site->text)
		return;

	site->inner = NULL;
	site->flags = ERROR_SITE_ANY_ERRNO | ERROR_SITE_TESTS_VALUE;
	marker_beside(call, true, site, result);
}

/* In the current function */
void mark_lookups(void)
{
	tree type = result_type(current_function_decl);
	gimple_stmt_iterator it;
	basic_block block;

	if (!is_signed_word(type) && !POINTER_TYPE_P(type))
		return;

	FOR_EACH_BB_FN(block, cfun) {
		for (it = gsi_start_bb(block); !gsi_end_p(it); gsi_next(&it)) {
			gimple stmt = gsi_stmt(it);

			if (is_gimple_assign(stmt) && !stmt_ends_bb_p(stmt))
				mark_lookup(stmt);
			else if (is_gimple_call(stmt) && !stmt_ends_bb_p(stmt))
				mark_pick(stmt);
		}
	}
}
