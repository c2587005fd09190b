// SPDX-License-Identifier: GPL-2.0
/*
 * From a call site to its function's type, in constant time and in any context.
 *
 * BTF knows functions by name only. So the kernel and each module get a hash
 * table, made when types are first wanted by matching their symbols to their BTF.
 * A name that could stand for two functions gives neither a type.
 *
 * A module's records outlive it, and so does its table, or its void functions
 * would seem to fail. Its BTF does not, since BPF's loaders would find that.
 */
#include <linux/btf.h>
#include <linux/btf_module.h>
#include <linux/error_site.h>
#include <linux/fgraph_compat.h>
#include <linux/kallsyms_letter.h>
#include <linux/module.h>
#include <linux/rbtree_latch.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/stringhash.h>
#include <linux/trace_clock.h>
#include <asm/sections.h>

#include "../entry/call_site.h"
#include "clone.h"
#include "func_type.h"

/* The manual states this limit. */
#define MAX_GONE_UNITS	32

/**
 * struct type_unit - the kernel, or a module
 * @start: of its text
 * @size: of its text
 * @slots: the table, never full; NULL until it is made
 * @nr_slots: its size
 * @btf: with a reference, from when there is a table until the module goes
 * @loaded: when, by the local clock. An older record is of another module's code.
 * @unloaded: likewise, once it is in gone_units
 * @mod: NULL for the kernel
 * @list: in module_units, and then in gone_units
 * @node: in module_tree, once there is a table
 */
struct type_unit {
	unsigned long		start;
	unsigned long		size;
	struct site_slot	*slots;
	u32			nr_slots;
	struct btf		*btf;
	u64			loaded;
	u64			unloaded;
	struct module		*mod;
	struct list_head	list;
	struct latch_tree_node	node;
};

/* Serializes writers. Readers take no lock: they have preemption off, and may be in idle. */
static DEFINE_MUTEX(types_lock);
static struct type_unit kernel_unit __read_mostly;
struct site_table kernel_sites __read_mostly;
static struct latch_tree_root module_tree;
static LIST_HEAD(module_units);
/* The latest is first. */
static LIST_HEAD(gone_units);
/* When the last module went whose table is not in that list */
static atomic64_t forgotten_until;

static __always_inline struct type_unit *unit_of(struct latch_tree_node *node)
{
	return container_of(node, struct type_unit, node);
}

static __always_inline bool unit_before(struct latch_tree_node *a, struct latch_tree_node *b)
{
	return unit_of(a)->start < unit_of(b)->start;
}

static __always_inline int unit_compare(void *site, struct latch_tree_node *node)
{
	struct type_unit *unit = unit_of(node);

	if ((unsigned long)site < unit->start)
		return -1;
	return (unsigned long)site - unit->start >= unit->size;
}

static const struct latch_tree_ops unit_order = { .less = unit_before, .comp = unit_compare };

static noinline struct type_unit *find_module_unit(unsigned long site)
{
	struct latch_tree_node *node = latch_tree_find((void *)site, &module_tree, &unit_order);

	return node ? unit_of(node) : NULL;
}

/* The unit that has a table for @site, or NULL. */
static __always_inline struct type_unit *find_unit(unsigned long site)
{
	/* Pairs with publish_unit(). */
	if (likely(smp_load_acquire(&kernel_unit.slots) &&
		   site - kernel_unit.start < kernel_unit.size))
		return &kernel_unit;

	return find_module_unit(site);
}

static __always_inline struct func_type type_in(struct type_unit *unit, unsigned long site)
{
	return find_slot(unit->slots, unit->nr_slots, site - unit->start + 1)->type;
}

/* For a function that is running. With preemption off. */
struct func_type func_type_of(unsigned long site)
{
	struct type_unit *unit = find_unit(site);

	return unit ? type_in(unit, site) : (struct func_type){ };
}

/* For a record of no code that is still there. Only the result's type can be known. */
static struct func_type gone_type_at(unsigned long site, u64 time)
{
	struct func_type type = { };
	struct type_unit *unit;

	list_for_each_entry_lockless(unit, &gone_units, list) {
		if (site - unit->start >= unit->size || time < unit->loaded ||
		    time > unit->unloaded)
			continue;

		type.result = type_in(unit, site).result;
		/* The enumerators have gone with the BTF. */
		if (type.result.kind == VALUE_ENUM)
			type.result.kind = VALUE_UNSIGNED;
		return type;
	}

	/* It may have been void, so its register must not be read as an errno. */
	if (time < atomic64_read(&forgotten_until) && !core_kernel_text(site))
		type.result = (struct value_type){ VALUE_UNSIGNED, sizeof(long) };
	return type;
}

/*
 * For a record that was made at @time, by the local clock. *@btf is good until
 * preemption is next on.
 */
struct func_type func_type_at(unsigned long site, u64 time, const struct btf **btf)
{
	struct type_unit *unit = find_unit(site);

	*btf = NULL;
	if (!unit || time < unit->loaded)
		return gone_type_at(site, time);

	*btf = unit->btf;
	return type_in(unit, site);
}

