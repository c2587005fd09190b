// SPDX-License-Identifier: GPL-2.0
/*
 * What the kernel says during a system call: its log, and the reasons of netlink and of mounts.
 *
 * Each line waits in a slot of the ring of notes. A call keeps its first few lines, since the
 * cause comes before its consequences; but a warning takes the place of a line that only informs.
 */
#include <linux/kern_levels.h>
#include <linux/netlink.h>
#include <trace/events/fs_context.h>
#include <trace/events/netlink.h>

#include "../decode/capture.h"
#include "internal.h"

#define NETLINK_PREFIX	"netlink: "

/* Returns whether the current call can keep one more line. */
static bool make_room(struct syscall_watch *watch, bool is_mild)
{
	unsigned int n;

	if (watch->nr_lines < SYSCALL_WATCH_LINES)
		return true;

	watch->lines_left_out += watch->lines_left_out < U8_MAX;
	if (is_mild || !watch->mild_lines)
		return false;

	n = __ffs(watch->mild_lines);
	memmove(watch->lines + n, watch->lines + n + 1,
		(--watch->nr_lines - n) * sizeof(*watch->lines));
	watch->mild_lines = watch->mild_lines >> (n + 1) << n;
	return true;
}

static bool is_own_line(const struct note_slot *slot)
{
	return slot && slot->task == current && slot->type == NOTE_LINE;
}

static void append_text(struct note_slot *slot, const char *text, size_t length)
{
	length = min(length, sizeof(slot->bytes) - slot->size);
	memcpy(slot->bytes + slot->size, text, length);
	slot->size += length;
}

static void add_line(struct failure_cpu *cpu, bool is_mild, const char *prefix, const char *text,
		     size_t length)
{
	struct syscall_watch *watch = &current->syscall_watch;
	struct note_slot *slot;

	watch->keeps_last_line = make_room(watch, is_mild);
	if (!watch->keeps_last_line)
		return;

	slot = note_begin(cpu, 0, NOTE_LINE);
	slot->size = 0;
	append_text(slot, prefix, strlen(prefix));
	append_text(slot, text, length);
	raw_write_seqcount_end(&slot->seq);

	watch->mild_lines |= is_mild << watch->nr_lines;
	watch->lines[watch->nr_lines++] = note_number(cpu, slot);
}

static void continue_line(struct failure_cpu *cpu, const char *text, size_t length)
{
	const struct syscall_watch *watch = &current->syscall_watch;
	struct note_slot *slot;
	u32 number;

	if (!watch->keeps_last_line || !watch->nr_lines)
		return;

	/* Only its own CPU may write to a slot. */
	number = watch->lines[watch->nr_lines - 1];
	slot = &cpu->notes[number % NR_NOTES];
	if (number != note_number(cpu, slot) || !is_own_line(slot)) {
		add_line(cpu, watch->mild_lines & BIT(watch->nr_lines - 1), "", text, length);
		return;
	}

	raw_write_seqcount_begin(&slot->seq);
	append_text(slot, text, length);
	raw_write_seqcount_end(&slot->seq);
}

/* Interrupts are off here, or one that preempt_count() does not show yet could log in between. */
static void keep(int level, const char *prefix, const char *text, size_t length)
{
	struct failure_cpu *cpu;
	unsigned long irqs;
	unsigned int guard;

	if (!in_task() || !current_is_program() || !length)
		return;

	guard = tracer_hide_calls();
	local_irq_save(irqs);
	cpu = raw_cpu_read(failure_cpus);
	if (cpu && level == FAILURE_LOG_CONTINUED)
		continue_line(cpu, text, length);
	else if (cpu)
		add_line(cpu, level > LOGLEVEL_WARNING, prefix, text, length);
	local_irq_restore(irqs);
	tracer_show_calls(guard);
}

/**
 * failure_logged - printk() has stored a message of the kernel's
 * @level: its LOGLEVEL_*, or %FAILURE_LOG_CONTINUED if it is added to the one before
 * @text: without the level or a line's end
 * @length: of @text
 *
 * Context: Any. Outside a task it does nothing.
 */
void failure_logged(int level, const char *text, size_t length)
{
	keep(level, "", text, length);
}

