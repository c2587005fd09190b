# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

# Only the probes are there to be traced.
CFLAGS_probe.o = $(CC_FLAGS_FTRACE)

obj-$(CONFIG_FGRAPH_TEST) += fgraph_stress.o
fgraph_stress-y := probe.o checker.o churn.o
ifdef CONFIG_X86
fgraph_stress-y += step_x86.o
# Only then has <linux/nmi.h> the handlers.
fgraph_stress-$(CONFIG_HAVE_ACPI_APEI_NMI) += $(if $(CONFIG_X86_LOCAL_APIC),nmi_x86.o)
endif
