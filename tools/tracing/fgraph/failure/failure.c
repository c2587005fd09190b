// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a struct failure, and simple questions about one.
 */
#include <fcntl.h>
#include <signal.h>

#include "failure.h"

/* The calls whose string is data, and no path */
#define DATA_CALLS	"write pwrite64 send sendto sethostname setdomainname mq_timedsend"

/* The caller has its one reference. */
struct failure *failure_new(enum failure_kind kind, int pid)
{
	struct failure *failure = zalloc(sizeof(*failure));

	*failure = (struct failure){
		.references = 1, .kind = kind, .pid = pid, .tgid = pid, .pids.host = pid,
		.count = 1,
	};
	return failure;
}

struct failure *failure_get(struct failure *failure)
{
	failure->references++;
	return failure;
}

/* Whether it has a name and arguments. A death, a drop and lost data have a title. */
bool failure_is_call(const struct failure *failure)
{
	return failure->kind <= FAILURE_REQUEST;
}

/* Whether it is no failure by itself, and only says something of another. */
bool failure_is_note(const struct failure *failure)
{
	return failure->kind >= FAILURE_NOTE_PATH && failure->kind <= FAILURE_NOTE_EXIT;
}

/* Whether it is a death by SIGPIPE that is not known to have come from a socket. */
bool failure_ends_pipeline(const struct failure *failure)
{
	return failure->kind == FAILURE_DEATH && failure->status == SIGPIPE &&
	       !(failure->after && failure->after->socket);
}

/* Whether the call's name is one of @names, which are separated by single spaces. */
bool failure_is_of(const struct failure *failure, const char *names)
{
	return has_word(names, failure->name);
}

/* The name has to be set first. */
void failure_add_argument(struct failure *failure, const char *bytes, size_t size)
{
	char *escaped = copy_text(bytes, size);
	bool is_data = escaped[0] == '"' && failure->name && failure_is_of(failure, DATA_CALLS);
	char *path = is_data ? NULL : argument_path(escaped);

	strings_add(&failure->args, argument_text(escaped));
	if (path)
		strings_add(&failure->paths, path);
	free(escaped);
}

/* Takes ownership of @line, which is printable. */
void failure_add_logged(struct failure *failure, char *line)
{
	if (strings_have(&failure->logged, line))
		free(line);
	else
		strings_add(&failure->logged, line);
}

/* What netlink has said, as a row of a finding has it */
char *netlink_words(const char *message)
{
	char *text = printable(message, SIZE_MAX), *line = format(NETLINK_PREFIX "%s", text);

	free(text);
	return line;
}

/* Call this after the last argument. */
void failure_complete(struct failure *failure)
{
	size_t i, size;
	char *end;

	failure->comm = failure->comm ?: format("<...>");
	failure->name = failure->name ?: format("?");
	if (!failure_is_call(failure)) {
		failure->call = format("%s", failure->title ?: "?");
		return;
	}

	if (failure->kind == FAILURE_NETLINK && failure->message && *failure->message)
		failure_add_logged(failure, netlink_words(failure->message));

	/* A stream would cost more than all the rest of reading a failure. */
	size = strlen(failure->name) + sizeof("()");
	for (i = 0; i < failure->args.count; i++)
		size += strlen(failure->args.items[i]) + strlen(", ");
	failure->call = zalloc(size);

	end = stpcpy(stpcpy(failure->call, failure->name), "(");
	for (i = 0; i < failure->args.count; i++)
		end = stpcpy(stpcpy(end, i ? ", " : ""), failure->args.items[i]);
	*end = ')';
}

/* The O_ flags of open() or openat(). Any other call, even openat2(), counts as O_RDONLY. */
u32 failure_open_flags(const struct failure *failure)
{
	if (failure_is_of(failure, "open"))
		return failure->regs[1];
	return failure_is_of(failure, "openat") ? failure->regs[2] : O_RDONLY;
}

/* Whether it stopped at the path's last component. */
bool walk_reached_end(const struct walk *walk)
{
	const char *rest;

	if (walk->in_link || !walk->length)
		return false;

	rest = walk->path + walk->start + walk->length;
	return !rest[strspn(rest, "/")];
}

/* Drop a reference. @failure can be NULL. */
void failure_put(struct failure *failure)
{
	struct check *check;

	if (!failure || --failure->references)
		return;

	while (failure->nr_checks) {
		check = &failure->checks[--failure->nr_checks];
		free(check->file);
		free(check->function);
		free(check->text);
		free(check->given);
		free(check->callee);
		free(check->values);
	}
	while (failure->nr_facts--) {
		free(failure->facts[failure->nr_facts].label);
		free(failure->facts[failure->nr_facts].text);
	}
	free(failure->facts);
	free(failure->title);
	free(failure->cgroup);
	free(failure->latest);
	free(failure->checks);
	free(failure->comm);
	free(failure->name);
	free(failure->call);
	free(failure->request);
	free(failure->message);
	free(failure->walk.path);
	free(failure->tree);
	strings_free(&failure->args);
	strings_free(&failure->paths);
	strings_free(&failure->logged);
	chain_free(failure->chain);
	failure_put(failure->after);
	free(failure);
}
