/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kinds of output that are made from calls and error chains.
 */
#ifndef FGRAPH_REPORT_H
#define FGRAPH_REPORT_H

#include "../model/chain.h"

/* Which of the calls around an origin to show */
enum leaves_shown {
	LEAVES_NONE,
	LEAVES_TELLING,	/* no clean-up, and no raw pointer */
	LEAVES_ALL,
};

/* chain_text.c */
void print_row(FILE *out, const char *label, const char *text);
void print_rows(FILE *out, const char *label, const struct strings *rows);
void chain_print(struct trace *trace, FILE *out, struct link *chain, enum leaves_shown shown);
void chain_print_json(struct trace *trace, FILE *out, struct link *chain);

/* A kind of report. @begin and @end can be NULL. */
struct report {
	void	(*begin)(struct calls *calls);
	void	(*leave)(struct calls *calls, struct task *task, struct call *call);
	void	(*end)(struct calls *calls, const char *losses);
};

extern const struct report tree_report, errors_report, top_report, flame_report, folded_report,
			   perfetto_report;

void tree_print(struct trace *trace, FILE *out, struct task *task, struct call *call);
void print_losses(struct calls *calls, const char *losses);
void top_set_order(const char *column);

#endif /* FGRAPH_REPORT_H */
