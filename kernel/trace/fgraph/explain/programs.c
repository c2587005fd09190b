// SPDX-License-Identifier: GPL-2.0
/*
 * Why a file cannot be run. Each format refuses with the same errno, so no check tells that.
 */
#include <linux/binfmts.h>
#include <linux/elf.h>

#include "explain.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

static const char *machine_name(unsigned int machine)
{
	switch (machine) {
	case EM_386:
		return "i386";
	case EM_X86_64:
		return "x86-64";
	case EM_ARM:
		return "32-bit Arm";
	case EM_AARCH64:
		return "arm64";
	case EM_RISCV:
		return "RISC-V";
	case EM_PPC64:
		return "64-bit PowerPC";
	default:
		return "another kind of processor";
	}
}

/* The type and the machine have the same places in the headers of 32 and of 64 bits. */
static void note_elf(const char *name, const struct elf32_hdr *header)
{
	bool is_compat = IS_ENABLED(CONFIG_COMPAT) &&
			 (header->e_machine == EM_386 ? IS_ENABLED(CONFIG_X86) :
			  header->e_machine == EM_ARM && IS_ENABLED(CONFIG_ARM64));

	if (header->e_type == ET_REL || header->e_type == ET_CORE)
		failure_note(-ENOEXEC, "format", "%s is an ELF file, but no program", name);
	else if (header->e_machine != ELF_ARCH && !is_compat)
		failure_note(-ENOEXEC, "format", "%s is a program for %s, and this machine is %s",
			     name, machine_name(header->e_machine), machine_name(ELF_ARCH));
}

/**
 * failure_format_unknown - no format of programs has taken a file
 * @bprm: has the file's first bytes. It is the program, or the interpreter that a script names.
 */
void failure_format_unknown(const struct linux_binprm *bprm)
{
	const char *bytes = bprm->buf, *what;
	struct elf32_hdr header;

	memcpy(&header, bytes, sizeof(header));
	if (!memcmp(bytes, ELFMAG, SELFMAG)) {
		note_elf(bprm->interp, &header);
		return;
	}

	if (!memchr_inv(bytes, 0, sizeof(bprm->buf)))
		what = "is empty, or begins with zeros";
	else if (str_has_prefix(bytes, BYTE_ORDER_MARK "#!"))
		what = "has a byte order mark before its #!";
	else if (str_has_prefix(bytes, "#!"))
		what = "has no interpreter, or too long a name, after its #!";
	else
		what = "is no ELF program, and does not begin with #! and an interpreter";
	failure_note(-ENOEXEC, "format", "%s %s", bprm->interp, what);
}
