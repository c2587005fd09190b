// SPDX-License-Identifier: GPL-2.0
/*
 * The types of the running kernel's results. The kernel's clone.h says which
 * symbols get one.
 */
#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "live.h"
#include "../../../../kernel/trace/fgraph/types/clone.h"

#define BTF_DIR	"/sys/kernel/btf/"

/* The kernel, or a module. @btf is NULL if it has none. */
struct unit {
	struct btf	*btf;
	struct map	functions;	/* their BTF prototypes, by the name's hash */
	struct map	symbols;	/* by the same */
};

/* By the hash of the module's name */
static struct map units;

/* A module of that name has been loaded, and may be another build. */
void btf_forget_module(const char *module)
{
	struct unit *unit = *module ? map_get(&units, hash_text(0, module)) : NULL;

	if (!unit)
		return;

	*map_place(&units, hash_text(0, module)) = NULL;
	btf__free(unit->btf);
	map_free(&unit->functions, NULL);
	map_free(&unit->symbols, NULL);
	free(unit);
}

/* The value, in either map, of a name that stands for two things */
static char ambiguous;

static void add_name(struct map *map, const char *name, const void *value)
{
	void **place = map_place(map, hash_text(0, name));

	*place = *place && *place != value ? &ambiguous : (void *)value;
}

static void add_symbol(struct unit *unit, const struct symbol *symbol)
{
	char *name = format("%.*s", (int)symbol_name_length(symbol->name), symbol->name);
	enum symbol_role role = symbol_role(symbol->name);

	if (role != SYMBOL_PART)
		add_name(&unit->symbols, name, role == SYMBOL_CLONE ? (void *)&ambiguous : symbol);
	free(name);
}

static struct unit *unit_of(struct trace *trace, const char *module)
{
	struct unit *unit = map_get(&units, hash_text(0, module));
	const struct btf_type *type;
	struct btf *base;
	char *path;
	size_t i;

	if (unit)
		return unit;

	unit = zalloc(sizeof(*unit));
	*map_place(&units, hash_text(0, module)) = unit;
	base = *module ? unit_of(trace, "")->btf : NULL;
	if (*module && !base)
		return unit;

	libbpf_set_print(NULL);
	path = format(BTF_DIR "%s", *module ? module : "vmlinux");
	unit->btf = btf__parse_raw_split(path, base);
	free(path);
	if (libbpf_get_error(unit->btf)) {
		unit->btf = NULL;
		return unit;
	}

	for (i = base ? btf__type_cnt(base) : 1; i < btf__type_cnt(unit->btf); i++) {
		type = btf__type_by_id(unit->btf, i);
		if (btf_is_func(type))
			add_name(&unit->functions, btf__name_by_offset(unit->btf, type->name_off),
				 btf__type_by_id(unit->btf, type->type));
	}
	for (i = 0; i < trace->nr_symbols; i++) {
		if (!strcmp(trace->symbols[i].module, module))
			add_symbol(unit, &trace->symbols[i]);
	}
	return unit;
}

static enum value_kind int_kind(const struct btf *btf, const struct btf_type *type)
{
	const char *name = btf__name_by_offset(btf, type->name_off);

	if (btf_int_encoding(type) & BTF_INT_BOOL)
		return VALUE_BOOL;
	if (btf_int_encoding(type) & BTF_INT_SIGNED)
		return VALUE_SIGNED;
	return strcmp(name, "long unsigned int") && strcmp(name, "unsigned long") ? VALUE_UNSIGNED :
										    VALUE_ULONG;
}

static void add_enumerators(struct function *function, const struct btf *btf,
			    const struct btf_type *type)
{
	u64 mask = ~0ULL >> (64 - 8 * type->size);
	bool wide = !btf_is_enum(type);
	unsigned int i, name;
	void **place;

	for (i = 0; i < btf_vlen(type); i++) {
		name = wide ? btf_enum64(type)[i].name_off : btf_enum(type)[i].name_off;
		place = map_place(&function->enumerators,
				  mask & (wide ? btf_enum64_value(&btf_enum64(type)[i]) :
						 (u64)btf_enum(type)[i].val));
		if (!*place)
			*place = printable(btf__name_by_offset(btf, name), SIZE_MAX);
	}
}

void describe_from_btf(struct trace *trace, struct function *function)
{
	struct unit *unit = unit_of(trace, function->symbol->module);
	u64 key = hash_text(0, function->symbol->name);
	const struct btf_type *type = map_get(&unit->functions, key);

	if (symbol_role(function->symbol->name) != SYMBOL_FUNCTION || !type ||
	    (void *)type == &ambiguous || map_get(&unit->symbols, key) == &ambiguous)
		return;

	/* From the prototype to the result, to what that stands for */
	do {
		type = btf__type_by_id(unit->btf, type->type);
	} while (btf_is_mod(type) || btf_is_typedef(type));

	if (btf_is_void(type)) {
		function->kind = VALUE_VOID;
	} else if (btf_is_ptr(type)) {
		function->kind = VALUE_POINTER;
		function->size = trace->long_size;
	} else if ((btf_is_int(type) || btf_is_any_enum(type)) && type->size &&
		   type->size <= trace->long_size) {
		function->kind = btf_is_int(type) ? int_kind(unit->btf, type) : VALUE_ENUM;
		function->size = type->size;
		if (function->kind == VALUE_ENUM)
			add_enumerators(function, unit->btf, type);
	}
}