/**
 * struct named_func - a function of BTF's, while a table is made
 * @name: NULL if the place is free
 * @address: of the symbol of that name, if one has been met
 * @proto: 0 once the name has turned out to be ambiguous
 */
struct named_func {
	const char	*name;
	unsigned long	address;
	u32		proto;
};

/**
 * struct name_index - a unit's functions by name
 * @unit: the kernel or the module
 * @funcs: a hash table, never full
 * @size: of that
 */
struct name_index {
	struct type_unit	*unit;
	struct named_func	*funcs;
	u32			size;
};

/* The place of the first @len characters of @name, or the free one that they would take. */
static struct named_func *find_name(struct name_index *index, const char *name, size_t len)
{
	u32 i = reciprocal_scale(full_name_hash(NULL, name, len), index->size);

	while (index->funcs[i].name &&
	       (strncmp(index->funcs[i].name, name, len) || index->funcs[i].name[len]))
		i = (i + 1) % index->size;

	return &index->funcs[i];
}

static int index_btf(struct name_index *index, const struct btf *btf)
{
	/* A module's ids follow the kernel's. */
	u32 first = index->unit->mod ? btf_nr_types(kernel_unit.btf) : 1;
	u32 id, end = btf_nr_types(btf), count = 0;

	for (id = first; id < end; id++)
		count += btf_type_is_func(btf_type_by_id(btf, id));

	index->size = 2 * count + 1;
	index->funcs = kvcalloc(index->size, sizeof(*index->funcs), GFP_KERNEL);
	if (!index->funcs)
		return -ENOMEM;

	for (id = first; id < end; id++) {
		const struct btf_type *type = btf_type_by_id(btf, id);
		struct named_func *func;
		const char *name;

		if (!btf_type_is_func(type))
			continue;

		name = btf_name_by_offset(btf, type->name_off);
		func = find_name(index, name, strlen(name));
		func->proto = !func->name || func->proto == type->type ? type->type : 0;
		func->name = name;
		cond_resched();
	}
	return 0;
}

/* By the rule in clone.h. */
static void match_symbol(void *data, const char *name, char letter, unsigned long address)
{
	enum symbol_role role = symbol_role(name);
	struct name_index *index = data;
	struct named_func *func;

	if (!symbol_is_code(letter) || role == SYMBOL_PART)
		return;

	func = find_name(index, name, symbol_name_length(name));
	if (!func->name)
		return;

	if (role == SYMBOL_CLONE || (func->address && func->address != address) ||
	    !symbol_keeps_prototype(letter, index->unit->mod, IS_ENABLED(CONFIG_CC_IS_CLANG)))
		func->proto = 0;
	func->address = address;
}

static void match_symbols(struct name_index *index)
{
#ifdef CONFIG_MODULES
	struct module *mod = index->unit->mod;
	unsigned int i;

	for (i = 0; mod && i < mod->core_kallsyms.num_symtab; i++) {
		const Elf_Sym *symbol = &mod->core_kallsyms.symtab[i];

		if (symbol->st_shndx != SHN_UNDEF)
			match_symbol(index, mod->core_kallsyms.strtab + symbol->st_name,
				     mod->core_kallsyms.typetab[i], kallsyms_symbol_value(symbol));
	}
#endif
	if (!index->unit->mod)
		kallsyms_on_each_with_letter(match_symbol, index);
}

static u8 user_strings_of(struct type_unit *unit, struct named_func *func, struct func_type type)
{
#ifdef CONFIG_MODULES
	/* The build has not seen its source, so any string may be a program's. */
	if (unit->mod && test_bit(TAINT_OOT_MODULE, &unit->mod->taints))
		return type.strings;
#endif
	return type.strings ? func_user_strings(unit->btf, func->proto, func->name) : 0;
}

static void add_func(struct type_unit *unit, struct site_slot *slots, struct named_func *func)
{
	struct site_slot *slot;
	unsigned long site;
	u32 key;

	if (!func->proto || func->address - unit->start >= unit->size)
		return;

	site = ftrace_site_of(func->address);
	if (!site)
		return;

	key = site - unit->start + 1;
	slot = find_slot(slots, unit->nr_slots, key);
	if (!slot->key)
		*slot = (struct site_slot){ key, func_type_from_proto(unit->btf, func->proto) };
	else if (slot->type.proto != func->proto)
		slot->type = (struct func_type){ };	/* the compiler has merged two */
	slot->type.user_strings |= user_strings_of(unit, func, slot->type);
}

static unsigned int count_void_funcs(struct type_unit *unit)
{
	unsigned int position = 0, count = 0;

	while (error_sites_next_void(unit->mod, &position))
		count++;
	return count;
}

/* A function without a type would seem to fail with whatever its last callee left behind. */
static void add_void_funcs(struct type_unit *unit, struct site_slot *slots)
{
	unsigned long address, site;
	unsigned int position = 0;
	struct site_slot *slot;

	while ((address = error_sites_next_void(unit->mod, &position))) {
		site = address - unit->start < unit->size ? ftrace_site_of(address) : 0;
		if (!site)
			continue;

		slot = find_slot(slots, unit->nr_slots, site - unit->start + 1);
		slot->key = site - unit->start + 1;
		if (!slot->type.proto)
			slot->type.result.kind = VALUE_VOID;
		cond_resched();
	}
}

