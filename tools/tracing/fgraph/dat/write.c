// SPDX-License-Identifier: GPL-2.0
/*
 * Writing a trace.dat of version 6, which every trace-cmd and KernelShark reads. It
 * has this machine's byte order, and only the symbols and formats that it needs.
 */
#include "dat.h"

static void put_number(FILE *out, u64 value, size_t size)
{
	union {
		uint16_t	small;
		uint32_t	middle;
		u64		large;
	} number;

	if (size == sizeof(number.small))
		number.small = value;
	else if (size == sizeof(number.middle))
		number.middle = value;
	else
		number.large = value;
	fwrite(&number, size, 1, out);
}

static void put_name(FILE *out, const char *name)
{
	fwrite(name, strlen(name) + 1, 1, out);
}

/* Frees @text. */
static void put_sized(FILE *out, char *text, size_t length_size)
{
	put_number(out, strlen(text), length_size);
	fputs(text, out);
	free(text);
}

static void put_tracefs_file(FILE *out, struct recording *recording, const char *path)
{
	put_sized(out, recording->read_tracefs(path), 8);
}

static void put_formats(FILE *out, struct recording *recording)
{
	bool is_compact = recording->trace->layout.call.id;

	put_name(out, "header_page");
	put_tracefs_file(out, recording, "events/header_page");
	put_name(out, "header_event");
	put_tracefs_file(out, recording, "events/header_event");

	put_number(out, is_compact ? 4 : 2, 4);
	put_tracefs_file(out, recording, "events/ftrace/funcgraph_entry/format");
	put_tracefs_file(out, recording, "events/ftrace/funcgraph_exit/format");
	if (is_compact) {
		put_tracefs_file(out, recording, CALL_FORMAT);
		put_tracefs_file(out, recording, LONG_CALL_FORMAT);
	}

	put_number(out, 1, 4);
	put_name(out, "sched");
	put_number(out, 1, 4);
	put_tracefs_file(out, recording, "events/sched/sched_switch/format");
}

static void put_symbol(FILE *out, const struct symbol *symbol)
{
	fprintf(out, "%016llx t %s", symbol->address, symbol->name);
	fprintf(out, *symbol->module ? "\t[%s]\n" : "%s\n", symbol->module);
}

static void put_symbols(FILE *out, struct trace *trace)
{
	struct function *function;
	size_t cursor = 0;
	struct text text;

	text_open(&text);
	while ((function = map_next(&trace->functions, &cursor))) {
		if (function->symbol)
			put_symbol(text.file, function->symbol);
	}
	if (trace->text_start)
		put_symbol(text.file, &(struct symbol){
			.address = trace->text_start, .name = TEXT_START_SYMBOL, .module = "",
			.letter = 't',
		});
	/* trace-cmd takes a function to end where the next begins. */
	if (trace->nr_symbols)
		put_symbol(text.file, &(struct symbol){
			trace->symbols[trace->nr_symbols - 1].address + 4096, END_OF_SYMBOLS,
			"", 't'
		});
	put_sized(out, text_close(&text), 4);
}

static void put_comms(FILE *out, struct trace *trace)
{
	struct map_slot *slot = trace->comms.slots;
	struct text text;
	size_t i;

	text_open(&text);
	for (i = 0; i < trace->comms.size; i++) {
		if (slot[i].key && slot[i].value && *(char *)slot[i].value)
			fprintf(text.file, "%llu %s\n", slot[i].key, (char *)slot[i].value);
	}
	put_sized(out, text_close(&text), 8);
}

static void put_stats_option(FILE *out, const char *text)
{
	put_number(out, DAT_OPTION_STATS, 2);
	put_number(out, strlen(text) + 1, 4);
	put_name(out, text);
}

static void put_options(FILE *out, struct recording *recording)
{
	struct text notes;
	size_t i;

	put_name(out, DAT_OPTIONS);
	for (i = 0; i < recording->stats.count; i++)
		put_stats_option(out, recording->stats.items[i]);

	notes_write(recording->trace, text_open(&notes));
	put_stats_option(out, text_close(&notes));
	free(notes.bytes);
	put_number(out, 0, 2);
}

static u64 size_of(FILE *spool)
{
	return spool && !fseeko(spool, 0, SEEK_END) ? ftello(spool) : 0;
}

/* Write everything before the pages, padded to a multiple of the page size. */
static void put_head(FILE *out, struct recording *recording)
{
	struct trace *trace = recording->trace;
	u64 start, offset;
	unsigned int cpu;

	put_name(out, DAT_MAGIC "6");
	putc(trace->big_endian, out);
	putc(trace->long_size, out);
	put_number(out, trace->page_size, 4);
	put_formats(out, recording);
	put_symbols(out, trace);
	/* No formats of trace_printk() */
	put_number(out, 0, 4);
	put_comms(out, trace);
	put_number(out, recording->nr_cpus, 4);
	put_options(out, recording);

	put_name(out, DAT_PAGES);
	start = ftello(out) + recording->nr_cpus * 2 * sizeof(u64);
	start += -start % trace->page_size;
	for (cpu = 0, offset = start; cpu < recording->nr_cpus; cpu++) {
		put_number(out, offset, 8);
		put_number(out, size_of(recording->spools[cpu]), 8);
		offset += size_of(recording->spools[cpu]);
	}
	for (offset = ftello(out); offset < start; offset++)
		putc(0, out);
}

/* Closes the spools. @out can be a pipe. */
void dat_write(struct recording *recording, FILE *out)
{
	static char buffer[1 << 16];
	struct text head;
	unsigned int cpu;
	u64 written = 0;
	size_t size;

	put_head(text_open(&head), recording);
	text_close(&head);
	fwrite(head.bytes, head.size, 1, out);
	output_check(out);
	free(head.bytes);

	for (cpu = 0; cpu < recording->nr_cpus; cpu++) {
		FILE *spool = recording->spools[cpu];

		if (!spool)
			continue;

		rewind(spool);
		while ((size = fread(buffer, 1, sizeof(buffer), spool))) {
			written += fwrite(buffer, 1, size, out);
			output_check(out);
			progress("%llu MiB written", written >> 20);
		}
		output_check(spool);
		fclose(spool);
	}
}
