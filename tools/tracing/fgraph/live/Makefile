# SPDX-License-Identifier: GPL-2.0
# Included by ../Makefile.

objects += live/btf.o
objects += live/cgroup.o
objects += live/hang.o
objects += live/history.o
objects += live/instance.o
objects += live/lines.o
objects += live/netlink.o
objects += live/modules.o
objects += live/pids.o
objects += live/reader.o
objects += live/source.o
objects += live/systemd.o
objects += live/target.o
