// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why: reading the syscall tracer's lines, and printing what was found.
 */
#include "../live/live.h"
#include "../report/report.h"
#include "why.h"

/* A line begins with the task's name, padded on the left, and a dash. */
#define COMM_WIDTH	16

/* The man page states these limits. */
#define MAX_OTHERS	3
#define MAX_FINDINGS	1000

/**
 * struct finding - failures of one call, with one error, by one chain
 * @failure: the latest of them
 * @cause: the latest one's cause, or NULL
 * @count: how many there were
 * @last: the latest one's number, among all failures
 * @others: the same call with other arguments
 */
struct finding {
	struct failure	*failure;
	struct cause	*cause;
	u64		count;
	u64		last;
	struct strings	others;
};

static struct map findings_by_kind;
static struct finding *findings[MAX_FINDINGS];
static size_t nr_findings;
static u64 nr_failures, nr_left_out;

/*
 * Find the last @part in @text. The traced program chooses its arguments and could put a false
 * result in them, so a line is parsed from its end.
 */
static const char *last_of(const char *text, const char *part)
{
	const char *last = NULL;

	for (; (text = strstr(text, part)); text++)
		last = text;
	return last;
}

/* The kernel notes a task's name only when it is switched out, so the line's can be old. */
static char *name_of(int pid, const char *in_line, size_t size)
{
	char *path = format("/proc/%d/comm", pid), *name;
	size_t own_size;
	char *own = read_file(path, &own_size);

	name = own && own_size ? printable(own, own_size - 1) : printable(in_line, size);
	free(own);
	free(path);
	return name;
}

/* Parse "COMM-PID [CPU] TIME: CALL = -ERRNO NAME <MICROS.NANOS us>", or return NULL. */
struct failure *failure_parse(const char *line)
{
	const char *call, *result, *duration, *comm = line + strspn(line, " ");
	struct failure *failure;
	char *nanos;

	if (strlen(line) <= COMM_WIDTH || line[COMM_WIDTH] != '-')
		return NULL;

	call = strstr(line + COMM_WIDTH, ": ");
	result = call ? last_of(call, " = ") : NULL;
	duration = result ? strrchr(result, '<') : NULL;
	if (!duration)
		return NULL;

	call += strlen(": ");
	failure = zalloc(sizeof(*failure));
	failure->pid = strtol(line + COMM_WIDTH + 1, NULL, 10);
	failure->comm = name_of(failure->pid, comm, line + COMM_WIDTH - comm);
	failure->call = printable(call, result - call);
	failure->error = -strtol(result + strlen(" = "), NULL, 10);
	failure->duration = strtoull(duration + 1, &nanos, 10) * 1000;
	failure->duration += strtoull(nanos + !!*nanos, NULL, 10);
	return failure;
}

static void failure_free(struct failure *failure)
{
	free(failure->comm);
	free(failure->call);
	free(failure);
}

static u64 kind_of(struct failure *failure, struct cause *cause)
{
	char *name = format("%.*s", (int)strcspn(failure->call, "("), failure->call);
	u64 hash = hash_text(failure->error, name);
	struct link *link;

	for (link = cause ? cause->chain : NULL; link; link = link->down)
		hash = hash_text(hash, link->result.function->name);
	free(name);
	return hash;
}

/* Takes ownership of @failure and @cause. */
void findings_add(struct failure *failure, struct cause *cause)
{
	u64 kind = kind_of(failure, cause);
	struct finding *finding = map_get(&findings_by_kind, kind);
	char *earlier;

	nr_failures++;
	if (!finding && nr_findings == MAX_FINDINGS) {
		nr_left_out++;
		failure_free(failure);
		cause_free(cause);
		return;
	}

	if (!finding) {
		finding = zalloc(sizeof(*finding));
		findings[nr_findings++] = finding;
		*map_place(&findings_by_kind, kind) = finding;
	} else {
		earlier = finding->failure->call;
		if (finding->others.count <= MAX_OTHERS && !strings_have(&finding->others, earlier))
			strings_add(&finding->others, format("%s", earlier));
		failure_free(finding->failure);
		cause_free(finding->cause);
	}

	finding->failure = failure;
	finding->cause = cause;
	finding->count++;
	finding->last = nr_failures;
}

u64 findings_count(void)
{
	return nr_failures;
}

static struct strings others_of(struct finding *finding)
{
	struct strings others = { };
	size_t i;

	for (i = 0; i < finding->others.count && others.count < MAX_OTHERS; i++) {
		if (strcmp(finding->others.items[i], finding->failure->call))
			strings_add(&others, format("%s", finding->others.items[i]));
	}
	return others;
}

static struct strings source_of(struct finding *finding)
{
	struct strings lines = { };

