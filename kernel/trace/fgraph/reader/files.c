// SPDX-License-Identifier: GPL-2.0
/* Which of this folder's files an instance has. */
#include "reader.h"

void trace_reader_create_files(struct trace_array *tr, struct dentry *dir)
{
	trace_create_file("task_pids", TRACE_MODE_WRITE, dir, tr, &trace_task_pids_fops);

	if (!(tr->flags & TRACE_ARRAY_FL_GLOBAL))
		trace_create_file("remove_on_close", TRACE_MODE_WRITE, dir, tr,
				  &trace_remove_on_close_fops);
	else if (IS_ENABLED(CONFIG_MODULES) && IS_ENABLED(CONFIG_KALLSYMS))
		trace_create_file("module_loads", TRACE_MODE_READ, dir, tr,
				  &trace_module_loads_fops);
}
