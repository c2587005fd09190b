// SPDX-License-Identifier: GPL-2.0
/*
 * The kselftests' stand-in for a live patch. While it is loaded, a callback with
 * saved registers sends redirect_test_old() to redirect_test_new(). Reading the
 * parameter "result" calls the old one.
 */
#include <linux/ftrace.h>
#include <linux/module.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>

#define ARGUMENT	1000

static bool regs_were_right;

static noinline long redirect_test_old(long n)
{
	return n + 1;
}

static noinline long redirect_test_new(long n)
{
	return n + 2;
}

static void notrace redirect(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *op,
			     struct ftrace_regs *fregs)
{
	struct pt_regs *regs = ftrace_get_regs(fregs);
	unsigned long sp;

	if (!regs)
		return;

	/* The function's stack begins above everything of the trampoline's. */
	sp = kernel_stack_pointer(regs);
	regs_were_right = regs_get_kernel_argument(regs, 0) == ARGUMENT &&
			  instruction_pointer(regs) == ip + MCOUNT_INSN_SIZE &&
			  sp >= (unsigned long)(regs + 1) && object_is_on_stack((void *)sp);

	instruction_pointer_set(regs, (unsigned long)redirect_test_new);
}

static struct ftrace_ops redirect_ops = {
	.func	= redirect,
	.flags	= FTRACE_OPS_FL_SAVE_REGS | FTRACE_OPS_FL_IPMODIFY,
};

static int get_result(char *buffer, const struct kernel_param *kp)
{
	long (*old)(long n) = redirect_test_old;
	long result;

	OPTIMIZER_HIDE_VAR(old);
	regs_were_right = false;
	result = old(ARGUMENT);

	return sysfs_emit(buffer, "%ld, registers %s\n", result,
			  regs_were_right ? "right" : "wrong");
}

static const struct kernel_param_ops result_ops = { .get = get_result };
module_param_cb(result, &result_ops, NULL, 0400);

static int __init redirect_init(void)
{
	char name[] = "redirect_test_old";
	int ret = ftrace_set_filter(&redirect_ops, name, strlen(name), 1);

	ret = ret ?: register_ftrace_function(&redirect_ops);
	if (ret)
		ftrace_free_filter(&redirect_ops);
	return ret;
}

static void __exit redirect_exit(void)
{
	unregister_ftrace_function(&redirect_ops);
	ftrace_free_filter(&redirect_ops);
}

module_init(redirect_init);
module_exit(redirect_exit);

MODULE_DESCRIPTION("Redirects a function through ftrace, for the ftrace kselftests");
MODULE_LICENSE("GPL");
