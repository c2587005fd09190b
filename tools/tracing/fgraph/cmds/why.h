/* SPDX-License-Identifier: GPL-2.0 */
/*
 * fgraph why. The kernel's failure tracer writes one record for each failure; model/ judges
 * them and report/ prints them.
 *
 *   why.c          the options, and the loop that reads the records
 *   why_setup.c    the instance
 *   why_tree.c     the trees of --full
 *   why_output.c   what is printed when, and what is said besides the findings
 */
#ifndef FGRAPH_WHY_H
#define FGRAPH_WHY_H

#include "../live/live.h"
#include "../report/finding.h"

/**
 * struct why - one run. The first seven members are its options.
 * @errors: each -e
 * @first_only: --first
 * @full: --full
 * @json: --json
 * @light: --light
 * @verbose: --verbose
 * @vmlinux: --source, or NULL
 * @streams: findings are printed as they come
 * @has_sites: the kernel can name checks
 * @trace: the records
 * @instance: where they come from
 * @judge: the latest failures
 * @findings: the earlier ones
 * @netlink: the first few reasons that netlink gave
 * @explained: those of them that are part of a failure
 * @survivors: the tasks that the command left running
 */
struct why {
	struct strings	errors;
	bool		first_only;
	bool		full;
	bool		json;
	bool		light;
	bool		verbose;
	const char	*vmlinux;
	bool		streams;
	bool		has_sites;
	struct trace	trace;
	struct instance	*instance;
	struct judge	judge;
	struct findings	findings;
	struct strings	netlink;
	struct strings	explained;
	struct strings	survivors;
};

/* why_setup.c */
void why_set_up(struct why *why);

/* why_tree.c */
void trees_add(struct trace *trace, const struct record *record);
char *trees_copy(const struct record *record, const struct failure *failure);

/* why_output.c */
void why_print_start(struct why *why);
void why_print_due(struct why *why, u64 now);
void why_print_end(struct why *why);

#endif /* FGRAPH_WHY_H */
