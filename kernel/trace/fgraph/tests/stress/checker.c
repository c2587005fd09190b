// SPDX-License-Identifier: GPL-2.0
/*
 * Users that check what the core tells them against what a probe knows of itself:
 * its function, its depth, its result and the data that was reserved with it.
 */
#include <linux/string.h>

#include "stress.h"

/**
 * struct checker - a user
 * @gops: is zeroed for each registration
 * @funcs: a bit for each probe function in its filter
 * @roots: if not 0, it wants only these functions and the calls inside them, and
 *	lets the gate turn back the rest
 * @root_ops: never registered; its filter lists @roots for the gate
 * @epoch: odd from before it registers until before it unregisters
 * @gone: it is not registered, so no callback may run
 */
struct checker {
	struct fgraph_ops	gops;
	unsigned int		funcs;
	unsigned int		roots;
	struct ftrace_ops	root_ops;
	u32			epoch;
	bool			gone;
};

/* Reserved with a call. Its length varies, and each word of @filler is the probe's address. */
struct receipt {
	struct checker	*checker;
	unsigned long	func;
	unsigned long	filler[];
};

static struct checker checkers[FGRAPH_MAX_USERS];

/*
 * By function, the checkers that are sure to be offered its calls inside one that they
 * have accepted, and those that are sure to be offered all; and a count of their changes.
 */
static u16 settled[NR_PROBE_FUNCS];
static u16 settled_always[NR_PROBE_FUNCS];
static unsigned int generation;

static unsigned int filler_words(struct probe *probe, unsigned int n)
{
	return 1 + (probe->shape + n) % 3;
}

/* Whether @depth is right for checker @n, by the callers that it has accepted. */
static bool depth_is_right(struct probe *probe, unsigned int n, int depth)
{
	struct probe *above;

	for (above = probe->caller; above; above = above->caller) {
		if ((above->pending & BIT(n)) && above->epoch[n] / 2 == probe->epoch[n] / 2)
			return depth == above->depth[n] + 1;
	}
	return probe->nested ? depth >= 0 : depth == 0;
}

static int check_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct checker *checker = gops->private;
	unsigned int i, n = checker - checkers;
	struct receipt *receipt;
	struct probe *probe;
	unsigned long arg;

	stress_check(!READ_ONCE(checker->gone), "an entry came after unregistering");
	if (fgraph_get_argument(trace, 0, &arg))
		return 0;

	probe = (struct probe *)arg;
	/* Subtract one, so that an epoch and the even one that ends it are equal when halved. */
	probe->epoch[n] = READ_ONCE(checker->epoch) - 1;
	stress_check(!(probe->offered & BIT(n)), "a call was offered twice");
	probe->offered |= BIT(n);
	stress_check(probe_is_at(probe, trace->func), "a call has the wrong function");
	stress_check(checker->funcs & BIT(probe->func), "a call is not in the user's filter");
	stress_check(depth_is_right(probe, n, trace->depth), "a call has the wrong depth");

	if (checker->roots && !trace->depth && !(checker->roots & BIT(probe->func)))
		return 0;

	receipt = fgraph_reserve_data(gops->idx,
				      struct_size(receipt, filler, filler_words(probe, n)));
	/* Some decline after reserving, so that their data has to be taken back. */
	if (!receipt || (probe->shape + n) % 8 == 7)
		return 0;

	receipt->checker = checker;
	receipt->func = trace->func;
	for (i = 0; i < filler_words(probe, n); i++)
		receipt->filler[i] = arg;

	probe->depth[n] = trace->depth;
	probe->pending |= BIT(n);
	return 1;
}

static void check_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct checker *checker = gops->private;
	unsigned int i, n = checker - checkers;
	struct receipt *receipt;
	struct probe *probe;
	bool own;
	int size;

	receipt = fgraph_retrieve_data(gops->idx, &size);
	own = receipt && receipt->checker == checker;
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	own = own && receipt->filler[0] == trace->retval;
#endif
	stress_check(own, "a return has another call's data");
	if (!own)
		return;

	probe = (struct probe *)receipt->filler[0];
	for (i = 1; i < filler_words(probe, n); i++)
		own &= receipt->filler[i] == receipt->filler[0];
	stress_check(own && size == struct_size(receipt, filler, i), "a call's data was damaged");

	stress_check((probe->pending & BIT(n)) &&
		     probe->epoch[n] / 2 == (READ_ONCE(checker->epoch) - 1) / 2,
		     "a return came without its entry");
	stress_check(trace->func == receipt->func && trace->depth == probe->depth[n] &&
		     trace->calltime <= trace->rettime, "a return does not match its entry");
	stress_check(!READ_ONCE(checker->gone), "a return came after unregistering");

	probe->pending &= ~BIT(n);
	probe->checked = true;
}

static bool wants_only_roots(struct fgraph_ops *gops)
{
	return true;
}

unsigned int checkers_generation(void)
{
	/* Pairs with settle(). */
	return smp_load_acquire(&generation);
}

