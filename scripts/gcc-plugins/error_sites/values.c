// SPDX-License-Identifier: GPL-2.0
/*
 * Following a value back to what set it, in a function that has just been put in SSA form.
 */
#include "plugin.h"

/* Bounds the work for one value, in functions with thousands of blocks. */
#define MAX_STEPS	4000

static int steps_left;

/* NULL unless @stmt calls a function by name. */
const char *callee_name(gimple stmt)
{
	tree callee = stmt && is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;

	return callee && DECL_NAME(callee) ? DECL_NAME_POINTER(callee) : NULL;
}

static bool calls(gimple stmt, const char *name)
{
	return callee_name(stmt) && !strcmp(callee_name(stmt), name) && gimple_call_num_args(stmt);
}

/*
 * The statement that sets @name. NULL for a parameter, for a variable that the program has not set,
 * or for what is no SSA name.
 */
gimple definition_of(tree name)
{
	gimple stmt;

	if (TREE_CODE(name) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(name))
		return NULL;

	/* The compiler would warn of a marker that used what -ftrivial-auto-var-init has set. */
	stmt = SSA_NAME_DEF_STMT(name);
	if (gimple_call_internal_p(stmt, IFN_DEFERRED_INIT) && gimple_call_lhs(stmt) == name)
		return NULL;
	return stmt;
}

/* The operand that @stmt hands on as it is, or with only another type; else NULL. */
tree copied_by(gimple stmt)
{
	enum tree_code code;
	tree from;

	if (calls(stmt, "ERR_PTR") || calls(stmt, "PTR_ERR") || calls(stmt, "ERR_CAST") ||
	    calls(stmt, "__builtin_expect") || calls(stmt, "__must_check_overflow"))
		return gimple_call_arg(stmt, 0);
	if (!is_gimple_assign(stmt))
		return NULL_TREE;

	code = gimple_assign_rhs_code(stmt);
	from = gimple_assign_rhs1(stmt);
	if (code != SSA_NAME && code != INTEGER_CST && !CONVERT_EXPR_CODE_P(code))
		return NULL_TREE;
	return from;
}

bool has_body(tree function)
{
	return DECL_STRUCT_FUNCTION(function) && DECL_STRUCT_FUNCTION(function)->cfg &&
	       gimple_in_ssa_p(DECL_STRUCT_FUNCTION(function));
}

/* Whether this file defines @function and calls it. A header's stub says more than its caller. */
bool is_helper(tree function)
{
	return has_body(function) && !DECL_WEAK(function) && cgraph_get_node(function)->callers &&
	       !strstr(DECL_SOURCE_FILE(function), ".h");
}

/*
 * The errno that @stmt gets, if it calls a helper which only logs and fails, as in
 * "return bad_value(param)". The test that leads to the call is then the one that decides.
 */
