// SPDX-License-Identifier: GPL-2.0
/*
 * Giving a tracer the decision that explains a failure, as checks.
 */
#include <linux/build_bug.h>

#include "internal.h"

static const enum failure_outcome outcomes[] = {
	[ERROR_OUTCOME_TRUE]		= FAILURE_OUTCOME_TRUE,
	[ERROR_OUTCOME_FALSE]		= FAILURE_OUTCOME_FALSE,
	[ERROR_OUTCOME_NONE]		= FAILURE_OUTCOME_NONE,
	[ERROR_OUTCOME_LOOP_END]	= FAILURE_OUTCOME_LOOP_END,
};

static void describe_step(struct error_check *check, const struct error_steps *steps,
			  unsigned int i)
{
	const struct error_site *site = steps->sites[i];
	const struct error_site_function *function = site_function(site);

	check->site = site;
	check->values = NULL;
	check->file = offset_to_ptr(&function->file);
	check->function = function->name;
	check->text = site->strings;
	check->given = site_given(site);
	check->comment = site_comment(site);
	check->file_size = function->file_size;
	check->function_size = function->name_size;
	check->strings_size = site->text_size + site->given_size + site->callee_size;
	check->line = site->line;
	check->outcome = outcomes[site->outcome];

	/* Only a computed result's marker can tell which it was. */
	if (site->role == ERROR_SITE_COMPUTED && site->outcome == ERROR_OUTCOME_NONE)
		check->outcome = steps->false_mask & BIT(i) ? FAILURE_OUTCOME_FALSE :
							      FAILURE_OUTCOME_TRUE;
}

/* Only the innermost check that has values shows them. */
static void describe_values(struct error_cause *cause, const struct error_values *values)
{
	struct error_check *check = cause->checks + cause->nr_checks;
	char *text = cause->values_text;

	cause->values = *values;
	while (check-- != cause->checks) {
		if (check->site == values->site) {
			if (error_values_to_words(text, sizeof(cause->values_text), values))
				check->values = text;
			return;
		}
		if (site_has_values(check->site))
			error_values_ask_for(check->site);
	}
}

/* Returns whether there is a decision to describe. */
static bool describe(struct error_cause *cause, struct error_choice choice)
{
	const struct error_steps *steps;
	unsigned int i;

	if (!choice.decision)
		return false;

	steps = &choice.decision->steps;
	BUILD_BUG_ON(ARRAY_SIZE(cause->checks) != ARRAY_SIZE(steps->sites));
	for (i = 0; i < steps->count; i++)
		describe_step(&cause->checks[i], steps, i);
	cause->nr_checks = steps->count;
	describe_values(cause, &choice.decision->values);

	cause->flags = choice.unsure ? FAILURE_UNSURE : 0;
	if (steps->flags & ERROR_DECISION_FOREIGN)
		cause->flags |= FAILURE_FROM_FIELD;
	if (steps->unwatched) {
		cause->flags |= FAILURE_STEP_MISSING;
		error_results_ask_for(steps->unwatched);
	}

	cause->links = steps->flags & ERROR_DECISION_IMPORTED ? 0 : choice.links;
	cause->nr_stack = cause->links ? 0 :
			  error_stack_fetch(choice.decision->stack, cause->stack);
	return true;
}

bool error_cause_find(struct error_cause *cause, int error, struct chain_pool *pool,
		      struct error_chain *chain)
{
	struct error_trail *trail = error_trail_lock();
	const struct error_decision *latest;
	bool found = false;

	if (!trail)
		return false;

	error_trail_catch_up(trail);
	latest = error_trail_latest(trail, -error);
	if (IS_ENABLED(CONFIG_FUNCTION_GRAPH_ERRORS) && latest && chain)
		found = describe(cause, error_choose_on_chain(trail, latest, pool, chain));
	else if (latest)
		found = describe(cause, error_choose_by_stacks(trail, latest));
	error_trail_unlock(trail);
	return found;
}

bool error_cause_in_call(struct error_cause *cause, int error, unsigned long func, u64 calltime)
{
	struct error_trail *trail = error_trail_lock();
	struct error_choice choice = { .links = 1 };
	const struct error_decision *decision;
	bool found;

	if (!trail)
		return false;

	for (decision = trail->decisions; decision < trail->decisions + trail->nr_decisions;
	     decision++) {
		if (decision->steps.error == -error && decision->func == func &&
		    decision->time >= calltime)
			choice.decision = decision;
	}
	found = describe(cause, choice);
	error_trail_unlock(trail);
	return found;
}

bool error_cause_of_field(struct error_cause *cause, int error, const void *field)
{
	struct error_trail *trail = error_trail_lock();
	struct error_decision decision;
	bool found;

	if (!trail)
		return false;

	found = error_field_load(field, -error, &decision) &&
		describe(cause, (struct error_choice){ .decision = &decision });
	error_trail_unlock(trail);
	return found;
}
