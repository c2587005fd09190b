// SPDX-License-Identifier: GPL-2.0
/*
 * Startup tests of the function graph core.
 *
 * This file is compiled with ftrace's call sites, so that it can trace itself.
 * No filter below lets a callback through.
 */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/fgraph.h>
#include <linux/kthread.h>
#include <linux/slab.h>
#include <linux/stacktrace.h>

#include "../../trace.h"
#include "../core/internal.h"
#include "opaque_call.h"

#define EXPECT(cond)								\
do {										\
	if (!(cond)) {								\
		pr_err("fgraph test, line %d: not (%s)\n", __LINE__, #cond);	\
		failed = true;							\
	}									\
} while (0)

#define PATTERN		0x8877665544332211ULL
#define NR_USERS	(FGRAPH_MAX_USERS + 1)

/**
 * struct test_user - a user, what it does and what it has seen
 * @gops: the user
 * @decline: declines every call
 * @data_size: reserves so many bytes with each call
 * @entries: calls offered
 * @returns: returns delivered
 * @too_deep: calls missed for lack of room
 * @bad_data: data that could not be reserved or did not come back as it was
 * @depth: that of the last entry
 * @args: the first and the last argument of the last entry
 * @last: the last return
 */
struct test_user {
	struct fgraph_ops	gops;
	bool			decline;
	int			data_size;
	int			entries;
	int			returns;
	int			too_deep;
	int			bad_data;
	int			depth;
	unsigned long		args[2];
	struct ftrace_graph_ret	last;
};

static struct test_user *users;
static bool failed;

static DECLARE_COMPLETION(asleep);
static DECLARE_COMPLETION(wake);
static DECLARE_COMPLETION(awake);

/* Without their barriers, clang would drop the calls of these four. */
static noinline long fgraph_selftest_a(long value)
{
	barrier();
	OPTIMIZER_HIDE_VAR(value);
	return value;
}

static noinline long fgraph_selftest_b(long a, long b, long c)
{
	barrier();
	return a + b + c;
}

static noinline u64 fgraph_selftest_wide(void)
{
	barrier();
	return PATTERN;
}

/* Two registers where there are 64-bit ones; else memory. */
struct pair {
	u64	low;
	u64	high;
};

static noinline struct pair fgraph_selftest_pair(void)
{
	barrier();
	return (struct pair){ PATTERN, ~PATTERN };
}

static noinline int fgraph_selftest_recurse(int calls)
{
	int made = calls > 1 ? CALL(fgraph_selftest_recurse, calls - 1) : 0;

	OPTIMIZER_HIDE_VAR(made);
	return made + 1;
}

static noinline int fgraph_selftest_sleep(void)
{
	complete(&asleep);
	wait_for_completion(&wake);
	return CALL(fgraph_selftest_a, 0) + 1;
}

#define MAX_CALLERS	8

struct callers {
	unsigned int	count;
	unsigned long	ip[MAX_CALLERS];
};

static noinline int fgraph_selftest_unwind(struct callers *callers)
{
	callers->count = stack_trace_save(callers->ip, MAX_CALLERS, 0);
	return 0;
}

/* A jump, where the compiler is allowed to make one. */
static noinline int fgraph_selftest_jump(struct callers *callers)
{
	return CALL(fgraph_selftest_unwind, callers);
}

static noinline int fgraph_selftest_outer(struct callers *callers)
{
	return CALL(fgraph_selftest_jump, callers) + 1;
}

/* Different for each user and depth, so that no mix-up goes unseen. */
static u8 notrace data_byte(struct fgraph_ops *gops, int depth, int i)
{
	return 0x5a + 17 * gops->idx + 3 * depth + i;
}

static int notrace test_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct test_user *user = gops->private;
	u8 *data;
	int i;

	user->entries++;
	user->depth = trace->depth;
	fgraph_get_argument(trace, 0, &user->args[0]);
	fgraph_get_argument(trace, 2, &user->args[1]);

	if (user->data_size) {
		data = fgraph_reserve_data(gops->idx, user->data_size);
		if (!data || !IS_ALIGNED((unsigned long)data, sizeof(u64)) ||
		    fgraph_reserve_data(gops->idx, 1)) {
			user->bad_data++;
			return 0;
		}
		for (i = 0; i < user->data_size; i++)
			data[i] = data_byte(gops, trace->depth, i);
	}
	return !user->decline;
}

static void notrace test_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct test_user *user = gops->private;
	int i, size = 0;
	u8 *data;

	user->returns++;
	user->last = *trace;

	data = fgraph_retrieve_data(gops->idx, &size);
	if (size != user->data_size)
		user->bad_data++;
	for (i = 0; i < size; i++)
		user->bad_data += data[i] != data_byte(gops, trace->depth, i);
}

