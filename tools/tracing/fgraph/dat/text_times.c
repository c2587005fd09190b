// SPDX-License-Identifier: GPL-2.0
/*
 * What a text leaves out and a record has: a closing brace's function, and when a call began.
 * Stamps are there only to the microsecond, if at all, so each call is placed as near to its
 * stamp as its neighbours and its caller allow.
 */
#include "text.h"

#define INDENT		2
#define STAMP_PRECISION	1000

/*
 * An interrupt can come between a time and its record, and so be on the wrong side of a line.
 * Next to one, a stamp that is further off than this is believed.
 */
#define MAX_CORRECTION	(4 * STAMP_PRECISION)

/* An entry that has not been closed, and the latest time at which its next callee can begin */
struct open_step {
	struct step	*step;
	u64		latest;
};

/* A task's part of the text */
struct strand {
	struct open_step	stack[MAX_HEIGHT];
	unsigned int		height;
	int			braces;
	u64			now;
	bool			after_interrupt;
};

static struct strand *strand_of(struct map *strands, const struct step *step)
{
	void **strand = map_place(strands, step_task_key(step));

	*strand = *strand ?: zalloc(sizeof(struct strand));
	return *strand;
}

static struct open_step *top_of(struct strand *strand)
{
	return strand->height ? &strand->stack[strand->height - 1] : NULL;
}

/* Close the entries that @step shows to have ended, by the rule of model/calls.c. */
static void unwind(struct strand *strand, const struct step *step)
{
	bool keeps_level = step->kind == LINE_RETURN || step->flags;

	while (strand->height && top_of(strand)->step->depth >= step->depth + keeps_level)
		strand->height--;
	if (strand->height == MAX_HEIGHT)
		strand->height = 0;
}

/* A web page may have lost the indentation. The braces then give the depth. */
static void count_braces(struct steps *steps)
{
	struct map strands = { };
	struct step *step;

	for (step = steps->items; step < steps->items + steps->count; step++) {
		struct strand *strand = strand_of(&strands, step);

		strand->braces -= step->kind == LINE_RETURN;
		step->depth = INDENT * strand->braces;
		strand->braces += step->kind == LINE_ENTRY;
	}
	map_free(&strands, free);
}

static void set_depths(struct steps *steps)
{
	struct step *step, *end = steps->items + steps->count;
	bool is_flat = true, has_entries = false;
	int least = INT32_MAX;

	for (step = steps->items; step < end; step++) {
		is_flat &= step->depth == steps->items->depth;
		has_entries |= step->kind == LINE_ENTRY;
	}
	if (is_flat && has_entries)
		count_braces(steps);

	for (step = steps->items; step < end; step++)
		least = step->depth < least ? step->depth : least;
	for (step = steps->items; step < end; step++)
		step->depth = (step->depth - least) / INDENT;
}

/* The entry that the return @step closes, or NULL. */
static struct step *close_entry(struct strand *strand, struct step *step)
{
	unsigned int height;

	for (height = strand->height; height; height--) {
		struct step *entry = strand->stack[height - 1].step;

		if (entry->depth != step->depth)
			break;
		if (!step->function || step->function == entry->function) {
			strand->height = height - 1;
			return entry;
		}
	}
	return NULL;
}

/* Turn each step's indentation into a depth, and give each bare closing brace its function. */
void steps_name_returns(struct steps *steps)
{
	struct map strands = { };
	struct step *step, *entry;

	set_depths(steps);
	for (step = steps->items; step < steps->items + steps->count; step++) {
		struct strand *strand = strand_of(&strands, step);

		unwind(strand, step);
		entry = step->kind == LINE_RETURN ? close_entry(strand, step) : NULL;
		if (step->kind == LINE_ENTRY)
			strand->stack[strand->height++].step = step;
		else if (entry)
			step->function = entry->function;
		else if (!step->function)
			step->function = trace_function_named(steps->trace, "(unknown)");
	}
	map_free(&strands, free);
}

