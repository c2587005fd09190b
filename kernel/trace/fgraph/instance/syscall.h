/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an instance has for the syscall tracer.
 */
#ifndef _FGRAPH_INSTANCE_SYSCALL_H
#define _FGRAPH_INSTANCE_SYSCALL_H

#include <linux/fgraph.h>

#include "../../trace.h"
#include "../errors/sites.h"

#ifdef CONFIG_SYSCALL_TRACER

/* More than the numbers of all the ABIs of any architecture. */
#define SYSCALL_MAX_CALLS	2048

/* The tracer's options */
#define SYSCALL_OPT_RAW		BIT(0)
#define SYSCALL_OPT_FD_PATH	BIT(1)
#define SYSCALL_OPT_ERRORS	BIT(2)
#define SYSCALL_OPT_ORIGIN	BIT(3)
#define SYSCALL_OPT_CHECKS	BIT(4)
#define SYSCALL_OPT_CHECK_TEXT	BIT(5)
#define SYSCALL_OPT_OUTPUTS	BIT(6)

/**
 * struct syscall_set - the contents of set_syscall_filter
 * @chosen: false if it is empty, which means all
 * @calls: otherwise these, by their place in syscall_table
 */
struct syscall_set {
	bool	chosen;
	DECLARE_BITMAP(calls, SYSCALL_MAX_CALLS);
};

/**
 * struct trace_syscall - an instance's settings and state
 * @filter: changes under trace_types_lock
 * @buf_size: syscall_user_buf_size
 * @flags: the options
 * @data: room to collect a record in; NULL unless the tracer runs
 * @listening: @listener is registered
 * @listener: turns the error sites on, for syscall-checks
 * @gops: the tracer as a user of the graph core
 */
struct trace_syscall {
	struct syscall_set		filter;
	unsigned int			buf_size;
	struct tracer_flags		flags;
	struct syscall_data __percpu	*data;
	bool				listening;
	struct error_listener		listener;
	struct fgraph_ops		gops;
};

typedef void (*trace_create_files_t)(struct trace_array *tr, struct dentry *dir);

void trace_syscall_register_files(trace_create_files_t create);
void trace_syscall_init(struct trace_syscall *syscall);
void trace_syscall_free(struct trace_syscall *syscall);
void trace_syscall_create_files(struct trace_array *tr, struct dentry *dir);

#else /* !CONFIG_SYSCALL_TRACER */

struct trace_syscall { };

static inline void trace_syscall_init(struct trace_syscall *syscall) { }
static inline void trace_syscall_free(struct trace_syscall *syscall) { }
static inline void trace_syscall_create_files(struct trace_array *tr, struct dentry *dir) { }

#endif /* CONFIG_SYSCALL_TRACER */

#endif /* _FGRAPH_INSTANCE_SYSCALL_H */
