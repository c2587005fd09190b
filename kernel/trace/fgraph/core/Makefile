# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += call.o stack.o stack_memory.o unwind.o
obj-$(CONFIG_FUNCTION_GRAPH_GATE) += gate.o
obj-$(CONFIG_FUNCTION_GRAPH_COMPACT) += open_call.o
