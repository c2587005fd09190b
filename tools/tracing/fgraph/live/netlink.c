// SPDX-License-Identifier: GPL-2.0
/*
 * The trace event with netlink's words. It also has the warnings of requests that succeed.
 */
#include <event-parse.h>

#include "live.h"

#define EVENT	"events/netlink/netlink_extack/"

static struct tep_event *event;

/* A kernel without networking has no such event. */
void netlink_messages_enable(struct instance *instance, struct trace *trace)
{
	char *text = instance_read(instance, EVENT "format");
	struct tep_handle *tep = tep_alloc();

	if (!tep)
		die("out of memory");
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_long_size(tep, trace->long_size);
	tep_set_file_bigendian(tep, trace->big_endian);
	tep_set_local_bigendian(tep, trace->big_endian);

	if (*text && !tep_parse_format(tep, &event, text, strlen(text), "netlink"))
		instance_set(instance, EVENT "enable", "1");
	free(text);
}

/* The text of @record, not made printable and for the caller to free; NULL if it is no message. */
char *netlink_message_read(const struct record *record)
{
	struct tep_record raw = { .data = (void *)record->data, .size = record->size };
	int size = 0;
	char *text;

	if (!event || event->id != (int)record->type)
		return NULL;

	text = tep_get_field_raw(NULL, event, "msg", &raw, &size, 0);
	return format("%.*s", text ? size : 0, text ?: "");
}
