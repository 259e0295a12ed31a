#include "common/format/record_writer.h"

#include <errno.h>
#include <stdlib.h>

#include "common/base/array.h"
#include "common/base/map.h"
#include "common/format/chunk_writer.h"
#include "common/format/limits.h"

enum {
    INLINE_LIMIT = 2048,
    SALVAGE_ROOM = 512, /* enough for a record without large data */
    CHUNK_TARGET = 1 << 20,
    BLOBS_REMEMBERED = 1 << 17, /* bounds the memory used; a forgotten blob is merely stored a second time */
};

struct stream {
    struct bytes bytes;
    size_t last_size;
    size_t whole_size; /* the size up to the end of the last complete record */
    uint32_t context, thread;
};

struct known_blob {
    uint64_t hash_high, index;
};

struct record_writer {
    struct chunk_writer *chunks; /* NULL while the chunks are held in memory */
    ARRAY(struct typed_payload) held;
    size_t held_size, prelude_chunks;
    struct stream streams[STREAM_COUNT];
    struct bytes new_names;
    uint16_t numbers[CMD_COUNT]; /* each command's number in the file plus 1, or 0 if it has none yet */
    uint16_t number_count;
    struct map blobs;
    uint64_t blob_count;
    int error;
};

struct record_writer *record_writer_create(int fd)
{
    struct chunk_writer *chunks = chunk_writer_create(fd);
    if (!chunks)
        return NULL;
    struct record_writer *writer = NEW(struct record_writer);
    writer->chunks = chunks;
    return writer;
}

struct record_writer *record_writer_create_held(void)
{
    return NEW(struct record_writer);
}

static void put_chunk(struct record_writer *writer, enum chunk_type type, struct bytes *payload)
{
    if (writer->chunks) {
        chunk_writer_add(writer->chunks, type, payload);
        return;
    }
    struct bytes fitted = {memory_resize(payload->data, payload->size), payload->size, payload->size};
    *array_add(&writer->held) = (struct typed_payload){type, fitted};
    writer->held_size += fitted.size + sizeof(struct typed_payload);
    *payload = (struct bytes){0};
}

size_t record_writer_end_prelude(struct record_writer *writer)
{
    record_writer_flush(writer);
    writer->prelude_chunks = writer->held.count;
    return writer->held_size;
}

bool record_writer_release(struct record_writer *writer, int fd)
{
    record_writer_flush(writer);
    if (!(writer->chunks = chunk_writer_create(fd)))
        return false;
    /* Write the frames last: a context that was first used later still needs its state set before them. */
    array_for_each(chunk, &writer->held)
        if (chunk->type != CHUNK_FRAMES)
            put_chunk(writer, chunk->type, &chunk->payload);
    array_for_each(chunk, &writer->held)
        if (chunk->type == CHUNK_FRAMES)
            put_chunk(writer, chunk < writer->held.items + writer->prelude_chunks ? CHUNK_STATE : CHUNK_FRAMES,
                      &chunk->payload);
    return true;
}

static void put_name(struct bytes *names, enum gl_command_id id)
{
    char signature[RECORD_SLOTS + 1];
    wire_signature(&gl_commands[id], signature);
    bytes_append_string(names, gl_commands[id].name);
    bytes_append_string(names, signature);
}

static uint64_t number_of(struct record_writer *writer, enum gl_command_id id)
{
    if (!writer->numbers[id]) {
        put_name(&writer->new_names, id);
        writer->numbers[id] = ++writer->number_count;
    }
    return writer->numbers[id] - 1;
}

static uint64_t store_blob(struct record_writer *writer, const void *data, size_t size)
{
    struct wide_hash hash = hash_bytes_wide(data, size);
    const struct known_blob *known = map_get(&writer->blobs, hash.low);
    if (known && known->hash_high == hash.high)
        return known->index;

    struct bytes copy = {
        .data = size < MIN(SIZE_MAX, LIMIT_BLOB_BYTES) ? malloc(size) : NULL, .size = size, .capacity = size};
    if (!copy.data) {
        writer->error = ENOMEM;
        return 0;
    }
    memcpy(copy.data, data, size);
    put_chunk(writer, CHUNK_BLOB, &copy);
    if (writer->blobs.count >= BLOBS_REMEMBERED)
        map_finish(&writer->blobs, free);
    struct known_blob blob = {hash.high, writer->blob_count++};
    free(map_put(&writer->blobs, hash.low, memory_copy(&blob, sizeof blob)));
    return blob.index;
}

static void put_data(struct record_writer *writer, struct bytes *out, const void *data, size_t size)
{
    if (size > INLINE_LIMIT) {
        bytes_append_varint(out, WIRE_BLOB);
        bytes_append_varint(out, store_blob(writer, data, size));
        return;
    }
    bytes_append_varint(out, WIRE_INLINE);
    bytes_append_varint(out, size);
    memset(bytes_reserve(out, sizeof(uint32_t)), 0, sizeof(uint32_t));
    out->size += -out->size & (wire_alignment(size) - 1);
    bytes_append(out, data, size);
}

