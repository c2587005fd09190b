/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The slow tracer: one record for each system call or page fault that takes
 * tracing_thresh or longer. <linux/trace_slow.h> has its layout. It hooks no function,
 * and gives no task any work. task.h has what it keeps for a task, and who may write that.
 *
 *   tracer.c   starting and stopping, and the files
 *   probes.c   the list of tracepoints
 *   tasks.c    the table of tasks, and their memory
 *   call.c     where a call begins and ends
 *   sleep.c    what is noted before a sleep, and kept after it
 *   sched.c    time off the CPU
 *   account.c  all of a process's time, and what is lost outside slow calls
 *   rival.c    who had the CPU meanwhile
 *   causes.c   locks, disks, interrupts, reclaim and compaction
 *   limits.c   the limits of cgroups
 *   waits.c    the sleeps that a program asks for
 *   mutex.c    those that are for a user's mutex
 *   peer.c     those that a peer never answers
 *   args.c     a call's arguments, as they were
 *   path.c     stack traces
 *   sample.c   the hot path of a call's time on the CPU
 *   dump.c     the calls that have not ended
 *   sleeper.c  looking at another task that sleeps, which blocked_tasks does too
 *   record.c   from accounts to records
 *   print.c    records to text, on reading
 */
#ifndef _FGRAPH_SLOW_SLOW_H
#define _FGRAPH_SLOW_SLOW_H

#include <linux/blk_types.h>
#include <linux/hrtimer.h>
#include <linux/mempool.h>
#include <linux/sched/clock.h>

#include "../decode/reserve.h"
#include "../entry/watch.h"
#include "task.h"

struct bio_list;
struct cgroup_subsys_state;
struct compact_control;
struct irqaction;
struct mem_cgroup;
struct request;
struct request_queue;
struct slow_limit_table;

/* The tracer's options */
#define SLOW_OPT_LIGHT		BIT(0)
#define SLOW_OPT_WAITS		BIT(1)
#define SLOW_OPT_ACCOUNTS	BIT(2)

/**
 * struct trace_slow - the tracer's part of an instance
 * @flags: the options
 * @run: NULL unless the tracer runs; changes under trace_types_lock
 */
struct trace_slow {
	struct tracer_flags	flags;
	struct slow_run		*run;
};

extern struct trace_part slow_instance_part;

static __always_inline struct trace_slow *trace_slow_of(struct trace_array *tr)
{
	return tr->common->parts[slow_instance_part.id];
}

/* Limits, which the manual states */
#define SLOW_DEFAULT_THRESH	NSEC_PER_MSEC
#define SLOW_MAX_TURNS		16
#define SLOW_MAX_STACK		64
#define SLOW_MAX_TEXT		1024

#define SLOW_HASH_BITS		13

/* The probes cannot wait for memory. What they fail to get is counted as dropped. */
#define SLOW_GFP		(GFP_NOWAIT | __GFP_NOWARN)

/**
 * struct slow_scratch - room to put a record together in, with preemption off
 * @text: the call and its arguments
 * @copies: of what the arguments point to
 * @call: the record's first part
 * @limits: its limits
 */
struct slow_scratch {
	struct trace_seq	text;
	struct syscall_data	copies;
	struct slow_call	call;
	struct slow_limit	limits[SLOW_MAX_LIMITS];
};

/* A stretch of time in which one task had a CPU */
struct slow_turn {
	u64			start;
	u64			end;
	struct slow_actor	task;
};

/**
 * struct slow_cpu - what a running tracer has for each CPU
 * @task: of the current task; NULL if it has none, or has not been looked up yet
 * @sampling: @sampler is running
 * @watching: it is, and will fire before a call that begins now can be slow
 * @timed_ends: how many calls have ended one by one since the timer last ran
 * @softirq: the vector that is being served
 * @hardirq: the name of the handler that is running, or NULL
 * @completed: the disk whose I/O this context has just completed, or empty
 * @scratch: for records
 * @switched: when the current task got the CPU, or 0
 * @nr_turns: how many have been put in @turns
 * @turns: a ring of the last few that were not short
 * @sampler: takes the samples
 * @sampler.timer: for that
 * @sampler.run: for the timer
 * @sampler.armed: when the timer was last started; while it rests, when @timed_ends was 0
 * @sampler.calls: the count of them that the current task had then
 * @stack: for unwinding, with interrupts off
 */
