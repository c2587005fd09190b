// SPDX-License-Identifier: GPL-2.0
/*
 * A struct syscall for every number of every ABI, made once at boot: the
 * metadata's index is init data.
 */
#include <linux/kallsyms.h>
#include <linux/slab.h>
#include <trace/syscall.h>

#include "../entry/call_site.h"
#include "outputs.h"

struct syscall *syscall_table __ro_after_init;
unsigned int syscall_table_size __ro_after_init;
unsigned int syscall_abi_start[SYSCALL_MAX_ABIS] __ro_after_init;

static bool __init is_one_of(const char *word, const char * const *list)
{
	return match_string(list, -1, word) >= 0;
}

static enum syscall_arg __init kind_of_declared(const char *type, const char *name)
{
	static const char * const wide[] __initconst = { "loff_t", "u64", "__u64", NULL };
	static const char * const sizes[] __initconst = { "size_t", "aio_context_t", NULL };
	static const char * const longs[] __initconst = { "long", "off_t", NULL };
	static const char * const uints[] __initconst = {
		"unsigned", "unsigned int", "u32", "__u32", "uint32_t", NULL
	};
	const char *star = strchr(type, '*');
	size_t len = strlen(name);

	if (star)
		return str_has_prefix(type, "const char") && !strchr(star + 1, '*') ?
		       ARG_STRING : ARG_PTR;

	type += str_has_prefix(type, "const ");
	if (str_has_prefix(type, "cap_user_"))
		return ARG_PTR;
	if (len >= 2 && !strcmp(name + len - 2, "fd"))
		return strstr(name, "dfd") && strcmp(name, "pidfd") ? ARG_DIRFD : ARG_FD;
	if (!strcmp(type, "clockid_t"))
		return ARG_CLOCK;
	if (!strcmp(type, "umode_t"))
		return ARG_MODE;
	if (is_one_of(type, wide))
		return ARG_S64;
	if (!strcmp(type, "uid_t") || !strcmp(type, "gid_t"))
		return ARG_ID;
	if (!strcmp(type, "old_uid_t") || !strcmp(type, "old_gid_t"))
		return ARG_ID16;
	if (!strcmp(type, "unsigned long") || !strcmp(type, "uintptr_t"))
		return ARG_HEX;
	if (strstr(name, "flags"))
		return ARG_HEX32;
	if (is_one_of(type, sizes))
		return ARG_SIZE;
	if (is_one_of(type, longs))
		return ARG_LONG;
	return is_one_of(type, uints) ? ARG_UINT : ARG_INT;
}

/* With neither a spec nor metadata, all six registers are shown in hex. */
static void __init describe(struct syscall *call, const struct syscall_spec *spec,
			    const struct syscall_metadata *meta)
{
	int i;

	if (spec) {
		call->flags = spec->flags;
		memcpy(call->args, spec->args, sizeof(call->args));
	} else if (meta) {
		for (i = 0; i < meta->nb_args; i++)
			call->args[i] = kind_of_declared(meta->types[i], meta->args[i]);
	} else {
		memset(call->args, ARG_HEX, sizeof(call->args));
	}
}

static void __init place_args(struct syscall *call, const struct syscall_abi *abi)
{
	unsigned int i, reg = 0;

	for (i = 0; i < SYSCALL_NR_ARGS && call->args[i]; i++) {
		enum syscall_arg kind = call->args[i];
		bool split = syscall_arg_is_64bit(kind) && abi->short_regs;
		bool x32 = abi->short_pointers && !abi->short_regs;

		if (split && abi->aligned_pairs)
			reg = ALIGN(reg, 2);
		call->regs[i] = reg;
		reg += split || (kind == ARG_LOW_HIGH && !x32) ? 2 : 1;

		/* A declaration from an ABI with wider registers may not fit in this one's. */
		if (reg > SYSCALL_NR_ARGS) {
			memset(&call->args[i], ARG_END, SYSCALL_NR_ARGS - i);
			break;
		}

		call->nr_args++;
		if (kind == ARG_FD || kind == ARG_DIRFD)
			call->flags |= CALL_HAS_FDS | CALL_DESC;
		if (kind == ARG_PATH)
			call->flags |= CALL_FILE;
		if (kind == ARG_SOCK_LEVEL)
			call->flags |= CALL_HAS_COPIES;
		if (kind >= ARG_FIRST_COPIED) {
			call->flags |= CALL_HAS_COPIES;
			call->nr_copied++;
		}
	}

	if (call->nr_copied == 1 &&
	    (call->args[0] == ARG_PATH || (call->args[1] == ARG_PATH && call->regs[1] == 1)))
		call->flags |= CALL_ONE_PATH;
	if (call->flags & CALL_GIVES_FD)
		call->flags |= CALL_DESC;
}

/* arm has a few wrappers in assembly, which jump to the function that can be hooked. */
static unsigned long __init site_behind_wrapper(char *symbol)
{
	char *suffix = strstr(symbol, "_wrapper");

	if (suffix)
		*suffix = '\0';
	else if (!strcmp(symbol, "sys_mmap2"))
		strscpy(symbol, "sys_mmap_pgoff", KSYM_NAME_LEN);

	return ftrace_site_of(kallsyms_lookup_name(symbol));
}

/* Every architecture ends up here for a number that it does not know. */
static unsigned long __init unknown_site(void)
{
	return ftrace_site_of((unsigned long)sys_ni_syscall);
}

static void __init init_call(struct syscall *call, const struct syscall_abi *abi, unsigned int n)
{
	unsigned long function = ((const unsigned long *)abi->functions)[n];
	const struct syscall_metadata *meta = NULL;
	char symbol[KSYM_NAME_LEN] = "";
	const char *base;

	call->name = n < abi->nr_names ? abi->names[n] : NULL;
	call->site = ftrace_site_of(function);
	kallsyms_lookup(function, NULL, NULL, NULL, symbol);

	if (strstr(symbol, "sys_ni_syscall"))
		call->site = unknown_site();
	else if (!call->site)
		call->site = site_behind_wrapper(symbol);

	/* A compat function has no metadata, but mostly the native one's arguments. */
	base = strstr(symbol, "sys_");
	if (base)
		meta = syscall_name_to_meta(base + strlen("sys_"));
	if (!meta && call->name)
		meta = syscall_name_to_meta(call->name);

	if (call->name)
		describe(call, syscall_find_spec(call->name, abi->short_regs), meta);
	else
		describe(call, NULL, NULL);
	place_args(call, abi);

	if (call->name)
		call->outputs = syscall_find_outputs(call->name, abi);
}

int __init syscall_table_init(void)
{
	unsigned int abi, n, size = 0;
	struct syscall *call;

	for (abi = 0; abi < syscall_nr_abis; abi++) {
		syscall_abi_start[abi] = size;
		size += syscall_abis[abi].nr_functions + 1;
	}
	if (WARN_ON(size > SYSCALL_MAX_CALLS))
		return -E2BIG;

	syscall_table = kcalloc(size, sizeof(*syscall_table), GFP_KERNEL);
	if (!syscall_table)
		return -ENOMEM;
	syscall_table_size = size;

	call = syscall_table;
	for (abi = 0; abi < syscall_nr_abis; abi++) {
		for (n = 0; n < syscall_abis[abi].nr_functions; n++)
			init_call(call++, &syscall_abis[abi], n);

		call->site = unknown_site();
		describe(call, NULL, NULL);
		place_args(call++, &syscall_abis[abi]);
	}
	return 0;
}
