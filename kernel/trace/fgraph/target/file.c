// SPDX-License-Identifier: GPL-2.0
/*
 * The file set_trace_tasks. A line is a cgroup's path or a list of pids, as the
 * writer's namespaces have them. Each write is taken whole or not at all.
 */
#include <linux/cgroup.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/tracefs.h>

#include "../tracefs/file.h"
#include "../tracefs/word.h"
#include "target.h"

#define MAX_WRITE_SIZE	SZ_64K

/*
 * What has become of an open file's O_TRUNC. The old setting stays until a new
 * one is accepted, or the file is closed without a refusal.
 */
enum truncation { TRUNCATE_NONE, TRUNCATE_PENDING, TRUNCATE_REFUSED };

static enum truncation get_truncation(struct file *file)
{
	struct seq_file *m = file->private_data;

	return (unsigned long)m->private;
}

static void set_truncation(struct file *file, enum truncation state)
{
	struct seq_file *m = file->private_data;

	m->private = (void *)(unsigned long)state;
}

/* Write to @path where the writer's cgroup namespace begins. Returns its length, or an error. */
static int get_cgroup_root(char *path)
{
#ifdef CONFIG_CGROUPS
	int length = cgroup_path(current->nsproxy->cgroup_ns->root_cset->dfl_cgrp, path, PATH_MAX);

	return length == 1 ? 0 : length;
#else
	return -ENOENT;
#endif
}

/* Make @path the form of @line that a target_set has. */
static bool normalize_path(char *path, const char *line)
{
	int end = get_cgroup_root(path), length;

	if (end < 0 || end >= PATH_MAX)
		return false;

	for (path[end] = '\0'; *line; line += length) {
		line += strspn(line, "/");
		length = strcspn(line, "/");
		/* This skips "" and ".". */
		if (!strncmp(line, ".", length))
			continue;
		if (!strncmp(line, "..", length) || end + 1 + length >= PATH_MAX)
			return false;
		end += sprintf(path + end, "/%.*s", length, line);
	}
	return true;
}

static enum trace_refusal add_cgroup(struct target_set *set, const char *line)
{
	char *path;

	if (!IS_ENABLED(CONFIG_CGROUPS))
		return TRACE_REFUSAL_NO_CGROUPS;
	if (set->nr_cgroups == TARGET_MAX_CGROUPS)
		return TRACE_REFUSAL_MANY_CGROUPS;

	path = kmalloc(PATH_MAX, GFP_KERNEL);
	if (!path)
		return TRACE_REFUSAL_NO_MEMORY;

	set->cgroups[set->nr_cgroups++] = path;
	return normalize_path(path, line) ? TRACE_ACCEPTED : TRACE_REFUSAL_CGROUP;
}

static enum trace_refusal add_process(struct target_set *set, const char *word)
{
	struct task_struct *task;
	pid_t pid;

	if (kstrtoint(word, 10, &pid) || pid < 0)
		return TRACE_REFUSAL_TARGET;

	rcu_read_lock();
	task = find_task_by_vpid(pid);
	if (task)
		__set_bit(task->tgid, set->processes);
	rcu_read_unlock();
	return task ? TRACE_ACCEPTED : TRACE_REFUSAL_NO_PROCESS;
}

/* Sets @last to the last path or word that was looked at, if there is one. */
static enum trace_refusal parse_line(struct target_set *set, char *line, const char **last)
{
	enum trace_refusal why = TRACE_ACCEPTED;
	char *word;

	if (*line == '/') {
		*last = line;
		return add_cgroup(set, line);
	}

	*strchrnul(line, '#') = '\0';
	while (!why && (word = strsep(&line, ", \t\r"))) {
		if (*word) {
			*last = word;
			why = add_process(set, word);
		}
	}
	return why;
}

static enum trace_refusal apply_text(struct file *file, char *text, const char **last)
{
	enum trace_refusal why = TRACE_ACCEPTED;
	struct target_set *set;
	char *line;

	set = kzalloc(sizeof(*set), GFP_KERNEL);
	if (!set)
		return TRACE_REFUSAL_NO_MEMORY;

	set->processes = kvcalloc(BITS_TO_LONGS(PID_MAX_LIMIT), sizeof(long), GFP_KERNEL);
	if (!set->processes)
		why = TRACE_REFUSAL_NO_MEMORY;

	while (!why && (line = strsep(&text, "\n")))
		why = parse_line(set, strim(line), last);

	if (!why && *last) {
		why = trace_target_add(trace_file_instance(file), set, get_truncation(file));
		if (!why)
			set_truncation(file, TRUNCATE_NONE);
	}
	target_set_free(set);
	kfree(set);
	return why;
}

static int refuse(struct file *file, const char *word, enum trace_refusal why)
{
	if (get_truncation(file))
		set_truncation(file, TRUNCATE_REFUSED);
	trace_refuse_word(trace_file_instance(file), file, word ?: "", why);

	switch (why) {
	case TRACE_REFUSAL_NO_MEMORY:
		return -ENOMEM;
	case TRACE_REFUSAL_NO_PROCESS:
		return -ESRCH;
	case TRACE_REFUSAL_HAS_PIDS:
		return -EBUSY;
	default:
		return -EINVAL;
	}
}

static ssize_t tasks_write(struct file *file, const char __user *ubuf, size_t count, loff_t *ppos)
{
	const char *last = NULL;
	enum trace_refusal why;
	ssize_t ret;
	char *text;

	if (get_truncation(file) == TRUNCATE_REFUSED)
		return -EINVAL;
	if (count > MAX_WRITE_SIZE)
		return refuse(file, NULL, TRACE_REFUSAL_LONG_LIST);

	text = memdup_user_nul(ubuf, count);
	if (IS_ERR(text))
		return refuse(file, NULL, PTR_ERR(text) == -ENOMEM ? TRACE_REFUSAL_NO_MEMORY :
								     TRACE_REFUSAL_BAD_WORD);

	/* A NUL may end the text, but must not hide a part of it. */
	if (strlen(text) + 1 < count)
		why = TRACE_REFUSAL_TARGET;
	else
		why = apply_text(file, text + str_has_prefix(text, BYTE_ORDER_MARK), &last);

	ret = why ? refuse(file, last, why) : (ssize_t)count;
	kfree(text);
	return ret;
}

static int tasks_show(struct seq_file *m, void *unused)
{
	trace_target_show(m, file_inode(m->file)->i_private);
	return 0;
}

static int tasks_open(struct inode *inode, struct file *file)
{
	bool truncates = (file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC);
	int ret = trace_file_open(inode, file, tasks_show);

	if (!ret)
		set_truncation(file, truncates ? TRUNCATE_PENDING : TRUNCATE_NONE);
	return ret;
}

static int tasks_release(struct inode *inode, struct file *file)
{
	if (get_truncation(file) == TRUNCATE_PENDING)
		trace_target_clear(inode->i_private);
	return trace_file_release(inode, file);
}

static const struct file_operations tasks_fops = {
	.open		= tasks_open,
	.read		= seq_read,
	.write		= tasks_write,
	.llseek		= tracing_lseek,
	.release	= tasks_release,
};

void trace_target_create_file(struct trace_array *tr, struct dentry *dir)
{
	trace_create_file("set_trace_tasks", TRACE_MODE_WRITE, dir, tr, &tasks_fops);
}
