// SPDX-License-Identifier: GPL-2.0
/*
 * The markers of the kernel and of its modules: turning them into calls and back, and
 * finding the site of one that has been passed.
 */
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/memory.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "internal.h"

/**
 * struct error_site_index - what a unit has while the sites are on
 * @to_copy: add this to the address of one of the unit's sites
 * @bits: of the hash
 * @in_order: the markers' numbers, by address
 * @states: by the markers' numbers
 * @hot: a bit for each that is hot, so that a review need not look at all
 * @hash: a marker's number plus 1, or 0; with linear probing
 */
struct error_site_index {
	long			to_copy;
	unsigned int		bits;
	u32			*in_order;
	struct marker_state	*states;
	unsigned long		*hot;
	u32			hash[];
};

/*
 * A trail can point to a module's site after the module has gone, above all when its init
 * function has failed. So trails point to a copy, which stays until the sites are off.
 */
struct sites_copy {
	struct list_head	node;
	unsigned int		size;
	u32			bytes[];
};

/* Guards the rest. A reader of @modules can have preemption off instead. */
static DEFINE_MUTEX(table_lock);
static struct sites_policy policy;
static struct error_site_unit kernel_unit;
static LIST_HEAD(modules);
static LIST_HEAD(copies);

static unsigned long marker_ip(const struct error_site_unit *unit, u32 n)
{
	return (unsigned long)offset_to_ptr(&unit->markers[n].code);
}

static bool is_global(const struct error_site_unit *unit, u32 n)
{
	return unit->markers[n].site & ERROR_MARKER_IS_GLOBAL;
}

/* Any other entry stands for a function that returns nothing, or for a setting's variable. */
static bool is_marker(const struct error_site_unit *unit, u32 n)
{
	return unit->markers[n].site && !is_global(unit, n);
}

/* The address by which an entry is looked up */
static unsigned long key_of(const struct error_site_unit *unit, u32 n)
{
	return is_global(unit, n) ? (unsigned long)offset_to_ptr(&unit->markers[n].site) :
				    marker_ip(unit, n);
}

static const struct error_site *marker_site(const struct error_site_unit *unit, u32 n)
{
	return offset_to_ptr(&unit->markers[n].site);
}

#ifdef CONFIG_MODULES
static bool is_init_code(struct error_site_unit *unit, unsigned long ip)
{
	return unit != &kernel_unit &&
	       !within_module_core(ip, container_of(unit, struct module, error_sites));
}

static struct error_site_unit *module_unit_at(unsigned long ip)
{
	struct module *mod = rcu_is_watching() ? __module_address(ip) : NULL;

	return mod ? &mod->error_sites : NULL;
}
#else
static bool is_init_code(struct error_site_unit *unit, unsigned long ip)
{
	return false;
}

static struct error_site_unit *module_unit_at(unsigned long ip)
{
	return NULL;
}
#endif

static struct error_site_unit *unit_at(unsigned long ip)
{
	return is_kernel_text(ip) ? &kernel_unit : module_unit_at(ip);
}

/* The number of the marker, or else of the other entry, whose key is @ip, plus 1; or 0. */
static __always_inline u32 look_up(const struct error_site_unit *unit,
				   const struct error_site_index *index, unsigned long ip,
				   bool marker)
{
	u32 place, n;

	for (place = hash_long(ip, index->bits); (n = index->hash[place]);
	     place = (place + 1) & (BIT(index->bits) - 1)) {
		if (key_of(unit, n - 1) == ip && is_marker(unit, n - 1) == marker)
			break;
	}
	return n;
}

static struct error_site_index *index_of(struct error_site_unit *unit)
{
	/* Pairs with index_create(). */
	return unit ? smp_load_acquire(&unit->index) : NULL;
}

/* NULL if there is no marker at @ip, or if its module is leaving. @state can be NULL. */
const struct error_site *error_site_at(unsigned long ip, struct marker_state **state)
{
	struct error_site_unit *unit = unit_at(ip);
	struct error_site_index *index = index_of(unit);
	u32 n = index ? look_up(unit, index, ip, true) : 0;

	if (!n)
		return NULL;
	if (state)
		*state = &index->states[n - 1];
	return (const void *)marker_site(unit, n - 1) + index->to_copy;
}

/* Whether the function that begins at that address is known to return nothing */
bool error_function_is_void(unsigned long function)
{
	struct error_site_unit *unit = unit_at(function);
	struct error_site_index *index = index_of(unit);

	return index && look_up(unit, index, function, false);
}

/**
 * error_sites_next_void - go through the functions that make calls and return nothing
 * @mod: whose they are; NULL for the kernel's
 * @position: where to go on; 0 at first
 *
 * Unlike BTF, this knows the clones that the compiler has made, and the results that it dropped.
 *
 * Return: the address of the next one, or 0.
 */
unsigned long error_sites_next_void(struct module *mod, unsigned int *position)
{
	const struct error_site_unit *unit = &kernel_unit;

#ifdef CONFIG_MODULES
	if (mod)
		unit = &mod->error_sites;
#endif
	while (*position < unit->nr_markers) {
		if (!unit->markers[(*position)++].site)
			return marker_ip(unit, *position - 1);
	}
	return 0;
}

