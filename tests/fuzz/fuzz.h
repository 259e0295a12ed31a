/* What the fuzzers share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Both return the path of a file in memory, which lasts until the next call. */
const char *fuzz_plain_file(const void *data, size_t size);

/* Checksums would stop nearly every input, so they are made here: each "CHUNK" in the input starts a chunk, with a byte
 * for its type and one for its coding. An input that starts as a .glspy file does is taken as it is. */
const char *fuzz_glspy_file(const uint8_t *data, size_t size);
