// SPDX-License-Identifier: GPL-2.0
/*
 * A record's arguments and result as text, in strace's notation.
 *
 * The bytes in a record are the traced program's. They reach the text only
 * through put_escaped(), or as numbers.
 */
#include <linux/ctype.h>
#include <linux/errname.h>
#include <linux/fcntl.h>
#include <linux/in.h>
#include <linux/in6.h>
#include <linux/netlink.h>
#include <linux/socket.h>
#include <linux/un.h>
#include <asm/unaligned.h>

#include "../tracefs/escape.h"
#include "syscall.h"

/* The room that a string leaves for each later argument: a number, or a list of flags. */
#define ROOM_FOR_NUMBER	24
#define ROOM_FOR_MORE	300

/* What can follow the place where a string is cut: the rest of an escape, a quote and dots. */
#define ROOM_FOR_CUT	7

/**
 * struct decoder - one argument being printed
 * @s: where to
 * @end: strings are cut so as not to go past this length of @s
 * @data: the rest of the record's items
 * @size: their size
 * @arg: which argument
 */
struct decoder {
	struct trace_seq	*s;
	unsigned int		end;
	const u8		*data;
	unsigned int		size;
	unsigned int		arg;
};

/* The argument's next item, or NULL. */
static const struct syscall_item *take(struct decoder *d)
{
	const struct syscall_item *item;

	while (d->size >= sizeof(*item)) {
		item = (const void *)d->data;
		if (item->size > d->size - sizeof(*item))
			break;

		d->data += sizeof(*item) + item->size;
		d->size -= sizeof(*item) + item->size;
		if (item->arg == d->arg)
			return item;
	}
	return NULL;
}

static u64 number_in(const struct syscall_item *item)
{
	return item && item->size == sizeof(u64) ? get_unaligned((const u64 *)item->bytes) : 0;
}

static bool is_full(struct decoder *d)
{
	return trace_seq_used(d->s) >= d->end;
}

/* Returns how many bytes had room. @quote is the one that would end the text. */
static size_t put_escaped(struct decoder *d, const u8 *bytes, size_t size, char quote)
{
	return trace_seq_escaped(d->s, bytes, size, quote, d->end);
}

static void put_quoted(struct decoder *d, const u8 *bytes, size_t size, bool cut)
{
	trace_seq_putc(d->s, '"');
	cut |= put_escaped(d, bytes, size, '"') < size;
	trace_seq_puts(d->s, cut ? "\"..." : "\"");
}

static void put_hex(struct trace_seq *s, u64 value)
{
	trace_seq_printf(s, value ? "%#llx" : "%llu", value);
}

static void put_pointer(struct trace_seq *s, u64 address)
{
	if (address)
		put_hex(s, address);
	else
		trace_seq_puts(s, "NULL");
}

static void put_string(struct decoder *d, const struct syscall_item *item)
{
	if (item->flags & ITEM_ADDRESS)
		put_pointer(d->s, number_in(item));
	else
		put_quoted(d, item->bytes, item->size, item->flags & ITEM_CUT);
}

/* Returns whether anything was printed. Bits that have no name come last, in hex. */
static bool put_names(struct trace_seq *s, enum syscall_arg kind, u64 value)
{
	const struct syscall_symbol *symbol;
	const char *bar = "";
	u64 named = 0;

	for (symbol = syscall_symbols(kind); symbol->name; symbol++) {
		if ((value & symbol->mask) == symbol->value && !(named & symbol->mask)) {
			trace_seq_printf(s, "%s%s", bar, symbol->name);
			named |= symbol->mask;
			bar = "|";
		}
	}
	if (value & ~named)
		trace_seq_printf(s, "%s%#llx", bar, value & ~named);

	return value || named;
}

static void put_symbolic(struct trace_seq *s, enum syscall_arg kind, u64 value)
{
	if (!put_names(s, kind, value))
		trace_seq_putc(s, '0');
}

static void put_signal(struct trace_seq *s, const char *prefix, int signal)
{
	const char *name = syscall_signal_name(signal);

	if (name)
		trace_seq_printf(s, "%s%s", prefix, name);
	else if (signal == SIGRTMIN)
		trace_seq_printf(s, "%sRTMIN", prefix);
	else if (signal > SIGRTMIN && signal <= SIGRTMAX)
		trace_seq_printf(s, "%sRT_%d", prefix, signal - SIGRTMIN);
	else
		trace_seq_printf(s, "%d", signal);
}

