#include "common/format/record_reader.h"

static bool read_names(struct record_file *file, const struct chunk_header *chunk, struct error *error)
{
    struct payload payload;
    if (!chunk_load(&file->chunks, chunk, NULL, &payload, error))
        return false;
    struct reader reader = {.data = payload.data, .size = payload.size};
    bool known = true;
    while (known && reader_has_more(&reader)) {
        const char *name = reader_string(&reader), *signature = reader_string(&reader);
        enum gl_command_id id = gl_command_find(name);
        char own_signature[RECORD_SLOTS + 1] = "";
        if (id != CMD_COUNT)
            wire_signature(&gl_commands[id], own_signature);
        if (reader.failed)
            known = chunk_damaged(&file->chunks, chunk, "holds a broken table of names", error);
        else if (id == CMD_COUNT || strcmp(signature, own_signature) != 0)
            known = fail(error, "%s uses %.80s, which this glspy does not know; use a newer glspy", file->chunks.path,
                         name);
        else
            *array_add(&file->commands) = id;
    }
    payload_finish(&payload);
    return known;
}

bool record_file_open(struct record_file *file, const char *path, struct error *error)
{
    *file = (struct record_file){0};
    if (!chunk_file_open(&file->chunks, path, error))
        return false;
    array_for_each(chunk, &file->chunks.chunks) {
        if ((*chunk)->type == CHUNK_BLOB)
            *array_add(&file->blobs) = *chunk;
        else if ((*chunk)->type == CHUNK_NAMES && !read_names(file, *chunk, error))
            return false;
    }
    return true;
}

void record_file_close(struct record_file *file)
{
    chunk_file_close(&file->chunks);
    array_finish(&file->commands);
    array_finish(&file->blobs);
}

void record_cursor_init(struct record_cursor *cursor, struct record_file *file, enum chunk_type stream)
{
    *cursor = (struct record_cursor){.file = file, .stream = stream};
}

static void drop_blobs(struct record_cursor *cursor)
{
    while (cursor->blob_count > 0)
        payload_finish(&cursor->blobs[--cursor->blob_count]);
}

void record_cursor_finish(struct record_cursor *cursor)
{
    drop_blobs(cursor);
    payload_finish(&cursor->payload);
}

static bool load_next_chunk(struct record_cursor *cursor, struct error *error)
{
    struct chunk_file *file = &cursor->file->chunks;
    while (cursor->next_chunk < file->chunks.count) {
        const struct chunk_header *chunk = file->chunks.items[cursor->next_chunk++];
        if (chunk->type != cursor->stream)
            continue;
        struct payload previous = cursor->payload;
        cursor->failed = !chunk_load(file, chunk, cursor->chunk ? &previous : NULL, &cursor->payload, error);
        payload_finish(&previous);
        cursor->chunk = chunk;
        cursor->reader = (struct reader){.data = cursor->payload.data, .size = cursor->payload.size};
        return !cursor->failed;
    }
    return false;
}

static void get_blob(struct record_cursor *cursor, struct record *record, int slot, uint64_t index, bool is_text,
                     struct error *error)
{
    if (index >= cursor->file->blobs.count) {
        cursor->reader.failed = true;
        return;
    }
    const struct chunk_header *chunk = cursor->file->blobs.items[index];
    struct payload *blob = &cursor->blobs[cursor->blob_count++];
    if (cursor->skip_data && !is_text)
        *blob = (struct payload){.size = chunk->size};
    else if (!chunk_load(&cursor->file->chunks, chunk, NULL, blob, error))
        cursor->failed = true;
    record_set_data(record, slot, blob->data, blob->size);
}