static void notrace test_miss(struct ftrace_graph_ent *trace, enum fgraph_miss why,
			      struct fgraph_ops *gops)
{
	struct test_user *user = gops->private;

	user->too_deep += why == FGRAPH_MISS_TOO_DEEP;
}

/* Register user @n on the functions whose names end in @suffix. */
static int __init start(int n, const char *suffix)
{
	struct fgraph_ops *gops = &users[n].gops;
	char glob[48];
	int len, ret;

	gops->entryfunc = test_entry;
	gops->retfunc = test_return;
	gops->missfunc = test_miss;
	gops->private = &users[n];

	/* Some architectures put a dot in front. */
	len = scnprintf(glob, sizeof(glob), "*fgraph_selftest_%s", suffix);
	ret = ftrace_set_filter(&gops->ops, glob, len, 1);
	return ret ?: register_ftrace_graph(gops);
}

static bool __init saw(int n, int entries, int returns)
{
	return users[n].entries == entries && users[n].returns == returns && !users[n].bad_data;
}

static void __init test_several_users(void)
{
	users[3].decline = true;
	EXPECT(!start(0, "a") && !start(1, "b") && !start(2, "[ab]") && !start(3, "[ab]"));

	CALL(fgraph_selftest_a, 0);
	CALL(fgraph_selftest_b, 0, 0, 0);
	CALL(fgraph_selftest_b, 0, 0, 0);
	EXPECT(saw(0, 1, 1) && saw(1, 2, 2) && saw(2, 3, 3) && saw(3, 3, 0));

	/* One frame, so one pair of clock readings. */
	EXPECT(users[1].last.calltime == users[2].last.calltime);
	EXPECT(users[1].last.rettime == users[2].last.rettime);

	unregister_ftrace_graph(&users[0].gops);
	unregister_ftrace_graph(&users[2].gops);
	unregister_ftrace_graph(&users[3].gops);
	CALL(fgraph_selftest_a, 0);
	CALL(fgraph_selftest_b, 0, 0, 0);
	EXPECT(saw(0, 1, 1) && saw(1, 3, 3) && saw(2, 3, 3));
}

static void __init test_reserved_data(void)
{
	static const int sizes[] __initconst = { 1, 2, 4, 8, FGRAPH_MAX_DATA_SIZE, 0 };
	int n, quitter = ARRAY_SIZE(sizes);

	/*
	 * The declining user is first, so that the data that it releases lies
	 * before the others'.
	 */
	users[quitter].data_size = 8;
	users[quitter].decline = true;
	EXPECT(!start(quitter, "recurse"));

	for (n = 0; n < ARRAY_SIZE(sizes); n++) {
		users[n].data_size = sizes[n];
		EXPECT(!start(n, "recurse"));
	}

	CALL(fgraph_selftest_recurse, 5);
	for (n = 0; n < ARRAY_SIZE(sizes); n++)
		EXPECT(saw(n, 5, 5));
	EXPECT(saw(quitter, 5, 0));
	EXPECT(!fgraph_reserve_data(0, 1));
	EXPECT(current->ret_stack && current->ret_stack->data == FGRAPH_STACK_SIZE);
}

static void __init test_greedy_user(void)
{
	struct test_user *greedy = &users[0];

	greedy->data_size = FGRAPH_MAX_DATA_SIZE;
	EXPECT(!start(0, "recurse") && !start(1, "recurse"));

	CALL(fgraph_selftest_recurse, FGRAPH_MIN_FRAMES);
	EXPECT(saw(1, FGRAPH_MIN_FRAMES, FGRAPH_MIN_FRAMES));
	EXPECT(!atomic_long_read(&users[1].gops.no_room));

	/* It declines the calls whose data did not fit. */
	EXPECT(greedy->returns >= 15 && greedy->returns < FGRAPH_MIN_FRAMES);
	EXPECT(greedy->bad_data == FGRAPH_MIN_FRAMES - greedy->returns);
	EXPECT(atomic_long_read(&greedy->gops.no_room) == greedy->bad_data);
}

static int sleeper(void *unused)
{
	CALL(fgraph_selftest_sleep);
	kthread_complete_and_exit(&awake, 0);
}

