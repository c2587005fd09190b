# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += tracer.o probes.o tasks.o call.o sched.o rival.o causes.o waits.o path.o
obj-y += sample.o dump.o record.o print.o
