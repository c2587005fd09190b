// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing the values that a site shows, as in "user->qnkeys = 200, maxkeys = 200".
 *
 * The two sides of a comparison would mislead, since the compiler has turned "a < 1280" into
 * "a <= 1279" and "flags & ~7" into "flags > 7". So a test is followed back to the variables,
 * the loads and the results of calls that it was computed from. One of those is shown only
 * under a name that the site's text has, which leaves out the temporaries of macros.
 */
#include "plugin.h"

/* How many operations deep a test is searched. */
#define MAX_OPERATIONS		16
/* How many branches above a site are searched for what was given. */
#define MAX_GIVEN_BRANCHES	12

/**
 * struct search - for the values of one operand of a condition
 * @site: gets them
 * @where: the operand's place in the source
 * @text: its text
 * @implied: what needs no showing, since the outcome of the test tells it
 * @is_given: the operand is not the site's own
 * @numbers: the constants that the test was computed with
 * @nr_numbers: how many
 */
struct search {
	struct site	*site;
	struct span	where;
	const char	*text;
	tree		implied;
	bool		is_given;
	HOST_WIDE_INT	numbers[8];
	unsigned int	nr_numbers;
};

/* The variable that the program calls @name by, or NULL. */
tree variable_of(tree name)
{
	tree variable = SSA_NAME_VAR(name);

	return variable && !DECL_ARTIFICIAL(variable) && DECL_NAME(variable) ? variable : NULL_TREE;
}

/* Where @expression is in @text, other than as a part of a longer one; else NULL. */
static const char *find_expression(const char *text, const char *expression)
{
	const char *at, *end;

	for (at = text; (at = strstr(at, expression)); at++) {
		end = at + strlen(expression);
		if (at > text && (ISIDNUM(at[-1]) || at[-1] == '.'))
			continue;
		if (at > text + 1 && !strncmp(at - 2, "->", 2))
			continue;
		if (!ISIDNUM(*end) && !(*end && strchr(".[(", *end)) && strncmp(end, "->", 2))
			return at;
	}
	return NULL;
}

static const char *spell_reference(tree reference);

static const char *spell_pointer(tree pointer)
{
	gimple stmt = definition_of(pointer);

	if (TREE_CODE(pointer) == SSA_NAME && variable_of(pointer))
		return DECL_NAME_POINTER(variable_of(pointer));
	if (stmt && gimple_assign_load_p(stmt))
		return spell_reference(gimple_assign_rhs1(stmt));
	return NULL;
}

/* @reference as it would be written without macros and casts, or NULL. */
static const char *spell_reference(tree reference)
{
	const char *object;
	tree outer, field;

	if (DECL_P(reference))
		return DECL_NAME(reference) ? DECL_NAME_POINTER(reference) : NULL;
	if (TREE_CODE(reference) == MEM_REF && integer_zerop(TREE_OPERAND(reference, 1))) {
		object = spell_pointer(TREE_OPERAND(reference, 0));
		return object ? concat("*", object, NULL) : NULL;
	}
	if (TREE_CODE(reference) != COMPONENT_REF)
		return NULL;

	outer = TREE_OPERAND(reference, 0);
	field = TREE_OPERAND(reference, 1);
	object = spell_reference(outer);
	/* A union or a structure without a name is not written. */
	if (!object || !DECL_NAME(field))
		return object;
	if (object[0] == '*')
		return concat(object + 1, "->", DECL_NAME_POINTER(field), NULL);
	return concat(object, ".", DECL_NAME_POINTER(field), NULL);
}

/* The "SB(inode)->list[i].count" whose last "." or "->" is at @point, if it ends in @field. */
static const char *spell_from_source(struct span point, const char *field)
{
	const char *code = point.source->code;
	struct span member = point;
	int depth = 0;

	if (code[point.start] != '.' && strncmp(code + point.start, "->", 2))
		return NULL;
	member.start += code[point.start] == '.' ? 1 : 2;
	member.end = member.start + strlen(field);
	if (member.end > point.source->size || !span_begins_with(member, field))
		return NULL;

	for (point.end = member.end; point.start > 1; point.start--) {
		char c = code[point.start - 1];

		if (!depth && c == '>' && code[point.start - 2] == '-') {
			point.start--;
			continue;
		}
		if (!depth && !ISIDNUM(c) && !strchr(".)]", c))
			break;
		depth += !!strchr(")]", c) - !!strchr("([", c);
	}
	return span_text(point);
}

