// SPDX-License-Identifier: GPL-2.0
/*
 * Counting repeats, so that a flood is cheap and cannot push a rare failure out.
 *
 * A kind is one task's failures of one call, with one errno, at the same sites. A variant is those
 * of a kind with the same arguments. Each CPU remembers for a second the kinds and the variants
 * that it has seen:
 *
 *   stat("a") = ENOENT		a new kind, and a new variant: it is reported
 *   stat("b") = ENOENT		a new variant: it is reported, and uses up some of the kind's burst
 *   stat("a") = ENOENT		counted in its variant's slot
 *   ...
 *   stat("z99") = ENOENT	the burst is used up: counted in the kind's slot, which also keeps
 *				the latest arguments
 *
 * The consumers get a slot's count when the slot is used for something else, or when one of them
 * asks. So the way of a repeat writes nothing that another CPU does.
 */
#include <linux/cpu.h>
#include <linux/fdtable.h>
#include <linux/smp.h>
#include <linux/stringhash.h>
#include <linux/ktime.h>

#include "internal.h"

#define SLOT_LIFE	HZ
#define BURST		128

static struct latest_call *latest_of(struct failure_cpu *cpu, u64 key)
{
	return &cpu->latest[(key >> (64 - KIND_BITS)) % NR_LATEST];
}

static void give_count(struct failure_cpu *cpu, struct repeat_slot *slot)
{
	struct latest_call *latest = latest_of(cpu, slot->key);
	unsigned long ticks = slot->last - (slot->expires - SLOT_LIFE);
	struct failure_count count = {
		.id	= slot->id,
		.count	= slot->count,
		.last	= min(slot->began + (u64)ticks * TICK_NSEC, ktime_get_boot_fast_ns()),
	};

	if (latest->key == slot->key) {
		count.latest_size = failure_word_latest(&cpu->shared, latest);
		count.latest = cpu->shared.items.buffer;
		latest->key = 0;
	}
	slot->count = 0;
	failure_give_count(slot->takers, &count);
}

static noinline void fill_slot(struct failure_cpu *cpu, struct repeat_slot *slot, u64 key,
			       unsigned long takers)
{
	if (slot->count && slot->takers)
		give_count(cpu, slot);

	*slot = (struct repeat_slot){
		.key		= key,
		.expires	= jiffies + SLOT_LIFE,
		.takers		= takers,
		.began		= takers ? ktime_get_boot_fast_ns() : 0,
	};
}

static __always_inline u64 key_of(const struct failure *failure)
{
	u64 who = failure->is_foreign ? failure->pid :
		  failure_mix(failure_task_key(current), current->pid);
	u64 key = failure_mix(who, (u64)failure->call.nr << 32 | failure->kind << 16 |
				   (u16)failure->error);
	int error = failure->decided_as ?: failure->error;

	if (failure->decided_here && in_task())
		key = failure_mix(key, error_trail_fingerprint(error));
	return failure_mix(key, (unsigned long)failure->message);
}

/**
 * struct call_shape - which of a call's registers tell its variants apart, a bit for each
 * @numbers: those that are no pointer to something that is copied
 * @descriptors: those among them that are descriptors
 * @path_arg: if all that is copied is one path that the call walks, its argument's number plus 1
 */
struct call_shape {
	u8	numbers;
	u8	descriptors;
	u8	path_arg;
};

static struct call_shape shapes[SYSCALL_MAX_CALLS] __ro_after_init;

void __init failure_repeats_init(void)
{
	const struct syscall *call;
	struct call_shape *shape;
	unsigned int arg, copied;

	for_each_syscall(call) {
		shape = &shapes[call - syscall_table];
		for (arg = 0, copied = 0; arg < call->nr_args; arg++) {
			enum syscall_arg kind = call->args[arg];

			if (kind <= ARG_LAST_DEPENDENT)
				shape->numbers |= BIT(call->regs[arg]);
			if (kind == ARG_FD || kind == ARG_DIRFD)
				shape->descriptors |= BIT(call->regs[arg]);
			if (kind == ARG_PATH)
				shape->path_arg = arg + 1;
			copied += kind >= ARG_FIRST_COPIED;
		}
		if (copied != 1)
			shape->path_arg = 0;
	}
}

/* A descriptor's number says little, since the next file gets the same. */
static unsigned long identity_of_descriptor(int fd)
{
	struct file *file = fd < 0 ? NULL : files_lookup_fd_raw(current->files, fd);

	/* A file's memory lasts for a grace period, though another thread may have closed it. */
	return file ? (unsigned long)READ_ONCE(file->f_inode) : 0;
}

