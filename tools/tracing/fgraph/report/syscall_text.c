// SPDX-License-Identifier: GPL-2.0
/*
 * System calls as strace prints them. The kernel splits a call that moves to another CPU, or that
 * is read while it runs; the halves are joined again if no other line comes between them.
 */
#include <time.h>

#include "finding.h"
#include "syscalls.h"

#define RESULT_COLUMN	40
#define MAX_DEFERRED	16
#define NS_PER_SECOND	1000000000ULL

/* How much later than its call's start a first half can be stamped, or seem to be */
#define STAMP_SLACK	1000000

/* These never reach the program: the kernel calls again, or makes them EINTR. */
static const char *restart_text(int error)
{
	switch (error) {
	case 512:
		return "To be restarted if SA_RESTART is set";
	case 513:
		return "To be restarted";
	case 514:
		return "To be restarted if no handler";
	case 516:
		return "Interrupted by signal";
	default:
		return NULL;
	}
}

/* Each of these returns how many bytes it has printed. */
static int put_task(struct syscall_text *text, const struct syscall_line *line)
{
	if (text->pids == PID_BARE)
		return fprintf(text->out, "%-5d ", line->pid);
	if (text->pids == PID_ONCE_SEVERAL && line->pid == text->command_pid)
		return 0;

	text->pids = PID_BRACKETED;
	return fprintf(text->out, "[pid %5d] ", line->pid);
}

static int put_date(const struct syscall_text *text, u64 date)
{
	u64 micros = date % NS_PER_SECOND / 1000;
	time_t seconds = date / NS_PER_SECOND;
	char clock[sizeof("23:59:59")];
	struct tm local;

	if (text->times == TIME_NONE)
		return 0;
	if (text->times == TIME_EPOCH)
		return fprintf(text->out, "%llu.%06llu ", date / NS_PER_SECOND, micros);

	strftime(clock, sizeof(clock), "%T", localtime_r(&seconds, &local));
	if (text->times == TIME_SECONDS)
		return fprintf(text->out, "%s ", clock);
	return fprintf(text->out, "%s.%06llu ", clock, micros);
}

static int put_time(struct syscall_text *text, const struct syscall_line *line)
{
	u64 time = line->time - (text->stamps_at_return ? line->duration : 0);
	u64 interval = text->last_time ? sub_or_zero(time, text->last_time) : 0;
	int width = put_date(text, text->epoch + time);

	text->last_time = time;
	if (text->with_intervals)
		width += fprintf(text->out, text->times ? "(+%6llu.%06llu) " : "%6llu.%06llu ",
				 interval / NS_PER_SECOND, interval % NS_PER_SECOND / 1000);
	return width;
}

static void put_notice(struct syscall_text *text, const struct syscall_line *line)
{
	put_task(text, line);
	put_time(text, line);
	fprintf(text->out, "%s\n", line->args);
}

static void put_result(FILE *out, const struct syscall_line *line)
{
	const char *name = line->error ? errno_name(line->error) : NULL;
	const char *restart = restart_text(line->error);

	if (!line->error)
		fputs(line->result, out);
	else if (restart)
		fprintf(out, "? %s (%s)", name, restart);
	else if (!name)
		fprintf(out, "-1 (errno %d)", line->error);
	else if (strerrordesc_np(line->error))
		fprintf(out, "-1 %s (%s)", name, strerrordesc_np(line->error));
	else
		fprintf(out, "-1 %s", name);
}

/* The call of @first, then @more of its arguments, and the result of @last. */
static void put_line(struct syscall_text *text, const struct syscall_line *first, const char *more,
		     const struct syscall_line *last)
{
	int width = put_task(text, first);
	FILE *out = text->out;

	width += put_time(text, first);
	width += fprintf(out, first->resumed ? "<... %s resumed>%s%s" : "%s%s%s", first->name,
			 first->args, more);
	fprintf(out, "%*s = ", (int)sub_or_zero(RESULT_COLUMN - 1, max(width, 0)), "");
	put_result(out, last);
	if (text->with_durations && last->returned)
		fprintf(out, " <%llu.%06llu>", last->duration / NS_PER_SECOND,
			last->duration % NS_PER_SECOND / 1000);
	fprintf(out, "%s\n", last->place);
}