/* Returns whether the stamps go by the durations. They do not if trace_clock counts ticks. */
static bool pair(struct steps *steps)
{
	double by_stamps = 0, by_durations = 0, slack = 0;
	struct map strands = { };
	struct step *step, *entry;
	u64 start;

	for (step = steps->items; step < steps->items + steps->count; step++) {
		struct strand *strand = strand_of(&strands, step);

		unwind(strand, step);
		entry = step->kind == LINE_RETURN ? close_entry(strand, step) : NULL;
		if (entry) {
			entry->is_paired = true;
			entry->duration = step->duration;
			step->is_paired = true;
			step->flags = entry->flags;
			by_stamps += sub_or_zero(step->time, entry->time);
			by_durations += step->duration;
			slack += STAMP_PRECISION;
			start = sub_or_zero(step->time + STAMP_PRECISION, step->duration);
			entry->time = min(entry->time, start);
		}

		if (step->kind == LINE_ENTRY)
			strand->stack[strand->height++].step = step;
		else if (strand->height && (entry || step->kind == LINE_LEAF))
			top_of(strand)->step->in_callees += step->duration;
	}
	map_free(&strands, free);

	slack += by_durations / 10;
	return by_durations && by_stamps <= by_durations + slack &&
	       by_durations <= by_stamps + slack;
}

static bool is_interrupt(const struct step *step)
{
	return step->flags & (FLAG_HARDIRQ | FLAG_SOFTIRQ) ||
	       step->function->edge == EDGE_INTERRUPT;
}

static void place_return(struct strand *strand, struct step *step, u64 stamp)
{
	struct step *entry = step->is_paired ? close_entry(strand, step) : NULL;

	if (entry)
		step->time = entry->time;
	else
		step->time = sub_or_zero(max(stamp, strand->now), step->duration);
	strand->now = max(strand->now, step->time + step->duration);
}

static void place_call(struct strand *strand, struct step *step, u64 stamp, bool may_overlap)
{
	struct open_step *caller = top_of(strand);
	u64 time = stamp;

	if (caller && caller->step->is_paired) {
		time = min(time, caller->latest);
		caller->latest += step->duration;
	}
	time = max(time, strand->now);
	if (may_overlap && max(time, stamp) - min(time, stamp) > MAX_CORRECTION)
		time = stamp;
	step->time = time;
	strand->now = step->time + (step->kind == LINE_LEAF ? step->duration : 0);
	if (step->kind == LINE_ENTRY)
		strand->stack[strand->height++] = (struct open_step){
			step, step->time + sub_or_zero(step->duration, step->in_callees)
		};
}

static void lay_out(struct steps *steps, bool by_stamps)
{
	struct map strands = { };
	struct step *step;
	u64 origin = 0;

	/* Leave room for the calls that began before the text. */
	for (step = steps->items; !by_stamps && step < steps->items + steps->count; step++)
		origin = max(origin, step->duration + 1);

	for (step = steps->items; step < steps->items + steps->count; step++) {
		struct strand *strand = strand_of(&strands, step);
		u64 stamp = by_stamps ? step->time : origin;

		unwind(strand, step);
		if (step->kind == LINE_RETURN)
			place_return(strand, step, stamp);
		else
			place_call(strand, step, stamp,
				   by_stamps && (is_interrupt(step) || strand->after_interrupt));
		strand->after_interrupt = step->kind != LINE_ENTRY && is_interrupt(step);
	}
	map_free(&strands, free);
}

/* Give each step its call's start, and set the trace's clock. */
void steps_place(struct steps *steps)
{
	/* A compact call has one stamp, so nothing shows whether stamps go by the durations. */
	bool by_stamps = pair(steps) && steps->columns & COLUMN_STAMP && !steps->has_compact;

	lay_out(steps, by_stamps);
	trace_clock(steps->trace, 0)->kind = by_stamps ? STAMPS_LOCAL : STAMPS_MADE_UP;
}
