// SPDX-License-Identifier: GPL-2.0
/*
 * Whom to trace, and for how long: a command until it ends, or a process or the
 * whole machine until a signal.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "live.h"

#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127

/* The inode number of /proc/PID/ns/pid outside any container */
#define FIRST_PID_NAMESPACE	0xeffffffc

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

static bool whole_machine, is_command, divert_output, never_ran;
static pid_t pid;
static int pidfd = -1, start_pipe = -1;
/* The child writes to this pipe if it cannot run the command. */
static int failure_pipe = -1;
static sig_atomic_t nr_signals;
static struct sigaction old_actions[ARRAY_SIZE(stop_signals)];

/* @option is 'p', with a pid as its @argument, or 'a'. */
void target_option(int option, const char *argument)
{
	u64 number;

	if (pid || whole_machine)
		bad_usage("choose one of -p, -a and a command");

	if (option == 'a')
		whole_machine = true;
	else if (parse_number(argument, 1, INT32_MAX, &number))
		pid = number;
	else
		bad_usage("'%s' is not a pid", argument);
}

static void note_signal(int signal, siginfo_t *info, void *context)
{
	int error = errno;

	__atomic_add_fetch(&nr_signals, 1, __ATOMIC_RELAXED);
	/* A signal from the terminal has already reached the command, so pass on only others. */
	if (is_command && info->si_code != SI_KERNEL)
		kill(pid, signal);
	errno = error;
}

/* Catch signals while there are instances, so that a signal does not leave them behind. */
void target_catch_signals(void)
{
	struct sigaction action = {
		.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO | SA_RESTART
	};
	size_t i;

	/* Under nohup a hang-up stays ignored. A background job can still be told to stop. */
	for (i = 0; i < ARRAY_SIZE(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &old_actions[i]);
		if (stop_signals[i] != SIGHUP || old_actions[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i], &action, NULL);
	}

	/* Turn these signals into write errors, after which we clean up. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

void target_release_signals(void)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaction(stop_signals[i], &old_actions[i], NULL);
}

/* Search PATH before tracing starts, or its misses would be among the command's failures. */
static char *find_program(const char *name)
{
	char *dirs = format("%s", getenv("PATH") ?: "/usr/sbin:/usr/bin:/sbin:/bin");
	char *rest = dirs, *dir, *path = NULL;
	struct stat status;

	if (strchr(name, '/'))
		path = format("%s", name);

	while (!path && (dir = strsep(&rest, ":"))) {
		path = format("%s/%s", *dir ? dir : ".", name);
		if (access(path, X_OK) || stat(path, &status) || !S_ISREG(status.st_mode)) {
			free(path);
			path = NULL;
		}
	}
	free(dirs);

	if (!path) {
		failure_status = EXIT_NOT_FOUND;
		die("%s: there is no such command", name);
	}
	return path;
}

/* The standard output is ours alone, so the command's joins its standard error. */
void target_divert_output(void)
{
	divert_output = true;
}

/* The child waits for target_start(), and never runs the command if we end first. */
static void fork_command(char **command)
{
	char *program = find_program(command[0]), byte;
	int ends[2], back[2];

	signal(SIGCHLD, SIG_DFL);
	pid = pipe2(ends, O_CLOEXEC) || pipe2(back, O_CLOEXEC | O_NONBLOCK) ? -1 : fork();
	if (pid < 0)
		die("cannot start %s: %m", program);

	if (!pid) {
		close(ends[1]);
		if (read(ends[0], &byte, 1) != 1 ||
		    (divert_output && dup2(STDERR_FILENO, STDOUT_FILENO) < 0))
			_exit(EXIT_OWN_FAILURE);
		execvp(program, command);
		byte = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
		message("cannot run %s: %m", program);
		_exit(write(back[1], "", 1) == 1 ? byte : EXIT_OWN_FAILURE);
	}

	close(ends[0]);
	close(back[1]);
	start_pipe = ends[1];
	failure_pipe = back[0];
	is_command = true;
	free(program);
}

/* Call this after parsing the options, and before opening anything. @command can be empty. */
void target_prepare(char **command)
{
	struct stat namespace;

	if (!!*command + !!pid + whole_machine != 1)
		bad_usage("choose one of -p PID, -a and -- COMMAND");

	failure_status = EXIT_OWN_FAILURE;
	kernel_check();
	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != FIRST_PID_NAMESPACE)
		die("the kernel's filters do not know a container's pids. Run it on the host");

	if (*command)
		fork_command(command);

	pidfd = pid ? syscall(SYS_pidfd_open, pid, 0) : -1;
	if (pid && pidfd < 0)
		die("there is no process %d. For a thread, give its process's pid", pid);
}

bool target_is_command(void)
{
	return is_command;
}

/* 0 if the target is no command. */
pid_t target_command_pid(void)
{
	return is_command ? pid : 0;
}