/* What @load reads. READ_ONCE() reads through a pointer, which is looked through. */
tree reference_of(gimple load)
{
	tree reference = gimple_assign_rhs1(load), target;

	if (TREE_CODE(reference) != MEM_REF || !integer_zerop(TREE_OPERAND(reference, 1)))
		return reference;

	target = pointed_to(TREE_OPERAND(reference, 0));
	if (target && INTEGRAL_TYPE_P(TREE_TYPE(target)) &&
	    tree_int_cst_equal(TYPE_SIZE(TREE_TYPE(target)), TYPE_SIZE(TREE_TYPE(reference))))
		return target;
	return reference;
}

static const char *name_of_load(const struct search *search, gimple load)
{
	tree reference = reference_of(load), field = NULL_TREE;
	const char *name = spell_reference(reference);

	if (TREE_CODE(reference) == COMPONENT_REF)
		field = TREE_OPERAND(reference, 1);
	if (field && (DECL_BIT_FIELD_TYPE(field) || !DECL_NAME(field)))
		return NULL;
	if (name && find_expression(search->text, name))
		return name;
	if (!field || source_offset_in(search->where, gimple_location(load)) < 0)
		return NULL;
	return spell_from_source(source_point(gimple_location(load)), DECL_NAME_POINTER(field));
}

static const char *name_of_result(const struct search *search, gimple call)
{
	struct span span;

	if (!callee_name(call) || gimple_call_builtin_p(call) ||
	    source_offset_in(search->where, gimple_location(call)) < 0)
		return NULL;

	span = span_macro_call(source_point(gimple_location(call)));
	return span_begins_with(span, callee_name(call)) ? span_text(span) : NULL;
}

static bool has_variable(const struct site *site, const char *name)
{
	int i;

	for (i = 0; i < site->nr_variables; i++) {
		if (!strcmp(site->variables[i].name, name))
			return true;
	}
	return false;
}

/* How a reader would like to see @variable, which is at @use in the operand's text. */
static void choose_form(struct variable *variable, tree type, const char *use)
{
	const char *after = use + strlen(variable->name);

	after += strspn(after, ") ");
	if (after[0] == '&' && after[1] != '&')
		variable->names = names_of_bits(after + 1);

	if (has_typedef(type, "mode_t") && !has_typedef(type, "fmode_t") &&
	    !has_typedef(type, "blk_mode_t")) {
		variable->form = ERROR_FORM_OCTAL;
		variable->names = NULL;
	} else if (variable->names || strstr(variable->name, "flag") ||
		   strstr(variable->name, "mask")) {
		variable->form = ERROR_FORM_BITS;
	} else if (TREE_CODE(type) == ENUMERAL_TYPE) {
		variable->names = names_of_enum(type);
	}
}

static void add_variable(struct search *search, tree value, tree type, const char *name)
{
	const char *use = find_expression(search->text, name);
	struct site *site = search->site;
	struct variable *variable;

	/* The compiler cannot make a value live longer across a computed goto. */
	if (!use || value == search->implied || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value) ||
	    site->nr_variables == ERROR_SITE_MAX_VARIABLES || has_variable(site, name) ||
	    !INTEGRAL_TYPE_P(TREE_TYPE(value)) || !INTEGRAL_TYPE_P(type) ||
	    TYPE_PRECISION(type) != TYPE_PRECISION(TREE_TYPE(value)) ||
	    TYPE_PRECISION(type) != 8 * int_size_in_bytes(type) || TYPE_PRECISION(type) > 64 ||
	    must_stay_hidden(value, type, name))
		return;

	variable = &site->variables[site->nr_variables++];
	variable->name = name;
	variable->value = value;
	variable->size = int_size_in_bytes(type);
	variable->flags = (TYPE_UNSIGNED(type) ? 0 : ERROR_VALUE_SIGNED) |
			  (may_be_address(type, name) ? ERROR_VALUE_MAY_BE_ADDRESS : 0);
	variable->is_essential = site->has_exemption && !search->is_given;
	choose_form(variable, type, use);
}

