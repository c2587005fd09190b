/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tracing in the running kernel.
 */
#ifndef FGRAPH_LIVE_H
#define FGRAPH_LIVE_H

#include <sys/types.h>

#include "../failure/history.h"

/**
 * struct instance - a tracefs instance of ours, which is removed when the program ends
 * @tracefs: libtracefs's handle for it
 * @remove_on_close: that file
 * @free_buffer: that file. While it is open nobody can remove the instance, and
 *	closing it stops the tracing, even if we are killed.
 * @pipe: its trace_pipe, or -1. Even if not read, it shows when any CPU has a record.
 * @cpus: its readers, by CPU; NULL where there is no such CPU
 * @nr_cpus: entries in @cpus
 */
struct instance {
	struct tracefs_instance	*tracefs;
	int			remove_on_close;
	int			free_buffer;
	int			pipe;
	struct tracefs_cpu	**cpus;
	unsigned int		nr_cpus;
};

/* instance.c. A NULL @instance is the top level. */
void kernel_check(void);
bool kernel_has_graph_half(void);
void kernel_require_graph_half(const char *what);
void kernel_require(const char *file);
struct instance *instance_create(const char *purpose);
void instance_remove(void);
bool instance_has(struct instance *instance, const char *file);
bool instance_try(struct instance *instance, const char *file, const char *text);
void instance_set(struct instance *instance, const char *file, const char *text);
void instance_set_tracer(struct instance *instance, const char *tracer);
void instance_show_buffers(struct instance *instance, const char *size);
void instance_record_arguments(struct instance *instance, bool on);
char *instance_read(struct instance *instance, const char *file);
void instance_open_cpus(struct instance *instance);
bool got_page(int size, unsigned int cpu);
void instance_open_pipe(struct instance *instance);
void instance_add_stats(struct instance *instance, struct trace *trace, struct strings *texts);
void trace_init_live(struct trace *trace);

/* modules.c */
void trace_load_symbols(struct trace *trace);
void modules_collect(void);
void modules_update(void);

/* One moment, in nanoseconds: by the trace's clock, and since the epoch */
struct now {
	u64	time;
	u64	date;
};

/* reader.c */
void reader_start(struct instance *instance, struct trace *trace);
struct now reader_now(struct instance *instance);

/* lines.c */
bool instance_read_lines(struct instance *instance, void (*take)(char *line));

/* netlink.c */
void netlink_messages_enable(struct instance *instance, struct trace *trace);
char *netlink_message_read(const struct record *record);

/* cgroup.c. Those that return a path leave it to the caller to free. */
char *cgroup_tidy_path(const char *path);
void cgroup_need_mount(void);
char *cgroup_of_path(const char *argument);
char *cgroup_of_past_path(const char *argument);

/* systemd.c */
void unit_add_cgroups(const char *name, struct strings *cgroups);
void unit_add_to_query(const char *name, struct history_query *query);
void units_of_command(char **command, struct strings *ids, struct strings *cgroups);

/* history.c */
void history_check(void);
char *history_read(const char *file, size_t *size);
bool history_write(const char *file, const char *text);
struct history_status history_status(void);

/* pids.c */
int pids_self(void);
void pids_open(struct instance *instance);
void pids_close(void);
struct task_pids pids_of(int host);
int pids_local(int host);
void pids_add_all(struct trace *trace);

/* For target_option(), beside 'p' and 'a' */
enum { OPTION_CGROUP = 0x1000, OPTION_UNIT };

/* target.c */
void target_option(int option, const char *argument);
void target_divert_output(void);
void target_prepare(char **command);
void target_named(const struct strings **processes, const struct strings **paths);
void target_add_started_units(char **command, struct strings *ids);
void target_fill_query(struct history_query *query);
bool target_is_chosen(void);
bool target_has_processes(void);
bool target_names_process(int local);
bool target_is_command(void);
pid_t target_command_pid(void);
bool target_is_machine(void);
void target_catch_signals(void);
void target_release_signals(void);
void target_follow(struct instance *instance);
void target_start(void);
bool target_wait(unsigned int milliseconds);
bool target_wait_for(int fd, unsigned int milliseconds);
bool target_has_ended(void);
bool target_never_ran(void);
void target_survivors(struct instance *instance, struct strings *tasks);
int target_finish(void);

/* btf.c */
void btf_forget_module(const char *module);
void describe_from_btf(struct trace *trace, struct function *function);

/* source.c */
void source_open(const char *vmlinux, struct trace *trace);
void source_find(struct function *function, int error, struct strings *lines);

#endif /* FGRAPH_LIVE_H */
