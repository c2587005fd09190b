// SPDX-License-Identifier: GPL-2.0
/*
 * The text of the operand that decided.
 *
 * The compiler's leaves are not the source's operands: a macro can give several leaves,
 * an operand that is constant gives none, and a "!" before a group has been moved into
 * it. So the condition is split again from the source, and each leaf is matched to an
 * operand by its locations. Whether the operand was true follows from which way each of
 * the two pushes the whole condition. If the match is in doubt, the whole condition is
 * named, with no true or false.
 */
#include "plugin.h"

#define MAX_PARTS	128

/**
 * struct part - an operand, or a group of them
 * @span: its text
 * @group: the index of the group that it is in, or -1
 * @joiner: '&' or '|' for a group, and 0 for an operand
 * @negated: the condition is more likely true if this is false
 * @has_leaf: for an operand: it was compiled, and is not constant
 */
struct part {
	struct span	span;
	int		group;
	char		joiner;
	bool		negated;
	bool		has_leaf;
};

struct parts {
	struct part	items[MAX_PARTS];
	int		count;
	int		operands[MAX_PARTS];
	int		nr_operands;
	bool		overflowed;
};

/* Without the brackets, or the likely() or unlikely(), that enclose all of it. */
static struct span unwrap(struct span span)
{
	for (;;) {
		struct span inner = span_trim(span);

		span = inner;
		if (span_begins_with(span, "likely") || span_begins_with(span, "unlikely"))
			inner.start += strcspn(span.source->code + span.start, "(");
		inner = span_brackets(inner);
		if (!inner.source || inner.end != span.end)
			return span;

		span.start = inner.start + 1;
		span.end = inner.end - 1;
	}
}

/* Where @text first is in @span, outside brackets; else -1. */
static int find_outside(struct span span, const char *text)
{
	const char *code = span.source->code;
	int depth = 0;

	for (; span.start < span.end; span.start++) {
		if (!depth && !strncmp(code + span.start, text, strlen(text)))
			return span.start;
		depth += !!strchr("([{", code[span.start]) - !!strchr(")]}", code[span.start]);
	}
	return -1;
}

/* The loosest operator of @span if that is && or ||; else NULL. */
static const char *joiner_of(struct span span)
{
	if (find_outside(span, "?") >= 0 || find_outside(span, ",") >= 0 ||
	    find_outside(span, " = ") >= 0)
		return NULL;
	if (find_outside(span, "||") >= 0)
		return "||";
	return find_outside(span, "&&") >= 0 ? "&&" : NULL;
}

static void split(struct parts *parts, struct span span, int group, bool negated)
{
	struct span inner = unwrap(span), item;
	const char *joiner = joiner_of(inner);
	bool inner_negated = negated;
	int index = parts->count;

	span = inner;
	while (!joiner && inner.source->code[inner.start] == '!') {
		inner.start++;
		inner = unwrap(inner);
		inner_negated = !inner_negated;
		joiner = joiner_of(inner);
	}

	parts->overflowed |= index == MAX_PARTS;
	if (parts->overflowed)
		return;

	parts->count++;
	parts->items[index].span = joiner ? inner : span;
	parts->items[index].group = group;
	parts->items[index].negated = joiner ? inner_negated : negated;
	if (!joiner) {
		parts->operands[parts->nr_operands++] = index;
		return;
	}

	parts->items[index].joiner = joiner[0];
	for (item = inner; inner.start < inner.end; inner.start = item.end + 2) {
		item.start = inner.start;
		item.end = find_outside(inner, joiner);
		if (item.end < 0)
			item.end = inner.end;
		split(parts, item, index, inner_negated);
	}
}

#define NO_OPERAND	(-1)
#define IN_DOUBT	(-2)

/* Which operand @leaf's locations are in. */
static int locate(const struct parts *parts, const struct leaf *leaf)
{
	int found = NO_OPERAND, i, n;

	for (i = 0; i < LEAF_LOCATIONS; i++) {
		for (n = 0; leaf->locations[i] && n < parts->nr_operands; n++) {
			if (source_offset_in(parts->items[parts->operands[n]].span,
					     leaf->locations[i]) < 0)
				continue;
			if (found >= 0 && found != n)
				return IN_DOUBT;
			found = n;
		}
	}
	return parts->nr_operands == 1 ? 0 : found;
}

/*
 * Fills in the operand of each of the condition's leaves, or returns false. A plain
 * variable has no location, but the leaves are in the operands' order.
 */
static bool match(struct parts *parts, const struct condition *condition, int *operand_of)
{
	int count = condition->nr_leaves, last_leaf = -1, last_operand = -1, i, n;

	for (i = 0; i <= count; i++) {
		n = i < count ? locate(parts, &leaves[condition->first_leaf + i]) :
				parts->nr_operands;
		if (n == NO_OPERAND)
			continue;
		if (n == IN_DOUBT || n < last_operand ||
		    (i - last_leaf > 1 && i - last_leaf != n - last_operand))
			return false;

		while (++last_leaf < i)
			operand_of[last_leaf] = ++last_operand;
		operand_of[i] = n;
		last_operand = n;
	}

	for (i = 0; i < count; i++)
		parts->items[parts->operands[operand_of[i]]].has_leaf = true;
	return true;
}

