// SPDX-License-Identifier: GPL-2.0
/*
 * fentry FUNCTION COMMAND: run COMMAND with a BPF fentry program and a fexit
 * program on FUNCTION, and print how often each ran.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/btf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../kselftest.h"

#define MAX_BTF_SIZE	(32 << 20)

static int bpf(int command, union bpf_attr *attr)
{
	int ret = syscall(SYS_bpf, command, attr, sizeof(*attr));

	if (ret < 0)
		err(1, "BPF command %d", command);
	return ret;
}

/* The words that follow a type, by its kind: once, and for each member. */
static const struct {
	__u8	once;
	__u8	each;
} extra_words[32] = {
	[BTF_KIND_INT] = { 1 }, [BTF_KIND_ARRAY] = { 3 }, [BTF_KIND_VAR] = { 1 },
	[BTF_KIND_DECL_TAG] = { 1 }, [BTF_KIND_STRUCT] = { 0, 3 }, [BTF_KIND_UNION] = { 0, 3 },
	[BTF_KIND_ENUM] = { 0, 2 }, [BTF_KIND_FUNC_PROTO] = { 0, 2 },
	[BTF_KIND_DATASEC] = { 0, 3 }, [BTF_KIND_ENUM64] = { 0, 3 },
};

static int function_id(const char *name)
{
	FILE *file = fopen("/sys/kernel/btf/vmlinux", "r");
	struct btf_header *header = malloc(MAX_BTF_SIZE);
	const struct btf_type *type;
	char *start, *next;
	int id, kind;

	if (!file || !header || !fread(header, 1, MAX_BTF_SIZE, file))
		err(1, "BTF");

	start = (char *)header + header->hdr_len;
	next = start + header->type_off;
	for (id = 1; next < start + header->type_off + header->type_len; id++) {
		type = (void *)next;
		kind = BTF_INFO_KIND(type->info);
		if (kind == BTF_KIND_FUNC &&
		    !strcmp(start + header->str_off + type->name_off, name))
			return id;
		next += sizeof(*type) + 4 * extra_words[kind].once +
			4 * extra_words[kind].each * BTF_INFO_VLEN(type->info);
	}
	errx(1, "BTF has no %s", name);
}

/* A program that adds one to the map's count number @slot. */
static void attach(int function, int type, int map, int slot)
{
	const struct bpf_insn code[] = {
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, 0, map },
		{ .imm = slot * sizeof(__u64) },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_2, 0, 0, 1 },
		{ BPF_STX | BPF_DW | BPF_ATOMIC, BPF_REG_1, BPF_REG_2, 0, BPF_ADD },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0 },
		{ BPF_JMP | BPF_EXIT },
	};
	union bpf_attr attr;
	int program;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = BPF_PROG_TYPE_TRACING;
	attr.expected_attach_type = type;
	attr.attach_btf_id = function;
	attr.insns = (unsigned long)code;
	attr.insn_cnt = ARRAY_SIZE(code);
	attr.license = (unsigned long)"GPL";
	program = bpf(BPF_PROG_LOAD, &attr);

	memset(&attr, 0, sizeof(attr));
	attr.raw_tracepoint.prog_fd = program;
	bpf(BPF_RAW_TRACEPOINT_OPEN, &attr);
}

int main(int argc, char **argv)
{
	int function, map, key = 0;
	union bpf_attr attr;
	__u64 counts[2];

	if (argc != 3)
		errx(2, "usage: fentry FUNCTION COMMAND");

	memset(&attr, 0, sizeof(attr));
	attr.map_type = BPF_MAP_TYPE_ARRAY;
	attr.key_size = sizeof(key);
	attr.value_size = sizeof(counts);
	attr.max_entries = 1;
	map = bpf(BPF_MAP_CREATE, &attr);

	function = function_id(argv[1]);
	attach(function, BPF_TRACE_FENTRY, map, 0);
	attach(function, BPF_TRACE_FEXIT, map, 1);
	if (system(argv[2]))
		errx(1, "'%s' failed", argv[2]);

	memset(&attr, 0, sizeof(attr));
	attr.map_fd = map;
	attr.key = (unsigned long)&key;
	attr.value = (unsigned long)counts;
	bpf(BPF_MAP_LOOKUP_ELEM, &attr);
	printf("%llu %llu\n", counts[0], counts[1]);
	return 0;
}
