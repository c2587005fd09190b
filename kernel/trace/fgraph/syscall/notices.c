// SPDX-License-Identifier: GPL-2.0
/*
 * The records between the calls: signals, the ends of tasks, and the pieces of long buffers.
 *
 * strace sees every signal, since the kernel treats a task that has a ptracer differently. For
 * any other task it takes two short cuts, and each needs a rule here:
 *
 * - A signal that is ignored, as SIGCHLD is by default, is dropped when it is sent. So it is
 *   recorded then, in its sender's context.
 * - A signal that is fatal and dumps no core is never delivered: it stays queued, and each
 *   thread gets SIGKILL. So it is looked for in the queue when that arrives.
 */
#include <linux/ctype.h>
#include <linux/sched/signal.h>
#include <trace/events/sched.h>
#include <trace/events/signal.h>

#include "../decode/capture.h"
#include "syscall.h"

/* The part of a wait status that is the fatal signal */
#define STATUS_SIGNAL	0x7f

/* Writes a record of @kind in the name of @task, which need not be the current one. */
static void put_notice(struct trace_array *tr, struct task_struct *task, unsigned int kind,
		       long value, const void *bytes, unsigned int size, u64 now)
{
	struct syscall_exit_entry *record;
	struct reservation res;

	record = syscall_reserve(tr, TRACE_SYSCALL_EXIT, offsetof(typeof(*record), data) + size,
				 in_task() ? SYSCALL_TRACE_CTX : tracing_gen_ctx(), now, &res);
	if (!record)
		return;

	record->ent.pid = task->pid;
	record->nr = -1;
	record->serial = 0;
	record->abi = 0;
	record->flags = kind;
	record->size = size;
	record->duration = 0;
	record->ret = value;
	memcpy(record->data, bytes, size);
	syscall_commit(&res);
}

static void put_signal(struct trace_array *tr, struct task_struct *task, int signal,
		       const kernel_siginfo_t *info)
{
	put_notice(tr, task, SYSCALL_REC_SIGNAL, signal, info, sizeof(*info), fgraph_clock());
}

static void signal_generated(void *tr, int signal, kernel_siginfo_t *info,
			     struct task_struct *task, int group, int result)
{
	kernel_siginfo_t plain;

	/* A signal for a process that is already on its way out counts as ignored too. */
	if (result != TRACE_SIGNAL_IGNORED || (task->flags & (PF_KTHREAD | PF_EXITING)) ||
	    (task->signal->flags & SIGNAL_GROUP_EXIT) || !syscall_task_is_traced(tr, task))
		return;

	if (info == SEND_SIG_NOINFO || info == SEND_SIG_PRIV) {
		clear_siginfo(&plain);
		plain.si_signo = signal;
		plain.si_code = info == SEND_SIG_PRIV ? SI_KERNEL : SI_USER;
		if (info == SEND_SIG_NOINFO) {
			plain.si_pid = task_tgid_nr_ns(current, task_active_pid_ns(task));
			rcu_read_lock();
			plain.si_uid = from_kuid_munged(__task_cred(task)->user_ns, current_uid());
			rcu_read_unlock();
		}
		info = &plain;
	}
	put_signal(tr, task, signal, info);
}

static void put_queued(struct trace_array *tr, struct sigpending *pending, int signal)
{
	struct sigqueue *queued;

	lockdep_assert_held(&current->sighand->siglock);

	list_for_each_entry(queued, &pending->list, list) {
		if (queued->info.si_signo == signal) {
			put_signal(tr, current, signal, &queued->info);
			return;
		}
	}
}

static void signal_delivered(void *tr, int signal, kernel_siginfo_t *info,
			     struct k_sigaction *action)
{
	int fatal = current->signal->group_exit_code & STATUS_SIGNAL;

	if (!trace_wants_current(tr) || (current->flags & PF_ANY_WORKER))
		return;