/*
 * Outside an if, the parser can merge operands on a later line. An operand without a
 * leaf may then be part of its neighbour's.
 */
static bool none_can_be_merged(const struct parts *parts)
{
	int n;

	for (n = 0; n < parts->nr_operands; n++) {
		const struct part *part = &parts->items[parts->operands[n]];

		if (!part->has_leaf && !span_has_word(part->span, "IS_ENABLED"))
			return false;
	}
	return true;
}

static const char *negation_of(struct span span)
{
	span = unwrap(span);
	if (find_outside(span, " ") >= 0)
		return concat("!(", span_text(span), ")", NULL);
	if (span.source->code[span.start] != '!')
		return concat("!", span_text(span), NULL);
	span.start++;
	return span_text(span);
}

/* The earlier operands that had to be as they were for part @index to matter. */
static const char *given_for(const struct parts *parts, int index, bool towards_true)
{
	const char *given = NULL, *text;
	int i;

	for (; parts->items[index].group >= 0; index = parts->items[index].group) {
		int group = parts->items[index].group;
		bool value = towards_true != parts->items[group].negated;
		struct span before = parts->items[group].span;

		/* One operand is enough to make an || true, or an && false. */
		if (value != (parts->items[group].joiner == '&'))
			continue;

		for (i = group + 1, before.end = before.start; i < index; i++) {
			struct span rest = parts->items[group].span;

			if (parts->items[i].group != group)
				continue;
			rest.start = before.end + 2 * (before.end != before.start);
			before.end = find_outside(rest, value ? "&&" : "||");
		}
		if (before.end <= before.start)
			continue;

		text = value ? span_text(before) : negation_of(before);
		given = given ? concat(text, " && ", given, NULL) : text;
	}
	return given;
}

static bool looks_constant(struct span span)
{
	const char *text = span_text(span);

	return *text && (!strcmp(text, "true") || !strcmp(text, "false") ||
			 !text[strspn(text, "-_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")]);
}

/* The condition of the ?: whose '?' or ':' is at @point. The compiler may have @inverted it. */
static struct span ternary_at(struct span point, const struct condition *condition, bool *inverted)
{
	const char *code = point.source->code;
	struct span first = point, second = point;
	int depth = 0, colons = 0;

	for (; point.start && !strchr(";{}", code[point.start]); point.start--) {
		depth += !!strchr(")]", code[point.start]) - !!strchr("([", code[point.start]);
		colons += !depth && code[point.start] == ':';
		if (!depth && code[point.start] == '?' && --colons <= 0)
			break;
	}
	if (code[point.start] != '?') {
		point.source = NULL;
		return point;
	}

	first.start = point.start + 1;
	first.end = first.source->size;
	first.end = MAX(find_outside(first, ":"), first.start);
	second.start = first.end + 1;
	second.end = second.start;
	second = span_expression(second);

	/* It puts the simpler of the two results last. */
	if (condition->arms[0] && source_offset_in(second, condition->arms[0]) >= 0)
		*inverted = true;
	else if (condition->arms[1] && source_offset_in(first, condition->arms[1]) >= 0)
		*inverted = true;
	else
		*inverted = !condition->arm_is_constant[0] && condition->arm_is_constant[1] &&
			    looks_constant(first) && !looks_constant(second);

	point.end = point.start;
	return span_expression(point);
}

static void set_text(struct site *site, struct span span, enum error_site_outcome outcome)
{
	if (!span.source || span.start >= span.end)
		return;

	site->where = span;
	site->text = span_text(span);
	site->outcome = outcome;
}

enum error_site_outcome outcome_of(bool value)
{
	return value ? ERROR_OUTCOME_TRUE : ERROR_OUTCOME_FALSE;
}

/* "!busy is false" is easier to read as "busy". */
static void set_operand(struct site *site, struct span span, bool value)
{
	if (!value && span.source->code[span.start] == '!' && find_outside(span, " ") < 0) {
		span.start++;
		span = unwrap(span);
		value = true;
	}
	set_text(site, span, outcome_of(value));
}

