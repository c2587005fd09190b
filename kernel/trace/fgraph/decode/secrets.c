// SPDX-License-Identifier: GPL-2.0
/*
 * Masking the secrets in a string that has just been copied, for CAPTURE_NO_SECRETS.
 *
 *	user=joe,pass=abc,vers=3	user=joe,pass=***,vers=3
 *	--api-token abc			--api-token ***
 *	Authorization: Bearer abc	Authorization: ***
 *	https://joe:abc@host/		https://joe:***@host/
 *
 * A secret is known only by the name before it. The mask is the same for any length.
 */
#include <linux/ctype.h>
#include <linux/string.h>

#include "capture.h"

/* In a URL, a user's name of this length is taken for a token. */
#define MIN_TOKEN	20

static bool has_ending(const char *name, size_t length, const char * const *endings)
{
	size_t size;

	for (; *endings; endings++) {
		size = strlen(*endings);
		if (size <= length && !strncasecmp(name + length - size, *endings, size))
			return true;
	}
	return false;
}

/* Whether an option or a file that is called @name holds a secret. */
bool syscall_names_secret(const char *name, size_t length)
{
	static const char * const harmless[] = {
		"file", "path", "dir", "fd", "stdin", "bypass", "compass", NULL
	};
	static const char * const anywhere[] = { "passw", "passphrase", "secret", NULL };
	static const char * const at_end[] = {
		"pass", "pw", "pwd", "pin", "psk", "key", "token", "auth", "authorization",
		"cookie", "credential", "signature", NULL
	};
	size_t end;

	/* An option such as cifs's password2 can be numbered. */
	while (length && isdigit(name[length - 1]))
		length--;

	if (has_ending(name, length, harmless))
		return false;
	for (end = 1; end <= length; end++) {
		if (has_ending(name, end, anywhere))
			return true;
	}
	return has_ending(name, length, at_end);
}

/* Puts the mask in place of the newest item's bytes @from..@to. Returns where the mask ends. */
static size_t mask(struct capture *c, size_t from, size_t to)
{
	struct syscall_item *item = c->last;
	size_t rest = item->size - to, end = from + strlen(SYSCALL_MASK);
	size_t start = c->data->size - item->size;

	if (from == to)
		return to;

	if (start + end + rest > c->data->limit) {
		item->flags |= ITEM_CUT;
		end = from;
		rest = 0;
	} else {
		memmove(item->bytes + end, item->bytes + to, rest);
		memcpy(item->bytes + from, SYSCALL_MASK, strlen(SYSCALL_MASK));
	}
	item->size = end + rest;
	c->data->size = start + item->size;
	return end;
}

/* Whether anything in @data has been masked, or looks as if it had */
bool syscall_has_masked(const struct syscall_data *data)
{
	unsigned int at;

	for (at = 0; at + strlen(SYSCALL_MASK) <= data->size; at++) {
		if (!memcmp(data->bytes + at, SYSCALL_MASK, strlen(SYSCALL_MASK)))
			return true;
	}
	return false;
}

/* Where the first of @stops is from @at on, or the item's size. */
static size_t find(const struct syscall_item *item, size_t at, const char *stops)
{
	while (at < item->size && !strchr(stops, item->bytes[at]))
		at++;
	return at;
}

static bool has_at(const struct syscall_item *item, size_t at, const char *text)
{
	return at + strlen(text) <= item->size && !memcmp(item->bytes + at, text, strlen(text));
}

/* Masks the password of the URL whose "//" ends at @start. Returns where to go on. */
static size_t mask_url(struct capture *c, size_t start)
{
	const struct syscall_item *item = c->last;
	size_t colon = find(item, start, ":@/[ "), end, next;

	if (has_at(item, colon, "@"))
		return colon - start >= MIN_TOKEN ? mask(c, start, colon) : start;
	if (!has_at(item, colon, ":"))
		return start;

	for (end = colon + 1; end < item->size && isdigit(item->bytes[end]); end++)
		;
	if (has_at(item, end, "/"))
		return start;

	/* A password that was not escaped can hold a slash or an "@" of its own. */
	end = find(item, colon, "@ ");
	if (!has_at(item, end, "@"))
		return start;
	while (has_at(item, next = find(item, end + 1, "@/ "), "@"))
		end = next;
	return mask(c, colon + 1, end);
}

/* Where the value of the name at @start..@end begins, or 0 if what follows is no value. */
static size_t value_start(const struct syscall_item *item, size_t start, size_t end)
{
	if (has_at(item, end, "="))
		return end + 1;
	/* This is how OpenSSL's options take one. */
	if (has_at(item, start, "pass:"))
		return end + 1;
	if (has_at(item, end, ": ") || has_at(item, end, "\":"))
		return end + 2;
	return has_at(item, start, "-") && has_at(item, end, " ") ? end + 1 : 0;
}

