# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

ccflags-y += -I$(objtree)/$(obj)

obj-y += rules.o table.o user_strings.o

sources := arch/$(SRCARCH) block crypto drivers fs include init io_uring ipc kernel lib mm net
sources += samples security sound virt

quiet_cmd_user_strings = GEN     $@
      cmd_user_strings = $(PERL) $< $(addprefix $(srctree)/,$(sources)) > $@

# The search takes seconds, so it is repeated only for a new version of the kernel.
$(obj)/user_string_list.h: $(src)/user_strings.pl $(srctree)/Makefile FORCE
	$(call if_changed,user_strings)

$(obj)/user_strings.o: $(obj)/user_string_list.h
targets += user_string_list.h