static void search_value(struct search *search, tree value, int depth);

/* The "size" of "!is_power_of_2(size)". No number explains a bad address or a missing file. */
static bool shows_arguments(const struct search *search, gimple call)
{
	return !search->is_given && callee_name(call) && has_body(gimple_call_fndecl(call)) &&
	       !takes_secrets(callee_name(call)) && search->site->error != EFAULT &&
	       search->site->error != ENOENT;
}

static void search_call(struct search *search, tree value, gimple call, int depth)
{
	const char *name = value == search->implied ? NULL : name_of_result(search, call);
	unsigned int i;

	if (copied_by(call) || tag_of(call) >= 0) {
		search_value(search, gimple_call_arg(call, 0), depth + 1);
	} else if (name) {
		add_variable(search, value, result_type(gimple_call_fndecl(call)), name);
	} else if (shows_arguments(search, call)) {
		for (i = 0; i < gimple_call_num_args(call); i++)
			search_value(search, gimple_call_arg(call, i), depth + 1);
	}
}

static void search_value(struct search *search, tree value, int depth)
{
	tree variable, operand;
	const char *name;
	unsigned int i;
	gimple stmt;

	if (TREE_CODE(value) == INTEGER_CST && search->nr_numbers < ARRAY_SIZE(search->numbers))
		search->numbers[search->nr_numbers++] = TREE_INT_CST_LOW(value);
	if (TREE_CODE(value) != SSA_NAME || !INTEGRAL_TYPE_P(TREE_TYPE(value)) ||
	    depth > MAX_OPERATIONS)
		return;

	stmt = definition_of(value);
	variable = variable_of(value);
	name = variable ? DECL_NAME_POINTER(variable) : NULL;
	/* The variables of macros begin with an underscore, and are looked through. */
	if (name && (name[0] != '_' || find_expression(search->text, name))) {
		if (stmt || TREE_CODE(variable) == PARM_DECL)
			add_variable(search, value, TREE_TYPE(variable), name);
	} else if (stmt && is_gimple_call(stmt)) {
		search_call(search, value, stmt, depth);
	} else if (stmt && gimple_assign_load_p(stmt)) {
		name = name_of_load(search, stmt);
		if (name)
			add_variable(search, value, TREE_TYPE(reference_of(stmt)), name);
	} else if (stmt && is_gimple_assign(stmt)) {
		for (i = 1; i < gimple_num_ops(stmt); i++) {
			operand = gimple_op(stmt, i);
			if (operand)
				search_value(search, operand, depth + 1);
		}
	}
}

static bool was_compiled_in(const struct search *search, HOST_WIDE_INT number)
{
	unsigned int i;

	/* "a < 10" may have become "a <= 9". */
	for (i = 0; i < search->nr_numbers; i++) {
		if (search->numbers[i] >= number - 1 && search->numbers[i] <= number + 1)
			return true;
	}
	return false;
}

/* "IPV6_MIN_MTU = 1280", for a reader who has no source */
static void add_constant(struct search *search)
{
	struct site *site = search->site;
	struct variable *constant;
	HOST_WIDE_INT number;
	const char *at, *end;
	char *name;

	for (at = search->text; *at; at = MAX(end, at + 1)) {
		for (end = at; ISIDNUM(*end); end++)
			;
		if (!ISUPPER(at[strspn(at, "_")]))
			continue;

		name = xstrndup(at, end - at);
		if (!find_expression(search->text, name) || !value_of_name(name, &number) ||
		    number != (int)number || !was_compiled_in(search, number))
			continue;

		constant = &site->constant;
		constant->name = name;
		constant->size = sizeof(int);
		constant->flags = ERROR_VALUE_SIGNED;
		constant->place = ERROR_PLACE_CONSTANT;
		constant->offset = number;
		return;
	}
}

static tree without_copies(tree value)
{
	while (definition_of(value) && !variable_of(value) && copied_by(definition_of(value)))
		value = copied_by(definition_of(value));
	return value;
}

