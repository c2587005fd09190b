// SPDX-License-Identifier: GPL-2.0
/*
 * The function graph core: the entry and the return of a hooked call.
 *
 * This runs in every context. It takes no lock, does not turn interrupts off
 * and, but for counting refused data, writes only to the current task.
 * internal.h has the picture of the shadow stack, and the rule that makes that
 * safe.
 */
#include <linux/export.h>
#include <linux/ftrace.h>
#include <linux/preempt.h>
#include <linux/ptrace.h>
#include <linux/static_call.h>

#include "../../ftrace_internal.h"
#include "internal.h"

/*
 * Inside the core, current->graph_guard holds the interrupt context, and how
 * often the core has been entered from that context.
 *
 * Twice is allowed, since an interrupt calls a few functions before and after
 * preempt_count() says that it is one. A third time is taken for recursion.
 */
#define GUARD_CONTEXT		(NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET)
#define GUARD_NESTING		PREEMPT_MASK
#define GUARD_MAX_NESTING	2

/* Precedes each piece of reserved data. */
struct fgraph_data_header {
	u32	idx;
	u32	size;
};

/*
 * One user is called through static calls, which are cheaper than indirect
 * ones. If there is only one user, it is always this one.
 */
static struct fgraph_ops *fgraph_direct_user __read_mostly;
/* That user's slot bit while returns may take the fast path to it; otherwise 0. */
static unsigned int fgraph_direct_slot_bit __read_mostly;
DEFINE_STATIC_CALL(fgraph_direct_entry, ftrace_graph_entry_stub);
DEFINE_STATIC_CALL(fgraph_direct_return, ftrace_stub_graph);

struct fgraph_ops *fgraph_get_direct_user(void)
{
	return fgraph_direct_user;
}

/* The previous direct user, if any, must have left and been waited for. */
void fgraph_set_direct_user(struct fgraph_ops *gops)
{
	static_call_update(fgraph_direct_entry, gops ? gops->entryfunc : ftrace_graph_entry_stub);
	static_call_update(fgraph_direct_return, gops ? gops->retfunc : ftrace_stub_graph);
	/* Pairs with fgraph_is_direct(), where a static call is a pointer. */
	smp_store_release(&fgraph_direct_user, gops);
	/* Pairs with the acquire in fgraph_pop(), which then reads the user. */
	smp_store_release(&fgraph_direct_slot_bit, gops ? gops->slot_bit : 0);
}

/* After a grace period, returns reach the direct user only by the slow path. */
void fgraph_retire_direct_user(void)
{
	WRITE_ONCE(fgraph_direct_slot_bit, 0);
}

static __always_inline bool fgraph_is_direct(struct fgraph_ops *gops)
{
	/* Pairs with fgraph_set_direct_user(). */
	return likely(gops == smp_load_acquire(&fgraph_direct_user));
}

static __always_inline unsigned int fgraph_guard(void)
{
	return READ_ONCE(current->graph_guard);
}

/* @old is fgraph_guard(), which fgraph_guard_leave() needs too. Turns preemption off. */
static __always_inline void fgraph_guard_enter(unsigned int old)
{
	unsigned int new;

	preempt_disable_notrace();
	new = preempt_count() & GUARD_CONTEXT;
	if (unlikely(old) && (old & GUARD_CONTEXT) == new)
		new = old;
	WRITE_ONCE(current->graph_guard, new + 1);
	barrier();
}

static __always_inline void fgraph_guard_leave(unsigned int old)
{
	barrier();
	WRITE_ONCE(current->graph_guard, old);
	preempt_enable_notrace();
}

static __always_inline unsigned int fgraph_guard_nesting(void)
{
	return fgraph_guard() & GUARD_NESTING;
}

/*
 * From here to fgraph_show_calls(), which takes the result, preemption is off
 * and this context's calls count as recursion. For a tracer or a port that
 * calls traceable functions, which users should not see.
 */
