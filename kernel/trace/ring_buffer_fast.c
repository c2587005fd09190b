// SPDX-License-Identifier: GPL-2.0
/*
 * The ring buffer's short way: a small record that interrupts no other, fits the
 * current page and is close in time to the last. Everything else is turned down,
 * and takes ring_buffer_lock_reserve(). The buffer's contents are the same.
 *
 * Included by ring_buffer.c, whose internals these are. The steps A to D are
 * those of __rb_reserve_next(), so either way can be interrupted by the other.
 */
#include "ring_buffer_fast.h"

/* An interrupt may have written meanwhile, and left its commit to us. */
static noinline void *rb_fast_decline(struct ring_buffer_per_cpu *cpu_buffer)
{
	rb_end_commit(cpu_buffer);
	barrier();
	WRITE_ONCE(cpu_buffer->current_context, 0);
	return NULL;
}

/**
 * ring_buffer_fast_reserve - reserve a small record, if that is simple
 * @buffer: where
 * @size: in bytes, a multiple of 4
 * @now: a recent trace_clock_local(), to spare another reading
 *
 * Context: Any, with preemption off until ring_buffer_fast_commit().
 * Return: the record's data, or NULL if the caller has to take the long way.
 */
void *ring_buffer_fast_reserve(struct trace_buffer *buffer, unsigned int size, u64 now)
{
	unsigned int length = size + RB_EVNT_HDR_SIZE;
	struct ring_buffer_per_cpu *cpu_buffer;
	struct ring_buffer_event *event;
	int cpu = raw_smp_processor_id();
	struct buffer_page *tail_page;
	unsigned long write, tail;
	u64 before, after;

	if (RB_FORCE_8BYTE_ALIGNMENT ||
	    (!IS_ENABLED(CONFIG_ARCH_HAVE_NMI_SAFE_CMPXCHG) && in_nmi()))
		return NULL;

	if (unlikely(size > RB_MAX_SMALL_DATA || atomic_read(&buffer->record_disabled) ||
		     buffer->clock != trace_clock_local || buffer->time_stamp_abs ||
		     !cpumask_test_cpu(cpu, buffer->cpumask)))
		return NULL;

	cpu_buffer = buffer->buffers[cpu];
	if (unlikely(atomic_read(&cpu_buffer->record_disabled) || cpu_buffer->nest ||
		     READ_ONCE(cpu_buffer->current_context)))
		return NULL;

	/* Any context may take the outermost bit: whoever interrupts takes a lower one. */
	WRITE_ONCE(cpu_buffer->current_context, BIT(RB_CTX_NORMAL));
	barrier();
	rb_start_commit(cpu_buffer);
	barrier();

	/* As in rb_reserve_next_event(): only a commit in progress stops a swap. */
	if (IS_ENABLED(CONFIG_RING_BUFFER_ALLOW_SWAP) &&
	    unlikely(READ_ONCE(cpu_buffer->buffer) != buffer))
		return rb_fast_decline(cpu_buffer);

	/* A */
	tail_page = READ_ONCE(cpu_buffer->tail_page);
	write = local_read(&tail_page->write);
	tail = write & RB_WRITE_MASK;
	barrier();
	if (unlikely(!tail || tail + length > BUF_PAGE_SIZE ||
		     !rb_time_read(&cpu_buffer->before_stamp, &before) ||
		     !rb_time_read(&cpu_buffer->write_stamp, &after) || before != after))
		return rb_fast_decline(cpu_buffer);

	/* An interrupt may have written since @now, and stamps never go back. */
	now = max(now, after);
	if (unlikely(test_time_stamp(now - after)))
		return rb_fast_decline(cpu_buffer);

	/* B */
	rb_time_set(&cpu_buffer->before_stamp, now);

	/* C, but only if nothing was written since A, for then @after is stale. */
	if (unlikely(local_cmpxchg(&tail_page->write, write, write + length) != write)) {
		/* B may have made a nested writer's stale write_stamp look right. */
		rb_time_set(&cpu_buffer->before_stamp, 0);
		return rb_fast_decline(cpu_buffer);
	}

	/* D */
	rb_time_set(&cpu_buffer->write_stamp, now);

	event = __rb_page_index(tail_page, tail);
	event->type_len = size / RB_ALIGNMENT;
	event->time_delta = now - after;

	local_inc(&tail_page->entries);
	local_add(length, &cpu_buffer->entries_bytes);

	return event->array;
}

/**
 * ring_buffer_fast_commit - commit what ring_buffer_fast_reserve() returned
 * @buffer: as given to that
 */
void ring_buffer_fast_commit(struct trace_buffer *buffer)
{
	struct ring_buffer_per_cpu *cpu_buffer = buffer->buffers[raw_smp_processor_id()];

	local_inc(&cpu_buffer->entries);
	rb_end_commit(cpu_buffer);
	/* Still in the context, since waking calls functions that may be traced. */
	rb_wakeups(buffer, cpu_buffer);
	barrier();
	WRITE_ONCE(cpu_buffer->current_context, 0);
}
