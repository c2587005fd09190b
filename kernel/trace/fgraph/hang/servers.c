// SPDX-License-Identifier: GPL-2.0
/*
 * Filesystems that another program serves: FUSE, whose daemon is a link, and NFS, whose server
 * is a root. Both can be modules, so only their structures are used, and none of their code.
 */
#include <linux/magic.h>
#include <linux/miscdevice.h>
#if IS_ENABLED(CONFIG_NFS_FS)
#include <linux/nfs_fs.h>
#endif
#if IS_ENABLED(CONFIG_SUNRPC)
#include <linux/sunrpc/clnt.h>
#endif

#include "hang.h"
#if IS_ENABLED(CONFIG_FUSE_FS)
#include "../../../../fs/fuse/fuse_i.h"
#if FGRAPH_BASE_HAS_FUSE_CHANNELS
#include "../../../../fs/fuse/fuse_dev_i.h"
#endif
#endif

/* Copy the string that *@place points to. Either may have been freed, and then @to is empty. */
static void __maybe_unused copy_name(char *to, size_t size, const void *place)
{
	const char *name;

	if (copy_from_kernel_nofault(&name, place, sizeof(name)) || !name ||
	    strncpy_from_kernel_nofault(to, name, size) < 0)
		to[0] = '\0';
}

#if IS_ENABLED(CONFIG_FUSE_FS)
/* A mount that fails takes the end away from its file again, so @end may have been freed. */
static struct fuse_conn *connection_of(struct fuse_dev *end)
{
	struct fuse_conn *connection;
#if FGRAPH_BASE_HAS_FUSE_CHANNELS
	struct fuse_chan *channel;

	if (get_kernel_nofault(channel, &end->chan) || channel <= FUSE_DEV_CHAN_DISCONNECTED)
		return NULL;
	return get_kernel_nofault(connection, &channel->conn) ? NULL : connection;
#else
	return get_kernel_nofault(connection, &end->fc) ? NULL : connection;
#endif
}
#endif

/* The connection that @file is the daemon's end of, as a key; or NULL. @file is kept open. */
const void *hang_fuse_served_by(struct file *file)
{
#if IS_ENABLED(CONFIG_FUSE_FS)
	struct fuse_dev *end = READ_ONCE(file->private_data);
	struct inode *inode = file_inode(file);

	if (S_ISCHR(inode->i_mode) && inode->i_rdev == MKDEV(MISC_MAJOR, FUSE_MINOR) && end)
		return connection_of(end);
#endif
	return NULL;
}

/* RCU keeps @sb, but not what its filesystem has attached to it. */
void hang_copy_server(struct hang_store *store, struct super_block *sb)
{
#if IS_ENABLED(CONFIG_FUSE_FS)
	if (sb->s_magic == FUSE_SUPER_MAGIC) {
		struct fuse_mount *mount = READ_ONCE(sb->s_fs_info);
		struct fuse_conn *connection;

		if (mount && !get_kernel_nofault(connection, &mount->fc))
			store->fuse = connection;
	}
#endif
#if IS_ENABLED(CONFIG_NFS_FS)
	if (sb->s_magic == NFS_SUPER_MAGIC) {
		struct nfs_server *server = READ_ONCE(sb->s_fs_info);
		struct nfs_client *client;

		if (server && !get_kernel_nofault(client, &server->nfs_client))
			copy_name(store->server, sizeof(store->server), &client->cl_hostname);
	}
#endif
}

static void add_daemon(struct hang_survey *survey, const void *connection)
{
	hang_add_openers(survey, TAG_FUSE_DAEMON, connection);
	survey->answer.link = "served by";
	survey->answer.unknown = "its daemon is unknown: no process here has the connection open";
}

static void set_server(struct hang_survey *survey, const char *name)
{
	hang_say_text(survey, name);
	scnprintf(survey->answer.resource, sizeof(survey->answer.resource), "server %s", name);
}

void hang_say_server(struct hang_survey *survey, const struct hang_store *store)
{
	if (store->fuse) {
		hang_say(survey, "a FUSE filesystem");
		add_daemon(survey, store->fuse);
	} else {
		hang_say(survey, "the NFS server ");
		set_server(survey, store->server);
	}
}

/* The request has a reference to its mount's connection, and its caller one to the mount. */
static void copy_fuse(struct hang_wait *wait, void *object)
{
#if IS_ENABLED(CONFIG_FUSE_FS)
	struct fuse_mount *mount = object;

	wait->store.fuse = mount->fc;
	wait->sb = mount->sb;
#endif
}

static void tell_fuse(struct hang_survey *survey, struct hang_wait *wait)
{
	hang_say_path(survey, "the FUSE filesystem at ", "a FUSE filesystem");
	add_daemon(survey, wait->store.fuse);
}

const struct hang_kind hang_fuse = { "fuse", copy_fuse, tell_fuse };

/* The waiter has a reference to the call, but one that a worker runs can drop its client. */
static void copy_rpc(struct hang_wait *wait, void *object)
{
#if IS_ENABLED(CONFIG_SUNRPC)
	struct rpc_task *call = container_of(object, struct rpc_task, tk_runstate);
	const struct rpc_procinfo *procedure = READ_ONCE(call->tk_msg.rpc_proc);
	struct rpc_xprt *transport = READ_ONCE(call->tk_xprt);
	struct rpc_clnt *client = READ_ONCE(call->tk_client);
	const struct rpc_program *program;
	unsigned long state;

	wait->is_timed = RPC_IS_SOFT(call);
	if (procedure)
		copy_name(wait->rpc.procedure, sizeof(wait->rpc.procedure), &procedure->p_name);
	if (!client || get_kernel_nofault(program, &client->cl_program))
		return;
	if (!transport && copy_from_kernel_nofault(&transport, &client->cl_xprt, sizeof(transport)))
		return;
	if (get_kernel_nofault(state, &transport->state))
		return;

	copy_name(wait->rpc.program, sizeof(wait->rpc.program), &program->name);
	copy_name(wait->store.server, sizeof(wait->store.server), &transport->servername);
	wait->rpc.is_connected = state & BIT(XPRT_CONNECTED);

	/* This pairs with the barriers of the atomic operations that drop a client's references. */
	smp_rmb();
	if (READ_ONCE(call->tk_client) != client)
		wait->store.server[0] = '\0';
#endif
}

static void tell_rpc(struct hang_survey *survey, struct hang_wait *wait)
{
	if (!wait->store.server[0])
		return;

	hang_say(survey, "an answer%s", wait->rpc.procedure[0] ? " to " : "");
	hang_say_text(survey, wait->rpc.procedure);
	hang_say(survey, " from the ");
	hang_say_text(survey, strcmp(wait->rpc.program, "nfs") ? wait->rpc.program : "NFS");
	hang_say(survey, " server ");
	set_server(survey, wait->store.server);
	if (!wait->rpc.is_connected)
		hang_say(survey, ", to which there is no connection");
}

const struct hang_kind hang_rpc = { "rpc", copy_rpc, tell_rpc };
