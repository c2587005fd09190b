// SPDX-License-Identifier: GPL-2.0
/*
 * Random trees of calls, from two threads and two timers on each CPU, while the
 * number of checkers goes from none to all and back.
 */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/prandom.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "stress.h"

#define THREADS_PER_CPU	2
#define TIMER_PERIOD_NS	(2 * NSEC_PER_MSEC)

/* A single user takes the core's fast paths, so each round runs one alone for this long. */
#define ALONE_MS	2000

static unsigned int seed = 1;
module_param(seed, uint, 0644);
MODULE_PARM_DESC(seed, "Of the trees, and of the order in which users come and go");

struct cpu_load {
	struct task_struct	*threads[THREADS_PER_CPU];
	struct hrtimer		hard;
	struct hrtimer		soft;
};

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	probe_interrupt();
	hrtimer_forward_now(timer, TIMER_PERIOD_NS);
	return HRTIMER_RESTART;
}

static void start_timer(struct hrtimer *timer, enum hrtimer_mode mode)
{
	hrtimer_init(timer, CLOCK_MONOTONIC, mode);
	timer->function = tick;
	hrtimer_start(timer, TIMER_PERIOD_NS, mode);
}

static void start_timers(void *data)
{
	struct cpu_load *load = data;

	start_timer(&load->hard, HRTIMER_MODE_REL_PINNED_HARD);
	start_timer(&load->soft, HRTIMER_MODE_REL_PINNED_SOFT);
}

/* A body that stays open across a change of users, now and then. */
static void nap_in_tree(struct probe *probe)
{
	probe_tree(probe);
	msleep(probe->shape % 64 ? 0 : 500);
	probe_tree(probe);
}

static int call_trees(void *data)
{
	struct rnd_state random;
	unsigned int trees;

	set_user_nice(current, 5);
	prandom_seed_state(&random, (unsigned long)data);
	for (trees = 1; !kthread_should_stop(); trees++) {
		probe_call(NULL, false, trees % 256 ? probe_tree : nap_in_tree,
			   prandom_u32_state(&random));
		cond_resched_tasks_rcu_qs();
	}
	return 0;
}

static int start_load(struct cpu_load *load, int cpu)
{
	struct task_struct *thread;
	unsigned long i;

	smp_call_function_single(cpu, start_timers, load, true);
	for (i = 0; i < THREADS_PER_CPU; i++) {
		thread = kthread_run(call_trees, (void *)(seed + cpu * THREADS_PER_CPU + i),
				     "fgraph_stress");
		if (IS_ERR(thread))
			return PTR_ERR(thread);
		load->threads[i] = thread;
	}
	return 0;
}

static void stop_load(struct cpu_load *load)
{
	int i;

	if (load->hard.function) {
		hrtimer_cancel(&load->hard);
		hrtimer_cancel(&load->soft);
	}
	for (i = 0; i < THREADS_PER_CPU && load->threads[i]; i++)
		kthread_stop(load->threads[i]);
}

/* A random checker that is on, or that is off. There has to be one. */
static unsigned int pick_checker(struct rnd_state *random, bool on)
{
	unsigned int n = prandom_u32_state(random) % FGRAPH_MAX_USERS;

	while (checker_is_on(n) != on)
		n = (n + 1) % FGRAPH_MAX_USERS;
	return n;
}

static int start_any(struct rnd_state *random, unsigned int roots)
{
	unsigned int funcs = 1 + prandom_u32_state(random) % ALL_FUNCS;

	return checker_start(pick_checker(random, false), funcs | roots, roots);
}

/* The users that fill the slots have @roots; those that take one over have none. */
static int fill_and_empty(struct rnd_state *random, unsigned int roots)
{
	int users, ret;

	ret = checker_start(pick_checker(random, false), ALL_FUNCS, roots);
	msleep(ALONE_MS);
	for (users = 1; users < FGRAPH_MAX_USERS && !ret; users++)
		ret = start_any(random, roots);

	/* Some slots change hands at once, under the calls that are open. */
	while (users && !ret) {
		checker_stop(pick_checker(random, true));
		if (prandom_u32_state(random) % 3)
			users--;
		else
			ret = start_any(random, 0);
	}
	return ret;
}

/* Once with every gate open, and once with users that let the gates close. */
static int churn_round(struct rnd_state *random)
{
	return fill_and_empty(random, 0) ?:
	       fill_and_empty(random, BIT(prandom_u32_state(random) % NR_PROBE_FUNCS));
}

/* Whole rounds, until so many more calls have been checked. It needs all the slots. */
static int churn(unsigned int calls)
{
	unsigned long before = stress_total(STRESS_CHECKED), checked = before;
	struct cpu_load *loads = kcalloc(nr_cpu_ids, sizeof(*loads), GFP_KERNEL);
	struct rnd_state random;
	int cpu, ret = 0;

	if (!loads)
		return -ENOMEM;

	checkers_stop();
	prandom_seed_state(&random, seed);
	cpus_read_lock();
	for_each_online_cpu(cpu)
		ret = ret ?: start_load(&loads[cpu], cpu);
	cpus_read_unlock();

	while (!ret && checked - before < calls && !stress_total(STRESS_FAULTS)) {
		ret = signal_pending(current) ? -EINTR : churn_round(&random);
		if (!ret && stress_total(STRESS_CHECKED) == checked)
			ret = -EIO;
		checked = stress_total(STRESS_CHECKED);
	}

	for_each_possible_cpu(cpu)
		stop_load(&loads[cpu]);
	checkers_stop();
	kfree(loads);
	return ret;
}

STRESS_COMMAND(churn, churn);
