# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += instance.o files.o follow.o
obj-$(CONFIG_FUNCTION_GRAPH_ERRORS) += errors.o
obj-$(CONFIG_SYSCALL_TRACER) += syscall.o
obj-$(CONFIG_FAILURE_TRACER) += failure.o
obj-$(CONFIG_SLOW_TRACER) += slow.o
