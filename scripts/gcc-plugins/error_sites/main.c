// SPDX-License-Identifier: GPL-2.0
/*
 * Error sites: mark every place where an errno is decided.
 *
 * In
 *
 *	err = -EINVAL;
 *	if (a || !may_do(b))
 *		goto out;
 *
 * the errno becomes certain on two edges, "a was true" and "may_do(b) was false". The
 * plugin puts a NOP, the marker, on each. A table gives each marker's site: the errno,
 * the file, the line and the operand's text. The kernel turns the NOPs into calls while
 * somebody wants to know. The places where may_do() decides its result get markers too.
 *
 * Nothing else is added to the code, but for a move to a register where the kernel has
 * to see a value or a field's address. The steps are:
 *
 *   merging.c     while parsing: keep the operands of && and || apart
 *   tags.c        and number them
 *   switches.c    before lowering: keep the location of each switch
 *   decisions.c   once all functions are in SSA form: choose the edges, with
 *     values.c      which follows a value back to the constants that it can be,
 *     edges.c       which finds where one of those becomes certain,
 *     explain.c     which chooses what to say of an edge,
 *     reasons.c     which finds the earlier edge that says more,
 *     text.c        which finds an operand's text, in the file that source.c reads,
 *     comments.c    which finds the comment that goes with it,
 *     variables.c   which chooses the values to show, with names.c and secrets.c, and
 *     settings.c    which finds the sysctls that they may come from
 *   lookups.c     and mark the errnos that come from a table, are negated, or a helper picks
 *   predicates.c  then: the same for the predicates that those edges test
 *   fields.c      and mark the loads and stores of fields that hold errors
 *   markers.c     after inlining: drop the markers that are in forbidden code
 *   places.c      and the values that would cost; at the end, note where the others are
 *   table.c       write the table
 *
 * Apart from those, waits.c keeps the functions that wait from being inlined.
 *
 * Options:
 *   -fplugin-arg-error_sites_plugin-root=DIR   is taken off the front of file names
 *   -fplugin-arg-error_sites_plugin-module     the object is part of a module
 *   -fplugin-arg-error_sites_plugin-verbose    print each site, and each that is given up
 *
 * To see why a check is missing, print the sites of its file:
 *
 *	make KCFLAGS=-fplugin-arg-error_sites_plugin-verbose fs/open.o
 */
#include "plugin.h"
#include <fnmatch.h>

__visible int plugin_is_GPL_compatible;

const char *source_root = "";
bool building_module;
bool verbose;

static struct plugin_info error_sites_plugin_info = {
	.version	= PLUGIN_VERSION,
	.help		= "root=DIR\ttake DIR off file names\n"
			  "module\tthis is part of a module\n"
			  "verbose\tprint each site, and each that is given up\n",
};

void *append_element(void **array, int *count, size_t size)
{
	/* The array doubles whenever its count reaches a power of two. */
	if (!(*count & (*count - 1)))
		*array = xrealloc(*array, (*count ? 2 * *count : 1) * size);
	return memset((char *)*array + (*count)++ * size, 0, size);
}

/* @file as it is named from the top of the tree */
const char *short_name(const char *file)
{
	char *name, *dots, *folder;

	if (*source_root && !strncmp(file, source_root, strlen(source_root)) &&
	    file[strlen(source_root)] == '/')
		file += strlen(source_root) + 1;
	while (!strncmp(file, "./", 2))
		file += 2;
	if (!strstr(file, "/../"))
		return file;

	/* Kbuild names some files as in "arch/x86/kvm/../../../virt/kvm/kvm_main.c". */
	name = xstrdup(file);
	while ((dots = strstr(name, "/../")) && strncmp(name, "../", 3)) {
		for (folder = dots; folder > name && folder[-1] != '/'; folder--)
			;
		memmove(folder, dots + 4, strlen(dots + 4) + 1);
	}
	return name;
}

/*
 * Cryptography is written so that its time does not depend on a secret, as in
 * "diff ? -EBADMSG : 0", which compiles to no branch. A marker needs an edge of its own, and so
 * would bring the branch back. Nothing in the source tells which conditions are secret, so the
 * plugin leaves these folders alone.
 */
