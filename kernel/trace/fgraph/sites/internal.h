/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of error sites share.
 *
 *   listener.c     who has the sites on
 *   table.c        the markers of the kernel and its modules: finding and patching them
 *   marker_ARCH.c  a marker's instructions; trampoline_ARCH.S is what it calls
 *   heat.c         letting hot markers rest, and waking those that a failure has lacked
 *   trail.c        what happens when a marker is passed; it has a worked example
 *   steps.c        joining a decision to the sites that led to it
 *   values.c       the variables of a decision, and the settings behind them
 *   stack.c        the stacks at decisions
 *   field.c        decisions that wait in a field for another task to read
 *   choose*.c      choosing the decision that explains a failure, by stacks or by a chain
 *   cause.c        giving that decision to a tracer
 *
 * A marker can be passed in any context but an NMI, with any lock held, and perhaps
 * while RCU is not watching. So none of that takes a lock or allocates. It runs with
 * preemption off, and whoever frees something waits with synchronize_rcu_tasks_rude().
 */
#ifndef _FGRAPH_SITES_INTERNAL_H
#define _FGRAPH_SITES_INTERNAL_H

#include <linux/atomic.h>
#include <linux/error_site.h>
#include <linux/error_site_table.h>
#include <linux/fgraph_compat.h>
#include <linux/linkage.h>
#include <linux/string.h>
#include <linux/time64.h>

#include "field.h"
#include "sites.h"

/* The flags of a decision */
#define ERROR_DECISION_WEAK	BIT(0)	/* any other with its errno is better */
#define ERROR_DECISION_USED	BIT(1)	/* it is a later one's cause */
#define ERROR_DECISION_IMPORTED	BIT(2)	/* it came through a field, and has its own stack */
#define ERROR_DECISION_FOREIGN	BIT(3)	/* and from another task or an interrupt */
#define ERROR_DECISION_STORED	BIT(4)	/* a field has taken it */

/* Where nothing ends a trail, an older decision is taken to be of something else. */
#define ERROR_DECISION_MAX_AGE	(20 * NSEC_PER_MSEC)

/**
 * enum marker_mode - what a marker is patched to be
 * @MARKER_NOP: nothing
 * @MARKER_STORE: a call that only puts its address and its operand in one of the trail's rings.
 *	For a field: one that does no more than it must, and nothing unless there is an error.
 * @MARKER_CALL: a call that does all the work at once
 */
enum marker_mode {
	MARKER_NOP,
	MARKER_STORE,
	MARKER_CALL,
};

/**
 * struct marker_state - what each marker has while the sites are on
 * @mode: an enum marker_mode; it changes under the table's lock
 * @heat: its hits or samples in @period. Once it is %MARKER_HOT it stays so, until it is woken.
 * @period: see heat.c
 */
struct marker_state {
	u8	mode;
	u8	heat;
	u8	period;
};

#define MARKER_HOT	64

/**
 * struct sites_policy - what the listeners need, taken together. Zeroed, the sites are off.
 * @errnos: the markers of errnos and of fields are on
 * @predicates: so are those of predicates
 * @errnos_rest: a hot marker of an errno or of a field only stores
 * @predicates_rest: a hot marker of a predicate is off
 */
struct sites_policy {
	bool	errnos;
	bool	predicates;
	bool	errnos_rest;
	bool	predicates_rest;
};

static inline bool marker_is_hot(const struct marker_state *state)
{
	return READ_ONCE(state->heat) >= MARKER_HOT;
}

static inline bool site_is_of_predicate(const struct error_site *site)
{
	return site->role == ERROR_SITE_FALSE || site->role == ERROR_SITE_TRUE ||
	       site->role == ERROR_SITE_COMPUTED;
}

static inline const char *site_given(const struct error_site *site)
{
	return site->strings + site->text_size;
}

static inline const char *site_callee(const struct error_site *site)
{
	return site_given(site) + site->given_size;
}

static inline const void *site_after_strings(const struct error_site *site)
{
	return PTR_ALIGN(site_callee(site) + site->callee_size, sizeof(int));
}

static inline const struct error_site_details *site_details(const struct error_site *site)
{
	return site->flags & ERROR_SITE_HAS_DETAILS ? site_after_strings(site) : NULL;
}

static inline bool site_has_values(const struct error_site *site)
{
	return site_details(site) && site_details(site)->nr_values;
}

static inline const char *site_comment(const struct error_site *site)
{
	const struct error_site_details *details = site_details(site);

	return details && details->comment ? offset_to_ptr(&details->comment) : NULL;
}

static inline const struct error_site_setting *
details_settings(const struct error_site_details *details)
{
	return (const void *)&details->values[details->nr_values];
}

static inline const struct error_site *site_inner(const struct error_site *site)
{
	const struct error_site_details *details = site_details(site);

	if (!(site->flags & ERROR_SITE_HAS_INNER))
		return NULL;
	return details ? (const void *)&details_settings(details)[details->nr_settings] :
			 site_after_strings(site);
}

static inline const struct error_site_function *site_function(const struct error_site *site)
{
	return offset_to_ptr(&site->function);
}

/* The operand of a marker of @site, of which the upper half may be garbage */
static inline long site_value(const struct error_site *site, unsigned long operand)
{
	return site->flags & ERROR_SITE_WIDE ? (long)operand : (int)operand;
}

