// SPDX-License-Identifier: GPL-2.0
/*
 * Calls that know who has seen them, and the module's counts. What runs beside
 * the four probe functions is notrace.
 */
#include <linux/module.h>
#include <linux/percpu.h>

#include "stress.h"

/* Bytes before a call site; less than any of the functions has */
#define MAX_PROLOGUE	24

static DEFINE_PER_CPU(unsigned long [STRESS_NR_COUNTS], counts);

void notrace stress_count(enum stress_count what)
{
	this_cpu_inc(counts[what]);
}

unsigned long notrace stress_total(enum stress_count what)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(counts, cpu)[what]);
	return sum;
}

static __always_inline struct probe *probe_run(struct probe *probe, unsigned int func)
{
	/* This also keeps the compiler from folding the four into one. */
	stress_check(probe->func == func, "a call's argument was damaged");
	if (probe->body)
		probe->body(probe);
	return probe;
}

static noinline struct probe *fgraph_stress_probe0(struct probe *probe)
{
	return probe_run(probe, 0);
}

static noinline struct probe *fgraph_stress_probe1(struct probe *probe)
{
	return probe_run(probe, 1);
}

static noinline struct probe *fgraph_stress_probe2(struct probe *probe)
{
	return probe_run(probe, 2);
}

static noinline struct probe *fgraph_stress_probe3(struct probe *probe)
{
	return probe_run(probe, 3);
}

static struct probe *(* const probe_funcs[NR_PROBE_FUNCS])(struct probe *probe) = {
	fgraph_stress_probe0, fgraph_stress_probe1, fgraph_stress_probe2, fgraph_stress_probe3,
};

/* Whether @site is at the start of the function that @probe calls. */
bool notrace probe_is_at(struct probe *probe, unsigned long site)
{
	return site - (unsigned long)probe_funcs[probe->func] < MAX_PROLOGUE;
}

/* From two places, so that an interrupt's return address in a task's frame shows. */
static noinline notrace void call_as_task(struct probe *probe)
{
	struct probe *result = probe_funcs[probe->func](probe);

	stress_check(result == probe && !probe->nested, "a task's return went wrong");
}

static noinline notrace void call_as_interrupt(struct probe *probe)
{
	struct probe *result = probe_funcs[probe->func](probe);

	stress_check(result == probe && probe->nested, "an interrupt's return went wrong");
}

/* One call, of the function that @shape picks. */
void notrace probe_call(struct probe *caller, bool nested, void (*body)(struct probe *probe),
			u32 shape)
{
	unsigned int generation = checkers_generation();
	struct probe probe __uninitialized;

	probe.caller = caller;
	probe.body = body;
	probe.shape = shape;
	probe.func = shape % NR_PROBE_FUNCS;
	probe.nested = nested;
	probe.checked = false;
	probe.offered = 0;
	probe.pending = 0;

	if (nested)
		call_as_interrupt(&probe);
	else
		call_as_task(&probe);
	stress_count(STRESS_CALLS);
	checkers_audit(&probe, generation);
	if (!probe.checked)
		return;

	stress_count(STRESS_CHECKED);
	if (!in_task())
		stress_count(in_nmi() ? STRESS_IN_NMI : STRESS_IN_IRQ);
}

/* A body: up to three calls, and so on down, until the shape's bits are used up. */
void notrace probe_tree(struct probe *probe)
{
	unsigned int calls = probe->shape / NR_PROBE_FUNCS % 4;
	u32 rest = probe->shape >> SHAPE_BITS;

	while (rest && calls--)
		probe_call(probe, probe->nested, probe_tree, rest ^ calls);
}

/* What an interrupt does: a call that makes two. */
void notrace probe_interrupt(void)
{
	u32 variety = this_cpu_read(counts[STRESS_CALLS]) % NR_PROBE_FUNCS;

	probe_call(NULL, true, probe_tree, 2 << SHAPE_BITS | 2 * NR_PROBE_FUNCS | variety);
}

/* Refused while the module loads or unloads, when nothing would stop what it starts. */
int stress_command(const char *text, int (*command)(unsigned int n))
{
	unsigned int n;
	int ret;

	if (THIS_MODULE->state != MODULE_STATE_LIVE || !try_module_get(THIS_MODULE))
		return -EBUSY;

	ret = kstrtouint(text, 0, &n) ?: command(n);
	module_put(THIS_MODULE);
	return ret;
}

static int notrace counts_get(char *text, const struct kernel_param *kp)
{
	static const char * const names[STRESS_NR_COUNTS] = {
		"calls", "checked", "in_irq", "in_nmi", "changes", "steps", "gated", "faults"
	};
	int i, length = 0;

	for (i = 0; i < STRESS_NR_COUNTS; i++)
		length += sysfs_emit_at(text, length, "%s: %lu\n", names[i], stress_total(i));
	return length;
}

static const struct kernel_param_ops counts_ops = { .get = counts_get };
module_param_cb(counts, &counts_ops, NULL, 0400);

static void __exit notrace fgraph_stress_exit(void)
{
	stress_nmi_stop();
	checkers_stop();
}
module_exit(fgraph_stress_exit);

MODULE_DESCRIPTION("Checks the function graph core under stress");
MODULE_LICENSE("GPL");