unsigned int fgraph_hide_calls(void)
{
	unsigned int old = fgraph_guard();

	fgraph_guard_enter(old);
	WRITE_ONCE(current->graph_guard, (preempt_count() & GUARD_CONTEXT) | GUARD_MAX_NESTING);
	return old;
}

void fgraph_show_calls(unsigned int guard)
{
	fgraph_guard_leave(guard);
}

static __always_inline struct fgraph_task_state *
fgraph_task_state(struct fgraph_stack *stack, struct fgraph_ops *gops, unsigned long seq)
{
	struct fgraph_task_state *state = (void *)stack + gops->state_offset;

	if (unlikely(READ_ONCE(state->core_seq) != seq)) {
		state->core_depth = 0;
		memset(state->data, 0, sizeof(state->data));
		/* Reset first, or an interrupt could use the previous user's state. */
		barrier();
		WRITE_ONCE(state->core_seq, seq);
	}
	return state;
}

/*
 * An architecture that has not been ported may pass an address other than the
 * one in the filter, and the lookup would then reject every call. While this
 * user's is the only ftrace_ops, each enabled site is its own, so no lookup is
 * needed.
 */
static bool fgraph_is_only_ftrace_ops(struct fgraph_ops *gops)
{
	return !IS_ENABLED(CONFIG_HAVE_FUNCTION_GRAPH_RETVAL) &&
	       rcu_access_pointer(ftrace_ops_list) == &gops->ops &&
	       rcu_access_pointer(gops->ops.next) == &ftrace_list_end;
}

/* The slots whose filters let @func through. */
static unsigned long fgraph_users_of(unsigned long func)
{
	unsigned long slots = READ_ONCE(fgraph_active_slots);
	unsigned long users = 0;

	for (; slots; slots &= slots - 1) {
		int idx = __ffs(slots);
		struct fgraph_ops *gops = fgraph_slot_user(idx);

		if (gops &&
		    (fgraph_is_only_ftrace_ops(gops) || ftrace_ops_test(&gops->ops, func, NULL)))
			users |= BIT(idx);
	}
	return users;
}

static void fgraph_report_miss(struct fgraph_ops *gops, struct fgraph_stack *stack,
			       unsigned long func, enum fgraph_miss why)
{
	struct fgraph_entry entry = { .trace.func = func };
	unsigned long seq = gops ? fgraph_user_seq(gops) : 0;

	if (!seq || !gops->missfunc)
		return;

	if (stack) {
		entry.state = fgraph_task_state(stack, gops, seq);
		entry.trace.depth = entry.state->core_depth;
	}
	gops->missfunc(&entry.trace, why, gops);
}

static noinline __cold void fgraph_miss(unsigned long func, unsigned long users)
{
	struct fgraph_stack *stack = READ_ONCE(current->ret_stack);
	enum fgraph_miss why;

	/* Without this limit, a missfunc that calls a traced function would recurse forever. */
	if (fgraph_guard_nesting() > GUARD_MAX_NESTING + 1)
		return;

	if (atomic_read(&current->tracing_graph_pause)) {
		why = FGRAPH_MISS_PAUSED;
	} else if (fgraph_guard_nesting() > GUARD_MAX_NESTING) {
		why = FGRAPH_MISS_RECURSION;
	} else if (!stack) {
		why = FGRAPH_MISS_NO_STACK;
	} else {
		why = FGRAPH_MISS_TOO_DEEP;
		atomic_inc(&stack->overrun);
	}

	for (; users; users &= users - 1)
		fgraph_report_miss(fgraph_slot_user(__ffs(users)), stack, func, why);
}

/* Returns whether @gops accepts the call. */
static __always_inline bool fgraph_offer(struct fgraph_stack *stack, struct fgraph_entry *entry,
					 unsigned long func, struct fgraph_ops *gops,
					 unsigned long seq)
{
	int accepted;

	entry->state = fgraph_task_state(stack, gops, seq);
	entry->trace.func = func;
	entry->core_depth = entry->state->core_depth;
	entry->trace.depth = entry->core_depth;

	if (fgraph_is_direct(gops))
		accepted = static_call(fgraph_direct_entry)(&entry->trace, gops);
	else
		accepted = gops->entryfunc(&entry->trace, gops);

	/* Not before the callback, or an interrupt would count a call that is then declined. */
	if (accepted)
		fgraph_set_accepted(entry, true);
	return accepted;
}

