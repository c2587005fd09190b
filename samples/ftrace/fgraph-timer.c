// SPDX-License-Identifier: GPL-2.0
/*
 * Time every call of one function:
 *
 *	insmod fgraph-timer.ko func=vfs_read
 *	rmmod fgraph-timer
 *	dmesg
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/atomic.h>
#include <linux/fgraph.h>
#include <linux/math64.h>
#include <linux/module.h>
#include <linux/slab.h>

static char *func = "vfs_read";
module_param(func, charp, 0444);
MODULE_PARM_DESC(func, "The function to time");

/* Atomic, since a callback can interrupt another, even as an NMI. */
struct timer_stats {
	atomic_long_t	calls;
	atomic_long_t	missed;
	atomic64_t	total_ns;
	atomic64_t	max_ns;
};

static struct timer_stats stats;

static int notrace timer_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	return 1;
}

static void notrace timer_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct timer_stats *s = gops->private;
	s64 ns = trace->rettime - trace->calltime;
	s64 max = atomic64_read(&s->max_ns);

	atomic_long_inc(&s->calls);
	atomic64_add(ns, &s->total_ns);
	while (ns > max && !atomic64_try_cmpxchg(&s->max_ns, &max, ns))
		;
}

static void notrace timer_miss(struct ftrace_graph_ent *trace, enum fgraph_miss why,
			       struct fgraph_ops *gops)
{
	struct timer_stats *s = gops->private;

	atomic_long_inc(&s->missed);
}

static struct fgraph_ops timer_ops = {
	.name		= "timer",
	.entryfunc	= timer_entry,
	.retfunc	= timer_return,
	.missfunc	= timer_miss,
	.private	= &stats,
};

static int __init timer_init(void)
{
	/* ftrace_set_filter() cuts up the text that it is given. */
	char *pattern = kstrdup(func, GFP_KERNEL);
	int ret;

	if (!pattern)
		return -ENOMEM;

	ret = ftrace_set_filter(&timer_ops.ops, pattern, strlen(pattern), 1);
	kfree(pattern);
	if (ret) {
		pr_err("cannot trace '%s'\n", func);
		return ret;
	}

	ret = register_ftrace_graph(&timer_ops);
	if (ret)
		ftrace_free_filter(&timer_ops.ops);
	return ret;
}

static void __exit timer_exit(void)
{
	unsigned long calls;

	unregister_ftrace_graph(&timer_ops);
	ftrace_free_filter(&timer_ops.ops);

	calls = atomic_long_read(&stats.calls);
	pr_info("%s: %lu calls, mean %llu ns, max %lld ns, %lu missed\n", func, calls,
		calls ? div64_ul(atomic64_read(&stats.total_ns), calls) : 0,
		atomic64_read(&stats.max_ns), atomic_long_read(&stats.missed));
}

module_init(timer_init);
module_exit(timer_exit);

MODULE_DESCRIPTION("Example user of the function graph core");
MODULE_LICENSE("GPL");
