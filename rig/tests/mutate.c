// SPDX-License-Identifier: GPL-2.0
/*
 * mutate SEED: copy the standard input, with a few things changed.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned char bytes[4 << 20];

/* Mostly where the bytes are not text, since that is where lengths and offsets are. */
static size_t pick_place(size_t size)
{
	size_t place = random() % size;
	int tries;

	switch (random() % 4) {
	case 0:
		return place % 512;
	case 1:
		return place;
	case 2:
		/* A page's header, and its first records */
		return place / 4096 * 4096 + place % 48;
	}

	for (tries = 0; tries < 1000 && (bytes[place] >= '\t' || !bytes[place + 8]); tries++)
		place = random() % size;
	return place;
}

int main(int argc, char **argv)
{
	static const long long edges[] = { 0, -1, 1, 3, 8, 29, 30, 31, 4080, 4096, 0x7fffffff };
	size_t size = fread(bytes, 1, sizeof(bytes) - 64, stdin), place;
	int changes;

	if (argc != 2 || !size)
		return 2;

	srandom(strtol(argv[1], NULL, 10));
	for (changes = 1 << random() % 4; changes--;) {
		place = pick_place(size);
		switch (random() % 16) {
		case 0:
			size = place < size ? place + 1 : size;
			break;
		case 1 ... 3:
			memmove(bytes + place, bytes + random() % size, 16);
			break;
		case 4 ... 8:
			memcpy(bytes + place, edges + random() % (sizeof(edges) / sizeof(*edges)),
			       1 << random() % 4);
			break;
		default:
			bytes[place] ^= 1 << random() % 8;
		}
	}
	return fwrite(bytes, 1, size, stdout) != size;
}
