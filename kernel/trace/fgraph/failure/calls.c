// SPDX-License-Identifier: GPL-2.0
/*
 * The finder of failed system calls: what the hooks of <linux/syscall_watch.h> call.
 */
#include <linux/fdtable.h>
#include <linux/file.h>
#include <linux/glob.h>
#include <linux/sched/signal.h>
#include <net/sock.h>

#include "internal.h"

u8 failure_call_traits[SYSCALL_MAX_CALLS] __ro_after_init;

#define CALL_MOVES_DATA	(CALL_RETRIES | CALL_MAY_TIME_OUT)

struct known_call {
	const char	*pattern;
	u8		traits;
};

/* From a call that does not retry, such as fork() or mlock(), EAGAIN is a refusal. */
static const struct known_call known_calls[] __initconst = {
	{ "accept*", CALL_MOVES_DATA },
	{ "read", CALL_MOVES_DATA },
	{ "readv", CALL_MOVES_DATA },
	{ "recv", CALL_MOVES_DATA | CALL_FLAGS_IN_3 },
	{ "recvfrom", CALL_MOVES_DATA | CALL_FLAGS_IN_3 },
	{ "recvmmsg*", CALL_MOVES_DATA | CALL_FLAGS_IN_3 },
	{ "recvmsg", CALL_MOVES_DATA | CALL_FLAGS_IN_2 },
	{ "send", CALL_MOVES_DATA | CALL_FLAGS_IN_3 },
	{ "sendfile*", CALL_MOVES_DATA },
	{ "sendmmsg", CALL_MOVES_DATA | CALL_FLAGS_IN_3 },
	{ "sendmsg", CALL_MOVES_DATA | CALL_FLAGS_IN_2 },
	{ "sendto", CALL_MOVES_DATA | CALL_FLAGS_IN_3 },
	{ "write", CALL_MOVES_DATA | CALL_IS_WRITE },
	{ "writev", CALL_MOVES_DATA | CALL_IS_WRITEV },
	{ "futex*", CALL_RETRIES },
	{ "getrandom", CALL_RETRIES },
	{ "ipc", CALL_RETRIES },
	{ "mq_timed*", CALL_RETRIES },
	{ "msgsnd", CALL_RETRIES },
	{ "openat2", CALL_RETRIES },
	{ "pread*", CALL_RETRIES },
	{ "pwrite*", CALL_RETRIES },
	{ "rt_sigtimedwait*", CALL_RETRIES },
	{ "semop", CALL_RETRIES },
	{ "semtimedop*", CALL_RETRIES },
	{ "socketcall", CALL_RETRIES },
	{ "splice", CALL_RETRIES },
	{ "tee", CALL_RETRIES },
	{ "vmsplice", CALL_RETRIES },
	{ "wait*", CALL_RETRIES },
	{ "getsockopt", CALL_IS_GETSOCKOPT },
};

void __init failure_calls_init(void)
{
	const struct syscall *call;
	int i;

	for_each_syscall(call) {
		for (i = 0; call->name && i < ARRAY_SIZE(known_calls); i++) {
			if (glob_match(known_calls[i].pattern, call->name))
				failure_call_traits[call - syscall_table] = known_calls[i].traits;
		}
	}
}

static __always_inline void identify(struct failure_call *call, int nr)
{
	failure_set_call(call, syscall_current_abi(current_pt_regs()), nr);
	if (static_branch_unlikely(&syscall_watch_all) && current->syscall_watch.start) {
		call->start = current->syscall_watch.start;
		call->calls = current->syscall_watch.calls;
	}
}

/* -1 if the registers name no call: in an exception, or after sigreturn has replaced them. */
static int current_nr(void)
{
	struct pt_regs *regs = current_pt_regs();

#ifdef CONFIG_RISCV
	if (regs->cause != EXC_SYSCALL)
		return -1;
#endif
	return syscall_get_nr(current, regs);
}

/**
 * failure_current_call - tell which system call the current context is in
 * @call: zeroed; it is filled in
 *
 * Return: false if it is in none.
 */
bool failure_current_call(struct failure_call *call)
{
	int nr;

	if (!in_task() || !current_is_program() || (current->flags & PF_EXITING))
		return false;

	nr = current_nr();
	if (nr != -1)
		identify(call, nr);
	return nr != -1;
}

/* Whether an EAGAIN is the end of the time that SO_RCVTIMEO or SO_SNDTIMEO has allowed */
static noinline bool has_timed_out(unsigned int traits, const unsigned long *args)
{
	unsigned long flags = traits & CALL_FLAGS_IN_2 ? args[2] :
			      traits & CALL_FLAGS_IN_3 ? args[3] : 0;
	bool timed_out = false;
	struct socket *socket;
	struct fd fd;

	if (!IS_ENABLED(CONFIG_NET) || !(traits & CALL_MAY_TIME_OUT) ||
	    (flags & (MSG_DONTWAIT | MSG_ERRQUEUE | MSG_OOB)))
		return false;

	fd = fdget(args[0]);
	socket = fd_file(fd) ? sock_from_file(fd_file(fd)) : NULL;
	if (socket && socket->sk && !(READ_ONCE(fd_file(fd)->f_flags) & O_NONBLOCK))
		timed_out = READ_ONCE(socket->sk->sk_rcvtimeo) != MAX_SCHEDULE_TIMEOUT ||
			    READ_ONCE(socket->sk->sk_sndtimeo) != MAX_SCHEDULE_TIMEOUT;
	fdput(fd);
	return timed_out;
}

