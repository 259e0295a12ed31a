/* Encodes calls into a file's streams. Not thread-safe. */
#pragma once

#include "common/format/file.h"
#include "common/format/record.h"

struct record_writer;

/* Takes over the descriptor. Returns NULL, with errno set, if the file cannot be started. */
struct record_writer *record_writer_create(int fd);

/* A writer that keeps everything in memory until it is released. Closing it sooner writes nothing. */
struct record_writer *record_writer_create_held(void);

/* For a held writer: the frames added so far will be written as calls that set up the state.
 * Returns the memory that it holds. */
size_t record_writer_end_prelude(struct record_writer *writer);

/* Takes over the descriptor. Returns false, with errno set, if the file cannot be started. */
bool record_writer_release(struct record_writer *writer, int fd);

/* Copies the record's data. */
void record_writer_add(struct record_writer *writer, enum chunk_type stream, const struct record *record);

/* Sends what has been added on its way to the file. Returns the errno of the first failure so far, or 0. */
int record_writer_flush(struct record_writer *writer);

/* See chunk_writer_salvage. All that was added is followed by `fact` and, unless it is NULL, `call`. Together they
 * may have 256 bytes of data. Not for a held writer. */
void record_writer_salvage(struct record_writer *writer, const struct record *fact, const struct record *call);

/* Ends the file and frees the writer. Returns the errno of the first failure, or 0. */
int record_writer_close(struct record_writer *writer);

/* See chunk_writer_abandon. */
void record_writer_abandon(struct record_writer *writer);

/* See chunk_writer_note_rename. */
void record_writer_note_rename(struct record_writer *writer);
