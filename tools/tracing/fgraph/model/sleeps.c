// SPDX-License-Identifier: GPL-2.0
/*
 * The times for which a task was off its CPU, until a call claims them. The order of the
 * records does not say whose they are: under a threshold, an entry is written after the sleep
 * that made its call slow, or never.
 */
#include "calls.h"

#define MAX_SLEEPS	1024

/* Make room, by joining the older half in pairs. */
static void join_oldest(struct sleeps *sleeps)
{
	struct sleep *all = sleeps->items;
	size_t i;

	for (i = 0; i < MAX_SLEEPS / 4; i++) {
		all[i] = (struct sleep){
			all[2 * i].start, all[2 * i + 1].end,
			all[2 * i].length + all[2 * i + 1].length
		};
	}
	memmove(all + i, all + 2 * i, MAX_SLEEPS / 2 * sizeof(*all));
	sleeps->count -= i;
}

void sleeps_add(struct sleeps *sleeps, u64 start, u64 end)
{
	if (sleeps->count == MAX_SLEEPS)
		join_oldest(sleeps);
	if (sleeps->count == sleeps->capacity) {
		sleeps->capacity = max(2 * sleeps->capacity, 2);
		sleeps->items = resize(sleeps->items, sleeps->capacity, sizeof(struct sleep));
	}
	sleeps->items[sleeps->count++] = (struct sleep){ start, max(start, end),
							 sub_or_zero(end, start) };
}

/*
 * Take out the sleeps between two stamps, and add their length to @length. Returns false if
 * that may be too little, since some were joined with others from outside.
 */
bool sleeps_claim(struct sleeps *sleeps, u64 from, u64 until, u64 *length)
{
	size_t i = sleeps->count, kept;
	bool is_exact = true;

	while (i && sleeps->items[i - 1].end > from)
		i--;

	for (kept = i; i < sleeps->count; i++) {
		struct sleep sleep = sleeps->items[i];
		u64 middle = sleep.start + (sleep.end - sleep.start) / 2;

		/* A call cannot begin or end in a sleep, so an overlap is the clocks' drift. */
		if (sleep.length < sleep.end - sleep.start && sleep.start < until &&
		    (sleep.start < from || sleep.end > until)) {
			is_exact = false;
		} else if (middle >= from && middle <= until) {
			*length += sleep.length;
			continue;
		}
		sleeps->items[kept++] = sleep;
	}
	sleeps->count = kept;
	return is_exact;
}
