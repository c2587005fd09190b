// SPDX-License-Identifier: GPL-2.0
#include "kernel.h"

int preset(struct thing *thing)
{
	int err = -ENOSPC;

	if (thing->size > 4096)
		goto out;
	err = prepare(thing);
out:
	act(0);
	return err;
}

void *pointer(struct thing *thing)
{
	if (!thing->size)
		return ERR_PTR(-ENOENT);
	return thing;
}

int search(struct thing *things, int count)
{
	int i;

	for (i = 0; i < count; i++) {
		if (things[i].size)
			return 0;
	}
	return -ESRCH;
}

void leave_in_field(struct thing *thing)
{
	if (thing->flags)
		thing->sk_err = ECONNRESET;
}

int take_from_field(struct thing *thing)
{
	return -thing->sk_err;
}

notrace int untraceable(int n)
{
	if (n)
		return -EIO;
	return 0;
}

void tidy_up(struct thing *thing)
{
	act(prepare(thing));
}

int preset_in_memory(struct thing *thing)
{
	int err = -ENOMEM;

	if (thing->flags)
		hook(&err);
	if (thing->size > 9)
		goto out;
	err = prepare(thing);
out:
	return err;
}

int unwind(struct thing *things, int count)
{
	int i, err;

	for (i = 0; i < count; i++) {
		if (things[i].size > 7) {
			err = -E2BIG;
			goto undo;
		}
	}
	err = -EBUSY;
	if (things->flags)
		goto undo;
	return 0;
undo:
	while (i--)
		act(i);
	return err;
}

int unwind_in_memory(struct thing *thing, int i)
{
	int err;

	hook(&err);
	if (!err)
		return 0;
	if (thing->size > 7) {
		err = -E2BIG;
		goto undo;
	}
	hook(&err);
undo:
	while (i--)
		act(i);
	return err;
}
