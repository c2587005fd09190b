// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the setting or the rule behind a check: in its own text, or in the table.
 */
#include "settings.h"

/* In "used > max && !capable()" the reason is among the operands that were given. */
static bool has_words(const struct error_check *check, const char *words)
{
	return strstr(check->text, words) ||
	       (check_lacks_capability(check) && strstr(check->given, words));
}

static bool matches(const struct setting *setting, const struct failure *failure,
		    const struct error_check *check)
{
	const char *call = syscall_table[failure->call.index].name;

	if (setting->place && strcmp(setting->place, check->function) &&
	    strcmp(setting->place, check->file))
		return false;
	if (setting->call && (!call || strcmp(setting->call, call)))
		return false;
	if (setting->held)
		return check_has_held(check, setting->held);
	return !setting->words || has_words(check, setting->words);
}

static void note_setting(const struct setting *setting, const struct failure *failure)
{
	char value[64];

	if (setting->note) {
		setting->note(failure);
	} else if (!setting->label) {
		explain_rlimit(failure->error, setting->resource);
	} else if (!setting->sysctl) {
		failure_note(failure->error, setting->label, "%s", setting->remark);
	} else if (IS_ENABLED(CONFIG_SYSCTL) &&
		   !sysctl_read_by_name(setting->sysctl, value, sizeof(value))) {
		strreplace(value, '\t', ' ');
		failure_note(failure->error, setting->label, "sysctl %s = %s%s", setting->sysctl,
			     strim(value), setting->remark ?: "");
	}
}

static void explain_setting(const struct failure *failure, const struct error_cause *cause)
{
	const struct setting *setting;
	const struct error_check *check;

	if (!cause_is_sure(cause))
		return;

	for_each_check(check, cause) {
		if (explain_rlimit_in_text(failure->error, check->text) ||
		    (check_lacks_capability(check) &&
		     explain_rlimit_in_text(failure->error, check->given)))
			return;
	}

	for (setting = explain_settings; setting->error; setting++) {
		if (setting->error != -failure->error)
			continue;

		for_each_check(check, cause) {
			if (matches(setting, failure, check)) {
				note_setting(setting, failure);
				return;
			}
		}
	}
}

DEFINE_EXPLAINER(explain_setting, E2BIG, EACCES, EADDRINUSE, EADDRNOTAVAIL, EAGAIN, EBADF, EBUSY,
		 EFBIG, EINVAL, EIO, EMFILE, EMSGSIZE, ENFILE, ENOBUFS, ENODEV, ENOKEY, ENOMEM,
		 ENOSPC, ENOTDIR, ENXIO, EPERM, EROFS, ETOOMANYREFS, ETXTBSY, EXDEV);
