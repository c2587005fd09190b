/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of the error sites plugin share. main.c has the overview.
 */
#ifndef ERROR_SITES_PLUGIN_H
#define ERROR_SITES_PLUGIN_H

#include "../gcc-common.h"
#include "../../../include/linux/error_site_table.h"

#define MAX_ERRNO	4095

/* Makes room for one more element, zeroed, and returns it. The array may move. */
#define APPEND(array, count) \
	((__typeof__(array))append_element((void **)&(array), &(count), sizeof(*(array))))

/* main.c */
extern const char *source_root;
extern bool building_module;
extern bool verbose;

void *append_element(void **array, int *count, size_t size);
const char *short_name(const char *file);

/* source.c */

/**
 * struct source - a file, with its comments and preprocessor lines made blank
 * @name: as the compiler knows it
 * @original: the contents
 * @text: the same, made blank
 * @code: the same with the insides of strings blank too, for matching brackets
 * @size: of each
 * @lines: where each begins
 * @nr_lines: how many
 * @next: in the list of those that have been read
 */
struct source {
	const char	*name;
	const char	*original;
	char		*text;
	char		*code;
	int		size;
	int		*lines;
	int		nr_lines;
	struct source	*next;
};

/* From @start up to @end. @source is NULL if it could not be found. */
struct span {
	struct source	*source;
	int		start;
	int		end;
};

struct span source_point(location_t location);
int source_offset_in(struct span span, location_t location);
struct span source_statement(location_t location);
struct span span_trim(struct span span);
struct span span_brackets(struct span open);
struct span span_macro_call(struct span name);
struct span span_expression(struct span point);
struct span span_for_loop(struct span point);
struct span span_case_labels(struct span point);
int span_keyword_before(struct span point, const char *word);
bool span_begins_with(struct span span, const char *word);
bool span_has_word(struct span span, const char *word);
bool span_has_text(struct span span, const char *text);
int span_indent(struct span span);
int span_line(struct span span);
char *span_text(struct span span);

/* merging.c */
extern bool operands_stay_apart;

void hook_into_parser(void);
void resume_merging(void);

/* switches.c */
void locate_nested_switches(void);

/* tags.c */
#define LEAF_LOCATIONS	4

/**
 * struct leaf - an operand of && or ||, or a whole condition, as the compiler sees it
 * @condition: its index in conditions[]
 * @negated: the condition is more likely true if this is false
 * @locations: of some of its parts
 */
struct leaf {
	int		condition;
	bool		negated;
	location_t	locations[LEAF_LOCATIONS];
};

/**
 * struct condition - that of an if or a ?:, or an && or || that gives a value
 * @location: of the if's bracket, or of the operator
 * @code: of the tree that it came from
 * @first_leaf: its leaves' index in leaves[]
 * @nr_leaves: how many
 * @arms: where the two results of a ?: are, if they have a location
 * @arm_is_constant: for the same
 */
struct condition {
	location_t	location;
	enum tree_code	code;
	int		first_leaf;
	int		nr_leaves;
	location_t	arms[2];
	bool		arm_is_constant[2];
};

extern struct leaf *leaves;
extern struct condition *conditions;

void tags_register(const char *plugin_name);
int tag_of(gimple stmt);
void tags_remove(void);

/* names.c */
#define MAX_NAMES	64

/* The values of an enum, or the numbers of some bits, with their names */
struct names {
	const char	*names[MAX_NAMES];
	unsigned char	numbers[MAX_NAMES];
	int		count;
};

void names_note_type(void *event, void *data);
bool value_of_name(const char *name, HOST_WIDE_INT *number);
const struct names *names_of_bits(const char *text);
const struct names *names_of_enum(tree type);

/* text.c */

/**
 * struct variable - what will be a &struct error_site_value, whose members have the same names
 * @name: as it is in the site's text
 * @value: its SSA name, until the marker is put in
 * @is_essential: it is worth a register that the function has to save
 * @names: or NULL
 * @form: how to show it
 * @size: in bytes
 * @flags: ERROR_VALUE_*
 * @place: where it is, once that is known
 * @reg: for @place
 * @offset: for @place
 */
