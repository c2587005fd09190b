/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each takes the arguments from its own name on, and returns the exit status.
 */
#ifndef FGRAPH_COMMANDS_H
#define FGRAPH_COMMANDS_H

#include "util.h"

int command_why(int argc, char **argv);
int command_record(int argc, char **argv);
int command_report(int argc, char **argv);

__noreturn void show_help(void);

#endif /* FGRAPH_COMMANDS_H */
