// SPDX-License-Identifier: GPL-2.0
/*
 * The function graph core: the gate, by which a task that no user wants skips the
 * trampoline. <linux/fgraph_gate.h> has the test that the trampolines make.
 *
 * A task closes its own gate, after a call that was declined, by copying the epoch.
 * Whatever can make a user want more tasks begins a new epoch, which opens every
 * gate at once. A task that was closing its gate meanwhile has copied the old one.
 *
 * The map has the call sites that get past a closed gate: the roots of each user
 * that can ignore a task, and all the sites of any other ftrace_ops. Sites share
 * bits, so some get past for nothing and are declined in the ordinary way.
 *
 * Unless the map is empty, a task stores the epoch plus one, which tells the trampoline
 * to look there. So a new epoch also begins when the map gets its first site or loses
 * its last.
 */
#include <linux/bitmap.h>
#include <linux/ftrace.h>

#include "../../ftrace_internal.h"
#include "../../trace.h"
#include "internal.h"

static_assert(BITS_PER_LONG == 64, "the epoch must not wrap");
static_assert(ilog2(FGRAPH_GATE_KEYS) == FGRAPH_GATE_KEY_BITS);

/* Above an open gate's 0. It goes up by two, past both values of a closed gate. */
atomic_long_t fgraph_gate_epoch __read_mostly = ATOMIC_LONG_INIT(1);
DECLARE_BITMAP(fgraph_gate_map, FGRAPH_GATE_KEYS) __read_mostly;
static bool map_has_sites __read_mostly;

/* Both under ftrace_lock */
static DECLARE_BITMAP(next_map, FGRAPH_GATE_KEYS);
static unsigned int roots_changing;

/**
 * fgraph_open_all_gates - have each task ask the users again whether they want it
 *
 * For after any change that can turn a user's ignores_task() from true to false.
 *
 * Context: Any.
 */
void fgraph_open_all_gates(void)
{
	/* Pairs with the acquire in fgraph_try_close_gate(), which then sees the change. */
	atomic_long_add_return_release(2, &fgraph_gate_epoch);
}

static bool user_ignores_task(struct fgraph_stack *stack, struct fgraph_ops *gops)
{
	unsigned long seq = gops ? fgraph_user_seq(gops) : 0;
	struct fgraph_task_state *state;

	/* A user that cannot tell has all its sites in the map. */
	if (!seq || !gops->ignores_task)
		return true;

	state = (void *)stack + gops->state_offset;
	if (state->core_seq == seq && state->core_depth)
		return false;

	return gops->ignores_task(gops);
}

/*
 * After a declined call, inside the guard. The caller has not interrupted the core,
 * so no user is asked while one of its callbacks has its state half changed.
 */
void fgraph_try_close_gate(struct fgraph_stack *stack)
{
	/* Pairs with fgraph_open_all_gates(). */
	unsigned long epoch = atomic_long_read_acquire(&fgraph_gate_epoch);
	unsigned long slots = READ_ONCE(fgraph_active_slots);

	if (READ_ONCE(current->graph_gate) >= epoch)
		return;

	for (; slots; slots &= slots - 1) {
		if (!user_ignores_task(stack, fgraph_slot_user(__ffs(slots))))
			return;
	}

	/*
	 * Pairs with fgraph_begin_roots_change(): if a user's new roots have closed the
	 * gate, neither this nor the trampoline may see the map from before them.
	 */
	smp_rmb();
	WRITE_ONCE(current->graph_gate, epoch + READ_ONCE(map_has_sites));
}

static void admit_sites(struct ftrace_hash *hash)
{
	struct ftrace_func_entry *entry;
	unsigned long i, key;

	for (i = 0; !ftrace_hash_empty(hash) && i < BIT(hash->size_bits); i++) {
		hlist_for_each_entry(entry, &hash->buckets[i], hlist) {
			key = (entry->ip + MCOUNT_INSN_SIZE) >> FGRAPH_GATE_SHIFT;
			__set_bit_le(key % FGRAPH_GATE_KEYS, next_map);
		}
	}
}

/* Returns false if @op needs every site. */
static bool admit_ops(struct ftrace_ops *op)
{
	struct fgraph_ops *gops = op->flags & FTRACE_OPS_FL_GRAPH ? fgraph_user_of(op) : NULL;
	struct ftrace_hash *filter;
	int i;

	if (gops && gops->ignores_task) {
		for (i = 0; i < ARRAY_SIZE(gops->roots) && gops->roots[i]; i++)
			admit_sites(rcu_dereference_protected(*gops->roots[i], !roots_changing));
		return true;
	}

	filter = rcu_dereference_protected(op->func_hash->filter_hash,
					   lockdep_is_held(&ftrace_lock));
	admit_sites(filter);
	return !ftrace_hash_empty(filter);
}

/* After a change to the list of ftrace_ops, or to a filter. Under ftrace_lock. */
void fgraph_gate_update_map(void)
{
	struct ftrace_ops *op = rcu_dereference_protected(ftrace_ops_list, true);
	/* Once ftrace has shut itself down, an ops can be freed while it is on the list. */
	bool admit_all = roots_changing || ftrace_is_dead();
	bool has_sites;
	int i;

	bitmap_zero(next_map, FGRAPH_GATE_KEYS);
	for (; op != &ftrace_list_end && !admit_all; op = rcu_dereference_protected(op->next, true))
		admit_all = !admit_ops(op);

	/* Each word is stored once, so a site that is in both maps is never turned back. */
	for (i = 0; i < ARRAY_SIZE(next_map); i++)
		WRITE_ONCE(fgraph_gate_map[i], admit_all ? ~0UL : next_map[i]);

	has_sites = admit_all || !bitmap_empty(next_map, FGRAPH_GATE_KEYS);
	if (has_sites != map_has_sites) {
		WRITE_ONCE(map_has_sites, has_sites);
		fgraph_open_all_gates();
	}
}

/**
 * fgraph_begin_roots_change - let every call through, while a user's roots change
 *
 * Otherwise a task could close its gate because of the new roots before the map had
 * them. From here to fgraph_end_roots_change(), the core reads no user's roots.
 *
 * Context: May sleep. Takes ftrace_lock.
 */
void fgraph_begin_roots_change(void)
{
	mutex_lock(&ftrace_lock);
	roots_changing++;
	fgraph_gate_update_map();
	mutex_unlock(&ftrace_lock);
	/* Pairs with the smp_rmb() in fgraph_try_close_gate(). */
	smp_wmb();
}

/**
 * fgraph_end_roots_change - put a user's new roots in the map
 * @emptied: the user had roots and has none now, so it may want every call
 *
 * Context: May sleep. Takes ftrace_lock.
 */
void fgraph_end_roots_change(bool emptied)
{
	fgraph_open_all_gates();

	/* A trampoline that has read the old epoch must not find the map shrunk. */
	if (emptied && READ_ONCE(fgraph_active_slots)) {
		synchronize_rcu_tasks_rude();
		if (IS_ENABLED(CONFIG_PREEMPTION))
			synchronize_rcu_tasks();
	}

	mutex_lock(&ftrace_lock);
	roots_changing--;
	fgraph_gate_update_map();
	mutex_unlock(&ftrace_lock);
}
