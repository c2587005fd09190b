// SPDX-License-Identifier: GPL-2.0
/*
 * report --errors: the chain of each root that failed.
 */
#include "report.h"

static bool any_failed;

static void errors_begin(struct calls *calls)
{
	if (!calls->trace->layout.retval.size)
		die("%s has no return values. Record on a kernel with FUNCTION_GRAPH_RETVAL",
		    calls->trace->name);
}

static void errors_leave(struct calls *calls, struct task *task, struct call *call)
{
	struct link *chain = chain_leave(calls->trace, task, call, false);
	FILE *out = calls->out;

	if (chain && call->duration >= calls->min_time) {
		fputs(any_failed ? "\n" : "", out);
		task_print(calls->trace, out, task);
		fprintf(out, ": %s() = %s%d %s%s", call->function->name, colour(out, RED),
			-chain->error, errno_name(chain->error) ?: "", colour(out, PLAIN));
		if (!calls->trace->lacks_durations)
			fprintf(out, " <%llu.%03llu us>", call->duration / 1000,
				call->duration % 1000);
		putc('\n', out);
		chain_print(calls->trace, out, chain, LEAVES_ALL);
		any_failed = true;
	}
	chain_free(chain);
}

static void errors_end(struct calls *calls, const char *losses)
{
	if (!any_failed)
		fputs("# No outermost call failed\n", calls->out);
	print_losses(calls, losses);
}

const struct report errors_report = { errors_begin, errors_leave, errors_end };
