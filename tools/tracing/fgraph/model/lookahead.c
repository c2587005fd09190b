// SPDX-License-Identifier: GPL-2.0
/*
 * Finding where each entry belongs among funcgraph-compact's records: before the first record
 * from inside its call, which can be any distance before the call's own.
 *
 * Two scouts read the trace for that. One keeps just ahead of the report and finds the entries
 * that are near their records. The other has read it all beforehand, and kept the few that are
 * not. So memory does not grow with every call. Only compact records are counted here.
 */
#include "compact.h"

#define NEAR		4096

/* How many of a task's ended calls are kept apart, at the least */
#define MIN_ENDED	128

/* One call, or several of one depth, that ended and whose caller has not */
struct ended {
	u64	start;
	u64	end;
	u64	first_record;
	int	depth;
};

/**
 * struct scouted_task - a task, as far as a scout has read
 * @ended: from the oldest
 * @count: entries in use in @ended
 * @capacity: entries allocated in @ended
 * @open: by depth, 1 plus the time of entry of a call whose entry has been placed; or 0
 * @nr_open: entries in @open
 */
struct scouted_task {
	struct ended	*ended;
	size_t		count;
	size_t		capacity;
	u64		*open;
	int		nr_open;
};

struct scout {
	struct trace	trace;
	struct map	tasks;
	u64		records;
};

/**
 * struct lookahead - the entries that the report has not come to
 * @far_scout: has finished
 * @near_scout: is up to %NEAR records ahead
 * @far: lists of entries, by the number of the record that they precede
 * @near: the same, modulo %NEAR
 * @records: how many the report has had
 */
struct lookahead {
	struct scout		far_scout;
	struct scout		near_scout;
	struct map		far;
	struct early_entry	*near[NEAR];
	u64			records;
};

/* The copy shares all but the streams with @trace, and is used only to decode records. */
static void start_scout(struct scout *scout, const struct trace *trace)
{
	size_t i;

	scout->trace = *trace;
	scout->trace.streams = NULL;
	scout->trace.nr_streams = 0;
	for (i = 0; i < trace->nr_streams; i++) {
		const struct stream *stream = &trace->streams[i];

		trace_add_stream(&scout->trace, (struct stream){
			.next_page = stream->next_page, .source = stream->open_again(stream),
			.cpu = stream->cpu, .buffer = stream->buffer
		});
	}
}

static struct scouted_task *task_of(struct scout *scout, const struct record *record)
{
	/* Each CPU's idle task is a separate one. */
	u32 id = record->pid ? (u32)record->pid : ~record->cpu;
	void **task = map_place(&scout->tasks, (u64)record->buffer << 32 | id);

	*task = *task ?: zalloc(sizeof(struct scouted_task));
	return *task;
}

static void free_task(void *task)
{
	free(((struct scouted_task *)task)->ended);
	free(((struct scouted_task *)task)->open);
	free(task);
}

/* Time decides, since an interrupt can be a level off. Depth does when the clock stood still. */
static bool is_inside(const struct ended *ended, const struct compact_call *call)
{
	return ended->end > call->entered ||
	       (ended->start == call->entered && ended->depth > call->depth);
}

/* No later call can begin between two that have one caller, so the older of those are joined. */
static void make_room(struct scouted_task *task)
{
	struct ended *all = task->ended;
	size_t i, kept = 0;

	for (i = 0; i < task->count; i++) {
		if (kept && i + MIN_ENDED < task->count && all[i].depth == all[kept - 1].depth)
			all[kept - 1].end = all[i].end;
		else
			all[kept++] = all[i];
	}
	task->count = kept;

	if (4 * kept >= 3 * task->capacity) {
		task->capacity = max(2 * task->capacity, 4);
		task->ended = resize(all, task->capacity, sizeof(*all));
	}
}

/* Note whether @call is open. Returns whether it was known to be. */
static bool note_open(struct scouted_task *task, const struct compact_call *call)
{
	bool known = call->depth < task->nr_open && task->open[call->depth] == call->entered + 1;

	while (call->is_open && task->nr_open <= call->depth) {
		task->open = grow_array(task->open, task->nr_open, sizeof(*task->open));
		task->open[task->nr_open++] = 0;
	}
	if (call->is_open || known)
		task->open[call->depth] = call->is_open ? call->entered + 1 : 0;
	return known;
}

/* Returns the number of the first record from inside @call, whose own is @number. */
static u64 add_call(struct scouted_task *task, const struct compact_call *call, u64 number)
{
	size_t count = task->count;

	while (count && is_inside(&task->ended[count - 1], call))
		number = task->ended[--count].first_record;

	if (!call->is_open) {
		task->count = count;
		if (count == task->capacity)
			make_room(task);
		task->ended[task->count++] = (struct ended){
			call->entered, call->end, number, call->depth
		};
	}
	return number;
}

static void insert(struct early_entry **list, struct early_entry *entry)
{
	while (*list && (*list)->rank < entry->rank)
		list = &(*list)->next;
	entry->next = *list;
	*list = entry;
}

/* Read one more compact record. Returns false if there is none. */
static bool advance(struct lookahead *lookahead, struct scout *scout)
{
	bool is_near = scout == &lookahead->near_scout;
	struct early_entry *entry, *list;
	struct scouted_task *task;
	struct compact_call call;
	struct record record;
	u64 number, first;
	void **place;

	do {
		if (!trace_next(&scout->trace, ~0ULL, &record))
			return false;
	} while (!compact_decode(&scout->trace, &record, &call));

	task = task_of(scout, &record);
	number = scout->records++;
	first = add_call(task, &call, number);
	if (note_open(task, &call) || is_near != (number - first < NEAR))
		return true;

	/* Open calls are written from the outermost, and returns come from the innermost. */
	entry = resize(NULL, 1, sizeof(*entry));
	*entry = (struct early_entry){ .rank = call.is_open ? number : ~number, .call = call };
	if (is_near) {
		insert(&lookahead->near[first % NEAR], entry);
	} else {
		place = map_place(&lookahead->far, first);
		list = *place;
		insert(&list, entry);
		*place = list;
	}
	return true;
}

/* For a @trace whose first compact record has just been read. */
struct lookahead *lookahead_start(const struct trace *trace)
{
	struct lookahead *lookahead = zalloc(sizeof(*lookahead));
	struct scout *scout = &lookahead->far_scout;

	start_scout(scout, trace);
	start_scout(&lookahead->near_scout, trace);
	while (advance(lookahead, scout)) {
		if (scout->records % 65536 == 0)
			progress("looking ahead, %llu calls", scout->records);
	}
	map_free(&scout->tasks, free_task);
	return lookahead;
}

/* The entries before the next compact record, from the outermost, for the caller to free. */
struct early_entry *lookahead_next(struct lookahead *lookahead)
{
	struct early_entry *list, *far, *next;
	u64 number = lookahead->records++;

	while (lookahead->near_scout.records < number + NEAR &&
	       advance(lookahead, &lookahead->near_scout))
		;

	list = lookahead->near[number % NEAR];
	lookahead->near[number % NEAR] = NULL;
	far = map_get(&lookahead->far, number);
	if (far)
		*map_place(&lookahead->far, number) = NULL;
	for (; far; far = next) {
		next = far->next;
		insert(&list, far);
	}
	return list;
}
