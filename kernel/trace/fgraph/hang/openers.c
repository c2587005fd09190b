// SPDX-License-Identifier: GPL-2.0
/*
 * Who has something open. A file does not know, so the first question reads every table of
 * descriptors, and keeps the few kinds of file that a task can wait for.
 */
#include <linux/fdtable.h>
#include <linux/pid_namespace.h>
#include <linux/pipe_fs_i.h>

#include "hang.h"

/* How many descriptors are read under one hold of a table's lock */
#define BATCH		256

/* A pipe that is open for both reading and writing, and has a file lock */
#define MAX_PER_FILE	3

struct opener {
	struct hang_entry	entry;
	pid_t			process;
};

#define ROOM_PER_FILE	(MAX_PER_FILE * ALIGN(sizeof(struct opener), sizeof(u64)))

/* One batch of one process's descriptors, from @first on */
struct batch {
	struct hang_survey	*survey;
	pid_t			process;
	unsigned int		first;
};

/* The caller has made room. */
static void add_opener(const struct batch *batch, enum hang_tag tag, const void *key)
{
	struct opener *opener;

	if (!key)
		return;

	opener = hang_add(batch->survey, tag, (unsigned long)key, sizeof(*opener));
	opener->process = batch->process;
}

/* For iterate_fd(), whose lock keeps @file open. Returns one more than the next batch's first. */
static int add_file(const void *data, struct file *file, unsigned int fd)
{
	const struct batch *batch = data;
	struct pipe_inode_info *pipe;

	if (fd - batch->first >= BATCH || !hang_has_room(batch->survey, ROOM_PER_FILE))
		return fd + 1;
	if (file->f_mode & FMODE_PATH)
		return 0;

	if (READ_ONCE(file_inode(file)->i_flctx))
		add_opener(batch, TAG_FILE, file);

	pipe = get_pipe_info(file, false);
	if (pipe && (file->f_mode & FMODE_READ))
		add_opener(batch, TAG_PIPE_READER, pipe);
	if (pipe && (file->f_mode & FMODE_WRITE))
		add_opener(batch, TAG_PIPE_WRITER, pipe);
	if (IS_ENABLED(CONFIG_NET))
		add_opener(batch, TAG_SOCKET, hang_unix_socket_of(file));
	add_opener(batch, TAG_FUSE_DAEMON, hang_fuse_served_by(file));
	return 0;
}

static bool has_read_table(struct hang_survey *survey, struct task_struct *task, const void *table)
{
	struct opener *opener = hang_find(survey, TAG_FILE_TABLE, (unsigned long)table);

	while (opener && opener->process != task->tgid)
		opener = hang_find_next(&opener->entry);
	return opener;
}

static void read_table(struct hang_survey *survey, struct task_struct *task)
{
	struct batch batch = { .survey = survey, .process = task->tgid };
	const void *table = READ_ONCE(task->files);
	int next = 1;

	if (!table || (task->flags & PF_KTHREAD) || has_read_table(survey, task, table) ||
	    !hang_make_room(survey, ROOM_PER_FILE))
		return;

	add_opener(&batch, TAG_FILE_TABLE, table);
	while (next && hang_make_room(survey, ROOM_PER_FILE)) {
		batch.first = next - 1;
		/* This lock keeps the task from dropping its table. */
		task_lock(task);
		next = iterate_fd(task->files, batch.first, add_file, &batch);
		task_unlock(task);
		cond_resched();
	}
}

static void read_tables(struct hang_survey *survey)
{
	struct task_struct *task;
	int nr = 1;

	survey->knows_openers = true;
	while ((task = syscall_next_task(&nr))) {
		read_table(survey, task);
		put_task_struct(task);
		cond_resched();
	}
}

/* The processes that have @key open become holders. It is never dereferenced. May sleep. */
void hang_add_openers(struct hang_survey *survey, enum hang_tag tag, const void *key)
{
	struct task_struct *task;
	struct opener *opener;
	pid_t last = 0;

	if (!survey->knows_openers)
		read_tables(survey);
	if (survey->is_cut)
		survey->answer.way_out = "a holder that there was no memory to find";

	rcu_read_lock();
	for (opener = hang_find(survey, tag, (unsigned long)key); opener;
	     opener = hang_find_next(&opener->entry)) {
		task = opener->process == last ? NULL :
		       find_task_by_pid_ns(opener->process, &init_pid_ns);
		if (task)
			hang_add_process(survey, task);
		last = opener->process;
	}
	rcu_read_unlock();
}
