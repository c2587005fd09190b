/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Error sites: what a task and a module hold for them.
 *
 * kernel/trace/fgraph/sites/trail.c has a worked example of a trail. See also
 * Documentation/trace/error-sites.rst.
 */
#ifndef _LINUX_ERROR_SITE_H
#define _LINUX_ERROR_SITE_H

#include <linux/types.h>

struct error_site;
struct task_struct;

#define ERROR_MAX_VARIABLES	3

/**
 * struct error_values - the variables of a site, as they were when its marker was passed
 * @site: NULL if none were taken
 * @numbers: in the order of the site's values; the bits above a value's size are garbage
 */
struct error_values {
	const struct error_site	*site;
	u64			numbers[ERROR_MAX_VARIABLES];
};

struct module;

#ifdef CONFIG_ERROR_SITES

#define ERROR_MAX_STEPS		4
#define ERROR_TRAIL_DECISIONS	6
/* These two are the sizes of rings, and so powers of two. */
#define ERROR_TRAIL_RESULTS	16
#define ERROR_TRAIL_ERRNOS	8

struct error_marker;

/**
 * struct error_steps - a site that was passed, and those that led to it
 * @sites: from that one to the first cause
 * @count: of @sites
 * @false_mask: a bit for each whose computed result was false
 * @flags: ERROR_DECISION_*
 * @error: the errno that was decided, positive
 * @unwatched: 0, or an id of the resting predicate whose step is missing at the end
 */
struct error_steps {
	const struct error_site	*sites[ERROR_MAX_STEPS];
	u8			count;
	u8			false_mask;
	u8			flags;
	u16			error;
	u16			unwatched;
};

/**
 * struct error_decision - an errno has become certain
 * @steps: where, and why
 * @values: of the innermost of those steps that has any
 * @time: when; only to within a tick if its marker was resting
 * @func: the innermost call that the function graph core had hooked, or 0
 * @stack: an id for error_stack_fetch(), or 0
 */
struct error_decision {
	struct error_steps	steps;
	struct error_values	values;
	u64			time;
	unsigned long		func;
	u32			stack;
};

/**
 * struct error_trail - the sites that a task or an interrupt level has passed lately
 * @counts: the next three, so that one store empties the trail
 * @nr_results: how many markers of predicates have been passed
 * @nr_errnos: how many resting markers of errnos have been, and are not yet among @decisions
 * @nr_decisions: how many of @decisions are used
 * @busy: tracing code is running in this context, and the markers that it passes are ignored
 * @epoch: error_sites_epoch when @decisions was last used
 * @result_ips: a ring of the return addresses of the predicates' markers
 * @result_operands: their operands
 * @errno_ips: the same for the resting markers of errnos
 * @errno_operands: their operands
 * @errno_results: what @nr_results was at each
 * @errno_jiffies: and what jiffies was
 * @decisions: from the oldest
 *
 * x86's trampolines write to the rings, which are plain arrays so that one index serves all.
 */
struct error_trail {
	union {
		u64		counts;
		struct {
			u32	nr_results;
			u16	nr_errnos;
			u16	nr_decisions;
		};
	};
	bool			busy;
	unsigned int		epoch;
	unsigned long		result_ips[ERROR_TRAIL_RESULTS];
	unsigned long		result_operands[ERROR_TRAIL_RESULTS];
	unsigned long		errno_ips[ERROR_TRAIL_ERRNOS];
	unsigned long		errno_operands[ERROR_TRAIL_ERRNOS];
	u32			errno_results[ERROR_TRAIL_ERRNOS];
	u32			errno_jiffies[ERROR_TRAIL_ERRNOS];
	struct error_decision	decisions[ERROR_TRAIL_DECISIONS];
};

/**
 * struct error_site_unit - the sites of the kernel or of one module
 * @markers: its section of them
 * @nr_markers: how many
 * @sites_size: in bytes
 * @sites: a module's section of sites
 * @veneer: a module's way to the trampoline, on arm64
 * @init_veneer: the same for its init code
 * @init_is_gone: a module's init code has run, and must not be patched
 * @index: there while the sites are on
 * @node: in the list of units
 */
struct error_site_unit {
	const struct error_marker	*markers;
	unsigned int			nr_markers;
	unsigned int			sites_size;
	const void			*sites;
	const void			*veneer;
	const void			*init_veneer;
	bool				init_is_gone;
	struct error_site_index		*index;
	struct list_head		node;
};

/* The sites that @task has passed so far count no more. */
#define error_trail_empty(task)	WRITE_ONCE((task)->error_trail.counts, 0)

void error_trail_init_task(struct task_struct *task);
bool error_sites_text_reserved(void *start, void *end);
unsigned long error_sites_next_void(struct module *mod, unsigned int *position);

#else /* !CONFIG_ERROR_SITES */

static inline void error_trail_empty(struct task_struct *task) { }
static inline void error_trail_init_task(struct task_struct *task) { }

static inline bool error_sites_text_reserved(void *start, void *end)
{
	return false;
}

static inline unsigned long error_sites_next_void(struct module *mod, unsigned int *position)
{
	return 0;
}

#endif /* CONFIG_ERROR_SITES */

#endif /* _LINUX_ERROR_SITE_H */
