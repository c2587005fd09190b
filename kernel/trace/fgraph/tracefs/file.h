/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Two kinds of file in an instance's directory, which hold a reference to the
 * instance while they are open: a single setting, and a list of words.
 */
#ifndef _FGRAPH_TRACEFS_FILE_H
#define _FGRAPH_TRACEFS_FILE_H

#include <linux/fs.h>
#include <linux/seq_file.h>

#include "refusal.h"

static inline struct trace_array *trace_file_instance(struct file *file)
{
	return file_inode(file)->i_private;
}

int trace_file_open(struct inode *inode, struct file *file,
		    int (*show)(struct seq_file *m, void *unused));
int trace_file_release(struct inode *inode, struct file *file);

/* NAME_fops, for a file that NAME_show() prints; it finds the instance in m->private. */
#define DEFINE_TRACE_FILE(name, writer)						\
static int name##_open(struct inode *inode, struct file *file)			\
{										\
	return trace_file_open(inode, file, name##_show);			\
}										\
										\
static const struct file_operations name##_fops = {				\
	.open		= name##_open,						\
	.read		= seq_read,						\
	.write		= writer,						\
	.llseek		= seq_lseek,						\
	.release	= trace_file_release,					\
}

/**
 * struct trace_list_ops - a setting that is written as a list of words
 * @size: of a draft of the setting; a zeroed one is the empty list
 * @show: prints the setting
 * @load: copies the setting into a draft, for ">>"
 * @add: applies a word, without its '!' if @remove, to a draft
 * @store: makes a draft the setting, when the file is closed and no word has
 *	been refused
 */
struct trace_list_ops {
	size_t			size;
	int			(*show)(struct seq_file *m, struct trace_array *tr);
	void			(*load)(struct trace_array *tr, void *draft);
	enum trace_refusal	(*add)(void *draft, const char *word, bool remove);
	int			(*store)(struct trace_array *tr, void *draft);
};

int trace_list_open(struct inode *inode, struct file *file, const struct trace_list_ops *ops);
ssize_t trace_list_write(struct file *file, const char __user *ubuf, size_t count, loff_t *ppos);
int trace_list_flush(struct file *file, fl_owner_t owner);
int trace_list_release(struct inode *inode, struct file *file);

/* NAME_fops, from NAME_show(), NAME_load(), NAME_add() and NAME_store(). */
#define DEFINE_TRACE_LIST(name, draft_type)					\
static const struct trace_list_ops name##_list = {				\
	sizeof(draft_type), name##_show, name##_load, name##_add, name##_store	\
};										\
										\
static int name##_open(struct inode *inode, struct file *file)			\
{										\
	return trace_list_open(inode, file, &name##_list);			\
}										\
										\
static const struct file_operations name##_fops = {				\
	.open		= name##_open,						\
	.read		= seq_read,						\
	.write		= trace_list_write,					\
	.llseek		= tracing_lseek,					\
	.flush		= trace_list_flush,					\
	.release	= trace_list_release,					\
}

#endif /* _FGRAPH_TRACEFS_FILE_H */
