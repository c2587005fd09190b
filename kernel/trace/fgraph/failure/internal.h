/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files between the finders and the consumers share.
 *
 *   event.c    who listens, and the way of a failure to them
 *   repeats.c  counting repeats, on each CPU
 *   notes.c    what a call learns on its way: facts, and where a path walk stopped
 *   log.c      what the kernel says during a call
 *   items*.c   from a struct failure to the items of a record
 *   print.c    from items to text
 *   calls.c    the finder of failed system calls
 *   probes.c   the finder of errors that are no call's result
 */
#ifndef _FGRAPH_FAILURE_INTERNAL_H
#define _FGRAPH_FAILURE_INTERNAL_H

#include <linux/seqlock.h>

#include "../decode/reserve.h"
#include "../entry/watch.h"
#include "consumer.h"

/* The longest name of a call, and the longest text of a request */
#define FAILURE_MAX_WORDS	80

#define KIND_BITS		9
#define VARIANT_BITS		8
#define NR_LATEST		16
#define NR_NOTES		32

/* The type of a note that is a line of the log, and no item yet */
#define NOTE_LINE		U16_MAX

/**
 * struct repeat_slot - a kind of failure, or one variant of it, that this CPU has seen lately
 * @key: which; 0 if the slot is free
 * @expires: in jiffies. The next one after that is reported again, so that the consumers' filters
 *	are asked anew and their records stay fresh.
 * @last: the jiffies of the last one that was counted
 * @count: of those that the consumers have not been told of
 * @burst: how many more variants of a kind get a record
 * @takers: the consumers that want it, a bit for each
 * @id: of the latest record, to which the count belongs
 * @began: ktime_get_boot_fast_ns() when the slot was filled
 * @flood_key: @key, once no consumer needs more of the kind than its count; otherwise 0
 */
struct repeat_slot {
	u64		key;
	unsigned long	expires;
	unsigned long	last;
	u32		count;
	u32		burst;
	unsigned long	takers;
	u64		id;
	u64		began;
	u64		flood_key;
} __aligned(8 * sizeof(long));

/**
 * struct latest_call - the arguments of the last failure that a kind has counted past its burst
 * @key: of the kind, or 0
 * @call: which call
 * @regs: its registers
 * @size: of @copies
 * @copies: as in &struct syscall_data
 */
struct latest_call {
	u64			key;
	struct failure_call	call;
	unsigned long		regs[SYSCALL_NR_ARGS];
	unsigned int		size;
	u8			copies[FAILURE_MAX_LATEST];
};

/**
 * struct note_slot - an item that waits for its task's call to fail. Only its own CPU writes it.
 * @seq: for a reader, since the task may have moved to another CPU
 * @task: whose it is; only ever compared
 * @error: what it explains
 * @type: %FAILURE_ITEM_FACT, %FAILURE_ITEM_PATH or %NOTE_LINE
 * @size: of @bytes
 * @hash: of a path
 * @bytes: the item's
 */
struct note_slot {
	seqcount_t		seq;
	const struct task_struct *task;
	s16			error;
	u16			type;
	u16			size;
	u32			hash;
	char			bytes[FAILURE_MAX_FACT];
};

/**
 * struct failure_scratch - room to put a record together in
 * @items: the record's data
 * @cause: from the error sites
 * @copies: of what the arguments point to
 */
struct failure_scratch {
	struct trace_seq	items;
	struct error_cause	cause;
	struct syscall_data	copies;
};

/**
 * struct failure_cpu - what each CPU has while anybody listens
 * @kinds: by the hash of their keys. These and the next three are used with interrupts off.
 * @variants: likewise
 * @latest: likewise
 * @has_counts: a slot has been counted in since the last flush
 * @next_note: the oldest of @notes
 * @notes: a ring, which is written in a task with preemption off
 * @own: for the current task's own failures, with preemption off
 * @shared: for all else, with interrupts off
 * @next_unused: while it waits to be freed
 */
struct failure_cpu {
	struct repeat_slot	kinds[BIT(KIND_BITS)];
	struct repeat_slot	variants[BIT(VARIANT_BITS)];
	struct latest_call	latest[NR_LATEST];
	bool			has_counts;
	unsigned int		next_note;
	struct note_slot	notes[NR_NOTES];
	struct failure_scratch	own;
	struct failure_scratch	shared;
	struct failure_cpu	*next_unused;
};

/* event.c. NULL while nobody listens; it is freed after a grace period. */
DECLARE_PER_CPU(struct failure_cpu *, failure_cpus);
/* The consumers that take every failure, and those that fold; a bit for each */
extern unsigned long failure_plain_consumers, failure_folding_consumers;
unsigned long failure_who_wants(unsigned long consumers, const struct failure *failure);
void failure_give_count(unsigned long consumers, const struct failure_count *count);
void failure_flush_finders(int cpu);

/* repeats.c */
void failure_repeats_init(void);
unsigned long failure_fold(struct failure_cpu *cpu, struct failure *failure);
bool failure_count_failed_walk(int error);

