// SPDX-License-Identifier: GPL-2.0
/*
 * The failure tracer as a user of the graph core. It hooks every function, and each system call is
 * the root of an error chain. The chain of a root that fails is kept until the failure is reported,
 * a few instructions later.
 */
#include "../chains/track.h"
#include "../graph/detail.h"
#include "../graph/instance.h"
#include "tracer.h"

/* How far recent_link() looks: a probe's own function, and two above it. */
#define RECENT_LEVELS	3

/**
 * struct failure_task - a task's &fgraph_task_state.data
 * @track: has a root if the call is in set_syscall_filter
 * @has_failed: the root has returned an error, and @track still has its chain
 * @tree: the call began under failure-tree
 */
struct failure_task {
	struct error_track	track;
	bool			has_failed;
	bool			tree;
};

static __always_inline struct failure_task *failure_task_of(struct fgraph_task_state *state)
{
	BUILD_BUG_ON(sizeof(struct failure_task) > sizeof(state->data));
	return (struct failure_task *)state->data;
}

static void write_tree_entry(struct trace_array *tr, struct fgraph_entry *entry)
{
	if (!trace_cpu_disabled(tr) && !trace_graph_write_call(tr, entry))
		trace_count_loss(tr, TRACE_LOSS_DROPPED);
}

static void write_tree_return(struct trace_array *tr, struct ftrace_graph_ret *trace)
{
	if (!trace_cpu_disabled(tr) && !__trace_graph_return(tr, trace, tracing_gen_ctx_dec()))
		trace_count_loss(tr, TRACE_LOSS_DROPPED);
}

/* Whether @func is the one that the current task's registers say it has called. */
static bool is_system_call(struct trace_array *tr, unsigned long func, struct failure_call *call)
{
	struct pt_regs *regs = current_pt_regs();

	if (!trace_wants_current(tr))
		return false;

	failure_set_call(call, syscall_current_abi(regs), syscall_get_nr(current, regs));
	return func == syscall_table[call->index].site;
}

static void end_track(struct trace_array *tr, struct failure_task *task)
{
	task->has_failed = false;
	error_track_end(&task->track, tr->graph->pool);
}

static noinline int root_entry(struct trace_array *tr, struct fgraph_entry *entry)
{
	struct failure_task *task = failure_task_of(entry->state);
	struct failure_call call;

	if (!is_system_call(tr, entry->trace.func, &call))
		return 0;

	if (task->has_failed)
		end_track(tr, task);
	if ((syscall_table[call.index].flags & (CALL_NEVER_RETURNS | CALL_NEVER_FAILS)) ||
	    !syscall_set_has(&tr->common->calls.filter, call.index))
		return 0;

	error_track_begin(&task->track, tr->graph->pool, entry);
	task->tree = READ_ONCE(trace_failure_of(tr)->flags.val) & FAILURE_OPT_TREE;
	if (task->tree)
		write_tree_entry(tr, entry);
	return 1;
}

static noinline int inner_entry(struct trace_array *tr, struct fgraph_entry *entry)
{
	struct failure_task *task = failure_task_of(entry->state);
	enum track_verdict verdict;

	if (!task->track.root)
		return 0;

	verdict = error_track_enter(&task->track, tr->graph->pool, entry);
	if (verdict == TRACK_KEEP && task->tree)
		write_tree_entry(tr, entry);
	return verdict != TRACK_SKIP;
}

static int failure_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct fgraph_entry *entry = fgraph_entry_of(trace);
	struct failure_task *task = failure_task_of(entry->state);
	struct trace_array *tr = gops->private;

	if (unlikely(!trace->depth))
		return root_entry(tr, entry);

	if (likely(!task->tree && error_track_try_enter(&task->track, tr->graph->pool)))
		return 1;

	return inner_entry(tr, entry);
}

static noinline void root_return(struct trace_array *tr, struct failure_task *task,
				 struct ftrace_graph_ret *trace)
{
	long result = syscall_result(syscall_current_abi(current_pt_regs()), trace->retval);

	task->has_failed = IS_ERR_VALUE(result);
	if (!task->has_failed)
		end_track(tr, task);
}

