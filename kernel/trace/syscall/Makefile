# SPDX-License-Identifier: GPL-2.0

# Do not instrument the tracer itself.
ccflags-remove-y += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n

ccflags-y += -I$(objtree)/$(obj)

obj-y += abi_$(SRCARCH).o table.o specs.o symbols.o
obj-y += tracer.o capture.o decode.o print.o filter.o
obj-$(CONFIG_FTRACE_STARTUP_TEST) += selftest.o

# names-ABI.h comes from the __NR_ macros of one header, with these flags.
header-x86-64		:= asm/unistd_64.h
header-i386		:= asm/unistd_32.h
header-x32		:= asm/unistd_x32.h -D__X32_SYSCALL_BIT=0
header-native		:= asm/unistd.h
header-aarch32		:= asm/unistd32.h
header-rv32		:= asm/unistd.h -D__SYSCALL_COMPAT

abis-x86		:= x86-64 i386 x32
abis-arm		:= native
abis-arm64		:= native aarch32
abis-riscv		:= native rv32
names			:= $(abis-$(SRCARCH):%=names-%.h)

quiet_cmd_names = GEN     $@
      cmd_names = $(CONFIG_SHELL) $< $(header-$*) -- $(CPP) $(cpp_flags) $(KBUILD_CFLAGS) > $@

# if_changed_dep, for the headers that the preprocessor has read.
$(obj)/names-%.h: $(src)/names.sh FORCE
	$(call if_changed_dep,names)

$(obj)/abi_$(SRCARCH).o: $(addprefix $(obj)/,$(names))
targets += $(names)
