/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM fs_context

#if !defined(_TRACE_FS_CONTEXT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_FS_CONTEXT_H

#include <linux/ctype.h>
#include <linux/tracepoint.h>

/*
 * A message goes to the log of a filesystem context. @level is 'e', 'w' or 'i',
 * and @line ends with a newline. It can quote the program's own words, so
 * control characters become '?'.
 */
TRACE_EVENT(fs_context_log,

	TP_PROTO(char level, const char *line),

	TP_ARGS(level, line),

	TP_STRUCT__entry(
		__field(char, level)
		__string_len(msg, line, strlen(line) - 1)
	),

	TP_fast_assign(
		char *c = __get_str(msg);

		__entry->level = level;
		strscpy(c, line, __get_dynamic_array_len(msg));
		for (; *c; c++) {
			if (iscntrl(*c))
				*c = '?';
		}
	),

	TP_printk("%c %s", __entry->level, __get_str(msg))
);

#endif /* _TRACE_FS_CONTEXT_H */

#include <trace/define_trace.h>
