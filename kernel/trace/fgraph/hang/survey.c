// SPDX-License-Identifier: GPL-2.0
/*
 * Listing the tasks that the question asks for, and then all that their waits lead to.
 *
 * A machine can have tens of thousands of idle threads, or as many behind one lock. So a task
 * that is not listed costs one look, and the waiters for one thing share its answer.
 */
#include <linux/cgroup.h>
#include <linux/file.h>
#include <linux/pid_namespace.h>
#include <linux/sched/off_cpu.h>
#include <linux/sched/task_stack.h>

#include "hang.h"

/* The manual states these: how many tasks get their arguments and stacks, and how many idle ones */
#define MAX_DETAILED		500
#define MAX_DETAILED_ALIKE	8
#define MAX_IDLE		16

/* Why a task is looked at */
enum interest {
	NOT_ASKED,
	IF_BLOCKED,	/* as one of the whole machine */
	IF_ASLEEP,	/* as one of a process or a cgroup */
	BY_PID,
	AS_LINK,	/* another waits for it */
};

/**
 * struct listed - a task that is in the text, or has to be
 * @entry: by its pid
 * @list: in &hang_survey.tasks
 * @is_listed: it is in the text
 * @was_asleep: when it was looked at
 * @switches: its count of them at that time
 */
struct listed {
	struct hang_entry	entry;
	struct list_head	list;
	bool			is_listed;
	bool			was_asleep;
	unsigned long		switches;
};

/* The rows of an answer, and how many waiters have had them */
struct shared {
	struct hang_entry	entry;
	unsigned int		uses;
	unsigned int		size;
	char			rows[];
};

static const char * const state_names[] = {
	[HANG_RUNNING]	= "running",
	[HANG_WAITING]	= "waiting",
	[HANG_BLOCKED]	= "blocked",
	[HANG_STOPPED]	= "stopped",
	[HANG_FROZEN]	= "frozen",
	[HANG_EXITED]	= "exited",
};

static struct task_struct *get_task(pid_t pid)
{
	struct task_struct *task;

	rcu_read_lock();
	task = get_pid_task(find_pid_ns(pid, &init_pid_ns), PIDTYPE_PID);
	rcu_read_unlock();
	return task;
}

/* Under RCU. */
static bool is_in_target(struct hang_survey *survey, struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	struct hang_cgroup *asked;

	list_for_each_entry(asked, &survey->cgroups, list) {
		if (pid_alive(task) && task_under_cgroup_hierarchy(task, asked->cgroup))
			return true;
	}
#endif
	/* The parent of a task that has been released may have been freed. */
	while (survey->has_processes && task->pid && pid_alive(task)) {
		if (hang_find(survey, TAG_ASKED_PROCESS, task->tgid))
			return true;
		task = rcu_dereference(task->real_parent);
	}
	return false;
}

static enum interest interest_in(struct hang_survey *survey, struct task_struct *task)
{
	bool is_asked;

	if (task == survey->reader || task == current)
		return NOT_ASKED;
	if (survey->has_threads && hang_find(survey, TAG_ASKED_THREAD, task->pid))
		return BY_PID;
	if (!survey->has_processes && list_empty(&survey->cgroups))
		return survey->has_threads ? NOT_ASKED : IF_BLOCKED;

	rcu_read_lock();
	is_asked = is_in_target(survey, task);
	rcu_read_unlock();
	return is_asked ? IF_ASLEEP : NOT_ASKED;
}

static struct listed *plan_to_list(struct hang_survey *survey, pid_t pid)
{
	struct listed *listed = hang_find(survey, TAG_TASK, pid);

	if (!listed) {
		listed = hang_add(survey, TAG_TASK, pid, sizeof(*listed));
		if (listed)
			list_add_tail(&listed->list, &survey->tasks);
	}
	return listed;
}

static bool is_asleep(const struct hang_wait *wait)
{
	return wait->state != HANG_RUNNING && wait->state != HANG_EXITED;
}

/* This completes the kind and the age of @wait. */
static bool is_wanted(struct hang_survey *survey, struct hang_wait *wait, enum interest interest)
{
	if (!is_asleep(wait))
		return interest >= BY_PID;

	hang_derive_kind(survey, wait, interest != IF_BLOCKED);
	if (interest == IF_BLOCKED && wait->state == HANG_WAITING)
		return false;

	wait->age = max(wait->age, task_time_off_cpu(wait->task));
	if (interest >= BY_PID)
		return true;
	if (wait->age < survey->min_age)
		return false;
	return wait->state != HANG_WAITING || wait->kind || survey->nr_idle++ < MAX_IDLE;
}

static void put_heading(struct trace_seq *s, const struct hang_wait *wait, enum interest interest)
{
	char name[TASK_COMM_LEN];
	u32 milliseconds;
	u64 seconds;

	trace_seq_puts(s, interest == AS_LINK ? "via      " : "task     ");
	hang_put_text(s, get_task_comm(name, wait->task));
	trace_seq_printf(s, "-%d\n  process  %d\n  state    %s", wait->task->pid, wait->task->tgid,
			 state_names[wait->state]);
	if (is_asleep(wait)) {
		seconds = div_u64_rem(div_u64(wait->age, NSEC_PER_MSEC), MSEC_PER_SEC,
				      &milliseconds);
		trace_seq_printf(s, " %llu.%03u s", seconds, milliseconds);
	}
	trace_seq_putc(s, '\n');
}