static void get_pointer(struct record_cursor *cursor, struct record *record, int slot, const struct gl_param *param,
                        struct error *error)
{
    struct reader *reader = &cursor->reader;
    uint64_t kind = reader_varint(reader), number = reader_varint(reader);
    if (kind == WIRE_NUMBER) {
        record_slot(record, slot)->u = number;
        return;
    }
    if (kind == WIRE_BLOB) {
        get_blob(cursor, record, slot, number, param_is_text(param), error);
    } else {
        reader_take(reader, -reader->at & (wire_alignment(number) - 1));
        record_set_data(record, slot, reader_take(reader, number), number);
        reader->failed |= kind != WIRE_INLINE;
    }
    if (param_is_text(param) && !reader->failed && !cursor->failed) {
        const char *text = gl_pointer(*record_slot(record, slot));
        size_t size = record->sizes[slot];
        reader->failed = text && (size ? text[size - 1] != '\0' : param->rule != DATA_STRINGS);
    }
}

static inline void get_value(struct record_cursor *cursor, struct record *record, int slot,
                             const struct gl_param *param, struct error *error)
{
    union gl_value *value = record_slot(record, slot);
    char code = wire_code(param);
    value->u = 0;
    if (code == 'p') {
        get_pointer(cursor, record, slot, param, error);
    } else if (code == 'f' || code == 'd') {
        const void *bytes = reader_take(&cursor->reader, gl_type_size(param->type));
        if (bytes)
            memcpy(value, bytes, gl_type_size(param->type));
    } else if (code != 'v') {
        uint64_t number = reader_varint(&cursor->reader);
        value->u = code == 'i' ? number >> 1 ^ -(number & 1) : number; /* zigzag decoding */
        /* Truncate to the parameter's width, so that later checks see the value that GL will get. */
        if (param->type == TYPE_INT)
            value->i = (GLint)value->i;
        else if (param->type == TYPE_UINT || param->type == TYPE_ENUM || param->type == TYPE_BITFIELD)
            value->u = (GLuint)value->u;
    }
}

bool record_cursor_next(struct record_cursor *cursor, struct record *record, struct error *error)
{
    struct reader *reader = &cursor->reader;
    drop_blobs(cursor);
    while (!cursor->failed && !reader_has_more(reader))
        if (!load_next_chunk(cursor, error))
            return false;
    if (cursor->failed)
        return false;

    uint64_t head = reader_varint(reader), number = head >> WIRE_COMMAND_SHIFT;
    if (head & WIRE_CONTEXT) {
        cursor->context = reader_varint(reader);
        cursor->thread = reader_varint(reader);
    }
    record->context = cursor->context;
    record->thread = cursor->thread;
    record->flags = head & WIRE_STATUS ? reader_varint(reader) : 0;
    record->error = head & WIRE_STATUS ? reader_varint(reader) : GL_NO_ERROR;
    record->has_data = 0;
    if (number < cursor->file->commands.count) {
        record->call.id = cursor->file->commands.items[number];
        const struct gl_command *command = gl_call_command(&record->call);
        for (int i = 0; i < command->param_count; i++)
            get_value(cursor, record, i, &command->params[i], error);
        get_value(cursor, record, RECORD_RESULT, &command->result, error);
    } else {
        reader->failed = true;
    }
    if (reader->failed && !cursor->failed)
        cursor->failed = !chunk_damaged(&cursor->file->chunks, cursor->chunk, "holds a malformed call", error);
    return !cursor->failed;
}

struct record_cursor record_cursor_look_ahead(const struct record_cursor *cursor)
{
    struct record_cursor ahead = *cursor;
    ahead.skip_data = true;
    ahead.next_chunk = SIZE_MAX;
    ahead.payload.owned = NULL;
    ahead.blob_count = 0;
    return ahead;
}

struct record_mark record_cursor_mark(const struct record_cursor *cursor)
{
    return (struct record_mark){cursor->chunk, cursor->reader.at, cursor->context, cursor->thread};
}

bool record_cursor_return(struct record_cursor *cursor, struct record_mark mark)
{
    if (cursor->chunk != mark.chunk || cursor->failed)
        return false;
    cursor->reader.at = mark.at;
    cursor->context = mark.context;
    cursor->thread = mark.thread;
    return true;
}

const char *record_string(const struct record *record, int index)
{
    const char *text = record_has_data(record, index) ? gl_pointer(record->call.args[index]) : NULL;
    return text ? text : "";
}
