// SPDX-License-Identifier: GPL-2.0
/*
 * The types of the running kernel's results. The kernel's clone.h says which
 * symbols get one.
 */
#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "../model/parameters.h"
#include "live.h"
#include "../../../../kernel/trace/fgraph/types/clone.h"

#define BTF_DIR	"/sys/kernel/btf/"

/* The kernel, or a module. @btf is NULL if it has none. */
struct unit {
	struct btf	*btf;
	struct map	functions;	/* their BTF prototypes, by the name's hash */
	struct map	symbols;	/* by the same */
};

/* The value, in either map, of a name that stands for two things, or whose type is in doubt */
static char ambiguous;

static void add_name(struct map *map, const char *name, const void *value)
{
	void **place = map_place(map, hash_text(0, name));

	*place = *place && *place != value ? &ambiguous : (void *)value;
}

static bool is_built_by_clang(void)
{
	char *version = read_file("/proc/version", NULL);
	bool found = version && strstr(version, "clang version");

	free(version);
	return found;
}

static void add_symbol(struct unit *unit, const struct symbol *symbol, bool by_clang)
{
	char *name = format("%.*s", (int)symbol_name_length(symbol->name), symbol->name);
	enum symbol_role role = symbol_role(symbol->name);
	bool sure = role == SYMBOL_FUNCTION &&
		    symbol_keeps_prototype(symbol->letter, *symbol->module, by_clang);

	if (role != SYMBOL_PART)
		add_name(&unit->symbols, name, sure ? (void *)symbol : &ambiguous);
	free(name);
}

static struct unit *unit_of(struct trace *trace, const char *module)
{
	static struct map units;
	struct unit *unit = map_get(&units, hash_text(0, module));
	const struct btf_type *type;
	struct btf *base;
	bool by_clang;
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
	by_clang = is_built_by_clang();
	for (i = 0; i < trace->nr_symbols; i++) {
		if (!strcmp(trace->symbols[i].module, module))
			add_symbol(unit, &trace->symbols[i], by_clang);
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

static const struct btf_type *prototype_named(struct unit *unit, const char *name)
{
	u64 key = hash_text(0, name);
	const struct btf_type *type = map_get(&unit->functions, key);

	if (symbol_role(name) != SYMBOL_FUNCTION || (void *)type == &ambiguous ||
	    map_get(&unit->symbols, key) == &ambiguous)
		return NULL;
	return type;
}

/* As in the kernel, any name of a function gives it a type, unless another has another type. */
static const struct btf_type *prototype_at(struct trace *trace, struct unit *unit, u64 address)
{
	const struct symbol *last = trace_symbol_at(trace, address);
	const struct btf_type *found = NULL, *type;
	size_t i = last ? last - trace->symbols + 1 : 0;

	while (i-- && trace->symbols[i].address == address) {
		type = prototype_named(unit, trace->symbols[i].name);
		if (type && found && type != found)
			return NULL;
		found = type ?: found;
	}
	return found;
}

/* Give @function's result the type @id, if that is a plain one which fits a register. */
static void set_type(struct trace *trace, struct function *function, const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	while (btf_is_mod(type) || btf_is_typedef(type))
		type = btf__type_by_id(btf, type->type);

	if (btf_is_void(type)) {
		function->kind = VALUE_VOID;
	} else if (btf_is_ptr(type)) {
		function->kind = VALUE_POINTER;
		function->size = trace->long_size;
	} else if ((btf_is_int(type) || btf_is_any_enum(type)) && type->size &&
		   type->size <= trace->long_size) {
		function->kind = btf_is_int(type) ? int_kind(btf, type) : VALUE_ENUM;
		function->size = type->size;
		if (function->kind == VALUE_ENUM)
			add_enumerators(function, btf, type);
	}
}

static void add_parameters(struct trace *trace, struct function *function, const struct btf *btf,
			   const struct btf_type *prototype)
{
	const struct btf_param *declared = btf_params(prototype);
	struct function *parameter;
	unsigned int i;

	for (i = 0; i < btf_vlen(prototype); i++, declared++) {
		parameter = parameter_add(function,
					  printable(btf__name_by_offset(btf, declared->name_off),
						    SIZE_MAX));
		/* The "..." of a prototype has no type. */
		if (declared->type)
			set_type(trace, parameter, btf, declared->type);
	}
}

void describe_from_btf(struct trace *trace, struct function *function)
{
	struct unit *unit = unit_of(trace, function->symbol->module);
	const struct btf_type *type = prototype_at(trace, unit, function->symbol->address);

	if (!type)
		return;

	set_type(trace, function, unit->btf, type->type);
	if (trace->with_parameters)
		add_parameters(trace, function, unit->btf, type);
}
