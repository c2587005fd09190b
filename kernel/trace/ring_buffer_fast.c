// SPDX-License-Identifier: GPL-2.0
/*
 * The ring buffer's fast path: a record that interrupts no other, fits the
 * current page and is close in time to the last. Everything else is turned down,
 * and takes ring_buffer_lock_reserve(). The buffer's contents are the same.
 *
 * Included by ring_buffer.c, whose internals these are. The steps A to D are
 * those of __rb_reserve_next(), so either path can be interrupted by the other.
 * ->commits is not counted up: that tells a writer that it was interrupted, and
 * this one is always the outermost.
 */
#include <linux/fgraph_compat.h>
#include <linux/ftrace.h>

#include "ring_buffer_fast.h"

#ifdef __CHECKER__
#define rb_aligned(pointer, alignment)	((void *)(pointer))
#else
#define rb_aligned(pointer, alignment)	__builtin_assume_aligned(pointer, alignment)
#endif

/*
 * Back out of the fast path. An interrupt may have written a record meanwhile,
 * which would stay invisible unless this outermost writer ended the commit.
 */
static noinline bool rb_fast_decline(struct ring_buffer_per_cpu *cpu_buffer)
{
	rb_end_commit(cpu_buffer);
	barrier();
	WRITE_ONCE(cpu_buffer->current_context, 0);
	return false;
}

/* This CPU's buffer, with a commit begun; or NULL. */
static __always_inline struct ring_buffer_per_cpu *rb_fast_begin(struct trace_buffer *buffer)
{
	struct ring_buffer_per_cpu *cpu_buffer = buffer->buffers[raw_smp_processor_id()];

	if ((!IS_ENABLED(CONFIG_ARCH_HAVE_NMI_SAFE_CMPXCHG) ||
	     IS_ENABLED(CONFIG_GENERIC_ATOMIC64)) && in_nmi())
		return NULL;

	if (unlikely(!cpu_buffer || buffer->clock != trace_clock_local || buffer->time_stamp_abs ||
		     (atomic_read(&buffer->record_disabled) |
		      atomic_read(&cpu_buffer->record_disabled) |
		      READ_ONCE(cpu_buffer->current_context)) || cpu_buffer->nest))
		return NULL;

	/* Any context may take the outermost bit: whoever interrupts takes a lower one. */
	WRITE_ONCE(cpu_buffer->current_context, BIT(RB_CTX_NORMAL));
	barrier();
	local_inc(&cpu_buffer->committing);
	barrier();

	return cpu_buffer;
}

/* Whether the length does not fit the event's header, and takes a word after it. */
static __always_inline bool rb_fast_has_length_word(unsigned int size)
{
	return RB_FORCE_8BYTE_ALIGNMENT || size > RB_MAX_SMALL_DATA;
}

/* rb_calculate_event_length(), for a size that is a multiple of 4 */
static __always_inline unsigned int rb_fast_length(unsigned int size)
{
	if (rb_fast_has_length_word(size))
		return ALIGN(RB_EVNT_HDR_SIZE + sizeof(u32) + size, RB_ARCH_ALIGNMENT);
	return RB_EVNT_HDR_SIZE + size;
}

/* rb_update_event(), for the same. Zeroes the padding, and returns the record's data. */
static __always_inline void *rb_fast_init_event(struct ring_buffer_event *event, unsigned int size,
						u32 delta)
{
	event->type_len = rb_fast_has_length_word(size) ? 0 : size / RB_ALIGNMENT;
	event->time_delta = delta;
	if (!rb_fast_has_length_word(size))
		return event->array;

	event->array[0] = rb_fast_length(size) - RB_EVNT_HDR_SIZE;
	if (!IS_ALIGNED(size, RB_ARCH_ALIGNMENT))
		event->array[1 + size / RB_ALIGNMENT] = 0;
	return rb_aligned(&event->array[1], RB_ARCH_ALIGNMENT);
}

/*
 * Sets *@data to the record's. If @exact, its stamp is @now and no later. False
 * means that rb_fast_decline() has to follow.
 */
