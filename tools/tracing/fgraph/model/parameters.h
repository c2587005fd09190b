/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parameters of a traced function, and the values that a call gave them.
 */
#ifndef FGRAPH_PARAMETERS_H
#define FGRAPH_PARAMETERS_H

#include "trace.h"

struct function *parameter_add(struct function *function, char *name);
char *parameters_text(const struct trace *trace, const struct function *function,
		      const struct record *record);

#endif /* FGRAPH_PARAMETERS_H */
