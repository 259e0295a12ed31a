/* Encodes calls into a file's streams. Not thread-safe. */
#pragma once

#include "common/format/file.h"
#include "common/format/record.h"

struct record_writer;

/* Takes over the descriptor. Returns NULL, with errno set, if the file cannot be started. */
struct record_writer *record_writer_create(int fd);

/* A writer that keeps everything in memory until it is released. Closing it sooner writes nothing. */
struct record_writer *record_writer_create_held(void);

/* For a held writer: the frames added so far will be written as part of the initial state, not as frames.
 * Returns how many bytes of memory the writer holds. */
size_t record_writer_end_prelude(struct record_writer *writer);

/* Starts writing a held writer to `fd`, which it takes over. Returns false, with errno set, on failure. */
bool record_writer_release(struct record_writer *writer, int fd);

/* Copies the record's data. */
void record_writer_add(struct record_writer *writer, enum chunk_type stream, const struct record *record);

/* Queues what has been added for writing. Returns the errno of the first failure so far, or 0. */
int record_writer_flush(struct record_writer *writer);

/* For a crash handler; see chunk_writer_salvage. Writes all that was added, then `fact`, then `call` unless that is
 * NULL. The two may have 256 bytes of data between them. The writer must not be a held one. */
void record_writer_salvage(struct record_writer *writer, const struct record *fact, const struct record *call);

/* Ends the file and frees the writer. Returns the errno of the first failure, or 0. */
int record_writer_close(struct record_writer *writer);

/* These two call the chunk writer's functions of the same names. */
void record_writer_abandon(struct record_writer *writer);
void record_writer_note_rename(struct record_writer *writer);
