// SPDX-License-Identifier: GPL-2.0
/*
 * An instance's settings for the slow tracer, which exist whether or not that
 * tracer runs.
 */
#include "slow.h"

static trace_create_files_t create_slow_files __ro_after_init;

static struct tracer_opt slow_opts[] = {
	{ .name = "slow-light", .bit = SLOW_OPT_LIGHT },
	{ .name = "slow-waits", .bit = SLOW_OPT_WAITS },
	{ }
};

/* @slow is zeroed. */
void trace_slow_init(struct trace_slow *slow)
{
	slow->flags.opts = slow_opts;
}

/* Like trace_syscall_register_files(). */
void __init trace_slow_register_files(trace_create_files_t create)
{
	create_slow_files = create;
}

void trace_slow_create_files(struct trace_array *tr, struct dentry *dir)
{
	if (create_slow_files)
		create_slow_files(tr, dir);
}
