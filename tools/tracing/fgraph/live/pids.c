// SPDX-License-Identifier: GPL-2.0
/*
 * A task in a container has several pids. Records and the kernel's filters have the host's,
 * and task_pids gives the others, even for a task that has just ended.
 */
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <tracefs.h>
#include <unistd.h>

#include "live.h"

/* The inode number of /proc/PID/ns/pid outside any container */
#define FIRST_PID_NAMESPACE	0xeffffffc

#define NR_ANSWERS		256

/* Our instance's task_pids, or -1 */
static int pids_file = -1;

/* The pid 0 stands for ourselves. */
static struct task_pids ask_kernel(int file, int host)
{
	struct task_pids pids = { };
	char line[64] = "";

	if (dprintf(file, "%d", host) > 0 && pread(file, line, sizeof(line) - 1, 0) > 0)
		sscanf(line, "%d %d %d", &pids.host, &pids.own, &pids.local);
	return pids;
}

static bool is_on_host(void)
{
	struct stat namespace;

	/* The file is also missing if the kernel has no pid namespaces. */
	if (stat("/proc/self/ns/pid", &namespace))
		return !access("/proc/self", F_OK);
	return namespace.st_ino == FIRST_PID_NAMESPACE;
}

/* Our own pid, as records have it. */
int pids_self(void)
{
	static int self;
	int file;

	if (self)
		return self;

	if (is_on_host()) {
		self = getpid();
		return self;
	}

	file = tracefs_instance_file_open(NULL, "task_pids", O_RDWR);
	self = file < 0 ? 0 : ask_kernel(file, 0).host;
	if (!self)
		die("this kernel cannot translate a container's pids (task_pids: %m). %s",
		    "Run it on the host");
	close(file);
	return self;
}

/* From now on the kernel remembers the pids of @instance's tasks that end. */
void pids_open(struct instance *instance)
{
	pids_file = tracefs_instance_file_open(instance->tracefs, "task_pids", O_RDWR);
}

void pids_close(void)
{
	close(pids_file);
	pids_file = -1;
}

/* The pids of a traced task that is in a container. For any other, only @host is set. */
struct task_pids pids_of(int host)
{
	/* A task can write a flood of records. Its pid is not used again within a second. */
	static struct answer {
		struct task_pids	pids;
		time_t			second;
	} answers[NR_ANSWERS];
	struct answer *answer = &answers[host % NR_ANSWERS];
	time_t second = time(NULL);

	if (answer->pids.host != host || answer->second != second) {
		*answer = (struct answer){ .second = second };
		if (host && pids_file >= 0)
			answer->pids = ask_kernel(pids_file, host);
		if (!answer->pids.host || answer->pids.own == host)
			answer->pids = (struct task_pids){ .host = host };
	}
	return answer->pids;
}

/* A traced task's pid in our own namespace, or 0. */
int pids_local(int host)
{
	return is_on_host() ? host : ask_kernel(pids_file, host).local;
}

/* Give @trace the pids of all traced tasks in containers. pids_of() must not have been used. */
void pids_add_all(struct trace *trace)
{
	FILE *file = pids_file < 0 ? NULL : fdopen(dup(pids_file), "r");
	int host, own;

	if (!file)
		return;

	while (fscanf(file, "%d %d %*d", &host, &own) == 2)
		trace_add_own_pid(trace, host, own);
	fclose(file);
}
