// SPDX-License-Identifier: GPL-2.0
#include "kernel.h"

static int may_exceed(struct thing *thing)
{
	return capable(24) && !thing->flags;
}

int exemption(struct thing *thing, int used)
{
	if (thing->size && used > thing->size && !may_exceed(thing))
		return -EDQUOT;
	if (used > 99 && !capable(24) && !capable(21))
		return -ENOSPC;
	if (used > 6 && !capable(12))
		return -EPERM;
	return 0;
}

int rounds(struct thing *things, int count, int offset)
{
	int i;

again:
	for (i = offset; i < count; i += 2) {
		if (!prepare(&things[i]))
			return i;
	}
	if (++offset & 1)
		goto again;
	return -EADDRNOTAVAIL;
}

int no_search(struct thing *things, int count, int max)
{
	int i, sum = 0;

again:
	for (i = 0; i < count; i++)
		sum += things[i].size;
	if (sum > max)
		return -E2BIG;
	if (prepare(things))
		goto again;
	return 0;
}

int from_table(unsigned char status)
{
	static const struct {
		int		error;
		const char	*name;
	} errors[] = { { 0, "" }, { -ENOSPC, "full" }, { -EIO, "broken" } };

	return errors[status].error;
}

int from_argument(int error)
{
	return -error;
}

int chosen_by_caller(struct thing *thing, int error)
{
	if (thing->size > 9)
		return -error;
	return 0;
}

int arithmetic(int distance)
{
	return -distance;
}

int confirmed(struct thing *thing)
{
	int ret = prepare(thing);

	if (ret != -EACCES)
		return ret;
	if (!capable(1))
		return -EACCES;
	return 0;
}

int all_decline(struct thing *things, int count)
{
	int i, ret;

	for (i = 0; i < count; i++) {
		if (!things[i].flags)
			continue;
		ret = prepare(&things[i]);
		if (things[i].size || ret != -ENOEXEC)
			return ret;
	}
	return -ENOEXEC;
}

int none_matches(struct thing *things, int count)
{
	int i;

	for (i = 0; i < count; i++) {
		if (prepare(&things[i]) == -ENODEV)
			return 0;
	}
	return -ENODEV;
}

static int denial(int writing)
{
	if (writing)
		return -EPERM;
	return -ENOENT;
}

int helper_picks_errno(struct thing *thing, int writing)
{
	if (thing->size > 9)
		return denial(writing);

	switch (thing->flags) {
	case 1:
	case 4:
		return 0;
	case 2:
		return prepare(thing);
	default:
		return denial(writing);
	}
}
