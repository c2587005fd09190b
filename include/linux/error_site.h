/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Error sites: what a task and a module hold for them.
 *
 * See Documentation/trace/error-sites.rst.
 */
#ifndef _LINUX_ERROR_SITE_H
#define _LINUX_ERROR_SITE_H

#include <linux/types.h>

struct task_struct;

#ifdef CONFIG_ERROR_SITES

#define ERROR_MAX_STEPS		4
#define ERROR_TRAIL_DECISIONS	6
#define ERROR_TRAIL_RESULTS	4

struct error_marker;
struct error_site;

/**
 * struct error_steps - a site that was passed, and those that led to it
 * @sites: from that one to the first cause
 * @count: of @sites; 0 if this is unused
 * @false_mask: a bit for each whose computed result was false
 * @result: for a predicate: what it returned
 * @error: for a decision: its errno, positive
 * @flags: for a decision: ERROR_DECISION_*
 */
struct error_steps {
	const struct error_site	*sites[ERROR_MAX_STEPS];
	u8			count;
	u8			false_mask;
	bool			result;
	u8			flags;
	u16			error;
};

/**
 * struct error_decision - an errno has become certain
 * @steps: where, and why
 * @time: when
 * @func: the innermost call that the function graph core had hooked, or 0
 * @stack: an id for error_stack_fetch(), or 0
 */
struct error_decision {
	struct error_steps	steps;
	u64			time;
	unsigned long		func;
	u32			stack;
};

/**
 * struct error_trail - the sites that a task or an interrupt level has passed lately
 * @epoch: the sites were turned on so many times when this was last used
 * @busy: it is being used; a site that is passed meanwhile is ignored
 * @armed: @work is queued
 * @has_start: a tracer empties it as each system call begins
 * @nr_decisions: how many of @decisions are used
 * @next_result: one past the latest of @results, or 0 if none of them counts
 * @nr: the system call that the decisions were made in
 * @pc: where the program made it
 * @arg0: its first argument, which the result replaces on some architectures
 * @first_time: of its first decision
 * @work: runs when it has ended
 * @decisions: from the oldest
 * @results: of predicates, as a ring
 */
struct error_trail {
	unsigned int		epoch;
	bool			busy;
	bool			armed;
	bool			has_start;
	u8			nr_decisions;
	u8			next_result;
	int			nr;
	unsigned long		pc;
	unsigned long		arg0;
	u64			first_time;
	struct callback_head	work;
	struct error_decision	decisions[ERROR_TRAIL_DECISIONS];
	struct error_steps	results[ERROR_TRAIL_RESULTS];
};

/**
 * struct error_site_unit - the sites of the kernel or of one module
 * @markers: its section of them
 * @nr_markers: how many
 * @sites_size: in bytes
 * @sites: a module's section of sites
 * @veneer: a module's way to the trampoline, on arm64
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
	bool				init_is_gone;
	struct error_site_index		*index;
	struct list_head		node;
};

void error_trail_init_task(struct task_struct *task);
bool error_sites_text_reserved(void *start, void *end);

#else /* !CONFIG_ERROR_SITES */

static inline void error_trail_init_task(struct task_struct *task) { }

static inline bool error_sites_text_reserved(void *start, void *end)
{
	return false;
}

#endif /* CONFIG_ERROR_SITES */

#endif /* _LINUX_ERROR_SITE_H */
