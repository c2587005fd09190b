# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += refusal.o word.o
obj-$(CONFIG_DYNAMIC_FTRACE) += ftrace_refusal.o
obj-$(CONFIG_FUNCTION_GRAPH_TRACER) += escape.o file.o
