// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph trace -c: the time, the number and the errors of each system call, in strace's table.
 */
#include "syscalls.h"

#define RULE	"------ ----------- ----------- --------- --------- ----------------\n"

struct count {
	char	name[SYSCALL_NAME_SIZE];
	u64	time;
	u64	calls;
	u64	errors;
};

/* As in strace, a call counts when it returns. */
void syscall_counts_add(struct map *counts, const struct syscall_line *line)
{
	struct count *count;
	void **place;

	if (!line->returned)
		return;

	place = map_place(counts, hash_text(0, line->name));
	if (!*place) {
		*place = zalloc(sizeof(*count));
		memcpy(((struct count *)*place)->name, line->name, sizeof(line->name));
	}
	count = *place;
	count->time += line->duration;
	count->calls++;
	count->errors += !!line->error;
}

static int compare_counts(const void *left, const void *right)
{
	const struct count *a = left, *b = right;

	return (a->time < b->time) - (a->time > b->time) ?: strcmp(a->name, b->name);
}

static void put_row(FILE *out, const struct count *count, u64 total_time)
{
	fprintf(out, "%6.2f %11.6f %11llu %9llu ", 100.0 * count->time / max(total_time, 1),
		count->time / 1e9, count->time / 1000 / max(count->calls, 1), count->calls);
	if (count->errors)
		fprintf(out, "%9llu %s\n", count->errors, count->name);
	else
		fprintf(out, "%9s %s\n", "", count->name);
}

void syscall_counts_print(const struct map *counts, FILE *out)
{
	struct count *rows = resize(NULL, counts->count, sizeof(*rows));
	struct count total = { .name = "total" }, *count;
	size_t cursor = 0, used = 0, i;

	while ((count = map_next(counts, &cursor))) {
		rows[used++] = *count;
		total.time += count->time;
		total.calls += count->calls;
		total.errors += count->errors;
	}
	qsort(rows, used, sizeof(*rows), compare_counts);

	fputs("% time     seconds  usecs/call     calls    errors syscall\n" RULE, out);
	for (i = 0; i < used; i++)
		put_row(out, &rows[i], total.time);
	fputs(RULE, out);
	put_row(out, &total, total.time);
	free(rows);
}
