/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing to several places in one page of text with one temporary mapping.
 * Only alternative.c includes this, and uses it under text_mutex.
 *
 * Most of a text_poke() is the two changes of address space and the TLB flush.
 * A step of text_poke_bp_batch() may make its writes in any order, as long as
 * all are made before the text_poke_sync() that ends it.
 */
#ifndef _X86_TEXT_POKE_GATHER_H
#define _X86_TEXT_POKE_GATHER_H

/* Interrupts are off while so many are written. */
#define MAX_GATHERED	32

static struct gathered_write {
	u8	*addr;
	u8	len;
	u8	bytes[POKE_MAX_OPCODE_SIZE];
} gathered[MAX_GATHERED];
static unsigned int nr_gathered;

/* @dst is the mapping of the first write's address. */
static void write_gathered(void *dst, const void *src, size_t len)
{
	unsigned int i;

	for (i = 0; i < nr_gathered; i++)
		memcpy(dst + (gathered[i].addr - gathered[0].addr), gathered[i].bytes,
		       gathered[i].len);
}

static void text_poke_gathered(void)
{
	const struct gathered_write *last;

	if (!nr_gathered)
		return;

	last = &gathered[nr_gathered - 1];
	__text_poke(write_gathered, gathered[0].addr, NULL,
		    last->addr + last->len - gathered[0].addr);
	nr_gathered = 0;
}

/* As text_poke(), but the write may wait for text_poke_gathered(). Addresses must rise. */
static void text_poke_gather(u8 *addr, const void *bytes, size_t len)
{
	struct gathered_write *write;

	if (nr_gathered == MAX_GATHERED ||
	    (nr_gathered && PFN_DOWN((unsigned long)addr) !=
			    PFN_DOWN((unsigned long)gathered[0].addr)))
		text_poke_gathered();

	write = &gathered[nr_gathered++];
	write->addr = addr;
	write->len = len;
	memcpy(write->bytes, bytes, len);
}

#endif /* _X86_TEXT_POKE_GATHER_H */
