// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path of a call's time on the CPU, from samples of its stack. Timing each
 * function would make a call several times slower, and quick ones would seem slow.
 *
 * A call keeps only one path. Each of its levels is a running vote between the callees
 * of the level above, which a callee with most of the time is sure to win.
 */
#include <linux/kallsyms.h>
#include <linux/stacktrace.h>
#include <asm/irq_regs.h>

#include "slow.h"

/* The manual states these. */
#define MIN_PERIOD	(250 * NSEC_PER_USEC)
#define MAX_PERIOD	(4 * NSEC_PER_MSEC)
#define MIN_SAMPLES	3

/* Where interrupts are dear, as in an emulator, a period is so many times what one has cost. */
#define COST_FACTOR	16

static u64 time_on_cpu(const struct slow_task *task)
{
	return task->parts[SLOW_ON_CPU] + task->parts[SLOW_RECLAIM] + task->parts[SLOW_COMPACTION];
}

/* A call that is only just slow gets a few samples, and a long one gets them less often. */
static ktime_t period(struct slow_run *run, u64 on_cpu, u64 cost)
{
	u64 wanted = max3(slow_thresh(run) / 4, on_cpu / 32, cost * COST_FACTOR);

	return clamp_t(u64, wanted, MIN_PERIOD, MAX_PERIOD);
}

/* A module's symbols take too long to search, so each place there stands for itself. */
static unsigned long function_around(unsigned long address)
{
	unsigned long size, offset;

	if (core_kernel_text(address) && kallsyms_lookup_size_offset(address, &size, &offset))
		return address - offset;
	return address;
}

/* @stack has the innermost function first. */
static void vote(struct slow_hot *hot, const unsigned long *stack, unsigned int count, u64 time)
{
	unsigned long function;
	unsigned int n;

	for (n = 0; n < count && n < SLOW_MAX_PATH; n++) {
		function = function_around(stack[count - 1 - n]);
		if (n < hot->count && hot->levels[n].function == function) {
			hot->levels[n].time += time;
			hot->levels[n].lead += time;
			continue;
		}

		if (n >= hot->count)
			hot->levels[n].lead = 0;
		hot->levels[n].lead -= time;
		if (hot->levels[n].lead >= 0)
			return;

		hot->levels[n].function = function;
		hot->levels[n].time = time;
		hot->levels[n].lead = -hot->levels[n].lead;
		hot->count = n + 1;
	}
}

static void take_sample(struct slow_cpu *cpu, struct slow_task *task, struct pt_regs *regs)
{
	unsigned int count = stack_trace_save_regs(regs, cpu->stack, SLOW_MAX_STACK, 0);
	u64 time = time_on_cpu(task) - task->hot.seen;

	/* Short runs between sleeps can escape the timer, and this sample says nothing of them. */
	task->hot.seen += time;
	time = min(time, slow_since(cpu->sampler.armed, task->mark));
	task->hot.sampled += time;
	task->hot.samples++;
	if (!count || count == SLOW_MAX_STACK)
		return;

	/* The first is no return address. */
	cpu->stack[0]++;
	vote(&task->hot, cpu->stack, slow_drop_entry_code(cpu->stack, count), time);
}

static enum hrtimer_restart sampler_fired(struct hrtimer *timer)
{
	struct slow_cpu *cpu = container_of(timer, struct slow_cpu, sampler.timer);
	struct slow_run *run = cpu->sampler.run;
	struct slow_task *task = slow_current(run);
	struct pt_regs *regs = get_irq_regs();
	u64 cost = 0;

	/* The timers of a CPU that goes offline move to another. */
	if (!task || cpu != this_cpu_ptr(run->cpus) || slow_option(run, SLOW_OPT_LIGHT) ||
	    READ_ONCE(run->stopped)) {
		WRITE_ONCE(cpu->sampling, false);
		return HRTIMER_NORESTART;
	}

	if (task->part == SLOW_INTERRUPTS && !in_serving_softirq()) {
		/* This interrupt is ours, from its beginning. */
		task->part = SLOW_TRACING;
		if (regs && !user_mode(regs) && !slow_is_young(run, task, task->mark))
			take_sample(cpu, task, regs);
		cost = slow_since(task->mark, slow_clock());
	}

	/* From now, so that the task gets a whole period however long the sample took. */
	cpu->sampler.armed = slow_clock();
	hrtimer_set_expires(timer, ktime_get() + period(run, time_on_cpu(task), cost));
	return HRTIMER_RESTART;
}

void slow_init_sampler(struct slow_run *run, struct slow_cpu *cpu)
{
	hrtimer_init(&cpu->sampler.timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	cpu->sampler.timer.function = sampler_fired;
	cpu->sampler.run = run;
}

/*
 * It runs until it finds the CPU in no call, so a burst of calls starts it only once in
 * a period. Like the scheduler's own hrtick, it can be started under the rq lock.
 */
void slow_start_sampler(struct slow_run *run)
{
	struct slow_cpu *cpu = this_cpu_ptr(run->cpus);

	WRITE_ONCE(cpu->sampling, true);
	cpu->sampler.armed = slow_clock();
	hrtimer_start(&cpu->sampler.timer, period(run, 0, 0), HRTIMER_MODE_REL_PINNED_HARD);
}

/* Fill in what @call says of the samples. */
void slow_hot_path(const struct slow_task *task, struct slow_call *call)
{
	const struct slow_hot *hot = &task->hot;
	unsigned int n;

	call->samples = hot->samples;
	if (hot->samples < MIN_SAMPLES)
		return;

	for (n = 0; n < hot->count && 2 * hot->levels[n].time > hot->sampled; n++)
		call->hot.addresses[n] = hot->levels[n].function;

	call->hot.count = n;
	if (n)
		call->hot_time = hot->levels[n - 1].time;
}