static inline void put_value(struct record_writer *writer, struct bytes *out, const struct record *record, int slot,
                             const struct gl_param *param, union gl_value value)
{
    switch (wire_code(param)) {
    case 'p':
        if (record_has_data(record, slot)) {
            put_data(writer, out, gl_pointer(value), record->sizes[slot]);
            break;
        }
        bytes_append_varint(out, WIRE_NUMBER);
        __attribute__((fallthrough));
    case 'u':
        bytes_append_varint(out, value.u);
        break;
    case 'i':
        bytes_append_varint(out, value.u << 1 ^ (uint64_t)(value.i >> 63));
        break;
    case 'f':
        bytes_append(out, &value.f, sizeof value.f);
        break;
    case 'd':
        bytes_append(out, &value.d, sizeof value.d);
        break;
    }
}

static inline void put_record(struct record_writer *writer, struct stream *stream, uint64_t number,
                              const struct record *record)
{
    struct bytes *out = &stream->bytes;
    const struct gl_command *command = gl_call_command(&record->call);
    bool has_context = out->size == 0 || stream->context != record->context || stream->thread != record->thread;
    bool has_status = record->error || record->flags;

    bytes_append_varint(out, number << WIRE_COMMAND_SHIFT | (has_context ? WIRE_CONTEXT : 0) |
                                 (has_status ? WIRE_STATUS : 0));
    if (has_context) {
        bytes_append_varint(out, stream->context = record->context);
        bytes_append_varint(out, stream->thread = record->thread);
    }
    if (has_status) {
        bytes_append_varint(out, record->flags);
        bytes_append_varint(out, record->error);
    }
    for (int i = 0; i < command->param_count; i++)
        put_value(writer, out, record, i, &command->params[i], record->call.args[i]);
    put_value(writer, out, record, RECORD_RESULT, &command->result, record->call.result);
}

void record_writer_add(struct record_writer *writer, enum chunk_type type, const struct record *record)
{
    struct stream *stream = &writer->streams[type];
    if (stream->bytes.size == 0)
        bytes_reserve(&stream->bytes, stream->last_size + INLINE_LIMIT);
    put_record(writer, stream, number_of(writer, record->call.id), record);
    stream->whole_size = stream->bytes.size;
    if (stream->whole_size >= CHUNK_TARGET)
        record_writer_flush(writer);
}

void record_writer_salvage(struct record_writer *writer, const struct record *fact, const struct record *call)
{
    static uint8_t room[3][SALVAGE_ROOM];
    struct bytes names = {room[0], 0, SALVAGE_ROOM};
    struct stream facts = {.bytes = {room[1], 0, SALVAGE_ROOM}}, calls = {.bytes = {room[2], 0, SALVAGE_ROOM}};
    put_name(&names, fact->call.id);
    put_record(writer, &facts, writer->number_count, fact);
    if (call) {
        put_name(&names, call->call.id);
        put_record(writer, &calls, writer->number_count + 1, call);
    }
    struct typed_payload rest[STREAM_COUNT + 4] = {{CHUNK_NAMES, writer->new_names}, {CHUNK_NAMES, names}},
                                             *next = rest + 2;
    for (int type = 0; type < STREAM_COUNT; type++)
        *next++ =
            (struct typed_payload){type, {writer->streams[type].bytes.data, .size = writer->streams[type].whole_size}};
    *next++ = (struct typed_payload){CHUNK_FACTS, facts.bytes};
    *next = (struct typed_payload){CHUNK_FRAMES, calls.bytes};
    chunk_writer_salvage(writer->chunks, rest, LENGTH(rest));
}

int record_writer_flush(struct record_writer *writer)
{
    /* Names go first and frames last, so that a truncated file has everything that its calls depend on. */
    if (writer->new_names.size)
        put_chunk(writer, CHUNK_NAMES, &writer->new_names);
    for (int type = 0; type < STREAM_COUNT; type++) {
        struct stream *stream = &writer->streams[type];
        stream->last_size = stream->bytes.size;
        stream->whole_size = 0;
        if (stream->bytes.size)
            put_chunk(writer, type, &stream->bytes);
    }
    return writer->error || !writer->chunks ? writer->error : chunk_writer_error(writer->chunks);
}

int record_writer_close(struct record_writer *writer)
{
    int error = record_writer_flush(writer), closing_error = writer->chunks ? chunk_writer_close(writer->chunks) : 0;
    array_for_each(chunk, &writer->held)
        bytes_finish(&chunk->payload);
    array_finish(&writer->held);
    map_finish(&writer->blobs, free);
    free(writer);
    return error ? error : closing_error;
}

void record_writer_abandon(struct record_writer *writer)
{
    if (writer->chunks)
        chunk_writer_abandon(writer->chunks);
}

void record_writer_note_rename(struct record_writer *writer)
{
    chunk_writer_note_rename(writer->chunks);
}
