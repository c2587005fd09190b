/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The function_graph tracer.
 */
#ifndef _FGRAPH_GRAPH_H
#define _FGRAPH_GRAPH_H

#include "../instance/instance.h"

#endif /* _FGRAPH_GRAPH_H */
