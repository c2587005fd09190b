/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tables that the error sites plugin leaves in each object.
 *
 * The plugin includes this file too, so it includes nothing and uses plain types.
 */
#ifndef _LINUX_ERROR_SITE_TABLE_H
#define _LINUX_ERROR_SITE_TABLE_H

/* An array of struct error_marker */
#define ERROR_MARKER_SECTION	"__error_markers"
/* Sites, functions and file names. It has no relocations, so it can be copied. */
#define ERROR_SITE_SECTION	"__error_sites"
/* In an arm64 module, which may be too far away for a BL: branches to the trampoline. */
#define ERROR_VENEER_SECTION	"__error_site_veneers"
#define ERROR_INIT_VENEER_SECTION ".init.error_site_veneers"

/* The longest of a site's strings */
#define ERROR_SITE_MAX_TEXT	200

/**
 * struct error_marker - one NOP. Inlining makes several for one site.
 * @code: from this member to the NOP
 * @site: from this member to the &struct error_site
 *
 * An entry whose @site is 0 is no marker. It says that the function at @code returns nothing.
 * Nor is one whose @site is odd. Without %ERROR_MARKER_IS_GLOBAL that leads to a
 * &struct error_site_setting, and @code leads to the global variable that it is in.
 */
struct error_marker {
	int	code;
	int	site;
};

#define ERROR_MARKER_IS_GLOBAL	1

/**
 * enum error_site_role - what is certain once a site is passed
 * @ERROR_SITE_ERRNO: its errno is returned, stored or passed on
 * @ERROR_SITE_FALSE: its function returns false, 0 or NULL
 * @ERROR_SITE_TRUE: its function returns true
 * @ERROR_SITE_COMPUTED: its function returns whether the operand is other than 0
 * @ERROR_SITE_STORE: the error field that the operand points to has been written
 * @ERROR_SITE_LOAD: that field is about to be read, and its value passed on
 */
enum error_site_role {
	ERROR_SITE_ERRNO,
	ERROR_SITE_FALSE,
	ERROR_SITE_TRUE,
	ERROR_SITE_COMPUTED,
	ERROR_SITE_STORE,
	ERROR_SITE_LOAD,
};

/* The same numbers as enum failure_outcome */
enum error_site_outcome {
	ERROR_OUTCOME_TRUE,
	ERROR_OUTCOME_FALSE,
	ERROR_OUTCOME_NONE,
	ERROR_OUTCOME_LOOP_END,
};

/* The operand is the value that the text tests, which may be an errno from a callee. */
#define ERROR_SITE_TESTS_VALUE	0x001
/* The operand, or the field, has 64 bits. Otherwise the upper half is undefined. */
#define ERROR_SITE_WIDE		0x002
/* A computed result is true if the operand is 0. */
#define ERROR_SITE_INVERTED	0x004
/* The callee has returned true, or false. */
#define ERROR_SITE_CALLEE_TRUE	0x008
#define ERROR_SITE_CALLEE_FALSE	0x010
/* The text only passes on what a callee decided, so the callee's site says more. */
#define ERROR_SITE_RELAY	0x020
/* Another site, which has no marker, follows after the details and explains this one. */
#define ERROR_SITE_HAS_INNER	0x040
/* It counts only if no other site has decided its errno. */
#define ERROR_SITE_WEAK		0x080
/* It counts only if the operand is its errno. */
#define ERROR_SITE_IF_EQUAL	0x100
/* The field holds an errno without its sign, as sk_err does. */
#define ERROR_SITE_POSITIVE	0x200
/* It is reached only after a callee has failed with the same errno, which it lets stand. */
#define ERROR_SITE_CONFIRMS	0x400
/* A struct error_site_details follows the strings, at the next multiple of 4. */
#define ERROR_SITE_HAS_DETAILS	0x800
/* It has no errno of its own. The operand is the errno, and it counts only if that is one. */
#define ERROR_SITE_ANY_ERRNO	0x1000

/**
 * struct error_site - a place in the source where something is decided
 * @function: from this member to the &struct error_site_function
 * @line: 0 if it does not fit
 * @error: positive, for %ERROR_SITE_ERRNO
 * @flags: ERROR_SITE_*
 * @role: an enum error_site_role
 * @outcome: an enum error_site_outcome
 * @text_size: of the first of @strings, with its zero
 * @given_size: of the second
 * @callee_size: of the third
 * @strings: the text, the operands that were given, and the callee, as in
 *	&struct failure_check
 */
struct error_site {
	int		function;
	unsigned short	line;
	unsigned short	error;
	unsigned short	flags;
	unsigned char	role;
	unsigned char	outcome;
	unsigned char	text_size;
	unsigned char	given_size;
	unsigned char	callee_size;
	char		strings[];
};

