/* The layout of a .glspy file. docs/format.md describes it in full. */
#pragma once

#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file is little-endian, and is read in place");

#define FILE_MAGIC "\x89GLSPY\r\n"
enum { FILE_VERSION = 1 };

struct file_header {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* of the fields above */
};

/* The first four are streams of calls. A replay runs them one after another. */
enum chunk_type {
    CHUNK_FACTS,   /* describes the capture; these calls are not executed */
    CHUNK_OBJECTS, /* creates the objects that existed before the capture */
    CHUNK_STATE,   /* sets each context's state as it was when the capture began */
    CHUNK_FRAMES,  /* the program's own calls */
    STREAM_COUNT,
    CHUNK_NAMES = 16,
    CHUNK_BLOB,
    CHUNK_END,
    CHUNK_PROFILE,
};

enum chunk_coding {
    CODING_PLAIN,
    CODING_ZSTD,
    CODING_ZSTD_CHAINED,  /* with the previous chunk of this type as the dictionary */
    CODING_ZSTD_FILTERED, /* see filter.h */
};

struct chunk_header {
    uint16_t type, coding;
    uint32_t index; /* counts all chunks from 0 */
    uint64_t stored_size, size;
    uint64_t payload_checksum; /* of the stored bytes */
    uint64_t checksum;         /* of the fields above */
};

_Static_assert(sizeof(struct file_header) == 16 && sizeof(struct chunk_header) == 40, "no padding");

/* Payloads are padded with zeros to a multiple of this, so that GL can read them straight from the mapped file. */
enum { CHUNK_ALIGNMENT = 8 };

static inline size_t chunk_padding(uint64_t stored_size)
{
    return (size_t)(-stored_size % CHUNK_ALIGNMENT);
}

/* XXH3, 64 bits. */
uint64_t hash_bytes(const void *data, size_t size);

struct wide_hash {
    uint64_t low, high;
};

/* XXH3, 128 bits. */
struct wide_hash hash_bytes_wide(const void *data, size_t size);
