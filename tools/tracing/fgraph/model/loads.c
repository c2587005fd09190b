// SPDX-License-Identifier: GPL-2.0
/*
 * Modules that are loaded during a trace. One can take the addresses of another that has
 * gone, so an address does not name a function without the time.
 *
 * A load therefore gets addresses of its own, its aliases, by a tag in bits that all of a
 * kernel's addresses have alike. Symbols and functions are kept under those, and a record's
 * address is turned into one before it is looked up.
 */
#include "trace.h"

#define TAG_SHIFT	48
#define TOP_BITS	(~0ULL << TAG_SHIFT)

/* The tag of whatever had an address before any load took it. The loads' own follow. */
#define TAG_BEFORE	1
#define TAG_OF(index)	(TAG_BEFORE + 1 + (index))

/* The man page states this limit. */
#define MAX_LOADS	4096

/* The kernel's last function ends within this distance of its symbol. */
#define LAST_SIZE	4096

static u64 with_tag(u64 address, u64 tag)
{
	return address ^ tag << TAG_SHIFT;
}

/* The address that the kernel has for @alias, which can also be just that. */
u64 real_address(u64 alias)
{
	return alias >> 63 ? alias | TOP_BITS : alias & ~TOP_BITS;
}

static bool load_has(const struct load *load, u64 address)
{
	return address - load->parts[0].start < load->parts[0].size ||
	       address - load->parts[1].start < load->parts[1].size;
}

/* What to look up for @address in the record that was read last. */
u64 trace_alias(const struct trace *trace, u64 address)
{
	size_t i = trace->nr_loads;
	u64 tag = 0;

	if (address < trace->loads_start || address > trace->loads_last ||
	    address != real_address(address))
		return address;

	while (i--) {
		if (!load_has(&trace->loads[i], address))
			continue;
		if (trace->loads[i].time <= trace->now)
			return with_tag(address, TAG_OF(i));
		tag = TAG_BEFORE;
	}
	return with_tag(address, tag);
}

/* For a load whose symbols are already under their aliases, as in a recording. */
void trace_add_load(struct trace *trace, const struct load *load)
{
	size_t i;

	if (trace->nr_loads == MAX_LOADS)
		trace_damaged(trace, "too many modules");
	if (!trace->nr_loads)
		trace->loads_start = ~0ULL;

	trace->loads = grow_array(trace->loads, trace->nr_loads, sizeof(*load));
	trace->loads[trace->nr_loads++] = *load;
	for (i = 0; i < ARRAY_SIZE(load->parts); i++) {
		if (!load->parts[i].size)
			continue;
		trace->loads_start = min(trace->loads_start, load->parts[i].start);
		trace->loads_last = max(trace->loads_last,
					load->parts[i].start + load->parts[i].size - 1);
	}
}

/* A load of which nothing is known can be anywhere outside the kernel's own code. */
static void add_unknown_load(struct trace *trace, u64 time)
{
	u64 start = ~0ULL, end = 0;
	size_t i;

	for (i = 0; i < trace->nr_symbols; i++) {
		if (!*trace->symbols[i].module) {
			start = min(start, trace->symbols[i].address);
			end = max(end, trace->symbols[i].address + LAST_SIZE);
		}
	}
	trace_add_load(trace, &(struct load){ time, { { 0, start }, { end, -end } } });
	trace->has_unknown_loads = true;
}

/* Move aside the symbols whose addresses the latest load, of @module, has taken. */
static void make_room(struct trace *trace, const char *module)
{
	struct symbol *symbol;
	size_t i;

	for (i = 0; i < trace->nr_symbols; i++) {
		symbol = &trace->symbols[i];
		if (!*symbol->module)
			continue;

		if (symbol->address == real_address(symbol->address) &&
		    load_has(&trace->loads[trace->nr_loads - 1], symbol->address))
			symbol->address = with_tag(symbol->address, TAG_BEFORE);
		/* The types under that name are now the new one's, which may be another build. */
		if (!strcmp(symbol->module, module))
			symbol->module = "(replaced)";
	}
}

static void add_symbols(struct trace *trace, char *lines)
{
	struct trace own = { };
	size_t i;

	trace_set_symbols(&own, lines);
	for (i = 0; i < own.nr_symbols; i++) {
		own.symbols[i].address = with_tag(own.symbols[i].address,
						  TAG_OF(trace->nr_loads - 1));
		trace->symbols = grow_array(trace->symbols, trace->nr_symbols,
					    sizeof(struct symbol));
		trace->symbols[trace->nr_symbols++] = own.symbols[i];
	}
	free(own.symbols);
}

/*
 * Takes over @text, which is one load as the kernel's module_loads gives it. Returns the module's
 * name, or "". Call trace_sort_symbols() before the next function is looked up.
 */
const char *trace_read_load(struct trace *trace, char *text)
{
	char *line = strsep(&text, "\n");
	struct load load = { };
	int length = 0, fields;

	fields = sscanf(line, "%*s %llu %llx %llx %llx %llx %n", &load.time, &load.parts[0].start,
			&load.parts[0].size, &load.parts[1].start, &load.parts[1].size, &length);
	if (fields != 5 || !text || trace->nr_loads >= MAX_LOADS - 1) {
		if (trace->nr_loads < MAX_LOADS)
			add_unknown_load(trace, load.time);
		make_room(trace, "");
		free(line);
		return "";
	}

	trace_add_load(trace, &load);
	make_room(trace, line + length);
	add_symbols(trace, text);
	return line + length;
}
