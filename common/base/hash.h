/* Keys for maps. They have 64 bits, so that different things share one too rarely to matter. */
#pragma once

#include <stdint.h>

static inline uint64_t hash_pair(uint64_t a, uint64_t b)
{
    uint64_t mixed = (a ^ a >> 31) * 0xbf58476d1ce4e5b9u;
    mixed = (mixed ^ mixed >> 29) * 0x94d049bb133111ebu + b + 0x9e3779b97f4a7c15u;
    return mixed ^ mixed >> 32;
}

static inline uint64_t hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = hash_pair(hash, (unsigned char)*text);
    return hash;
}
