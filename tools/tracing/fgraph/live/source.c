// SPDX-License-Identifier: GPL-2.0
/*
 * fgraph why --source: from an origin to the lines that name its errno, in the
 * function itself and in those that were inlined into it.
 */
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <libgen.h>

#include "live.h"

#define MAX_LINES	20

static Dwfl_Module *kernel;
static char *vmlinux_dir;
/* How far the running kernel is from its addresses in the vmlinux */
static u64 kaslr_offset;

static u64 address_in_file(const char *symbol)
{
	int i, count = dwfl_module_getsymtab(kernel);
	const char *name;
	GElf_Addr address;
	GElf_Sym entry;

	for (i = 1; i < count; i++) {
		name = dwfl_module_getsym_info(kernel, i, &entry, &address, NULL, NULL, NULL);
		if (name && !strcmp(name, symbol))
			return address;
	}
	return 0;
}

static void check_build(const char *vmlinux)
{
	const unsigned char *id;
	GElf_Addr address;
	size_t size;
	char *notes = read_file("/sys/kernel/notes", &size);
	int id_size = dwfl_module_build_id(kernel, &id, &address);

	if (notes && id_size > 0 && !memmem(notes, size, id, id_size))
		die("%s is not the running kernel's. Name the vmlinux of its own build", vmlinux);
	free(notes);
}

void source_open(const char *vmlinux, struct trace *trace)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = dwfl_build_id_find_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	Dwfl *dwfl = dwfl_begin(&callbacks);
	Dwarf_Addr bias;
	size_t i;

	kernel = dwfl ? dwfl_report_elf(dwfl, "vmlinux", vmlinux, -1, 0, true) : NULL;
	if (!kernel)
		die("cannot read %s: %s. Name an uncompressed vmlinux", vmlinux, dwfl_errmsg(-1));
	dwfl_report_end(dwfl, NULL, NULL);

	check_build(vmlinux);
	if (!dwfl_module_getdwarf(kernel, &bias))
		die("%s has no debugging information. Name the one in the build directory, %s",
		    vmlinux, "or in the kernel's -dbg package");

	for (i = 0; i < trace->nr_symbols; i++) {
		if (!strcmp(trace->symbols[i].name, "schedule") && !*trace->symbols[i].module)
			kaslr_offset = trace->symbols[i].address - address_in_file("schedule");
	}
	vmlinux_dir = dirname(format("%s", vmlinux));
}

/*
 * Look for @path where the kernel was built, then beside the vmlinux and in the current
 * directory. In the last two, also try it without its leading directories.
 */
static FILE *open_source(const char *path, const char *build_dir)
{
	const char * const dirs[] = { path[0] == '/' ? "" : build_dir ?: ".", vmlinux_dir, "." };
	FILE *file = NULL;
	const char *tail;
	char *whole;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(dirs) && !file; i++) {
		for (tail = path; tail && !file; tail = i ? strchr(tail + 1, '/') : NULL) {
			whole = format("%s/%s", dirs[i], tail);
			file = fopen(whole, "re");
			free(whole);
		}
	}
	return file;
}

/* The state of one search for the lines that name an errno */
struct search {
	Dwarf_Addr	address;
	const char	*build_dir;
	const char	*error;
	struct strings	*lines;
	struct map	seen;
};

static void add_line(struct search *search, const char *path, int number, const char *text)
{
	char *line = format("%s:%d: %s", path, number, text);

	line[strcspn(line, "\n")] = '\0';
	while (strchr(line, '\t'))
		*strchr(line, '\t') = ' ';
	if (search->lines->count < MAX_LINES)
		strings_add(search->lines, printable(line, 512));
	free(line);
}

/* A function's text ends at the first brace in the first column. */
static void search_text(struct search *search, Dwarf_Die *function, bool is_origin)
{
	const char *path = dwarf_decl_file(function);
	int first, number = 0;
	char *line = NULL;
	size_t size = 0;
	void **seen;
	FILE *file;

	if (!path || dwarf_decl_line(function, &first))
		return;

	seen = map_place(&search->seen, hash_text(first, path));
	if (*seen)
		return;
	*seen = search;

	file = open_source(path, search->build_dir);
	if (is_origin)
		add_line(search, path, first, file ? dwarf_diename(function) ?: "" :
						     "(run it in the source tree to see the lines)");

	while (file && getline(&line, &size, file) > 0 && !(++number > first && line[0] == '}')) {
		if (number >= first && has_word(line, search->error))
			add_line(search, path, number, line + strspn(line, " \t"));
	}
	free(line);
	if (file)
		fclose(file);
}

static void search_inlined(struct search *search, Dwarf_Die *parent)
{
	Dwarf_Die child;
	int end;

	for (end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
			search_text(search, &child, false);
		search_inlined(search, &child);
	}
}

static int search_function(Dwarf_Die *function, void *data)
{
	struct search *search = data;

	if (dwarf_haspc(function, search->address) != 1)
		return DWARF_CB_OK;

	search_text(search, function, true);
	search_inlined(search, function);
	return DWARF_CB_ABORT;
}

/* Add to @lines those of @function that name @error. Does nothing before source_open(). */
void source_find(struct function *function, int error, struct strings *lines)
{
	struct search search = { .error = errno_name(error) ?: "\n\n", .lines = lines };
	Dwarf_Attribute attribute;
	Dwarf_Addr address, bias;
	Dwarf_Die *unit;

	if (!kernel || !function->symbol)
		return;

	if (*function->symbol->module) {
		strings_add(lines, format("(it is in a module, not in the vmlinux)"));
		return;
	}

	/* On arm64 a function's range can begin only after its call site, of four bytes. */
	address = function->address - kaslr_offset + 4;
	unit = dwfl_module_addrdie(kernel, address, &bias);
	if (!unit)
		return;

	search.address = address - bias;
	search.build_dir = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	dwarf_getfuncs(unit, search_function, &search, 0);
	map_free(&search.seen, NULL);
}
