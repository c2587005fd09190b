/* SPDX-License-Identifier: GPL-2.0 */
/*
 * fgraph trace: a front end to the kernel's syscall tracer.
 *
 *   trace.c         the options, and the loop that reads the lines
 *   trace_setup.c   the instance
 */
#ifndef FGRAPH_CMDS_TRACE_H
#define FGRAPH_CMDS_TRACE_H

#include "../live/live.h"

/* The kernel's limit for syscall_user_buf_size */
#define MAX_STRING_LIMIT	1024

/**
 * struct trace_request - what the kernel is asked to record
 * @calls: words for set_syscall_filter
 * @string_limit: -s
 * @failed_only: -Z
 * @fd_paths: -y
 * @counts_only: -c, which needs no arguments and no checks
 */
struct trace_request {
	struct strings	calls;
	u64		string_limit;
	bool		failed_only;
	bool		fd_paths;
	bool		counts_only;
};

/* trace_setup.c */
void trace_request_calls(struct trace_request *request, const char *expression);
struct instance *trace_set_up(const struct trace_request *request);

#endif /* FGRAPH_CMDS_TRACE_H */