/* What is known of a value, once @taken has been, without showing it; else NULL. */
static tree implied_by(edge taken, const struct site *site)
{
	struct comparison comparison = comparison_of_edge(taken);
	struct test test = test_of_edge(taken);
	gimple stmt = test.value ? definition_of(test.value) : NULL;

	if (comparison.code == EQ_EXPR && TREE_CODE(comparison.right) == INTEGER_CST)
		return without_copies(comparison.left);
	if (!test.value || TREE_CODE(test.value) != SSA_NAME)
		return NULL_TREE;
	if (!test.nonzero || (stmt && is_gimple_call(stmt) && !variable_of(test.value)))
		return test.value;
	return NULL_TREE;
}

/* The compiler may have swapped the sides. The variables from @first on get the text's order. */
static void sort_variables(const struct search *search, int first)
{
	struct variable *variables = search->site->variables;
	struct variable next;
	const char *use;
	int i, j;

	for (i = first + 1; i < search->site->nr_variables; i++) {
		next = variables[i];
		use = find_expression(search->text, next.name);
		for (j = i; j > first && use < find_expression(search->text, variables[j - 1].name);
		     j--)
			variables[j] = variables[j - 1];
		variables[j] = next;
	}
}

/* What is given of one flag says all that matters of the others. */
static bool tests_one_flag(edge taken)
{
	tree value = test_of_edge(taken).value;
	gimple stmt = value ? definition_of(value) : NULL;

	return stmt && is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == BIT_AND_EXPR &&
	       integer_pow2p(gimple_assign_rhs2(stmt));
}

static void search_branch(struct site *site, edge taken, struct span where, bool is_given)
{
	struct search search = { site, where, span_text(where), NULL_TREE, is_given };
	gimple stmt = last_statement(taken->src);
	struct comparison comparison;
	bool shows_values = site->role == ERROR_SITE_ERRNO;
	int first = site->nr_variables;

	if (gimple_code(stmt) == GIMPLE_SWITCH) {
		if (shows_values)
			search_value(&search, gimple_switch_index((const gswitch *)stmt), 0);
		return;
	}

	comparison = comparison_of_edge(taken);
	if (shows_values && !(is_given && tests_one_flag(taken))) {
		search.implied = implied_by(taken, site);
		search_value(&search, gimple_cond_lhs(stmt), 0);
		search_value(&search, gimple_cond_rhs(stmt), 0);
		sort_variables(&search, first);
		if (!is_given && comparison.code != ERROR_MARK && comparison.code != EQ_EXPR &&
		    !strchr(search.text, '&'))
			add_constant(&search);
	}
	find_settings(site, gimple_cond_lhs(stmt), is_ordering(comparison.code));
	find_settings(site, gimple_cond_rhs(stmt), is_ordering(comparison.code));
}

/* The tests that @site->given names were made in the blocks that dominate @block. */
static void search_given(struct site *site, basic_block block)
{
	int left = MAX_GIVEN_BRANCHES;
	basic_block above;

	for (; left && (above = get_immediate_dominator(CDI_DOMINATORS, block)); block = above) {
		struct site operand = { };
		struct test test;
		const char *text;
		edge taken;

		taken = single_pred_p(block) ? single_pred_edge(block) : NULL;
		if (!taken || !is_branch(taken) || !ends_with(above, GIMPLE_COND))
			continue;

		left--;
		test = test_of_edge(taken);
		if (test.leaf >= 0)
			describe_leaf(&operand, test.leaf, test.leaf_value);
		if (!operand.text || operand.where.source != site->where.source ||
		    operand.where.start < site->given_from)
			continue;

		text = operand.text + (operand.text[0] == '!');
		if (find_expression(site->given, text) && !may_be_callee_errno(&test))
			search_branch(site, taken, operand.where, true);
	}
}

/* Gives @site, which describes @taken, its values and the settings behind them. */
void find_variables(struct site *site, edge taken)
{
	if (site->outcome == ERROR_OUTCOME_LOOP_END)
		return;

	/* The site that decided a callee's errno says more than the number. */
	if (!(site->flags & ERROR_SITE_TESTS_VALUE))
		search_branch(site, taken, site->where, false);
	if (site->given)
		search_given(site, taken->src);
}

/* For a site that is a statement: the variables that @value is worked out from */
void find_variables_of(struct site *site, tree value)
{
	struct search search = { site, site->where, site->text };

	search_value(&search, value, 0);
}
