# SPDX-License-Identifier: GPL-2.0
# Included by ../Makefile.

objects += model/calls.o
objects += model/chain.o
objects += model/functions.o
objects += model/metadata.o
objects += model/pages.o
