// SPDX-License-Identifier: GPL-2.0
/*
 * padding TRACE_PIPE_RAW ENTRY_ID ENTER_ID EXIT_ID: fail unless each record of
 * funcgraph_entry, syscall_enter and syscall_exit has only zeroes past its
 * fields. Prints how many bytes of padding there were.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COMMON_SIZE	8
#define LONG		sizeof(long)
#define TYPE_PADDING	29
#define COMMIT_MASK	((1 << 27) - 1)

static long entry_id, enter_id, exit_id, padding;

static __u32 u32_at(const __u8 *bytes)
{
	__u32 value;

	memcpy(&value, bytes, sizeof(value));
	return value;
}

static size_t entry_size(const __u8 *record, size_t size)
{
	size_t used = COMMON_SIZE + LONG + 4, head = 4 + LONG + 8;
	const __u8 *detail = record + used;
	int strings;

	if (size < used + head)
		return used;

	used += head + detail[2] * LONG;
	for (strings = detail[3]; strings; strings--)
		used += 3 + record[used + 2];
	return used;
}

static void check_record(const __u8 *record, size_t size)
{
	size_t used = size;
	__u16 type;

	memcpy(&type, record, sizeof(type));
	if (type == entry_id)
		used = entry_size(record, size);
	else if (type == enter_id)
		used = 24 + 6 * LONG + u32_at(record + 20);
	else if (type == exit_id)
		used = 32 + LONG + u32_at(record + 20);

	for (; used < size; used++, padding++) {
		if (record[used])
			errx(1, "byte %zu of %zu in a record of type %d is %#x", used, size, type,
			     record[used]);
	}
}

/* For little-endian machines */
static void check_page(const __u8 *page)
{
	const __u8 *event = page + 8 + LONG, *end = event + (u32_at(page + 8) & COMMIT_MASK);

	while (event < end) {
		__u32 type_len = u32_at(event) & 31, length = 4 * type_len;

		if (!type_len || type_len == TYPE_PADDING)
			length = u32_at(event + 4);
		else if (type_len > TYPE_PADDING)
			length = 4;

		if (!type_len)
			check_record(event + 8, length - 4);
		else if (type_len < TYPE_PADDING)
			check_record(event + 4, length);
		event += 4 + length;
	}
}

int main(int argc, char **argv)
{
	static __u8 page[1 << 16];
	int fd;

	if (argc != 5)
		errx(2, "usage: padding TRACE_PIPE_RAW ENTRY_ID ENTER_ID EXIT_ID");

	entry_id = strtol(argv[2], NULL, 10);
	enter_id = strtol(argv[3], NULL, 10);
	exit_id = strtol(argv[4], NULL, 10);
	fd = open(argv[1], O_RDONLY | O_NONBLOCK);
	if (fd < 0)
		err(1, "%s", argv[1]);

	while (read(fd, page, getpagesize()) > 0)
		check_page(page);
	printf("%ld\n", padding);
	return 0;
}
