// SPDX-License-Identifier: GPL-2.0
/*
 * From a BTF prototype to what the registers hold. Where the calling convention
 * leaves any doubt, the answer is "unknown".
 */
#include <linux/btf.h>
#include <linux/string.h>

#include "func_type.h"

static bool is_named(const struct btf *btf, const struct btf_type *type, const char *name)
{
	return !strcmp(btf_name_by_offset(btf, type->name_off), name);
}

static bool points_to_const_char(const struct btf *btf, const struct btf_type *pointer)
{
	const struct btf_type *type = btf_type_by_id(btf, pointer->type);

	/* Some compilers record __user. */
	while (btf_type_is_type_tag(type))
		type = btf_type_by_id(btf, type->type);
	if (btf_kind(type) != BTF_KIND_CONST)
		return false;

	type = btf_type_by_id(btf, type->type);
	return btf_is_int(type) && is_named(btf, type, "char");
}

static enum value_kind int_kind(const struct btf *btf, const struct btf_type *type)
{
	if (btf_int_encoding(type) & BTF_INT_BOOL)
		return VALUE_BOOL;
	if (btf_int_encoding(type) & BTF_INT_SIGNED)
		return VALUE_SIGNED;

	/* As gcc and as clang spell it */
	if (is_named(btf, type, "long unsigned int") || is_named(btf, type, "unsigned long"))
		return VALUE_ULONG;
	return VALUE_UNSIGNED;
}

static struct value_type value_type_of(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf_type_skip_modifiers(btf, id, NULL);

	if (btf_type_is_void(type))
		return (struct value_type){ VALUE_VOID, 0 };
	if (btf_is_ptr(type))
		return (struct value_type){
			points_to_const_char(btf, type) ? VALUE_STRING : VALUE_POINTER, sizeof(long)
		};
	if (btf_is_int(type) && type->size <= sizeof(u64))
		return (struct value_type){ int_kind(btf, type), type->size };
	if (btf_is_any_enum(type))
		return (struct value_type){ VALUE_ENUM, type->size };
	if (btf_is_composite(type))
		return (struct value_type){ VALUE_STRUCT, min_t(u32, type->size, U8_MAX) };

	return (struct value_type){ };
}

/* The id of the type that @proto returns. */
u32 func_result_id(const struct btf *btf, u32 proto)
{
	return btf_type_by_id(btf, proto)->type;
}

/* Whether the first argument is sure to be in the first register. */
static bool args_begin_in_regs(const struct btf *btf, const struct btf_type *proto)
{
	struct value_type result = value_type_of(btf, proto->type);

	/* i386 passes everything on the stack to a function that ends in "...". */
	if (IS_ENABLED(CONFIG_X86_32) && !btf_params(proto)[btf_vlen(proto) - 1].type)
		return false;

	/* The address to return a struct at can come first. */
	return result.kind != VALUE_STRUCT ||
	       (IS_ENABLED(CONFIG_64BIT) && result.size <= 2 * sizeof(long));
}

/* How many registers @type takes, or 0 if that is not sure. */
static unsigned int regs_for(struct value_type type)
{
	unsigned int regs = DIV_ROUND_UP(type.size, sizeof(long));

	/* On 32 bits, where a larger struct begins depends on its members. */
	if (type.kind == VALUE_STRUCT && regs > (IS_ENABLED(CONFIG_64BIT) ? 2 : 1))
		return 0;
	return regs;
}

/* Step @arg to the next argument that is in registers. Returns whether there is one. */
bool func_next_arg(const struct btf *btf, u32 proto, struct func_arg *arg)
{
	const struct btf_type *type = btf_type_by_id(btf, proto);
	const struct btf_param *param = btf_params(type) + arg->count;
	unsigned int regs, reg = arg->end_reg;

	arg->more = arg->count < btf_vlen(type);
	if (!arg->more || (!arg->count && !args_begin_in_regs(btf, type)))
		return false;

	arg->type = value_type_of(btf, param->type);
	regs = regs_for(arg->type);
	if (IS_ENABLED(CONFIG_AEABI) && regs == 2)
		reg = round_up(reg, 2);
	if (!regs || reg + regs > FUNC_MAX_ARG_REGS)
		return false;

	arg->name = btf_name_by_offset(btf, param->name_off);
	arg->id = param->type;
	arg->reg = reg;
	arg->end_reg = reg + regs;
	arg->count++;
	return true;
}

struct func_type func_type_from_proto(const struct btf *btf, u32 proto)
{
	struct value_type result = value_type_of(btf, func_result_id(btf, proto));
	struct func_type func = { .proto = proto };
	struct func_arg arg = { };

	/* Only one register is recorded. */
	if (result.kind != VALUE_STRUCT && result.size <= sizeof(long))
		func.result = result;

	while (func_next_arg(btf, proto, &arg)) {
		if (arg.type.kind == VALUE_STRING)
			func.strings |= BIT(arg.reg);
		func.nr_regs = arg.end_reg;
	}
	return func;
}

/* The name of @value, cut to its width, in the enum @id; or NULL. */
const char *value_enumerator(const struct btf *btf, u32 id, u64 value)
{
	const struct btf_type *type = btf_type_skip_modifiers(btf, id, NULL);
	u64 mask = GENMASK_ULL(type->size * BITS_PER_BYTE - 1, 0);
	unsigned int i;

	for (i = 0; i < btf_vlen(type); i++) {
		if (btf_is_enum(type) && !((btf_enum(type)[i].val ^ value) & mask))
			return btf_name_by_offset(btf, btf_enum(type)[i].name_off);
		if (btf_is_enum64(type) &&
		    !((btf_enum64_value(btf_enum64(type) + i) ^ value) & mask))
			return btf_name_by_offset(btf, btf_enum64(type)[i].name_off);
	}
	return NULL;
}