/* Whether @decision could explain a failure by itself */
static inline bool decision_stands(const struct error_decision *decision)
{
	return !(decision->steps.flags & (ERROR_DECISION_USED | ERROR_DECISION_WEAK));
}

/*
 * The slots of the tables of stacks and of fields are guarded by a sequence count, which
 * is odd during a write. Nobody waits: the writer may be the code that was interrupted.
 * Whoever loses a race does without the slot.
 */
static inline bool slot_write_begin(atomic_t *seq, unsigned int *old)
{
	*old = atomic_read(seq);
	/* The full barrier pairs with slot_read_end(): the count is odd before any write. */
	return !(*old & 1) && atomic_cmpxchg(seq, *old, *old + 1) == *old;
}

static inline void slot_write_end(atomic_t *seq, unsigned int old)
{
	/* Pairs with slot_read_begin(). */
	atomic_set_release(seq, old + 2);
}

static inline unsigned int slot_read_begin(atomic_t *seq)
{
	/* Pairs with slot_write_end(). */
	return atomic_read_acquire(seq);
}

static inline bool slot_read_end(atomic_t *seq, unsigned int old)
{
	/* Pairs with slot_write_begin(). */
	smp_rmb();
	return !(old & 1) && atomic_read(seq) == old;
}

/* The linker script */
extern const struct error_marker __start_error_markers[], __stop_error_markers[];

/* listener.c */
extern unsigned int error_sites_epoch;
bool error_listeners_want_stack(int error);

/* table.c */
int error_sites_set_policy(const struct sites_policy *wanted, bool wake_all);
void error_sites_review(void);
void error_marker_became_hot(const struct marker_state *state);
const struct error_site *error_site_at(unsigned long ip, struct marker_state **state);
bool error_function_is_void(unsigned long function);
const void *error_setting_global(const struct error_site_setting *setting);

/* marker_ARCH.c. Patching is under text_mutex, and quickest in the order of the addresses. */
extern const unsigned int error_marker_size;
void error_marker_patch(unsigned long ip, const struct error_site *site, const void *veneer,
			enum marker_mode from, enum marker_mode to);
void error_markers_patched(void);

/* trampoline_ARCH.S; only x86 has more than the first. */
void error_site_trampoline(void);
void error_result_trampoline(void);
void error_errno_trampoline(void);
void error_load_trampoline(void);
void error_store_trampoline(void);

/* heat.c */
DECLARE_PER_CPU(int, error_sample_countdown);
void error_heat_add_hit(struct marker_state *state, const struct error_site *site);
void error_heat_sample(struct marker_state *state);
unsigned int error_results_unwatched(const char *function, bool result,
				     const struct error_site *seen);
void error_results_ask_for(unsigned int unwatched);
void error_values_ask_for(const struct error_site *site);
void error_review_begin(bool wake_all);
bool error_review_wakes(const struct error_site *site);
void error_review_rests(const struct error_site *site);
void error_review_end(void);
void error_heat_stop(void);

/* trail.c */
DECLARE_PER_CPU(struct error_trail, error_softirq_trail);
asmlinkage void error_site_hit(unsigned long return_ip, unsigned long operand,
			       const unsigned long *registers);
struct error_trail *error_trail_lock(void);
void error_trail_unlock(struct error_trail *trail);
void error_trail_catch_up(struct error_trail *trail);
struct error_decision *error_trail_latest(struct error_trail *trail, int error);
struct error_decision *error_trail_current(struct error_trail *trail, int error);

/* steps.c */
void error_steps_add(struct error_steps *steps, const struct error_site *site, bool is_false);
void error_steps_find(struct error_trail *trail, struct error_decision *decision,
		      const struct error_site *site, long value, u32 nr_results);

/* values.c */
void error_values_take(struct error_values *values, const struct error_site *site,
		       const unsigned long *registers);
bool error_values_to_words(char *text, size_t size, const struct error_values *values);

/**
 * struct error_choice - the decision that explains a failure
 * @decision: NULL if there is none
 * @links: as in &struct error_cause
 * @unsure: another decision of the same errno may be the one that counted
 */
struct error_choice {
	const struct error_decision	*decision;
	unsigned int			links;
	bool				unsure;
};

/* choose.c and choose_chain.c */
bool error_is_written_in(const struct error_decision *decision, unsigned long address);
struct error_choice error_choose_by_stacks(struct error_trail *trail,
					   const struct error_decision *latest);
struct error_choice error_choose_on_chain(struct error_trail *trail,
					  const struct error_decision *latest,
					  struct chain_pool *pool, struct error_chain *chain);

/* stack.c */
int error_stacks_create(void);
void error_stacks_destroy(void);
u32 error_stack_save(unsigned long return_ip);
unsigned int error_stack_fetch(u32 id, unsigned long *addresses);

/* field.c */
extern const void *error_fields[BIT(FIELD_SET_BITS)][FIELD_WAYS];
int error_fields_create(void);
void error_fields_destroy(void);
void error_field_store(const void *field, const struct error_decision *decision);
void error_field_forget(const void *field);
bool error_field_load(const void *field, int error, struct error_decision *decision);

#endif /* _FGRAPH_SITES_INTERNAL_H */
