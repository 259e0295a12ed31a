/* Writes chunks in order. Compression and I/O happen on a thread of its own. */
#pragma once

#include "common/base/bytes.h"
#include "common/format/file.h"

struct chunk_writer;

/* Takes over the descriptor. Returns NULL, with errno set, if the file cannot be started. */
struct chunk_writer *chunk_writer_create(int fd);

/* Takes the payload's memory and leaves it empty. Blocks while too much waits to be written. */
void chunk_writer_add(struct chunk_writer *writer, enum chunk_type type, struct bytes *payload);

struct typed_payload {
    enum chunk_type type;
    struct bytes payload;
};

/* For a signal handler: writes what waits and then `more`, as they are, allocating nothing. If the process lives on,
 * the next chunk takes all that back. Does nothing on a pipe. */
void chunk_writer_salvage(struct chunk_writer *writer, const struct typed_payload *more, size_t count);

/* The errno of the first write that failed, or 0. */
int chunk_writer_error(struct chunk_writer *writer);

/* Ends the file and frees the writer. Returns the errno of the first failure, or 0. */
int chunk_writer_close(struct chunk_writer *writer);

/* For a forked child, which has the descriptor but not the thread: lets go of the file and writes nothing. */
void chunk_writer_abandon(struct chunk_writer *writer);

/* Call once the file has another name, by which it is opened again if the program around us closes its descriptor. */
void chunk_writer_note_rename(struct chunk_writer *writer);
