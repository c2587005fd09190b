# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += files.o remove.o task_pids.o
ifdef CONFIG_KALLSYMS
obj-$(CONFIG_MODULES) += module_loads.o
endif
