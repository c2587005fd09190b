// SPDX-License-Identifier: GPL-2.0
/*
 * The life of an instance's settings for the syscall tracer, which exist whether
 * or not that tracer runs.
 */
#include "syscall.h"

static trace_create_files_t create_syscall_files __ro_after_init;

static struct tracer_opt syscall_opts[] = {
	{ .name = "syscall-raw", .bit = SYSCALL_OPT_RAW },
	{ .name = "syscall-fd-path", .bit = SYSCALL_OPT_FD_PATH },
	{ .name = "syscall-errors", .bit = SYSCALL_OPT_ERRORS },
	{ .name = "syscall-origin", .bit = SYSCALL_OPT_ORIGIN },
	{ .name = "syscall-outputs", .bit = SYSCALL_OPT_OUTPUTS },
#ifdef CONFIG_ERROR_SITES
	{ .name = "syscall-checks", .bit = SYSCALL_OPT_CHECKS },
	{ .name = "syscall-check-text", .bit = SYSCALL_OPT_CHECK_TEXT },
#endif
	{ }
};

/* @syscall is zeroed. */
void trace_syscall_init(struct trace_syscall *syscall)
{
	syscall->buf_size = 32;
	syscall->flags.opts = syscall_opts;
	syscall->gops.name = "syscall";
}

/* The tracer empties its filter when it stops, but that can fail for lack of memory. */
void trace_syscall_free(struct trace_syscall *syscall)
{
	ftrace_free_filter(&syscall->gops.ops);
}

/*
 * The files list system calls, which only the tracer knows, so it supplies the
 * function that creates them. It must do so before tracefs is populated, at
 * fs_initcall(), or the top level would lack them.
 */
void __init trace_syscall_register_files(trace_create_files_t create)
{
	create_syscall_files = create;
}

void trace_syscall_create_files(struct trace_array *tr, struct dentry *dir)
{
	if (create_syscall_files)
		create_syscall_files(tr, dir);
}
