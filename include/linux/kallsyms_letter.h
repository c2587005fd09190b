/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_KALLSYMS_LETTER_H
#define _LINUX_KALLSYMS_LETTER_H

/* Calls @fn for each symbol of vmlinux, with the letter that /proc/kallsyms has for it. */
void kallsyms_on_each_with_letter(void (*fn)(void *data, const char *name, char letter,
					     unsigned long address), void *data);

#endif /* _LINUX_KALLSYMS_LETTER_H */
