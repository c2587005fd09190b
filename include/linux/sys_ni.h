/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_SYS_NI_H
#define _LINUX_SYS_NI_H

#include <linux/linkage.h>

/* <linux/syscalls.h> hides this from architectures that have wrappers. */
asmlinkage long sys_ni_syscall(void);

#endif /* _LINUX_SYS_NI_H */
