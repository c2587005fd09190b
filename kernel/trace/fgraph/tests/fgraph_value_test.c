// SPDX-License-Identifier: GPL-2.0
/*
 * The kselftests' helper for types and error chains. Writing a number to one of
 * its parameters makes calls with known arguments and results:
 *
 *   types   a function of each return type is made to return N
 *   clone   a void function that the compiler has cloned leaves N in the register
 *   args    value_test_takes() gets N, a flag and the N-th of some strings
 *   mapped  the same, but the string is in a mapping, as a device's registers are
 *   user    a kernel string is passed as a program's, here and to strndup_user()
 *   fail    value_test_root() returns N, which value_test_origin() has made up
 *   busy    the same, but the origin spins through some interrupts first
 *   nap     the same, but the origin sleeps first
 */
#include <linux/delay.h>
#include <linux/jiffies.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/vmalloc.h>

#include "opaque_call.h"

#define WAIT_MSECS	100

enum value_test_shade { VALUE_TEST_DARK, VALUE_TEST_LIGHT };
enum value_test_wait { WAIT_NOT, WAIT_BUSY, WAIT_ASLEEP };

static long sink;

/* As RISC-V's assembler marks code. No trace may take this for the function's name. */
#if defined(CONFIG_X86) && defined(CONFIG_CC_IS_GCC)
asm(".set \"$xrv64i2p1\", value_test_int");
#endif

/* The bodies differ, or the compiler would merge them. */
#define MARKED(n) ({ WRITE_ONCE(sink, __LINE__); (n); })

static noinline bool value_test_bool(long n)
{
	return MARKED(n);
}

static noinline u8 value_test_u8(long n)
{
	return MARKED(n);
}

static noinline int value_test_int(long n)
{
	return MARKED(n);
}

static noinline unsigned int value_test_uint(long n)
{
	return MARKED(n);
}

static noinline enum value_test_shade value_test_enum(long n)
{
	return MARKED(n);
}

static noinline void *value_test_pointer(long n)
{
	return (void *)MARKED(n);
}

static noinline long value_test_step(long n)
{
	/* With KALLSYMS_ALL its symbol looks like a clone, but must not cost that its type. */
	static long value_test_bool;

	WRITE_ONCE(value_test_bool, n);
	return MARKED(n);
}

static noinline long value_test_echo(long n)
{
	return MARKED(n);
}

/* Leaves @n in the return register. */
static noinline void value_test_void(long n)
{
	CALL(value_test_int, n);
	barrier();
}

static long notrace call_each_type(long n)
{
	CALL(value_test_bool, n);
	CALL(value_test_u8, n);
	CALL(value_test_uint, n);
	CALL(value_test_enum, n);
	CALL(value_test_pointer, n);
	CALL(value_test_void, n);
	return 0;
}

/* The compiler makes a clone without the second argument. */
static noinline void value_test_cloned(long n, long unused)
{
	CALL(value_test_int, n);
	barrier();
}

static long notrace call_clone(long n)
{
	value_test_cloned(n, 0);
	barrier();
	return 0;
}

static noinline long value_test_takes(int number, bool odd, const char *text)
{
	WRITE_ONCE(sink, number + odd + (long)text);
	return number;
}

static long notrace call_with_args(long n)
{
	static const char * const texts[] = {
		"plain", "a\n\"b\"\033[0m", "0123456789abcdef0123456789abcdef",
		"0123456789abcdef0123456789abcdef!", NULL, (char *)-ENOENT, (char *)0x1230,
	};

	if (n < 0 || n >= ARRAY_SIZE(texts))
		return -ERANGE;

	CALL(value_test_takes, -n, n & 1, texts[n]);
	barrier();
	return 0;
}

static long notrace call_with_mapping(long n)
{
	char *text = vmalloc(PAGE_SIZE);

	if (!text)
		return -ENOMEM;

	strscpy(text, "mapped", PAGE_SIZE);
	CALL(value_test_takes, -n, n & 1, text);
	vfree(text);
	return 0;
}

static noinline long value_test_copies(const char *ours, const char __user *theirs)
{
	WRITE_ONCE(sink, (unsigned long)ours - (unsigned long)theirs);
	return 0;
}

static long notrace call_with_user_pointer(long n)
{
	static const char secret[] = "secret";
	const char __user *forged = (const char __force __user *)secret;
	char *copy;

	CALL(value_test_copies, secret, forged);
	copy = strndup_user(forged, sizeof(secret));
	if (!IS_ERR(copy))
		kfree(copy);
	return 0;
}

static noinline long value_test_origin(long result, enum value_test_wait wait)
{
	unsigned long end = jiffies + msecs_to_jiffies(WAIT_MSECS);
	long step;

	for (step = 11; step <= 19; step++)
		CALL(value_test_step, step);
	CALL(value_test_void, -EPERM);

	/* Not mdelay(), which can call functions that are traced. */
	while (wait == WAIT_BUSY && time_before(jiffies, end))
		cpu_relax();
	if (wait == WAIT_ASLEEP)
		msleep(WAIT_MSECS);
	return result;
}

/* A failure that is handled, the true one, an echo, and two clean-ups that mislead. */
static noinline long value_test_link(long result, enum value_test_wait wait)
{
	CALL(value_test_int, result);
	CALL(value_test_step, 1);
	result = CALL(value_test_origin, result, wait);
	CALL(value_test_void, result);
	result = CALL(value_test_echo, result);
	CALL(value_test_pointer, -ENOMEDIUM);
	barrier();
	return result;
}

static noinline long value_test_root(long result, enum value_test_wait wait)
{
	CALL(value_test_step, 2);
	result = CALL(value_test_link, result, wait);
	CALL(value_test_uint, result);
	barrier();
	return result;
}

#define FAILS(name, wait)					\
static long notrace call_to_##name(long n)			\
{								\
	CALL(value_test_root, n, wait);				\
	return 0;						\
}

FAILS(fail, WAIT_NOT)
FAILS(spin, WAIT_BUSY)
FAILS(nap, WAIT_ASLEEP)

static int notrace run_workload(const char *text, const struct kernel_param *kp)
{
	long (*workload)(long n) = kp->arg;
	long n;

	return kstrtol(text, 0, &n) ?: workload(n);
}

static const struct kernel_param_ops workload_ops = { .set = run_workload };

module_param_cb(types, &workload_ops, call_each_type, 0200);
module_param_cb(args, &workload_ops, call_with_args, 0200);
module_param_cb(clone, &workload_ops, call_clone, 0200);
module_param_cb(mapped, &workload_ops, call_with_mapping, 0200);
module_param_cb(user, &workload_ops, call_with_user_pointer, 0200);
module_param_cb(fail, &workload_ops, call_to_fail, 0200);
module_param_cb(busy, &workload_ops, call_to_spin, 0200);
module_param_cb(nap, &workload_ops, call_to_nap, 0200);

MODULE_DESCRIPTION("Known arguments, results and failures for the function graph tests");
MODULE_LICENSE("GPL");
