// SPDX-License-Identifier: GPL-2.0
/*
 * function_graph's text for return values, arguments and callers.
 */
#include <linux/errname.h>

#include "../tracefs/escape.h"
#include "graph.h"

static void print_error(struct trace_seq *s, int error)
{
	const char *name = errname(-error);

	trace_seq_printf(s, "%d", error);
	if (name)
		trace_seq_printf(s, " %s", name);
}

static void print_signed(struct trace_seq *s, s64 value)
{
	if (value < 0 && value >= -MAX_ERRNO)
		print_error(s, value);
	else
		trace_seq_printf(s, "%lld", value);
}

/* @reg holds a value of @type, which is @id in @btf. The bits past its width are rubbish. */
static void print_value(struct trace_seq *s, const struct btf *btf, u32 id, struct value_type type,
			u64 reg)
{
	unsigned int top_bit = (type.size ?: sizeof(long)) * BITS_PER_BYTE - 1;
	u64 value = reg & GENMASK_ULL(top_bit, 0);
	const char *name;

	switch (type.kind) {
	case VALUE_BOOL:
		trace_seq_puts(s, value ? "true" : "false");
		return;
	case VALUE_SIGNED:
		print_signed(s, sign_extend64(value, top_bit));
		return;
	case VALUE_ENUM:
		name = value_enumerator(btf, id, value);
		if (name)
			trace_seq_puts(s, name);
		else if (type.size < sizeof(int))
			trace_seq_printf(s, "%llu", value);
		else
			trace_seq_printf(s, "%lld", sign_extend64(value, top_bit));
		return;
	case VALUE_UNKNOWN:
	case VALUE_POINTER:
	case VALUE_STRING:
		if (value_error(type, reg)) {
			print_error(s, value_error(type, reg));
			return;
		}
		if (!value) {
			trace_seq_puts(s, type.kind == VALUE_UNKNOWN ? "0" : "NULL");
			return;
		}
		break;
	}
	trace_seq_printf(s, "0x%llx", value);
}

/*
 * The comment that ends a leaf's line, or that follows a closing brace. A leaf
 * that has no value gets none.
 */
void trace_graph_print_retval(struct trace_seq *s, struct ftrace_graph_ret *trace,
			      u32 flags, bool leaf)
{
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	struct value_type type = { VALUE_UNSIGNED, sizeof(long) };
	const struct btf *btf = NULL;
	struct func_type func = { };
	int bare_error = 0;

	/* With preemption on, a module's types could be freed while they are in use. */
	preempt_disable_notrace();
	if (!(flags & TRACE_GRAPH_PRINT_RETVAL_HEX)) {
		if (flags & TRACE_GRAPH_TYPED_RETVAL) {
			func = func_type_at(trace->func, trace->rettime, &btf);
			type = func.result;
		} else {
			bare_error = value_error(func.result, trace->retval);
		}
	}

	if (!leaf)
		trace_seq_printf(s, " /* %ps", (void *)trace->func);
	else if (type.kind != VALUE_VOID)
		trace_seq_puts(s, " /*");

	if (bare_error) {
		trace_seq_printf(s, " = %d", bare_error);
	} else if (type.kind != VALUE_VOID) {
		trace_seq_puts(s, " = ");
		print_value(s, btf, func.proto ? func_result_id(btf, func.proto) : 0, type,
			    trace->retval);
	}

	if (!leaf || type.kind != VALUE_VOID)
		trace_seq_puts(s, " */");
	preempt_enable_notrace();
#endif
}

/* Returns false if nothing was taken of what @reg points to. */
static bool print_string(struct trace_seq *s, const struct graph_detail *detail, unsigned int reg)
{
	const struct graph_string *string;
	unsigned int i;

	string = (void *)detail + struct_size(detail, regs, detail->nr_regs);
	for (i = 0; i < detail->nr_strings; i++) {
		if (string->reg == reg) {
			trace_seq_putc(s, '"');
			trace_seq_escaped(s, string->text, string->len, '"', UINT_MAX);
			trace_seq_puts(s, string->cut ? "\"..." : "\"");
			return true;
		}
		string = (void *)string->text + string->len;
	}
	return false;
}

/* Only its name says that a number is an errno: a dfd of -100 is no ENETDOWN. */
static bool is_plain_number(const struct func_arg *arg)
{
	static const char * const errors[] = { "err", "errno", "error", "rc", "ret", "retval" };

	return arg->type.kind == VALUE_SIGNED &&
	       match_string(errors, ARRAY_SIZE(errors), arg->name) < 0;
}

static void print_arg(struct trace_seq *s, const struct btf *btf, const struct func_arg *arg,
		      const struct graph_detail *detail)
{
	u64 value = detail->regs[arg->reg];

	trace_seq_printf(s, "%s%s=", arg->count > 1 ? ", " : "", arg->name);

	if (arg->end_reg - arg->reg == 2) {
		u64 second = detail->regs[arg->reg + 1];

		if (arg->type.kind == VALUE_STRUCT) {
			trace_seq_printf(s, "{0x%llx, 0x%llx}", value, second);
			return;
		}
		value = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? value << 32 | second :
							    second << 32 | value;
	}

	if (is_plain_number(arg))
		trace_seq_printf(s, "%lld",
				 sign_extend64(value, arg->type.size * BITS_PER_BYTE - 1));
	else if (arg->type.kind != VALUE_STRING || !print_string(s, detail, arg->reg))
		print_value(s, btf, arg->id, arg->type, value);
}

static noinline void print_args(struct trace_seq *s, unsigned long site,
				const struct graph_detail *detail)
{
	struct func_arg arg = { };
	const struct btf *btf;
	unsigned int shown = 0;
	struct func_type func;

	/* With preemption on, a module's types could be freed while they are in use. */
	preempt_disable_notrace();
	func = func_type_at(site, detail->calltime, &btf);
	while (func.proto && func_next_arg(btf, func.proto, &arg) &&
	       arg.end_reg <= detail->nr_regs) {
		print_arg(s, btf, &arg, detail);
		shown++;
	}
	preempt_enable_notrace();

	if (arg.more)
		trace_seq_puts(s, shown ? ", ..." : "...");
}

/* Print the arguments in parentheses. @detail can be NULL, here and below. */
void trace_graph_print_args(struct trace_seq *s, unsigned long site,
			    const struct graph_detail *detail)
{
	if (!detail || !detail->size || !detail->calltime) {
		trace_graph_print_literal(s, "()");
		return;
	}

	trace_seq_putc(s, '(');
	print_args(s, site, detail);
	trace_seq_putc(s, ')');
}

void trace_graph_print_caller(struct trace_seq *s, const struct graph_detail *detail)
{
	if (!detail || !detail->size || !detail->caller)
		return;

	trace_seq_printf(s, " /* <-%pS */", (void *)detail->caller);
}

/* Copy the detail of the entry record at hand, which the printer is about to consume. */
void trace_graph_save_detail(union graph_detail_buffer *to, struct trace_iterator *iter)
{
	const struct ftrace_graph_ent_entry *record = (void *)iter->ent;
	int size = iter->ent_size - sizeof(*record);

	if (size >= (int)sizeof(to->head))
		memcpy(to->bytes, record->detail, min_t(int, size, sizeof(*to)));
	else
		to->head.size = 0;
}
