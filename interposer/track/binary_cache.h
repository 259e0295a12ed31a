/* When a program gets a program binary from GL, its link record is kept in the user's cache under the binary's hash.
 * A later run that loads the binary then knows its sources. */
#pragma once

#include "interposer/track/objects.h"

void binary_cache_store(const struct program *program, const void *binary, size_t size);

/* Returns false, with `record` empty, if the binary is not known. */
bool binary_cache_load(const void *binary, size_t size, struct bytes *record);
