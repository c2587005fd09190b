// SPDX-License-Identifier: GPL-2.0
/*
 * From what a user calls a cgroup or a systemd unit to the path that set_trace_tasks takes:
 * the one in /proc/PID/cgroup. Here such a path has no slash at its end, so the root is "".
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "live.h"

#define MAX_SLICE_DEPTH	64

/* For each mount of cgroup2: where it is, and which cgroup is there */
static struct strings mount_points, mount_roots;

/* Returns @path with one slash before each name and none after, for the caller to free. */
static char *tidy_path(const char *path)
{
	struct text text;
	size_t length;

	text_open(&text);
	for (; *(path += strspn(path, "/")); path += length) {
		length = strcspn(path, "/");
		fprintf(text.file, "/%.*s", (int)length, path);
	}
	return text_close(&text);
}

/* mountinfo has a space as \040. */
static char *mountinfo_path(char *field)
{
	char *from = field, *to = field;
	unsigned int byte;
	int length;

	for (; *from; from += length) {
		if (sscanf(from, "\\%3o%n", &byte, &length) != 1) {
			byte = *from;
			length = 1;
		}
		*to++ = byte;
	}
	*to = '\0';
	return tidy_path(field);
}

static void find_mounts(void)
{
	char *text, *rest, *line, *fields[5];
	size_t i;

	if (mount_points.count)
		return;

	text = read_file("/proc/self/mountinfo", NULL);
	for (rest = text; (line = strsep(&rest, "\n"));) {
		if (!strstr(line, " - cgroup2 "))
			continue;
		for (i = 0; i < ARRAY_SIZE(fields); i++)
			fields[i] = strsep(&line, " ");
		/* A root above ours belongs to another cgroup namespace. */
		if (line && !starts_with(fields[3], "/..")) {
			strings_add(&mount_roots, mountinfo_path(fields[3]));
			strings_add(&mount_points, mountinfo_path(fields[4]));
		}
	}
	free(text);

	if (!mount_points.count)
		die("--cgroup and --unit need cgroup2, and it is not mounted in this namespace. %s",
		    "Mount it, or use -p");
}

/* If @path is below one of @from, returns the same place below its counterpart in @to. */
static char *translate(const char *path, const struct strings *from, const struct strings *to)
{
	const char *rest;
	size_t i;

	/* A later mount can cover an earlier one. */
	for (i = from->count; i--;) {
		if (!starts_with(path, from->items[i]))
			continue;
		rest = path + strlen(from->items[i]);
		if (!*rest || *rest == '/')
			return format("%s%s", to->items[i], rest);
	}
	return NULL;
}

static bool cgroup_exists(const char *cgroup)
{
	char *directory = translate(cgroup, &mount_roots, &mount_points);
	struct stat status;
	bool exists = directory && !stat(directory, &status);

	if (exists && !S_ISDIR(status.st_mode))
		die("%s is a file. Give the cgroup's directory", directory);
	free(directory);
	return exists;
}

static bool is_on(const char *path, unsigned long magic)
{
	struct statfs status;

	return !statfs(path, &status) && (unsigned long)status.f_type == magic;
}

/* @argument is a directory of cgroup2, or a path as in /proc/PID/cgroup. */
char *cgroup_of_path(const char *argument)
{
	const char *given = argument + (starts_with(argument, "0::") ? strlen("0::") : 0);
	char *path = is_on(given, CGROUP2_SUPER_MAGIC) ? realpath(given, NULL) : NULL;
	char *cgroup, *parent;

	if (is_on(given, CGROUP_SUPER_MAGIC))
		die("%s is a cgroup of version 1. Give one of cgroup2, or use -p", given);

	find_mounts();
	path = path ?: tidy_path(given);
	cgroup = translate(path, &mount_points, &mount_roots) ?: format("%s", path);
	free(path);

	parent = format("%s/", cgroup);
	if (!*given || strchr(cgroup, '\n') || strstr(parent, "/./") || strstr(parent, "/../"))
		bad_usage("'%s' is not the path of a cgroup", argument);

	/* A service that is not running has no cgroup, so only a missing parent shows a typo. */
	if (!cgroup_exists(cgroup)) {
		parent[*cgroup ? strrchr(cgroup, '/') - cgroup : 0] = '\0';
		if (!cgroup_exists(parent))
			die("there is no cgroup %s, nor %s. A process's own is in /proc/PID/cgroup",
			    cgroup, *parent ? parent : "/");
		message("there is no cgroup %s yet. It is traced once there is", cgroup);
	}
	free(parent);
	return cgroup;
}

/* Returns the lines "PROPERTY=VALUE" of @unit, with a newline before each. */
static char *ask_systemd(const char *unit)
{
	const char * const words[] = {
		"systemctl", "show", "--property=Id,LoadState,Slice,ControlGroup", "--", unit, NULL
	};
	posix_spawn_file_actions_t actions;
	int ends[2], status = 0;
	struct text answer;
	char bytes[256];
	ssize_t size;
	pid_t child;

	if (pipe2(ends, O_CLOEXEC) || posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO))
		die("cannot run systemctl: %m");
	errno = posix_spawnp(&child, words[0], &actions, NULL, (char * const *)words, environ);
	if (errno)
		die("--unit cannot run systemctl: %m. Use --cgroup");
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);

	putc('\n', text_open(&answer));
	while ((size = read(ends[0], bytes, sizeof(bytes))) > 0)
		fwrite(bytes, 1, size, answer.file);
	close(ends[0]);
	waitpid(child, &status, 0);
	if (status)
		die("systemctl could not say where %s runs. Use --cgroup", unit);
	return text_close(&answer);
}

/* @start is "\nPROPERTY=". */
static char *property(const char *answer, const char *start)
{
	const char *line = strstr(answer, start), *value = line ? line + strlen(start) : "";

	return format("%.*s", (int)strcspn(value, "\n"), value);
}

/* systemd puts a '_' before a name that could be taken for one of the kernel's files. */
static bool needs_escape(const char *id)
{
	char *stem = format("%.*s", (int)strcspn(id, "."), id);
	bool reserved = strchr(id, '.') == strrchr(id, '.') &&
			has_word("cpu cpuacct cpuset io blkio memory devices pids", stem);

	free(stem);
	return reserved || *id == '_' || *id == '.' || starts_with(id, "cgroup.");
}

/* A unit that is not running will get a cgroup of its own name, inside its slice's. */
static char *find_unit(const char *unit, unsigned int depth)
{
	char *answer = ask_systemd(unit), *id = property(answer, "\nId=");
	char *running = property(answer, "\nControlGroup="), *slice = property(answer, "\nSlice=");
	char *cgroup, *parent;

	if (*running) {
		cgroup = tidy_path(running);
	} else if (strstr(answer, "\nLoadState=not-found\n")) {
		die("systemd has no unit %s. Try 'systemctl list-units --all'", *id ? id : unit);
	} else if (!*slice || !*id || depth == MAX_SLICE_DEPTH) {
		die("%s has no processes of its own. Name a service, a scope or a slice", unit);
	} else {
		parent = find_unit(slice, depth + 1);
		cgroup = format("%s/%s%s", parent, needs_escape(id) ? "_" : "", id);
		free(parent);
	}

	if (!*running && !depth)
		message("%s is not running. It is traced once it starts", id);
	free(slice);
	free(running);
	free(id);
	free(answer);
	return cgroup;
}

char *cgroup_of_unit(const char *unit)
{
	if (!*unit || strpbrk(unit, "*?[\n"))
		bad_usage("--unit takes the name of one unit, not '%s'", unit);

	find_mounts();
	return find_unit(unit, 0);
}
