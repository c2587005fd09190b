// SPDX-License-Identifier: GPL-2.0
/*
 * Copies of what a call's arguments point to.
 *
 * All of it is the traced program's to choose, and no page fault can be taken
 * here. So every copy is bounded, and one that fails leaves a mark and no more.
 * Structures of a fixed shape are kept as lists of numbers, so that the decoder
 * need not know the ABI's layout.
 */
#include <linux/fcntl.h>
#include <linux/fgraph_compat.h>
#include <linux/signal.h>

#include "capture.h"

/* The room kept for each later argument, so that a long path cannot crowd it out. */
#define ROOM_FOR_EACH		(sizeof(struct syscall_item) + SYSCALL_MAX_FD_PATH)

static void copy_string(struct capture *c, unsigned long from, int max)
{
	long size;

	/* One more, to tell a string that just fits from one that goes on. */
	max = min(max + 1, room(c));
	if (max < 1)
		return;

	pagefault_disable();
	size = strncpy_from_user(next_item(c)->bytes, (const char __user *)from, max);
	pagefault_enable();

	if (size < 0) {
		c->data->incomplete = true;
		add_u64(c, ITEM_ADDRESS, from);
	} else if (size == max) {
		add_item(c, ITEM_CUT, size - 1);
	} else {
		add_item(c, 0, size);
	}
}

/* Whether a path may be a URL. Each failure that repeats pays for this, so it goes by words. */
static __always_inline bool has_colon(const u8 *bytes, size_t size)
{
	const u8 *last = bytes + size - sizeof(long);
	unsigned long word;

	/* No shorter path is a URL with a password in it. */
	if (size < sizeof(long))
		return false;

	/* The last word overlaps the one before it. */
	for (;; bytes += sizeof(long)) {
		word = get_unaligned((const unsigned long *)min(bytes, last)) ^ REPEAT_BYTE(':');
		if ((word - REPEAT_BYTE(1)) & ~word & REPEAT_BYTE(0x80))
			return true;
		if (bytes >= last)
			return false;
	}
}

/*
 * The fast path of syscall_capture(), for a call with CALL_ONE_PATH. Returns false, and adds
 * nothing, unless the path can be read, fits and is no URL.
 */
bool syscall_capture_one_path(struct syscall_data *data, unsigned int arg, unsigned long from)
{
	struct syscall_item *item = (void *)data->bytes;
	const long max = SYSCALL_MAX_DATA - sizeof(*item);
	long size;

	if (data->size || !from)
		return false;

	pagefault_disable();
	size = strncpy_from_user(item->bytes, (const char __user *)from, max);
	pagefault_enable();
	if (size < 0 || size == max || has_colon(item->bytes, size))
		return false;

	*item = (struct syscall_item){ .arg = arg, .size = size };
	data->size = sizeof(*item) + size;
	return true;
}

/* @before is the newest item of the argument before, or NULL. */
static void copy_masked(struct capture *c, enum syscall_arg kind, unsigned long from,
			const struct syscall_item *before)
{
	copy_string(c, from, PATH_MAX);
	if (!(c->how & CAPTURE_NO_SECRETS))
		return;

	if (kind == ARG_PATH)
		syscall_mask_path(c);
	else if (kind == ARG_OPTION_STRING)
		syscall_mask_value(c, before);
	else if (kind == ARG_OPTION)
		syscall_mask_options(c, '\0');
	else
		syscall_mask_options(c, kind == ARG_MOUNT_OPTIONS ? ',' : ' ');
}

/* A list's first item is a number, so that an empty list is not taken for an unreadable one. */
static void copy_argv(struct capture *c, unsigned long from)
{
	const struct syscall_item *program = NULL;
	bool is_secret = false;
	unsigned long string;
	unsigned int n;

	if (!read_word(c, from, 0, &string))
		return;

	add_u64(c, ITEM_NUMBER, 0);
	for (n = 1; string; n++) {
		if (n > SYSCALL_MAX_ARGV || room(c) < (int)NUMBER_ITEM_SIZE)
			break;
		copy_string(c, string, SYSCALL_MAX_ARGV_STRING);
		program = program ?: c->last;
		if (c->how & CAPTURE_NO_SECRETS)
			is_secret = syscall_mask_argument(c, program, is_secret);
		if (!read_word(c, from, n, &string))
			break;
	}
	if (string && c->last)
		c->last->flags |= ITEM_MORE;
}

