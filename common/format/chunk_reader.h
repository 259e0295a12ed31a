/* Maps a .glspy file and finds its chunks. Headers are checked on opening, and payloads when they are loaded. */
#pragma once

#include "common/base/array.h"
#include "common/base/bytes.h"
#include "common/base/message.h"
#include "common/format/file.h"

struct chunk_file {
    char *path;
    const uint8_t *data;
    size_t size;
    ARRAY(const struct chunk_header *) chunks;
    bool cut_off; /* the file ends early; the chunks listed are complete */
    struct ZSTD_DCtx_s *zstd;
};

/* Call chunk_file_close even if this fails. */
bool chunk_file_open(struct chunk_file *file, const char *path, struct error *error);
void chunk_file_close(struct chunk_file *file);

bool chunk_file_has(const struct chunk_file *file, enum chunk_type type);

/* A chunk's contents. `data` points into the mapped file, or at `owned` if it had to be decompressed. */
struct payload {
    const uint8_t *data;
    size_t size;
    void *owned;
};

/* `previous` is the payload of the previous chunk of this type, or NULL. */
bool chunk_load(struct chunk_file *file, const struct chunk_header *chunk, const struct payload *previous,
                struct payload *payload, struct error *error);
void payload_finish(struct payload *payload);

/* Checks every payload's checksum. */
bool chunk_file_check(const struct chunk_file *file, struct error *error);

/* Describes damage in a chunk, and returns false. */
bool chunk_damaged(const struct chunk_file *file, const struct chunk_header *chunk, const char *what,
                   struct error *error);
