/* A function's machine code, with its samples. It needs the binary. */
#pragma once

#include "profiler/report/selection.h"
#include "profiler/symbols/places.h"

/* Zeroed memory is one that knows only the remembered places. */
struct code_finder {
    struct places places;
    bool has_remembered;
    struct map symbols; /* by module */
};

void code_finder_finish(struct code_finder *finder);

struct instruction {
    uint64_t address, target; /* the latter of a direct jump or call, or 0 */
    char mnemonic[32], operands[160];
    bool is_call, is_entry;
    bool is_own;   /* and not of a function that it was inlined into */
    uint32_t line; /* in the function's own source, or 0 */
    uint64_t self; /* samples here, of this function and what was inlined into it */
    uint64_t in_callees;
};

struct code {
    const struct profile *profile;
    uint32_t function;
    bool is_arm;
    ARRAY(struct instruction) instructions; /* by address: each function that holds a copy with samples */
    size_t unreadable_bytes;
};

/* Call code_finish even if this fails. */
bool code_init(struct code *code, struct code_finder *finder, const struct profile *profile,
               const struct weights *weights, uint32_t function, struct error *error);
void code_finish(struct code *code);
