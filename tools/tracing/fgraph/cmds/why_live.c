// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why: tracing, and handing each record to the part that wants it.
 */
#include "why.h"

/*
 * Records are read in batches so far apart, or more rarely while the kernel folds repeats.
 * With nothing to do, the reader sleeps until a record comes.
 */
#define PERIOD_MS		20
#define FOLDED_PERIOD_MS	200
#define IDLE_MS			1000

/* Before a failure is printed, its program has this long to complain of it, or to exit. */
#define HOLD_NS			500000000ULL

/* The man page states this limit. */
#define MAX_NETLINK		16

static struct context context;

/* --first does not stop for a failure that would be folded. */
static bool has_enough(const struct why *why)
{
	if (!why->first_only)
		return false;
	if (why->findings.keeps_folded)
		return why->judge.count;
	return why->judge.any_certain || why->findings.count;
}

static void note_netlink(struct strings *reasons, const char *reason)
{
	if (reasons->count < MAX_NETLINK && !strings_have(reasons, reason))
		strings_add(reasons, format("%s", reason));
}

/* Takes ownership of @message. */
static void add_netlink(struct why *why, char *message)
{
	char *reason = netlink_words(message);

	if (!why->comms.count)
		note_netlink(&why->netlink, reason);
	free(reason);
	free(message);
}

static void add_context(struct why *why, const struct record *record, struct failure *failure)
{
	size_t i;

	/* Only the kernel's list knows the pid that a container's task has in our namespace. */
	if (failure->pids.own)
		failure->pids.local = pids_of(failure->pid).local;
	if (why->full && failure_is_call(failure))
		failure->tree = trees_copy(record, failure);

	context_apply(&context, failure);
	for (i = 0; i < failure->logged.count; i++) {
		if (strings_have(&why->netlink, failure->logged.items[i]))
			note_netlink(&why->explained, failure->logged.items[i]);
	}
}

static void add_failure(struct why *why, const struct record *record, struct failure *failure,
			struct now now)
{
	failure->date = now.date - now.time + (failure->start ?: failure->time);
	failure->first_date = failure->date;

	/* A note of repeats belongs to its record's task, in whichever task it was written. */
	if (failure->kind == FAILURE_NOTE_REPEATS) {
		judge_add(&why->judge, failure);
	} else if (failure->pid == pids_self() || !comm_is_wanted(&why->comms, failure)) {
		/* With -a, the kernel has no pid filter to leave us out. */
		judge_ignore(&why->judge, failure);
	} else if (failure->kind == FAILURE_NOTE_PATH) {
		context_add_walk(&context, failure);
	} else {
		if (!failure_is_note(failure))
			add_context(why, record, failure);
		judge_add(&why->judge, failure);
	}
}

/* Read the records up to a time. Returns whether there were any. */
static bool read_records(struct why *why, u64 until, struct now now)
{
	struct failure *failure;
	struct record record;
	bool any = false;
	char *text;

	while (!has_enough(why) && trace_next(&why->trace, until, &record)) {
		any = true;
		if (record.type == why->trace.layout.failure.id) {
			failure = failure_read(&why->trace, &record);
			if (failure)
				add_failure(why, &record, failure, now);
			continue;
		}

		text = netlink_message_read(&record);
		if (text)
			add_netlink(why, text);
		else if (why->full)
			trees_add(&why->trace, &record);
	}
	return any;
}

/* Returns whether to go on tracing. */
static bool wait_for_records(struct why *why, bool busy)
{
	unsigned int period = why->folds ? FOLDED_PERIOD_MS : PERIOD_MS;

	/* A full trace can fill its buffer within the period. */
	if (!target_wait(busy && why->full ? 0 : period))
		return false;
	return busy || trace_has_more(&why->trace) || target_wait_for(why->instance->pipe, IDLE_MS);
}

static void watch(struct why *why)
{
	bool busy = true;
	struct now now;

	instance_set(why->instance, "tracing_on", "1");
	why_print_start(why);
	target_start();

	while (!has_enough(why) && wait_for_records(why, busy)) {
		now = reader_now(why->instance);
		busy = read_records(why, now.time, now);
		if (why->streams) {
			judge_pass(&why->judge, sub_or_zero(now.time, HOLD_NS));
			why_print_due(why, now.time);
			busy |= why->judge.passed < why->judge.count;
		} else {
			progress("%llu failed calls so far", why->judge.count);
		}
	}

	/* This makes the kernel write the counts that it is still keeping. */
	if (why->folds)
		instance_set(why->instance, "options/failure-fold", "0");
	instance_set(why->instance, "tracing_on", "0");
	read_records(why, ~0ULL, reader_now(why->instance));
	instance_add_stats(why->instance, &why->trace, NULL);
	/* A unit's processes are meant to outlive the command that has started it. */
	if (!why->units.count)
		target_survivors(why->instance, &why->survivors);
	instance_remove();
	target_release_signals();
	progress_end();
}

static bool is_named_process(const struct failure *failure)
{
	return target_names_process(pids_local(failure->tgid));
}

static enum scope scope_of(const struct why *why)
{
	if (target_is_command() && !why->units.count)
		return SCOPE_COMMAND;
	return target_is_machine() && !why->comms.count ? SCOPE_MACHINE : SCOPE_SERVER;
}

int why_trace(struct why *why, char **command)
{
	if (why->format != FORMAT_TEXT)
		target_divert_output();
	if (why->comms.count && !*command && !target_is_chosen())
		target_option('a', NULL);
	target_prepare(command);
	target_add_started_units(command, &why->units);

	why->streams = why->format == FORMAT_JSON_LINES ||
		       (why->format == FORMAT_TEXT && !target_is_command());
	why->judge.scope = scope_of(why);
	why->judge.is_target = target_has_processes() ? is_named_process : NULL;
	why->findings.by_program = why->judge.scope != SCOPE_COMMAND;

	target_catch_signals();
	why_set_up(why);
	watch(why);
	if (target_has_ended())
		why->status = target_finish();
	/* The status of systemctl says nothing of which failure its unit gave up over. */
	judge_finish(&why->judge, why->units.count ? STATUS_UNKNOWN : why->status);
	why_print_end(why);
	return target_finish();
}