/* Leaves in @entry->core_users those that accept the call. */
static __always_inline bool fgraph_offer_all(struct fgraph_stack *stack,
					     struct fgraph_entry *entry, unsigned long func)
{
	unsigned long users;

	for (users = entry->core_users; users; users &= users - 1) {
		int idx = __ffs(users);
		struct fgraph_ops *gops = fgraph_slot_user(idx);
		unsigned long seq = gops ? fgraph_user_seq(gops) : 0;
		unsigned int data = READ_ONCE(stack->data);

		if (!seq || !fgraph_offer(stack, entry, func, gops, seq)) {
			entry->core_users &= ~BIT(idx);
			WRITE_ONCE(stack->data, data);
		}
	}
	return entry->core_users;
}

/* Claim a frame and fill in what is known before the users are asked. */
static __always_inline bool fgraph_claim(struct fgraph_stack *stack, struct fgraph_entry *entry,
					 unsigned long func, unsigned long frame_pointer,
					 unsigned long *retp)
{
	unsigned int top = READ_ONCE(stack->top);
	unsigned int data = READ_ONCE(stack->data);
	struct ftrace_ret_stack *frame = fgraph_frame(stack, top);
	unsigned int new_top = top + sizeof(*frame);

	if (unlikely(new_top > data))
		return false;

	WRITE_ONCE(stack->top, new_top);
	/* Claim the space before writing it, or an interrupt could overwrite it. */
	barrier();
	entry->frame = top;
	frame->data_end = data;
	frame->func = func;
#ifdef HAVE_FUNCTION_GRAPH_FP_TEST
	frame->fp = frame_pointer;
#endif
#ifdef HAVE_FUNCTION_GRAPH_RET_ADDR_PTR
	frame->retp = retp;
#endif
	return true;
}

/* Give up the newest frame, at @offset, and its data. */
static __always_inline void fgraph_release(struct fgraph_stack *stack, unsigned int offset)
{
	WRITE_ONCE(stack->data, fgraph_frame(stack, offset)->data_end);
	/* Finish reading the frame before releasing it, or an interrupt could overwrite it. */
	barrier();
	WRITE_ONCE(stack->top, offset);
}

/* Make the claimed frame live, and divert the return. */
static __always_inline void fgraph_publish(struct fgraph_entry *entry, unsigned int users)
{
	u64 calltime = entry->calltime ?: fgraph_clock();
	struct fgraph_stack *stack = current->ret_stack;
	struct ftrace_ret_stack *frame = fgraph_frame(stack, entry->frame);

	/* The call may have got past a closed gate, and its callees must get past too. */
	fgraph_open_gate(current);
	frame->ret = *entry->core_parent;
	frame->calltime = calltime;
	frame->slept = stack->slept;
	frame->users = users;
	frame->below = READ_ONCE(stack->live);
	/*
	 * An unwinder in an interrupt follows @live, so fill in the frame
	 * before linking it, and link it before the return address is diverted.
	 */
	barrier();
	WRITE_ONCE(stack->live, entry->frame);
	WRITE_ONCE(*entry->core_parent, fgraph_return_address());
}

/*
 * Offer a call to @gops or, if @shared, to every user that wants it. If one
 * accepts, push a frame, divert *@parent and return true. @guard is
 * fgraph_guard().
 *
 * What is needed after the callbacks is read again from @entry and the task:
 * that is cheaper than the registers that would have to be saved to keep it.
 */