static const void *global_in(struct error_site_unit *unit, const struct error_site_setting *setting)
{
	struct error_site_index *index = index_of(unit);
	unsigned long key = (unsigned long)setting + ERROR_MARKER_IS_GLOBAL;
	u32 n = index ? look_up(unit, index, key - index->to_copy, false) : 0;

	return n ? (const void *)marker_ip(unit, n - 1) : NULL;
}

/* The global variable that @setting is in, or NULL if its module has gone. */
const void *error_setting_global(const struct error_site_setting *setting)
{
	struct error_site_unit *unit;
	const void *global;

	preempt_disable();
	global = global_in(&kernel_unit, setting);
	list_for_each_entry_lockless(unit, &modules, node)
		global = global ?: global_in(unit, setting);
	preempt_enable();
	return global;
}

static void note_if_in(struct error_site_unit *unit, const struct marker_state *state)
{
	struct error_site_index *index = index_of(unit);

	if (index && state >= index->states && state < index->states + unit->nr_markers)
		set_bit(state - index->states, index->hot);
}

/* Preemption must be off. */
void error_marker_became_hot(const struct marker_state *state)
{
	struct error_site_unit *unit;

	note_if_in(&kernel_unit, state);
	list_for_each_entry_lockless(unit, &modules, node)
		note_if_in(unit, state);
}

/**
 * error_sites_text_reserved - tell whether some code holds a marker
 * @start: its first byte
 * @end: its last
 *
 * A kprobe there would be overwritten when the marker is patched.
 *
 * Return: true if it does.
 */
bool error_sites_text_reserved(void *start, void *end)
{
	struct error_site_unit *unit;
	bool found = false;
	u32 n;

	preempt_disable();
	unit = unit_at((unsigned long)start);
	for (n = 0; unit && !found && n < unit->nr_markers; n++) {
		unsigned long ip = marker_ip(unit, n);

		found = is_marker(unit, n) && ip <= (unsigned long)end &&
			ip + error_marker_size > (unsigned long)start;
	}
	preempt_enable();
	return found;
}

/* Loading the same module again and again makes only one copy. */
static const void *copy_sites(const struct error_site_unit *unit)
{
	struct sites_copy *copy;

	list_for_each_entry(copy, &copies, node) {
		if (copy->size == unit->sites_size && !memcmp(copy->bytes, unit->sites, copy->size))
			return copy->bytes;
	}

	copy = kvmalloc(sizeof(*copy) + unit->sites_size, GFP_KERNEL);
	if (!copy)
		return NULL;

	copy->size = unit->sites_size;
	memcpy(copy->bytes, unit->sites, copy->size);
	list_add(&copy->node, &copies);
	return copy->bytes;
}

static int compare_markers(const void *a, const void *b, const void *unit)
{
	unsigned long left = marker_ip(unit, *(const u32 *)a);
	unsigned long right = marker_ip(unit, *(const u32 *)b);

	return (left > right) - (left < right);
}

static int index_create(struct error_site_unit *unit)
{
	const void *sites = unit->sites ? copy_sites(unit) : NULL;
	unsigned int bits = order_base_2(3 * unit->nr_markers / 2 + 2);
	struct error_site_index *index;
	u32 n, place;
	size_t size;

	size = ALIGN(struct_size(index, hash, BIT(bits) + unit->nr_markers) +
		     unit->nr_markers * sizeof(*index->states), sizeof(long));
	index = kvzalloc(size + BITS_TO_LONGS(unit->nr_markers) * sizeof(long), GFP_KERNEL);
	if (!index || (unit->sites && !sites)) {
		kvfree(index);
		return -ENOMEM;
	}

	index->to_copy = sites - unit->sites;
	index->bits = bits;
	index->in_order = index->hash + BIT(bits);
	index->states = (void *)(index->in_order + unit->nr_markers);
	index->hot = (void *)index + size;
	for (n = 0; n < unit->nr_markers; n++) {
		for (place = hash_long(key_of(unit, n), bits); index->hash[place];)
			place = (place + 1) & (BIT(bits) - 1);
		index->hash[place] = n + 1;
		index->in_order[n] = n;
	}
	sort_r(index->in_order, unit->nr_markers, sizeof(u32), compare_markers, NULL, unit);

	/* Pairs with index_of(). */
	smp_store_release(&unit->index, index);
	return 0;
}

static enum marker_mode mode_for(const struct error_site *site, bool hot)
{
	if (site_is_of_predicate(site))
		return policy.predicates && !(hot && policy.predicates_rest) ? MARKER_STORE :
									       MARKER_NOP;
	if (!policy.errnos)
		return MARKER_NOP;
	return hot && policy.errnos_rest ? MARKER_STORE : MARKER_CALL;
}

