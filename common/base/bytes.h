/* A growing run of bytes, and a reader that never passes the end of one. Zeroed memory is an empty one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { VARINT_MAX_SIZE = 10 };

struct bytes {
    uint8_t *data;
    size_t size, capacity;
};

void bytes_finish(struct bytes *bytes);
void bytes_grow(struct bytes *bytes, size_t more);

/* Room for `more` bytes at the end. The caller adds what it wrote to `size`. */
static inline uint8_t *bytes_reserve(struct bytes *bytes, size_t more)
{
    if (!bytes->data || bytes->capacity - bytes->size < more)
        bytes_grow(bytes, more);
    return bytes->data + bytes->size;
}

static inline void bytes_append(struct bytes *bytes, const void *data, size_t size)
{
    if (size > 0)
        memcpy(bytes_reserve(bytes, size), data, size);
    bytes->size += size;
}

/* Seven bits a byte, low bits first. */
static inline void bytes_append_varint(struct bytes *bytes, uint64_t value)
{
    uint8_t *at = bytes_reserve(bytes, VARINT_MAX_SIZE);
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    bytes->size = at - bytes->data;
}

/* With its NUL. */
void bytes_append_string(struct bytes *bytes, const char *text);

void bytes_printf(struct bytes *bytes, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The contents with a NUL behind them, valid until the next change. */
char *bytes_text(struct bytes *bytes);

/* A read past the end sets `failed` and gives zero, NULL or an empty string. */
struct reader {
    const uint8_t *data;
    size_t size, at;
    bool failed;
};

static inline bool reader_has_more(const struct reader *reader)
{
    return !reader->failed && reader->at < reader->size;
}

static inline const void *reader_take(struct reader *reader, uint64_t size)
{
    if (size > reader->size - reader->at) {
        reader->failed = true;
        return NULL;
    }
    reader->at += size;
    return reader->data + reader->at - size;
}

static inline uint64_t reader_varint(struct reader *reader)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && reader->at < reader->size; shift += 7) {
        uint8_t byte = reader->data[reader->at++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->failed = true;
    return 0;
}

const char *reader_string(struct reader *reader);

/* Reads a little-endian integer of up to eight bytes. */
static inline uint64_t reader_integer(struct reader *reader, size_t size)
{
    uint64_t value = 0;
    const void *bytes = reader_take(reader, size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}