/* Bit n is signal n + 1. */
static bool read_sigset(struct capture *c, unsigned long from, u64 *set)
{
	unsigned long low, high = 0;

	if (!read_word(c, from, 0, &low) ||
	    (c->word < sizeof(*set) && !read_word(c, from, 1, &high)))
		return false;

	*set = low | (u64)high << 32;
	return true;
}

/* The handler, the flags and the mask. */
static void copy_sigaction(struct capture *c, unsigned long from)
{
	unsigned int mask_word = offsetof(struct sigaction, sa_mask) / sizeof(long);
	unsigned long handler, flags;
	u64 mask;

	if (read_word(c, from, 0, &handler) && read_word(c, from, 1, &flags) &&
	    read_sigset(c, from + mask_word * c->word, &mask)) {
		add_u64(c, ITEM_NUMBER, handler);
		add_u64(c, ITEM_NUMBER, flags);
		add_u64(c, ITEM_NUMBER, mask);
	}
}

/* Adds the signed number at @from, which has @size bytes. */
static bool copy_signed(struct capture *c, unsigned long from, size_t size)
{
	union { s16 half; s32 word; s64 whole; } value;

	if (!read_user(c, &value, from, size))
		return false;

	add_u64(c, ITEM_NUMBER, size == sizeof(s16) ? value.half :
				size == sizeof(s32) ? value.word : value.whole);
	return true;
}

/* The seconds and the nanoseconds, which have @size bytes each. */
static void copy_timespec(struct capture *c, const unsigned long *reg, size_t size)
{
	/* In a 32-bit ABI the nanoseconds are a long with padding, which the kernel ignores. */
	size_t padding = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? size - c->word : 0;

	/* A sleep that was interrupted has replaced its request by the time that remains. */
	if (reg[0] == reg[1] && !(c->how & CAPTURE_AT_ENTRY))
		return;

	if (copy_signed(c, reg[0], size))
		copy_signed(c, reg[0] + size + padding, c->word);
}

/* The type, the whence, the start and the length; the last two have @size bytes each. */
static void copy_flock(struct capture *c, unsigned long from, size_t size, bool short_regs)
{
	/* i386 aligns nothing to more than four bytes. */
	unsigned long start = from + (IS_ENABLED(CONFIG_X86) && short_regs ? sizeof(u32) : size);

	if (copy_signed(c, from, sizeof(s16)) && copy_signed(c, from + sizeof(s16), sizeof(s16)) &&
	    copy_signed(c, start, size))
		copy_signed(c, start + size, size);
}

/* A number for each field. @size matters only if the call is given one. */
static void copy_structure(struct capture *c, const struct syscall_structure *structure,
			   unsigned long from, unsigned long size)
{
	u8 bytes[SYSCALL_MAX_STRUCTURE] __aligned(sizeof(u64));
	const struct syscall_field *field;
	unsigned int end = 0;

	for (field = structure->fields; field->name; field++)
		end = field->offset + field->size;
	if ((structure->sized && size < end) || end > sizeof(bytes) ||
	    !read_user(c, bytes, from, end))
		return;

	for (field = structure->fields; field->name; field++) {
		const void *at = bytes + field->offset;

		add_u64(c, ITEM_NUMBER, field->size == sizeof(u64) ? *(u64 *)at : *(u32 *)at);
	}
}

