# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += tracer.o probes.o tasks.o call.o sleep.o sched.o account.o rival.o causes.o limits.o
obj-y += waits.o mutex.o peer.o args.o path.o sample.o sleeper.o dump.o record.o print.o
