// SPDX-License-Identifier: GPL-2.0
/*
 * report --flame: one SVG, in which a box is as wide as the time of all calls that
 * had the same callers, in tasks of the same name.
 */
#include "stacks.h"

#define WIDTH		1200
#define MARGIN		10
#define HEADING		56
#define ROW_HEIGHT	17
#define CHAR_WIDTH	7.3
#define MIN_WIDTH	0.1

static struct flame_node *root;

/* A click on a box makes it the whole width. */
static const char script[] =
	"const boxes = [...document.querySelectorAll('g')];\n"
	"function zoom(to) {\n"
	"  const scale = SPAN / to.dataset.w;\n"
	"  for (const box of boxes) {\n"
	"    const [title, rect, text] = box.children;\n"
	"    const from = (box.dataset.x - to.dataset.x) * scale;\n"
	"    const left = Math.max(from, 0);\n"
	"    const width = Math.min(from + box.dataset.w * scale, SPAN) - left;\n"
	"    const name = title.textContent.slice(0, box.dataset.n);\n"
	"    const fits = Math.floor((width - 4) / CHAR);\n"
	"    box.style.display = width > 0.01 ? '' : 'none';\n"
	"    rect.setAttribute('x', MARGIN + left);\n"
	"    rect.setAttribute('width', Math.max(width, 0));\n"
	"    text.setAttribute('x', MARGIN + left + 2);\n"
	"    text.textContent = fits > 2 ? name.slice(0, fits) : '';\n"
	"  }\n"
	"}\n"
	"for (const box of boxes)\n"
	"  box.addEventListener('click', () => zoom(box));\n";

static double width_of(struct flame_node *node)
{
	return (WIDTH - 2.0 * MARGIN) * node->time / max(root->time, 1);
}

static int rows_of(struct flame_node *node)
{
	struct flame_node *child;
	int rows = 0;

	if (width_of(node) < MIN_WIDTH)
		return 0;
	for (child = node->children; child; child = child->sibling)
		rows = max(rows, rows_of(child));
	return rows + 1;
}

/* How many bytes the first @count characters of @text take. */
static int bytes_of(const char *text, size_t count)
{
	const char *end;

	for (end = text; *end && ((*end & 0xc0) == 0x80 || count--); end++)
		;
	return end - text;
}

/* The length of @text for JavaScript, where a character of four bytes counts twice. */
static size_t script_length(const char *text)
{
	size_t length = 0;

	for (; *text; text++)
		length += ((*text & 0xc0) != 0x80) + ((*text & 0xf8) == 0xf0);
	return length;
}

static void draw(FILE *out, struct flame_node *node, double x, int y)
{
	unsigned int shade = hash_text(0, node->name) >> 20;
	double width = width_of(node), fits = (width - 4) / CHAR_WIDTH;
	struct flame_node *child;
	char *label;

	if (!(width >= MIN_WIDTH))
		return;

	fprintf(out, "<g data-x=\"%.4f\" data-w=\"%.4f\" data-n=\"%zu\"><title>", x, width,
		script_length(node->name));
	put_xml(out, node->name);
	fprintf(out, ": %s%llu.%03llu us, %.2f%%", node->is_partial ? "at least " : "",
		node->time / 1000, node->time % 1000, 100.0 * node->time / root->time);
	if (node->count)
		fprintf(out, ", %llu call%s", node->count, node->count == 1 ? "" : "s");

	fprintf(out, "</title><rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\"",
		MARGIN + x, y, width, ROW_HEIGHT - 1);
	fprintf(out, " fill=\"hsl(%u,%d%%,%u%%)\"/><text x=\"%.2f\" y=\"%d\">",
		(node->in_interrupt ? 190 : 8) + shade % 42, node->count ? 85 : 0,
		62 + shade / 42 % 14, MARGIN + x + 2, y + ROW_HEIGHT - 5);

	label = format("%.*s", fits >= 3 ? bytes_of(node->name, min(fits, WIDTH)) : 0, node->name);
	put_xml(out, label);
	free(label);
	fputs("</text></g>\n", out);

	for (child = node->children; child; child = child->sibling) {
		draw(out, child, x, y - ROW_HEIGHT);
		x += width_of(child);
	}
}

static void flame_end(struct calls *calls, const char *losses)
{
	FILE *out = calls->out;
	int height;

	root = stacks_finish();
	height = HEADING + rows_of(root) * ROW_HEIGHT + MARGIN;

	fprintf(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\"",
		WIDTH, height);
	fputs(" font-family=\"monospace\" font-size=\"12\">\n"
	      "<style>g { cursor: pointer } g:hover rect { stroke: black }</style>\n"
	      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n", out);
	fprintf(out, "<text x=\"%d\" y=\"20\">Time in kernel functions, asleep or not. %s</text>\n",
		MARGIN, "Interrupts are blue. Click a box to zoom, and the lowest to go back.");
	if (losses)
		fprintf(out, "<text x=\"%d\" y=\"40\" fill=\"#b00\">%s</text>\n", MARGIN, losses);

	draw(out, root, 0, height - MARGIN - ROW_HEIGHT);
	fprintf(out, "<script><![CDATA[\nconst SPAN = %d, MARGIN = %d, CHAR = %g;\n",
		WIDTH - 2 * MARGIN, MARGIN, CHAR_WIDTH);
	fprintf(out, "%s]]></script>\n</svg>\n", script);
}

const struct report flame_report = { stacks_begin, stacks_leave, flame_end };