static __always_inline bool fgraph_push(unsigned long func, unsigned long *parent,
					struct fgraph_ops *gops, bool shared, const void *regs,
					unsigned long frame_pointer, unsigned long *retp,
					unsigned int guard)
{
	struct fgraph_entry entry __uninitialized;
	struct fgraph_stack *stack;
	bool accepted = false;
	unsigned long seq = 0;

	entry.core_parent = parent;
	entry.core_regs = regs;
	entry.calltime = 0;
	fgraph_guard_enter(guard);

	/* The user may have been unregistered while this task was preempted in a trampoline. */
	if (shared) {
		entry.core_users = fgraph_users_of(func);
		if (!entry.core_users)
			goto out;
	} else {
		seq = fgraph_user_seq(gops);
		if (unlikely(!seq))
			goto out;
	}

	/* The address dependency pairs with fgraph_stack_install(). */
	stack = READ_ONCE(current->ret_stack);
	if (unlikely(!stack || (guard && fgraph_guard_nesting() > GUARD_MAX_NESTING) ||
		     atomic_read(&current->tracing_graph_pause) ||
		     !fgraph_claim(stack, &entry, func, frame_pointer, retp))) {
		fgraph_miss(func, shared ? entry.core_users : gops->slot_bit);
		goto out;
	}

	accepted = shared ? fgraph_offer_all(stack, &entry, func) :
			    fgraph_offer(stack, &entry, func, gops, seq);
	if (likely(accepted)) {
		fgraph_publish(&entry, shared ? entry.core_users : gops->slot_bit);
	} else {
		fgraph_release(current->ret_stack, entry.frame);
		if (IS_ENABLED(CONFIG_FUNCTION_GRAPH_GATE) && !guard &&
		    (shared || (gops->ignores_task && !entry.core_depth)))
			fgraph_try_close_gate(current->ret_stack);
	}
out:
	fgraph_guard_leave(guard);
	return accepted;
}

static noinline bool fgraph_push_shared(unsigned long func, unsigned long *parent, const void *regs,
					unsigned long frame_pointer, unsigned long *retp)
{
	return fgraph_push(func, parent, NULL, true, regs, frame_pointer, retp, fgraph_guard());
}

/* It takes the same arguments as fgraph_enter(), which can then tail-call it. */
static noinline __noclone void
fgraph_push_nested(unsigned long func, unsigned long *parent, struct ftrace_ops *op,
		   struct ftrace_regs *fregs, unsigned long frame_pointer, unsigned long *retp)
{
	fgraph_push(func, parent, fgraph_user_of(op), false, fregs, frame_pointer, retp,
		    fgraph_guard());
}

/**
 * fgraph_enter - hook a call, from an architecture's ftrace_graph_func()
 * @func: the call site's address, as ftrace_graph_func() got it
 * @parent: where the function's return address is; diverted if a user accepts
 * @op: as ftrace_graph_func() got it
 * @fregs: the registers, with the arguments in them, or NULL
 * @frame_pointer: what the return trampoline will pass, for
 *	HAVE_FUNCTION_GRAPH_FP_TEST
 * @retp: what the unwinder will pass, for HAVE_FUNCTION_GRAPH_RET_ADDR_PTR
 */
void fgraph_enter(unsigned long func, unsigned long *parent, struct ftrace_ops *op,
		  struct ftrace_regs *fregs, unsigned long frame_pointer, unsigned long *retp)
{
	if (unlikely(ftrace_graph_is_dead()))
		return;

	/*
	 * The list function passes its end marker when several users match. A
	 * trampoline that was being changed can pass anybody's ops.
	 */
	if (unlikely(!(op->flags & FTRACE_OPS_FL_GRAPH)))
		fgraph_push_shared(func, parent, fregs, frame_pointer, retp);
	else if (unlikely(fgraph_guard()))
		fgraph_push_nested(func, parent, op, fregs, frame_pointer, retp);
	else
		fgraph_push(func, parent, fgraph_user_of(op), false, fregs, frame_pointer, retp, 0);
}

/*
 * A direct trampoline may call the function itself and then skip a stack frame,
 * and a diverted return would never be taken. Such calls are safe to hook only
 * where ftrace_graph_func() runs before that trampoline.
 */