/**
 * struct pointed_at - what a call's arguments point to
 * @walk: the note of the one path, which the kernel has copied already; or NULL
 * @copies: otherwise this
 */
struct pointed_at {
	const struct note_slot	*walk;
	struct syscall_data	*copies;
};

static noinline u64 copy_and_hash(const struct failure *failure, struct syscall_data *copies)
{
	bool paused = error_trail_pause();

	syscall_capture(copies, &syscall_abis[failure->call.abi],
			&syscall_table[failure->call.index], failure->args, 0, CAPTURE_NO_SECRETS);
	error_trail_resume(paused);
	return full_name_hash(NULL, copies->bytes, copies->size);
}

/* @subject stands for what the arguments point to. */
static __always_inline u64 variant_of(const struct failure *failure, u64 subject)
{
	const struct call_shape *shape = &shapes[failure->call.index];
	u64 variant = failure->variant;
	unsigned long regs;

	for (regs = shape->numbers; regs; regs &= regs - 1)
		variant = variant * GOLDEN_RATIO_64 + failure->args[__ffs(regs)];
	for (regs = shape->descriptors; regs; regs &= regs - 1)
		variant += identity_of_descriptor(failure->args[__ffs(regs)]);
	return failure_mix(variant, subject);
}

static const struct note_slot *walk_of(struct failure_cpu *cpu, const struct failure *failure)
{
	if (!shapes[failure->call.index].path_arg)
		return NULL;
	return failure_noted_walk(cpu, failure->error);
}

/* Sets the variant and the subject from the arguments. */
static struct pointed_at look_at_arguments(struct failure_cpu *cpu, struct failure *failure)
{
	struct pointed_at pointed = { .walk = walk_of(cpu, failure), .copies = &cpu->own.copies };

	pointed.copies->size = 0;
	if (pointed.walk)
		failure->subject = pointed.walk->hash;
	else if (syscall_table[failure->call.index].flags & CALL_HAS_COPIES)
		failure->subject = copy_and_hash(failure, pointed.copies);

	failure->variant = variant_of(failure, failure->subject);
	return pointed;
}

static void keep_latest(struct failure_cpu *cpu, const struct failure *failure,
			struct pointed_at pointed)
{
	struct latest_call *latest = latest_of(cpu, failure->key);
	struct syscall_item *item = (void *)latest->copies;
	const void *bytes = pointed.copies->bytes;
	size_t size = pointed.copies->size, start = 0;

	if (pointed.walk) {
		bytes = pointed.walk->bytes + sizeof(struct failure_path);
		size = pointed.walk->size - sizeof(struct failure_path);
		*item = (struct syscall_item){ .arg = shapes[failure->call.index].path_arg - 1 };
		item->size = size;
		start = sizeof(*item);
	}

	latest->key = 0;
	if (start + size > sizeof(latest->copies) || failure->peer)
		return;

	latest->key = failure->key;
	latest->call = failure->call;
	latest->size = start + size;
	memcpy(latest->regs, failure->args, sizeof(latest->regs));
	memcpy(latest->copies + start, bytes, size);
}

static struct repeat_slot *variant_slot(struct failure_cpu *cpu, u64 id)
{
	return &cpu->variants[id >> (64 - VARIANT_BITS)];
}

enum counted { NOT_COUNTED, COUNTED_AS_VARIANT, COUNTED_AS_KIND };

/* A failure is not counted if it is a new variant that is to have a record. This takes no lock. */
static __always_inline enum counted count_if_old(struct failure_cpu *cpu, struct repeat_slot *kind,
						 u64 id, bool has_arguments)
{
	struct repeat_slot *variant = variant_slot(cpu, id);
	unsigned long now = jiffies;

	/* Without arguments, repeats use the burst up too, so failure_count_flood() sets in. */
	if (slot_holds(variant, id, now) && variant->takers == kind->takers) {
		slot_count(cpu, variant, now);
		kind->id = kind->id ?: id;
		kind->burst -= kind->burst && !has_arguments;
		return COUNTED_AS_VARIANT;
	}
	if (kind->burst)
		return NOT_COUNTED;

	slot_count(cpu, kind, now);
	return COUNTED_AS_KIND;
}

