# SPDX-License-Identifier: GPL-2.0
# Included by ../Makefile.

objects += dat/input.o
objects += dat/notes.o
objects += dat/read.o
objects += dat/write.o
