// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing the edges on which a function decides an errno, or some other constant.
 */
#include "plugin.h"
#include "tree-dfa.h"

static struct site *new_site(const struct marking *marking, int error)
{
	struct site *site = site_new(current_function_decl, marking->role);

	site->error = error;
	return site;
}

/* Marks where it becomes certain that one of @group, which are alike, is used. */
static void mark_group(const struct origins *group, int error, const struct marking *marking)
{
	struct edges edges = { };
	auto_bitmap certain;
	struct site *site;
	int i;

	find_certain_blocks(certain, group);
	/* If the errno is left there on every path, it is the result that decides. */
	if (marking->only_failing && bitmap_bit_p(certain, ENTRY_BLOCK))
		find_deciding_edges(&edges, marking->failing, marking->failures);
	else
		find_deciding_edges(&edges, certain, group);
	for (i = 0; i < edges.count; i++) {
		edge taken = edges.items[i];
		tree operand;

		if (marking->only_failing &&
		    !edge_is_certain(taken, marking->failing, marking->failures))
			continue;

		site = new_site(marking, error);
		if (is_branch(taken)) {
			operand = explain_edge(site, taken, marking->failing);
			if (error && group->items[0].stmt)
				take_comment_on_errno(site, gimple_location(group->items[0].stmt));
			marker_on_edge(taken, site, operand);
		} else if (error && bitmap_bit_p(certain, taken->dest->index)) {
			/* An asm goto, such as a fault in unsafe_get_user() */
			describe_statement(site, gimple_location(group->items[0].stmt));
			site->flags |= ERROR_SITE_WEAK;
			marker_in_block(taken->dest, site);
		}
	}

	/* A function that can do nothing else, such as the stub of an option that is off */
	if (error && !marking->only_failing && marking->failures &&
	    bitmap_bit_p(certain, ENTRY_BLOCK)) {
		site = new_site(marking, error);
		describe_statement(site, gimple_location(group->items[0].stmt));
		/* Its callers have the better site. */
		site->flags |= is_helper(current_function_decl) ? ERROR_SITE_WEAK : 0;
		marker_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), site, NULL_TREE);
	}
	free(edges.items);
}

/* "err = -ENOENT; for (...) if (match) err = 0;" is decided when the loop ends. */
static void mark_loop_end(const struct origin *origin, int error, const struct marking *marking)
{
	basic_block header = origin->block;
	edge_iterator it;
	edge out;

	FOR_EACH_EDGE(out, it, header->succs) {
		struct site *site;

		if (!is_branch(out) || !loop_exit_edge_p(header->loop_father, out) ||
		    virtual_operand_p(origin->loop_value))
			continue;

		site = new_site(marking, error);
		describe_edge(site, out);
		site->inner = NULL;
		site->flags = ERROR_SITE_WEAK | ERROR_SITE_IF_EQUAL;
		marker_on_edge(out, site, origin->loop_value);
	}
}

/* Those that one statement has set and one place has chosen make a group. */
void mark_origins(const struct origins *origins, const struct marking *marking)
{
	auto_bitmap done;
	int i, j;

	for (i = 0; i < origins->count; i++) {
		const struct origin *first = &origins->items[i];
		int error = marking->role == ERROR_SITE_ERRNO ? errno_of(first, true) : 0;
		struct origins group = { };

		if (first->loop_value && error)
			mark_loop_end(first, error, marking);
		if (first->loop_value || bitmap_bit_p(done, i))
			continue;

		for (j = i; j < origins->count; j++) {
			if (origins->items[j].stmt == first->stmt &&
			    origins->items[j].block == first->block &&
			    !origins->items[j].loop_value &&
			    origins->items[j].constant == first->constant) {
				*APPEND(group.items, group.count) = origins->items[j];
				bitmap_set_bit(done, j);
			}
		}
		mark_group(&group, error, marking);
		free(group.items);
	}
}

/* Keeps the errnos among @origins. Those that are read from a field get a site there. */
static void keep_errnos(struct origins *origins, bool returned)
{
	int i, kept = 0;

	for (i = 0; i < origins->count; i++) {
		if (errno_of(&origins->items[i], returned))
			origins->items[kept++] = origins->items[i];
		else if (origins->items[i].stmt && !origins->items[i].constant)
			mark_field_load(origins->items[i].stmt);
	}
	origins->count = kept;
}

