/* SPDX-License-Identifier: GPL-2.0 */
/*
 * fgraph why. The syscall tracer says which calls failed, in its own words, and
 * function_graph in a second instance says how. The kernel reads the clock once
 * for both, so a task and a duration in nanoseconds tell which belong together.
 */
#ifndef FGRAPH_WHY_H
#define FGRAPH_WHY_H

#include "../model/chain.h"

/**
 * struct cause - what the graph has of a failed call
 * @pid: whose
 * @duration: in nanoseconds
 * @chain: from the system call's function down
 * @said: what the kernel logged meanwhile
 * @tree: with --full, else NULL
 * @round: in which it was read
 * @next: while it waits for its failure
 */
struct cause {
	int		pid;
	u64		duration;
	struct link	*chain;
	struct strings	said;
	char		*tree;
	u64		round;
	struct cause	*next;
};

/**
 * struct failure - a line of the syscall tracer's
 * @comm: the task's name
 * @pid: its pid
 * @call: the name and the arguments
 * @error: positive; 0 if seccomp answered with a signal
 * @duration: in nanoseconds; 0 if seccomp refused the call
 * @round: in which it was read
 * @next: while it waits for its cause
 */
struct failure {
	char		*comm;
	int		pid;
	char		*call;
	int		error;
	u64		duration;
	u64		round;
	struct failure	*next;
};

/* why_graph.c */
struct instance;
void causes_start(struct instance *instance, struct trace *trace, bool full);
void causes_read(u64 until, u64 round);
struct cause *causes_take(const struct failure *failure);
void causes_expire(u64 round);
const struct strings *netlink_reasons(void);
void cause_free(struct cause *cause);

/* why_text.c */
struct failure *failure_parse(const char *line);
void findings_add(struct failure *failure, struct cause *cause);
u64 findings_count(void);
void findings_print(struct trace *trace, FILE *out, bool json);

#endif /* FGRAPH_WHY_H */