static bool fgraph_called_by_direct_trampoline(unsigned long ret)
{
#if defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) && \
	!defined(CONFIG_HAVE_DYNAMIC_FTRACE_WITH_ARGS)
	return ftrace_direct_func_count && ftrace_find_rec_direct(ret - MCOUNT_INSN_SIZE);
#else
	return false;
#endif
}

/**
 * function_graph_enter_args - hook a call, on an architecture that diverts it itself
 * @ret: the function's return address
 * @func: the call site's address
 * @frame_pointer: as for fgraph_enter()
 * @retp: as for fgraph_enter()
 * @args: the function's arguments, or NULL
 *
 * Return: 0 if the caller must now divert the return to return_to_handler().
 */
int function_graph_enter_args(unsigned long ret, unsigned long func, unsigned long frame_pointer,
			      unsigned long *retp, const struct fgraph_args *args)
{
	if (unlikely(ftrace_graph_is_dead()) || fgraph_called_by_direct_trampoline(ret))
		return -EBUSY;

	return fgraph_push_shared(func, &ret, args, frame_pointer, retp) ? 0 : -EBUSY;
}

/* For architectures that do not hand over the arguments. */
int function_graph_enter(unsigned long ret, unsigned long func,
			 unsigned long frame_pointer, unsigned long *retp)
{
	return function_graph_enter_args(ret, func, frame_pointer, retp, NULL);
}

static __always_inline void fgraph_deliver(struct fgraph_stack *stack, struct fgraph_return *ret,
					   struct fgraph_ops *gops, bool direct, u64 rettime,
					   unsigned long retval)
{
	struct fgraph_task_state *state = (void *)stack + gops->state_offset;
	struct ftrace_ret_stack *frame = fgraph_frame(stack, ret->frame);
	int depth;

	/*
	 * Another user may have taken the slot while the task slept in this
	 * call, and must not get this return. If it has not seen this task yet,
	 * the numbers differ. If it has, that was in later calls, which have
	 * all returned, so its depth is 0.
	 */
	if (unlikely(READ_ONCE(state->core_seq) != READ_ONCE(gops->return_seq)))
		return;

	/* Read the depth after the number: an interrupt may just have reset both. */
	barrier();
	depth = state->core_depth - 1;
	if (unlikely(depth < 0))
		return;

	WRITE_ONCE(state->core_depth, depth);

	ret->state = state;
	ret->trace.func = frame->func;
	ret->trace.depth = depth;
	ret->trace.overrun = atomic_read(&stack->overrun);
	/* The call may have begun on a CPU whose clock is ahead. */
	ret->trace.calltime = min(frame->calltime, rettime);
	ret->trace.rettime = rettime;
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	ret->trace.retval = retval;
#endif

	if (direct)
		static_call(fgraph_direct_return)(&ret->trace, gops);
	else
		gops->retfunc(&ret->trace, gops);
}

static noinline void fgraph_deliver_all(struct fgraph_stack *stack, struct fgraph_return *ret,
					unsigned long users, u64 rettime, unsigned long retval)
{
	for (; users; users &= users - 1) {
		struct fgraph_ops *gops = fgraph_slot_user(__ffs(users));

		if (gops)
			fgraph_deliver(stack, ret, gops, fgraph_is_direct(gops), rettime, retval);
	}
}

static noinline __cold __noreturn void fgraph_panic(const char *what)
{
	pause_graph_tracing();
	panic("fgraph: nowhere to return to: %s", what);
}

