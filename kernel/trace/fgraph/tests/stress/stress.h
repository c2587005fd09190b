/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A module that checks the graph core's promises. Its parameters are the
 * commands, and the counts that they leave.
 *
 *   probe.c     calls that know who has seen them
 *   checker.c   users that check each return against its entry; "users", "gated"
 *   churn.c     many calls, while users come and go; "churn"
 *   nmi_x86.c   NMIs that make calls; "nmi"
 *   step_x86.c  an interrupt at each instruction of a call; "step"
 */
#ifndef _FGRAPH_TESTS_STRESS_STRESS_H
#define _FGRAPH_TESTS_STRESS_STRESS_H

#include <linux/fgraph.h>
#include <linux/fgraph_gate.h>
#include <linux/moduleparam.h>

#define NR_PROBE_FUNCS	4
#define ALL_FUNCS	GENMASK(NR_PROBE_FUNCS - 1, 0)

/* Bits of a shape that one level of a tree uses up */
#define SHAPE_BITS	4

/* The name of a probe function, with a digit after it */
#define PROBE_PREFIX	"fgraph_stress_probe"

/**
 * struct probe - one call, which gets its address and returns it
 * @caller: the probe that made it, or NULL
 * @body: if not NULL, what the call does
 * @shape: for @body
 * @func: which function was called
 * @nested: it may have interrupted other probes
 * @checked: a checker has seen it return
 * @offered: the checkers that have seen it begin
 * @pending: those that have accepted it, and have not seen it return
 * @epoch: by checker, the registration that accepted it
 * @depth: by checker, as it was on entry
 */
struct probe {
	struct probe	*caller;
	void		(*body)(struct probe *probe);
	u32		shape;
	u8		func;
	bool		nested;
	bool		checked;
	u16		offered;
	u16		pending;
	u32		epoch[FGRAPH_MAX_USERS];
	u8		depth[FGRAPH_MAX_USERS];
};

enum stress_count {
	STRESS_CALLS,		/* made */
	STRESS_CHECKED,		/* of those, seen to return by a checker */
	STRESS_IN_IRQ,		/* of those, in hard or soft interrupts */
	STRESS_IN_NMI,		/* and in NMIs */
	STRESS_CHANGES,		/* checkers that came or went */
	STRESS_STEPS,		/* instructions that were interrupted */
	STRESS_GATED,		/* calls that the gate kept from a checker */
	STRESS_FAULTS,
	STRESS_NR_COUNTS
};

/* probe.c */
void stress_count(enum stress_count what);
unsigned long stress_total(enum stress_count what);
void probe_call(struct probe *caller, bool nested, void (*body)(struct probe *probe), u32 shape);
void probe_tree(struct probe *probe);
void probe_interrupt(void);
bool probe_is_at(struct probe *probe, unsigned long site);
int stress_command(const char *text, int (*command)(unsigned int n));

#define stress_check(good, what)				\
do {								\
	if (WARN_ONCE(!(good), "fgraph_stress: " what))		\
		stress_count(STRESS_FAULTS);			\
} while (0)

/* checker.c */
int checker_start(unsigned int n, unsigned int funcs, unsigned int roots);
void checker_stop(unsigned int n);
void checkers_stop(void);
bool checker_is_on(unsigned int n);
unsigned int checkers_generation(void);
void checkers_audit(struct probe *probe, unsigned int generation);

/* nmi_x86.c */
#if defined(CONFIG_X86_LOCAL_APIC) && defined(CONFIG_HAVE_ACPI_APEI_NMI)
void stress_nmi_stop(void);
#else
static inline void stress_nmi_stop(void) { }
#endif

/* A parameter that hands the number written to it to @fn. The kernel runs one at a time. */
#define STRESS_COMMAND(name, fn)						\
static int name##_set(const char *text, const struct kernel_param *kp)		\
{										\
	return stress_command(text, fn);					\
}										\
										\
static const struct kernel_param_ops name##_ops = { .set = name##_set };	\
module_param_cb(name, &name##_ops, NULL, 0200)

#endif /* _FGRAPH_TESTS_STRESS_STRESS_H */
