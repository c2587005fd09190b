// SPDX-License-Identifier: GPL-2.0
/*
 * A module for DKMS to build, with one check in it.
 */
#include <linux/module.h>

static int set_answer(const char *text, const struct kernel_param *param)
{
	if (sysfs_streq(text, "no"))
		return -EINVAL;
	return 0;
}

module_param_call(answer, set_answer, NULL, NULL, 0200);

MODULE_DESCRIPTION("Refuses one value of its parameter");
MODULE_LICENSE("GPL");
