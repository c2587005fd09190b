/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs between the versions of Linux that the code in kernel/trace/fgraph/ is
 * built in. No other file of that code tests the version.
 *
 * Where the newer kernel has a name for something, the older one gets that name.
 */
#ifndef _LINUX_FGRAPH_COMPAT_H
#define _LINUX_FGRAPH_COMPAT_H

#include <linux/version.h>

#define FGRAPH_LINUX_SINCE(major, minor) \
	(LINUX_VERSION_CODE >= KERNEL_VERSION(major, minor, 0))

#if !FGRAPH_LINUX_SINCE(6, 12)

#ifndef __ASSEMBLY__
#include <asm/unaligned.h>
#endif

#define arch_ftrace_regs(fregs)			(fregs)
#define callthunks_translate_call_dest(dest)	(dest)
#define fd_file(fd)				((fd).file)
#define ftrace_regs_get_argument(fregs, n)	regs_get_kernel_argument(&(fregs)->regs, n)
#define task_is_runnable(task)			((task)->on_rq)

/* Whether scripts can already depend on the text of funcgraph-retval */
#define FGRAPH_BASE_HAS_RETVAL			0

/* Whether they can run function_graph in an instance, under the top level's settings */
#define FGRAPH_BASE_SHARES_SETTINGS		0

/* The parameters of a callback of kallsyms_on_each_symbol() */
#define KALLSYMS_PARAMS(data, name, address) \
	void *data, const char *name, struct module *mod, unsigned long address

#define module_text_base(mod)			((unsigned long)(mod)->core_layout.base)
#define module_text_size(mod)			((mod)->core_layout.text_size)
#define module_init_text_base(mod)		((unsigned long)(mod)->init_layout.base)
#define module_init_text_size(mod)		((mod)->init_layout.text_size)

/* How far the kernel has moved since an instance's records were written */
#define trace_text_delta(tr)			0L

#define ring_buffer_commit_event(buffer, event)	ring_buffer_unlock_commit(buffer, event)

/* Inside ring_buffer.c */
#define rb_max_data_size(buffer)		BUF_MAX_DATA_SIZE
#define rb_page_capacity(page)			BUF_PAGE_SIZE
#define rb_time_try_read(time, value)		rb_time_read(time, value)

#define ARM64_COMPAT_SYSCALLS			__NR_compat_syscalls

#define d_has_children(dentry)			(!list_empty(&(dentry)->d_subdirs))
#define bdev_inode(bdev)			((bdev)->bd_inode)

/* Whether a system call takes its first argument from the result's register */
#define SYSCALL_ARG0_IN_RESULT			(!IS_ENABLED(CONFIG_X86))

/* The threads that the kernel runs inside a process, and that make no system calls */
#define PF_ANY_WORKER				PF_IO_WORKER

/* Whether file locks have a header of their own, and a member that they share with leases */
#define FGRAPH_BASE_HAS_FILELOCK_H		0
#define FILE_LOCK_MEMBER(name)			fl_##name
#define file_lease				file_lock

/* The chain of a rule that nft_do_chain() is running, given the one that it thinks it is in */
#define nft_chain_of_rule(rule, running)	(running)

#else /* 6.12 and later */

#ifndef __ASSEMBLY__
#include <linux/hex.h>
#include <linux/unaligned.h>
#ifdef CONFIG_ARM64
#include <asm/unistd_compat_32.h>
#endif
#endif

#define FGRAPH_BASE_HAS_RETVAL			1
#define FGRAPH_BASE_SHARES_SETTINGS		1

/* Every architecture has it. */
#define HAVE_FUNCTION_GRAPH_RET_ADDR_PTR

#define KALLSYMS_PARAMS(data, name, address)	void *data, const char *name, unsigned long address

#define module_text_base(mod)			((unsigned long)(mod)->mem[MOD_TEXT].base)
#define module_text_size(mod)			((mod)->mem[MOD_TEXT].size)
#define module_init_text_base(mod)		((unsigned long)(mod)->mem[MOD_INIT_TEXT].base)
#define module_init_text_size(mod)		((mod)->mem[MOD_INIT_TEXT].size)

/* An instance's buffer can last through a reboot. */
#define trace_text_delta(tr)			((tr)->text_delta)

#define ring_buffer_commit_event(buffer, event)	ring_buffer_unlock_commit(buffer)

#define rb_max_data_size(buffer)		((buffer)->max_data_size)
#define rb_time_try_read(time, value)		(rb_time_read(time, value), true)

#define PF_ANY_WORKER				(PF_IO_WORKER | PF_USER_WORKER)

#define FGRAPH_BASE_HAS_FILELOCK_H		1
#define FILE_LOCK_MEMBER(name)			c.flc_##name

/* @running is stale after a return from another chain, but the last rule names its chain. */
#define nft_chain_of_rule(rule, running) ({				\
	const struct nft_rule_dp *__rule = (rule);			\
									\
	while (!__rule->is_last)					\
		__rule = nft_rule_next(__rule);				\
	container_of(__rule, struct nft_rule_dp_last, end)->chain;	\
})

