/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Looking at another task that sleeps, for slow_dump and for blocked_tasks.
 */
#ifndef _FGRAPH_SLOW_SLEEPER_H
#define _FGRAPH_SLOW_SLEEPER_H

#include <linux/types.h>

struct task_struct;

u64 sleeper_noted_age(struct task_struct *task);

#endif /* _FGRAPH_SLOW_SLEEPER_H */
