/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Callbacks on the entry and the return of kernel functions.
 *
 * See Documentation/trace/fgraph-api.rst.
 */
#ifndef _LINUX_FGRAPH_H
#define _LINUX_FGRAPH_H

#include <linux/errno.h>
#include <linux/ftrace.h>
#include <linux/types.h>

/* How many users can be registered at once. */
#define FGRAPH_MAX_USERS	16

/* At least this many calls can be open in a task, whatever data the users reserve. */
#define FGRAPH_MIN_FRAMES	128

/* The most that a user can reserve with one call, in bytes. */
#define FGRAPH_MAX_DATA_SIZE	256

/**
 * enum fgraph_miss - why a call was not offered to a user
 * @FGRAPH_MISS_TOO_DEEP: the task's shadow stack is full
 * @FGRAPH_MISS_NO_STACK: the task has no shadow stack, for lack of memory
 * @FGRAPH_MISS_RECURSION: the call came from a callback that a callback caused
 * @FGRAPH_MISS_PAUSED: the task is inside pause_graph_tracing()
 * @FGRAPH_NR_MISSES: the number of reasons
 */
enum fgraph_miss {
	FGRAPH_MISS_TOO_DEEP,
	FGRAPH_MISS_NO_STACK,
	FGRAPH_MISS_RECURSION,
	FGRAPH_MISS_PAUSED,
	FGRAPH_NR_MISSES
};

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

struct fgraph_task_state;
struct ftrace_hash;

/**
 * struct fgraph_ops - a user of the function graph core
 * @entryfunc: called on entry; returns non-zero to get the call's return too
 * @retfunc: called on the return of each call that @entryfunc accepted
 * @missfunc: optional; called in place of @entryfunc when the core cannot
 *	hook a call
 * @private: for the user
 * @name: optional; shown in tracefs's fgraph_users
 * @idx: set by the core: the user's slot, for fgraph_reserve_data()
 * @ops: holds the filter. Use ftrace_set_filter() and the related functions on
 *	it, and do not touch its fields.
 * @no_room: counted by the core: how often fgraph_reserve_data() found no room
 *
 * Callbacks run with preemption off, maybe in an NMI, and maybe while RCU is
 * not watching. They must not sleep.
 */
struct fgraph_ops {
	trace_func_graph_ent_t	entryfunc;
	trace_func_graph_ret_t	retfunc;
	void			(*missfunc)(struct ftrace_graph_ent *trace,
					    enum fgraph_miss why,
					    struct fgraph_ops *gops);
	void			*private;
	const char		*name;
	int			idx;
	/* private: */
	unsigned int		slot_bit;	/* BIT(idx) */
	unsigned long		seq;		/* which registration; 0 if none */
	unsigned long		return_seq;	/* @seq, kept until returns stop */
	const char		*instance;	/* set by tracers that have one */
	unsigned int		state_offset;	/* of its state, in a shadow stack */
	/*
	 * Optional. Asked when the user has no open call in the current task. True
	 * promises that it will decline every call of this task, in any context, until
	 * fgraph_open_all_gates(); except at the sites in @roots.
	 */
	bool			(*ignores_task)(struct fgraph_ops *gops);
	/* Where those sites are listed. See fgraph_begin_roots_change(). */
	struct ftrace_hash __rcu **roots[2];
	/* Optional. Called when a task exits, or a CPU dies, inside accepted calls. */
	void			(*abandonfunc)(struct fgraph_task_state *state,
					       struct fgraph_ops *gops);
	/* public: */
	struct ftrace_ops	ops;
	atomic_long_t		no_room;
};

int register_ftrace_graph(struct fgraph_ops *gops);
void unregister_ftrace_graph(struct fgraph_ops *gops);

void *fgraph_reserve_data(int idx, int size_bytes);
void *fgraph_retrieve_data(int idx, int *size_bytes);

int fgraph_get_argument(struct ftrace_graph_ent *trace, unsigned int n,
			unsigned long *value);

/**
 * struct fgraph_args - the argument registers, where there is no &struct ftrace_regs
 * @count: how many the architecture has
 * @regs: in the order of the arguments
 */
struct fgraph_args {
	unsigned int	count;
	unsigned long	regs[4];
};

int function_graph_enter_args(unsigned long ret, unsigned long func, unsigned long frame_pointer,
			      unsigned long *retp, const struct fgraph_args *args);

unsigned int fgraph_hide_calls(void);
void fgraph_show_calls(unsigned int guard);

/* What a hooked function's return address is replaced with. */
static __always_inline unsigned long fgraph_return_address(void)
{
	return (unsigned long)dereference_kernel_function_descriptor(return_to_handler);
}

unsigned long __fgraph_true_caller(void);

/**
 * fgraph_true_caller - undo the graph's diversion of a return address
 * @parent_ip: the caller's address, as an ftrace callback got it
 *
 * A function that a hooked one jumped to inherits the diverted address.
 *
 * Return: what @parent_ip would be if nothing were hooked.
 */
static __always_inline unsigned long fgraph_true_caller(unsigned long parent_ip)
{
	if (unlikely(parent_ip == fgraph_return_address()))
		return __fgraph_true_caller();
	return parent_ip;
}

#else /* !CONFIG_FUNCTION_GRAPH_TRACER */

/* Macros, since there is no struct fgraph_ops to point to. */
#define register_ftrace_graph(gops)	({ -ENODEV; })
#define unregister_ftrace_graph(gops)	do { } while (0)

static inline unsigned long fgraph_true_caller(unsigned long parent_ip)
{
	return parent_ip;
}

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#endif /* _LINUX_FGRAPH_H */
