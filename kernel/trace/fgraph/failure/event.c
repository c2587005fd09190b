// SPDX-License-Identifier: GPL-2.0
/*
 * Who listens for failures, and the way of a failure to them.
 *
 * The finders are on while there is a consumer. A consumer is known by a bit, so that the slots
 * that count repeats can say whose they are without holding a pointer.
 */
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/srcu.h>

#include "../entry/code.h"
#include "internal.h"

DEFINE_STATIC_KEY_FALSE(failure_watched);
EXPORT_SYMBOL_GPL(failure_watched);

DEFINE_PER_CPU(struct failure_cpu *, failure_cpus);
unsigned long failure_plain_consumers __read_mostly, failure_folding_consumers __read_mostly;

/* Guards the consumers and the finders. A failure on its way has preemption off instead. */
static DEFINE_MUTEX(consumers_lock);
static struct failure_consumer __rcu *consumers[BITS_PER_LONG] __read_mostly;
static LIST_HEAD(finders);

/* Explainers run with preemption on, so this keeps the consumers and their sites meanwhile. */
DEFINE_STATIC_SRCU(explaining);
static LIST_HEAD(explainers);
static DECLARE_BITMAP(explained_errors, MAX_ERRNO + 1) __read_mostly;

void __init failure_add_finder(struct failure_finder *finder)
{
	mutex_lock(&consumers_lock);
	list_add_tail_rcu(&finder->node, &finders);
	/* A tracer on the kernel's command line is running already. */
	if (failure_plain_consumers | failure_folding_consumers)
		WARN_ON(finder->start());
	mutex_unlock(&consumers_lock);
}

void __init failure_add_explainer(struct failure_explainer *explainer)
{
	const u16 *error;

	list_add_tail(&explainer->node, &explainers);
	for (error = explainer->errors; error && *error; error++)
		__set_bit(*error, explained_errors);
}

/* Takes the next consumer that is still there out of @mask; or NULL. Preemption must be off. */
static struct failure_consumer *next_consumer(unsigned long *mask)
{
	struct failure_consumer *consumer = NULL;

	for (; *mask && !consumer; *mask &= *mask - 1)
		consumer = rcu_dereference_sched(consumers[__ffs(*mask)]);
	return consumer;
}

unsigned long failure_who_wants(unsigned long mask, const struct failure *failure)
{
	struct failure_consumer *consumer;
	unsigned long takers = 0;

	while ((consumer = next_consumer(&mask)))
		takers |= consumer->wants(consumer, failure) ? consumer->bit : 0;
	return takers;
}

void failure_give_count(unsigned long mask, const struct failure_count *count)
{
	struct failure_consumer *consumer;

	while ((consumer = next_consumer(&mask)))
		consumer->take_count(consumer, count);
}

/* No finder is ever taken off the list, so it can be read without the lock. */
void failure_flush_finders(int cpu)
{
	struct failure_finder *finder;

	list_for_each_entry_lockless(finder, &finders, node) {
		if (finder->flush)
			finder->flush(cpu);
	}
}

/* Called and returns with calls hidden by @guard. @takers stay subscribed, or at least valid. */
static noinline void ask_explainers(const struct failure *failure, unsigned long takers,
				    unsigned int *guard)
{
	struct error_cause cause __uninitialized;
	struct failure_explainer *explainer;
	struct failure_consumer *consumer;
	bool has_cause = false, paused;

	while ((consumer = next_consumer(&takers)))
		has_cause |= consumer->has_checks;
	has_cause = has_cause && error_cause_find(&cause, failure->error, NULL, NULL);

	paused = error_trail_pause();
	tracer_show_calls(*guard);
	list_for_each_entry(explainer, &explainers, node) {
		if (explainer->errors ? errno_is_among(failure->error, explainer->errors) :
					current->syscall_watch.has_clue)
			explainer->explain(failure, has_cause ? &cause : NULL);
	}
	*guard = tracer_hide_calls();
	error_trail_resume(paused);
}

static void hand_over(const struct failure *failure, unsigned long takers)
{
	struct failure_consumer *consumer;

	while ((consumer = next_consumer(&takers)))
		consumer->take(consumer, failure);
}

static void deliver(const struct failure *failure, unsigned long takers, unsigned int *guard)
{
	int reader;

	if ((failure->kind != FAILURE_CALL && failure->kind != FAILURE_NETLINK) ||
	    (failure->flags & FAILURE_ROUTINE) ||
	    !(test_bit(-failure->error, explained_errors) || current->syscall_watch.has_clue)) {
		hand_over(failure, takers);
		return;
	}

	reader = srcu_read_lock(&explaining);
	ask_explainers(failure, takers, guard);
	hand_over(failure, takers);
	srcu_read_unlock(&explaining, reader);
}

/**
 * failure_report - give a failure to the consumers that want it
 * @failure: what is known of it; its key and its id are filled in
 *
 * Context: Any in which RCU is watching, but not an NMI. For a %FAILURE_CALL and a
 * %FAILURE_NETLINK, one in which the explainers can run.
 */
void failure_report(struct failure *failure)
{
	/* The calls that are made here are no part of what another tracer is showing. */
	unsigned int guard = tracer_hide_calls();
	struct failure_cpu *cpu = raw_cpu_read(failure_cpus);
	unsigned long takers = 0;

	if (cpu && !in_nmi()) {
		takers = READ_ONCE(failure_plain_consumers);
		if (takers)
			takers = failure_who_wants(takers, failure);
		if (READ_ONCE(failure_folding_consumers) && failure->kind != FAILURE_NOTE_PATH)
			takers |= failure_fold(cpu, failure);
	}
	if (takers)
		deliver(failure, takers, &guard);
	tracer_show_calls(guard);
}

