/* Gives a profile's addresses their functions and lines, so that it needs no binaries from then on. */
#pragma once

#include "common/base/text.h"
#include "profiler/symbols/places.h"

/* Also looks in the remembered places, which it adds to `places`; that may be NULL. A module keeps the symbols that it
 * has unless better ones are found. */
void profile_symbolize(struct profile *profile, struct places *places);

/* The same for each way of ending lines. Never 0. */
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

/* The last one listed that holds the address, or NULL. `*was_reused` is set if another name held it before. */
const struct jit_symbol *jit_map_find(const struct jit_map *map, uint64_t address, bool *was_reused);
