# SPDX-License-Identifier: GPL-2.0

include $(srctree)/kernel/trace/fgraph/Makefile.notrace

obj-y += control.o record.o record_tree.o latency.o detail.o
obj-$(CONFIG_FUNCTION_GRAPH_ERRORS) += record_errors.o
obj-$(CONFIG_ERROR_SITES) += record_checks.o
obj-$(CONFIG_FUNCTION_GRAPH_COMPACT) += record_compact.o text_compact.o
obj-y += text.o text_value.o