struct slow_cpu {
	struct slow_task	*task;
	bool			sampling;
	bool			watching;
	unsigned int		timed_ends;
	unsigned int		softirq;
	const char		*hardirq;
	char			completed[SLOW_NAME_SIZE];
	struct slow_scratch	*scratch;
	u64			switched;
	unsigned int		nr_turns;
	struct slow_turn	turns[SLOW_MAX_TURNS];
	struct {
		struct hrtimer	timer;
		struct slow_run	*run;
		u64		armed;
		u32		calls;
	}			sampler;
	unsigned long		stack[SLOW_MAX_STACK];
};

/* The calls of one number that only waited, and were not recorded */
struct slow_waits {
	atomic_long_t	count;
	atomic64_t	time;
};

/* The manual states this. */
#define SLOW_NR_QUESTIONS	512

/**
 * struct slow_run - the tracer in one instance, from its start to its stop
 * @tr: the instance
 * @cpus: each CPU's part
 * @tasks: a hash table, read under RCU. A task is taken out at its last switch.
 * @stopping: some probes may be gone already
 * @nr_probes: how many are attached
 * @waits: by place in syscall_table
 * @details: keeps some in reserve, since stalls come when memory is short
 * @limits: the limits of cgroups that have held somebody back
 * @dump_pass: how far a dump in parts has come
 * @dump_place: likewise
 * @lock: for changing @tasks, and for @processes and what is in it; nests in the rq locks
 * @processes: a hash table, which a dump walks under RCU
 * @questions: the sockets that have sent more than they have received; see peer.c
 */
struct slow_run {
	struct trace_array		*tr;
	struct slow_cpu __percpu	*cpus;
	struct hlist_head		*tasks;
	bool				stopping;
	unsigned int			nr_probes;
	struct slow_waits		*waits;
	mempool_t			*details;
	struct slow_limit_table		*limits;
	unsigned int			dump_pass;
	int				dump_place;
	raw_spinlock_t			lock ____cacheline_aligned_in_smp;
	struct hlist_head		*processes;
	u32				questions[SLOW_NR_QUESTIONS] ____cacheline_aligned_in_smp;
};

/* Memory for a task that is added under a lock of the scheduler's */
struct slow_spares {
	struct slow_task	*task;
	struct slow_process	*process;
};

/* What a call is known to sleep for, by its name */
enum slow_habit {
	SLOW_NEVER_WAITS,
	SLOW_FORKS,		/* for the child of a vfork() */
	SLOW_READS,		/* whenever a signal could wake it, unless it reads a file */
	/* The rest wait whenever a signal could wake them. */
	SLOW_WAITS,
	SLOW_REAPS,
	SLOW_FUTEX,
	SLOW_POLLS,
	SLOW_SELECTS,
	SLOW_RECEIVES,
};

enum slow_dump_kind {
	SLOW_DUMP_ALL,
	SLOW_DUMP_PART,
	SLOW_DUMP_NEW,
};

/* A call can move between CPUs, so this is the clock that keeps them close together. */
static __always_inline u64 slow_clock(void)
{
	return local_clock();
}

static __always_inline u64 slow_thresh(struct slow_run *run)
{
	return READ_ONCE(*run->tr->common->thresh) ?: SLOW_DEFAULT_THRESH;
}

static __always_inline bool slow_option(struct slow_run *run, u32 option)
{
	return READ_ONCE(trace_slow_of(run->tr)->flags.val) & option;
}

/* A time below this is no great part of a slow call. */
static inline u64 slow_short_time(struct slow_run *run)
{
	return slow_thresh(run) / 16;
}

/* A rival takes the CPU for a slice at a time, however long a call has to be to count as slow. */
static inline u64 slow_short_turn(struct slow_run *run)
{
	return min_t(u64, slow_short_time(run), NSEC_PER_MSEC / 2);
}

/* A call younger than this is unlikely to be slow, and gets no stack traces. */
static inline bool slow_is_young(struct slow_run *run, struct slow_task *task, u64 now)
{
	return slow_since(task->call.start, now) < slow_short_time(run);
}

/* trace_wants_current() knows only of the task that is running, and not during a switch. */
static inline bool slow_follows(struct slow_run *run, struct task_struct *owner)
{
	return syscall_task_is_traced(run->tr, owner);
}

/* Whether set_syscall_filter lets @call be recorded */
static inline bool slow_is_chosen(struct slow_run *run, const struct slow_open_call *call)
{
	const struct syscall_set *filter = &run->tr->common->calls.filter;

	return call->kind == SLOW_SYSCALL ? syscall_set_has(filter, call->index) :
					    !READ_ONCE(filter->chosen);
}

/* probes.c */
int slow_attach_probes(struct slow_run *run);
void slow_detach_probes(struct slow_run *run);

