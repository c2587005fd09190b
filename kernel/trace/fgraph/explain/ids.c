// SPDX-License-Identifier: GPL-2.0
/*
 * The ids that the caller's user namespace maps, where a check has met one that it does not.
 */
#include <linux/cred.h>
#include <linux/seq_buf.h>
#include <linux/user_namespace.h>

#include "explain.h"

static void put_ranges(struct seq_buf *words, const struct uid_gid_map *map, const char *kind)
{
	unsigned int count = READ_ONCE(map->nr_extents), i;
	const struct uid_gid_extent *extents;

	/* Pairs with map_write(), which stores the number last. */
	smp_rmb();
	if (!count) {
		seq_buf_printf(words, "no %s", kind);
		return;
	}

	extents = count <= UID_GID_MAP_MAX_BASE_EXTENTS ? map->extent : map->forward;
	seq_buf_printf(words, "only the %ss", kind);
	for (i = 0; i < min_t(unsigned int, count, UID_GID_MAP_MAX_BASE_EXTENTS); i++) {
		seq_buf_printf(words, "%s %u", i ? "," : "", extents[i].first);
		if (extents[i].count > 1)
			seq_buf_printf(words, "-%u", extents[i].first + extents[i].count - 1);
	}
	if (i < count)
		seq_buf_puts(words, ", ...");
}

/* An id that a caller gives is invalid if its own namespace does not map it. */
static bool has_met_unmapped_id(const struct error_check *check)
{
	return check_has_held(check, "!uid_valid(") || check_has_held(check, "!gid_valid(");
}

static void explain_ids(const struct failure *failure, const struct error_cause *cause)
{
	const struct user_namespace *ns = current_user_ns();
	const struct error_check *check;
	struct seq_buf words;
	bool is_unmapped = false;
	char text[320];

	if (ns == &init_user_ns || !cause_is_sure(cause))
		return;

	for_each_check(check, cause)
		is_unmapped |= has_met_unmapped_id(check);
	if (!is_unmapped)
		return;

	seq_buf_init(&words, text, sizeof(text));
	put_ranges(&words, &ns->uid_map, "user id");
	seq_buf_puts(&words, ", and ");
	put_ranges(&words, &ns->gid_map, "group id");
	failure_note(failure->error, "limit",
		     "the caller's user namespace %u maps %.*s; see /proc/PID/uid_map and gid_map",
		     ns->ns.inum, seq_buf_used(&words), text);
}

DEFINE_EXPLAINER(explain_ids, EINVAL);