/* Returns whether @failure is a variant that has not been counted. */
static bool is_news(struct failure_cpu *cpu, struct repeat_slot *kind, struct failure *failure,
		    struct pointed_at pointed)
{
	enum counted counted = count_if_old(cpu, kind, failure->id, pointed.copies);
	struct repeat_slot *variant = variant_slot(cpu, failure->id);

	if (counted == COUNTED_AS_KIND && pointed.copies)
		keep_latest(cpu, failure, pointed);
	if (counted)
		return false;

	kind->burst--;
	kind->id = failure->id;
	fill_slot(cpu, variant, failure->id, kind->takers);
	variant->id = failure->id;
	return true;
}

/* Returns the folding consumers that are to take @failure; none if it has been counted. */
unsigned long failure_fold(struct failure_cpu *cpu, struct failure *failure)
{
	bool is_routine = failure->flags & FAILURE_ROUTINE;
	struct pointed_at pointed = { };
	unsigned long irqs, takers;
	struct repeat_slot *kind;

	failure->key = failure->key ?: key_of(failure);
	failure->subject = failure->args ? 0 : failure->variant;
	if (failure->args && !is_routine)
		pointed = look_at_arguments(cpu, failure);
	failure->id = failure_mix(failure->key, failure->variant);

	local_irq_save(irqs);
	kind = kind_slot(cpu, failure->key);
	if (!slot_holds(kind, failure->key, jiffies)) {
		takers = failure_who_wants(READ_ONCE(failure_folding_consumers), failure);
		fill_slot(cpu, kind, failure->key, takers);
		kind->burst = !takers ? 0 : is_routine ? 1 : BURST;
	}

	takers = kind->takers;
	if (failure_is_aside(failure)) {
		/* What a task writes is no failure, so past the burst it is left out uncounted. */
		takers = kind->burst ? takers : 0;
		kind->burst -= !!takers;
	} else if (takers && !is_news(cpu, kind, failure, pointed)) {
		takers = 0;
	}
	/* A consumer that stops folding has all slots cleared, by an interrupt. */
	if (!kind->burst && !READ_ONCE(failure_plain_consumers))
		kind->flood_key = kind->key;
	local_irq_restore(irqs);
	return takers;
}

static noinline void keep_latest_walk(struct failure_cpu *cpu, u64 key,
				      const struct note_slot *walk)
{
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	struct failure failure = { .key = key, .args = args };

	if (!failure_current_call(&failure.call))
		return;

	syscall_current_args(failure.call.abi, true, args);
	keep_latest(cpu, &failure, (struct pointed_at){ .walk = walk, .copies = &cpu->own.copies });
}

static __always_inline bool count_walk(struct failure_cpu *cpu, const struct note_slot *walk)
{
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	struct pt_regs *regs = current_pt_regs();
	/* This never leaves the function, so that the compiler need not clear it. */
	struct failure failure = {
		.kind = FAILURE_CALL, .error = walk->error, .decided_here = true, .args = args,
	};
	struct repeat_slot *kind;
	enum counted counted;
	u64 key;

	failure_set_call(&failure.call, syscall_current_abi(regs), syscall_get_nr(current, regs));
	if (!shapes[failure.call.index].path_arg)
		return false;

	key = key_of(&failure);
	kind = kind_slot(cpu, key);
	if (!slot_holds(kind, key, jiffies))
		return false;
	if (!kind->takers)
		return true;

	syscall_current_args(failure.call.abi, true, args);
	counted = count_if_old(cpu, kind, failure_mix(key, variant_of(&failure, walk->hash)), true);
	if (counted == COUNTED_AS_KIND)
		keep_latest_walk(cpu, key, walk);
	return counted;
}

/*
 * Counts the current task's call, which has ended with @error, if it is a repeat whose path a walk
 * has noted. Those are most failures of builds and of interpreters, and need no copy. Otherwise it
 * has to be reported.
 */
bool failure_count_failed_walk(int error)
{
	const struct note_slot *walk = NULL;
	struct failure_cpu *cpu;
	unsigned long irqs;
	bool counted;

	/* Nothing in between takes a lock, so lockdep need not know. */
	raw_local_irq_save(irqs);
	cpu = raw_cpu_read(failure_cpus);
	if (likely(cpu && !READ_ONCE(failure_plain_consumers)))
		walk = failure_noted_walk(cpu, error);
	counted = walk && count_walk(cpu, walk);
	raw_local_irq_restore(irqs);
	return counted;
}

