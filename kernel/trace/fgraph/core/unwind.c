// SPDX-License-Identifier: GPL-2.0
/*
 * The function graph core: true return addresses, for unwinders.
 *
 * The task may be running on another CPU. The answer is then worth as little as
 * the rest of such a stack trace, but the walk still ends and stays in bounds.
 * Preemption is off so that fgraph_stacks_disable() waits for it.
 */
#include <linux/export.h>
#include <linux/preempt.h>

#include "internal.h"

/* The live frame at @offset, which must be below @above; else NULL. */
static struct ftrace_ret_stack *fgraph_frame_at(struct fgraph_stack *stack, unsigned int offset,
						unsigned int above)
{
	if (offset < FGRAPH_STACK_BOTTOM || offset + sizeof(struct ftrace_ret_stack) > above ||
	    !IS_ALIGNED(offset, __alignof__(struct ftrace_ret_stack)))
		return NULL;

	return fgraph_frame(stack, offset);
}

static struct ftrace_ret_stack *fgraph_newest_frame(struct fgraph_stack *stack)
{
	return stack ? fgraph_frame_at(stack, READ_ONCE(stack->live), FGRAPH_STACK_SIZE) : NULL;
}

static struct ftrace_ret_stack *fgraph_older_frame(struct fgraph_stack *stack,
						   struct ftrace_ret_stack *frame)
{
	return fgraph_frame_at(stack, READ_ONCE(frame->below), (void *)frame - (void *)stack);
}

/*
 * Functions that jump to each other share one return address, which only the
 * first one's frame holds. The others' frames hold the trampoline's.
 */
static struct ftrace_ret_stack *fgraph_skip_tail_calls(struct fgraph_stack *stack,
						       struct ftrace_ret_stack *frame)
{
	while (frame && READ_ONCE(frame->ret) == fgraph_return_address())
		frame = fgraph_older_frame(stack, frame);
	return frame;
}

/* The frame that stands for the @n-th diverted address on the real stack. */
static struct ftrace_ret_stack *fgraph_nth_diversion(struct fgraph_stack *stack, int n)
{
	struct ftrace_ret_stack *frame = fgraph_skip_tail_calls(stack, fgraph_newest_frame(stack));

	while (frame && n-- > 0)
		frame = fgraph_skip_tail_calls(stack, fgraph_older_frame(stack, frame));
	return frame;
}

/**
 * ftrace_graph_get_ret_stack - find a frame by its distance from the newest
 * @task: whose shadow stack
 * @idx: how many diverted return addresses lie above it on the real stack
 *
 * Return: the frame, good while the task stays in that call, or NULL.
 */
struct ftrace_ret_stack *ftrace_graph_get_ret_stack(struct task_struct *task, int idx)
{
	struct ftrace_ret_stack *frame;

	preempt_disable_notrace();
	frame = fgraph_nth_diversion(READ_ONCE(task->ret_stack), idx);
	preempt_enable_notrace();

	return frame;
}

static struct ftrace_ret_stack *fgraph_find_frame(struct fgraph_stack *stack, int *idx,
						  unsigned long *retp)
{
#ifdef HAVE_FUNCTION_GRAPH_RET_ADDR_PTR
	struct ftrace_ret_stack *frame = fgraph_newest_frame(stack);

	while (frame && READ_ONCE(frame->retp) != retp)
		frame = fgraph_older_frame(stack, frame);
	return fgraph_skip_tail_calls(stack, frame);
#else
	return fgraph_nth_diversion(stack, (*idx)++);
#endif
}

/**
 * ftrace_graph_ret_addr - translate a return address that an unwinder found
 * @task: whose stack is being walked
 * @idx: the walk's state, 0 at its start; unused with
 *	HAVE_FUNCTION_GRAPH_RET_ADDR_PTR
 * @ret: the address found
 * @retp: where it was found; used only with HAVE_FUNCTION_GRAPH_RET_ADDR_PTR
 *
 * Return: the true address if @ret is a diverted one, else @ret.
 */
unsigned long ftrace_graph_ret_addr(struct task_struct *task, int *idx, unsigned long ret,
				    unsigned long *retp)
{
	struct ftrace_ret_stack *frame;

	if (ret != fgraph_return_address())
		return ret;

	preempt_disable_notrace();
	frame = fgraph_find_frame(READ_ONCE(task->ret_stack), idx, retp);
	if (frame)
		ret = READ_ONCE(frame->ret);
	preempt_enable_notrace();

	return ret;
}

/*
 * The slow path of fgraph_true_caller(). If the current call has a frame
 * already, it is a tail call's, which the lookup skips.
 */
unsigned long __fgraph_true_caller(void)
{
	struct ftrace_ret_stack *frame = ftrace_graph_get_ret_stack(current, 0);

	return frame ? frame->ret : fgraph_return_address();
}
EXPORT_SYMBOL_GPL(__fgraph_true_caller);

/* The call site of the current task's newest hooked call, or 0. Preemption must be off. */
unsigned long fgraph_innermost_func(void)
{
	struct ftrace_ret_stack *frame = fgraph_newest_frame(READ_ONCE(current->ret_stack));

	return frame ? frame->func : 0;
}
