/* SPDX-License-Identifier: GPL-2.0 */
/*
 * blocked_tasks: what each blocked task waits for, and who has that. No tracer has to run.
 *
 *   file.c        the file, and the question that is written to it
 *   survey.c      which tasks are listed, and their rows
 *   task.c        looking at one task
 *   call.c        its system call and its stack, as text
 *   answer.c      the words and the holders of one wait
 *   openers.c     which processes have a pipe, a socket or a locked file open
 *   path.c        from an inode to a path
 *   memory.c      the survey's allocations, table and text
 *   io_max.c      the limit that holds a waiter's I/O back
 *
 * The kinds of wait are in locks.c, file_locks.c, futex.c, channels.c, sockets.c, processes.c,
 * storage.c, disk.c and servers.c. A kind is known from the task's &struct stall_note, or
 * else from its registers.
 *
 * A wait is examined in three stages, since the waiter can wake at any time and free what it
 * waited for:
 *
 *   1. Pinned. task_call_func() holds off the wake-up, so the waiter stays inside its note, and
 *      its own references keep the object alive. No lock can be taken. A kind's copy() runs here.
 *   2. In the same RCU read section. An inode, a dentry or a superblock that was alive in the
 *      first stage has not been freed. hang_find_path() runs here.
 *   3. Free to sleep. Only copies and counted references are used, and any other pointer is a
 *      key to be compared. A kind's tell() runs here.
 *
 * What the waiter does not keep alive is read with get_kernel_nofault(). No stage takes a
 * sleeping lock that is ever held across I/O, and none takes a page fault.
 */
#ifndef _FGRAPH_HANG_HANG_H
#define _FGRAPH_HANG_HANG_H

#include <linux/kallsyms.h>
#include <linux/rbtree.h>
#include <linux/stall_note.h>
#include <linux/trace_seq.h>
#include <linux/xarray.h>

#include "../decode/calls.h"
#include "../slow/sleeper.h"

/* The manual states these limits. */
#define HANG_MAX_HOLDERS	8
#define HANG_MAX_THREADS	16
#define HANG_MAX_PATH		256

#define HANG_MAX_STACK		32
#define HANG_NAME_SIZE		64

struct hang_survey;

enum hang_state {
	HANG_RUNNING,
	HANG_WAITING,		/* as its program asked */
	HANG_BLOCKED,
	HANG_STOPPED,
	HANG_FROZEN,
	HANG_EXITED,
};

/* What a system call can sleep for, if a signal could wake it */
enum hang_habit {
	HABIT_NONE,
	HABIT_READS,		/* its first argument */
	HABIT_WRITES,		/* likewise */
	HABIT_SPLICES,		/* from its first descriptor to its second */
	HABIT_POLLS,
	HABIT_PPOLLS,
	HABIT_FUTEX,
	HABIT_WAIT4,
	HABIT_WAITID,
	HABIT_FORKS,
};

/* What a key of the table is. Keys with different tags have nothing to do with each other. */
enum hang_tag {
	TAG_ASKED_THREAD,	/* a pid */
	TAG_ASKED_PROCESS,	/* a pid */
	TAG_TASK,		/* a pid that is to be listed */
	TAG_SYMBOL,		/* an address */
	TAG_DISK,		/* a dev_t */
	/* Who has something open */
	TAG_FILE_TABLE,		/* struct files_struct */
	TAG_FILE,		/* struct file, of an inode that has had a file lock */
	TAG_PIPE_READER,	/* struct pipe_inode_info */
	TAG_PIPE_WRITER,	/* likewise */
	TAG_SOCKET,		/* struct sock */
	TAG_FUSE_DAEMON,	/* struct fuse_conn */
};

/* The beginning of all that is in the table. An answer has its &struct hang_kind as its @tag. */
struct hang_entry {
	struct rb_node	node;
	unsigned long	tag;
	unsigned long	key;
};

/**
 * struct hang_store - where a file's data is. One member at most is set.
 * @device: its disk
 * @fuse: its connection to a FUSE daemon, as a key
 * @server: its NFS server
 */
struct hang_store {
	dev_t		device;
	const void	*fuse;
	char		server[HANG_NAME_SIZE];
};

/**
 * struct hang_wait - one task, as it was while it was pinned
 * @task: with a reference, and one to its stack
 * @state: what it was doing
 * @sleep_state: its &task_struct.__state
 * @in_iowait: likewise
 * @switches: its count of voluntary ones
 * @age: of the wait, in nanoseconds
 * @call: its system call, or NULL
 * @abi: of @call
 * @habit: of @call
 * @regs: the arguments of @call
 * @kind: of the wait, or NULL
 * @key: what is waited for. Waits of one @kind and @key share an answer, unless this is NULL.
 * @is_timed: a timeout can end the wait
 * @inode: to be turned into &hang_survey.path; it is valid only in the first two stages
 * @dentry: likewise
 * @sb: likewise, for its mount point
 * @file: a reference to the file that the wait is about, or NULL
 * @store: of the file that the wait is about
 * @lock: for a lock in the kernel
 * @lock.owner: the task that it names, which may be gone
 * @lock.has_readers: readers have it
 * @lock.role: words for it that the path will follow, or NULL
 * @lock.is_frozen: it is a filesystem's, and that has been frozen
 * @range: for a file lock: the request's
 * @range.owner: its owner
 * @range.start: its first byte
 * @range.end: its last byte
 * @range.is_flock: it is from flock()
 * @range.is_exclusive: it is a write lock
 * @page: for a page
 * @page.is_uptodate: it has been read
 * @page.is_swap: it is in the swap cache
 * @rpc: for a remote procedure call
 * @rpc.program: "nfs" or the like
 * @rpc.procedure: "GETATTR" or the like
 * @rpc.is_connected: its transport is
 * @futex: for a futex
 * @futex.pid: of its holder, in the waiter's namespace
 * @futex.words: for what the futex is part of
 * @other: for the rest: a key that leads to the holder
 */
