// SPDX-License-Identifier: GPL-2.0
#include "kernel.h"

#define BIT(n)		(1UL << (n))
#define MIN_SIZE	(5 * 256)
#define F_READ		0x1
#define F_WRITE		((unsigned int)BIT(1))
#define F_VALID		(F_READ | F_WRITE | F_SYNC)
#define READ_ONCE(x)	(*(const volatile typeof(x) *)&(x))
#define OWNER(device)	((struct thing *)(device)->owner)
#define TOO_BIG(thing)	({ int __size = (thing)->size; __size > 9; })

enum { F_SYNC = 8 };
enum state { IDLE, BUSY, GONE = 7 };
typedef unsigned short umode_t;

struct device {
	enum state	state;
	umode_t		mode;
	void		*owner;
	union {
		long	used;
	};
};

int block_size(struct device *device);

static inline bool is_huge(int n)
{
	return n > 99999;
}

int numbers(struct device *device, struct thing *thing, int size, unsigned char count)
{
	if (size < MIN_SIZE)
		return -EINVAL;
	if (device->used + count > READ_ONCE(thing->size))
		return -ENOSPC;
	if (OWNER(device)->size != size)
		return -EXDEV;
	if (size % block_size(device))
		return -EDOM;
	if (is_huge(size))
		return -ERANGE;
	return 0;
}

int names(struct device *device, unsigned int flags)
{
	if (flags & ~F_VALID)
		return -EINVAL;
	if (device->state != IDLE && (flags & F_WRITE))
		return -EBUSY;
	if (device->mode & 0111)
		return -EACCES;
	return 0;
}

int nothing_to_show(struct thing *thing, int size, bool busy)
{
	if (!size || size == 7 || busy)
		return -EINVAL;
	if (TOO_BIG(thing))
		return -E2BIG;
	return 0;
}

int not_across_a_call(struct thing *thing, int size)
{
	if (size > 9 && !prepare(thing))
		return -EINVAL;
	return 0;
}

int choice(int command)
{
	switch (command) {
	case 11:
		act(1);
		return 0;
	case 12:
	case 19:
		schedule();
		return 0;
	}
	return -ENOTTY;
}

#define __MAX_NAME	64

int reserved_name(int length)
{
	if (length > __MAX_NAME)
		return -EINVAL;
	return 0;
}
