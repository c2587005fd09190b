// SPDX-License-Identifier: GPL-2.0
/*
 * Files of an instance that hold a single setting or a list of words.
 */
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "../../trace.h"
#include "file.h"
#include "word.h"

#define MAX_WORD_SIZE	63
#define MAX_LIST_SIZE	SZ_64K

static int open_in_instance(struct inode *inode, struct file *file,
			    int (*show)(struct seq_file *m, void *unused), void *data)
{
	int ret = tracing_check_open_get_tr(inode->i_private);

	if (ret)
		return ret;

	ret = single_open(file, show, data);
	if (ret)
		trace_array_put(inode->i_private);
	return ret;
}

int trace_file_open(struct inode *inode, struct file *file,
		    int (*show)(struct seq_file *m, void *unused))
{
	return open_in_instance(inode, file, show, inode->i_private);
}

int trace_file_release(struct inode *inode, struct file *file)
{
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

/**
 * struct trace_list - an open list
 * @ops: the setting's operations
 * @file: the open file
 * @lock: against writers that share the file
 * @written: bytes so far
 * @truncated: the file was opened with O_TRUNC
 * @refused: a word was refused, so nothing is stored
 * @parser: fills @word
 * @word: the word so far; it can span writes
 * @draft: what will be stored
 */
struct trace_list {
	const struct trace_list_ops	*ops;
	struct file			*file;
	struct mutex			lock;	/* the fields below */
	size_t				written;
	bool				truncated;
	bool				refused;
	struct trace_parser		parser;
	char				word[MAX_WORD_SIZE + 1];
	u64				draft[];
};

static struct trace_list *list_of(struct file *file)
{
	return ((struct seq_file *)file->private_data)->private;
}

static int list_show(struct seq_file *m, void *unused)
{
	struct trace_list *list = m->private;

	return list->ops->show(m, trace_file_instance(list->file));
}

int trace_list_open(struct inode *inode, struct file *file, const struct trace_list_ops *ops)
{
	struct trace_list *list = kzalloc(sizeof(*list) + ops->size, GFP_KERNEL);
	int ret;

	if (!list)
		return -ENOMEM;

	list->ops = ops;
	list->file = file;
	list->truncated = file->f_flags & O_TRUNC;
	list->parser = (struct trace_parser){ .buffer = list->word, .size = sizeof(list->word) };
	mutex_init(&list->lock);

	ret = open_in_instance(inode, file, list_show, list);
	if (ret)
		kfree(list);
	else if ((file->f_mode & FMODE_WRITE) && !list->truncated)
		ops->load(inode->i_private, list->draft);
	return ret;
}

static void list_refuse(struct trace_list *list, enum trace_refusal why)
{
	trace_refuse_word(trace_file_instance(list->file), list->file, list->word, why);
	list->refused = true;
}

static enum trace_refusal list_apply_word(struct trace_list *list, void *draft)
{
	bool remove = list->word[0] == '!';

	return list->ops->add(draft, list->word + remove, remove);
}

static void list_end_word(struct trace_list *list)
{
	enum trace_refusal why;

	if (!trace_parser_loaded(&list->parser) || list->refused)
		return;

	why = list_apply_word(list, list->draft);
	if (why)
		list_refuse(list, why);
	trace_parser_clear(&list->parser);
}

static void list_add_char(struct trace_list *list, char c)
{
	int ended = trace_word_add(&list->parser, c);

	if (++list->written > MAX_LIST_SIZE)
		list_refuse(list, TRACE_REFUSAL_LONG_LIST);
	else if (ended < 0)
		list_refuse(list, TRACE_REFUSAL_BAD_WORD);
	else if (ended)
		list_end_word(list);
}

ssize_t trace_list_write(struct file *file, const char __user *ubuf, size_t count, loff_t *ppos)
{
	struct trace_list *list = list_of(file);
	ssize_t ret = count;
	size_t i;
	char c;

	mutex_lock(&list->lock);
	for (i = 0; i < count && !list->refused; i++) {
		if (get_user(c, ubuf + i)) {
			list_refuse(list, TRACE_REFUSAL_BAD_WORD);
			ret = -EFAULT;
		} else {
			list_add_char(list, c);
		}
		cond_resched();
	}
	if (list->refused && ret >= 0)
		ret = -EINVAL;
	mutex_unlock(&list->lock);

	return ret;
}

/*
 * A last word with no separator after it is applied on release, whose result
 * user space never sees. So report a bad one here, where close() can fail.
 * Another descriptor may still add to the word, so it is tried on a copy of the
 * draft.
 */
int trace_list_flush(struct file *file, fl_owner_t owner)
{
	struct trace_list *list = list_of(file);
	void *draft = NULL;
	int ret = 0;

	mutex_lock(&list->lock);
	if (trace_parser_loaded(&list->parser) && !list->refused) {
		draft = kmemdup(list->draft, list->ops->size, GFP_KERNEL);
		if (!draft) {
			list_refuse(list, TRACE_REFUSAL_NO_MEMORY);
			ret = -ENOMEM;
		} else if (list_apply_word(list, draft)) {
			ret = -EINVAL;
		}
	}
	mutex_unlock(&list->lock);

	kfree(draft);
	return ret;
}

int trace_list_release(struct inode *inode, struct file *file)
{
	struct trace_list *list = list_of(file);

	list_end_word(list);
	if ((file->f_mode & FMODE_WRITE) && (list->truncated || list->written) && !list->refused &&
	    list->ops->store(inode->i_private, list->draft))
		list_refuse(list, TRACE_REFUSAL_NO_MEMORY);

	kfree(list);
	return trace_file_release(inode, file);
}
