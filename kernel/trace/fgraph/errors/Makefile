# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += chain.o track.o

obj-$(CONFIG_ERROR_SITES) += site_table.o site_listener.o site_trail.o site_cause.o
obj-$(CONFIG_ERROR_SITES) += site_stack.o site_field.o
obj-$(CONFIG_ERROR_SITES) += site_$(SRCARCH).o trampoline_$(SRCARCH).o
