/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Error chains: the calls that passed an error up, from a root down to its origin.
 */
#ifndef FGRAPH_CHAIN_H
#define FGRAPH_CHAIN_H

#include "calls.h"

#define CHAIN_LEAVES	7

struct result {
	struct function	*function;
	u64		retval;
};

/* The last calls that had a value, from the oldest */
struct leaves {
	struct result	calls[CHAIN_LEAVES];
	unsigned int	count;
};

/**
 * struct link - a call that failed, and the chain below it
 * @result: the function, and what it returned
 * @error: the errno, as a positive number
 * @down: the callee that the error came from, or NULL at the origin
 * @next: in its caller's list of failed callees
 * @before: the calls that its caller made just before it
 * @callees: the last calls that it made
 */
struct link {
	struct result	result;
	int		error;
	struct link	*down;
	struct link	*next;
	struct leaves	before;
	struct leaves	callees;
};

struct link *chain_leave(struct trace *trace, struct task *task, struct call *call, bool pruned);
struct link *chain_origin(struct link *chain);
void chain_free(struct link *chain);

#endif /* FGRAPH_CHAIN_H */