static void free_cpus(void)
{
	struct failure_cpu *state, *unused = NULL;
	int cpu;

	for_each_possible_cpu(cpu) {
		state = xchg(per_cpu_ptr(&failure_cpus, cpu), NULL);
		if (state) {
			state->next_unused = unused;
			unused = state;
		}
	}
	synchronize_rcu();
	while ((state = unused)) {
		unused = state->next_unused;
		kvfree(state);
	}
}

static int alloc_cpus(void)
{
	struct failure_cpu *state;
	int cpu;

	for_each_possible_cpu(cpu) {
		state = kvzalloc_node(sizeof(*state), GFP_KERNEL, cpu_to_node(cpu));
		if (!state)
			return -ENOMEM;
		/* Pairs with the dependent loads of whoever reads the pointer. */
		smp_store_release(per_cpu_ptr(&failure_cpus, cpu), state);
	}
	return 0;
}

/* Stops the finders before @end. */
static void stop_finders(struct list_head *end)
{
	struct failure_finder *finder = list_entry(end, struct failure_finder, node);

	list_for_each_entry_continue_reverse(finder, &finders, node)
		finder->stop();
	free_cpus();
}

static int start_finders(void)
{
	struct failure_finder *finder;
	int ret = alloc_cpus();

	entry_code_find();
	list_for_each_entry(finder, &finders, node) {
		ret = ret ?: finder->start();
		if (ret) {
			stop_finders(&finder->node);
			return ret;
		}
	}
	static_branch_enable(&failure_watched);
	return 0;
}

static unsigned long all_consumers(void)
{
	return failure_plain_consumers | failure_folding_consumers;
}

static enum syscall_watch_level level_for(const struct failure_consumer *consumer)
{
	return consumer->watches_all ? SYSCALL_WATCH_ALL : SYSCALL_WATCH_FAILURES;
}

/* The slots that exist know nothing of a consumer that begins to fold. */
static void set_folding(struct failure_consumer *consumer, bool folds)
{
	unsigned long *from = folds ? &failure_plain_consumers : &failure_folding_consumers;
	unsigned long *to = folds ? &failure_folding_consumers : &failure_plain_consumers;

	lockdep_assert_held(&consumers_lock);
	WRITE_ONCE(*to, *to | consumer->bit);
	WRITE_ONCE(*from, *from & ~consumer->bit);
	failure_forget_repeats();
}

/**
 * failure_set_folding - change whether a consumer's repeats are only counted
 * @consumer: it is subscribed, and gets the counts that are due to it
 * @folds: whether they are
 *
 * Context: May sleep.
 */
void failure_set_folding(struct failure_consumer *consumer, bool folds)
{
	mutex_lock(&consumers_lock);
	set_folding(consumer, folds);
	mutex_unlock(&consumers_lock);
}

/**
 * failure_subscribe - begin to take failures
 * @consumer: stays in use until failure_unsubscribe()
 * @folds: repeats are only counted
 *
 * Context: May sleep.
 * Return: 0, -ENOMEM, or -EBUSY if there are %BITS_PER_LONG consumers.
 */
int failure_subscribe(struct failure_consumer *consumer, bool folds)
{
	int ret = syscall_watch_get(level_for(consumer));

	if (ret)
		return ret;

	mutex_lock(&consumers_lock);
	if (!all_consumers())
		ret = start_finders();
	else if (all_consumers() == ULONG_MAX)
		ret = -EBUSY;

	if (!ret) {
		consumer->bit = BIT(ffz(all_consumers()));
		rcu_assign_pointer(consumers[__ffs(consumer->bit)], consumer);
		set_folding(consumer, folds);
	}
	mutex_unlock(&consumers_lock);

	if (ret)
		syscall_watch_put(level_for(consumer));
	return ret;
}

/**
 * failure_unsubscribe - undo failure_subscribe()
 * @consumer: gets the counts that are due to it. None of its callbacks runs once this has returned.
 *
 * Context: May sleep.
 */
void failure_unsubscribe(struct failure_consumer *consumer)
{
	mutex_lock(&consumers_lock);
	WRITE_ONCE(failure_plain_consumers, failure_plain_consumers & ~consumer->bit);
	WRITE_ONCE(failure_folding_consumers, failure_folding_consumers & ~consumer->bit);
	failure_forget_repeats();

	RCU_INIT_POINTER(consumers[__ffs(consumer->bit)], NULL);
	/* A failure that has seen the consumer enters the SRCU section with preemption off. */
	synchronize_rcu();
	synchronize_srcu(&explaining);

	if (!all_consumers()) {
		static_branch_disable(&failure_watched);
		stop_finders(&finders);
	}
	mutex_unlock(&consumers_lock);
	syscall_watch_put(level_for(consumer));
}

/* The Makefile puts this after the decoder's, which makes the table, and before all that use it. */
static int __init failure_event_init(void)
{
	if (!syscall_table)
		return -ENODEV;

	failure_calls_init();
	failure_repeats_init();
	failure_items_init();
	failure_add_finder(&failure_notes_finder);
	failure_add_finder(&failure_log_finder);
	failure_add_finder(&failure_probes_finder);
	return 0;
}
core_initcall(failure_event_init);
