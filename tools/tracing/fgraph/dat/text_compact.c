// SPDX-License-Identifier: GPL-2.0
/*
 * Giving funcgraph-compact's text its opening lines back. Read from the end, a call's entry
 * belongs where its task's lines stop being indented further than its own.
 */
#include "text.h"

/* An entry, and the next one inwards or outwards, according to the list that it is on */
struct entry {
	struct entry	*next;
	struct step	step;
};

/**
 * struct later_lines - what has been read of a task
 * @waiting: the calls whose entries are still to be placed, from the innermost
 * @first: the index of its earliest step so far
 * @least_depth: of the calls that have returned
 */
struct later_lines {
	struct entry	*waiting;
	size_t		first;
	int		least_depth;
};

/**
 * struct restorer - the state of the pass
 * @steps: the text
 * @before: by step, the entries that precede it and any gap before it, from the outermost
 * @nr_entries: how many there are in all
 * @gap: the index of the earliest step so far that follows a gap
 */
struct restorer {
	struct steps	*steps;
	struct entry	**before;
	size_t		nr_entries;
	size_t		gap;
};

static struct later_lines *lines_of(struct map *tasks, const struct step *step)
{
	void **lines = map_place(tasks, step_task_key(step));

	if (!*lines) {
		*lines = zalloc(sizeof(struct later_lines));
		((struct later_lines *)*lines)->least_depth = INT32_MAX;
	}
	return *lines;
}

static void wait_for_place(struct restorer *restorer, struct later_lines *lines,
			   const struct step *step)
{
	struct entry *entry = zalloc(sizeof(*entry)), **list = &lines->waiting;

	entry->step = (struct step){
		.kind = LINE_ENTRY, .columns = step->columns, .flags = step->flags,
		.cpu = step->cpu, .pid = step->pid, .depth = step->depth,
		.function = step->function,
	};
	while (*list && (*list)->step.depth > step->depth)
		list = &(*list)->next;
	entry->next = *list;
	*list = entry;
	restorer->nr_entries++;
}

/* Place the entries from @depth inwards. After a gap, any call may have begun in it. */
static void place_entries(struct restorer *restorer, struct later_lines *lines, int depth)
{
	bool after_gap = restorer->gap <= lines->first;
	size_t place = after_gap ? restorer->gap : lines->first;
	struct step *step = &restorer->steps->items[place];
	struct entry *entry;

	while ((entry = lines->waiting) && (after_gap || entry->step.depth >= depth)) {
		lines->waiting = entry->next;
		entry->next = restorer->before[place];
		restorer->before[place] = entry;

		/* Its brace says that it made calls, and none is here. */
		if (step->is_compact && step->kind == LINE_RETURN)
			step->after_gap = true;
	}
}

static void find_places(struct restorer *restorer)
{
	struct steps *steps = restorer->steps;
	struct later_lines *lines;
	struct map tasks = { };
	size_t i, cursor = 0;

	for (i = steps->count; i--;) {
		struct step *step = &steps->items[i];
		bool is_open = step->is_compact && step->kind == LINE_ENTRY;

		lines = lines_of(&tasks, step);
		place_entries(restorer, lines, is_open ? INT32_MAX : step->depth);

		/* A call that waited and then returned has two lines, and gets one entry. */
		if (step->is_compact && (!is_open || step->depth < lines->least_depth))
			wait_for_place(restorer, lines, step);
		if (!is_open && step->depth < lines->least_depth)
			lines->least_depth = step->depth;

		lines->first = i;
		if (step->after_gap)
			restorer->gap = i;
	}

	while ((lines = map_next(&tasks, &cursor)))
		place_entries(restorer, lines, 0);
	map_free(&tasks, free);
}

/* The kernel puts two spaces before the outermost call, and a web page makes any number one. */
static bool lacks_indentation(const struct steps *steps)
{
	size_t i;

	for (i = 0; i < steps->count; i++) {
		if (steps->items[i].depth > 1)
			return false;
	}
	return true;
}

/* For @steps of which some are compact ones, while their depths are still indentations. */
void steps_restore_entries(struct steps *steps)
{
	struct restorer restorer = { .steps = steps, .gap = steps->count };
	struct entry *entry, *next;
	bool after_gap = false;
	size_t i, count = 0;
	struct step *items;

	if (lacks_indentation(steps))
		die("%s is funcgraph-compact's text without its indentation. %s",
		    steps->trace->name, "Nothing else says what called what, so copy it again");

	restorer.before = zalloc(steps->count * sizeof(*restorer.before));
	steps->items->after_gap |= !steps->has_beginning;
	find_places(&restorer);

	items = resize(NULL, steps->count + restorer.nr_entries, sizeof(*items));
	for (i = 0; i < steps->count; i++) {
		for (entry = restorer.before[i]; entry; entry = next) {
			next = entry->next;
			items[count] = entry->step;
			items[count++].after_gap = after_gap;
			after_gap = false;
			free(entry);
		}

		after_gap |= steps->items[i].after_gap;
		if (steps->items[i].is_compact && steps->items[i].kind == LINE_ENTRY)
			continue;
		items[count] = steps->items[i];
		items[count++].after_gap = after_gap;
		after_gap = false;
	}

	free(restorer.before);
	free(steps->items);
	steps->items = items;
	steps->count = count;
	steps->ends_in_gap |= after_gap;
}
