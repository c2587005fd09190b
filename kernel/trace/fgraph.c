// SPDX-License-Identifier: GPL-2.0
/*
 * The function graph core: slots and registration.
 *
 * Each user's ftrace_ops is registered with ftrace as it stands. So ftrace's
 * reference counts keep the enabled call sites equal to the union of the
 * filters, and a function that has one user gets that user's own trampoline,
 * which needs no lookup, whatever the others trace.
 */
#include <linux/export.h>
#include <linux/jump_label.h>
#include <linux/mutex.h>
#include <linux/rcupdate.h>
#include <linux/suspend.h>

#include "fgraph/core/internal.h"
#include "ftrace_internal.h"

/* Serializes registration. Nests outside ftrace_lock. */
static DEFINE_MUTEX(fgraph_lock);

/* Readers have preemption off; synchronize_rcu_tasks_rude() waits for them. */
struct fgraph_ops *fgraph_slots[FGRAPH_MAX_USERS] __read_mostly;
unsigned long fgraph_active_slots __read_mostly;

static unsigned long fgraph_last_seq;

/* The number of users that ftrace knows of. Under ftrace_lock. */
int ftrace_graph_active;

DEFINE_STATIC_KEY_FALSE(kill_ftrace_graph);

/**
 * ftrace_graph_stop - hook no more calls, until the next boot
 *
 * For when a shadow stack no longer matches the real one.
 */
void ftrace_graph_stop(void)
{
	static_branch_enable(&kill_ftrace_graph);
}

/*
 * Without dynamic ftrace, an architecture's mcount compares these two pointers
 * with the stubs to learn whether to call the core. Nobody calls through them.
 */
trace_func_graph_ent_t ftrace_graph_entry = ftrace_graph_entry_stub;
trace_func_graph_ret_t ftrace_graph_return = ftrace_stub_graph;

int ftrace_graph_entry_stub(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	return 0;
}

#ifdef CONFIG_DYNAMIC_FTRACE
/* Only for architectures that patch a graph call into their trampoline. */
int __weak ftrace_enable_ftrace_graph_caller(void)
{
	return 0;
}

int __weak ftrace_disable_ftrace_graph_caller(void)
{
	return 0;
}
#endif

static int fgraph_find_slot(struct fgraph_ops *gops)
{
	int idx;

	for (idx = 0; idx < FGRAPH_MAX_USERS; idx++) {
		if (fgraph_slots[idx] == gops)
			return idx;
	}
	return -1;
}

/*
 * Let callbacks begin. The user gets a new registration number, so that each
 * task resets its state for the slot and does not reuse an earlier user's.
 */
static void fgraph_start_callbacks(struct fgraph_ops *gops)
{
	if (!++fgraph_last_seq)
		fgraph_last_seq++;

	if (!fgraph_get_direct_user() || fgraph_get_direct_user() == gops)
		fgraph_set_direct_user(gops);

	WRITE_ONCE(gops->return_seq, fgraph_last_seq);
	/* Pairs with fgraph_user_seq(): a CPU that sees the number sees @idx and the callbacks. */
	smp_store_release(&gops->seq, fgraph_last_seq);
}

/*
 * When this returns, no callback is running, and none will begin. Entries stop
 * a grace period before returns do. Otherwise an interrupt that lands in a
 * callback could have a call accepted whose return is never delivered, and the
 * callback would resume with the user's state half changed.
 */
static void fgraph_stop_callbacks(struct fgraph_ops *gops, bool leaves)
{
	WRITE_ONCE(gops->seq, 0);
	if (fgraph_get_direct_user() == gops)
		fgraph_retire_direct_user();
	/* Plain RCU would miss a callback that runs in idle. */
	synchronize_rcu_tasks_rude();

	/* Not earlier: a return finds its user through the slot. */
	if (leaves)
		WRITE_ONCE(fgraph_slots[gops->idx], NULL);
	WRITE_ONCE(gops->return_seq, 0);
	synchronize_rcu_tasks_rude();
}

static void fgraph_take_slot(struct fgraph_ops *gops, int idx)
{
	ftrace_graph_prepare_ops(&gops->ops);
	gops->idx = idx;
	gops->slot_bit = BIT(idx);
	gops->state_offset = offsetof(struct fgraph_stack, users[idx]);
	fgraph_start_callbacks(gops);

	/* Pairs with fgraph_slot_user(): a CPU that sees the user sees it initialized. */
	smp_store_release(&fgraph_slots[idx], gops);
	WRITE_ONCE(fgraph_active_slots, fgraph_active_slots | BIT(idx));
	fgraph_open_all_gates();
}

static void fgraph_leave_slot(struct fgraph_ops *gops)
{
	WRITE_ONCE(fgraph_active_slots, fgraph_active_slots & ~BIT(gops->idx));
	fgraph_stop_callbacks(gops, true);

	if (fgraph_get_direct_user() == gops)
		fgraph_set_direct_user(fgraph_active_slots ?
				       fgraph_slots[__ffs(fgraph_active_slots)] : NULL);
}

static int fgraph_hook_sites(struct fgraph_ops *gops)
{
	int ret;

	mutex_lock(&ftrace_lock);
	ret = ftrace_startup(&gops->ops, ftrace_graph_active ? 0 : FTRACE_START_FUNC_RET);
	if (!ret) {
		ftrace_graph_active++;
		WRITE_ONCE(ftrace_graph_entry, NULL);
	}
	mutex_unlock(&ftrace_lock);

	return ret;
}