/* A @separator is part of the value between quotes, or if it is doubled as cifs has it. */
static size_t value_end(const struct syscall_item *item, size_t at, char separator, bool quoted)
{
	for (; separator && at < item->size; at++) {
		if (item->bytes[at] == '"')
			quoted = !quoted;
		else if (separator == ',' && has_at(item, at, ",,"))
			at++;
		else if (item->bytes[at] == separator && !quoted)
			return at;
	}
	return item->size;
}

/* The newest item, unless it holds no text. */
static struct syscall_item *newest_text(struct capture *c)
{
	return c->last && !(c->last->flags & (ITEM_ADDRESS | ITEM_NUMBER)) ? c->last : NULL;
}

/* Masks the newest item's secrets. Without a @separator, a value takes all that is left. */
void syscall_mask_options(struct capture *c, char separator)
{
	struct syscall_item *item = newest_text(c);
	size_t start = 0, end, value;
	bool quoted;

	while (item && start < item->size) {
		for (end = start; end < item->size; end++) {
			if (!isalnum(item->bytes[end]) && item->bytes[end] != '_' &&
			    item->bytes[end] != '-')
				break;
		}

		value = value_start(item, start, end);
		/* A module's parameter can be in quotes together with its name. */
		quoted = start && item->bytes[start - 1] == '"' && has_at(item, end, "=");

		if (has_at(item, end, "//"))
			start = mask_url(c, end + 2);
		else if (value && syscall_names_secret(item->bytes + start, end - start))
			start = mask(c, value, value_end(item, value, separator, quoted));
		else
			start = end + 1;
	}
}

/* Masks the newest item as the value of the option whose name is in @name, which can be NULL. */
void syscall_mask_value(struct capture *c, const struct syscall_item *name)
{
	if (!newest_text(c))
		return;

	if (!name || name->flags || syscall_names_secret(name->bytes, name->size))
		mask(c, 0, c->last->size);
	else
		syscall_mask_options(c, '\0');
}

/* Programs take URLs for paths, and so does mount() for its source. */
void syscall_mask_path(struct capture *c)
{
	const struct syscall_item *item = newest_text(c);

	if (!item)
		return;

	/* Few paths have a colon, and strnstr() is slow. */
	if (has_at(item, 0, "//") ||
	    (memchr(item->bytes, ':', item->size) && strnstr(item->bytes, "://", item->size)))
		syscall_mask_options(c, '\0');
}

/**
 * struct secret_option - a program's option that takes a secret, and whose name does not say so
 * @program: how the program's name begins
 * @option: the secret follows it in the same argument
 * @in_next: if nothing follows it there, the secret is the next argument
 */
struct secret_option {
	const char	*program;
	const char	*option;
	bool		in_next;
};

static const struct secret_option secret_options[] = {
	{ "7z", "-p", false }, { "curl", "-u", true }, { "curl", "--user", true },
	{ "ipmitool", "-P", true }, { "ldap", "-w", true },
	{ "mariadb", "-p", false }, { "mongo", "-p", true }, { "mysql", "-p", false },
	{ "redis-", "-a", true }, { "smbclient", "-U", true }, { "sshpass", "-p", true },
	{ "unzip", "-P", true }, { "zip", "-P", true },
};

static bool is_program(const struct syscall_item *program, const char *name)
{
	size_t base = program->size;

	while (base && program->bytes[base - 1] != '/')
		base--;
	return has_at(program, base, name);
}

/*
 * Masks the newest item as one of the arguments of @program, all of it if it @is_secret.
 * Returns whether the next argument is a secret.
 */
bool syscall_mask_argument(struct capture *c, const struct syscall_item *program, bool is_secret)
{
	struct syscall_item *item = newest_text(c);
	const struct secret_option *known;
	size_t length;

	if (!item)
		return false;

	if (is_secret) {
		mask(c, 0, item->size);
		return false;
	}

	for (known = secret_options; known < secret_options + ARRAY_SIZE(secret_options); known++) {
		length = strlen(known->option);
		if (has_at(item, 0, known->option) && !has_at(item, length, "-") &&
		    is_program(program, known->program)) {
			is_secret = known->in_next && item->size == length;
			mask(c, length, item->size);
			return is_secret;
		}
	}

	syscall_mask_options(c, '\0');
	return has_at(item, 0, "-") && find(item, 0, "= ") == item->size &&
	       syscall_names_secret(item->bytes, item->size);
}
