# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

# Mounts, the dentry cache, sysfs and key quotas have no public interface that never sleeps.
ccflags-y += -I$(srctree)

obj-y += clue.o search.o service.o
obj-y += limits.o rlimits.o settings.o settings_table.o
obj-y += capability.o permission.o programs.o
obj-y += mounts.o hidden.o holder_file.o holder_mount.o
obj-$(CONFIG_MODULES) += modules.o
obj-$(CONFIG_USER_NS) += ids.o
obj-$(CONFIG_BLOCK) += holder_disk.o io_error.o
obj-$(CONFIG_CGROUPS) += cgroup_policy.o cgroup_rules.o holder_cgroup.o
obj-$(CONFIG_NET) += holder_net.o routes.o
obj-$(CONFIG_SECCOMP_FILTER) += seccomp.o
obj-$(CONFIG_SECURITY) += lsm.o
obj-$(if $(CONFIG_FUSE_FS),y) += fuse.o

# These come last, so that they can leave out what the other explainers have said.
ifdef CONFIG_ERROR_SITES
obj-$(CONFIG_SYSCTL) += sysctl.o
endif
obj-y += file.o