	if (finding->cause)
		source_find(chain_origin(finding->cause->chain)->result.function,
			    finding->failure->error, &lines);
	return lines;
}

static void print_rows(FILE *out, const char *label, const struct strings *rows)
{
	size_t i;

	for (i = 0; i < rows->count; i++)
		print_row(out, i ? "" : label, rows->items[i]);
}

static void print_finding(struct trace *trace, FILE *out, struct finding *finding)
{
	struct strings others = others_of(finding), source = source_of(finding);
	struct failure *failure = finding->failure;
	struct cause *cause = finding->cause;

	fprintf(out, "%s-%d: %s = %s", failure->comm, failure->pid, failure->call,
		colour(out, RED));
	if (failure->error)
		fprintf(out, "%d %s", -failure->error, errno_name(failure->error) ?: "");
	else
		putc('?', out);
	fputs(colour(out, PLAIN), out);
	if (finding->count > 1)
		fprintf(out, " (%llu times)", finding->count);
	putc('\n', out);

	print_rows(out, "also", &others);
	if (cause) {
		chain_print(trace, out, cause->chain);
		print_rows(out, "logged", &cause->messages);
		print_rows(out, "source", &source);
		fputs(cause->tree ?: "", out);
	} else {
		print_row(out, "origin",
			  failure->duration ? "unknown: its chain was lost" : "seccomp");
	}
	strings_free(&others);
	strings_free(&source);
}

static void print_list_json(FILE *out, const char *key, const struct strings *list)
{
	size_t i;

	fprintf(out, ", \"%s\": [", key);
	for (i = 0; i < list->count; i++) {
		fputs(i ? ", " : "", out);
		put_json(out, list->items[i]);
	}
	putc(']', out);
}

static void print_finding_json(struct trace *trace, FILE *out, struct finding *finding)
{
	struct strings others = others_of(finding), source = source_of(finding), tree = { };
	struct failure *failure = finding->failure;
	struct cause *cause = finding->cause;
	char *line, *rest = cause ? cause->tree : NULL;

	while ((line = strsep(&rest, "\n")) && *line)
		strings_add(&tree, format("%s", line));

	fputs("{\"comm\": ", out);
	put_json(out, failure->comm);
	fprintf(out, ", \"pid\": %d, \"call\": ", failure->pid);
	put_json(out, failure->call);
	fprintf(out, ", \"errno\": %d, \"error\": ", failure->error);
	put_json(out, failure->error ? errno_name(failure->error) : NULL);
	fprintf(out, ", \"count\": %llu, \"duration_ns\": %llu, \"seccomp\": %s, ", finding->count,
		failure->duration, failure->duration ? "false" : "true");
	chain_print_json(trace, out, cause ? cause->chain : NULL);
	print_list_json(out, "logged", cause ? &cause->messages : &(struct strings){ });
	print_list_json(out, "also", &others);
	print_list_json(out, "source", &source);
	print_list_json(out, "tree", &tree);
	putc('}', out);

	strings_free(&others);
	strings_free(&source);
	strings_free(&tree);
}

static bool was_logged(const struct finding *finding)
{
	return finding->cause && finding->cause->messages.count;
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = *(struct finding * const *)left;
	const struct finding *b = *(struct finding * const *)right;

	return (was_logged(a) - was_logged(b)) ?: (a->last > b->last) - (a->last < b->last);
}

/* The likeliest culprits come last: the latest, and those with a kernel message. */
void findings_print(struct trace *trace, FILE *out, bool json)
{
	const struct strings *netlink = netlink_reasons();
	char *losses = trace_losses(trace);
	size_t i;

	qsort(findings, nr_findings, sizeof(*findings), compare_findings);
	fputs(json ? "{\"failures\": [\n" : "", out);
	for (i = 0; i < nr_findings; i++) {
		fputs(!i ? "" : json ? ",\n" : "\n", out);
		if (json)
			print_finding_json(trace, out, findings[i]);
		else
			print_finding(trace, out, findings[i]);
	}

	if (json) {
		fputs("\n]", out);
		print_list_json(out, "netlink", netlink);
		fprintf(out, ", \"left_out\": %llu, \"lost\": ", nr_left_out);
		put_json(out, losses);
		fputs("}\n", out);
	} else {
		if (!nr_failures)
			fputs("No system call failed.\n", out);
		if (netlink->count)
			fputs("\nnetlink refuses in a reply, without failing a call:\n", out);
		print_rows(out, "logged", netlink);
		if (nr_left_out)
			fprintf(out, "# %llu other failures are left out\n", nr_left_out);
		if (losses)
			fprintf(out, "# %s\n", losses);
	}
	free(losses);
}