/* A set that has most signals is shown by those that it lacks. */
static void put_sigset(struct trace_seq *s, u64 set)
{
	if (hweight64(set) > 32) {
		trace_seq_putc(s, '~');
		set = ~set;
	}

	trace_seq_putc(s, '[');
	while (set) {
		put_signal(s, "", __ffs64(set) + 1);
		set &= set - 1;
		if (set)
			trace_seq_putc(s, ' ');
	}
	trace_seq_putc(s, ']');
}

static void put_mode(struct trace_seq *s, umode_t mode)
{
	trace_seq_printf(s, "0%02o", mode);
}

static void put_node_mode(struct trace_seq *s, umode_t mode)
{
	static const char * const types[(S_IFMT >> 12) + 1] = {
		[S_IFIFO >> 12] = "S_IFIFO|", [S_IFCHR >> 12] = "S_IFCHR|",
		[S_IFDIR >> 12] = "S_IFDIR|", [S_IFBLK >> 12] = "S_IFBLK|",
		[S_IFREG >> 12] = "S_IFREG|", [S_IFLNK >> 12] = "S_IFLNK|",
		[S_IFSOCK >> 12] = "S_IFSOCK|",
	};
	const char *type = types[mode >> 12];

	trace_seq_puts(s, type ?: "");
	put_mode(s, type ? mode & ~S_IFMT : mode);
}

static void put_fd_path(struct decoder *d)
{
	const struct syscall_item *item = take(d);
	bool cut;

	if (!item)
		return;

	trace_seq_putc(d->s, '<');
	cut = put_escaped(d, item->bytes, item->size, '>') < item->size || item->flags & ITEM_CUT;
	trace_seq_puts(d->s, cut ? "...>" : ">");
}

static void put_sockaddr(struct decoder *d, const struct syscall_item *item)
{
	union {
		struct sockaddr_storage	any;
		struct sockaddr_un	un;
		struct sockaddr_in	in;
		struct sockaddr_in6	in6;
		struct sockaddr_nl	nl;
	} addr = { };
	size_t size = min_t(size_t, item->size, sizeof(addr));
	size_t rest = size - sizeof(sa_family_t);
	const u8 *bytes = (const u8 *)&addr + sizeof(sa_family_t);
	struct trace_seq *s = d->s;

	if ((item->flags & ITEM_ADDRESS) || size < sizeof(sa_family_t)) {
		put_string(d, item);
		return;
	}

	memcpy(&addr, item->bytes, size);
	trace_seq_puts(s, "{sa_family=");
	put_symbolic(s, ARG_FAMILY, addr.any.ss_family);

	if (addr.any.ss_family == AF_INET && size >= offsetofend(struct sockaddr_in, sin_addr)) {
		trace_seq_printf(s, ", sin_port=htons(%u), sin_addr=inet_addr(\"%pI4\")",
				 ntohs(addr.in.sin_port), &addr.in.sin_addr);
	} else if (addr.any.ss_family == AF_INET6 &&
		   size >= offsetofend(struct sockaddr_in6, sin6_addr)) {
		trace_seq_printf(s, ", sin6_port=htons(%u), sin6_addr=\"%pI6c\"",
				 ntohs(addr.in6.sin6_port), &addr.in6.sin6_addr);
	} else if (addr.any.ss_family == AF_NETLINK && size >= sizeof(addr.nl)) {
		trace_seq_printf(s, ", nl_pid=%u, nl_groups=%#x", addr.nl.nl_pid,
				 addr.nl.nl_groups);
	} else if (addr.any.ss_family == AF_UNIX && rest) {
		/* An abstract name begins with a zero, and is as long as the address says. */
		trace_seq_puts(s, bytes[0] ? ", sun_path=" : ", sun_path=@");
		if (bytes[0])
			put_quoted(d, bytes, strnlen(bytes, rest), false);
		else
			put_quoted(d, bytes + 1, rest - 1, false);
	} else if (rest) {
		trace_seq_puts(s, ", sa_data=");
		put_quoted(d, bytes, rest, item->flags & ITEM_CUT);
	}
	trace_seq_putc(s, '}');
}