struct variable {
	const char		*name;
	tree			value;
	bool			is_essential;
	const struct names	*names;
	enum error_value_form	form;
	int			size;
	unsigned int		flags;
	enum error_value_place	place;
	int			reg;
	int			offset;
};

/* What will be a &struct error_site_setting. @symbol is the assembler's name for a global. */
struct setting {
	const char			*symbol;
	enum error_setting_owner	owner;
	int				offset;
	int				size;
	int				variable;
	unsigned int			flags;
};

/**
 * struct site - what will be a &struct error_site
 * @function: the declaration of the one that it is in
 * @function_name: a copy, since the declaration can be freed before the table is written
 * @where: its text's place
 * @text: as in &struct failure_check, as are the next two, which can be NULL
 * @given: the operands before it
 * @callee: whose result it tests
 * @comment: what the source says of it, or NULL
 * @role: what it decides
 * @outcome: how to read @text
 * @error: positive
 * @flags: ERROR_SITE_*
 * @inner: the site that explains it without a marker of its own, or NULL
 * @given_from: where in the source @given begins
 * @has_exemption: @text is a limit, and the marker comes after the test of an exemption from it
 * @variables: those that it shows
 * @nr_variables: how many
 * @constant: one that @text names, if this has a name
 * @settings: those that it depends on
 * @nr_settings: how many
 */
struct site {
	tree			function;
	const char		*function_name;
	struct span		where;
	const char		*text;
	const char		*given;
	const char		*callee;
	const char		*comment;
	enum error_site_role	role;
	enum error_site_outcome	outcome;
	int			error;
	unsigned int		flags;
	struct site		*inner;
	int			given_from;
	bool			has_exemption;
	struct variable		variables[ERROR_SITE_MAX_VARIABLES];
	int			nr_variables;
	struct variable		constant;
	struct setting		settings[ERROR_SITE_MAX_SETTINGS];
	int			nr_settings;
};

enum error_site_outcome outcome_of(bool value);
void describe_leaf(struct site *site, int leaf, bool value);
void describe_context(struct site *site, const struct site *outer);
void describe_variable(struct site *site, const char *name, location_t definition);
void describe_statement(struct site *site, location_t location);
void describe_case(struct site *site, gimple stmt, edge taken);

/* comments.c */
const char *comment_on_if(struct span brackets);
void take_comment_on_errno(struct site *site, location_t location);
void take_outer_comment(struct site *site, const struct site *outer);
const char *comment_to_show(const struct site *site);

/* values.c */

/**
 * struct value - something whose origin can be followed
 * @name: an SSA name or a constant; with @slot, the state of memory
 * @slot: a local variable in memory, or a parameter that points to the value
 */
struct value {
	tree	name;
	tree	slot;
};

/**
 * struct origin - one of the things that a value can be where it is used
 * @constant: if it is one, else NULL
 * @name: the SSA name otherwise, if there is one
 * @stmt: what set it; can be NULL
 * @via: the edge that chooses it, or NULL if there is no choice
 * @block: where it is used, or else the block that @via leads to
 * @loop_value: it is what this value began as in a loop, which may have changed it
 */
struct origin {
	tree		constant;
	tree		name;
	gimple		stmt;
	edge		via;
	basic_block	block;
	tree		loop_value;
};

struct origins {
	struct origin	*items;
	int		count;
};

/**
 * struct test - what a condition says of one value
 * @leaf: the condition's tag, or -1
 * @leaf_value: what that leaf was
 * @value: the value
 * @nonzero: it is other than 0; else it is 0
 * @is_error: the condition holds only for a negative value or an ERR_PTR()
 * @error: and only for this errno, if it is not 0
 */
struct test {
	int	leaf;
	bool	leaf_value;
	tree	value;
	bool	nonzero;
	bool	is_error;
	int	error;
};

