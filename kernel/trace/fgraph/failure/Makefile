# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += event.o repeats.o notes.o log.o items.o calls.o probes.o print.o
obj-y += tracer.o record.o
obj-$(CONFIG_SYSCALL_TRACER) += graph.o items_chain.o
obj-y += writeback.o
obj-$(CONFIG_FTRACE_STARTUP_TEST) += selftest.o
