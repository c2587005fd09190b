// SPDX-License-Identifier: GPL-2.0
/*
 * The function graph core: telling a user of the calls that the current task is in.
 */
#include "internal.h"

/**
 * fgraph_next_open_call - step inwards through the calls that a user has accepted
 * @gops: the user
 * @call: has the @frame after which to go on; with 0, the outermost call is next.
 *	It is filled in as for a return, but for the time and the value of that.
 *
 * Context: A task that is outside the user's callbacks, with preemption off.
 * Return: false if there is no further call.
 */
bool fgraph_next_open_call(struct fgraph_ops *gops, struct fgraph_return *call)
{
	struct fgraph_task_state *state = fgraph_open_state(gops);
	struct fgraph_stack *stack = current->ret_stack;
	unsigned int after = call->frame, offset;
	struct ftrace_ret_stack *frame;
	int depth;

	if (!state)
		return false;

	/* Frames beyond the user's depth are those of the slot's previous user. */
	depth = state->core_depth;
	for (offset = stack->live; depth && offset > after; offset = frame->below) {
		frame = fgraph_frame(stack, offset);
		if (!(frame->users & gops->slot_bit))
			continue;

		call->frame = offset;
		call->trace.func = frame->func;
		call->trace.depth = --depth;
		call->trace.calltime = frame->calltime;
	}

	call->state = state;
	call->trace.overrun = atomic_read(&stack->overrun);
	return call->frame != after;
}

/**
 * fgraph_outer_frame - find the call that a user will be in after a return
 * @gops: the user
 * @ret: the call that is returning
 *
 * Context: The user's retfunc.
 * Return: the frame of the innermost other call that the user has accepted, or 0.
 */
unsigned int fgraph_outer_frame(struct fgraph_ops *gops, const struct fgraph_return *ret)
{
	struct fgraph_stack *stack = current->ret_stack;
	unsigned int offset = ret->trace.depth ? stack->live : 0;

	while (offset && !(fgraph_frame(stack, offset)->users & gops->slot_bit))
		offset = fgraph_frame(stack, offset)->below;
	return offset;
}
