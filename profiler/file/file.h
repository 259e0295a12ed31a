/* A profile in a .glspy file. */
#pragma once

#include "common/base/message.h"
#include "profiler/profile.h"

/* Whether the file opens, and holds a profile. */
bool profile_is_in(const char *path);

/* Returns NULL on failure. The profile has symbols: one that was cut off before it got them takes this machine's. */
struct profile *profile_read(const char *path, struct error *error);

struct profile_writer;

/* Writes beside `path`, so that an older file there stays until this one is whole. Returns NULL on failure. */
struct profile_writer *profile_writer_create(const char *path, struct error *error);

/* Writes the rows that are new. Samples and events then leave the profile, so that its memory does not grow with time.
 */
void profile_writer_flush(struct profile_writer *writer, struct profile *profile);

/* Writes the rest, and again the rows that may have changed. Frees the writer. A NULL profile discards the file. */
bool profile_writer_close(struct profile_writer *writer, const struct profile *profile, struct error *error);
