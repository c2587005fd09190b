/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_SCHED_OFF_CPU_H
#define _LINUX_SCHED_OFF_CPU_H

#include <linux/types.h>

struct task_struct;

u64 task_time_off_cpu(struct task_struct *task);

#endif /* _LINUX_SCHED_OFF_CPU_H */