/* The held half has been printed. */
static void drop_held(struct syscall_text *text)
{
	size_t i;

	for (i = 0; i < text->nr_deferred; i++) {
		put_notice(text, &text->deferred[i]);
		free((char *)text->deferred[i].args);
	}
	free(text->deferred);
	text->deferred = NULL;
	text->nr_deferred = 0;
	free((char *)text->held.args);
	text->held = (struct syscall_line){ };
}

/* Print the first half that is being held, if there is one. */
void syscall_text_release(struct syscall_text *text)
{
	const struct syscall_line *held = &text->held;

	if (!held->args)
		return;

	put_task(text, held);
	put_time(text, held);
	fprintf(text->out, held->resumed ? "<... %s resumed>%s" : "%s%s", held->name, held->args);
	fputs(" <unfinished ...>\n", text->out);
	drop_held(text);
}

/* The times are compared because a loss is reported only with its CPU's next record. */
static bool continues(const struct syscall_line *held, const struct syscall_line *line)
{
	return held->args && line->resumed && line->pid == held->pid &&
	       !strcmp(line->name, held->name) &&
	       (!line->returned || line->time - line->duration <= held->time + STAMP_SLACK);
}

static bool completes(const struct syscall_line *held, const struct syscall_line *line)
{
	return continues(held, line) && line->returned && line->args[0] != ' ' &&
	       ends_with(held->args, ")") == !line->args[0];
}

/*
 * The kernel repeats the arguments once it can read what it could not at first. If they differ in
 * another way too, both lines are worth seeing.
 */
static bool fills_in(const struct syscall_line *held, const struct syscall_line *line)
{
	return continues(held, line) && line->args[0] == ' ' &&
	       syscall_args_fill_in(held->args, line->args + 1);
}

void syscall_text_add(struct syscall_text *text, const struct syscall_line *line)
{
	if (fills_in(&text->held, line)) {
		free((char *)text->held.args);
		text->held.args = format("%s", line->args + 1);
		if (line->result) {
			put_line(text, &text->held, "", line);
			drop_held(text);
		}
		return;
	}

	if (completes(&text->held, line)) {
		put_line(text, &text->held, line->args, line);
		drop_held(text);
		return;
	}

	/* An ignored signal is recorded as it is sent, which for SIGPIPE is inside the write. */
	if (line->kind == SYSCALL_LINE_SIGNAL && text->held.args && line->pid == text->held.pid &&
	    text->nr_deferred < MAX_DEFERRED) {
		text->deferred = grow_array(text->deferred, text->nr_deferred, sizeof(*line));
		text->deferred[text->nr_deferred] = *line;
		text->deferred[text->nr_deferred++].args = format("%s", line->args);
		return;
	}

	syscall_text_release(text);
	if (line->kind != SYSCALL_LINE_CALL) {
		put_notice(text, line);
	} else if (line->result) {
		put_line(text, line, "", line);
	} else {
		text->held = *line;
		text->held.args = format("%s", line->args);
	}
}

/* A line of its own, and only once, so that the calls keep strace's shape. */
void syscall_text_add_pids(struct syscall_text *text, struct task_pids pids)
{
	struct task_pids *known = &text->introduced[pids.host % NR_INTRODUCED];
	char *words;

	if (!pids.own || (known->host == pids.host && known->own == pids.own))
		return;

	*known = pids;
	syscall_text_release(text);
	words = pids_words(&pids);
	fprintf(text->out, "--- pid %s ---\n", words);
	free(words);
}

/* @count is 0 if it is not known. */
void syscall_text_add_loss(struct syscall_text *text, unsigned int cpu, u64 count)
{
	syscall_text_release(text);
	if (count)
		fprintf(text->out, "--- lost %llu records of CPU %u ---\n", count, cpu);
	else
		fprintf(text->out, "--- lost records of CPU %u ---\n", cpu);
}
