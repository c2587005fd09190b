/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tree that flame graphs are drawn from.
 */
#ifndef FGRAPH_STACKS_H
#define FGRAPH_STACKS_H

#include "report.h"

/**
 * struct flame_node - all calls that had the same callers, in tasks of the same name
 * @name: of a function, or of tasks
 * @children: its first child
 * @sibling: its parent's next child
 * @time: in nanoseconds
 * @count: of calls
 * @in_interrupt: the calls were part of an interrupt
 * @is_partial: @time is a lower bound
 */
struct flame_node {
	const char		*name;
	struct flame_node	*children;
	struct flame_node	*sibling;
	u64			time;
	u64			count;
	bool			in_interrupt;
	bool			is_partial;
};

void stacks_begin(struct calls *calls);
void stacks_leave(struct calls *calls, struct task *task, struct call *call);
struct flame_node *stacks_finish(void);

#endif /* FGRAPH_STACKS_H */