/* @guard is fgraph_guard(). */
static __always_inline unsigned long fgraph_pop(unsigned long retval, unsigned long frame_pointer,
						unsigned int guard)
{
	struct fgraph_stack *stack = current->ret_stack;
	struct fgraph_return ret __uninitialized;
	struct ftrace_ret_stack *frame;
	unsigned long address;
	u64 rettime;

	if (unlikely(!stack))
		fgraph_panic("there is no shadow stack");

	/*
	 * Unlike an entry, a return cannot be refused in recursion: the frame
	 * has to be popped, or the function has nowhere to return to. The guard
	 * only keeps the calls that the retfuncs make from recursing without
	 * limit.
	 */
	fgraph_guard_enter(guard);
	rettime = fgraph_clock();

	ret.frame = READ_ONCE(stack->live);
	if (unlikely(!ret.frame))
		fgraph_panic("the shadow stack is empty");

	frame = fgraph_frame(stack, ret.frame);
#ifdef HAVE_FUNCTION_GRAPH_FP_TEST
	if (unlikely(frame->fp != frame_pointer))
		fgraph_panic("the frame pointer is not the one seen on entry");
#endif
#ifdef HAVE_FUNCTION_GRAPH_RET_ADDR_RESTORE
	/*
	 * The return trampoline has taken back the stack word that held the
	 * return address. Restore the true address there, since unwinders will
	 * no longer find this frame.
	 */
	WRITE_ONCE(*frame->retp, frame->ret);
#endif
	WRITE_ONCE(stack->live, frame->below);

	/* Pairs with fgraph_set_direct_user(). */
	if (likely(frame->users == smp_load_acquire(&fgraph_direct_slot_bit)))
		fgraph_deliver(stack, &ret, READ_ONCE(fgraph_direct_user), true, rettime, retval);
	else
		fgraph_deliver_all(stack, &ret, frame->users, rettime, retval);

	address = fgraph_frame(stack, ret.frame)->ret;
	fgraph_release(stack, ret.frame);
	fgraph_guard_leave(guard);

	return address;
}

static noinline unsigned long fgraph_pop_nested(unsigned long retval, unsigned long frame_pointer)
{
	return fgraph_pop(retval, frame_pointer, fgraph_guard());
}

/**
 * fgraph_return - pop a frame, from an architecture's return_to_handler()
 * @retval: the return register
 * @frame_pointer: for HAVE_FUNCTION_GRAPH_FP_TEST
 *
 * Return: the address to return to.
 */
unsigned long fgraph_return(unsigned long retval, unsigned long frame_pointer)
{
	if (unlikely(fgraph_guard()))
		return fgraph_pop_nested(retval, frame_pointer);

	return fgraph_pop(retval, frame_pointer, 0);
}

/* None of the calls that are open on @stack will return: its task has ended or is restarting. */
void fgraph_abandon_calls(struct fgraph_stack *stack)
{
	int idx;

	/* fgraph_stop_callbacks() waits for this section. */
	preempt_disable();
	for (idx = 0; idx < FGRAPH_MAX_USERS; idx++) {
		struct fgraph_task_state *state = &stack->users[idx];
		struct fgraph_ops *gops = state->core_seq ? fgraph_slot_user(idx) : NULL;

		if (gops && state->core_seq == READ_ONCE(gops->return_seq) && state->core_depth &&
		    gops->abandonfunc)
			gops->abandonfunc(state, gops);
	}
	preempt_enable();
}

#ifdef CONFIG_HAVE_FUNCTION_GRAPH_FREGS
/* For architectures that hand over the return register among others. */
unsigned long ftrace_return_to_handler(struct ftrace_regs *fregs)
{
	return fgraph_return(ftrace_regs_get_return_value(fregs),
			     ftrace_regs_get_frame_pointer(fregs));
}
#elif !defined(CONFIG_HAVE_FUNCTION_GRAPH_RETVAL)
/* For architectures that do not hand over the return register. */
unsigned long ftrace_return_to_handler(unsigned long frame_pointer)
{
	return fgraph_return(0, frame_pointer);
}
#endif

/**
 * fgraph_retrieve_data - find the data that a user reserved with this call
 * @idx: the user's &fgraph_ops.idx
 * @size_bytes: if not NULL, gets the size that was asked for
 *
 * Context: The user's retfunc, or its entryfunc.
 * Return: the data, or NULL if none was reserved.
 */
