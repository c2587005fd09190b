// SPDX-License-Identifier: GPL-2.0
/*
 * module_loads: the functions of each module that is loaded while the file is open.
 *
 * A module can come and go between two looks at /proc/kallsyms, and the next one
 * takes its addresses. The text is queued before any of the module's code runs.
 */
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/trace_clock.h>

#include "reader.h"

#define MAX_QUEUED_SIZE	SZ_16M

struct load_text {
	struct list_head	link;
	size_t			size;
	char			bytes[];
};

/**
 * struct load_reader - an open file
 * @notifier: for modules
 * @lock: for the rest
 * @texts: oldest first
 * @queued: their size
 * @offset: how much of the first has been read
 * @lost: has room for the line that says that a load was lost. It is in @texts at most once.
 */
struct load_reader {
	struct notifier_block	notifier;
	struct mutex		lock;	/* the fields below */
	struct list_head	texts;
	size_t			queued;
	loff_t			offset;
	struct load_text	*lost;
};

#define LOST_SIZE	sizeof("lost 18446744073709551615\n")

/* Like snprintf(), this returns the length that the whole text has. */
static size_t print_load(char *bytes, size_t size, struct module *mod, u64 now)
{
	/* The module is not running yet, so nothing replaces these. */
	const struct mod_kallsyms *symbols = rcu_dereference_protected(mod->kallsyms, true);
	const Elf_Sym *symbol;
	size_t length, used;
	unsigned int i;

	length = snprintf(bytes, size, "load %llu %lx %x %lx %x %s\n", now,
			  module_text_base(mod), module_text_size(mod),
			  module_init_text_base(mod), module_init_text_size(mod), mod->name);

	for (i = 0; i < symbols->num_symtab; i++) {
		symbol = &symbols->symtab[i];
		if (ELF_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF)
			continue;

		used = min(length, size);
		length += snprintf(bytes + used, size - used, "%lx t %s\t[%s]\n",
				   kallsyms_symbol_value(symbol),
				   symbols->strtab + symbol->st_name, mod->name);
	}
	return length;
}

static void queue_load(struct load_reader *reader, struct module *mod, u64 now)
{
	size_t size = print_load(NULL, 0, mod, now);
	struct load_text *text = NULL;

	if (reader->queued + size <= MAX_QUEUED_SIZE)
		text = kvmalloc(struct_size(text, bytes, size + 1), GFP_KERNEL);

	if (text) {
		text->size = print_load(text->bytes, size + 1, mod, now);
	} else {
		text = reader->lost;
		text->size = scnprintf(text->bytes, LOST_SIZE, "lost %llu\n", now);
	}
	list_add_tail(&text->link, &reader->texts);
	reader->queued += text->size;
}

static int notify_load(struct notifier_block *notifier, unsigned long state, void *mod)
{
	struct load_reader *reader = container_of(notifier, struct load_reader, notifier);

	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;

	mutex_lock(&reader->lock);
	/* Until it has been read, the line of a loss stands for all later loads too. */
	if (list_empty(&reader->lost->link))
		queue_load(reader, mod, trace_clock_local());
	mutex_unlock(&reader->lock);
	return NOTIFY_OK;
}

static void drop_text(struct load_reader *reader, struct load_text *text)
{
	list_del_init(&text->link);
	reader->queued -= text->size;
	reader->offset = 0;
	if (text != reader->lost)
		kvfree(text);
}

/* Never waits: the end of the file is the end of a load's text, and more can follow. */
static ssize_t loads_read(struct file *file, char __user *ubuf, size_t count, loff_t *ppos)
{
	struct load_reader *reader = file->private_data;
	struct load_text *text;
	ssize_t ret = 0;

	mutex_lock(&reader->lock);
	text = list_first_entry_or_null(&reader->texts, struct load_text, link);
	if (text) {
		ret = simple_read_from_buffer(ubuf, count, &reader->offset, text->bytes,
					      text->size);
		if (reader->offset == text->size)
			drop_text(reader, text);
	}
	mutex_unlock(&reader->lock);
	return ret;
}

static int loads_open(struct inode *inode, struct file *file)
{
	int ret = tracing_check_open_get_tr(NULL);
	struct load_reader *reader;

	if (ret)
		return ret;
	if (!kallsyms_show_value(file->f_cred))
		return -EPERM;

	reader = kzalloc(sizeof(*reader), GFP_KERNEL);
	if (!reader)
		return -ENOMEM;

	reader->lost = kmalloc(struct_size(reader->lost, bytes, LOST_SIZE), GFP_KERNEL);
	if (!reader->lost) {
		kfree(reader);
		return -ENOMEM;
	}

	INIT_LIST_HEAD(&reader->lost->link);
	INIT_LIST_HEAD(&reader->texts);
	mutex_init(&reader->lock);
	reader->notifier.notifier_call = notify_load;
	register_module_notifier(&reader->notifier);
	file->private_data = reader;
	return stream_open(inode, file);
}

static int loads_release(struct inode *inode, struct file *file)
{
	struct load_reader *reader = file->private_data;
	struct load_text *text, *next;

	unregister_module_notifier(&reader->notifier);
	list_for_each_entry_safe(text, next, &reader->texts, link)
		drop_text(reader, text);
	kfree(reader->lost);
	kfree(reader);
	return 0;
}

const struct file_operations trace_module_loads_fops = {
	.open		= loads_open,
	.read		= loads_read,
	.release	= loads_release,
};
