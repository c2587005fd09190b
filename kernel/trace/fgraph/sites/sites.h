/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Error sites, as the tracers use them: which check in the source decided an errno.
 *
 * The compiler leaves a NOP wherever an errno, or the result of a predicate, becomes
 * certain. While a listener is registered the NOPs are calls, and each task and each
 * interrupt level keeps a trail of the sites that it has passed.
 */
#ifndef _FGRAPH_SITES_SITES_H
#define _FGRAPH_SITES_SITES_H

#include <linux/errno.h>
#include <linux/error_site.h>
#include <linux/error_site_table.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/sched.h>
#include <linux/trace_failure.h>

#define ERROR_MAX_CHECKS	4
#define ERROR_MAX_STACK		32
#define ERROR_MAX_VALUES_TEXT	200

struct chain_pool;
struct error_chain;

/*
 * As struct failure_check. No string is longer than 255 bytes. The text, what was
 * given and the callee follow each other, and take @strings_size. Sizes count the zeros.
 * Only the source's @comment can be NULL, and @values, such as "a = 1, b = 2", which points into
 * the &struct error_cause.
 */
struct error_check {
	const struct error_site	*site;
	const char		*file;
	const char		*function;
	const char		*text;
	const char		*given;
	const char		*comment;
	const char		*values;
	u8			file_size;
	u8			function_size;
	u16			strings_size;
	unsigned int		line;
	enum failure_outcome	outcome;
};

/* What has to follow a check's text, or its sense would be lost */
static inline const char *error_check_ending(const struct error_check *check)
{
	return check->outcome == FAILURE_OUTCOME_FALSE ? " is false" :
	       check->outcome == FAILURE_OUTCOME_LOOP_END ? " ran to its end" : "";
}

/* A check's place and whole condition. Returns their length, as snprintf() does. */
static inline int error_check_words(char *words, size_t size, const struct error_check *check)
{
	return snprintf(words, size, "%s:%u  %s%s%s%s%s", check->file, check->line, check->text,
			error_check_ending(check), *check->given ? "  (given " : "", check->given,
			*check->given ? ")" : "");
}

/**
 * struct error_cause - why an errno was decided
 * @checks: the steps, the first cause last. Their strings are valid until
 *	preemption is enabled.
 * @nr_checks: at least 1
 * @flags: %FAILURE_FROM_FIELD, %FAILURE_UNSURE and %FAILURE_STEP_MISSING
 * @links: how many links of the chain, from the root, lead to the function that
 *	made the check. 0 if the chain only passed the error on, or there is none.
 * @stack: return addresses at the check, from the innermost function. It ends in
 *	the architecture's entry code. Filled in only if @links is 0.
 * @nr_stack: 0 if the stack is not known
 * @values: those of one of @checks, as numbers
 * @values_text: and in words
 */
struct error_cause {
	struct error_check	checks[ERROR_MAX_CHECKS];
	unsigned int		nr_checks;
	unsigned int		flags;
	unsigned int		links;
	unsigned long		stack[ERROR_MAX_STACK];
	unsigned int		nr_stack;
	struct error_values	values;
	char			values_text[ERROR_MAX_VALUES_TEXT];
};

/**
 * struct error_setting - a number in memory that a check was computed from
 * @owner: what it is a part of
 * @global: the address of that, if it is a global variable. Its module may have gone, so it must
 *	only be compared.
 * @offset: in the owner
 * @size: in bytes
 * @is_limit: the check tests whether something is above or below it
 * @has_value: the check has seen @value, and is about another variable if this one has not that
 * @value: see @has_value
 */
struct error_setting {
	enum error_setting_owner	owner;
	const void			*global;
	int				offset;
	unsigned int			size;
	bool				is_limit;
	bool				has_value;
	u64				value;
};

/**
 * enum error_interest - which sites a listener needs
 * @ERROR_EVERY_ERRNO: each errno that is decided, with its time and its traced function
 * @ERROR_EVERY_SITE: that, and each result of a predicate
 * @ERROR_WHAT_IS_CHEAP: errnos and predicates, but markers that are hot may rest; see heat.c
 */
enum error_interest {
	ERROR_EVERY_ERRNO,
	ERROR_EVERY_SITE,
	ERROR_WHAT_IS_CHEAP,
};

/**
 * struct error_listener - a tracer that has the sites turned on
 * @interest: which of them
 * @wants_stack: optional. The current task, which runs a program, has decided @error, which is
 *	negative; true asks for the stack there. Preemption is off and any lock may be held.
 * @node: private
 */
struct error_listener {
	enum error_interest	interest;
	bool			(*wants_stack)(struct error_listener *listener, int error);
	struct list_head	node;
};

/* Only a kernel with the sites has this. */
bool error_site_refuses_capability(const struct error_site *site);

#ifdef CONFIG_ERROR_SITES

int error_sites_listen(struct error_listener *listener);
void error_sites_unlisten(struct error_listener *listener);

/*
 * The sites that the current task passes from here to error_trail_resume(), which takes the
 * result, are a tracer's own and explain nothing. No cause can be found meanwhile.
 */
static __always_inline bool error_trail_pause(void)
{
	bool was_paused = READ_ONCE(current->error_trail.busy);

	WRITE_ONCE(current->error_trail.busy, true);
	barrier();
	return was_paused;
}

static __always_inline void error_trail_resume(bool was_paused)
{
	barrier();
	WRITE_ONCE(current->error_trail.busy, was_paused);
}

/* The errno, negative, that the current task's call has decided last; or 0. A hot one is missed. */
static __always_inline int error_trail_last_errno(void)
{
	const struct error_trail *trail = &current->error_trail;

	return trail->nr_decisions ? -trail->decisions[trail->nr_decisions - 1].steps.error : 0;
}

/* A hash of the sites that may have decided @error, which is negative, in the current task. */
u64 error_trail_fingerprint(int error);

/*
 * These need a registered listener and preemption off, take a negative @error, and
 * return false if no site is known to have decided it.
 */

/* In the current context. @pool and @chain, of a root that has just returned, can be NULL. */
bool error_cause_find(struct error_cause *cause, int error, struct chain_pool *pool,
		      struct error_chain *chain);
/* In the current context, directly inside the traced call of @func that began at @calltime. */
bool error_cause_in_call(struct error_cause *cause, int error, unsigned long func, u64 calltime);
/* In whichever context stored @error in @field. */
bool error_cause_of_field(struct error_cause *cause, int error, const void *field);

bool error_cause_setting(const struct error_cause *cause, unsigned int *position,
			 struct error_setting *setting);

#else /* !CONFIG_ERROR_SITES */

static inline int error_sites_listen(struct error_listener *listener)
{
	return -EOPNOTSUPP;
}

static inline void error_sites_unlisten(struct error_listener *listener) { }
static inline void error_trail_resume(bool was_paused) { }

static inline bool error_trail_pause(void)
{
	return false;
}

static inline int error_trail_last_errno(void)
{
	return 0;
}

static inline u64 error_trail_fingerprint(int error)
{
	return 0;
}

static inline bool error_cause_find(struct error_cause *cause, int error, struct chain_pool *pool,
				    struct error_chain *chain)
{
	return false;
}

static inline bool error_cause_in_call(struct error_cause *cause, int error, unsigned long func,
				       u64 calltime)
{
	return false;
}

static inline bool error_cause_of_field(struct error_cause *cause, int error, const void *field)
{
	return false;
}

#endif /* CONFIG_ERROR_SITES */

#endif /* _FGRAPH_SITES_SITES_H */
