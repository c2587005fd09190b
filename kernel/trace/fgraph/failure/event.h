/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One failure, one event.
 *
 *   finders                                       consumers
 *   calls.c: a call returns an errno  \           /  record.c: a record in an instance
 *   probes.c: netlink, completions     > event.c <
 *   other folders: deaths, drops      /     |     \  ../history/: a table that is left on
 *                                       repeats.c
 *
 * A finder fills in a struct failure with what it has at hand, and reports it. A repeat is
 * only counted. For any other, each consumer that wants it has the event put into words, and only
 * then are the sites looked up, the arguments decoded and the explainers asked.
 *
 * This header is what finders and explainers need. consumer.h has the other side.
 */
#ifndef _FGRAPH_FAILURE_EVENT_H
#define _FGRAPH_FAILURE_EVENT_H

#include <linux/failure_note.h>
#include <linux/hash.h>
#include <linux/list.h>
#include <linux/trace_failure.h>

struct cgroup;
struct error_cause;
struct trace_seq;

/* The longest title or fact, with its label; and the longest label */
#define FAILURE_MAX_FACT	480
#define FAILURE_MAX_LABEL	7

/* The label of the fact that says what a call was made on */
#define FAILURE_LABEL_FILE	"file"

/**
 * struct failure_call - a system call
 * @start: when it began, or 0 if that is not known
 * @calls: how many the task has begun, with this one; or 0
 * @nr: its number
 * @abi: how it was made
 * @index: in syscall_table
 */
struct failure_call {
	u64		start;
	u32		calls;
	int		nr;
	unsigned int	abi;
	unsigned int	index;
};

/**
 * struct failure - what its finder knows of a failure. Whatever is not known is zero.
 * @call: the call to show. An event that is no call uses only its @nr.
 * @kind: how the error arrived
 * @error: negative
 * @flags: for the record
 * @args: the call's registers
 * @peer: stands for the second argument, which is an address of @args[2] bytes
 * @is_foreign: it is not the current task's, and the next three say whose it is
 * @pid: in the first namespace; 0 if it is no task's, and only consumers of all tasks get it
 * @comm: the name to show if @pid has gone
 * @cgroup: the cgroup to show if @pid has gone; valid while the event is reported
 * @field: where the error was kept
 * @decided_here: the current context may have passed the site that decided it
 * @decided_as: the errno that the sites have seen, if that is not @error
 * @key: failures with one key are of one kind, and past a burst only counted. If it is 0,
 *	one is made of the process, the call, the error and the sites.
 * @variant: within a kind, failures with one variant are the same, and all but the first are
 *	only counted. It is made of the arguments if there are any.
 * @cause_key: what kind of cause it has, in any process. When the history is full, it gives up
 *	failures whose cause is common. The call, the error and the checks are added to this.
 * @id: set on the way, for a consumer that folds: stands for the kind and the variant
 * @subject: likewise: a hash of what the arguments point to, or else the @variant
 * @message: for %FAILURE_ITEM_MESSAGE
 * @request: for %FAILURE_ITEM_REQUEST
 * @describe: adds more items with failure_add_title() and the like. It is called for each
 *	consumer that writes a record, with interrupts perhaps off.
 */
struct failure {
	struct failure_call	call;
	enum failure_kind	kind;
	int			error;
	unsigned int		flags;
	const unsigned long	*args;
	const void		*peer;
	bool			is_foreign;
	pid_t			pid;
	const char		*comm;
	struct cgroup		*cgroup;
	const void		*field;
	bool			decided_here;
	int			decided_as;
	u64			key;
	u64			variant;
	u64			cause_key;
	u64			id;
	u64			subject;
	const char		*message;
	const char		*request;
	void			(*describe)(const struct failure *failure, struct trace_seq *items);
};

/* Adds @value to a key. Every key has to end with this product, since its top bits are its hash. */
static __always_inline u64 failure_mix(u64 key, u64 value)
{
	return (rol64(key, 31) ^ value) * GOLDEN_RATIO_64;
}

/**
 * struct failure_finder - a source of failures or of facts, which is on while anybody listens
 * @start: registers its probes and allocates its tables; it may sleep, and fail
 * @stop: undoes that, and returns when none of its probes is running
 * @flush: closes the tallies that a CPU has open, with interrupts off; optional. It runs on that
 *	CPU unless that is offline.
 * @node: private
 */
struct failure_finder {
	int			(*start)(void);
	void			(*stop)(void);
	void			(*flush)(int cpu);
	struct list_head	node;
};

/**
 * struct failure_tally - lets a finder count the repeats of a failure by itself
 * @key: the failure's, once it has been reported
 * @id: likewise
 * @takers: private
 * @began: private
 * @began_jiffies: private
 */
struct failure_tally {
	u64		key;
	u64		id;
	unsigned long	takers;
	u64		began;
	unsigned long	began_jiffies;
};

/**
 * struct failure_explainer - adds facts to the failures that get a record, with failure_note()
 * @explain: is called in the task that failed, for a %FAILURE_CALL or a %FAILURE_NETLINK.
 *	@cause is NULL if no check is known. It must not sleep: preemption is on, but not where
 *	the tracepoints stand in for the hooks. netlink's caller may hold mutexes. It must never
 *	wait for a lock that a stalled task could hold.
 * @errors: the errnos, positive, that it is called for; a 0 ends them. If this is NULL, it is
 *	called for any errno, but only if the task has a clue.
 * @node: private
 */
struct failure_explainer {
	void			(*explain)(const struct failure *failure,
					   const struct error_cause *cause);
	const u16		*errors;
	struct list_head	node;
};

/* Whether @error, which is negative, is in a list such as &failure_explainer.errors */
static inline bool errno_is_among(int error, const u16 *errors)
{
	while (*errors && *errors != -error)
		errors++;
	return *errors;
}

/* event.c. Register from a core_initcall(); the history can start right after those. */
void failure_add_finder(struct failure_finder *finder);
void failure_add_explainer(struct failure_explainer *explainer);
void failure_report(struct failure *failure);
bool failure_current_call(struct failure_call *call);

/* notes.c */
bool failure_is_noted(int error, const char *label, const char *words);
void failure_withdraw_note(int error, const char *label);

/* repeats.c */
bool failure_count_flood(u64 key);
bool failure_open_tally(struct failure_tally *tally);
void failure_close_tally(const struct failure_tally *tally, u64 count, unsigned long last);

/* items.c, for &failure.describe. What does not fit is left out. */
__printf(2, 3) void failure_add_title(struct trace_seq *items, const char *format, ...);
__printf(3, 4) void failure_add_fact(struct trace_seq *items, const char *label,
				     const char *format, ...);
void failure_add_item(struct trace_seq *items, enum failure_item_type type, const void *bytes,
		      size_t size);
size_t failure_cgroup_path(struct cgroup *cgroup, char *path, size_t size);

#endif /* _FGRAPH_FAILURE_EVENT_H */
