// SPDX-License-Identifier: GPL-2.0
/*
 * Running the unit tests. It prints a PASS or FAIL line for each.
 */
#include <sys/wait.h>
#include <unistd.h>

#include "tests.h"

static struct test {
	const char	*name;
	void		(*run)(void);
} *tests;
static size_t nr_tests;

void test_add(const char *name, void (*run)(void))
{
	tests = grow_array(tests, nr_tests, sizeof(*tests));
	tests[nr_tests++] = (struct test){ name, run };
}

void expect(const char *file, int line, bool holds, const char *condition)
{
	if (!holds)
		die("%s:%d: %s is false", file, line, condition);
}

void expect_text(const char *file, int line, const char *got, const char *want)
{
	if (strcmp(got ?: "(none)", want))
		die("%s:%d: got\n%s\nbut wanted\n%s", file, line, got ?: "(none)", want);
}

int main(void)
{
	bool any_failed = false;
	int status;
	size_t i;
	pid_t pid;

	setenv("LC_ALL", "C", true);
	setenv("NO_COLOR", "1", true);
	for (i = 0; i < nr_tests; i++) {
		fflush(stdout);
		pid = fork();
		if (!pid) {
			tests[i].run();
			exit(EXIT_SUCCESS);
		}
		if (pid < 0 || waitpid(pid, &status, 0) < 0)
			die("cannot run a test: %m");
		printf("%s units/%s\n", status ? "FAIL" : "PASS", tests[i].name);
		any_failed |= status;
	}
	return any_failed;
}