/* The kernel's callers of netlink's code give it no place for a reason, but it is traced. */
static void netlink_extack(void *data, const char *message)
{
	keep(LOGLEVEL_ERR, NETLINK_PREFIX, message, strlen(message));
}

static void fs_context_log(void *data, char level, const char *line)
{
	keep(level == 'i' ? LOGLEVEL_INFO : LOGLEVEL_ERR, "", line, strlen(line) - 1);
}

static int start_listening(void)
{
	int ret = register_trace_fs_context_log(fs_context_log, NULL);

	if (ret || !IS_ENABLED(CONFIG_NET))
		return ret;

	ret = register_trace_netlink_extack(netlink_extack, NULL);
	if (ret)
		unregister_trace_fs_context_log(fs_context_log, NULL);
	return ret;
}

static void stop_listening(void)
{
	if (IS_ENABLED(CONFIG_NET))
		unregister_trace_netlink_extack(netlink_extack, NULL);
	unregister_trace_fs_context_log(fs_context_log, NULL);
}

struct failure_finder failure_log_finder = { .start = start_listening, .stop = stop_listening };

/* Copies a line into @capture. Returns false if the ring has come round to its slot. */
static bool fetch_line(struct capture *capture, u32 number)
{
	struct note_slot *slot = note_slot_of(number);
	unsigned int seq;

	if (!slot)
		return false;

	seq = raw_seqcount_begin(&slot->seq);
	if (!is_own_line(slot))
		return false;

	capture->data->size = 0;
	capture->data->limit = sizeof(capture->data->bytes);
	add_bytes(capture, 0, slot->bytes,
		  min_t(size_t, READ_ONCE(slot->size), sizeof(slot->bytes)));
	return !read_seqcount_retry(&slot->seq, seq);
}

/* A request's own reason is its message. Any other is that of another request in the call. */
static bool is_for_other_request(const struct failure *failure, const struct syscall_item *line)
{
	return failure->kind == FAILURE_NETLINK && line->size >= strlen(NETLINK_PREFIX) &&
	       !memcmp(line->bytes, NETLINK_PREFIX, strlen(NETLINK_PREFIX));
}

static bool was_given_secret(struct syscall_data *copies, const struct failure *failure)
{
	if (!failure->args)
		return false;

	syscall_capture(copies, &syscall_abis[failure->call.abi],
			&syscall_table[failure->call.index], failure->args, 0, CAPTURE_NO_SECRETS);
	return syscall_has_masked(copies);
}

/* The kernel quotes a value that it does not understand, with no name that would mark a secret. */
static int length_before_quote(const struct syscall_item *line)
{
	int length = 0;

	while (length < line->size && !strchr("\"'`", line->bytes[length]))
		length++;
	return length;
}

/* Adds the current call's lines to the record in @scratch. Returns whether it has any. */
bool failure_add_log(struct failure_scratch *scratch, const struct failure *failure)
{
	const struct syscall_watch *watch = &current->syscall_watch;
	bool has_secret = watch->nr_lines && was_given_secret(&scratch->copies, failure);
	struct capture capture = { .data = &scratch->copies };
	unsigned int n, left_out = watch->lines_left_out;
	int length;

	for (n = 0; n < watch->nr_lines; n++) {
		if (!fetch_line(&capture, watch->lines[n])) {
			left_out++;
		} else if (!is_for_other_request(failure, capture.last)) {
			syscall_mask_options(&capture, '\0');
			length = has_secret ? length_before_quote(capture.last) :
					      capture.last->size;
			failure_add_fact(&scratch->items, FAILURE_LABEL_LOGGED, "%.*s%s", length,
					 capture.last->bytes,
					 length < capture.last->size ? SYSCALL_MASK : "");
		}
	}
	if (left_out)
		failure_add_fact(&scratch->items, FAILURE_LABEL_LOGGED, "(and %s%u more)",
				 watch->lines_left_out == U8_MAX ? "at least " : "", left_out);
	return watch->nr_lines;
}

/* What the current call has logged so far explains none of its later failures. */
void failure_forget_log(void)
{
	struct syscall_watch *watch = &current->syscall_watch;

	watch->keeps_last_line = false;
	watch->nr_lines = 0;
	watch->mild_lines = 0;
	watch->lines_left_out = 0;
}
