#include "common/format/chunk_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "common/format/filter.h"
#include "common/format/limits.h"

bool chunk_damaged(const struct chunk_file *file, const struct chunk_header *chunk, const char *what,
                   struct error *error)
{
    return fail(error, "%s is damaged: the chunk at byte %zu %s; copy the file again, or capture again", file->path,
                (size_t)((const uint8_t *)chunk - file->data), what);
}

static bool map_file(struct chunk_file *file, struct error *error)
{
    int fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail(error, "cannot open %s: %s; check the path", file->path, strerror(errno));
    struct stat status;
    bool usable = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    void *data = usable ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    int cause = errno;
    close(fd);
    if (!usable)
        return fail(error, "%s is empty or not a file; give a file that `glspy capture` or `profile` wrote",
                    file->path);
    if (data == MAP_FAILED)
        return fail(error, "cannot read %s: %s", file->path, strerror(cause));
    file->data = data;
    file->size = status.st_size;
    return true;
}

static bool check_header(const struct chunk_file *file, struct error *error)
{
    const struct file_header *header = (const void *)file->data;
    if (file->size < sizeof *header || memcmp(header->magic, FILE_MAGIC, sizeof header->magic) != 0)
        return fail(error, "%s is not a .glspy file; give a file that `glspy capture` or `profile` wrote", file->path);
    if (header->checksum != (uint32_t)hash_bytes(header, offsetof(struct file_header, checksum)))
        return fail(error, "%s is damaged: its header fails its checksum; copy the file again, or capture again",
                    file->path);
    if (header->version > FILE_VERSION)
        return fail(error, "%s has format version %u, and this glspy reads up to %d; use a newer glspy", file->path,
                    header->version, FILE_VERSION);
    return true;
}

/* The size limits for one chunk, and for all chunks of a type. An unknown type needs none: it is never loaded. */
static const struct size_limits {
    uint64_t each, all;
} size_limits[] = {
    [CHUNK_FACTS] = {LIMIT_CHUNK_BYTES, LIMIT_FACT_BYTES},
    [CHUNK_OBJECTS] = {LIMIT_CHUNK_BYTES, LIMIT_CALL_BYTES},
    [CHUNK_STATE] = {LIMIT_CHUNK_BYTES, LIMIT_CALL_BYTES},
    [CHUNK_FRAMES] = {LIMIT_CHUNK_BYTES, LIMIT_CALL_BYTES},
    [CHUNK_NAMES] = {LIMIT_NAME_BYTES, LIMIT_NAME_BYTES},
    [CHUNK_BLOB] = {LIMIT_BLOB_BYTES, UINT64_MAX},
    [CHUNK_PROFILE] = {LIMIT_PROFILE_CHUNK_BYTES, LIMIT_PROFILE_BYTES},
};

static bool check_limits(const struct chunk_file *file, const struct chunk_header *chunk, uint64_t *totals,
                         struct error *error)
{
    const struct size_limits *limits = chunk->type < LENGTH(size_limits) ? &size_limits[chunk->type] : NULL;
    if (!limits || !limits->each ||
        (chunk->size <= limits->each && (totals[chunk->type] += chunk->size) <= limits->all))
        return true;
    return fail(error, "%s is too large: %s of type %d may hold %" PRIu64 " MiB at most; see docs/format.md",
                file->path, chunk->size > limits->each ? "a chunk" : "all chunks", chunk->type,
                (chunk->size > limits->each ? limits->each : limits->all) >> 20);
}