/* Put the rows of a new answer, and keep them for the other waiters. */
static void put_new_answer(struct hang_survey *survey, struct hang_wait *wait)
{
	struct trace_seq *s = &survey->rows;
	unsigned int start = trace_seq_used(s), size, i;
	struct shared *shared;

	hang_put_answer(survey, s);
	for (i = 0; i < survey->answer.nr_threads; i++)
		plan_to_list(survey, survey->answer.threads[i]);
	if (!wait->key)
		return;

	size = trace_seq_used(s) - start;
	shared = hang_add(survey, (unsigned long)wait->kind, (unsigned long)wait->key,
			  struct_size(shared, rows, size));
	if (shared) {
		shared->size = size;
		memcpy(shared->rows, s->buffer + start, size);
	}
}

static void put_wait(struct hang_survey *survey, struct hang_wait *wait, enum interest interest)
{
	struct shared *shared = hang_find(survey, (unsigned long)wait->kind,
					  (unsigned long)wait->key);
	struct trace_seq *s = &survey->rows;
	bool is_detailed;

	if (!wait->key)
		shared = NULL;
	is_detailed = (!shared || ++shared->uses < MAX_DETAILED_ALIKE) &&
		      survey->nr_detailed < (interest >= BY_PID ? 2 : 1) * MAX_DETAILED;
	survey->nr_detailed += is_detailed;

	survey->depth = 0;
	if (is_detailed)
		hang_take_stack(survey, wait);
	hang_put_call(survey, s, is_detailed);

	if (shared)
		trace_seq_putmem(s, shared->rows, shared->size);
	else if (wait->kind)
		put_new_answer(survey, wait);
	if (IS_ENABLED(CONFIG_BLK_DEV_THROTTLING))
		hang_put_io_max(survey, s);
	if (wait->is_timed)
		trace_seq_puts(s, "  or       a timeout\n");
	hang_put_stack(survey, s);
}

static void list_task(struct hang_survey *survey, struct hang_wait *wait, enum interest interest)
{
	struct listed *listed = plan_to_list(survey, wait->task->pid);

	if (!listed || listed->is_listed)
		return;

	listed->is_listed = true;
	listed->was_asleep = is_asleep(wait);
	listed->switches = wait->switches;

	trace_seq_init(&survey->rows);
	put_heading(&survey->rows, wait, interest);
	if (is_asleep(wait))
		put_wait(survey, wait, interest);
	hang_append(survey, &survey->rows);
}

static void survey_task(struct hang_survey *survey, struct task_struct *task,
			enum interest interest)
{
	struct hang_wait *wait = &survey->wait;
	/* The registers and the note are on the stack. */
	bool has_stack = try_get_task_stack(task);

	if (has_stack)
		hang_look_at(survey, task);
	else
		*wait = (struct hang_wait){ .task = task, .state = HANG_EXITED };

	if (is_wanted(survey, wait, interest))
		list_task(survey, wait, interest);

	if (wait->file)
		fput(wait->file);
	if (has_stack)
		put_task_stack(task);
}

static void list_asked(struct hang_survey *survey)
{
	struct task_struct *task;
	enum interest interest;
	int nr = 1;

	while (!survey->is_cut && (task = syscall_next_task(&nr))) {
		interest = interest_in(survey, task);
		if (interest != NOT_ASKED)
			survey_task(survey, task, interest);
		put_task_struct(task);
		cond_resched();
	}
}

/* The list grows while it is walked, until the chains have ended. */
static void list_links(struct hang_survey *survey)
{
	struct task_struct *task;
	struct listed *listed;

	list_for_each_entry(listed, &survey->tasks, list) {
		task = listed->is_listed ? NULL : get_task(listed->entry.key);
		if (!task)
			continue;
		if (task != survey->reader)
			survey_task(survey, task, AS_LINK);
		put_task_struct(task);
		cond_resched();
	}
}

/*
 * The tasks were looked at one after another, so a cycle of them may never have existed. But
 * those that have slept on until now were all in their waits at one time.
 */
static void list_woken(struct hang_survey *survey)
{
	struct task_struct *task;
	struct listed *listed;
	bool has_woken;

	list_for_each_entry(listed, &survey->tasks, list) {
		if (!listed->was_asleep)
			continue;

		rcu_read_lock();
		task = find_task_by_pid_ns(listed->entry.key, &init_pid_ns);
		has_woken = !task || !syscall_task_is_blocked(task) ||
			    READ_ONCE(task->nvcsw) != listed->switches;
		rcu_read_unlock();

		if (has_woken) {
			trace_seq_init(&survey->rows);
			trace_seq_printf(&survey->rows, "woke     %lu\n", listed->entry.key);
			hang_append(survey, &survey->rows);
		}
		cond_resched();
	}
}

void hang_survey_work(struct work_struct *work)
{
	struct hang_survey *survey = container_of(work, struct hang_survey, work);

	list_asked(survey);
	list_links(survey);
	list_woken(survey);

	if (survey->nr_idle > MAX_IDLE) {
		trace_seq_init(&survey->rows);
		trace_seq_printf(&survey->rows, "idle     %u more\n", survey->nr_idle - MAX_IDLE);
		hang_append(survey, &survey->rows);
	}
}
