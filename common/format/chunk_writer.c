#include "common/format/chunk_writer.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>
#include <fcntl.h>

#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/format/filter.h"
#include "common/guest/descriptor.h"

enum {
    QUEUE_LIMIT = 64 << 20,
    COMPRESSION_LEVEL = 1,
    CHAIN_LENGTH = 64, /* every 64th frames chunk is compressed by itself, so that a reader can start there */
    SALVAGE_PATIENCE_MS = 2000,
    FILTER_FROM = 128 << 10,
    FILTER_SAMPLE = 8 << 10,
};

struct job {
    struct job *next;
    enum chunk_type type;
    struct bytes payload;
};

struct chunk_writer {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job *first, **last;
    size_t queued_bytes;
    bool is_halted; /* set by a salvage; cleared when the next chunk shows that the process survived */
    atomic_int error;

    pthread_mutex_t file_lock; /* locked before `lock`, and held while a job is written and dequeued */
    struct descriptor file;
    uint32_t chunks;
    off_t size;
    bool has_salvage; /* salvaged chunks follow the first `size` bytes of the file */
    bool is_shared;   /* the file has other contents too, as a redirected standard output can */

    /* Only the writer's thread uses these. */
    uint32_t frame_chunks;
    ZSTD_CCtx *zstd;
    struct bytes packed, filtered, previous_frames;
};

static void put(struct chunk_writer *writer, const void *data, size_t size)
{
    if (!writer->error && size && !descriptor_append(&writer->file, data, size))
        writer->error = errno;
}

/* Compresses the data into `packed`. Returns false if that does not make it smaller. */
static bool pack(struct chunk_writer *writer, const void *data, size_t size, size_t prefix_size)
{
    ZSTD_CCtx_reset(writer->zstd, ZSTD_reset_session_only);
    ZSTD_CCtx_refPrefix(writer->zstd, writer->previous_frames.data, prefix_size);
    writer->packed.size = 0;
    size_t packed_size = ZSTD_compress2(writer->zstd, bytes_reserve(&writer->packed, size), size, data, size);
    writer->packed.size = ZSTD_isError(packed_size) ? size : packed_size;
    return !ZSTD_isError(packed_size);
}

static bool filter_helps(struct chunk_writer *writer, const struct job *job)
{
    uint8_t sample[FILTER_SAMPLE];
    if (job->type != CHUNK_BLOB || job->payload.size < FILTER_FROM)
        return false;
    memcpy(sample, job->payload.data + job->payload.size / 8 * 4, sizeof sample);
    pack(writer, sample, sizeof sample, 0);
    size_t unfiltered_size = writer->packed.size;
    filter_apply(sample, sizeof sample);
    return pack(writer, sample, sizeof sample, 0) && writer->packed.size < unfiltered_size / 8 * 7;
}

/* Returns the coding that it chose. Unless that is CODING_PLAIN, the result is in `packed`. */
static enum chunk_coding compress(struct chunk_writer *writer, const struct job *job)
{
    const struct bytes *payload = &job->payload;
    if (filter_helps(writer, job)) {
        writer->filtered.size = 0;
        bytes_append(&writer->filtered, payload->data, payload->size);
        filter_apply(writer->filtered.data, payload->size);
        return pack(writer, writer->filtered.data, payload->size, 0) ? CODING_ZSTD_FILTERED : CODING_PLAIN;
    }
    /* A frame is much like the one before it, so that one makes a good dictionary. */
    bool chained = job->type == CHUNK_FRAMES && writer->frame_chunks++ % CHAIN_LENGTH != 0;
    if (!pack(writer, payload->data, payload->size, chained ? writer->previous_frames.size : 0))
        return CODING_PLAIN;
    return chained ? CODING_ZSTD_CHAINED : CODING_ZSTD;
}

/* Returns the number of bytes written. */
static size_t put_chunk(struct chunk_writer *writer, struct chunk_header header, const struct bytes *stored)
{
    static const uint8_t zeros[CHUNK_ALIGNMENT];
    header.stored_size = stored->size;
    header.payload_checksum = hash_bytes(stored->data, stored->size);
    header.checksum = hash_bytes(&header, offsetof(struct chunk_header, checksum));
    put(writer, &header, sizeof header);
    put(writer, stored->data, stored->size);
    put(writer, zeros, chunk_padding(stored->size));
    return sizeof header + stored->size + chunk_padding(stored->size);
}

/* Removes salvaged chunks from the end of the file. Returns false for a pipe, a device or a shared file. */
static bool drop_salvage(struct chunk_writer *writer)
{
    return !writer->is_shared && descriptor_truncate(&writer->file, writer->size);
}

static void lock_file_unless_halted(struct chunk_writer *writer)
{
    for (bool was_halted = true; was_halted;) {
        pthread_mutex_lock(&writer->file_lock);
        pthread_mutex_lock(&writer->lock);
        if ((was_halted = writer->is_halted))
            pthread_mutex_unlock(&writer->file_lock);
        while (writer->is_halted)
            pthread_cond_wait(&writer->changed, &writer->lock);
        pthread_mutex_unlock(&writer->lock);
    }
}

