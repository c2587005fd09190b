// SPDX-License-Identifier: GPL-2.0
/*
 * Text from a traced program stays text.
 */
#include "tests.h"

static void expect_shown(const char *bytes, const char *want)
{
	char *text = printable(bytes, SIZE_MAX);

	EXPECT_TEXT(text, want);
	free(text);
}

static void expect_argument(const char *escaped, const char *want)
{
	char *text = argument_text(escaped);

	EXPECT_TEXT(text, want);
	free(text);
}

TEST(utf8_is_text)
{
	setenv("LC_ALL", "xx_XX.UTF-8", true);
	expect_shown("\303\251\342\202\254", "\303\251\342\202\254");
	expect_shown("\360\237\220\247", "\360\237\220\247");
	expect_argument("\"caf\\303\\2511\"", "\"caf\303\2511\"");
	/* This is a backslash and three digits. */
	expect_argument("\"\\\\303\\251\"", "\"\\\\303\\251\"");
}

TEST(controls_and_bad_utf8_are_not)
{
	text_allow_utf8();
	expect_shown("\033\177\302\233", "\\x1b\\x7f\\xc2\\x9b");
	expect_shown("\342\200\256", "\\xe2\\x80\\xae");
	expect_shown("\300\257\355\240\200\364\220\200\200\303",
		     "\\xc0\\xaf\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80\\xc3");
	expect_argument("\"\\33\\n\\302\\233\\303\"...", "\"\\33\\n\\302\\233\\303\"...");
}

TEST(other_locales_get_ascii)
{
	expect_shown("\303\251", "\\xc3\\xa9");
	expect_argument("\"\\303\\251\"", "\"\\303\\251\"");
}
