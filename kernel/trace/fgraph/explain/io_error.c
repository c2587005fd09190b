// SPDX-License-Identifier: GPL-2.0
/*
 * The device and the sectors of an I/O error.
 *
 * A bio fails in an interrupt or a worker, and the call that returns the error may come much
 * later, as an fsync() does. The two are joined by the file: a small table has the last failed
 * bio of each, and is asked about the descriptor that the call was made on.
 */
#include <linux/blkdev.h>
#include <linux/fdtable.h>
#include <linux/pagemap.h>

#include "../bridge/graph.h"
#include "../decode/calls.h"
#include "explain.h"

#define TABLE_BITS	6

/* An inode's address alone could be that of a file which has gone. */
struct file_id {
	const struct address_space	*mapping;
	unsigned long			inode;
	dev_t				dev;
	u32				generation;
};

struct io_error {
	struct file_id	file;
	u64		time;
	sector_t	start, end;
	enum req_op	op;
	int		error;
	char		disk[DISK_NAME_LEN + 4];
};

static struct io_error table[1 << TABLE_BITS];
static DEFINE_RAW_SPINLOCK(table_lock);

static void identify(struct file_id *id, const struct address_space *mapping)
{
	id->mapping = mapping;
	id->inode = mapping->host->i_ino;
	id->dev = mapping->host->i_sb->s_dev;
	id->generation = mapping->host->i_generation;
}

static struct io_error *slot_of(const struct file_id *id)
{
	return &table[hash_ptr(id->mapping, TABLE_BITS)];
}

/* The block layer's table is an error site, and this use of it is the origin of no failure. */
static int errno_of(const struct bio *bio)
{
	unsigned int guard = tracer_hide_calls();
	bool paused = error_trail_pause();
	int error = blk_status_to_errno(bio->bi_status);

	error_trail_resume(paused);
	tracer_show_calls(guard);
	return error;
}

/*
 * By now the bio's iterator may have moved by any amount, but its end is where it was. A clone's
 * vectors are another bio's, and do not give its size. Returns false for one.
 */
static bool read_bio(struct io_error *io, struct bio *bio)
{
	struct block_device *bdev = bio->bi_bdev;
	unsigned int bytes = 0;

	if (!bdev || bio_flagged(bio, BIO_CLONED))
		return false;

	for (unsigned int i = 0; i < bio->bi_vcnt; i++)
		bytes += bio->bi_io_vec[i].bv_len;

	io->end = bio_end_sector(bio);
	io->start = io->end - (bytes >> SECTOR_SHIFT);
	io->op = bio_op(bio);
	io->error = errno_of(bio);
	snprintf(io->disk, sizeof(io->disk), "%pg",
		 bio_flagged(bio, BIO_REMAPPED) ? bdev_whole(bdev) : bdev);
	return io->start <= io->end;
}

static const char *verb_of(const struct io_error *io)
{
	return io->op == REQ_OP_READ ? "read" : "write";
}

/* The page cache does its I/O on folios that are locked or under writeback. */
static struct address_space *cached_file_of(struct bio *bio)
{
	struct folio *folio;

	if (bio_flagged(bio, BIO_CLONED) || !bio->bi_vcnt)
		return NULL;

	folio = page_folio(bio->bi_io_vec[0].bv_page);
	if (bio_op(bio) == REQ_OP_READ ? !folio_test_locked(folio) || folio_test_uptodate(folio) :
					 !folio_test_writeback(folio))
		return NULL;
	return folio_mapping(folio);
}

/**
 * failure_bio_failed - a bio has ended with an error
 * @bio: the bio, which still has its pages
 * @mapping: the file, for direct I/O; or NULL, if it is that of the pages
 *
 * Context: Any but NMI.
 */
void failure_bio_failed(struct bio *bio, struct address_space *mapping)
{
	unsigned long flags;
	struct io_error io;

	if (bio->bi_status == BLK_STS_AGAIN)
		return;

	mapping = mapping ?: cached_file_of(bio);
	if (!mapping || !mapping->host || !read_bio(&io, bio) || io.start == io.end)
		return;

	identify(&io.file, mapping);
	io.time = get_jiffies_64();
	raw_spin_lock_irqsave(&table_lock, flags);
	*slot_of(&io.file) = io;
	raw_spin_unlock_irqrestore(&table_lock, flags);
}

/**
 * failure_own_bio_failed - a bio that the current task has waited for has ended with an error
 * @bio: the bio
 */
void failure_own_bio_failed(struct bio *bio)
{
	struct io_error io;

	if (bio->bi_status == BLK_STS_AGAIN || !read_bio(&io, bio))
		return;

	if (io.start == io.end)
		failure_note(io.error, "device",
			     "%s failed a request without data, such as a flush", io.disk);
	else
		failure_note(io.error, "device", "%s failed to %s sectors %llu to %llu", io.disk,
			     verb_of(&io), io.start, io.end - 1);
}

static bool identify_descriptor(struct file_id *id, unsigned int fd)
{
	struct files_struct *files = current->files;
	struct file *file;

	spin_lock(&files->file_lock);
	file = files_lookup_fd_locked(files, fd);
	if (file && file->f_mapping && file->f_mapping->host)
		identify(id, file->f_mapping);
	spin_unlock(&files->file_lock);
	return id->mapping;
}

static void explain_io_error(const struct failure *failure, const struct error_cause *cause)
{
	struct file_id id = { };
	struct io_error io;

	/* The bio that the call has waited for itself says more than any earlier one. */
	if (failure_is_noted(failure->error, "device", ""))
		return;

	if (!failure->args || syscall_table[failure->call.index].args[0] != ARG_FD ||
	    !identify_descriptor(&id, failure->args[0]))
		return;

	raw_spin_lock_irq(&table_lock);
	io = *slot_of(&id);
	raw_spin_unlock_irq(&table_lock);

	/* The page cache makes EIO of most errors. */
	if (memcmp(&io.file, &id, sizeof(id)) ||
	    (failure->error != -EIO && failure->error != io.error))
		return;

	failure_note(failure->error, "device",
		     "%s failed to %s sectors %llu to %llu, of this file, %llu s before", io.disk,
		     verb_of(&io), io.start, io.end - 1, div_u64(get_jiffies_64() - io.time, HZ));
}

DEFINE_EXPLAINER(explain_io_error, EIO, ENODATA, EILSEQ, ENOLINK, EREMOTEIO, EBADE);
