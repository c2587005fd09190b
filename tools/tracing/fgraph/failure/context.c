// SPDX-License-Identifier: GPL-2.0
/*
 * Giving a failure the path walk that failed during its call. Where the kernel does not fold
 * failures, a walk has a record of its own, which comes before the failure's.
 */
#include "failure.h"

/* A task takes over the place of another whose pid is equal modulo this. */
#define NR_TASKS	4096

static struct failure **walk_of(struct context *context, int pid)
{
	context->walks = context->walks ?: zalloc(NR_TASKS * sizeof(*context->walks));
	return &context->walks[(unsigned int)pid % NR_TASKS];
}

/* Takes ownership of @note. */
void context_add_walk(struct context *context, struct failure *note)
{
	struct failure **walk = walk_of(context, note->pid);

	failure_put(*walk);
	*walk = note;
}

void context_apply(struct context *context, struct failure *failure)
{
	struct failure *note = *walk_of(context, failure->pid);
	u64 since = failure->start ?: failure->time;

	if (failure->kind == FAILURE_CALL && note && note->pid == failure->pid && note->walk.path &&
	    note->error == failure->error && note->time >= since) {
		free(failure->walk.path);
		failure->walk = note->walk;
		note->walk.path = NULL;
	}
	if (failure->walk.path)
		failure->walk.by_kernel = !arguments_hold(failure, failure->walk.path);
}

void context_free(struct context *context)
{
	size_t i;

	for (i = 0; context->walks && i < NR_TASKS; i++)
		failure_put(context->walks[i]);
	free(context->walks);
	context->walks = NULL;
}
