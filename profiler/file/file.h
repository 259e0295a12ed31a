/* Reads and writes a profile as a .glspy file. */
#pragma once

#include "common/base/message.h"
#include "profiler/profile.h"

/* Whether the file opens, and holds a profile. */
bool profile_is_in(const char *path);

/* Returns NULL on failure. A profile that was cut off before its symbols were added gets them from this machine. */
struct profile *profile_read(const char *path, struct error *error);

struct profile_writer;

/* Writes to a temporary file, so that an older file at `path` stays until this one is complete. NULL on failure. */
struct profile_writer *profile_writer_create(const char *path, struct error *error);

/* Writes the new rows, then empties the profile's samples and events so that memory does not grow with time. */
void profile_writer_flush(struct profile_writer *writer, struct profile *profile);

/* Writes the remaining rows and those that may have changed, and frees the writer. A NULL profile discards all. */
bool profile_writer_close(struct profile_writer *writer, const struct profile *profile, struct error *error);