static void publish_unit(struct type_unit *unit, struct site_slot *slots)
{
	/* Pairs with find_unit(). */
	smp_store_release(&unit->slots, slots);
	if (unit->mod) {
		latch_tree_insert(&unit->node, &module_tree, &unit_order);
		return;
	}

	kernel_sites.start = unit->start;
	kernel_sites.slots = slots;
	kernel_sites.nr_slots = unit->nr_slots;
	/* Pairs with func_try_result_kind(). */
	smp_store_release(&kernel_sites.size, unit->size);
}

/* It is no error for a unit to have no BTF. */
static int make_table(struct type_unit *unit)
{
	struct name_index index = { .unit = unit };
	struct site_slot *slots = NULL;
	struct btf *btf;
	u32 i;

	if (unit->slots)
		return 0;

	btf = btf_get_module_btf(unit->mod);
	if (IS_ERR_OR_NULL(btf))
		return 0;

	if (!index_btf(&index, btf)) {
		unit->nr_slots = index.size + count_void_funcs(unit);
		slots = kvcalloc(unit->nr_slots, sizeof(*slots), GFP_KERNEL);
	}
	if (slots) {
		unit->btf = btf;
		match_symbols(&index);
		for (i = 0; i < index.size; i++) {
			add_func(unit, slots, &index.funcs[i]);
			cond_resched();
		}
		add_void_funcs(unit, slots);
		publish_unit(unit, slots);
	} else {
		btf_put(btf);
	}

	kvfree(index.funcs);
	return slots ? 0 : -ENOMEM;
}

/* Build the type tables, now and for modules that load later. Returns 0 or -ENOMEM. */
int func_types_load(void)
{
	struct type_unit *unit;
	int ret;

	mutex_lock(&types_lock);
	kernel_unit.start = (unsigned long)_stext;
	kernel_unit.size = (unsigned long)_etext - (unsigned long)_stext;
	ret = make_table(&kernel_unit);

	list_for_each_entry(unit, &module_units, list) {
		if (!ret && kernel_unit.slots)
			ret = make_table(unit);
	}
	mutex_unlock(&types_lock);

	return ret;
}

#ifdef CONFIG_MODULES
/* For lack of memory the module goes without types, rather than fail to load. */
static void add_module(struct module *mod)
{
	struct type_unit *unit = kzalloc(sizeof(*unit), GFP_KERNEL);

	if (!unit)
		return;

	unit->mod = mod;
	unit->start = module_text_base(mod);
	unit->size = module_text_size(mod);
	unit->loaded = trace_clock_local();
	list_add(&unit->list, &module_units);

	if (kernel_unit.slots)
		make_table(unit);
}

/* Returns the oldest unit if @unit has pushed that out, for the caller to free. */
static struct type_unit *add_gone_unit(struct type_unit *unit)
{
	static unsigned int count;
	struct type_unit *oldest;

	list_add_rcu(&unit->list, &gone_units);
	if (count < MAX_GONE_UNITS) {
		count++;
		return NULL;
	}

	oldest = list_last_entry(&gone_units, struct type_unit, list);
	atomic64_set(&forgotten_until, oldest->unloaded);
	list_del_rcu(&oldest->list);
	return oldest;
}

static void remove_unit(struct type_unit *unit)
{
	struct type_unit *oldest;

	list_del(&unit->list);
	unit->unloaded = trace_clock_local();
	if (!unit->slots) {
		/* Types may yet be asked for when its records are read. */
		if (IS_ENABLED(CONFIG_DEBUG_INFO_BTF_MODULES) && !kernel_unit.slots)
			atomic64_set(&forgotten_until, unit->unloaded);
		kfree(unit);
		return;
	}

	/* In this order, a reader finds it in one place or the other. */
	oldest = add_gone_unit(unit);
	latch_tree_erase(&unit->node, &module_tree, &unit_order);
	/* Plain RCU would miss a callback that runs in idle. */
	synchronize_rcu_tasks_rude();
	btf_put(unit->btf);
	if (oldest)
		kvfree(oldest->slots);
	kfree(oldest);
}

static int module_changed(struct notifier_block *nb, unsigned long state, void *mod)
{
	struct type_unit *unit, *next;

	mutex_lock(&types_lock);
	if (state == MODULE_STATE_COMING)
		add_module(mod);

	list_for_each_entry_safe(unit, next, &module_units, list) {
		if (state == MODULE_STATE_GOING && unit->mod == mod)
			remove_unit(unit);
	}
	mutex_unlock(&types_lock);

	return NOTIFY_OK;
}

static int __init func_types_init(void)
{
	/* The low priority runs this after the notifier that parses the module's BTF. */
	static struct notifier_block nb = { .notifier_call = module_changed, .priority = -1 };

	return register_module_notifier(&nb);
}
core_initcall(func_types_init);
#endif /* CONFIG_MODULES */