/* tasks.c */
bool slow_is_program(struct task_struct *owner);
int slow_alloc_tasks(struct slow_run *run);
void slow_free_tasks(struct slow_run *run);
struct slow_task *slow_find_task(struct slow_run *run, struct task_struct *owner);
bool slow_fill_spares(struct slow_spares *spares, gfp_t gfp);
void slow_free_spares(struct slow_spares *spares);
struct slow_task *slow_add_task(struct slow_run *run, struct task_struct *owner,
				struct slow_spares *spares, enum slow_part part);
struct slow_task *slow_adopt_current(struct slow_run *run);
void slow_remove_task(struct slow_run *run, struct slow_task *task);
void slow_reset_detail(struct slow_detail *detail);
struct slow_detail *slow_get_detail(struct slow_run *run, struct slow_task *task);
void slow_drop_detail(struct slow_run *run, struct slow_task *task);
void slow_on_sched_process_fork(void *data, struct task_struct *parent, struct task_struct *child);

/* Have the end of the next system call on this CPU reported, however quick it is. */
static __always_inline void slow_want_end(void)
{
	__this_cpu_write(syscall_watch_end_is_wanted, true);
}

/* The current task's, or NULL if it is not followed. Preemption is off, and no lock is held. */
static __always_inline struct slow_task *slow_current(struct slow_run *run)
{
	struct slow_task *task = __this_cpu_read(run->cpus->task);

	return likely(task) || !trace_wants_current(run->tr) ? task : slow_adopt_current(run);
}

/* call.c */
void slow_open_call(struct slow_task *task, enum slow_kind kind, u64 start);
void slow_name_call(struct slow_task *task, unsigned int abi, int nr);
bool slow_has_ended_unseen(const struct slow_task *task, struct task_struct *owner);
bool slow_is_in_call(struct slow_task *task);
struct slow_task *slow_current_call(struct slow_run *run);
bool slow_is_ending(struct task_struct *owner);
bool slow_judge_call(struct slow_run *run, struct slow_task *task, struct task_struct *owner);
void slow_end_call(struct slow_run *run, struct slow_task *task, struct task_struct *owner);
void slow_on_stall_call_end(void *data, long result);
void slow_on_stall_resume(void *data, struct pt_regs *regs);
void slow_on_stall_fault(void *data, unsigned long address, struct pt_regs *regs);
void slow_on_stall_fault_end(void *data, struct pt_regs *regs, bool retries);
void slow_on_signal_generate(void *data, int signal, struct kernel_siginfo *info,
			     struct task_struct *owner, int group, int result);

/* sleep.c */
void slow_reset_sleep(struct slow_sleep *sleep);
void slow_describe_sleep(struct slow_task *task, struct slow_sleep *sleep);
void slow_keep_sleep(struct slow_task *task, struct slow_detail *detail);
void slow_on_stall_sleep(void *data, struct task_struct *owner);

/* sched.c */
void slow_begin_sleep(struct slow_task *task, struct task_struct *owner, u64 now);
void slow_on_sched_switch(void *data, bool preempt, struct task_struct *prev,
			  struct task_struct *next, unsigned int prev_state);
void slow_on_sched_waking(void *data, struct task_struct *owner);
void slow_on_sched_wakeup(void *data, struct task_struct *owner);
void slow_set_throttled(struct slow_run *run, struct slow_task *task, bool throttled);

/* account.c */
void slow_pass_time(struct slow_run *run, struct slow_task *task, enum slow_part part, u64 now);
void slow_check_window(struct slow_run *run, struct slow_task *task, struct task_struct *owner);
void slow_settle_task(struct slow_run *run, struct slow_task *task, struct task_struct *owner,
		      u64 now);
void slow_on_sched_process_exit(PROCESS_EXIT_PARAMS(data, owner));
bool slow_settle_process(struct slow_run *run, struct slow_process *process);

/* rival.c */
void slow_end_turn(struct slow_run *run, struct slow_cpu *cpu, struct task_struct *prev, u64 now);
void slow_find_rival(struct slow_cpu *cpu, struct slow_rival *rival, u64 since);

/* causes.c */
void slow_find_holder(struct slow_run *run, struct slow_task *task, struct slow_sleep *sleep);
void slow_name_waker(struct slow_cpu *cpu, struct slow_actor *waker);
void slow_on_contention_begin(void *data, void *lock, unsigned int flags);
void slow_on_contention_end(void *data, void *lock, int result);
void slow_on_stall_file_lock(void *data, pid_t pid, const void *owner);
void slow_on_block_bio_queue(void *data, struct bio *bio);
void slow_on_block_bio_complete(void *data, struct request_queue *queue, struct bio *bio);
void slow_on_block_rq_complete(void *data, struct request *request, blk_status_t error,
			       unsigned int bytes);