struct hang_wait {
	struct task_struct	*task;
	enum hang_state		state;
	unsigned int		sleep_state;
	bool			in_iowait;
	unsigned long		switches;
	u64			age;

	const struct syscall	*call;
	unsigned int		abi;
	enum hang_habit		habit;
	unsigned long		regs[SYSCALL_NR_ARGS];

	const struct hang_kind	*kind;
	const void		*key;
	bool			is_timed;
	struct inode		*inode;
	struct dentry		*dentry;
	struct super_block	*sb;
	struct file		*file;
	struct hang_store	store;
	union {
		struct {
			struct task_struct	*owner;
			bool			has_readers;
			const char		*role;
			bool			is_frozen;
		} lock;
		struct {
			const void		*owner;
			loff_t			start, end;
			bool			is_flock;
			bool			is_exclusive;
		} range;
		struct {
			bool			is_uptodate;
			bool			is_swap;
		} page;
		struct {
			char			program[16];
			char			procedure[24];
			bool			is_connected;
		} rpc;
		struct {
			pid_t			pid;
			const char		*words;
		} futex;
		const void			*other;
	};
};

/**
 * struct hang_kind - one kind of wait
 * @name: one word, for programs
 * @copy: in the first stage, fills in the wait from a note's object; optional
 * @tell: in the third, fills in the survey's answer. If it says nothing, the wait is unknown.
 * @is_asked_for: such a wait is how a program is idle
 */
struct hang_kind {
	const char	*name;
	void		(*copy)(struct hang_wait *wait, void *object);
	void		(*tell)(struct hang_survey *survey, struct hang_wait *wait);
	bool		is_asked_for;
};

/**
 * struct hang_answer - what is being said of one wait
 * @what: it is for: "the inode lock of /f"
 * @resource: the same for all waits that end at one disk or server; can be empty
 * @link: what @holders are to @what: "held by"
 * @unknown: why there are no @holders, or NULL
 * @way_out: what else than @threads can end the wait, or NULL
 * @holders: the first few tasks or processes
 * @holders.pid: of each
 * @holders.name: of each
 * @nr_holders: how many there are in all
 * @threads: the pids of those that could end the wait
 * @nr_threads: entries in @threads
 */
struct hang_answer {
	struct trace_seq	what;
	char			resource[2 * HANG_NAME_SIZE];
	const char		*link;
	const char		*unknown;
	const char		*way_out;
	struct {
		pid_t		pid;
		char		name[TASK_COMM_LEN];
	}			holders[HANG_MAX_HOLDERS];
	unsigned int		nr_holders;
	pid_t			threads[HANG_MAX_THREADS];
	unsigned int		nr_threads;
};

/**
 * struct hang_survey - one opening of the file
 * @lock: between its reads and writes
 * @work: a kernel thread does the survey. Only one of those can borrow a task's memory, and
 *	its fput() leaves the closing of a file, which could hang, to another.
 * @reader: the task that waits for @work, and is left out
 * @min_age: younger waits are left out
 * @has_threads: the question names some
 * @has_processes: likewise
 * @cgroups: those that it names
 * @table: of &struct hang_entry
 * @pages: that hang_alloc() gives out, the newest first
 * @used: bytes of the newest
 * @text: the pages of the file's text
 * @size: of that text
 * @position: how much of it has been read
 * @is_done: @work has run
 * @is_cut: an allocation has failed
 * @knows_openers: the table has them
 * @tasks: those that are to be listed
 * @nr_answers: so far
 * @nr_detailed: tasks that have been given a stack and arguments
 * @nr_idle: tasks that were asked about, and of whose waits nothing is known
 * @wait: of the task at hand
 * @answer: for that
 * @path: of what that waits for, in @path_buffer; or NULL
 * @stack: its return addresses, the innermost first
 * @depth: entries in @stack
 * @rows: its text
 * @copies: of its arguments
 * @path_buffer: for d_path()
 * @symbol: for kallsyms_lookup()
 */
struct hang_survey {
	struct mutex		lock;	/* for all the rest */
	struct work_struct	work;
	struct task_struct	*reader;

	u64			min_age;
	bool			has_threads;
	bool			has_processes;
	struct list_head	cgroups;

