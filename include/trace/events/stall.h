/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tracepoints for finding what holds a task up. They have no events in tracefs.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM stall

#if !defined(_TRACE_STALL_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_STALL_H

#include <linux/fgraph_compat.h>
#include <linux/tracepoint.h>

struct bio;
struct bio_list;
struct cgroup_subsys_state;
struct mem_cgroup;
struct pt_regs;
struct request_queue;
struct socket;
struct task_struct;

/* A page fault has not waited for anything yet. It can come here more than once. */
DECLARE_BARE_TRACE(stall_fault,
		   TP_PROTO(unsigned long address, struct pt_regs *regs),
		   TP_ARGS(address, regs));

/* handle_mm_fault() is about to return. If @retries, the architecture calls it again. */
DECLARE_BARE_TRACE(stall_fault_end,
		   TP_PROTO(struct pt_regs *regs, bool retries),
		   TP_ARGS(regs, retries));

/* A system call that <linux/syscall_watch.h> has timed returns @result. Most leave this out. */
DECLARE_BARE_TRACE(stall_call_end,
		   TP_PROTO(long result),
		   TP_ARGS(result));

/* The current task has done the work of TIF_NOTIFY_RESUME, and returns to its program. */
DECLARE_BARE_TRACE(stall_resume,
		   TP_PROTO(struct pt_regs *regs),
		   TP_ARGS(regs));

/* The current task is about to sleep, and holds no spinlock. */
DECLARE_BARE_TRACE(stall_sleep,
		   TP_PROTO(struct task_struct *task),
		   TP_ARGS(task));

/* The current task's execve() is about to discard the memory that its arguments are in. */
DECLARE_BARE_TRACE(stall_exec,
		   TP_PROTO(struct task_struct *task),
		   TP_ARGS(task));

/* A hard interrupt of any kind begins or ends. preempt_count() includes it both times. */
DECLARE_BARE_TRACE(stall_hardirq,
		   TP_PROTO(bool begins),
		   TP_ARGS(begins));

/*
 * CFS bandwidth control keeps a queued task from running, since @css has used up @quota
 * nanoseconds of each @period; or with a NULL @css it does not. Under the task's rq lock.
 */
DECLARE_BARE_TRACE(stall_throttle,
		   TP_PROTO(struct task_struct *task, struct cgroup_subsys_state *css, u64 quota,
			    u64 period),
		   TP_ARGS(task, css, quota, period));

/* @bio has to queue for the limits that @css has in its direction. Under its queue_lock. */
DECLARE_BARE_TRACE(stall_io_max,
		   TP_PROTO(struct bio *bio, struct cgroup_subsys_state *css, u64 bps, u32 iops),
		   TP_ARGS(bio, css, bps, iops));

/* These have queued for long enough, and are about to be submitted. */
DECLARE_BARE_TRACE(stall_io_max_end,
		   TP_PROTO(struct bio_list *bios),
		   TP_ARGS(bios));

/* Until stall_limit_end, I/O of @css waits for a sibling that has missed its @target, in ns. */
DECLARE_BARE_TRACE(stall_io_latency,
		   TP_PROTO(struct cgroup_subsys_state *css, struct request_queue *queue,
			    u64 target),
		   TP_ARGS(css, queue, target));

/*
 * The current task reclaims, since @memcg is above memory.high. Or it @sleeps until
 * stall_limit_end, since @memcg or an ancestor is still above that or memory.swap.high.
 */
DECLARE_BARE_TRACE(stall_memory_high,
		   TP_PROTO(struct mem_cgroup *memcg, bool sleeps),
		   TP_ARGS(memcg, sleeps));

DECLARE_BARE_TRACE(stall_limit_end,
		   TP_PROTO(struct task_struct *task),
		   TP_ARGS(task));

/* A request has to wait for a file lock that @pid once took. @owner is the lock's fl_owner_t. */
DECLARE_BARE_TRACE(stall_file_lock,
		   TP_PROTO(pid_t pid, const void *owner),
		   TP_ARGS(pid, owner));

/* Something has been sent on @sock, or else received. It is not called for TCP. */
DECLARE_BARE_TRACE(stall_socket,
		   TP_PROTO(struct socket *sock, bool sends),
		   TP_ARGS(sock, sends));

#endif /* _TRACE_STALL_H */

#include <trace/define_trace.h>