/* An argv or, if @iovec, an iovec; @item is the number that begins it. */
static void put_list(struct decoder *d, const struct syscall_item *item, bool iovec)
{
	const struct syscall_item *length = NULL;
	bool more = item->flags & ITEM_MORE;
	const char *comma = "";

	trace_seq_putc(d->s, '[');
	while ((!iovec || (length = take(d))) && (item = take(d))) {
		more = is_full(d);
		if (more)
			break;

		trace_seq_printf(d->s, "%s%s", comma, iovec ? "{iov_base=" : "");
		put_string(d, item);
		if (iovec)
			trace_seq_printf(d->s, ", iov_len=%llu}", number_in(length));
		more = item->flags & ITEM_MORE;
		comma = ", ";
	}
	trace_seq_printf(d->s, "%s%s]", more ? comma : "", more ? "..." : "");
}

static void put_msghdr(struct decoder *d, const struct syscall_item *item)
{
	trace_seq_puts(d->s, "{msg_name=");
	put_sockaddr(d, item);

	item = take(d);
	if (item) {
		trace_seq_puts(d->s, ", msg_iov=");
		put_list(d, item, true);
	}
	trace_seq_puts(d->s, item ? "}" : ", ...}");
}

static void put_sigaction(struct decoder *d, u64 handler)
{
	u64 flags = number_in(take(d));

	trace_seq_puts(d->s, "{sa_handler=");
	if (handler == (unsigned long)SIG_DFL || handler == (unsigned long)SIG_IGN)
		trace_seq_puts(d->s, handler == (unsigned long)SIG_DFL ? "SIG_DFL" : "SIG_IGN");
	else
		put_hex(d->s, handler);

	trace_seq_puts(d->s, ", sa_mask=");
	put_sigset(d->s, number_in(take(d)));
	trace_seq_puts(d->s, ", sa_flags=");
	put_symbolic(d->s, ARG_SA_FLAGS, (u32)flags);
	trace_seq_putc(d->s, '}');
}

static void put_open_how(struct decoder *d, u64 flags)
{
	trace_seq_puts(d->s, "{flags=");
	put_symbolic(d->s, ARG_OPEN_FLAGS, flags);
	trace_seq_printf(d->s, ", mode=0%02llo, resolve=", number_in(take(d)));
	put_hex(d->s, number_in(take(d)));
	trace_seq_putc(d->s, '}');
}

static void put_clone_args(struct decoder *d, u64 flags)
{
	const struct syscall_item *item, *last = NULL;

	while ((item = take(d)))
		last = item;

	trace_seq_puts(d->s, "{flags=");
	put_symbolic(d->s, ARG_CLONE3_FLAGS, flags);
	trace_seq_puts(d->s, ", exit_signal=");
	if (number_in(last) > INT_MAX)
		put_hex(d->s, number_in(last));
	else
		put_signal(d->s, "SIG", number_in(last));
	trace_seq_puts(d->s, ", ...}");
}

/* clone() has the child's exit signal in its flags. */
static void put_clone_flags(struct trace_seq *s, u32 flags)
{
	bool named = put_names(s, ARG_CLONE3_FLAGS, flags & ~CSIGNAL);

	if (named && (flags & CSIGNAL))
		trace_seq_putc(s, '|');
	if (!named || (flags & CSIGNAL))
		put_signal(s, "SIG", flags & CSIGNAL);
}

static void put_copied(struct decoder *d, enum syscall_arg kind, unsigned long address)
{
	const struct syscall_item *item = take(d);

	if (!item)
		put_pointer(d->s, address);
	else if (kind == ARG_ARGV || kind == ARG_IOVEC)
		put_list(d, item, kind == ARG_IOVEC);
	else if (kind == ARG_OPTION_VALUE && item->size == sizeof(int) && !item->flags)
		trace_seq_printf(d->s, "[%d]", get_unaligned((const int *)item->bytes));
	else if (kind == ARG_SOCKADDR)
		put_sockaddr(d, item);
	else if (kind == ARG_MSGHDR)
		put_msghdr(d, item);
	else if (kind == ARG_SIGSET)
		put_sigset(d->s, number_in(item));
	else if (kind == ARG_SIGACTION)
		put_sigaction(d, number_in(item));
	else if (kind == ARG_OPEN_HOW)
		put_open_how(d, number_in(item));
	else if (kind == ARG_CLONE_ARGS)
		put_clone_args(d, number_in(item));
	else
		put_string(d, item);
}