static __always_inline bool is_routine(const struct failure *failure)
{
	unsigned int traits = failure_call_traits[failure->call.index];

	if (failure->error == -EAGAIN)
		return (traits & CALL_RETRIES) && !has_timed_out(traits, failure->args);
	/* A task that is being killed never sees its EINTR. */
	if (failure->error == -EINTR)
		return fatal_signal_pending(current);
	return failure->error == -EINPROGRESS || failure_is_restart(failure->error);
}

/*
 * A server has thousands of threads and sockets that do the same, so a process has one kind.
 * The terms are chosen so that the key of an EAGAIN takes few instructions.
 */
static __always_inline u64 routine_key(int nr, int error)
{
	u64 call = (u64)(nr + (error + EAGAIN) * BIT(12)) << 40;

	return (failure_task_key(current->group_leader) + call) * GOLDEN_RATIO_64;
}

static __always_inline void report(struct failure *failure)
{
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;

	if (syscall_table[failure->call.index].flags & CALL_NEVER_FAILS)
		return;

	syscall_current_args(failure->call.abi, true, args);
	failure->args = args;
	failure->decided_here = true;
	if (is_routine(failure)) {
		failure->flags = FAILURE_ROUTINE;
		failure->key = routine_key(failure->call.nr, failure->error);
	}
	failure_report(failure);
}

/* Whether the call was handed to the program's own handler, and the registers hold no result */
static bool was_dispatched(void)
{
#if HAS_SYSCALL_USER_DISPATCH
	return current->syscall_dispatch.on_dispatch;
#else
	return false;
#endif
}

static noinline void call_failed(void)
{
	struct syscall_watch *watch = &current->syscall_watch;
	struct failure failure = { .kind = FAILURE_CALL };
	int nr = current_nr();
	long result;

	if (nr == -1 || was_dispatched())
		return;
	if (watch->refused) {
		watch->refused = false;
		return;
	}

	identify(&failure.call, nr);
	result = syscall_result(failure.call.abi,
				syscall_get_return_value(current, current_pt_regs()));
	if (!IS_ERR_VALUE(result))
		return;

	failure.error = result;
	if (failure_is_restart(result)) {
		watch->restart = -result;
		watch->nr = nr;
		watch->interrupted = failure.call.start;
	}
	report(&failure);
}

/*
 * Most failures of a busy server are an EAGAIN that the same call has had a moment ago. It is
 * routine once more, unless it can be a timeout, and for that the descriptor would have to block.
 */
static __always_inline bool count_retry(struct pt_regs *regs)
{
	unsigned long args[SYSCALL_NR_ARGS] __uninitialized;
	struct file *file;
	bool counted;

	syscall_get_arguments(current, regs, args);
	raw_local_irq_disable();
	file = files_lookup_fd_raw(current->files, args[0]);
	/* A file's memory lasts for a grace period, though another thread may have closed it. */
	counted = (!file || (READ_ONCE(file->f_flags) & O_NONBLOCK)) &&
		  count_flood(routine_key(syscall_get_nr(current, regs), -EAGAIN));
	raw_local_irq_enable();
	return counted;
}

static noinline void noted_call_failed(void)
{
	if (!failure_count_failed_walk(syscall_get_return_value(current, current_pt_regs())))
		call_failed();
}

void syscall_watch_failed(void)
{
	struct pt_regs *regs = current_pt_regs();

	if (syscall_get_return_value(current, regs) == -EAGAIN && count_retry(regs))
		return;

	if (current->syscall_watch.nr_notes)
		noted_call_failed();
	else
		call_failed();
}

void syscall_watch_became_eintr(void)
{
	struct syscall_watch *watch = &current->syscall_watch;
	struct failure failure = {
		.kind = FAILURE_CALL, .error = -EINTR, .decided_as = -watch->restart,
	};

	/* The call had ended before anybody watched. */
	if (!watch->restart)
		return;

	watch->restart = 0;
	identify(&failure.call, watch->nr);
	failure.call.start = watch->interrupted;
	failure.call.calls = watch->interrupted ? watch->calls : 0;
	report(&failure);
}

void failure_call_used_stderr(long result)
{
	struct failure_call call = { };
	unsigned int traits;

	if (!failure_current_call(&call))
		return;

	traits = failure_call_traits[call.index];
	if ((traits & (CALL_IS_WRITE | CALL_IS_WRITEV)) && syscall_result(call.abi, result) > 0 &&
	    !was_dispatched())
		failure_note_stderr(&call, traits & CALL_IS_WRITEV, result);
}