	/* As in strace, SIGKILL shows only in the task's end. */
	if (signal != SIGKILL) {
		put_signal(tr, current, signal, info);
	} else if (fatal && fatal != SIGKILL && !sig_kernel_coredump(fatal)) {
		put_queued(tr, &current->pending, fatal);
		if (thread_group_leader(current))
			put_queued(tr, &current->signal->shared_pending, fatal);
	}
}

static void task_ended(void *tr, struct task_struct *task)
{
	struct signal_struct *signal = task->signal;
	struct task_struct *heir;
	pid_t heirs_pid = 0;

	if (!trace_wants_current(tr) || (task->flags & (PF_KTHREAD | PF_ANY_WORKER)))
		return;

	/* The thread that calls execve waits for its leader to end, and then takes over its pid. */
	rcu_read_lock();
	heir = READ_ONCE(signal->group_exec_task);
	if (heir && heir != task && thread_group_leader(task))
		heirs_pid = heir->pid;
	rcu_read_unlock();

	/* Only the process's status says whether a core was dumped. */
	put_notice(tr, task, SYSCALL_REC_END,
		   READ_ONCE(signal->flags) & SIGNAL_GROUP_EXIT ? signal->group_exit_code :
								  task->exit_code,
		   &heirs_pid, sizeof(heirs_pid), fgraph_clock());
}

static void remove_probes(struct trace_array *tr)
{
	unregister_trace_sched_process_exit(task_ended, tr);
	unregister_trace_signal_deliver(signal_delivered, tr);
	unregister_trace_signal_generate(signal_generated, tr);
	tracepoint_synchronize_unregister();
}

/* Turns the records of syscall-signals @on or off. Under trace_types_lock. */
int syscall_watch_signals(struct trace_array *tr, bool on)
{
	struct trace_syscall *syscall = trace_syscall_of(tr);
	int ret = 0;

	if (on == syscall->watches_signals)
		return 0;

	if (on)
		ret = register_trace_signal_generate(signal_generated, tr) ?:
		      register_trace_signal_deliver(signal_delivered, tr) ?:
		      register_trace_sched_process_exit(task_ended, tr);
	if (!on || ret)
		remove_probes(tr);
	syscall->watches_signals = on && !ret;
	return ret;
}

/* @piece has the buffer's number, and room for SYSCALL_MAX_PIECE bytes and one more. */
static void put_buffer(struct trace_array *tr, const struct syscall_long_buffer *buffer,
		       struct syscall_piece *piece, u64 now)
{
	unsigned long wanted = min_t(u64, buffer->length, READ_ONCE(tr->common->calls.buf_size));
	unsigned long done, size;
	bool is_last;

	for (done = 0, piece->part = 0; done < wanted; done += size, piece->part++) {
		size = min_t(unsigned long, wanted - done, SYSCALL_MAX_PIECE);
		is_last = done + size == wanted;
		if (!peek_user(piece->bytes, buffer->address + done, size + !is_last))
			return;

		/* An escape's form depends on whether a digit follows, so keep the two together. */
		if (!is_last && isdigit(piece->bytes[size]) && !isdigit(piece->bytes[size - 1]))
			size--;
		piece->goes_on = done + size < buffer->length;
		put_notice(tr, current, SYSCALL_REC_PIECE, 0, piece, sizeof(*piece) + size, now);
	}
}

/* Records the buffers that @data only has notes of. Its free room is used for that. */
void syscall_put_pieces(struct trace_array *tr, struct syscall_data *data, u64 now)
{
	struct syscall_piece *piece = (void *)data->bytes + data->size;
	const struct syscall_item *item;
	unsigned int at;

	if (data->size + sizeof(*piece) + SYSCALL_MAX_PIECE >= SYSCALL_MAX_DATA)
		return;

	piece->buffer = 0;
	for (at = 0; at < data->size; at += sizeof(*item) + item->size) {
		item = (const void *)data->bytes + at;
		if (item->flags & ITEM_PIECES) {
			put_buffer(tr, (const void *)item->bytes, piece, now);
			piece->buffer++;
		}
	}
}