static s64 join(const struct syscall_abi *abi, const unsigned long *reg, bool low_first)
{
	if (!abi->short_regs)
		return reg[0];
	return low_first ? reg[0] | (u64)reg[1] << 32 : reg[1] | (u64)reg[0] << 32;
}

/* The kernel looks at the high half of these too, and it can be why a call fails. */
static bool is_long(enum syscall_arg kind)
{
	return kind == ARG_PROT || kind == ARG_MREMAP_FLAGS || kind == ARG_CLONE3_FLAGS;
}

/* Some arguments mean what an earlier one, @regs[0] or @reg[-1], says. */
static void put_arg(struct decoder *d, const struct syscall_abi *abi, enum syscall_arg kind,
		    const unsigned long *regs, const unsigned long *reg)
{
	struct trace_seq *s = d->s;

	if ((kind == ARG_SOCK_OPTION && (int)reg[-1] != SOL_SOCKET) ||
	    (kind == ARG_IP_PROTOCOL && (int)regs[0] != AF_INET && (int)regs[0] != AF_INET6))
		kind = ARG_INT;

	switch (kind) {
	case ARG_INT:
		trace_seq_printf(s, "%d", (int)*reg);
		break;
	case ARG_UINT:
		trace_seq_printf(s, "%u", (unsigned int)*reg);
		break;
	case ARG_LONG:
		trace_seq_printf(s, "%ld", abi->short_regs ? (long)(int)*reg : (long)*reg);
		break;
	case ARG_SIZE:
		trace_seq_printf(s, "%lu", *reg);
		break;
	case ARG_HEX:
		put_hex(s, *reg);
		break;
	case ARG_PTR:
		put_pointer(s, *reg);
		break;
	case ARG_MODE:
	case ARG_CREATE_MODE:
		put_mode(s, *reg);
		break;
	case ARG_NODE_MODE:
		put_node_mode(s, *reg);
		break;
	case ARG_SIGNAL:
		put_signal(s, "SIG", *reg);
		break;
	case ARG_CLONE_FLAGS:
		put_clone_flags(s, *reg);
		break;
	case ARG_S64:
	case ARG_LOW_HIGH:
		trace_seq_printf(s, "%lld", join(abi, reg, kind == ARG_LOW_HIGH ||
						 !IS_ENABLED(CONFIG_CPU_BIG_ENDIAN)));
		break;
	case ARG_FIRST_SYMBOLIC ... ARG_LAST_SYMBOLIC:
		put_symbolic(s, kind, is_long(kind) ? *reg : (u32)*reg);
		break;
	case ARG_FD:
	case ARG_DIRFD:
		if (kind == ARG_DIRFD && (int)*reg == AT_FDCWD)
			trace_seq_puts(s, "AT_FDCWD");
		else
			trace_seq_printf(s, "%d", (int)*reg);
		put_fd_path(d);
		break;
	default:
		put_copied(d, kind, *reg);
	}
}

static unsigned int room_for(enum syscall_arg kind)
{
	if (kind < ARG_FIRST_SYMBOLIC && kind != ARG_CLONE_FLAGS)
		return ROOM_FOR_NUMBER;
	return ROOM_FOR_MORE;
}

/* Whether @record has all of an argument that is copied in one piece. */
static bool has_copy(const struct syscall_enter_entry *record, enum syscall_arg kind,
		     unsigned int arg)
{
	struct decoder d = { .arg = arg, .data = record->data, .size = record->size };
	const struct syscall_item *item = take(&d);

	return item && !(item->flags & ITEM_ADDRESS) && kind != ARG_ARGV && kind != ARG_IOVEC &&
	       kind != ARG_MSGHDR;
}

