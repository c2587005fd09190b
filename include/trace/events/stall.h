/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tracepoints for finding what holds a task up. They have no events in tracefs.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM stall

#if !defined(_TRACE_STALL_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_STALL_H

#include <linux/tracepoint.h>

struct pt_regs;
struct task_struct;

/* A page fault has not waited for anything yet. It can come here more than once. */
DECLARE_TRACE(stall_fault,
	      TP_PROTO(unsigned long address, struct pt_regs *regs),
	      TP_ARGS(address, regs));

/* A hard interrupt of any kind begins or ends. preempt_count() includes it both times. */
DECLARE_TRACE(stall_hardirq,
	      TP_PROTO(bool begins),
	      TP_ARGS(begins));

/* Whether CFS bandwidth control keeps a queued task from running. Under its rq lock. */
DECLARE_TRACE(stall_throttle,
	      TP_PROTO(struct task_struct *task, bool throttled),
	      TP_ARGS(task, throttled));

/* A request for a file lock has to wait. @pid is the holder's, if it is above zero. */
DECLARE_TRACE(stall_file_lock,
	      TP_PROTO(pid_t pid),
	      TP_ARGS(pid));

#endif /* _TRACE_STALL_H */

#include <trace/define_trace.h>
