/* SPDX-License-Identifier: GPL-2.0 */
/*
 * fgraph why. The syscall tracer reports, as text, which calls failed. function_graph, in a
 * second instance, records their error chains. The kernel reads the clock once for both, so a
 * pid and a duration in nanoseconds tell which belong together.
 */
#ifndef FGRAPH_WHY_H
#define FGRAPH_WHY_H

#include "../model/chain.h"

/**
 * struct cause - what function_graph recorded of a failed system call
 * @pid: of the task that made the call
 * @duration: in nanoseconds
 * @chain: from the system call's function down
 * @messages: what the kernel logged meanwhile
 * @tree: the text of all its calls, with --full; otherwise NULL
 * @round: the polling round in which it was read
 * @next: in the list of causes that wait for their failure
 */
struct cause {
	int		pid;
	u64		duration;
	struct link	*chain;
	struct strings	messages;
	char		*tree;
	u64		round;
	struct cause	*next;
};

/**
 * struct failure - a failed system call, from a line of the syscall tracer
 * @comm: the task's name
 * @pid: its pid
 * @call: the name and the arguments
 * @error: positive; 0 if seccomp answered with a signal
 * @duration: in nanoseconds; 0 if seccomp refused the call
 * @round: the polling round in which it was read
 * @next: in the list of failures that wait for their cause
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
