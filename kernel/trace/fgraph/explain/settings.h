/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What settings_table.c says of single checks, and settings.c looks up.
 */
#ifndef _FGRAPH_EXPLAIN_SETTINGS_H
#define _FGRAPH_EXPLAIN_SETTINGS_H

#include "../decode/calls.h"
#include "explain.h"

/**
 * struct setting - a check, and what to say of it
 * @error: the errno that the call fails with
 * @place: the check's function or file
 * @words: a part of its text; NULL if every check there that gives @error is meant
 * @held: or how an operand begins that was true, in the check or in what was given
 * @call: the system call, if the check serves several settings
 * @label: of the fact
 * @sysctl: the setting, if it is one
 * @remark: what follows its value; or the whole fact, if there is no setting
 * @note: notes the fact, if the above will not do
 * @resource: the setting, if nothing else is given
 */
struct setting {
	u16		error;
	const char	*place;
	const char	*words;
	const char	*held;
	const char	*call;
	const char	*label;
	const char	*sysctl;
	const char	*remark;
	void		(*note)(const struct failure *failure);
	u8		resource;
};

/* The first that matches counts. An entry without an errno ends them. */
extern const struct setting explain_settings[];

#endif /* _FGRAPH_EXPLAIN_SETTINGS_H */
