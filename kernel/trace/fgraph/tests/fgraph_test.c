// SPDX-License-Identifier: GPL-2.0
/*
 * The kselftests' helper. Writing a number to one of its parameters makes calls
 * whose depth, length and result are known:
 *
 *   recurse  N nested calls of fgraph_test_recurse()
 *   value    fgraph_test_value() returns N through fgraph_test_relay()
 *   sleep    fgraph_test_sleep() sleeps N milliseconds
 *   tree     N times: top { left { leaf }  right { left { leaf } }  leaf }
 *   jump     N times: fgraph_test_caller() calls one that jumps to a leaf
 *   kill     ftrace shuts itself down, until the next boot
 *
 * Loaded with users=N, it is also N users of the core, which check every return
 * against its entry. They WARN if anything is amiss.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/fgraph.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/slab.h>

#include "opaque_call.h"

/* These limits keep a workload within the kernel's stack and a test's timeout. */
#define MAX_RECURSION	300
#define MAX_REPEATS	100000

static noinline long fgraph_test_recurse(long calls)
{
	long made = calls > 1 ? CALL(fgraph_test_recurse, calls - 1) : 0;

	OPTIMIZER_HIDE_VAR(made);
	return made + 1;
}

static noinline long fgraph_test_value(long value)
{
	return value;
}

static noinline long fgraph_test_relay(long value)
{
	value = CALL(fgraph_test_value, value);
	barrier();
	return value;
}

static noinline long fgraph_test_sleep(long msecs)
{
	msleep(msecs);
	return 0;
}

static noinline long fgraph_test_leaf(void)
{
	return 1;
}

static noinline long fgraph_test_left(void)
{
	return CALL(fgraph_test_leaf) + 1;
}

static noinline long fgraph_test_right(void)
{
	return CALL(fgraph_test_left) + 1;
}

static noinline long fgraph_test_top(void)
{
	long calls = CALL(fgraph_test_left);

	calls += CALL(fgraph_test_right);
	return calls + CALL(fgraph_test_leaf) + 1;
}

/* A jump, where the compiler is allowed to make one. */
static noinline long fgraph_test_jump(void)
{
	return CALL(fgraph_test_leaf);
}

static noinline long fgraph_test_caller(void)
{
	return CALL(fgraph_test_jump) + 1;
}

static long notrace kill_ftrace(void)
{
	ftrace_kill();
	return 0;
}

/**
 * struct workload - what a parameter does with its number
 * @once: is called with the number
 * @repeated: or is called so many times
 * @max: the largest number, or 0 for any, negative ones too
 */
struct workload {
	long	(*once)(long n);
	long	(*repeated)(void);
	long	max;
};

static int notrace run_workload(const char *text, const struct kernel_param *kp)
{
	const struct workload *load = kp->arg;
	long n;

	if (kstrtol(text, 0, &n) && kstrtoul(text, 0, (unsigned long *)&n))
		return -EINVAL;
	if (load->max && (n < 1 || n > load->max))
		return -ERANGE;

	if (load->once)
		load->once(n);
	while (load->repeated && n--) {
		load->repeated();
		cond_resched();
	}
	return 0;
}

static const struct kernel_param_ops workload_ops = { .set = run_workload };

#define WORKLOAD(name, ...)							\
	static struct workload workload_##name = { __VA_ARGS__ };		\
	module_param_cb(name, &workload_ops, &workload_##name, 0200)

WORKLOAD(recurse, .once = fgraph_test_recurse, .max = MAX_RECURSION);
WORKLOAD(value, .once = fgraph_test_relay);
WORKLOAD(sleep, .once = fgraph_test_sleep, .max = 10 * MSEC_PER_SEC);
WORKLOAD(tree, .repeated = fgraph_test_top, .max = MAX_REPEATS);
WORKLOAD(jump, .repeated = fgraph_test_caller, .max = MAX_REPEATS);
WORKLOAD(kill, .repeated = kill_ftrace, .max = 1);

static unsigned int users;
module_param(users, uint, 0444);
MODULE_PARM_DESC(users, "How many checking users to register");

static char *filter = "fgraph_test_*";
module_param(filter, charp, 0444);
MODULE_PARM_DESC(filter, "The functions that they hook");

static unsigned int linger;
module_param(linger, uint, 0444);
MODULE_PARM_DESC(linger, "Microseconds that each return callback takes");

struct checker {
	struct fgraph_ops	gops;
	bool			gone;
};

/* What a checker reserves with each call. */
struct receipt {
	struct checker		*owner;
	struct task_struct	*task;
	unsigned long		func;
	int			depth;
};

static struct checker *checkers;
static DEFINE_PER_CPU(unsigned long, returns_checked);

static int notrace check_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct checker *checker = gops->private;
	struct receipt *receipt;

	WARN_ONCE(READ_ONCE(checker->gone), "entry after unregistering");

	/* Each declines other calls, so that the users of a frame vary. */
	if (users > 1 && (trace->func / 16 + gops->idx) % 4 == 0)
		return 0;

	receipt = fgraph_reserve_data(gops->idx, sizeof(*receipt));
	if (!receipt)
		return 0;

	receipt->owner = checker;
	receipt->task = current;
	receipt->func = trace->func;
	receipt->depth = trace->depth;
	return 1;
}