#define d_has_children(dentry)			(!hlist_empty(&(dentry)->d_children))
#define bdev_inode(bdev)			((bdev)->bd_mapping->host)

#define ARM64_COMPAT_SYSCALLS			__NR_compat32_syscalls
#define SYSCALL_ARG0_IN_RESULT			(!IS_ENABLED(CONFIG_X86) && \
						 !IS_ENABLED(CONFIG_RISCV))

#endif

/* The filesystem on a block device, or NULL. Only RCU keeps it. */
#if !FGRAPH_LINUX_SINCE(6, 12)
#define bdev_super_rcu(bdev)			READ_ONCE((bdev)->bd_super)
#elif !FGRAPH_LINUX_SINCE(7, 3)
#define bdev_super_rcu(bdev) ({					\
	struct block_device *__bdev = (bdev);			\
	struct super_block *__sb = NULL;			\
								\
	if (mutex_trylock(&__bdev->bd_holder_lock)) {		\
		if (__bdev->bd_holder_ops == &fs_holder_ops)	\
			__sb = __bdev->bd_holder;		\
		mutex_unlock(&__bdev->bd_holder_lock);		\
	}							\
	__sb;							\
})
#elif !defined(__ASSEMBLY__)
struct block_device;
struct super_block *bdev_super_rcu(struct block_device *bdev);
#endif

/* __udp4_lib_lookup() and __udp6_lib_lookup(), given the arguments that all versions have */
#if !FGRAPH_LINUX_SINCE(6, 12)
#define udp_lookup_with(lookup, net, ...)	lookup(net, __VA_ARGS__, &udp_table, NULL)
#elif !FGRAPH_LINUX_SINCE(7, 1)
#define udp_lookup_with(lookup, net, ...) \
	({ typeof(net) __net = (net); lookup(__net, __VA_ARGS__, __net->ipv4.udp_table, NULL); })
#else
#define udp_lookup_with(lookup, net, ...)	lookup(net, __VA_ARGS__, NULL)
#endif

/* For x86's PER_CPU_VAR() */
#if FGRAPH_LINUX_SINCE(6, 12) && !FGRAPH_LINUX_SINCE(6, 15)
#define X86_CURRENT_TASK			(pcpu_hot + X86_current_task)
#define X86_PREEMPT_COUNT			(pcpu_hot + X86_preempt_count)
#else
#define X86_CURRENT_TASK			current_task
#define X86_PREEMPT_COUNT			__preempt_count
#endif

#if FGRAPH_LINUX_SINCE(6, 13)
#define IO_URING_COMPLETE_PARAMS(req) \
	void *data, struct io_ring_ctx *ctx, void *req, struct io_uring_cqe *cqe
#define io_request_task(req)			((req)->tctx->task)
#else
#define IO_URING_COMPLETE_PARAMS(req) \
	void *data, void *ctx, void *req, u64 user_data, int res, unsigned int flags, u64 a, u64 b
#define io_request_task(req)			((req)->task)
#define hrtimer_setup(timer, callback, clock, mode) ({			\
	struct hrtimer *__timer = (timer);				\
									\
	hrtimer_init(__timer, clock, mode);				\
	__timer->function = (callback);					\
})
#endif

/* A security module's text for the current task */
#if FGRAPH_LINUX_SINCE(6, 14)
#define security_current_secctx(to) ({					\
	struct lsm_prop __prop;						\
									\
	security_current_getlsmprop_subj(&__prop);			\
	security_lsmprop_to_secctx(&__prop, to, LSM_ID_UNDEF);		\
})
#define security_release_context(text)		security_release_secctx(text)
#elif !defined(__ASSEMBLY__)
#define lsm_context				fgraph_lsm_context
struct lsm_context {
	char		*context;
	unsigned int	len;
};

#define security_current_secctx(to) ({					\
	struct lsm_context *__to = (to);				\
	u32 __id;							\
									\
	security_current_getsecid_subj(&__id);				\
	security_secid_to_secctx(__id, &__to->context, &__to->len);	\
})
#define security_release_context(text) ({				\
	struct lsm_context *__text = (text);				\
									\
	security_release_secctx(__text->context, __text->len);		\
})
#endif

#if FGRAPH_LINUX_SINCE(6, 16)
#define PROCESS_EXIT_PARAMS(data, task)		void *data, struct task_struct *task, bool is_last
/* A tracepoint without an event, under the name that it is given */
#define DECLARE_BARE_TRACE(name, proto, args) \
	DECLARE_TRACE_EVENT(name, PARAMS(proto), PARAMS(args))
/* Whether recording is off on this CPU, because of tracing_cpumask or a dump */
#define trace_cpu_disabled(tr) \
	(!tracer_tracing_is_on_cpu(tr, raw_smp_processor_id()))
#else
#define PROCESS_EXIT_PARAMS(data, task)		void *data, struct task_struct *task
#define smp_text_poke_batch_add			text_poke_queue
#define smp_text_poke_batch_finish		text_poke_finish
#define DECLARE_BARE_TRACE(name, proto, args)	DECLARE_TRACE(name, PARAMS(proto), PARAMS(args))
#define trace_cpu_disabled(tr) \
	raw_cpu_read((tr)->array_buffer.data->disabled.counter)
