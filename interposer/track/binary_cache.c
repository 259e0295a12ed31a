#include "interposer/track/binary_cache.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/base/files.h"
#include "common/format/file.h"

/* A file is the link record, then the hash of that. */

static char *path_for(const void *binary, size_t size)
{
    struct wide_hash hash = hash_bytes_wide(binary, size);
    char name[64];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 ".sources", hash.high, hash.low);
    return cache_path(name);
}

void binary_cache_store(const struct program *program, const void *binary, size_t size)
{
    char *path = path_for(binary, size);
    struct bytes file = {0};
    uint64_t checksum = hash_bytes(program->linked.data, program->linked.size);
    bytes_append(&file, program->linked.data, program->linked.size);
    bytes_append(&file, &checksum, sizeof checksum);
    if (path)
        file_replace(path, file.data, file.size);
    bytes_finish(&file);
    free(path);
}

bool binary_cache_load(const void *binary, size_t size, struct bytes *record)
{
    char *path = path_for(binary, size);
    uint64_t checksum;
    bool known = path && file_read(path, record) && record->size > sizeof checksum;
    if (known) {
        record->size -= sizeof checksum;
        memcpy(&checksum, record->data + record->size, sizeof checksum);
        known = checksum == hash_bytes(record->data, record->size);
    }
    if (!known)
        bytes_finish(record);
    free(path);
    return known;
}