static bool must_stay_branch_free(const char *file)
{
	static const char * const patterns[] = {
		"crypto/*", "lib/crypto/*", "lib/mpi/*", "arch/*/crypto/*",
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (!fnmatch(patterns[i], short_name(file), 0))
			return true;
	}
	return false;
}

static void in_each_function(void (*action)(void))
{
	cgraph_node_ptr node;

	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
		push_cfun(DECL_STRUCT_FUNCTION(node->decl));
		action();
		pop_cfun();
	}
}

static void mark_function(void)
{
	/* The compiler may drop or repeat the calls of such a function. */
	if (TREE_READONLY(current_function_decl) || DECL_PURE_P(current_function_decl))
		return;

	calculate_dominance_info(CDI_DOMINATORS);
	mark_errnos();
	mark_lookups();
	free_dominance_info(CDI_DOMINATORS);
	mark_field_stores();
	want_public_predicate(current_function_decl);
}

static void finish_function(void)
{
	markers_commit();
	tags_remove();
	keep_if_it_waits(current_function_decl);
}

static unsigned int error_switches_execute(void)
{
	locate_nested_switches();
	return 0;
}

#define PASS_NAME error_switches
#define NO_GATE
#include "../gcc-generate-gimple-pass.h"

/* Choosing looks into other functions, so none is changed until all have been chosen for. */
static unsigned int error_sites_execute(void)
{
	in_each_function(mark_function);
	mark_predicates();
	in_each_function(finish_function);
	return 0;
}

#define PASS_NAME error_sites
#define NO_GATE
#include "../gcc-generate-simple_ipa-pass.h"

static unsigned int error_markers_execute(void)
{
	return markers_finish_function();
}

#define PASS_NAME error_markers
#define NO_GATE
#include "../gcc-generate-gimple-pass.h"

static unsigned int error_places_execute(void)
{
	return markers_note_places();
}

#define PASS_NAME error_places
#define NO_GATE
#include "../gcc-generate-rtl-pass.h"

__visible int plugin_init(struct plugin_name_args *info, struct plugin_gcc_version *version)
{
	const char *name = info->base_name;
	int i;

	PASS_INFO(error_switches, "lower", 1, PASS_POS_INSERT_BEFORE);
	PASS_INFO(error_sites, "build_ssa_passes", 1, PASS_POS_INSERT_AFTER);
	PASS_INFO(error_markers, "optimized", 1, PASS_POS_INSERT_BEFORE);
	PASS_INFO(error_places, "shorten", 1, PASS_POS_INSERT_BEFORE);

	if (!plugin_default_version_check(version, &gcc_version)) {
		error(G_("incompatible gcc/plugin versions"));
		return 1;
	}

	for (i = 0; i < info->argc; i++) {
		if (!strcmp(info->argv[i].key, "root") && info->argv[i].value) {
			source_root = info->argv[i].value;
		} else if (!strcmp(info->argv[i].key, "module")) {
			building_module = true;
		} else if (!strcmp(info->argv[i].key, "verbose")) {
			verbose = true;
		} else {
			error(G_("unknown option '-fplugin-arg-%s-%s'"), name, info->argv[i].key);
			return 1;
		}
	}

	register_callback(name, PLUGIN_INFO, NULL, &error_sites_plugin_info);
	if (main_input_filename && must_stay_branch_free(main_input_filename))
		return 0;

	tags_register(name);
	register_callback(name, PLUGIN_PASS_MANAGER_SETUP, NULL, &error_switches_pass_info);
	register_callback(name, PLUGIN_PASS_MANAGER_SETUP, NULL, &error_sites_pass_info);
	register_callback(name, PLUGIN_PASS_MANAGER_SETUP, NULL, &error_markers_pass_info);
	register_callback(name, PLUGIN_PASS_MANAGER_SETUP, NULL, &error_places_pass_info);
	register_callback(name, PLUGIN_FINISH_TYPE, names_note_type, NULL);
	register_callback(name, PLUGIN_FINISH_UNIT, markers_write_table, NULL);
	return 0;
}