/* "@left @code @right" holds. @code is ERROR_MARK for a test of one value against 0. */
struct comparison {
	enum tree_code	code;
	tree		left;
	tree		right;
};

gimple definition_of(tree name);
tree copied_by(gimple stmt);
void find_origins(struct origins *origins, struct value value, gimple user);
int errno_of(const struct origin *origin, bool returned);
struct test test_of_value(tree value, bool nonzero);
struct test test_of_edge(edge taken);
struct comparison comparison_of_edge(edge taken);
bool is_ordering(enum tree_code code);
gimple call_behind(tree value);
bool may_be_callee_errno(const struct test *test);
const char *callee_name(gimple stmt);
struct origins results_of(tree function, tree slot);
void keep_constants(struct origins *origins, bool nonzero);
bool has_body(tree function);
bool is_helper(tree function);
tree result_type(tree function);
bool can_hold_errno(tree type);
bool is_signed_word(tree type);

/* edges.c */
struct edges {
	edge	*items;
	int	count;
};

void find_certain_blocks(bitmap certain, const struct origins *origins);
void find_deciding_edges(struct edges *edges, bitmap certain, const struct origins *origins);
bool edge_is_certain(edge taken, bitmap certain, const struct origins *origins);
gimple last_statement(basic_block block);
bool ends_with(basic_block block, enum gimple_code code);
bool is_branch(edge taken);

/* explain.c */
tree describe_edge(struct site *site, edge taken);
tree explain_edge(struct site *site, edge taken, bitmap failing);

/* reasons.c */
edge limit_before(edge taken, int error, const char **exemptions);
edge search_before(edge taken);

/* variables.c */
void find_variables(struct site *site, edge taken);
void find_variables_of(struct site *site, tree value);
tree variable_of(tree name);
tree reference_of(gimple load);

/* secrets.c */
bool must_stay_hidden(tree value, tree type, const char *name);
bool takes_secrets(const char *function);
bool may_be_address(tree type, const char *name);
bool has_typedef(tree type, const char *part);

/* settings.c */
void find_settings(struct site *site, tree value, bool is_limit);

/* decisions.c */

/**
 * struct marking - how to mark the edges of some origins
 * @role: of their sites
 * @failing: the blocks from which the function is certain to fail; can be NULL
 * @failures: the origins that make it so
 * @only_failing: an edge that is not among those decides nothing
 */
struct marking {
	enum error_site_role	role;
	bitmap			failing;
	const struct origins	*failures;
	bool			only_failing;
};

void mark_origins(const struct origins *origins, const struct marking *marking);
void mark_errnos(void);

/* predicates.c */
void note_callee(struct site *site, const struct test *test, int depth);
void want_public_predicate(tree function);
void mark_predicates(void);

/* lookups.c */
void mark_lookups(void);

/* fields.c */
tree pointed_to(tree pointer);
tree error_field_of(tree reference);
void mark_field_load(gimple load);
void mark_field_stores(void);

/* waits.c */
void keep_if_it_waits(tree function);

/* markers.c */
struct site *site_new(tree function, enum error_site_role role);
void marker_on_edge(edge taken, struct site *site, tree operand);
void marker_in_block(basic_block block, struct site *site);
void marker_beside(gimple stmt, bool after, struct site *site, tree operand);
void markers_commit(void);
unsigned int markers_finish_function(void);
unsigned int markers_note_places(void);
void markers_write_table(void *event, void *data);
tree asm_word(const char *text);
bool is_marker(gimple stmt);
bool machine_tests_memory(void);
int saved_register(unsigned int number);

/* places.c */
tree input_for(const struct variable *variable);
void cheapen_inputs(gasm *marker, const struct site *site);
void find_places(struct site *site, rtx marker);

/* table.c */
#define SITE_LABEL	".Lerror_site_"

void write_site(const struct site *site, int label);
void write_void_function(const char *name);

/* verbose.c */
void tell_of_site(const struct site *site);
void tell_of_loss(const struct site *site, const char *reason);

#endif /* ERROR_SITES_PLUGIN_H */
