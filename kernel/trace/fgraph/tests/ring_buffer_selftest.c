// SPDX-License-Identifier: GPL-2.0
/*
 * Startup test of the ring buffer's fast path: a task and a timer's interrupt
 * write to one buffer, and no record may be lost, damaged or wrongly stamped.
 */
#include <linux/fgraph_compat.h>
#include <linux/hrtimer.h>
#include <linux/ring_buffer.h>
#include <linux/sizes.h>
#include <linux/trace_clock.h>

#include "../../ring_buffer_fast.h"
#include "../../trace.h"

#define TIMER_PERIOD_NS		(200 * NSEC_PER_USEC)
#define RECORDS_PER_ROUND	4000
#define SMALLEST_LARGE		((RINGBUF_TYPE_DATA_TYPE_LEN_MAX + 1) * sizeof(u32))
#define MIN_NESTED		100
#define MAX_ROUNDS		2000

enum writer { TASK, TIMER, NR_WRITERS };

/* Its stamp has to be from @earliest to @latest. */
struct record {
	u64	earliest;
	u64	latest;
	u32	number;
	u16	writer;
	u16	fast;
} __packed;

struct test {
	struct trace_buffer	*buffer;
	struct hrtimer		timer;
	bool			task_is_writing;
	unsigned int		nested;
	unsigned int		fast;
	unsigned int		fast_large;
	u32			written[NR_WRITERS];
	u32			read[NR_WRITERS];
	u64			last_stamp;
};

/* Every fifth record is too large for its length to fit the event's header. */
static unsigned int size_of(u32 number)
{
	return number % 5 == 4 ? SMALLEST_LARGE + number % 7 * sizeof(u32) : sizeof(struct record);
}

/* In one step. The next record's @latest bounds this one's stamp too. */
static bool write_at_once(struct test *test, enum writer writer, u64 now)
{
	union {
		struct record	record;
		u8		bytes[sizeof(now) + sizeof(struct ftrace_graph_ret)];
	} both __aligned(sizeof(long)) = {
		.record = { now, U64_MAX, test->written[writer], writer, true }
	};
	const void *body = both.bytes + sizeof(now);

	if (!ring_buffer_write_graph_return(test->buffer, now, now, body))
		return false;

	test->written[writer]++;
	return true;
}

static void write_record(struct test *test, enum writer writer)
{
	unsigned int size = size_of(test->written[writer]);
	struct ring_buffer_event *event = NULL;
	u64 now = trace_clock_local();
	struct record *record;

	if (size == sizeof(*record) && test->written[writer] % 2 &&
	    write_at_once(test, writer, now))
		return;

	record = ring_buffer_fast_reserve(test->buffer, size, now);
	if (!record) {
		event = ring_buffer_lock_reserve(test->buffer, size);
		record = event ? ring_buffer_event_data(event) : NULL;
	}

	if (record)
		*record = (struct record){ now, trace_clock_local(), test->written[writer], writer,
					   !event };
	test->written[writer]++;

	if (event)
		ring_buffer_commit_event(test->buffer, event);
	else if (record)
		ring_buffer_fast_commit(test->buffer);
}

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	struct test *test = container_of(timer, struct test, timer);

	test->nested += READ_ONCE(test->task_is_writing);
	write_record(test, TIMER);

	hrtimer_forward_now(timer, TIMER_PERIOD_NS);
	return HRTIMER_RESTART;
}

static bool __init read_back(struct test *test)
{
	struct ring_buffer_event *event;
	struct record *record;
	u64 stamp;

	while ((event = ring_buffer_consume(test->buffer, smp_processor_id(), &stamp, NULL))) {
		record = ring_buffer_event_data(event);
		if (record->writer >= NR_WRITERS || record->number != test->read[record->writer]++)
			return false;

		/* The slow path gives a record that was interrupted its predecessor's stamp. */
		if (stamp < test->last_stamp || stamp > record->latest ||
		    (record->fast && stamp < record->earliest))
			return false;

		if (size_of(record->number) > sizeof(*record)) {
			if (ALIGN(ring_buffer_event_length(event), sizeof(u64)) !=
			    ALIGN(size_of(record->number), sizeof(u64)))
				return false;
			test->fast_large += record->fast;
		}

		test->last_stamp = stamp;
		test->fast += record->fast;
	}
	return true;
}

static bool __init run_rounds(struct test *test)
{
	bool good = true;
	int round, i;

	hrtimer_init_on_stack(&test->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	test->timer.function = tick;
	hrtimer_start(&test->timer, TIMER_PERIOD_NS, HRTIMER_MODE_REL_PINNED_HARD);

	for (round = 0; good && round < MAX_ROUNDS && test->nested < MIN_NESTED; round++) {
		preempt_disable();
		for (i = 0; i < RECORDS_PER_ROUND; i++) {
			WRITE_ONCE(test->task_is_writing, true);
			write_record(test, TASK);
			WRITE_ONCE(test->task_is_writing, false);
		}
		preempt_enable();
		good = read_back(test);
		cond_resched();
	}

	hrtimer_cancel(&test->timer);
	destroy_hrtimer_on_stack(&test->timer);

	return good && read_back(test) && !memcmp(test->written, test->read, sizeof(test->read));
}

static int __init ring_buffer_fast_selftest(void)
{
	struct test test = { };
	bool good;

	if (tracing_selftest_disabled)
		return 0;

	test.buffer = ring_buffer_alloc(SZ_1M, 0);
	if (!test.buffer)
		return -ENOMEM;

	migrate_disable();
	good = run_rounds(&test) && test.nested && test.fast_large &&
	       test.fast > test.fast_large;
	migrate_enable();
	pr_info("Testing ring buffer fast path: %s (%u fast, %u nested)\n",
		good ? "PASSED" : "FAILED!", test.fast, test.nested);
	WARN_ON(!good);

	ring_buffer_free(test.buffer);
	return 0;
}
late_initcall(ring_buffer_fast_selftest);
