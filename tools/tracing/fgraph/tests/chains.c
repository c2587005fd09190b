// SPDX-License-Identifier: GPL-2.0
/*
 * report --errors finds the origin that the kernel finds, also when a task is preempted.
 */
#include "tests.h"

enum { ROOT = 1, DECIDES, PASSES_ON, SWITCH_FIRST, PICKS, SWITCH_LAST, COUNTS, LOCKS };

static struct trace trace = {
	.long_size = 8, .big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
	.layout = {
		.entry_id = 1, .entry_func = { 0, 8 }, .entry_depth = { 8, 8 },
		.exit_id = 2, .exit_func = { 0, 8 }, .exit_depth = { 8, 8 }, .retval = { 16, 8 },
	},
};

static const char symbols[] =
	"1000 T root\n"
	"2000 T decides\n"
	"3000 T passes_on\n"
	"4000 T rcu_note_context_switch\n"
	"5000 T picks\n"
	"6000 t finish_task_switch.isra.0\n"
	"7000 T preempt_count_add\n"
	"8000 T locks\n";

static const char *origin;

static void leave(struct calls *unused, struct task *task, struct call *call)
{
	struct link *chain = chain_leave(&trace, task, call, false);

	if (chain)
		origin = chain_origin(chain)->result.function->name;
	chain_free(chain);
}

static struct calls calls = { .trace = &trace, .leave = leave };

static void add(unsigned int type, u64 function, u64 depth, s64 result, unsigned int flags)
{
	u64 data[] = { function << 12, depth, result };

	calls_add(&calls, &(struct record){
		.data = (const u8 *)data, .size = sizeof(data), .type = type,
		.flags = flags, .pid = 1
	});
}

/* The origin, if an echo seems to make the calls in @inner, which ends with 0. */
static const char *origin_with(const int *inner, unsigned int flags)
{
	if (!trace.nr_symbols)
		trace_set_symbols(&trace, format("%s", symbols));
	add(1, ROOT, 0, 0, 0);
	add(1, DECIDES, 1, 0, 0);
	add(2, DECIDES, 1, -EIO, 0);
	add(1, PASSES_ON, 1, 0, 0);
	for (; *inner; inner++) {
		add(1, *inner, 2, 0, flags);
		add(2, *inner, 2, 0, flags);
	}
	add(2, PASSES_ON, 1, -EIO, 0);
	add(2, ROOT, 0, -EIO, 0);
	return origin;
}

TEST(an_echo_that_is_preempted)
{
	static const int preempted[] = { SWITCH_FIRST, PICKS, SWITCH_LAST, 0 };
	static const int then_calls[] = { SWITCH_FIRST, PICKS, SWITCH_LAST, LOCKS, 0 };
	static const int edge[] = { COUNTS, 0 };

	EXPECT_TEXT(origin_with(preempted, FLAG_IRQS_OFF), "decides");
	EXPECT_TEXT(origin_with(then_calls, FLAG_IRQS_OFF), "passes_on");
	EXPECT_TEXT(origin_with(edge, FLAG_IRQS_OFF), "decides");
	EXPECT_TEXT(origin_with(edge, 0), "passes_on");
}