static void copy_arg(struct capture *c, enum syscall_arg kind, const unsigned long *reg,
		     const struct syscall_abi *abi, const struct syscall_item *before)
{
	size_t long_size = abi->short_regs ? sizeof(u32) : sizeof(u64);
	u64 set;

	switch (kind) {
	case ARG_STRING:
		copy_string(c, reg[0], PATH_MAX);
		break;
	case ARG_PATH:
	case ARG_OPTION:
	case ARG_MOUNT_OPTIONS:
	case ARG_MODULE_OPTIONS:
	case ARG_OPTION_STRING:
		copy_masked(c, kind, reg[0], before);
		break;
	case ARG_TASK_NAME:
		copy_string(c, reg[0], TASK_COMM_LEN - 1);
		break;
	case ARG_ARGV:
		copy_argv(c, reg[0]);
		break;
	case ARG_BUFFER:
	case ARG_IOVEC:
	case ARG_MSGHDR:
		syscall_copy_data(c, kind, reg);
		break;
	case ARG_INT_BUFFER:
		if ((int)reg[1] >= 0)
			syscall_copy_buffer(c, reg[0], (int)reg[1]);
		break;
	case ARG_HOST_NAME:
		syscall_copy_host_name(c, reg[0], reg[1]);
		break;
	case ARG_OPTION_VALUE:
		syscall_copy_option(c, reg);
		break;
	case ARG_SOCKADDR:
		syscall_copy_sockaddr(c, reg[0], reg[1]);
		break;
	case ARG_TIMESPEC:
	case ARG_TIMESPEC64:
		copy_timespec(c, reg, kind == ARG_TIMESPEC ? long_size : sizeof(u64));
		break;
	case ARG_FLOCK:
	case ARG_FLOCK64:
		copy_flock(c, reg[0], kind == ARG_FLOCK ? long_size : sizeof(u64), abi->short_regs);
		break;
	case ARG_SIGSET:
		if (read_sigset(c, reg[0], &set))
			add_u64(c, ITEM_NUMBER, set);
		break;
	case ARG_SIGACTION:
		copy_sigaction(c, reg[0]);
		break;
	case ARG_FIRST_STRUCTURE ... ARG_NR_KINDS - 1:
		copy_structure(c, syscall_structure(kind), reg[0], reg[1]);
		break;
	default:
		break;
	}
}

static bool is_descriptor(enum syscall_arg kind, const unsigned long *regs)
{
	/* Most kinds are neither a descriptor nor one that can turn out to be. */
	if (kind < ARG_FD || kind > ARG_LAST_DEPENDENT)
		return false;

	kind = syscall_arg_kind(kind, regs);
	return kind == ARG_FD || kind == ARG_DIRFD;
}

static void copy_descriptors(struct capture *c, const struct syscall *call,
			     const unsigned long *regs)
{
	for (c->arg = 0; c->arg < call->nr_args; c->arg++) {
		if (is_descriptor(call->args[c->arg], regs))
			syscall_copy_fd(c, regs[call->regs[c->arg]]);
	}
}

/**
 * syscall_capture_task - add an item or more for each argument that has something behind it
 * @data: where to
 * @abi: how the call was made
 * @call: which one
 * @regs: its arguments' registers
 * @buf_size: how many bytes of a buffer to copy
 * @how: CAPTURE_*
 * @owner: the task that made the call, whose memory the current task has borrowed; or NULL
 *
 * Context: A task that has the call's memory. Nothing here sleeps.
 */
void syscall_capture_task(struct syscall_data *data, const struct syscall_abi *abi,
			  const struct syscall *call, const unsigned long *regs,
			  unsigned int buf_size, unsigned int how, struct task_struct *owner)
{
	struct capture c = {
		.data		= data,
		.word		= word_size(abi),
		.buf_size	= buf_size,
		.how		= how,
		.owner		= owner,
	};
	unsigned int arg, left = call->nr_copied;

	if (how & CAPTURE_FD_PATHS)
		copy_descriptors(&c, call, regs);
	if (call->args[SYSCALL_LEVEL_ARG] == ARG_SOCK_LEVEL)
		syscall_note_level(&c, regs[0], regs[SYSCALL_LEVEL_ARG]);

	for (arg = 0; left; arg++) {
		enum syscall_arg kind = call->args[arg];
		const struct syscall_item *before;
		const unsigned long *reg;

		if (kind < ARG_FIRST_COPIED)
			continue;

		data->limit = SYSCALL_MAX_DATA - --left * ROOM_FOR_EACH;
		reg = &regs[call->regs[arg]];
		before = c.last;
		c.arg = arg;
		c.last = NULL;
		if (reg[0])
			copy_arg(&c, syscall_arg_kind(kind, regs), reg, abi, before);
	}
}

void syscall_capture_origin(struct syscall_data *data, unsigned long site)
{
	struct capture c = { .data = data, .arg = SYSCALL_ITEM_ORIGIN };

	data->limit = SYSCALL_MAX_DATA;
	add_u64(&c, ITEM_NUMBER, site);
}