bool target_is_machine(void)
{
	return whole_machine;
}

static void add_pid(struct instance *instance, const char *functions, const char *events,
		    const char *pids)
{
	instance_set(instance, functions, pids);
	instance_set(instance, events, pids);
}

static char *threads_of_target(void)
{
	char *path = format("/proc/%d/task", pid);
	DIR *dir = opendir(path);
	struct dirent *entry;
	struct text list;

	fprintf(text_open(&list), "%d", pid);
	while (dir && (entry = readdir(dir))) {
		if (entry->d_name[0] != '.')
			fprintf(list.file, "\n%s", entry->d_name);
	}
	if (dir)
		closedir(dir);
	free(path);
	return text_close(&list);
}

/* Set @instance's pid filters. */
void target_follow(struct instance *instance)
{
	char *pids, *again;

	if (whole_machine) {
		pids = format("%d", getpid());
		add_pid(instance, "set_ftrace_notrace_pid", "set_event_notrace_pid", pids);
		instance_set(instance, "options/function-fork", "0");
		instance_set(instance, "options/event-fork", "0");
		free(pids);
		return;
	}

	instance_set(instance, "options/function-fork", "1");
	instance_set(instance, "options/event-fork", "1");
	pids = threads_of_target();
	add_pid(instance, "set_ftrace_pid", "set_event_pid", pids);

	/* Look again, for threads that began before their parents were in the filter. */
	again = threads_of_target();
	if (strcmp(pids, again))
		add_pid(instance, "set_ftrace_pid", "set_event_pid", again);
	free(again);
	free(pids);
}

/* Let the command run. Call this once tracing is on. */
void target_start(void)
{
	if (!is_command) {
		message("tracing; Ctrl-C stops");
		return;
	}

	/* The command may write to the terminal, where a progress line would garble that. */
	progress_allow(false);
	never_ran = __atomic_load_n(&nr_signals, __ATOMIC_RELAXED) || write(start_pipe, "", 1) != 1;
	if (never_ran)
		message("the command was not run");
	close(start_pipe);
}

/* Wait, but only until @fd can be read. Returns whether to go on tracing. */
bool target_wait_for(int fd, unsigned int milliseconds)
{
	struct pollfd fds[] = { { .fd = pidfd, .events = POLLIN }, { .fd = fd, .events = POLLIN } };

	poll(fds, ARRAY_SIZE(fds), milliseconds);
	/* The first signal goes to the command. Keep tracing, to see how it reacts. */
	return !fds[0].revents && __atomic_load_n(&nr_signals, __ATOMIC_RELAXED) <= is_command;
}

/* Returns whether to go on tracing. */
bool target_wait(unsigned int milliseconds)
{
	return target_wait_for(-1, milliseconds);
}

/* Whether there is a command, and target_finish() would not have to wait for it. */
bool target_has_ended(void)
{
	struct pollfd ended = { .fd = pidfd, .events = POLLIN };

	return is_command && poll(&ended, 1, 0) > 0;
}

/* Once tracing has ended: whether the command could not even be started. */
bool target_never_ran(void)
{
	char byte;

	never_ran |= is_command && read(failure_pipe, &byte, 1) == 1;
	return never_ran;
}

/* "NAME-PID" from a process's stat file, or NULL if it has ended or is only a thread. */
static char *living_process(const char *number)
{
	char *path = format("/proc/%s/stat", number), *text = read_file(path, NULL);
	char *open = text ? strchr(text, '(') : NULL, *end = open ? strrchr(open, ')') : NULL;
	int fd = syscall(SYS_pidfd_open, atoi(number), 0);
	char *name = NULL, *task = NULL;

	if (fd >= 0 && end && end[1] && !strchr("ZX", end[2])) {
		name = printable(open + 1, end - open - 1);
		task = format("%s-%s", name, number);
	}
	if (fd >= 0)
		close(fd);
	free(name);
	free(text);
	free(path);
	return task;
}

/* Add to @tasks the processes that have outlived the command. @instance's filter has them. */
void target_survivors(struct instance *instance, struct strings *tasks)
{
	char *pids, *rest, *line, *task;

	if (!target_has_ended())
		return;

	pids = instance_read(instance, "set_ftrace_pid");
	for (rest = pids; (line = strsep(&rest, "\n"));) {
		task = atoi(line) > 0 ? living_process(line) : NULL;
		if (task)
			strings_add(tasks, task);
	}
	free(pids);
}

/* Waits for a command that is still running, and returns the exit status. */
int target_finish(void)
{
	static bool collected;
	static int status;

	if (!is_command)
		return EXIT_SUCCESS;

	if (!collected && waitpid(pid, &status, 0) < 0)
		die("cannot wait for the command: %m");
	collected = true;
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL + WTERMSIG(status);
}