static void settle(unsigned int n, unsigned int funcs, unsigned int always)
{
	int func;

	WRITE_ONCE(generation, generation + 1);
	/* Pairs with the second barrier in checkers_audit(). */
	smp_wmb();
	for (func = 0; func < NR_PROBE_FUNCS; func++) {
		WRITE_ONCE(settled[func], (settled[func] & ~BIT(n)) | (funcs >> func & 1) << n);
		WRITE_ONCE(settled_always[func],
			   (settled_always[func] & ~BIT(n)) | (always >> func & 1) << n);
	}
	/* Pairs with checkers_generation(). */
	smp_store_release(&generation, generation + 1);
}

/* Of @candidates, the checkers whose present registration has accepted a caller of @probe. */
static unsigned long checkers_around(struct probe *probe, unsigned long candidates)
{
	unsigned long around = 0;
	struct probe *above;
	unsigned int n;

	for (above = probe->caller; above; above = above->caller) {
		for_each_set_bit(n, &candidates, FGRAPH_MAX_USERS) {
			if ((above->pending & BIT(n)) &&
			    above->epoch[n] == READ_ONCE(checkers[n].epoch) - 1)
				around |= BIT(n);
		}
	}
	return around;
}

/* @probe has returned. Only a checker that was coming or going since @then can have missed it. */
void checkers_audit(struct probe *probe, unsigned int then)
{
	unsigned long pending = probe->pending, unasked, lost;
	unsigned int n;

	/* Pairs with the grace periods in unregister_ftrace_graph(). */
	smp_rmb();
	for_each_set_bit(n, &pending, FGRAPH_MAX_USERS) {
		u32 epoch = probe->epoch[n];

		stress_check(epoch % 2 || READ_ONCE(checkers[n].epoch) - 1 != epoch,
			     "a return was lost");
	}

	unasked = READ_ONCE(settled[probe->func]) & ~probe->offered;
	lost = unasked & (READ_ONCE(settled_always[probe->func]) | checkers_around(probe, unasked));
	/* Pairs with the first barrier in settle(). */
	smp_rmb();
	if (!unasked || then % 2 || READ_ONCE(generation) != then)
		return;

	stress_check(!lost, "an entry was lost");
	stress_count(STRESS_GATED);
}

bool checker_is_on(unsigned int n)
{
	return checkers[n].epoch % 2;
}

static int filter_probes(struct ftrace_ops *ops, unsigned int funcs)
{
	char name[] = PROBE_PREFIX "0";
	int func, ret = 0;

	for (func = 0; func < NR_PROBE_FUNCS && !ret; func++) {
		name[strlen(PROBE_PREFIX)] = '0' + func;
		if (funcs & BIT(func))
			ret = ftrace_set_filter(ops, name, strlen(name), 0);
	}
	return ret;
}

/* @funcs has a bit for each probe function to hook, and is not 0. @roots is some of them. */
int checker_start(unsigned int n, unsigned int funcs, unsigned int roots)
{
	struct checker *checker = &checkers[n];
	int ret;

	checker->gops = (struct fgraph_ops){
		.entryfunc = check_entry, .retfunc = check_return, .private = checker
	};
	checker->root_ops = (struct ftrace_ops){ };
	checker->funcs = funcs;
	checker->roots = roots;
	WRITE_ONCE(checker->gone, false);
	WRITE_ONCE(checker->epoch, checker->epoch + 1);

	ret = filter_probes(&checker->gops.ops, funcs) ?: filter_probes(&checker->root_ops, roots);
	if (!ret && roots) {
		checker->gops.ignores_task = wants_only_roots;
		checker->gops.roots[0] = &checker->root_ops.func_hash->filter_hash;
	}

	ret = ret ?: register_ftrace_graph(&checker->gops);
	if (ret) {
		checker_stop(n);
		return ret;
	}

	settle(n, funcs, roots ?: funcs);
	stress_count(STRESS_CHANGES);
	return 0;
}

void checker_stop(unsigned int n)
{
	struct checker *checker = &checkers[n];

	if (!checker_is_on(n))
		return;

	settle(n, 0, 0);
	WRITE_ONCE(checker->epoch, checker->epoch + 1);
	unregister_ftrace_graph(&checker->gops);
	WRITE_ONCE(checker->gone, true);
	ftrace_free_filter(&checker->gops.ops);
	ftrace_free_filter(&checker->root_ops);
	stress_count(STRESS_CHANGES);
}

void checkers_stop(void)
{
	unsigned int n;

	for (n = 0; n < FGRAPH_MAX_USERS; n++)
		checker_stop(n);
}

static int start_checkers(unsigned int count, unsigned int roots)
{
	unsigned int n;
	int ret = 0;

	if (count > FGRAPH_MAX_USERS)
		return -ERANGE;

	checkers_stop();
	for (n = 0; n < count && !ret; n++)
		ret = checker_start(n, ALL_FUNCS, roots);
	return ret;
}

/* So many checkers, each on all the probe functions. */
static int set_users(unsigned int count)
{
	return start_checkers(count, 0);
}

STRESS_COMMAND(users, set_users);

/* The same, with the first function as their only root. */
static int set_gated(unsigned int count)
{
	return start_checkers(count, BIT(0));
}

STRESS_COMMAND(gated, set_gated);