static bool find_chunks(struct chunk_file *file, struct error *error)
{
    uint64_t totals[LENGTH(size_limits)] = {0};
    struct reader reader = {.data = file->data, .size = file->size, .at = sizeof(struct file_header)};
    const struct chunk_header *chunk;
    while ((chunk = reader_take(&reader, sizeof *chunk))) {
        if (chunk->checksum != hash_bytes(chunk, offsetof(struct chunk_header, checksum)))
            return chunk_damaged(file, chunk, "fails its header's checksum", error);
        if (chunk->index != file->chunks.count)
            return chunk_damaged(file, chunk, "is out of order", error);
        if (chunk->coding == CODING_PLAIN && chunk->size != chunk->stored_size)
            return chunk_damaged(file, chunk, "is not compressed, yet its two sizes differ", error);
        if (!check_limits(file, chunk, totals, error))
            return false;
        size_t padding = chunk_padding(chunk->stored_size);
        const void *zeros = reader_take(&reader, chunk->stored_size) ? reader_take(&reader, padding) : NULL;
        if (!zeros)
            break;
        if (memcmp(zeros, (uint8_t[CHUNK_ALIGNMENT]){0}, padding) != 0)
            return chunk_damaged(file, chunk, "has padding that is not zero", error);
        *array_add(&file->chunks) = chunk;
        if (chunk->type == CHUNK_END)
            return !reader_has_more(&reader) || chunk_damaged(file, chunk, "is the last, yet data follows", error);
    }
    file->cut_off = true;
    return true;
}

bool chunk_file_open(struct chunk_file *file, const char *path, struct error *error)
{
    *file = (struct chunk_file){.path = text_copy(path), .zstd = ZSTD_createDCtx()};
    return map_file(file, error) && check_header(file, error) && find_chunks(file, error);
}

void chunk_file_close(struct chunk_file *file)
{
    if (file->data)
        munmap((void *)file->data, file->size);
    ZSTD_freeDCtx(file->zstd);
    array_finish(&file->chunks);
    free(file->path);
}

bool chunk_file_has(const struct chunk_file *file, enum chunk_type type)
{
    array_for_each(chunk, &file->chunks)
        if ((*chunk)->type == type)
            return true;
    return false;
}

static bool check_payload(const struct chunk_file *file, const struct chunk_header *chunk, struct error *error)
{
    return chunk->payload_checksum == hash_bytes(chunk + 1, chunk->stored_size) ||
           chunk_damaged(file, chunk, "fails its checksum", error);
}

bool chunk_file_check(const struct chunk_file *file, struct error *error)
{
    array_for_each(chunk, &file->chunks)
        if (!check_payload(file, *chunk, error))
            return false;
    return true;
}

bool chunk_load(struct chunk_file *file, const struct chunk_header *chunk, const struct payload *previous,
                struct payload *payload, struct error *error)
{
    *payload = (struct payload){0};
    if (!check_payload(file, chunk, error))
        return false;
    if (chunk->coding == CODING_PLAIN) {
        *payload = (struct payload){.data = (const uint8_t *)(chunk + 1), .size = chunk->stored_size};
        return true;
    }
    if (chunk->coding > CODING_ZSTD_FILTERED || (chunk->coding == CODING_ZSTD_CHAINED && !previous))
        return chunk_damaged(file, chunk, "has an unknown coding", error);

    if (ZSTD_getFrameContentSize(chunk + 1, chunk->stored_size) != chunk->size)
        return chunk_damaged(file, chunk, "does not decompress", error);
    void *memory = malloc(chunk->size + 1);
    if (!memory)
        return fail(error, "%s needs %zu MiB for one chunk; free some memory", file->path, (size_t)chunk->size >> 20);
    if (chunk->coding == CODING_ZSTD_CHAINED)
        ZSTD_DCtx_refPrefix(file->zstd, previous->data, previous->size);
    if (ZSTD_decompressDCtx(file->zstd, memory, chunk->size, chunk + 1, chunk->stored_size) != chunk->size) {
        free(memory);
        return chunk_damaged(file, chunk, "does not decompress", error);
    }
    if (chunk->coding == CODING_ZSTD_FILTERED)
        filter_undo(memory, chunk->size);
    *payload = (struct payload){.data = memory, .size = chunk->size, .owned = memory};
    return true;
}

void payload_finish(struct payload *payload)
{
    free(payload->owned);
    *payload = (struct payload){0};
}
