// SPDX-License-Identifier: GPL-2.0
#include "kernel.h"

int above(struct thing *thing)
{
	/*
	 * A thing that is "empty"
	 * cannot be used.
	 */
	if (!thing->flags || thing->flags & 4)
		return -EINVAL;
	return 0;
}

int before_preset(struct thing *thing)
{
	int error;

	/* Only a locked thing will do. */
	error = -EBUSY;
	if (!(thing->flags & 1))
		goto out;
	error = prepare(thing);
out:
	return error;
}

int in_branch(struct thing *thing)
{
	/* This one must not win. */
	if (thing->flags & 2) {
		/* It is in use already. */
		act(1);
		return -EBUSY;
	}
	return 0;
}

int on_errno(struct thing *thing)
{
	/* An open thing needs no more. */
	if (thing->flags & 8)
		return prepare(thing);
	act(1);
	/* Nothing else can be prepared. */
	return -EPERM;
}

int around(struct thing *thing)
{
	/* A log can only grow. */
	if (thing->flags & 16) {
		if (thing->flags & 32)
			return -EPERM;
		act(1);
		act(2);
		act(3);
		if (thing->flags & 64)
			return -EIO;
	}
	return 0;
}

int none(struct thing *thing)
{
	act(1); /* This call must come first. */
	if (thing->flags & 1)
		return -EPERM;
	/* This part must come second. */

	if (thing->flags & 2)
		return -EIO;
	/* Not supported */
	if (thing->flags & 4)
		return -EBUSY;
	/* TODO: this must get better. */
	if (thing->flags & 8)
		return -EINVAL;
	/* It must be copied now. */
	if (prepare(thing))
		return -EFAULT;
	/* The owner needs no more. */
	if (thing->flags & 16)
		return 0;
	return -EACCES;
}

int too_long(struct thing *thing)
{
	/*
	 * The first sentence would fit. The second does not, since it goes on about things that
	 * only those who work on this function have to know, such as the order of its locks and the
	 * history of each of its callers.
	 */
	if (thing->flags & 1)
		return -EINVAL;
	return 0;
}

int no_rule(struct thing *thing)
{
	/* Another flag is looked at here. */
	if (thing->flags & 1)
		return -EINVAL;
	return 0;
}
