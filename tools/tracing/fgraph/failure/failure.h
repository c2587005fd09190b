/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A failure, from the failure tracer's record and from what its task did meanwhile.
 */
#ifndef FGRAPH_FAILURE_H
#define FGRAPH_FAILURE_H

#include "../model/chain.h"
#include "../../../../include/uapi/linux/trace_failure.h"

/* As the kernel's struct failure_check. All strings are printable, and only @values can be NULL. */
struct check {
	char			*file;
	char			*function;
	char			*text;
	char			*given;
	char			*callee;
	char			*values;
	unsigned int		line;
	enum failure_outcome	outcome;
};

/* Something that helps to act on a failure, such as "limit" and "RLIMIT_NOFILE = 9" */
struct fact {
	char	*label;
	char	*text;
};

/**
 * struct walk - where a path walk stopped
 * @path: the whole path, not made printable; NULL if there was no such walk
 * @start: of the component in @path
 * @length: of the component; 0 if it is not known, or the walk stopped before the first
 * @in_link: it stopped in the target of a symbolic link
 * @by_kernel: the path is none of the call's arguments
 */
struct walk {
	char	*path;
	size_t	start;
	size_t	length;
	bool	in_link;
	bool	by_kernel;
};

/* A system call has so many argument registers. */
#define NR_REGS	6

/**
 * struct failure - a record of the failure tracer, or an entry of the history
 * @references: how many holders it has; see failure_get() and failure_put()
 * @kind: a failure, or only a note
 * @flags: %FAILURE_LIGHT and the like
 * @pid: of the task; 0 for a packet that is no task's
 * @tgid: of its process; @pid if that is not known
 * @parent: the process's parent, or 0
 * @pids: the task's numbers in a container
 * @error: positive; 0 if there is none, as for a death
 * @status: of a death, the signal; of %FAILURE_NOTE_EXIT, the exit status
 * @killer: of a death
 * @calls: how many system calls the task had begun; 0 if that is not known
 * @count: how many failures the record stands for
 * @id: by which the kernel will report repeats of it, or 0
 * @socket: the inode number of the call's or the packet's socket, or 0
 * @start: of the call, by the trace's clock; all the times are in nanoseconds
 * @duration: 0 if it is not known
 * @time: of the record
 * @first_date: when it first happened, since the epoch
 * @date: when it last did
 * @exceeds_period: @count includes repeats outside the period that the user asked about
 * @comm: the task's name. This and the other texts are printable unless it says otherwise.
 * @cgroup: the task's, not made printable; or NULL
 * @name: the system call's
 * @regs: its arguments as numbers
 * @args: and as text
 * @call: the name and the arguments, as one text; or the title of what is no call
 * @title: what has happened, if it is no call; otherwise NULL
 * @latest: the arguments of the latest repeat that had other ones, or NULL
 * @paths: the paths among the arguments, not made printable
 * @request: which AIO or io_uring request failed, or NULL
 * @message: netlink's reason or what went to descriptor 2, not made printable; or NULL
 * @chain: from the system call's function down, or NULL
 * @checks: the first cause last
 * @nr_checks: entries in @checks
 * @facts: in the kernel's order
 * @nr_facts: entries in @facts
 * @walk: the path walk that failed with the same error
 * @logged: what the kernel said meanwhile
 * @tree: the text of all its calls, or NULL
 * @after: the dropped packet behind this call, or the failure behind this abort(); or NULL
 */
struct failure {
	unsigned int		references;
	enum failure_kind	kind;
	unsigned int		flags;
	int			pid;
	int			tgid;
	int			parent;
	struct task_pids	pids;
	int			error;
	int			status;
	enum failure_killer	killer;
	u32			calls;
	u64			count;
	u64			id;
	u64			socket;
	u64			start;
	u64			duration;
	u64			time;
	u64			first_date;
	u64			date;
	bool			exceeds_period;
	char			*comm;
	char			*cgroup;
	char			*name;
	u64			regs[NR_REGS];
	struct strings		args;
	char			*call;
	char			*title;
	char			*latest;
	struct strings		paths;
	char			*request;
	char			*message;
	struct link		*chain;
	struct check		*checks;
	size_t			nr_checks;
	struct fact		*facts;
	size_t			nr_facts;
	struct walk		walk;
	struct strings		logged;
	char			*tree;
	struct failure		*after;
};

/* failure.c */
struct failure *failure_new(enum failure_kind kind, int pid);
struct failure *failure_get(struct failure *failure);
void failure_put(struct failure *failure);
void failure_add_argument(struct failure *failure, const char *bytes, size_t size);
#define NETLINK_PREFIX	"netlink: "
void failure_add_logged(struct failure *failure, char *line);
char *netlink_words(const char *message);
void failure_complete(struct failure *failure);
bool failure_is_call(const struct failure *failure);
bool failure_is_note(const struct failure *failure);
bool failure_ends_pipeline(const struct failure *failure);
bool failure_is_of(const struct failure *failure, const char *names);
u32 failure_open_flags(const struct failure *failure);
bool walk_reached_end(const struct walk *walk);

/* items.c. These return NULL for a kind that only a later kernel has. */
struct failure *failure_read(struct trace *trace, const struct record *record);
struct failure *failure_read_entry(struct trace *trace, const struct failure_history_entry *entry);

/**
 * struct errno_choice - what -e has chosen. Zeroed, it is every error.
 * @words: as given, each with its own '!'
 * @starts_empty: the first word has no '!', so only the errors that are named are wanted
 * @named: an error has been asked for by its name or number
 * @refused: or has been left out by it
 */
struct errno_choice {
	struct strings	words;
	bool		starts_empty;
	bool		named[MAX_ERRNO + 1];
	bool		refused[MAX_ERRNO + 1];
};

/* errnos.c */
void errno_choice_add(struct errno_choice *choice, const char *list);
bool errno_is_wanted(const struct errno_choice *choice, int error);

/* arguments.c */
char *argument_text(const char *escaped);
char *argument_path(const char *escaped);
bool arguments_hold(const struct failure *failure, const char *path);

/* context.c */

/* The latest %FAILURE_NOTE_PATH of each task, which waits for its next failure */
struct context {
	struct failure	**walks;
};

void context_add_walk(struct context *context, struct failure *note);
void context_apply(struct context *context, struct failure *failure);
void context_free(struct context *context);

#endif /* FGRAPH_FAILURE_H */