/* open()'s mode means nothing unless its flags create a file. */
static bool is_shown(const struct syscall *call, const unsigned long *regs, unsigned int arg)
{
	if (arg >= SYSCALL_NR_ARGS || call->args[arg] == ARG_END)
		return false;

	return call->args[arg] != ARG_CREATE_MODE ||
	       regs[call->regs[arg] - 1] & (O_CREAT | __O_TMPFILE);
}

/**
 * syscall_decode_arg - append the text of one argument, with no comma
 * @s: where to
 * @record: the call's registers, and what syscall_capture() copied
 * @arg: which argument, from 0
 * @end: strings are cut so as not to pass this length of @s
 *
 * Numbers, names and the punctuation of a structure are never cut, so they can pass @end.
 *
 * Context: Any.
 * Return: false, with nothing appended, if @arg is past the last one that is shown.
 */
bool syscall_decode_arg(struct trace_seq *s, const struct syscall_enter_entry *record,
			unsigned int arg, unsigned int end)
{
	const struct syscall *call = &syscall_table[syscall_index(record->abi, record->nr)];
	struct decoder d = {
		.s = s, .arg = arg, .data = record->data, .size = record->size,
		.end = end > ROOM_FOR_CUT ? end - ROOM_FOR_CUT : 0,
	};

	if (!is_shown(call, record->args, arg))
		return false;

	put_arg(&d, &syscall_abis[record->abi], call->args[arg], record->args,
		&record->args[call->regs[arg]]);
	return true;
}

/*
 * "(...)", cut to leave the text no longer than @end. If @record is a repeat,
 * @first can be the entry that it repeats, whose copies are of the call's start.
 */
void syscall_decode_args(struct trace_seq *s, const struct syscall_enter_entry *record,
			 const struct syscall_enter_entry *first, unsigned int end)
{
	const struct syscall *call = &syscall_table[syscall_index(record->abi, record->nr)];
	unsigned int i, count = strnlen(call->args, SYSCALL_NR_ARGS);

	for (i = 0; i < count; i++)
		end -= room_for(call->args[i]);

	trace_seq_putc(s, '(');
	for (i = 0; i < count; i++) {
		const unsigned long *reg = &record->args[call->regs[i]];
		const struct syscall_enter_entry *from =
			first && has_copy(first, call->args[i], i) ? first : record;
		struct decoder d = { .s = s, .arg = i, .data = from->data, .size = from->size };

		end += room_for(call->args[i]);
		d.end = end;

		if (!is_shown(call, record->args, i))
			break;
		if (i)
			trace_seq_puts(s, ", ");
		put_arg(&d, &syscall_abis[record->abi], call->args[i], record->args, reg);
	}
	trace_seq_putc(s, ')');
}

/* Print what follows the "= ", cut to leave the text no longer than @end. */
void syscall_decode_result(struct trace_seq *s, const struct syscall_exit_entry *record,
			   unsigned int end)
{
	const struct syscall *call = &syscall_table[syscall_index(record->abi, record->nr)];
	struct decoder d = {
		.s = s, .arg = SYSCALL_ITEM_RESULT, .data = record->data, .size = record->size,
		.end = end,
	};
	const char *name = IS_ERR_VALUE(record->ret) ? errname(-record->ret) : NULL;

	if (record->flags & SYSCALL_REC_NO_RESULT)
		trace_seq_putc(s, '?');
	else if (name)
		trace_seq_printf(s, "%ld %s", record->ret, name);
	else if (IS_ERR_VALUE(record->ret) ||
		 !(call->flags & (CALL_GIVES_ADDRESS | CALL_GIVES_MODE)))
		trace_seq_printf(s, "%ld", record->ret);
	else if (call->flags & CALL_GIVES_MODE)
		put_mode(s, record->ret);
	else
		put_hex(s, syscall_abis[record->abi].short_regs ? (u32)record->ret :
								  (unsigned long)record->ret);
	put_fd_path(&d);
}

/* The call site that syscall-origin found, or 0. */
unsigned long syscall_decode_origin(const struct syscall_exit_entry *record)
{
	struct decoder d = {
		.arg = SYSCALL_ITEM_ORIGIN, .data = record->data, .size = record->size,
	};

	return number_in(take(&d));
}
