/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What fgraph trace prints: system calls and their summary, in strace's shape.
 */
#ifndef FGRAPH_SYSCALLS_H
#define FGRAPH_SYSCALLS_H

#include "../model/syscall_line.h"
#include "../model/trace.h"

#define NR_INTRODUCED	1024

/* In the order of -t, -tt and -ttt */
enum time_column { TIME_NONE, TIME_SECONDS, TIME_MICROSECONDS, TIME_EPOCH };

enum pid_column {
	PID_ONCE_SEVERAL,	/* none, until a task other than the command's is seen */
	PID_BRACKETED,
	PID_BARE,
};

/**
 * struct syscall_text - the state of the output. The first seven members are settings.
 * @out: where to
 * @pids: how a line names its task
 * @command_pid: 0 if there is no command
 * @times: how it shows when the call began
 * @with_durations: -T
 * @stamps_at_return: a line's time is that of the call's end, as under syscall-errors
 * @epoch: what turns a line's time into one since the epoch
 * @held: a first half that has not been printed, since its second may be next. It owns its
 *	@args, which is NULL if there is none.
 * @introduced: the containers' tasks whose pids have been given, by the host's modulo the size
 */
struct syscall_text {
	FILE			*out;
	enum pid_column		pids;
	int			command_pid;
	enum time_column	times;
	bool			with_durations;
	bool			stamps_at_return;
	u64			epoch;
	struct syscall_line	held;
	struct task_pids	introduced[NR_INTRODUCED];
};

/* syscall_text.c */
void syscall_text_add(struct syscall_text *text, const struct syscall_line *line);
void syscall_text_add_pids(struct syscall_text *text, struct task_pids pids);
void syscall_text_add_loss(struct syscall_text *text, unsigned int cpu, u64 count);
void syscall_text_release(struct syscall_text *text);

/* syscall_counts.c. Zeroed, @counts is empty. */
void syscall_counts_add(struct map *counts, const struct syscall_line *line);
void syscall_counts_print(const struct map *counts, FILE *out);

#endif /* FGRAPH_SYSCALLS_H */