static noinline void slow_return(struct trace_array *tr, struct fgraph_return *ret)
{
	struct failure_task *task = failure_task_of(ret->state);
	struct chain_pool *pool = tr->graph->pool;
	struct error_track *track = &task->track;
	bool is_root = !ret->trace.depth;

	if (task->tree && (is_root || track->ignored != ret->frame))
		write_tree_return(tr, &ret->trace);

	if (track->root || track->ignored)
		error_track_leave(track, pool, &ret->trace);

	if (is_root)
		root_return(tr, task, &ret->trace);
}

static void failure_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct fgraph_return *ret = fgraph_return_of(trace);
	struct failure_task *task = failure_task_of(ret->state);
	struct trace_array *tr = gops->private;

	if (unlikely(task->tree) ||
	    unlikely(!error_track_try_leave(&task->track, tr->graph->pool, ret)))
		slow_return(tr, ret);
}

static void failure_abandon(struct fgraph_task_state *state, struct fgraph_ops *gops)
{
	struct trace_array *tr = gops->private;

	end_track(tr, failure_task_of(state));
}

static void failure_miss(struct ftrace_graph_ent *trace, enum fgraph_miss why,
			 struct fgraph_ops *gops)
{
	struct failure_call call;

	if (!trace->depth && is_system_call(gops->private, trace->func, &call))
		trace_count_loss(gops->private, why);
}

static bool failure_ignores_task(struct fgraph_ops *gops)
{
	return graph_pid_is_ignored(gops->private);
}

static void set_callbacks(struct fgraph_ops *gops)
{
	gops->name = "failure";
	gops->entryfunc = failure_entry;
	gops->retfunc = failure_return;
	gops->missfunc = failure_miss;
	gops->ignores_task = failure_ignores_task;
	gops->abandonfunc = failure_abandon;
}

int failure_hook_functions(struct trace_array *tr)
{
	struct trace_failure *failure = trace_failure_of(tr);
	int ret;

	trace_graph_set_pool(tr, trace_graph_new_pool(tr, 0));
	if (!tr->graph->pool)
		return -ENOMEM;

	set_callbacks(&failure->gops);
	failure->gops.private = tr;
	ret = trace_graph_register(tr, &failure->gops, NULL);
	if (ret)
		trace_graph_set_pool(tr, NULL);
	else
		tracing_start_cmdline_record();
	return ret;
}

void failure_unhook_functions(struct trace_array *tr)
{
	tracing_stop_cmdline_record();
	unregister_ftrace_graph(&trace_failure_of(tr)->gops);
	trace_graph_set_pool(tr, NULL);
}

static struct chain_level *link_for(struct chain_level *level, int error)
{
	struct chain_level *link = level->failures;

	while (link && link->error != error)
		link = link->next;
	return link;
}

/* From a probe. The chain of the nearest call above @level that has just failed with @error. */
static struct chain_level *recent_link(struct chain_level *level, int error)
{
	struct chain_level *link = NULL;
	int i;

	for (i = 0; i < RECENT_LEVELS && level && !link; i++, level = level->up)
		link = level->has_callees ? link_for(level->down, error) : NULL;
	return link;
}

/* Fills in what the graph knows of @failure. */
void failure_find_chain(struct trace_array *tr, const struct failure *failure,
			struct failure_wording *wording)
{
	struct fgraph_task_state *state = fgraph_current_state(&trace_failure_of(tr)->gops);
	struct failure_task *task = state ? failure_task_of(state) : NULL;

	if (!task)
		return;

	wording->pool = tr->graph->pool;
	if (failure->kind == FAILURE_NETLINK && task->track.root) {
		wording->link = recent_link(task->track.chain.level, failure->error);
	} else if (failure->kind == FAILURE_CALL && task->has_failed) {
		wording->chain = &task->track.chain;
		wording->chain_is_lost = !wording->chain->level;
		if (wording->chain_is_lost)
			trace_count_loss(tr, TRACE_LOSS_CHAIN);
		else
			wording->link = link_for(wording->chain->level, failure->error);
	}
}

/* The current call has been reported, so its chain goes back to the pool. */
void failure_drop_chain(struct trace_array *tr)
{
	struct fgraph_task_state *state = fgraph_current_state(&trace_failure_of(tr)->gops);

	if (state && failure_task_of(state)->has_failed)
		end_track(tr, failure_task_of(state));
}