/*
 * ftrace has shut itself down, so @gops stays on its list and the sites go on
 * passing it. A filter that it shares with an instance is freed with that, after
 * the grace periods of fgraph_leave_slot().
 */
static void fgraph_abandon_sites(struct fgraph_ops *gops)
{
	ftrace_graph_stop();
#ifdef CONFIG_DYNAMIC_FTRACE
	WRITE_ONCE(gops->ops.func_hash, &gops->ops.local_hash);
#endif
}

static void fgraph_unhook_sites(struct fgraph_ops *gops)
{
	int ret;

	mutex_lock(&ftrace_lock);
	if (!--ftrace_graph_active)
		WRITE_ONCE(ftrace_graph_entry, ftrace_graph_entry_stub);
	ret = ftrace_shutdown(&gops->ops, ftrace_graph_active ? 0 : FTRACE_STOP_FUNC_RET);
	mutex_unlock(&ftrace_lock);

	if (ret)
		fgraph_abandon_sites(gops);
}

/**
 * register_ftrace_graph - start calling a user on entry and return
 * @gops: the user, with its callbacks and its filter set, the rest zeroed
 *
 * Callbacks can begin before this returns. An empty filter means every
 * function.
 *
 * Context: May sleep.
 * Return: 0; -EINVAL if a callback is missing; -EEXIST if @gops is registered
 * already; -EBUSY if all %FGRAPH_MAX_USERS slots are taken; -ENOMEM if a task
 * could not get a shadow stack; -ENODEV if ftrace has shut itself down.
 */
int register_ftrace_graph(struct fgraph_ops *gops)
{
	int idx, ret;

	if (!gops->entryfunc || !gops->retfunc)
		return -EINVAL;
	if (ftrace_graph_is_dead())
		return -ENODEV;

	mutex_lock(&fgraph_lock);

	ret = -EEXIST;
	if (fgraph_find_slot(gops) >= 0)
		goto out;

	ret = -EBUSY;
	idx = fgraph_find_slot(NULL);
	if (idx < 0)
		goto out;

	ret = fgraph_stacks_enable();
	if (!ret) {
		fgraph_take_slot(gops, idx);
		ret = fgraph_hook_sites(gops);
		if (ret)
			fgraph_leave_slot(gops);
	}
	if (!fgraph_active_slots)
		fgraph_stacks_disable();
out:
	mutex_unlock(&fgraph_lock);
	return ret;
}
EXPORT_SYMBOL_GPL(register_ftrace_graph);

/**
 * unregister_ftrace_graph - stop calling a user
 * @gops: the user; nothing happens if it is not registered
 *
 * When this returns, no callback of @gops is running and none will run, not
 * even for the calls that it accepted and that are still open. The filter
 * stays; ftrace_free_filter() frees it.
 *
 * Context: May sleep.
 */
void unregister_ftrace_graph(struct fgraph_ops *gops)
{
	mutex_lock(&fgraph_lock);
	if (fgraph_find_slot(gops) >= 0) {
		fgraph_unhook_sites(gops);
		fgraph_leave_slot(gops);
		if (!fgraph_active_slots)
			fgraph_stacks_disable();
	}
	mutex_unlock(&fgraph_lock);
}
EXPORT_SYMBOL_GPL(unregister_ftrace_graph);

/*
 * Like unregistering, but the slot and the call sites are kept. Until
 * fgraph_resume_user(), the callbacks and what they use can be changed.
 */
void fgraph_suspend_user(struct fgraph_ops *gops)
{
	mutex_lock(&fgraph_lock);
	fgraph_stop_callbacks(gops, false);
}

/* Calls that were open when the user was suspended get no return callback. */
void fgraph_resume_user(struct fgraph_ops *gops)
{
	fgraph_start_callbacks(gops);
	fgraph_open_all_gates();
	mutex_unlock(&fgraph_lock);
}

/* Only a hint: somebody else may take the slot first. */
bool fgraph_has_free_slot(void)
{
	return READ_ONCE(fgraph_active_slots) != GENMASK(FGRAPH_MAX_USERS - 1, 0);
}

/* No user is registered or unregistered while @fn runs. */
void fgraph_for_each_user(void (*fn)(struct fgraph_ops *gops, void *data), void *data)
{
	int idx;

	mutex_lock(&fgraph_lock);
	for_each_set_bit(idx, &fgraph_active_slots, FGRAPH_MAX_USERS)
		fn(fgraph_slots[idx], data);
	mutex_unlock(&fgraph_lock);
}

/*
 * The task that hibernates returns twice from the snapshot, the second time
 * with its shadow stack taken from the image. It must push no frame meanwhile.
 */
static int fgraph_pm_notify(struct notifier_block *nb, unsigned long event, void *unused)
{
	if (event == PM_HIBERNATION_PREPARE)
		pause_graph_tracing();
	else if (event == PM_POST_HIBERNATION)
		unpause_graph_tracing();

	return NOTIFY_DONE;
}

static int __init fgraph_init(void)
{
	static struct notifier_block pm_nb = { .notifier_call = fgraph_pm_notify };

	return register_pm_notifier(&pm_nb);
}
core_initcall(fgraph_init);
