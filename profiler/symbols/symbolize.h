/* Stores the function and line of each address in the profile, so that it no longer needs the binaries. */
#pragma once

#include "common/base/text.h"
#include "profiler/symbols/places.h"

/* Searches `places`, which may be NULL, after adding the remembered places to it. A module keeps the symbols that it
 * already has unless better ones are found. */
void profile_symbolize(struct profile *profile, struct places *places);

/* The hash does not depend on the style of line endings, and is never 0. */
uint64_t source_hash(const struct text_file *file);

/* kinds.c */

/* Marks each module as the user's, the system's, the driver's or ours. */
void profile_classify_modules(struct profile *profile);

/* jit.c: the names that a JIT compiler lists in /tmp/perf-PID.map. */

struct jit_symbol {
    uint64_t start, size;
    const char *name;
    size_t order;
};

struct jit_map {
    struct text_file file;
    ARRAY(struct jit_symbol) symbols;
    uint64_t longest;
};

void jit_map_init(struct jit_map *map, uint32_t pid);
void jit_map_finish(struct jit_map *map);

/* Returns the last listed symbol that contains the address, or NULL. Sets `*was_reused` if another name did too. */
const struct jit_symbol *jit_map_find(const struct jit_map *map, uint64_t address, bool *was_reused);