	struct rb_root		table;
	struct list_head	pages;
	size_t			used;
	struct xarray		text;
	size_t			size;
	size_t			position;
	bool			is_done;
	bool			is_cut;

	bool			knows_openers;
	struct list_head	tasks;
	unsigned int		nr_answers;
	unsigned int		nr_detailed;
	unsigned int		nr_idle;

	struct hang_wait	wait;
	struct hang_answer	answer;
	const char		*path;
	unsigned long		stack[HANG_MAX_STACK];
	unsigned int		depth;
	struct trace_seq	rows;
	struct syscall_data	copies;
	char			path_buffer[PATH_MAX];
	char			symbol[KSYM_NAME_LEN];
};

/* An element of &hang_survey.cgroups, with a reference */
struct hang_cgroup {
	struct list_head	list;
	struct cgroup		*cgroup;
};

#define hang_say(survey, ...)	trace_seq_printf(&(survey)->answer.what, __VA_ARGS__)

/* survey.c */
void hang_survey_work(struct work_struct *work);

/* memory.c */
bool hang_has_room(struct hang_survey *survey, size_t size);
bool hang_make_room(struct hang_survey *survey, size_t size);
void *hang_alloc(struct hang_survey *survey, size_t size);
void *hang_add(struct hang_survey *survey, unsigned long tag, unsigned long key, size_t size);
void *hang_find(struct hang_survey *survey, unsigned long tag, unsigned long key);
void *hang_find_next(struct hang_entry *entry);
void hang_append(struct hang_survey *survey, struct trace_seq *s);
void hang_free_memory(struct hang_survey *survey);

/* task.c */
void hang_habits_init(void);
void hang_look_at(struct hang_survey *survey, struct task_struct *task);
void hang_derive_kind(struct hang_survey *survey, struct hang_wait *wait, bool wants_idle);
bool hang_read_user(struct hang_wait *wait, void *to, unsigned long from, size_t size);
struct file *hang_get_file(struct hang_wait *wait, unsigned int nth);

/* call.c */
const char *hang_symbol(struct hang_survey *survey, unsigned long address);
void hang_take_stack(struct hang_survey *survey, struct hang_wait *wait);
void hang_put_stack(struct hang_survey *survey, struct trace_seq *s);
void hang_put_call(struct hang_survey *survey, struct trace_seq *s, bool with_args);

/* answer.c */
void hang_put_text(struct trace_seq *s, const char *text);
void hang_say_text(struct hang_survey *survey, const char *text);
void hang_say_path(struct hang_survey *survey, const char *before, const char *otherwise);
void hang_add_task(struct hang_survey *survey, struct task_struct *task);
void hang_add_process(struct hang_survey *survey, struct task_struct *task);
void hang_put_answer(struct hang_survey *survey, struct trace_seq *s);

/* openers.c */
void hang_add_openers(struct hang_survey *survey, enum hang_tag tag, const void *key);

/* path.c */
void hang_copy_inode(struct hang_wait *wait, struct inode *inode);
void hang_find_path(struct hang_survey *survey, struct hang_wait *wait);
void hang_find_file_path(struct hang_survey *survey, struct file *file);

/* locks.c */
extern const struct hang_kind hang_mutex, hang_rwsem, hang_rt_mutex, hang_percpu_writer;
extern const struct hang_kind hang_percpu_readers, hang_lookup;

/* file_locks.c */
extern const struct hang_kind hang_file_lock, hang_lease;

/* futex.c */
void hang_derive_futex(struct hang_survey *survey, struct hang_wait *wait);

/* channels.c */
void hang_derive_channel(struct hang_wait *wait, bool wants_idle);

/* sockets.c */
extern const struct hang_kind hang_unix_peer;
const void *hang_unix_socket_of(struct file *file);
bool hang_derive_socket(struct hang_wait *wait, struct file *file, bool writes);

/* processes.c */
extern const struct hang_kind hang_child, hang_vfork, hang_stopped, hang_frozen, hang_work;
struct work_struct *hang_work_of(struct task_struct *task, work_func_t *function);

/* storage.c */
extern const struct hang_kind hang_page_lock, hang_page_writeback, hang_file_io, hang_disk_io;
extern const struct hang_kind hang_buffer, hang_disk_queue, hang_dirty_pages, hang_flusher;
extern const struct hang_kind hang_commit, hang_handles, hang_other;

/* disk.c */
#ifdef CONFIG_BLOCK
bool hang_disk_is_stalled(struct hang_survey *survey, dev_t device);
void hang_say_disk(struct hang_survey *survey, dev_t device);
#else
static inline bool hang_disk_is_stalled(struct hang_survey *survey, dev_t device)
{
	return false;
}

static inline void hang_say_disk(struct hang_survey *survey, dev_t device)
{
}
#endif

/* io_max.c */
void hang_put_io_max(struct hang_survey *survey, struct trace_seq *s);

/* servers.c */
extern const struct hang_kind hang_fuse, hang_rpc;
const void *hang_fuse_served_by(struct file *file);
void hang_copy_server(struct hang_store *store, struct super_block *sb);
void hang_say_server(struct hang_survey *survey, const struct hang_store *store);

#endif /* _FGRAPH_HANG_HANG_H */
