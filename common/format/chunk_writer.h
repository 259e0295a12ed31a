/* Writes chunks to a file in order. Compression and I/O happen on a background thread. */
#pragma once

#include "common/base/bytes.h"
#include "common/format/file.h"

struct chunk_writer;

/* Takes over the descriptor. Returns NULL, with errno set, if the file cannot be started. */
struct chunk_writer *chunk_writer_create(int fd);

/* Takes over the payload's memory and leaves it empty. Blocks while the queue is full. */
void chunk_writer_add(struct chunk_writer *writer, enum chunk_type type, struct bytes *payload);

struct typed_payload {
    enum chunk_type type;
    struct bytes payload;
};

/* For a crash handler: writes the queued chunks and then `more`, without compressing or allocating. If the process
 * survives, these are removed again before the next chunk is written. Does nothing if the file is a pipe. */
void chunk_writer_salvage(struct chunk_writer *writer, const struct typed_payload *more, size_t count);

/* The errno of the first write that failed, or 0. */
int chunk_writer_error(struct chunk_writer *writer);

/* Ends the file and frees the writer. Returns the errno of the first failure, or 0. */
int chunk_writer_close(struct chunk_writer *writer);

/* For a forked child, which has the descriptor but not the thread: closes the file without writing to it. */
void chunk_writer_abandon(struct chunk_writer *writer);

/* Call this after renaming the file. The writer reopens it by name if the program closes our descriptor. */
void chunk_writer_note_rename(struct chunk_writer *writer);