void *fgraph_retrieve_data(int idx, int *size_bytes)
{
	struct fgraph_stack *stack = current->ret_stack;
	struct fgraph_data_header *header;
	unsigned int offset, end;

	if (!stack || stack->top == FGRAPH_STACK_BOTTOM)
		return NULL;

	end = fgraph_frame(stack, stack->top)[-1].data_end;
	offset = stack->data;
	while (offset < end) {
		header = (void *)stack + offset;
		if (header->idx == idx) {
			if (size_bytes)
				*size_bytes = header->size;
			return header + 1;
		}
		offset += sizeof(*header) + ALIGN(header->size, sizeof(u64));
	}
	return NULL;
}
EXPORT_SYMBOL_GPL(fgraph_retrieve_data);

static void fgraph_count_no_room(int idx)
{
	struct fgraph_ops *gops = fgraph_slot_user(idx);

	if (gops)
		atomic_long_inc(&gops->no_room);
}

/**
 * fgraph_reserve_data - keep data with this call until it returns
 * @idx: the user's &fgraph_ops.idx
 * @size_bytes: 1 to %FGRAPH_MAX_DATA_SIZE
 *
 * The data is aligned to 8 bytes and not zeroed. It goes when the user's
 * retfunc has returned, or at once if its entryfunc declines the call. Data that
 * does not fit is counted in &fgraph_ops.no_room, and the call can still be
 * accepted.
 *
 * Context: The user's entryfunc, once per call.
 * Return: the data, or NULL if the size is out of range, the shadow stack has
 * no room for it, or the user has reserved data with this call already.
 */
void *fgraph_reserve_data(int idx, int size_bytes)
{
	struct fgraph_stack *stack = current->ret_stack;
	struct fgraph_data_header *header;
	unsigned int size, data;

	if (idx < 0 || idx >= FGRAPH_MAX_USERS ||
	    size_bytes < 1 || size_bytes > FGRAPH_MAX_DATA_SIZE)
		return NULL;

	/* During a callback, the newest frame is claimed and not live. */
	if (!stack || stack->top == FGRAPH_STACK_BOTTOM ||
	    stack->top == stack->live + sizeof(struct ftrace_ret_stack) ||
	    fgraph_retrieve_data(idx, NULL))
		return NULL;

	size = sizeof(*header) + ALIGN(size_bytes, sizeof(u64));
	data = READ_ONCE(stack->data);
	if (data - max_t(unsigned int, stack->top, FGRAPH_DATA_FLOOR) < size) {
		fgraph_count_no_room(idx);
		return NULL;
	}

	WRITE_ONCE(stack->data, data - size);
	/* Claim the space before writing it, or an interrupt could overwrite it. */
	barrier();
	header = (void *)stack + data - size;
	header->idx = idx;
	header->size = size_bytes;

	return header + 1;
}
EXPORT_SYMBOL_GPL(fgraph_reserve_data);

/**
 * fgraph_get_argument - read an argument register of the call being entered
 * @trace: as the entryfunc got it
 * @n: which register, from 0
 * @value: gets the whole register
 *
 * Context: An entryfunc.
 * Return: 0; -ERANGE if there are not so many argument registers; -EOPNOTSUPP
 * if the architecture does not hand them over.
 */
int fgraph_get_argument(struct ftrace_graph_ent *trace, unsigned int n, unsigned long *value)
{
#ifdef FGRAPH_NR_ARG_REGS
	struct ftrace_regs *fregs = (void *)fgraph_entry_of(trace)->core_regs;

	if (!fregs)
		return -EOPNOTSUPP;
	if (n >= FGRAPH_NR_ARG_REGS)
		return -ERANGE;

	*value = ftrace_regs_get_argument(fregs, n);
#else
	const struct fgraph_args *args = fgraph_entry_of(trace)->core_regs;

	if (!args)
		return -EOPNOTSUPP;
	if (n >= args->count)
		return -ERANGE;

	*value = args->regs[n];
#endif
	return 0;
}
EXPORT_SYMBOL_GPL(fgraph_get_argument);
