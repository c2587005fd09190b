// SPDX-License-Identifier: GPL-2.0
/*
 * A trace has two clocks. The times inside a return are always by the kernel's "local" one.
 * Each record also has a stamp, by its buffer's trace_clock, and that is the only time that
 * an entry or a task switch has.
 */
#include "trace.h"

/* Valid until the next call. A buffer's clock is "local" until it is set. */
struct clock *trace_clock(struct trace *trace, unsigned int buffer)
{
	while (trace->nr_clocks <= buffer) {
		trace->clocks = grow_array(trace->clocks, trace->nr_clocks, sizeof(struct clock));
		trace->clocks[trace->nr_clocks++] = (struct clock){ };
	}
	return &trace->clocks[buffer];
}

/* @multiplier and @shift turn the TSC into nanoseconds; @multiplier is 0 if that is not known. */
void clock_set(struct clock *clock, const char *name, u32 multiplier, u32 shift)
{
	static const char * const in_nanoseconds[] = {
		"global", "perf", "mono", "mono_raw", "boot", "tai"
	};
	size_t i;

	clock->kind = strcmp(name, "local") ? STAMPS_TICKS : STAMPS_LOCAL;
	for (i = 0; i < ARRAY_SIZE(in_nanoseconds); i++) {
		if (!strcmp(name, in_nanoseconds[i]))
			clock->kind = STAMPS_OTHER;
	}
	if ((!strcmp(name, "x86-tsc") || !strcmp(name, "tsc2nsec")) && multiplier && shift <= 32) {
		clock->kind = STAMPS_OTHER;
		clock->multiplier = multiplier;
		clock->shift = shift;
	}
}

/* The stamp of the buffer's next record; in nanoseconds, unless it is in %STAMPS_TICKS. */
u64 clock_advance(struct clock *clock, u64 stamp)
{
	if (clock->multiplier)
		stamp = ((stamp >> 32) * clock->multiplier << (32 - clock->shift)) +
			((u64)(u32)stamp * clock->multiplier >> clock->shift);
	clock->end = max(clock->end, stamp);
	return stamp;
}

/* A return has both times, and so ties the two clocks together. */
void clock_note_return(struct clock *clock, u64 stamp, u64 time)
{
	clock->last = (struct reading){ stamp, time };
	if (!clock->first.time)
		clock->first = clock->last;
}

/* The local time at @stamp. For %STAMPS_TICKS, only that of the latest return is known. */
u64 clock_local_time(const struct clock *clock, u64 stamp)
{
	if (clock->kind == STAMPS_TICKS)
		return clock->last.time;
	if (clock->kind == STAMPS_OTHER)
		return sub_or_zero(stamp + clock->last.time, clock->last.stamp);
	return stamp;
}

/*
 * Whether @ticks may be much less than @duration, by the pace of the stamps so far. That pace
 * need not be even, so it is good for a doubt and never for a figure.
 */
bool clock_may_be_shorter(const struct clock *clock, u64 ticks, u64 duration)
{
	double all_ticks = sub_or_zero(clock->last.stamp, clock->first.stamp);
	double all_time = sub_or_zero(clock->last.time, clock->first.time);

	return 2 * all_time * ticks <= all_ticks * duration;
}
