// SPDX-License-Identifier: GPL-2.0
/*
 * fuzz-lists SEED ROUNDS FILE WORD...: in an instance's directory, write random
 * mixtures of the words, punctuation and noise to FILE. Each must either be taken,
 * or be refused in error_log and change nothing. Prints how many were which.
 */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../kselftest.h"

#define MAX_INPUT	8192
#define MAX_CONTENTS	(1024 * 1024)

static char input[MAX_INPUT], before[MAX_CONTENTS], after[MAX_CONTENTS], log_text[MAX_CONTENTS];
static size_t input_size;

static void append(const char *bytes, size_t size)
{
	if (input_size + size <= MAX_INPUT) {
		memcpy(input + input_size, bytes, size);
		input_size += size;
	}
}

static void append_noise(void)
{
	static const char * const marks[] = {
		"!", "%", "-", "+", "#", "[", "]", "[!", "\\", "?", "0", "0x",
		"99999999999999999999", "\xef\xbb\xbf", "\xef\xbb", "\033[2J", "%s%n",
	};
	const char *mark = marks[random() % ARRAY_SIZE(marks)];
	char byte = random();
	long count;

	switch (random() % 4) {
	case 0:
		/* A colon would make one of stock's commands, which act at once. */
		for (count = 1 << random() % 12; count && byte != ':' && byte != '*'; count--)
			append(&byte, 1);
		break;
	case 1:
		input_size -= !!input_size;
		break;
	default:
		append(mark, strlen(mark));
	}
}

static void make_input(char **words, int nr_words)
{
	static const char * const gaps[] = { " ", "\n", "\r\n", "\t", ",", " # a, b\n", "\n\n" };
	long pieces = 1 + random() % 4;
	bool noisy = random() % 2;
	const char *text;

	for (input_size = 0; pieces--;) {
		if (noisy && random() % 3 == 0)
			append_noise();
		text = words[random() % nr_words];
		append(text, strlen(text));
		if (noisy && random() % 2)
			append_noise();
		text = gaps[random() % ARRAY_SIZE(gaps)];
		append(text, pieces || random() % 4 ? strlen(text) : 0);
	}
}

static int opened(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static void read_all(const char *path, char *text)
{
	int fd = opened(path, O_RDONLY);
	size_t size = 0;
	ssize_t got;

	while ((got = read(fd, text + size, MAX_CONTENTS - 1 - size)) > 0)
		size += got;
	if (got < 0)
		err(1, "%s", path);
	text[size] = '\0';
	close(fd);
}

/* Returns whether a write or the close failed. */
static bool write_input(const char *path, bool in_pieces)
{
	int fd = opened(path, O_WRONLY | (random() % 4 ? O_TRUNC : O_APPEND));
	size_t done, size;
	ssize_t taken = 1;

	for (done = 0; done < input_size && taken > 0; done += taken) {
		size = input_size - done;
		taken = write(fd, input + done, in_pieces ? 1 + random() % size : size);
	}
	return close(fd) || taken <= 0;
}

static void give_up(const char *path, const char *why)
{
	size_t i;

	for (i = 0; i < input_size && i < 200; i++)
		fprintf(stderr, "\\%03o", (unsigned char)input[i]);
	errx(1, "%s: %s\nbefore: %.200s\nafter: %.200s", path, why, before, after);
}

int main(int argc, char **argv)
{
	long rounds, refusals = 0, i;
	const char *path, *c;
	bool failed, whole;

	if (argc < 5)
		errx(2, "usage: fuzz-lists SEED ROUNDS FILE WORD...");

	srandom(strtol(argv[1], NULL, 10));
	rounds = strtol(argv[2], NULL, 10);
	path = argv[3];
	/* In these files, a refused write does not cancel the other writes. */
	whole = strstr(path, "_pid") || (strncmp(path, "set_", 4) && !strstr(path, "trigger"));

	for (i = 0; i < rounds; i++) {
		make_input(argv + 4, argc - 4);
		close(opened("error_log", O_WRONLY | O_TRUNC));
		read_all(path, before);
		failed = write_input(path, !whole && random() % 2);
		read_all(path, after);
		read_all("error_log", log_text);

		if (failed && !*log_text)
			give_up(path, "error_log does not say why");
		if (*log_text && strcmp(before, after))
			give_up(path, "a refusal changed it");
		for (c = log_text; *c; c++) {
			if (*c != '\n' && (*c < ' ' || *c > '~'))
				give_up(path, "error_log is not plain text");
		}
		refusals += !!*log_text;
	}

	printf("%ld %ld\n", rounds - refusals, refusals);
	return 0;
}