/* "*err = -EBADF", in a function that returns NULL or false to say that it counts. */
static void mark_out_parameters(void)
{
	tree type = result_type(current_function_decl), parameter, pointer;
	struct marking marking = { ERROR_SITE_ERRNO };
	struct origins errnos, failures;
	auto_bitmap failing;

	for (parameter = DECL_ARGUMENTS(current_function_decl); parameter;
	     parameter = DECL_CHAIN(parameter)) {
		pointer = ssa_default_def(cfun, parameter);
		if (!pointer || !POINTER_TYPE_P(TREE_TYPE(pointer)) ||
		    !is_signed_word(TREE_TYPE(TREE_TYPE(pointer))))
			continue;

		errnos = results_of(current_function_decl, pointer);
		keep_errnos(&errnos, false);
		failures = results_of(current_function_decl, NULL_TREE);
		keep_constants(&failures, false);
		if (errnos.count && failures.count && TREE_CODE(type) != INTEGER_TYPE) {
			find_certain_blocks(failing, &failures);
			marking.failing = failing;
			marking.failures = &failures;
			marking.only_failing = true;
		}
		mark_origins(&errnos, &marking);
		free(failures.items);
		free(errnos.items);
	}
}

/* An errno that @user stores or passes to a call. @failing is marked already. */
static void mark_use(gimple user, tree operand, bitmap failing)
{
	const struct marking marking = { ERROR_SITE_ERRNO };
	struct value value = { operand, NULL_TREE };
	struct origins origins = { };
	int i, kept = 0;

	if (!is_signed_word(TREE_TYPE(operand)))
		return;

	find_origins(&origins, value, user);
	keep_errnos(&origins, false);
	for (i = 0; i < origins.count; i++) {
		const struct origin *origin = &origins.items[i];
		basic_block block = origin->via ? origin->via->src : origin->block;

		/* If it was set far from here, the test that leads here did not decide it. */
		if (!bitmap_bit_p(failing, block->index) &&
		    (origin->via || gimple_bb(origin->stmt) == block))
			origins.items[kept++] = *origin;
	}
	origins.count = kept;
	mark_origins(&origins, &marking);
	free(origins.items);
}

static void mark_uses(gimple stmt, bitmap failing)
{
	tree target;
	unsigned int i;

	if (gimple_assign_single_p(stmt) && gimple_store_p(stmt)) {
		target = gimple_assign_lhs(stmt);
		if (TREE_CODE(target) == COMPONENT_REF || error_field_of(target))
			mark_use(stmt, gimple_assign_rhs1(stmt), failing);
	} else if (is_gimple_call(stmt) && tag_of(stmt) < 0 && !gimple_call_builtin_p(stmt) &&
		   gimple_call_fntype(stmt) && !stdarg_p(gimple_call_fntype(stmt))) {
		/* ERR_PTR() only changes the type, and a trace event only reports. */
		if (callee_name(stmt) && (!strcmp(callee_name(stmt), "ERR_PTR") ||
					  !strncmp(callee_name(stmt), "trace_", strlen("trace_"))))
			return;
		for (i = 0; i < gimple_call_num_args(stmt); i++)
			mark_use(stmt, gimple_call_arg(stmt, i), failing);
	}
}

/* In the current function */
void mark_errnos(void)
{
	struct origins errnos = { };
	gimple_stmt_iterator it;
	auto_bitmap failing;
	basic_block block;

	if (can_hold_errno(result_type(current_function_decl))) {
		const struct marking marking = { ERROR_SITE_ERRNO, failing, &errnos };
		struct origins sure = { };
		int i;

		errnos = results_of(current_function_decl, NULL_TREE);
		keep_errnos(&errnos, true);
		for (i = 0; i < errnos.count; i++) {
			if (!errnos.items[i].loop_value)
				*APPEND(sure.items, sure.count) = errnos.items[i];
		}
		find_certain_blocks(failing, &sure);
		mark_origins(&errnos, &marking);
		free(sure.items);
		free(errnos.items);
	}
	mark_out_parameters();

	FOR_EACH_BB_FN(block, cfun) {
		for (it = gsi_start_bb(block); !gsi_end_p(it); gsi_next(&it))
			mark_uses(gsi_stmt(it), failing);
	}
}
