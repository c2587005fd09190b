// SPDX-License-Identifier: GPL-2.0
/*
 * A function that waits keeps its own frame. Otherwise the compiler inlines a static one
 * into its only caller, and the stack of a task that is stalled there does not name it.
 * One more call is nothing beside a wait.
 */
#include "plugin.h"

/* How the names of the ways to wait begin. Locks are not here, since most are free. */
static const char * const waits[] = {
	"synchronize_rcu", "synchronize_srcu", "synchronize_net", "rcu_barrier",
	"flush_work", "flush_delayed_work", "__flush_workqueue", "wait_for_completion",
	"schedule_timeout", "schedule_hrtimeout", "io_schedule", "msleep",
};

static bool is_wait(const char *name)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(waits); i++) {
		if (!strncmp(name, waits[i], strlen(waits[i])))
			return true;
	}
	return !strcmp(name, "schedule");
}

void keep_if_it_waits(tree function)
{
	cgraph_node_ptr node = cgraph_node::get(function);
	cgraph_edge *call;

	if (DECL_DECLARED_INLINE_P(function) || DECL_DISREGARD_INLINE_LIMITS(function) ||
	    node->get_section())
		return;

	/* An __init or __sched caller may rely on its helpers' landing in its section. */
	for (call = node->callers; call; call = call->next_caller) {
		if (call->caller->get_section())
			return;
	}

	for (call = node->callees; call; call = call->next_callee) {
		if (is_wait(DECL_NAME_POINTER(call->callee->decl)))
			DECL_UNINLINABLE(function) = 1;
	}
}