/* The most values of a site that are not constants of its text, and the most settings */
#define ERROR_SITE_MAX_VARIABLES	3
#define ERROR_SITE_MAX_SETTINGS		4

/**
 * enum error_value_place - where a value is when its marker is passed
 * @ERROR_PLACE_NOWHERE: it has been given up; no table has such a value
 * @ERROR_PLACE_REGISTER: in the low bytes of a register
 * @ERROR_PLACE_MEMORY: at an offset from where a register points
 * @ERROR_PLACE_CONSTANT: the offset is the value
 */
enum error_value_place {
	ERROR_PLACE_NOWHERE,
	ERROR_PLACE_REGISTER,
	ERROR_PLACE_MEMORY,
	ERROR_PLACE_CONSTANT,
};

/**
 * enum error_value_form - how a value is shown
 * @ERROR_FORM_NUMBER: in decimal; its names are those of an enum's values
 * @ERROR_FORM_BITS: in hexadecimal; its names are those of bits
 * @ERROR_FORM_OCTAL: as a file's mode
 */
enum error_value_form {
	ERROR_FORM_NUMBER,
	ERROR_FORM_BITS,
	ERROR_FORM_OCTAL,
};

#define ERROR_VALUE_SIGNED		0x1
/* Neither its type nor its name says that it is not an address. */
#define ERROR_VALUE_MAY_BE_ADDRESS	0x2

/**
 * struct error_site_value - a variable, a field, a call's result or a constant that a site names
 * @offset: see @place
 * @names: from this member to a list of names, or 0. After each name's zero comes a byte with
 *	its number. An empty name ends the list.
 * @name_start: where the value's own name is in the site's strings
 * @name_length: of that, which has no zero
 * @place: an enum error_value_place
 * @reg: the register's number in DWARF
 * @size: in bytes
 * @form: an enum error_value_form
 * @flags: ERROR_VALUE_*
 */
struct error_site_value {
	int		offset;
	int		names;
	unsigned short	name_start;
	unsigned char	name_length;
	unsigned char	place;
	unsigned char	reg;
	unsigned char	size;
	unsigned char	form;
	unsigned char	flags;
};

/**
 * enum error_setting_owner - what a setting is a part of
 * @ERROR_OWNER_GLOBAL: a global variable; see &struct error_marker
 * @ERROR_OWNER_NET: a struct net
 * @ERROR_OWNER_IPC: a struct ipc_namespace
 * @ERROR_OWNER_IPV4_ALL: the struct ipv4_devconf for all devices
 * @ERROR_OWNER_IPV4_DEVICE: any other
 * @ERROR_OWNER_IPV6_ALL: the struct ipv6_devconf for all devices
 * @ERROR_OWNER_IPV6_DEVICE: any other
 */
enum error_setting_owner {
	ERROR_OWNER_GLOBAL,
	ERROR_OWNER_NET,
	ERROR_OWNER_IPC,
	ERROR_OWNER_IPV4_ALL,
	ERROR_OWNER_IPV4_DEVICE,
	ERROR_OWNER_IPV6_ALL,
	ERROR_OWNER_IPV6_DEVICE,
};

/* The site tests whether something is above or below it. */
#define ERROR_SETTING_IS_LIMIT	0x1
/* It is one of several that the value may have been taken from, and counts only if it is equal. */
#define ERROR_SETTING_IF_EQUAL	0x2

#define ERROR_NO_VARIABLE	0xff

/**
 * struct error_site_setting - a number in memory that a site depends on, which may be a sysctl
 * @offset: in its owner
 * @owner: an enum error_setting_owner
 * @size: in bytes
 * @value: which of the site's values is a copy of it, or %ERROR_NO_VARIABLE
 * @flags: ERROR_SETTING_*
 */
struct error_site_setting {
	int		offset;
	unsigned char	owner;
	unsigned char	size;
	unsigned char	value;
	unsigned char	flags;
};

/**
 * struct error_site_details - a site's comment, values and settings
 * @comment: from this member to what the source says of the site, or 0
 * @nr_values: one more than %ERROR_SITE_MAX_VARIABLES only if the last is a constant
 * @nr_settings: how many of &struct error_site_setting follow @values
 * @values: in the order in which they are shown
 */
struct error_site_details {
	int			comment;
	unsigned short		nr_values;
	unsigned short		nr_settings;
	struct error_site_value	values[];
};

/**
 * struct error_site_function - the function that a site was written in
 * @file: from this member to the file's name
 * @file_size: of that, with its zero
 * @name_size: the same for @name
 * @name: as in the source
 */
struct error_site_function {
	int		file;
	unsigned char	file_size;
	unsigned char	name_size;
	char		name[];
};

#endif /* _LINUX_ERROR_SITE_TABLE_H */
