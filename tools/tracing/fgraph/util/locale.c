// SPDX-License-Identifier: GPL-2.0
/*
 * Which characters beyond ASCII are shown as text, and the user's language.
 */
#include <langinfo.h>
#include <locale.h>

#include "util.h"

/* Controls, and what is invisible, reorders or breaks the line, or is no character at all */
static const struct {
	u32	first;
	u32	last;
} hidden[] = {
	{ 0x80, 0xa0 }, { 0xad, 0xad }, { 0x61c, 0x61c }, { 0x200b, 0x200b }, { 0x200e, 0x200f },
	{ 0x2028, 0x202e }, { 0x2060, 0x206f }, { 0xd800, 0xdfff }, { 0xfdd0, 0xfdef },
	{ 0xfeff, 0xfeff }, { 0xfff0, 0xffff }, { 0xe0000, 0xe007f }, { 0x110000, UINT32_MAX },
};

static int utf8_allowed = -1;

/* For output that is UTF-8 in any locale. Call it before any text is read. */
void text_allow_utf8(void)
{
	utf8_allowed = true;
}

static bool locale_is_utf8(void)
{
	static const char * const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };
	locale_t locale = newlocale(LC_CTYPE_MASK, "", NULL);
	const char *name = "";
	bool is_utf8;
	size_t i;

	if (locale) {
		is_utf8 = !strcmp(nl_langinfo_l(CODESET, locale), "UTF-8");
		freelocale(locale);
		return is_utf8;
	}

	/* The locale is not installed, as often after ssh, but its name describes the terminal. */
	for (i = 0; i < ARRAY_SIZE(variables) && !*name; i++)
		name = getenv(variables[i]) ?: "";
	return strcasestr(name, ".UTF-8") || strcasestr(name, ".utf8");
}

/* The length of the character beyond ASCII at @bytes, if it can be shown as it is; else 0. */
size_t shown_character(const char *bytes, size_t size)
{
	static const u32 smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	u8 first = bytes[0];
	size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2, i;
	u32 code = first & 0x7f >> length;

	if (first < 0xc0 || first >= 0xf8 || length > size)
		return 0;
	if (utf8_allowed < 0)
		utf8_allowed = locale_is_utf8();

	for (i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	for (i = 0; i < ARRAY_SIZE(hidden); i++) {
		if (code >= hidden[i].first && code <= hidden[i].last)
			return 0;
	}
	return utf8_allowed && code >= smallest[length] ? length : 0;
}

/* The text of @error as a program that we start would print it, or NULL if that is English. */
const char *errno_translated(int error)
{
	static locale_t locale;
	static bool tried;
	const char *text;

	if (!tried)
		locale = newlocale(LC_MESSAGES_MASK | LC_CTYPE_MASK, "", NULL);
	tried = true;
	text = locale ? strerror_l(error, locale) : NULL;
	return text && strcmp(text, strerrordesc_np(error) ?: text) ? text : NULL;
}