static tree errno_always_from(gimple stmt)
{
	tree callee = callee_name(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
	tree constant = NULL_TREE;
	int steps = steps_left;
	struct origins results;
	static bool looking;

	if (!callee || looking || !is_helper(callee) || !is_signed_word(result_type(callee)))
		return NULL_TREE;

	looking = true;
	results = results_of(callee, NULL_TREE);
	if (results.count == 1 && results.items[0].constant &&
	    tree_int_cst_sgn(results.items[0].constant) < 0 &&
	    errno_of(&results.items[0], true) > 1)
		constant = results.items[0].constant;
	free(results.items);
	looking = false;
	steps_left = steps;
	return constant;
}

/* The local variable that @reference is, or the parameter that points to it; else NULL. */
static tree slot_of(tree reference)
{
	tree pointer;

	if (VAR_P(reference))
		return is_global_var(reference) ? NULL_TREE : reference;
	if (TREE_CODE(reference) != MEM_REF || !integer_zerop(TREE_OPERAND(reference, 1)))
		return NULL_TREE;

	pointer = TREE_OPERAND(reference, 0);
	if (TREE_CODE(pointer) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(pointer))
		return pointer;
	return NULL_TREE;
}

static bool is_given_slot(gimple stmt, tree slot)
{
	unsigned int i;

	for (i = 0; is_gimple_call(stmt) && i < gimple_call_num_args(stmt); i++) {
		tree arg = gimple_call_arg(stmt, i);

		if (arg == slot || (TREE_CODE(arg) == ADDR_EXPR && TREE_OPERAND(arg, 0) == slot))
			return true;
	}
	return false;
}

/*
 * Moves @value back to a constant, a PHI or a computation, and returns the statement
 * that sets it. A slot is taken to change only where it is named.
 */
static gimple follow(struct value *value)
{
	gimple stmt, setter = NULL;
	tree from;

	while (steps_left-- > 0 && (stmt = definition_of(value->name))) {
		if (gimple_code(stmt) == GIMPLE_PHI)
			return stmt;

		if (value->slot) {
			tree target = gimple_get_lhs(stmt);
			bool sets = target && slot_of(target) == value->slot;

			if (sets ? !gimple_assign_single_p(stmt) :
				   is_given_slot(stmt, value->slot) || !gimple_vuse(stmt))
				return stmt;

			value->name = sets ? gimple_assign_rhs1(stmt) : gimple_vuse(stmt);
			if (sets) {
				value->slot = NULL_TREE;
				setter = stmt;
			}
			continue;
		}

		from = copied_by(stmt) ?: errno_always_from(stmt);
		if (!from && is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == NEGATE_EXPR)
			from = gimple_assign_rhs1(stmt);
		if (from) {
			value->name = from;
			setter = stmt;
		} else if (gimple_assign_load_p(stmt) && gimple_vuse(stmt) &&
			   slot_of(gimple_assign_rhs1(stmt))) {
			value->slot = slot_of(gimple_assign_rhs1(stmt));
			value->name = gimple_vuse(stmt);
		} else {
			return stmt;
		}
	}
	return TREE_CODE(value->name) == INTEGER_CST ? setter : NULL;
}

static bool is_phi(gimple stmt)
{
	return stmt && gimple_code(stmt) == GIMPLE_PHI;
}

static struct value phi_argument(gimple phi, unsigned int i, tree slot)
{
	struct value value = { gimple_phi_arg_def(phi, i), slot };

	return value;
}

/* Whether @value is one constant on every path. @origin gets the first that is met. */
static bool is_one_constant(struct value value, struct origin *origin, bitmap seen)
{
	gimple stmt = follow(&value);
	unsigned int i;

	if (TREE_CODE(value.name) == INTEGER_CST) {
		if (origin->constant)
			return TREE_INT_CST_LOW(origin->constant) == TREE_INT_CST_LOW(value.name);
		origin->constant = value.name;
		origin->stmt = stmt;
		return true;
	}
	if (!is_phi(stmt))
		return false;
	if (!bitmap_set_bit(seen, SSA_NAME_VERSION(value.name)))
		return true;

	for (i = 0; i < gimple_phi_num_args(stmt); i++) {
		if (!is_one_constant(phi_argument(stmt, i, value.slot), origin, seen))
			return false;
	}
	return true;
}

/*
 * Whether @via enters a loop that may change @chosen. A clean-up loop that stands right behind
 * a label also chooses among the errnos that come to it, but then leaves them alone.
 */
static bool enters_changing_loop(edge via, struct value chosen)
{
	loop_p loop = via ? via->dest->loop_father : NULL;
	gimple phi = definition_of(chosen.name);
	struct value again;
	edge_iterator it;
	edge in;

	if (!loop || loop->header != via->dest || flow_bb_inside_loop_p(loop, via->src))
		return false;

	FOR_EACH_EDGE(in, it, loop->header->preds) {
		again = phi_argument(phi, in->dest_idx, chosen.slot);
		steps_left = MAX_STEPS;
		if (flow_bb_inside_loop_p(loop, in->src) && follow(&again) != phi)
			return true;
	}
	return false;
}

/*
 * After "int rc = -ENOMEM; if (hooked) run_hook(&rc);" the preset still stands where there is no
 * hook, but that has not decided anything: most paths go on to overwrite it.
 */
static bool is_preset(struct value value, const struct origin *origin)
{
	basic_block block = origin->stmt ? gimple_bb(origin->stmt) : NULL;

	return value.slot && VAR_P(value.slot) && block && single_pred_p(block) &&
	       single_pred(block)->index == ENTRY_BLOCK;
}

/* @via is the edge that has chosen @value, and @last_via the one nearest to its use. */
static void collect(struct origins *origins, struct value value, edge via, edge last_via,
		    basic_block block, struct value chosen, bitmap seen)
{
	struct origin origin = { };
	auto_bitmap constant_seen;
	unsigned int i;
	gimple stmt;

	steps_left = MAX_STEPS;
	if (is_one_constant(value, &origin, constant_seen) && origin.constant) {
		origin.loop_value = enters_changing_loop(via, chosen) ? chosen.name : NULL_TREE;
		if (via && !origin.loop_value && is_preset(value, &origin)) {
			via = last_via;
			block = via->dest;
		}
	} else {
		steps_left = MAX_STEPS;
		stmt = follow(&value);
		if (is_phi(stmt)) {
			if (!bitmap_set_bit(seen, SSA_NAME_VERSION(value.name)))
				return;
			for (i = 0; i < gimple_phi_num_args(stmt); i++) {
				via = gimple_phi_arg_edge(as_a_gphi(stmt), i);
				collect(origins, phi_argument(stmt, i, value.slot), via,
					last_via ?: via, gimple_bb(stmt), value, seen);
			}
			return;
		}
		origin.constant = NULL_TREE;
		origin.name = value.slot ? NULL_TREE : value.name;
		origin.stmt = stmt;
	}
	origin.via = via;
	origin.block = block;
	*APPEND(origins->items, origins->count) = origin;
}

/* Adds all that @value can be where @user uses it. */
void find_origins(struct origins *origins, struct value value, gimple user)
{
	int i = origins->count;
	auto_bitmap seen;

	collect(origins, value, NULL, NULL, gimple_bb(user), value, seen);
	for (; i < origins->count; i++) {
		if (origins->items[i].constant && !origins->items[i].stmt)
			origins->items[i].stmt = user;
	}
}

#define NAMED(name)	{ name, #name }

/* Sockets keep an errno without its sign, so only its name tells it from a number. */
static const struct {
	int		number;
	const char	*name;
} positive_errnos[] = {
	NAMED(EACCES), NAMED(EADDRNOTAVAIL), NAMED(EBADMSG), NAMED(ECONNABORTED),
	NAMED(ECONNREFUSED), NAMED(ECONNRESET), NAMED(EHOSTDOWN), NAMED(EHOSTUNREACH),
	NAMED(EINVAL), NAMED(EIO), NAMED(EMSGSIZE), NAMED(ENETDOWN), NAMED(ENETRESET),
	NAMED(ENETUNREACH), NAMED(ENOBUFS), NAMED(ENODEV), NAMED(ENOMEM), NAMED(ENOPROTOOPT),
	NAMED(ENOTCONN), NAMED(EOPNOTSUPP), NAMED(EPIPE), NAMED(EPROTO), NAMED(ETIMEDOUT),
};

/*
 * The errno that @origin is, or 0. Any small negative number that is @returned is one,
 * but for -1, which more often means "none". Elsewhere the source has to name it.
 */
int errno_of(const struct origin *origin, bool returned)
{
	HOST_WIDE_INT number;
	struct span statement;
	unsigned int i;

	if (!origin->constant || TYPE_PRECISION(TREE_TYPE(origin->constant)) < 16)
		return 0;

	number = sext_hwi(TREE_INT_CST_LOW(origin->constant),
			  TYPE_PRECISION(TREE_TYPE(origin->constant)));
	if (number < -MAX_ERRNO || !number)
		return 0;
	if (number < -1 && returned)
		return -number;
	if (number < 0) {
		statement = source_statement(gimple_location(origin->stmt));
		return span_has_text(statement, number == -1 ? "EPERM" : "-E") ? -number : 0;
	}

	for (i = 0; i < ARRAY_SIZE(positive_errnos); i++) {
		if (positive_errnos[i].number != number)
			continue;
		statement = source_statement(gimple_location(origin->stmt));
		return span_has_word(statement, positive_errnos[i].name) ? number : 0;
	}
	return 0;
}

/* Narrows @test down, knowing that "@left @code @right" is as @test->nonzero says. */
static bool apply_comparison(struct test *test, enum tree_code code, tree left, tree right)
{
	bool is_signed = INTEGRAL_TYPE_P(TREE_TYPE(left)) && !TYPE_UNSIGNED(TREE_TYPE(left));

	if (TREE_CODE(right) != INTEGER_CST)
		return false;
	if (!test->nonzero)
		code = invert_tree_comparison(code, false);

	if (integer_zerop(right) && (code == EQ_EXPR || code == NE_EXPR)) {
		test->nonzero = code == NE_EXPR;
	} else if (is_signed && ((code == LT_EXPR && integer_zerop(right)) ||
				 (code == EQ_EXPR && tree_int_cst_sgn(right) < 0))) {
		test->nonzero = true;
		test->is_error = true;
		test->error = -TREE_INT_CST_LOW(right);
	} else {
		return false;
	}
	test->value = left;
	return true;
}

static bool narrow(struct test *test)
{
	gimple stmt = definition_of(test->value);
	enum tree_code code;

	if (!stmt)
		return false;

	if (tag_of(stmt) >= 0) {
		if (test->leaf < 0) {
			test->leaf = tag_of(stmt);
			test->leaf_value = test->nonzero;
		}
		test->value = gimple_call_arg(stmt, 0);
		return true;
	}
	if (copied_by(stmt)) {
		test->value = copied_by(stmt);
		return true;
	}
	if (test->nonzero && (calls(stmt, "IS_ERR") || calls(stmt, "IS_ERR_OR_NULL"))) {
		test->value = gimple_call_arg(stmt, 0);
		test->is_error = true;
		return true;
	}
	if (!is_gimple_assign(stmt) || test->is_error)
		return false;

	code = gimple_assign_rhs_code(stmt);
	if (TREE_CODE_CLASS(code) == tcc_comparison)
		return apply_comparison(test, code, gimple_assign_rhs1(stmt),
					gimple_assign_rhs2(stmt));

	if (TYPE_PRECISION(TREE_TYPE(test->value)) != 1 ||
	    (code != BIT_NOT_EXPR &&
	     (code != BIT_XOR_EXPR || !integer_onep(gimple_assign_rhs2(stmt)))))
		return false;
	test->value = gimple_assign_rhs1(stmt);
	test->nonzero = !test->nonzero;
	return true;
}

/* What it comes down to that @value is other than 0, or unless @nonzero that it is 0. */
struct test test_of_value(tree value, bool nonzero)
{
	struct test test = { -1, false, value, nonzero, false };

	while (narrow(&test))
		;
	return test;
}

/* For an edge from a GIMPLE_COND. The value is NULL if it compares two variables. */
struct test test_of_edge(edge taken)
{
	gimple cond = gsi_stmt(gsi_last_bb(taken->src));
	struct test test = { -1, false, NULL_TREE, !!(taken->flags & EDGE_TRUE_VALUE), false };

	if (apply_comparison(&test, gimple_cond_code(cond), gimple_cond_lhs(cond),
			     gimple_cond_rhs(cond))) {
		while (narrow(&test))
			;
	}
	return test;
}

bool is_ordering(enum tree_code code)
{
	return code == LT_EXPR || code == LE_EXPR || code == GT_EXPR || code == GE_EXPR;
}

/* For an edge from a GIMPLE_COND */
struct comparison comparison_of_edge(edge taken)
{
	struct comparison comparison = { ERROR_MARK };
	struct test test = test_of_edge(taken);
	gimple stmt = test.value ? definition_of(test.value) : last_statement(taken->src);

	if (!test.value) {
		comparison.code = gimple_cond_code(stmt);
		comparison.left = gimple_cond_lhs(stmt);
		comparison.right = gimple_cond_rhs(stmt);
	} else if (stmt && is_gimple_assign(stmt) && !variable_of(test.value) &&
		   TREE_CODE_CLASS(gimple_assign_rhs_code(stmt)) == tcc_comparison) {
		comparison.code = gimple_assign_rhs_code(stmt);
		comparison.left = gimple_assign_rhs1(stmt);
		comparison.right = gimple_assign_rhs2(stmt);
	}
	if (comparison.code != ERROR_MARK && !test.nonzero)
		comparison.code = invert_tree_comparison(comparison.code, false);
	return comparison;
}

/* The call whose result @value is on every path, or NULL. */
gimple call_behind(tree name)
{
	struct value value = { name, NULL_TREE };
	gimple stmt;

	steps_left = MAX_STEPS;
	stmt = follow(&value);
	return stmt && is_gimple_call(stmt) && !value.slot && tag_of(stmt) < 0 ? stmt : NULL;
}

/* Whether the kernel should be shown the value, since it can be an errno that a call gave. */
bool may_be_callee_errno(const struct test *test)
{
	struct value value = { test->value, NULL_TREE };
	struct origins origins = { };
	bool found = false;
	tree type;
	int i;

	if (!test->value || !test->nonzero || !definition_of(test->value))
		return false;

	type = TREE_TYPE(test->value);
	if (TYPE_PRECISION(type) < 32 || (TYPE_UNSIGNED(type) && !test->is_error))
		return false;

	find_origins(&origins, value, definition_of(test->value));
	for (i = 0; i < origins.count; i++) {
		gimple stmt = origins.items[i].stmt;

		found |= stmt && !origins.items[i].constant && is_gimple_call(stmt) &&
			 tag_of(stmt) < 0 && !gimple_call_builtin_p(stmt);
	}
	free(origins.items);
	return found;
}

/* What @function can return, or with @slot what it can leave where that points. */
struct origins results_of(tree function, tree slot)
{
	struct origins origins = { };
	edge_iterator it;
	edge in;

	FOR_EACH_EDGE(in, it, EXIT_BLOCK_PTR_FOR_FN(DECL_STRUCT_FUNCTION(function))->preds) {
		gimple stmt = last_statement(in->src);
		struct value value = { NULL_TREE, slot };

		if (!ends_with(in->src, GIMPLE_RETURN))
			continue;
		value.name = slot ? gimple_vuse(stmt) : gimple_return_retval(as_a_greturn(stmt));
		if (value.name)
			find_origins(&origins, value, stmt);
	}
	return origins;
}

tree result_type(tree function)
{
	return TREE_TYPE(TREE_TYPE(function));
}

bool can_hold_errno(tree type)
{
	return POINTER_TYPE_P(type) || (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) >= 32);
}

bool is_signed_word(tree type)
{
	return TREE_CODE(type) == INTEGER_TYPE && !TYPE_UNSIGNED(type) && can_hold_errno(type);
}

void keep_constants(struct origins *origins, bool nonzero)
{
	int i, kept = 0;

	for (i = 0; i < origins->count; i++) {
		tree constant = origins->items[i].constant;

		if (constant && !integer_zerop(constant) == nonzero)
			origins->items[kept++] = origins->items[i];
	}
	origins->count = kept;
}
