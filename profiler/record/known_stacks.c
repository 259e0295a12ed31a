#include "profiler/record/parts.h"

#include "common/base/hash.h"

enum { MOST_KEYS = 1 << 14, MOST_FOR_A_KEY = 16, DEEPEST_KEPT = 128 };

struct known_stack {
    struct known_stack *next;
    uint32_t node, count;
    struct {
        uint64_t address, value;
    } returns[];
};

static uint64_t key_of(const struct space *space, const struct stack_copy *copy)
{
    return hash_pair(hash_pair(hash_pair(space->process, space->revision), copy->registers.values[REGISTER_PC]),
                     copy->registers.values[REGISTER_SP]);
}

/* There is no early exit, so that the processor can overlap the reads, which mostly miss the cache. */
static bool matches(const struct known_stack *known, const struct stack_copy *copy)
{
    uint64_t differences = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        uint64_t word = 0;
        stack_copy_read(copy, known->returns[i].address, &word);
        differences |= word ^ known->returns[i].value;
    }
    return !differences;
}

bool known_stacks_find(const struct recorder *recorder, const struct space *space, const struct stack_copy *copy,
                       uint32_t *node)
{
    const struct known_stack *known = map_get(&recorder->known_stacks, key_of(space, copy));
    while (known && !matches(known, copy))
        known = known->next;
    if (known)
        *node = known->node;
    return known;
}

static void destroy_chain(void *first)
{
    for (struct known_stack *known = first, *next; known; known = next) {
        next = known->next;
        free(known);
    }
}

void known_stacks_forget(struct recorder *recorder)
{
    map_finish(&recorder->known_stacks, destroy_chain);
    recorder->known_stacks = (struct map){0};
}

void known_stacks_add(struct recorder *recorder, const struct space *space, const struct stack_copy *copy,
                      uint32_t node)
{
    size_t count = recorder->frames.count - 1;
    if (count > DEEPEST_KEPT)
        return;
    struct known_stack *known = memory_zeroed(sizeof *known + count * sizeof *known->returns);
    known->node = node;
    for (; known->count < count; known->count++) {
        known->returns[known->count].address = recorder->frames.items[known->count].return_slot;
        if (!stack_copy_read(copy, known->returns[known->count].address, &known->returns[known->count].value)) {
            free(known);
            return;
        }
    }
    if (recorder->known_stacks.count == MOST_KEYS)
        known_stacks_forget(recorder);
    known->next = map_put(&recorder->known_stacks, key_of(space, copy), known);
    for (int kept = 1; known->next && kept < MOST_FOR_A_KEY; kept++)
        known = known->next;
    destroy_chain(known->next);
    known->next = NULL;
}
