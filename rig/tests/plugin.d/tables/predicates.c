// SPDX-License-Identifier: GPL-2.0
#include "kernel.h"

static bool is_empty(struct thing *thing)
{
	return thing->size == 0;
}

static bool may_change(struct thing *thing)
{
	if (thing->flags & 1)
		return false;
	if (thing->size > 9)
		return false;
	return true;
}

int change(struct thing *thing)
{
	if (is_empty(thing))
		return -ENODATA;
	if (!may_change(thing))
		return -EPERM;
	return 0;
}

/* The compiler cannot tell that the loop runs, and so that the result is ever set. */
bool is_ready(struct thing *thing)
{
	bool ready;
	int locked;

	for (locked = thing->flags; locked; locked = 0)
		ready = thing->size > 2;
	return ready;
}