static __always_inline bool rb_fast_reserve(struct trace_buffer *buffer,
					    struct ring_buffer_per_cpu *cpu_buffer,
					    unsigned int size, u64 now, bool exact, void **data)
{
	unsigned int length = rb_fast_length(size);
	struct buffer_page *tail_page;
	unsigned long write, tail;
	u64 before, after;

	/* As in rb_reserve_next_event(): only a commit in progress stops a swap. */
	if (IS_ENABLED(CONFIG_RING_BUFFER_ALLOW_SWAP) &&
	    unlikely(READ_ONCE(cpu_buffer->buffer) != buffer))
		return false;

	/*
	 * A. An empty page needs its time stamp set, so it is left to the slow
	 * path: with a tail of 0, the subtraction below wraps around.
	 */
	tail_page = READ_ONCE(cpu_buffer->tail_page);
	write = local_read(&tail_page->write);
	tail = write & RB_WRITE_MASK;
	barrier();
	if (unlikely(tail - 1 >= rb_page_capacity(tail_page) - length ||
		     !rb_time_try_read(&cpu_buffer->before_stamp, &before) ||
		     !rb_time_try_read(&cpu_buffer->write_stamp, &after) || before != after))
		return false;

	/* An interrupt may have written since @now, and stamps never go back. */
	if (unlikely(test_time_stamp(now - after))) {
		if (exact || now > after)
			return false;
		now = after;
	}

	/* B */
	rb_time_set(&cpu_buffer->before_stamp, now);

	/* C, but only if nothing was written since A, for then @after is stale. */
	if (unlikely(local_cmpxchg(&tail_page->write, write, write + length) != write)) {
		/* B may have made a nested writer's stale write_stamp look right. */
		rb_time_set(&cpu_buffer->before_stamp, 0);
		return false;
	}

	/* D */
	rb_time_set(&cpu_buffer->write_stamp, now);

	*data = rb_fast_init_event(__rb_page_index(tail_page, tail), size, now - after);
	local_inc(&tail_page->entries);
	local_add(length, &cpu_buffer->entries_bytes);

	return true;
}

/* The rest of a commit, if an interrupt has written or a reader waits. */
static noinline bool rb_fast_finish(struct trace_buffer *buffer,
				    struct ring_buffer_per_cpu *cpu_buffer)
{
	local_inc(&cpu_buffer->committing);
	rb_end_commit(cpu_buffer);
	/* Keep the context bit while waking readers, or traced functions could recurse here. */
	rb_wakeups(buffer, cpu_buffer);
	barrier();
	WRITE_ONCE(cpu_buffer->current_context, 0);
	return true;
}

/*
 * Does the work of rb_commit() and rb_wakeups(), inline if the write stayed on
 * one page and no reader waits. Always returns true.
 */
static __always_inline bool rb_fast_commit(struct trace_buffer *buffer,
					   struct ring_buffer_per_cpu *cpu_buffer)
{
	long commits = local_read(&cpu_buffer->commits);
	struct buffer_page *page;
	bool whole;

	/* Read ->commits first, so that a later write by an interrupt is noticed below. */
	barrier();
	local_inc(&cpu_buffer->entries);
	page = cpu_buffer->commit_page;
	whole = page == READ_ONCE(cpu_buffer->tail_page);
	if (likely(whole)) {
		/* Pairs with the smp_rmb() in rb_get_reader_page(). */
		smp_wmb();
		local_set(&page->page->commit, rb_page_write(page));
	}
	barrier();
	local_dec(&cpu_buffer->committing);
	barrier();

	if (unlikely(!whole || local_read(&cpu_buffer->commits) != commits ||
		     (buffer->irq_work.waiters_pending | cpu_buffer->irq_work.waiters_pending |
		      cpu_buffer->irq_work.full_waiters_pending)))
		return rb_fast_finish(buffer, cpu_buffer);

	WRITE_ONCE(cpu_buffer->current_context, 0);
	return true;
}