static void write_first_job(struct chunk_writer *writer, struct job *job)
{
    struct chunk_header header = {.type = job->type, .coding = compress(writer, job), .size = job->payload.size};
    lock_file_unless_halted(writer);
    if (writer->has_salvage && !drop_salvage(writer))
        writer->error = errno;
    writer->has_salvage = false;
    header.index = writer->chunks++;
    writer->size += (off_t)put_chunk(writer, header, header.coding == CODING_PLAIN ? &job->payload : &writer->packed);

    pthread_mutex_lock(&writer->lock);
    writer->first = job->next;
    if (!writer->first)
        writer->last = &writer->first;
    writer->queued_bytes -= job->payload.size;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    pthread_mutex_unlock(&writer->file_lock);
}

static void *write_chunks(void *argument)
{
    struct chunk_writer *writer = argument;
    /* With this policy, waking the writer does not preempt the thread that draws. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    for (bool ended = false; !ended;) {
        pthread_mutex_lock(&writer->lock);
        while (!writer->first)
            pthread_cond_wait(&writer->changed, &writer->lock);
        struct job *job = writer->first;
        pthread_mutex_unlock(&writer->lock);

        write_first_job(writer, job);
        ended = job->type == CHUNK_END;
        bytes_finish(job->type == CHUNK_FRAMES ? &writer->previous_frames : &job->payload);
        if (job->type == CHUNK_FRAMES)
            writer->previous_frames = job->payload;
        free(job);
    }
    return NULL;
}

static void put_plain(struct chunk_writer *writer, enum chunk_type type, const struct bytes *payload, uint32_t *index)
{
    if (payload->size)
        put_chunk(writer, (struct chunk_header){.type = type, .index = (*index)++, .size = payload->size}, payload);
}

void chunk_writer_salvage(struct chunk_writer *writer, const struct typed_payload *more, size_t count)
{
    if (!mutex_lock_within(&writer->file_lock, SALVAGE_PATIENCE_MS))
        return;
    if (mutex_lock_within(&writer->lock, SALVAGE_PATIENCE_MS)) {
        uint32_t index = writer->chunks;
        writer->is_halted = writer->has_salvage = drop_salvage(writer);
        for (const struct job *job = writer->first; writer->has_salvage && job; job = job->next)
            put_plain(writer, job->type, &job->payload, &index);
        for (size_t i = 0; writer->has_salvage && i < count; i++)
            put_plain(writer, more[i].type, &more[i].payload, &index);
        /* Wake any thread that is waiting for room in the queue, since only adding a chunk ends the halt. */
        pthread_cond_broadcast(&writer->changed);
        pthread_mutex_unlock(&writer->lock);
    }
    pthread_mutex_unlock(&writer->file_lock);
}

static int destroy(struct chunk_writer *writer)
{
    int error = writer->error;
    if (!descriptor_close(&writer->file) && !error)
        error = errno;
    ZSTD_freeCCtx(writer->zstd);
    bytes_finish(&writer->packed);
    bytes_finish(&writer->filtered);
    bytes_finish(&writer->previous_frames);
    free(writer);
    return error;
}

struct chunk_writer *chunk_writer_create(int fd)
{
    struct chunk_writer *writer = NEW(struct chunk_writer);
    writer->is_shared = (fcntl(fd, F_GETFL) & O_APPEND) || lseek(fd, 0, SEEK_CUR) > 0;
    if (descriptor_adopt(&writer->file, fd))
        descriptor_note_path(&writer->file);
    else
        writer->error = errno;
    writer->last = &writer->first;
    writer->size = sizeof(struct file_header);
    pthread_mutex_init(&writer->lock, NULL);
    pthread_mutex_init(&writer->file_lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    writer->zstd = ZSTD_createCCtx();

    struct file_header header = {.magic = FILE_MAGIC, .version = FILE_VERSION};
    header.checksum = (uint32_t)hash_bytes(&header, offsetof(struct file_header, checksum));
    put(writer, &header, sizeof header);
    if (!writer->error && writer->zstd) {
        ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
        if (thread_start(&writer->thread, "glspy-writer", write_chunks, writer))
            return writer;
    }
    int error = destroy(writer);
    errno = error ? error : ENOMEM;
    return NULL;
}

void chunk_writer_add(struct chunk_writer *writer, enum chunk_type type, struct bytes *payload)
{
    struct job *job = NEW(struct job);
    job->type = type;
    job->payload = *payload;
    *payload = (struct bytes){0};

    pthread_mutex_lock(&writer->lock);
    writer->is_halted = false;
    while (writer->queued_bytes > QUEUE_LIMIT) {
        pthread_cond_broadcast(&writer->changed);
        pthread_cond_wait(&writer->changed, &writer->lock);
        writer->is_halted = false;
    }
    *writer->last = job;
    writer->last = &job->next;
    writer->queued_bytes += job->payload.size;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

int chunk_writer_error(struct chunk_writer *writer)
{
    return writer->error;
}

int chunk_writer_close(struct chunk_writer *writer)
{
    chunk_writer_add(writer, CHUNK_END, &(struct bytes){0});
    pthread_join(writer->thread, NULL);
    return destroy(writer);
}

void chunk_writer_abandon(struct chunk_writer *writer)
{
    descriptor_close(&writer->file);
}

void chunk_writer_note_rename(struct chunk_writer *writer)
{
    pthread_mutex_lock(&writer->file_lock);
    descriptor_note_path(&writer->file);
    pthread_mutex_unlock(&writer->file_lock);
}
