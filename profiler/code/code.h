/* Disassembles a function and puts its samples on its instructions. This needs the binary. */
#pragma once

#include "profiler/report/selection.h"
#include "profiler/symbols/places.h"

/* Finds and caches each module's symbols. A zeroed one is valid, and searches only the remembered places. */
struct code_finder {
    struct places places;
    bool has_remembered;
    struct map symbols; /* by module */
};

void code_finder_finish(struct code_finder *finder);

struct instruction {
    uint64_t address, target; /* `target` is where a direct jump or call goes, or 0 */
    char mnemonic[32], operands[160];
    bool is_call, is_entry;
    bool is_own;   /* it belongs to this function, not to one that this function was inlined into */
    uint32_t line; /* in the function's own source, or 0 */
    uint64_t self; /* the samples at this instruction, including those of inlined functions */
    uint64_t in_callees;
};

struct code {
    const struct profile *profile;
    uint32_t function;
    bool is_arm;
    ARRAY(struct instruction) instructions; /* sorted by address; covers each function that has a sampled copy */
    size_t unreadable_bytes;
};

/* Call code_finish even if this fails. */
bool code_init(struct code *code, struct code_finder *finder, const struct profile *profile,
               const struct weights *weights, uint32_t function, struct error *error);
void code_finish(struct code *code);