static void __init test_slot_reuse(void)
{
	struct task_struct *task;

	/* The bystander keeps the stacks, and must not notice. */
	users[0].data_size = 8;
	users[2].data_size = 4;
	EXPECT(!start(0, "sleep") && !start(2, "sleep"));

	task = kthread_run(sleeper, NULL, "fgraph_selftest");
	EXPECT(!IS_ERR(task));
	if (IS_ERR(task))
		return;
	wait_for_completion(&asleep);

	unregister_ftrace_graph(&users[0].gops);
	EXPECT(!start(1, "*"));
	EXPECT(users[1].gops.idx == users[0].gops.idx);

	complete(&wake);
	wait_for_completion(&awake);

	/* The newcomer has the one call that began in its time, at its own depth. */
	EXPECT(saw(0, 1, 0) && saw(1, 1, 1) && saw(2, 1, 1));
	EXPECT(users[1].depth == 0 && users[1].last.depth == 0);
}

static void __init test_full_house(void)
{
	int n, calls = FGRAPH_MAX_FRAMES + 10;

	for (n = 0; n < FGRAPH_MAX_USERS; n++)
		EXPECT(!start(n, "recurse"));

	EXPECT(start(n, "recurse") == -EBUSY);
	EXPECT(register_ftrace_graph(&users[0].gops) == -EEXIST);
	unregister_ftrace_graph(&users[n].gops);

	EXPECT(CALL(fgraph_selftest_recurse, calls) == calls);
	for (n = 0; n < FGRAPH_MAX_USERS; n++) {
		EXPECT(users[n].entries >= FGRAPH_MIN_FRAMES);
		EXPECT(users[n].returns == users[n].entries);
		EXPECT(users[n].entries + users[n].too_deep == calls);
	}
	EXPECT(saw(n, 0, 0));

	unregister_ftrace_graph(&users[5].gops);
	EXPECT(!start(n, "a") && users[n].gops.idx == users[5].gops.idx);
	CALL(fgraph_selftest_a, 0);
	EXPECT(saw(n, 1, 1));
}

static void __init test_values(void)
{
	static const long values[] __initconst = { 0, 1, -EINVAL, LONG_MIN, LONG_MAX };
	struct pair pair;
	int i;

	EXPECT(!start(0, "*"));

	for (i = 0; i < ARRAY_SIZE(values); i++) {
		EXPECT(CALL(fgraph_selftest_a, values[i]) == values[i]);
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
		EXPECT(users[0].last.retval == values[i]);
#endif
	}

	EXPECT(CALL(fgraph_selftest_b, 100, 20, 3) == 123);
#if defined(FGRAPH_NR_ARG_REGS) || defined(CONFIG_X86_32) || defined(CONFIG_ARM)
	EXPECT(users[0].args[0] == 100 && users[0].args[1] == 3);
#endif

	EXPECT(CALL(fgraph_selftest_wide) == PATTERN);
	pair = CALL(fgraph_selftest_pair);
	EXPECT(pair.low == PATTERN && pair.high == ~PATTERN);
	EXPECT(saw(0, i + 3, i + 3));
}

static void __init test_unwinding(void)
{
	struct callers callers[2] = { };
	int i, rounds = ARRAY_SIZE(callers);

	/* Not unrolled, so that both rounds call from the same place. */
	OPTIMIZER_HIDE_VAR(rounds);
	for (i = 0; i < rounds; i++) {
		CALL(fgraph_selftest_outer, &callers[i]);
		EXPECT(start(0, "*") == (i ? -EEXIST : 0));
	}

	EXPECT(saw(0, 3, 3));
	EXPECT(!IS_ENABLED(CONFIG_STACKTRACE) || callers[0].count >= 3);
	EXPECT(!memcmp(&callers[0], &callers[1], sizeof(callers[0])));
}

static void __init run(const char *name, void (*test)(void))
{
	int n;

	failed = false;
	users = kcalloc(NR_USERS, sizeof(*users), GFP_KERNEL);
	EXPECT(users);

	if (users) {
		test();
		for (n = 0; n < NR_USERS; n++) {
			unregister_ftrace_graph(&users[n].gops);
			ftrace_free_filter(&users[n].gops.ops);
		}
		kfree(users);
	}

	/* Unregistering the last user must have freed the stacks. */
	EXPECT(!current->ret_stack);

	pr_info("Testing fgraph %s: %s\n", name, failed ? "FAILED!" : "PASSED");
	WARN_ON(failed);
}

static int __init fgraph_selftests(void)
{
	if (tracing_selftest_disabled || READ_ONCE(fgraph_active_slots))
		return 0;

	run("several users", test_several_users);
	run("reserved data", test_reserved_data);
	run("greedy user", test_greedy_user);
	run("slot reuse", test_slot_reuse);
	run("full house", test_full_house);
	run("values", test_values);
	run("unwinding", test_unwinding);
	return 0;
}
late_initcall(fgraph_selftests);