static __always_inline void *rb_fast_open(struct trace_buffer *buffer, unsigned int size, u64 now)
{
	struct ring_buffer_per_cpu *cpu_buffer = rb_fast_begin(buffer);
	void *data;

	if (unlikely(!cpu_buffer))
		return NULL;

	if (likely(rb_fast_reserve(buffer, cpu_buffer, size, now, false, &data)))
		return data;

	rb_fast_decline(cpu_buffer);
	return NULL;
}

/* Out of line, so that a small record's size is tested only once. */
static noinline void *rb_fast_open_large(struct trace_buffer *buffer, unsigned int size, u64 now)
{
	return size <= rb_max_data_size(buffer) ? rb_fast_open(buffer, size, now) : NULL;
}

/**
 * ring_buffer_fast_reserve - reserve a record, if that is simple
 * @buffer: where
 * @size: in bytes, a multiple of 4
 * @now: a recent trace_clock_local(), to spare another reading
 *
 * Context: Any, with preemption off until ring_buffer_fast_commit().
 * Return: the record's data, or NULL if the caller has to take the slow path.
 */
void *ring_buffer_fast_reserve(struct trace_buffer *buffer, unsigned int size, u64 now)
{
	if (unlikely(size > RB_MAX_SMALL_DATA))
		return rb_fast_open_large(buffer, size, now);
	return rb_fast_open(buffer, size, now);
}

/**
 * ring_buffer_fast_commit - commit what ring_buffer_fast_reserve() returned
 * @buffer: as given to that
 */
void ring_buffer_fast_commit(struct trace_buffer *buffer)
{
	rb_fast_commit(buffer, buffer->buffers[raw_smp_processor_id()]);
}

/*
 * All three steps. With a constant @size the copy is a few moves, provided that
 * @body, though its type is packed, is aligned as a long.
 */
static __always_inline bool rb_fast_write(struct trace_buffer *buffer, u64 now, u64 head,
					  const void *body, unsigned int size)
{
	struct ring_buffer_per_cpu *cpu_buffer = rb_fast_begin(buffer);
	void *data;

	BUILD_BUG_ON(size % RB_ALIGNMENT || sizeof(head) + size > RB_MAX_SMALL_DATA);
	if (unlikely(!cpu_buffer))
		return false;

	if (unlikely(!rb_fast_reserve(buffer, cpu_buffer, sizeof(head) + size, now, false, &data)))
		return rb_fast_decline(cpu_buffer);

	__builtin_memcpy(data, &head, sizeof(head));
	__builtin_memcpy(data + sizeof(head), rb_aligned(body, sizeof(long)), size);
	return rb_fast_commit(buffer, cpu_buffer);
}

/*
 * A record of @head and then @body, which is aligned as a long. False means that
 * the caller has to take the slow path.
 */
bool ring_buffer_write_graph_entry(struct trace_buffer *buffer, u64 now, u64 head,
				   const struct ftrace_graph_ent *body)
{
	return rb_fast_write(buffer, now, head, body, sizeof(*body));
}

/* The same for a return record. */
bool ring_buffer_write_graph_return(struct trace_buffer *buffer, u64 now, u64 head,
				    const struct ftrace_graph_ret *body)
{
	return rb_fast_write(buffer, now, head, body, sizeof(*body));
}

/*
 * A funcgraph_call, which is aligned as a long. It holds no time but its stamp,
 * so it is written only if that can be @now.
 */
bool ring_buffer_write_graph_call(struct trace_buffer *buffer, u64 now, const void *record)
{
	struct ring_buffer_per_cpu *cpu_buffer = rb_fast_begin(buffer);
	void *data;

	if (unlikely(!cpu_buffer))
		return false;

	if (unlikely(!rb_fast_reserve(buffer, cpu_buffer, RB_GRAPH_CALL_SIZE, now, true, &data)))
		return rb_fast_decline(cpu_buffer);

	__builtin_memcpy(data, rb_aligned(record, sizeof(long)), RB_GRAPH_CALL_SIZE);
	return rb_fast_commit(buffer, cpu_buffer);
}