void slow_on_stall_hardirq(void *data, bool begins);
void slow_on_irq_handler_entry(void *data, int irq, struct irqaction *action);
void slow_on_irq_handler_exit(void *data, int irq, struct irqaction *action, int result);
void slow_on_hrtimer_expire_entry(TIMER_EXPIRY_PARAMS(data));
void slow_on_softirq_entry(void *data, unsigned int vector);
void slow_on_softirq_exit(void *data, unsigned int vector);
void slow_on_reclaim_begin(RECLAIM_BEGIN_PARAMS(data));
void slow_on_reclaim_end(RECLAIM_END_PARAMS(data));
void slow_on_compaction_begin(void *data, struct compact_control *control, unsigned long first,
			      unsigned long last, bool sync);
void slow_on_compaction_end(void *data, struct compact_control *control, unsigned long first,
			    unsigned long last, bool sync, int status);

/* limits.c */
int slow_alloc_limits(struct slow_run *run);
bool slow_copy_limit(struct slow_run *run, u32 serial, struct slow_limit *to);
u64 slow_time_held(struct slow_run *run, struct slow_task *task, u64 from, u64 to);
void slow_blame_limit(struct slow_run *run, struct slow_task *task, struct task_struct *owner,
		      u64 from, u64 to);
void slow_on_stall_throttle(void *data, struct task_struct *owner, struct cgroup_subsys_state *css,
			    u64 quota, u64 period);
void slow_on_stall_io_max(void *data, struct bio *bio, struct cgroup_subsys_state *css, u64 bps,
			  u32 iops);
void slow_on_stall_io_max_end(void *data, struct bio_list *bios);
void slow_on_stall_io_latency(void *data, struct cgroup_subsys_state *css,
			      struct request_queue *queue, u64 target);
void slow_on_stall_memory_high(void *data, struct mem_cgroup *memcg, bool sleeps);
void slow_on_stall_limit_end(void *data, struct task_struct *owner);

/* waits.c */
void slow_waits_init(void);
enum slow_habit slow_habit_of(const struct slow_open_call *call);
bool slow_asked_to_wait(struct slow_task *task, struct task_struct *owner);
void slow_count_wait(struct slow_run *run, struct slow_task *task);
void slow_show_waits(struct slow_run *run, struct seq_file *m);

/* mutex.c */
bool slow_is_mutex_wait(struct task_struct *owner, unsigned int abi, pid_t *holder);
void slow_watch_holder(struct slow_run *run, pid_t pid);
void slow_note_holding(struct slow_task *task, enum slow_part part, u64 from, u64 to);
void slow_hand_over(struct slow_task *waker, struct slow_task *task, struct slow_sleep *sleep);

/* peer.c */
struct socket;
void slow_on_stall_socket(void *data, struct socket *sock, bool sends);
void slow_note_selected(struct slow_task *task);
u32 slow_find_silent_peer(struct slow_run *run, struct slow_task *task, char *peer);

/* args.c */
struct file *slow_peek_file(struct task_struct *owner, unsigned int fd);
void slow_save_args(struct slow_run *run, struct slow_task *task);
void slow_put_args(struct slow_run *run, struct slow_scratch *scratch,
		   const struct slow_task *task, struct task_struct *owner);
void slow_on_stall_exec(void *data, struct task_struct *owner);

/* path.c */
unsigned int slow_drop_entry_code(unsigned long *stack, unsigned int count);
void slow_path_of(struct slow_run *run, struct slow_path *path, struct task_struct *owner);
void slow_path_from(struct slow_run *run, struct slow_path *path, unsigned long return_address);

/* sample.c */
void slow_init_sampler(struct slow_run *run, struct slow_cpu *cpu);
void slow_start_sampler(struct slow_run *run);
void slow_watch_next_calls(struct slow_run *run);
void slow_hot_path(const struct slow_hot *hot, struct slow_call *call);

/* The current task is in a call, or is about to go on with one. */
static __always_inline void slow_keep_sampling(struct slow_run *run)
{
	if (!slow_option(run, SLOW_OPT_LIGHT) && !__this_cpu_read(run->cpus->sampling))
		slow_start_sampler(run);
}

/* dump.c */
int slow_dump(struct slow_run *run, enum slow_dump_kind kind);

/* record.c */
void slow_record(struct slow_run *run, const struct slow_task *task, struct task_struct *owner,
		 const char *peer);
void slow_record_window(struct slow_run *run, const struct slow_task *task,
			struct task_struct *owner);
void slow_record_process(struct slow_run *run, const struct slow_process *process);

/* print.c */
int slow_print_init(void);

#endif /* _FGRAPH_SLOW_SLOW_H */