static void patch_marker(struct error_site_unit *unit, u32 n)
{
	struct marker_state *state = &unit->index->states[n];
	const struct error_site *site = marker_site(unit, n);
	unsigned long ip = marker_ip(unit, n);
	bool is_init = is_init_code(unit, ip);
	bool hot = marker_is_hot(state);
	enum marker_mode mode;

	if (is_init && unit->init_is_gone)
		return;

	if (hot && error_review_wakes(site)) {
		clear_bit(n, unit->index->hot);
		WRITE_ONCE(state->heat, 0);
		hot = false;
	}
	mode = mode_for(site, hot);
	if (mode == state->mode)
		return;

	if (mode == MARKER_NOP && policy.predicates)
		error_review_rests(site);
	error_marker_patch(ip, site, is_init ? unit->init_veneer : unit->veneer, state->mode, mode);
	WRITE_ONCE(state->mode, mode);
	cond_resched();
}

/* Make the markers what the policy and their heat ask for: all, or only the hot ones. */
static void patch_unit(struct error_site_unit *unit, bool only_hot)
{
	struct error_site_index *index = unit->index;
	unsigned int i;

	lockdep_assert_held(&table_lock);
	mutex_lock(&text_mutex);
	if (only_hot) {
		for_each_set_bit(i, index->hot, unit->nr_markers)
			patch_marker(unit, i);
	} else {
		for (i = 0; i < unit->nr_markers; i++) {
			if (is_marker(unit, index->in_order[i]))
				patch_marker(unit, index->in_order[i]);
		}
	}
	error_markers_patched();
	mutex_unlock(&text_mutex);
}

/* The kernel's comes first. NULL after the last. */
static struct error_site_unit *next_unit(struct error_site_unit *unit)
{
	struct list_head *next = unit == &kernel_unit ? modules.next : unit->node.next;

	return next == &modules ? NULL : list_entry(next, struct error_site_unit, node);
}

/* No marker is a call, and nobody is in a trampoline with preemption off. */
static void free_indexes(void)
{
	struct sites_copy *copy, *next;
	struct error_site_unit *unit;

	for (unit = &kernel_unit; unit; unit = next_unit(unit)) {
		kvfree(unit->index);
		unit->index = NULL;
	}
	list_for_each_entry_safe(copy, next, &copies, node)
		kvfree(copy);
	INIT_LIST_HEAD(&copies);
}

static void patch_all(bool only_hot, bool wake_all)
{
	struct error_site_unit *unit;

	error_review_begin(wake_all);
	for (unit = &kernel_unit; unit; unit = next_unit(unit))
		patch_unit(unit, only_hot);
	error_review_end();
}

/*
 * Only turning the sites on can fail. Before they are turned off, error_sites_epoch must have
 * been made even and waited for, so that no marker is looked up any more.
 */
int error_sites_set_policy(const struct sites_policy *wanted, bool wake_all)
{
	struct error_site_unit *unit;
	int ret = 0;

	mutex_lock(&table_lock);
	for (unit = &kernel_unit; unit && !ret && !policy.errnos; unit = next_unit(unit))
		ret = index_create(unit);
	if (!ret) {
		policy = *wanted;
		patch_all(false, wake_all);
	}
	if (!policy.errnos)
		free_indexes();
	mutex_unlock(&table_lock);

	return ret;
}

/* Some markers have become hot, or a failure has lacked some that rest. */
void error_sites_review(void)
{
	mutex_lock(&table_lock);
	if (policy.errnos)
		patch_all(true, false);
	mutex_unlock(&table_lock);
}

#ifdef CONFIG_MODULES
static int error_sites_module_notify(struct notifier_block *nb, unsigned long state, void *data)
{
	struct error_site_unit *unit = &((struct module *)data)->error_sites;
	struct error_site_index *index;
	int ret = 0;

	if (!unit->nr_markers)
		return NOTIFY_DONE;

	mutex_lock(&table_lock);
	if (state == MODULE_STATE_COMING) {
		/* As with a jump label, a module that cannot be patched does not load. */
		ret = policy.errnos ? index_create(unit) : 0;
		if (!ret)
			list_add_rcu(&unit->node, &modules);
		if (unit->index)
			patch_unit(unit, false);
	} else if (state == MODULE_STATE_LIVE) {
		unit->init_is_gone = true;
	} else if (state == MODULE_STATE_GOING) {
		index = unit->index;
		list_del_rcu(&unit->node);
		WRITE_ONCE(unit->index, NULL);
		if (index)
			synchronize_rcu_tasks_rude();
		kvfree(index);
	}
	mutex_unlock(&table_lock);

	return notifier_from_errno(ret);
}

static struct notifier_block error_sites_module_nb = {
	.notifier_call = error_sites_module_notify,
	/* Before the kprobe events that wait for the module, which must not land on a marker */
	.priority = 3,
};
#endif

static int __init error_sites_init(void)
{
	kernel_unit.markers = __start_error_markers;
	kernel_unit.nr_markers = __stop_error_markers - __start_error_markers;

#ifdef CONFIG_MODULES
	return register_module_notifier(&error_sites_module_nb);
#else
	return 0;
#endif
}
early_initcall(error_sites_init);