/* Leaves @site without a text if the condition cannot be found in the source. */
void describe_leaf(struct site *site, int leaf, bool value)
{
	const struct condition *condition = &conditions[leaves[leaf].condition];
	struct span span = source_point(condition->location);
	bool is_if = false, inverted = false, towards_true;
	int operand_of[MAX_PARTS + 1], index;
	struct parts parts = { };
	char c;

	if (!span.source)
		return;

	c = span.source->code[span.start];
	if (condition->code == COND_EXPR && c == '(' && span_keyword_before(span, "if") >= 0) {
		is_if = true;
		span = span_brackets(span);
	} else if (condition->code == COND_EXPR && (c == '?' || c == ':')) {
		span = ternary_at(span, condition, &inverted);
	} else if (condition->code != COND_EXPR && (c == '|' || c == '&')) {
		inverted = (c == '|') != (condition->code == TRUTH_ORIF_EXPR);
		span = span_expression(span);
	} else {
		/* It is in a macro's body. */
		if (from_macro_expansion_at(condition->location))
			set_text(site, span_macro_call(span), ERROR_OUTCOME_NONE);
		return;
	}
	if (!span.source || span.start >= span.end)
		return;

	split(&parts, span, -1, false);
	if (parts.overflowed || condition->nr_leaves > MAX_PARTS ||
	    (!operands_stay_apart && parts.nr_operands > 1) ||
	    !match(&parts, condition, operand_of) || (!is_if && !none_can_be_merged(&parts))) {
		set_text(site, unwrap(span), ERROR_OUTCOME_NONE);
		return;
	}

	index = parts.operands[operand_of[leaf - condition->first_leaf]];
	towards_true = value ^ leaves[leaf].negated ^ inverted;
	set_operand(site, parts.items[index].span, towards_true != parts.items[index].negated);
	if (!span_has_text(span, "#"))
		site->given = given_for(&parts, index, towards_true);
	site->given_from = span.start;
	if (is_if && towards_true)
		site->comment = comment_on_if(span);
}

/* Adds to what was given for @site that @outer, an if or a case around it, held. */
void describe_context(struct site *site, const struct site *outer)
{
	const char *text = outer->text;

	if (outer->outcome == ERROR_OUTCOME_FALSE)
		text = negation_of(outer->where);
	else if (span_begins_with(outer->where, "case"))
		text = span_text(outer->where);
	else if (outer->outcome != ERROR_OUTCOME_TRUE)
		return;

	if (outer->given)
		text = concat(outer->given, " && ", text, NULL);
	if (site->given)
		text = concat(text, " && ", site->given, NULL);
	if (strlen(text) > ERROR_SITE_MAX_TEXT)
		return;

	site->given = text;
	take_outer_comment(site, outer);
	if (outer->outcome != ERROR_OUTCOME_NONE)
		site->given_from = outer->given_from;
}

/* Adds "bits = block_bits(bdev)" to what was given, since the reader has no source. */
void describe_variable(struct site *site, const char *name, location_t definition)
{
	struct span span = source_statement(definition);
	const char *text;

	while (span.start < span.end && !span_begins_with(span, name))
		span.start = MAX(span_macro_call(span).end, span.start + 1);
	if (span.start >= span.end || find_outside(span, " =") != span.start + (int)strlen(name) ||
	    find_outside(span, ",") >= 0 ||
	    (site->callee && span_has_word(span, site->callee)))
		return;

	text = span_text(span);
	if (site->given && strstr(site->given, text))
		return;
	if (site->given)
		text = concat(site->given, ", ", text, NULL);
	if (strlen(text) <= ERROR_SITE_MAX_TEXT)
		site->given = text;
}

/* For what has no tag: a loop, a statement, or the use of a macro that has one inside. */
void describe_statement(struct site *site, location_t location)
{
	struct span span = source_statement(location);

	if (span_begins_with(span, "return") && site->role != ERROR_SITE_ERRNO) {
		span.start += strlen("return");
		span = unwrap(span);
	} else if (span.source && span_has_text(span_macro_call(span), "for_each")) {
		span = span_macro_call(span);
	} else if (span.source && span_for_loop(span).source) {
		span = span_for_loop(span);
	}
	set_text(site, span, ERROR_OUTCOME_NONE);
}

void describe_case(struct site *site, gimple stmt, edge taken)
{
	const gswitch *choice = (const gswitch *)stmt;
	struct span head = source_point(gimple_location(stmt)), labels = { };
	location_t first = UNKNOWN_LOCATION;
	unsigned int i;

	if (!head.source)
		return;

	head = span_macro_call(head);
	set_text(site, head, ERROR_OUTCOME_NONE);
	if (!span_begins_with(head, "switch"))
		return;

	if (label_to_block(cfun, CASE_LABEL(gimple_switch_default_label(choice))) == taken->dest) {
		site->text = concat(site->text, ": default", NULL);
		return;
	}

	for (i = 1; i < gimple_switch_num_labels(choice); i++) {
		tree label = gimple_switch_label(choice, i);
		struct span point = source_point(EXPR_LOCATION(label));

		if (label_to_block(cfun, CASE_LABEL(label)) == taken->dest && point.source &&
		    (!first || point.start < labels.start)) {
			first = EXPR_LOCATION(label);
			labels = point;
		}
	}
	if (first)
		labels = span_case_labels(labels);
	if (labels.end > labels.start) {
		site->text = concat(site->text, ": ", span_text(labels), NULL);
		site->where = labels;
	}
}