static __always_inline struct repeat_slot *kind_slot(struct failure_cpu *cpu, u64 key)
{
	return &cpu->kinds[key >> (64 - KIND_BITS)];
}

static __always_inline bool slot_holds(const struct repeat_slot *slot, u64 key, unsigned long now)
{
	return slot->key == key && time_before(now, slot->expires);
}

static __always_inline void slot_count(struct failure_cpu *cpu, struct repeat_slot *slot,
				       unsigned long now)
{
	slot->count++;
	slot->last = now;
	WRITE_ONCE(cpu->has_counts, true);
}

/* failure_count_flood(), with interrupts off. It calls nothing, so they can be off raw. */
static __always_inline bool count_flood(u64 key)
{
	struct failure_cpu *cpu = raw_cpu_read(failure_cpus);
	unsigned long now = jiffies;
	struct repeat_slot *slot;

	if (unlikely(!cpu))
		return false;

	slot = kind_slot(cpu, key);
	if (unlikely(slot->flood_key != key || time_after_eq(now, slot->expires)))
		return false;

	slot_count(cpu, slot, now);
	return true;
}

/* Stands for @task as long as it runs the same program in the same cgroups. */
static __always_inline u64 failure_task_key(const struct task_struct *task)
{
	u64 key = task->start_time + task->self_exec_id;

#ifdef CONFIG_CGROUPS
	key += (unsigned long)rcu_access_pointer(task->cgroups);
#endif
	return key;
}

/* notes.c */
extern struct failure_finder failure_notes_finder;

/* What a task keeps of @slot, which is one of this CPU's */
static __always_inline u32 note_number(const struct failure_cpu *cpu, const struct note_slot *slot)
{
	return smp_processor_id() * NR_NOTES + (slot - cpu->notes);
}

/* The slot that a number stands for. It may be another task's by now. */
static inline struct note_slot *note_slot_of(u32 number)
{
	struct failure_cpu *cpu = READ_ONCE(per_cpu(failure_cpus, number / NR_NOTES));

	return cpu ? &cpu->notes[number % NR_NOTES] : NULL;
}

/* Preemption must be off until the caller ends the write to the slot's sequence count. */
static __always_inline struct note_slot *note_begin(struct failure_cpu *cpu, int error, u16 type)
{
	struct note_slot *slot = &cpu->notes[cpu->next_note++ % NR_NOTES];

	raw_write_seqcount_begin(&slot->seq);
	slot->task = current;
	slot->error = error;
	slot->type = type;
	return slot;
}

/* The current call's last note, if it is on this CPU and of a walk that has ended with @error */
static __always_inline const struct note_slot *
failure_noted_walk(struct failure_cpu *cpu, int error)
{
	const struct syscall_watch *watch = &current->syscall_watch;
	u32 number = watch->nr_notes ? watch->notes[watch->nr_notes - 1] : U32_MAX;
	const struct note_slot *slot = &cpu->notes[number % NR_NOTES];

	return number / NR_NOTES == smp_processor_id() && slot->task == current &&
	       slot->type == FAILURE_ITEM_PATH && slot->error == error ? slot : NULL;
}

void failure_add_notes(struct trace_seq *items, int error, bool with_path);
bool failure_has_reason_noted(int error);
void failure_note_stderr(const struct failure_call *call, bool is_vector, size_t written);

/* log.c */
extern struct failure_finder failure_log_finder;
void failure_forget_log(void);
bool failure_add_log(struct failure_scratch *scratch, const struct failure *failure);

/* items.c. An item's writer sets its size, and moves the end of @items past its bytes. */
static inline struct failure_item *failure_begin_item(struct trace_seq *items,
						      enum failure_item_type type)
{
	struct failure_item *item = (void *)items->buffer + items->seq.len;

	item->type = type;
	items->seq.len += sizeof(*item);
	return item;
}

void failure_items_init(void);
unsigned int failure_word_latest(struct failure_scratch *scratch, const struct latest_call *latest);

/* calls.c: what a call is, by its place in syscall_table */
#define CALL_RETRIES		BIT(0)	/* its EAGAIN means "try again" */
#define CALL_MAY_TIME_OUT	BIT(1)	/* but not on a socket that blocks, which is argument 0 */
#define CALL_FLAGS_IN_2		BIT(2)	/* that argument can have MSG_DONTWAIT */
#define CALL_FLAGS_IN_3		BIT(3)
#define CALL_IS_WRITE		BIT(4)
#define CALL_IS_WRITEV		BIT(5)
#define CALL_IS_GETSOCKOPT	BIT(6)

extern u8 failure_call_traits[SYSCALL_MAX_CALLS];
void failure_calls_init(void);

static __always_inline void failure_set_call(struct failure_call *call, unsigned int abi, int nr)
{
	call->nr = nr;
	call->abi = abi;
	call->index = syscall_index(abi, nr);
}

/* probes.c */
extern struct failure_finder failure_probes_finder;

#endif /* _FGRAPH_FAILURE_INTERNAL_H */
