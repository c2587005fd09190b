// SPDX-License-Identifier: GPL-2.0
/*
 * Making up a traced run, a step at a time.
 */
#include "tests.h"

#define STEP_NS	1000

struct script script = {
	.pid = 100, .comm = "prog", .time = 1000000000,
	.judge = { .findings = &script.findings, .is_command = true },
};

static struct failure *next_record(enum failure_kind kind, int error)
{
	struct failure *failure = zalloc(sizeof(*failure));

	*failure = (struct failure){
		.kind = kind, .pid = script.pid, .error = error, .calls = ++script.calls,
		.start = script.time, .duration = STEP_NS / 2, .time = script.time + STEP_NS / 2,
		.comm = format("%s", script.comm),
	};
	return failure;
}

/* @call is the name and the arguments with ';' between them, and with ' for a double quote. */
struct failure *make_failure(int error, const char *call)
{
	struct failure *failure = next_record(FAILURE_CALL, error);
	char *copy = format("%s", call), *rest = copy, *word;

	while (strchr(copy, '\''))
		*strchr(copy, '\'') = '"';
	failure->name = format("%s", strsep(&rest, ";"));
	while ((word = strsep(&rest, ";")))
		failure_add_argument(failure, word, strlen(word));
	failure_complete(failure);
	free(copy);
	return failure;
}

void add_failure(struct failure *failure)
{
	context_apply(&script.context, failure);
	judge_add(&script.judge, failure);
	script.time += STEP_NS;
}

void fails(int error, const char *call)
{
	add_failure(make_failure(error, call));
}

/* One write to the standard error */
void says(const char *text)
{
	struct failure *note = next_record(FAILURE_NOTE_STDERR, 0);

	note->message = format("%s", text);
	judge_add_stderr(&script.judge, note);
	failure_free(note);
}

/* A path walk that stops at @component, within the call that fails next */
void walks(int error, const char *path, const char *component)
{
	struct failure *note = next_record(FAILURE_NOTE_PATH, error);

	note->walk = (struct walk){
		.path = format("%s", path), .start = strstr(path, component) - path,
		.length = strlen(component),
	};
	context_add_walk(&script.context, note);
}

/* What a dynamically linked interpreter gets over before it does anything */
void starts_up(void)
{
	fails(ENOENT, "access;'/etc/ld.so.preload';R_OK");
	fails(ENOENT, "openat;AT_FDCWD;'/usr/lib/locale/locale-archive';O_RDONLY|O_CLOEXEC");
	fails(ENOENT, "openat;AT_FDCWD;'/usr/pyvenv.cfg';O_RDONLY");
	fails(EINVAL, "readlink;'/usr/bin/python3.11';0x7ffc0000;4096");
	fails(ENOENT, "newfstatat;AT_FDCWD;'/usr/lib/python311.zip';0x7ffc0000;0");
	fails(ENOTTY, "ioctl;1</tmp/out>;TCGETS;0x7ffc0000");
	fails(ESPIPE, "lseek;0<pipe:[7]>;0;SEEK_CUR");
	script.calls += 20;
}

/* End the run. Returns the findings in order, each as its call's name and its last path. */
const char *shown(int status)
{
	static char *list;
	struct failure *failure;
	struct text text;
	size_t i;

	judge_finish(&script.judge, status);
	findings_sort(&script.findings);
	text_open(&text);
	for (i = 0; i < script.findings.count; i++) {
		failure = script.findings.items[i]->verdict.failure;
		fprintf(text.file, "%s%s", i ? ", " : "", failure->name);
		if (failure->paths.count)
			fprintf(text.file, " %s", failure->paths.items[failure->paths.count - 1]);
	}
	free(list);
	list = text_close(&text);
	return list;
}