#endif

#if FGRAPH_LINUX_SINCE(6, 17)
/* The mutex that a sleeping task waits for, where the kernel keeps that itself; or NULL */
#define task_blocked_on_mutex(task)		READ_ONCE((task)->blocked_on)
#else
#define task_blocked_on_mutex(task)		NULL
#define FOLIO_MAPPING_FLAGS			PAGE_MAPPING_FLAGS
#endif

#if FGRAPH_LINUX_SINCE(6, 18)
#define NEW_TASK_FLAGS				u64
#define tcp_lookup_with(lookup, net, ...)	lookup(net, __VA_ARGS__)
#define for_each_mount_of(mount, sb) \
	for (mount = (sb)->s_mounts; mount; mount = mount->mnt_next_for_sb)
#else
#define NEW_TASK_FLAGS				unsigned long
#define tcp_lookup_with(lookup, net, ...) ({				\
	typeof(net) __net = (net);					\
									\
	lookup(__net, __net->ipv4.tcp_death_row.hashinfo, __VA_ARGS__);	\
})
#define for_each_mount_of(mount, sb) \
	list_for_each_entry(mount, &(sb)->s_mounts, mnt_instance)
#define mm_flags_test(flag, mm)			test_bit(flag, &(mm)->flags)
#endif

#if !FGRAPH_LINUX_SINCE(6, 19)
#define inode_state_read_once(inode)		READ_ONCE((inode)->i_state)
#define cgroup1_freezing			cgroup_freezing
#endif

/* The system call events have a file of the older name, with a lower limit. */
#if FGRAPH_LINUX_SINCE(6, 19)
#define SYSCALL_BUF_SIZE_FILE			"failure_user_buf_size"
#else
#define SYSCALL_BUF_SIZE_FILE			"syscall_user_buf_size"
#endif

/*
 * The first declaration of a tracepoint's probe that needs preemption off, unless the tracepoint is
 * under a spinlock or in an interrupt. Older tracepoints turn it off themselves.
 */
#if FGRAPH_LINUX_SINCE(7, 0)
#define probe_guard()				guard(preempt_notrace)()
#else
#define probe_guard()				enum { __probe_guard }
#endif

#if FGRAPH_LINUX_SINCE(7, 1)
#define DENTRY_ALIAS				d_alias
#define drop_reason_is_of_qdisc(reason) \
	((reason) >> SKB_DROP_REASON_SUBSYS_SHIFT == SKB_DROP_REASON_SUBSYS_QDISC)
#define TIMER_EXPIRY_PARAMS(data)		void *data, struct hrtimer *timer, ktime_t now
#define RECLAIM_BEGIN_PARAMS(data) \
	void *data, gfp_t gfp, int order, struct mem_cgroup *cg
#define RECLAIM_END_PARAMS(data) \
	void *data, unsigned long pages, struct mem_cgroup *cg
#else
#define DENTRY_ALIAS				d_u.d_alias
#define drop_reason_is_of_qdisc(reason)		false
#define TIMER_EXPIRY_PARAMS(data)		void *data, struct hrtimer *timer, ktime_t *now
#define RECLAIM_BEGIN_PARAMS(data)		void *data, int order, gfp_t gfp
#define RECLAIM_END_PARAMS(data)		void *data, unsigned long pages
#endif

/* Whether a task has a syscall_dispatch with anything in it */
#if FGRAPH_LINUX_SINCE(7, 3)
#define HAS_SYSCALL_USER_DISPATCH		IS_ENABLED(CONFIG_SYSCALL_USER_DISPATCH)
#else
#define HAS_SYSCALL_USER_DISPATCH		IS_ENABLED(CONFIG_GENERIC_ENTRY)
#endif

/* Whether every update has DEFINE_WAIT_OVERRIDE_MAP(), which came late to 6.1 */
#define FGRAPH_BASE_HAS_WAIT_OVERRIDE		FGRAPH_LINUX_SINCE(6, 12)

/* Whether arm64's header for patching has the name that x86's has */
#define FGRAPH_BASE_HAS_TEXT_PATCHING_H		FGRAPH_LINUX_SINCE(6, 13)

/* Whether a FUSE daemon's end leads to its connection by way of a channel */
#define FGRAPH_BASE_HAS_FUSE_CHANNELS		FGRAPH_LINUX_SINCE(7, 2)

/* The wait queue of a lookup that is under way, where it is on the stack of whoever does it */
#if FGRAPH_LINUX_SINCE(7, 2)
#define d_lookup_queue(dentry)			NULL
#else
#define d_lookup_queue(dentry)			READ_ONCE((dentry)->d_wait)
#endif

/* Whether the interpreters that a user gives to binfmt_misc are limited */
#define FGRAPH_BASE_COUNTS_INTERPRETERS		FGRAPH_LINUX_SINCE(7, 3)

#endif /* _LINUX_FGRAPH_COMPAT_H */