/**
 * failure_count_flood - count a failure, if that is all that reporting it would do
 * @key: its &failure.key
 *
 * It spares a finder the work of filling in a &struct failure during a flood.
 *
 * Context: Any but an NMI.
 * Return: true if it has been counted, or nobody wants it. Otherwise it has to be reported.
 */
bool failure_count_flood(u64 key)
{
	unsigned long irqs;
	bool counted;

	raw_local_irq_save(irqs);
	counted = count_flood(key);
	raw_local_irq_restore(irqs);
	return counted;
}

/**
 * failure_open_tally - begin to count the repeats of a failure that has just been reported
 * @tally: has the failure's key and id
 *
 * It is for a finder that can tell a repeat more cheaply than it can make its key. The tally must
 * be closed by the next &failure_finder.flush for this CPU, and count for at most a second.
 *
 * Context: Interrupts are off.
 * Return: false if each repeat has to be reported.
 */
bool failure_open_tally(struct failure_tally *tally)
{
	struct failure_cpu *cpu = this_cpu_read(failure_cpus);
	const struct repeat_slot *kind, *variant;

	lockdep_assert_irqs_disabled();
	if (!cpu || READ_ONCE(failure_plain_consumers))
		return false;

	kind = kind_slot(cpu, tally->key);
	if (kind->key != tally->key)
		return false;

	/* A variant that came after the burst has no record of its own. */
	variant = variant_slot(cpu, tally->id);
	if (!slot_holds(variant, tally->id, jiffies) || variant->takers != kind->takers)
		tally->id = kind->id;

	tally->takers = kind->takers;
	tally->began = ktime_get_boot_fast_ns();
	tally->began_jiffies = jiffies;
	WRITE_ONCE(cpu->has_counts, true);
	return true;
}

/**
 * failure_close_tally - give the consumers the repeats that a finder has counted
 * @tally: from failure_open_tally(), or all zeros
 * @count: how many
 * @last: the jiffies of the last one
 *
 * Context: Interrupts are off.
 */
void failure_close_tally(const struct failure_tally *tally, u64 count, unsigned long last)
{
	u64 since = (u64)(last - tally->began_jiffies) * TICK_NSEC;
	const struct failure_count repeats = {
		.id	= tally->id,
		.count	= count,
		.last	= min(tally->began + since, ktime_get_boot_fast_ns()),
	};

	failure_give_count(tally->takers, &repeats);
}

static void flush_slots(struct failure_cpu *cpu, struct repeat_slot *slots, unsigned int count,
			bool forget)
{
	struct repeat_slot *slot;

	for (slot = slots; slot < slots + count; slot++) {
		if (slot->count && slot->takers)
			give_count(cpu, slot);
		if (forget)
			*slot = (struct repeat_slot){ };
	}
}

static void flush_cpu(int nr, bool forget)
{
	struct failure_cpu *cpu = per_cpu(failure_cpus, nr);
	unsigned int guard = tracer_hide_calls();

	lockdep_assert_irqs_disabled();
	WRITE_ONCE(cpu->has_counts, false);
	failure_flush_finders(nr);
	flush_slots(cpu, cpu->kinds, ARRAY_SIZE(cpu->kinds), forget);
	flush_slots(cpu, cpu->variants, ARRAY_SIZE(cpu->variants), forget);
	tracer_show_calls(guard);
}

static void flush_this_cpu(void *forget)
{
	flush_cpu(smp_processor_id(), *(bool *)forget);
}

static bool needs_flush(int cpu, void *forget)
{
	return *(bool *)forget || READ_ONCE(per_cpu(failure_cpus, cpu)->has_counts);
}

/* An interrupt does it, since a worker would never run on a CPU that a real-time task has. */
static void flush_all(bool forget)
{
	static DEFINE_MUTEX(offline_lock);
	int cpu;

	cpus_read_lock();
	on_each_cpu_cond(needs_flush, flush_this_cpu, &forget, true);

	mutex_lock(&offline_lock);
	for_each_possible_cpu(cpu) {
		if (cpu_online(cpu) || !needs_flush(cpu, &forget))
			continue;
		local_irq_disable();
		flush_cpu(cpu, forget);
		local_irq_enable();
	}
	mutex_unlock(&offline_lock);
	cpus_read_unlock();
}

/* Give the consumers all counts that are due to them. */
void failure_flush_repeats(void)
{
	flush_all(false);
}

/* The same; and the next failure of each kind is reported, since somebody may not know of it. */
void failure_forget_repeats(void)
{
	flush_all(true);
}
