/* The link record behind each program binary that a program took, kept in the user's cache under the binary's
 * hash, for the later run that loads it. */
#pragma once

#include "interposer/track/objects.h"

void binary_cache_store(const struct program *program, const void *binary, size_t size);

/* Returns false, with `record` empty, if the binary is not known. */
bool binary_cache_load(const void *binary, size_t size, struct bytes *record);
