// SPDX-License-Identifier: GPL-2.0
/*
 * Joining a decision to the sites that led to it.
 *
 * A site that tests a predicate is joined to that function's latest result before it, which may
 * have tested another predicate in turn. A site that tests an errno is joined to the latest
 * decision of that errno, whose steps are known already.
 */
#include <linux/err.h>

#include "internal.h"

/* When there are too many, the outermost and the innermost steps say the most. */
void error_steps_add(struct error_steps *steps, const struct error_site *site, bool is_false)
{
	unsigned int i;

	if (steps->count == ERROR_MAX_STEPS) {
		for (i = 1; i + 1 < ERROR_MAX_STEPS; i++)
			steps->sites[i] = steps->sites[i + 1];
		steps->false_mask = (steps->false_mask & 1) | (steps->false_mask >> 2 << 1);
		steps->count--;
	}
	steps->false_mask |= is_false << steps->count;
	steps->sites[steps->count++] = site;
}

/* Adds the step that explains the last one. If that only relayed it, this one takes its place. */
static void add_cause(struct error_steps *steps, const struct error_site *site, bool is_false)
{
	if (steps->count > 1 && (steps->sites[steps->count - 1]->flags & ERROR_SITE_RELAY)) {
		steps->count--;
		steps->false_mask &= ~BIT(steps->count);
	}
	error_steps_add(steps, site, is_false);
}

/*
 * The decision behind the errno that @site tests. If the callee has decided that errno
 * itself, a later decision of the same one was its clean-up's.
 */
static struct error_decision *tested_decision(struct error_trail *trail,
					      const struct error_site *site, int error)
{
	struct error_decision *latest = error_trail_current(trail, error), *own;

	for (own = latest; own && own >= trail->decisions; own--) {
		if (own->steps.error == error && decision_stands(own) &&
		    !strcmp(site_function(own->steps.sites[0])->name, site_callee(site)))
			return own;
	}
	return latest;
}

/* Returns whether @site, with the operand @value, follows from an earlier decision. */
static bool add_earlier_decision(struct error_trail *trail, struct error_decision *decision,
				 const struct error_site *site, long value)
{
	struct error_steps *steps = &decision->steps;
	struct error_decision *earlier = NULL;
	unsigned int i;

	if (site->flags & ERROR_SITE_CONFIRMS)
		earlier = error_trail_current(trail, site->error);
	else if ((site->flags & ERROR_SITE_TESTS_VALUE) && IS_ERR_VALUE(value))
		earlier = tested_decision(trail, site, -value);
	if (!earlier)
		return false;

	for (i = 0; i < earlier->steps.count; i++)
		add_cause(steps, earlier->steps.sites[i], earlier->steps.false_mask & BIT(i));
	steps->unwatched = earlier->steps.unwatched;
	decision->values = earlier->values;
	earlier->steps.flags |= ERROR_DECISION_USED;
	return true;
}

static bool result_at(const struct error_site *site, long value)
{
	if (site->role == ERROR_SITE_COMPUTED)
		return !!value != !!(site->flags & ERROR_SITE_INVERTED);
	return site->role == ERROR_SITE_TRUE;
}

/*
 * The site of the latest result of @function among the first @before of the trail, or NULL.
 * @before becomes its number, and @value its operand. A result explains only one thing, so it is
 * taken out of the ring.
 */
static const struct error_site *take_result(struct error_trail *trail, const char *function,
					    u32 *before, long *value)
{
	const struct error_site *site;
	unsigned long ip;
	unsigned int i;

	while (*before && trail->nr_results - *before < ERROR_TRAIL_RESULTS) {
		i = --*before % ERROR_TRAIL_RESULTS;
		ip = trail->result_ips[i];
		site = ip ? error_site_at(ip - error_marker_size, NULL) : NULL;
		if (site && site_is_of_predicate(site) &&
		    !strcmp(site_function(site)->name, function)) {
			trail->result_ips[i] = 0;
			*value = site_value(site, trail->result_operands[i]);
			return site;
		}
	}
	return NULL;
}

static bool is_in_file(const struct error_site *site, const char *file)
{
	return !strcmp(offset_to_ptr(&site_function(site)->file), file);
}

/* Whether @site is where the kernel finds that a task lacks a capability, whichever that is. */
bool error_site_refuses_capability(const struct error_site *site)
{
	return site->error == EPERM && str_has_prefix(site_function(site)->name, "cap_capable");
}

/* Every decision asks this, and strstr() would call memcmp() for each letter. */
static bool is_about_capability(const char *text)
{
	while (*text && (*text != 'c' || !str_has_prefix(text, "capab")))
		text++;
	return *text;
}

/* Whether @steps, which go into a test for a capability, have found only that it is lacking. */
static bool only_lacks_capability(const struct error_steps *steps)
{
	const struct error_site *last = steps->sites[steps->count - 1];

	/* capable_wrt_inode_uidgid() also refuses an inode whose owner is not mapped. */
	return error_site_refuses_capability(last) || is_in_file(last, "security/security.c") ||
	       (is_in_file(last, "kernel/capability.c") &&
		!strstr(site_function(last)->name, "_wrt_"));
}

/*
 * Fills in the steps of @decision, for @site and for whatever is known to have led to it. Its
 * marker had the operand @value, and was passed when the trail had @nr_results.
 *
 * The steps inside capable() are the same for every capability, and name none. So they are left
 * out again, unless a security module has refused.
 */
void error_steps_find(struct error_trail *trail, struct error_decision *decision,
		      const struct error_site *site, long value, u32 nr_results)
{
	struct error_steps *steps = &decision->steps, to_capability = { };
	bool computed, result, is_named = false;
	const struct error_site *inner;
	const char *callee;

	error_steps_add(steps, site, false);
	while (!add_earlier_decision(trail, decision, site, value)) {
		computed = site->role == ERROR_SITE_COMPUTED;
		for (; (inner = site_inner(site)); site = inner)
			error_steps_add(steps, inner, false);

		callee = site_callee(site);
		if (!*callee ||
		    !(computed ||
		      (site->flags & (ERROR_SITE_CALLEE_TRUE | ERROR_SITE_CALLEE_FALSE))))
			break;

		if (!is_named && is_about_capability(callee) &&
		    is_about_capability(site->strings)) {
			is_named = strstr(site->strings, "CAP_");
			if (is_named || !to_capability.count)
				to_capability = *steps;
		}

		result = computed ? !!value : !!(site->flags & ERROR_SITE_CALLEE_TRUE);
		site = take_result(trail, callee, &nr_results, &value);
		if (site && result_at(site, value) != result)
			site = NULL;

		steps->unwatched = error_results_unwatched(callee, result, site);
		if (!site || steps->unwatched)
			break;
		add_cause(steps, site, site->role == ERROR_SITE_COMPUTED && !result);
	}

	if (to_capability.count &&
	    ((is_named && steps->unwatched) || only_lacks_capability(steps))) {
		*steps = to_capability;
		decision->values.site = NULL;
	}
}
