/* Decodes the calls of a file's streams, one chunk in memory at a time. */
#pragma once

#include "common/format/chunk_reader.h"
#include "common/format/record.h"

struct record_file {
    struct chunk_file chunks;
    ARRAY(uint16_t) commands; /* maps the file's command numbers to enum gl_command_id */
    ARRAY(const struct chunk_header *) blobs;
};

/* Call record_file_close even if this fails. */
bool record_file_open(struct record_file *file, const char *path, struct error *error);
void record_file_close(struct record_file *file);

struct record_cursor {
    struct record_file *file;
    enum chunk_type stream;
    bool skip_data; /* do not load blobs other than text: their size is set, but their address is NULL */
    bool failed;

    size_t next_chunk;
    const struct chunk_header *chunk;
    struct payload payload, blobs[RECORD_SLOTS];
    int blob_count;
    struct reader reader;
    uint32_t context, thread;
};

void record_cursor_init(struct record_cursor *cursor, struct record_file *file, enum chunk_type stream);
void record_cursor_finish(struct record_cursor *cursor);

/* Returns false at the end of the stream, or if the file is damaged, which also sets `failed`. The record's data
 * is valid until the next call. Its strings have been checked to end with a NUL. */
bool record_cursor_next(struct record_cursor *cursor, struct record *record, struct error *error);

/* Returns a cursor over the rest of this one's chunk, with `skip_data` set. Finish it before this one moves. */
struct record_cursor record_cursor_look_ahead(const struct record_cursor *cursor);

struct record_mark {
    const struct chunk_header *chunk;
    size_t at;
    uint32_t context, thread;
};

struct record_mark record_cursor_mark(const struct record_cursor *cursor);

/* Goes back to the mark. Returns false if the cursor has since moved on to another chunk. */
bool record_cursor_return(struct record_cursor *cursor, struct record_mark mark);

/* Returns a string argument, or "" if the record has no data for it. */
const char *record_string(const struct record *record, int index);
