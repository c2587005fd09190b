# SPDX-License-Identifier: GPL-2.0
# Included by ../Makefile.

objects += model/arguments.o
objects += model/calls.o
objects += model/causes.o
objects += model/chain.o
objects += model/clock.o
objects += model/compact.o
objects += model/complaint.o
objects += model/context.o
objects += model/failure.o
objects += model/findings.o
objects += model/functions.o
objects += model/judge.o
objects += model/loads.o
objects += model/lookahead.o
objects += model/metadata.o
objects += model/pages.o
objects += model/parameters.o
objects += model/routine.o
objects += model/sleeps.o
objects += model/stall.o
objects += model/stall_paths.o
objects += model/syscall_line.o