static void notrace check_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct receipt *receipt = fgraph_retrieve_data(gops->idx, NULL);
	struct checker *checker = gops->private;

	WARN_ONCE(!receipt || receipt->owner != checker || receipt->task != current ||
		  receipt->func != trace->func || receipt->depth != trace->depth,
		  "the return of %ps does not match its entry", (void *)trace->func);
	WARN_ONCE(IS_ENABLED(CONFIG_PREEMPT_COUNT) && preemptible(), "preemption is on");
	this_cpu_inc(returns_checked);

	if (linger)
		udelay(linger);
	WARN_ONCE(READ_ONCE(checker->gone), "return after unregistering");
}

static int start_checker(struct checker *checker)
{
	char *pattern = kstrdup(filter, GFP_KERNEL);
	int ret;

	if (!pattern)
		return -ENOMEM;

	checker->gops.entryfunc = check_entry;
	checker->gops.retfunc = check_return;
	checker->gops.private = checker;

	ret = ftrace_set_filter(&checker->gops.ops, pattern, strlen(pattern), 1);
	kfree(pattern);
	return ret ?: register_ftrace_graph(&checker->gops);
}

static void stop_checkers(void)
{
	unsigned long checked = 0;
	int i, cpu;

	for (i = 0; i < users; i++) {
		unregister_ftrace_graph(&checkers[i].gops);
		WRITE_ONCE(checkers[i].gone, true);
		ftrace_free_filter(&checkers[i].gops.ops);
	}

	/* Wait, so that a callback that wrongly runs after unregistering is noticed. */
	msleep(20);
	kfree(checkers);

	for_each_possible_cpu(cpu)
		checked += per_cpu(returns_checked, cpu);
	if (users)
		pr_info("%lu returns checked\n", checked);
}

/* Register a user twice, and unregister one that never was. The core must handle both. */
static int misuse(const char *text, const struct kernel_param *kp)
{
	struct fgraph_ops stranger = { .entryfunc = check_entry };

	if (!users || !checkers)
		return -ENODEV;

	unregister_ftrace_graph(&stranger);
	if (register_ftrace_graph(&stranger) != -EINVAL ||
	    register_ftrace_graph(&checkers[0].gops) != -EEXIST)
		return -EIO;
	return 0;
}

static const struct kernel_param_ops misuse_ops = { .set = misuse };
module_param_cb(misuse, &misuse_ops, NULL, 0200);

static int __init fgraph_test_init(void)
{
	int i, ret = 0;

	if (users > FGRAPH_MAX_USERS + 1 || linger > USEC_PER_MSEC)
		return -ERANGE;

	checkers = kcalloc(users, sizeof(*checkers), GFP_KERNEL);
	if (!checkers)
		return -ENOMEM;

	for (i = 0; i < users && !ret; i++)
		ret = start_checker(&checkers[i]);
	if (ret)
		stop_checkers();
	return ret;
}

static void __exit fgraph_test_exit(void)
{
	stop_checkers();
}

module_init(fgraph_test_init);
module_exit(fgraph_test_exit);

MODULE_DESCRIPTION("Known calls and checking users for the function graph tests");
MODULE_IMPORT_NS(FGRAPH_TEST);
MODULE_LICENSE("GPL");
