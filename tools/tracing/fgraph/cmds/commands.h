/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The subcommands. Each takes the arguments from its own name on, and returns the exit status.
 */
#ifndef FGRAPH_COMMANDS_H
#define FGRAPH_COMMANDS_H

#include "../util/util.h"

int command_why(int argc, char **argv);
int command_record(int argc, char **argv);
int command_report(int argc, char **argv);

/* The short options that why and record share, for getopt_long() */
#define COMMON_OPTIONS	"+p:ah"

/* And the long ones, for a table of struct option */
#define COMMON_LONG_OPTIONS					\
	{ "pid", required_argument, NULL, 'p' },		\
	{ "cgroup", required_argument, NULL, OPTION_CGROUP },	\
	{ "unit", required_argument, NULL, OPTION_UNIT },	\
	{ "all", no_argument, NULL, 'a' },			\
	{ "help", no_argument, NULL, 'h' }

void common_option(int option, const char *argument);
__noreturn void show_help(void);

#endif /* FGRAPH_COMMANDS_H */
