/* A hash map from 64-bit keys to pointers that are not NULL. Zeroed memory is an empty one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint64_t key;
    void *value;
};

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

/* Frees the table, and the values too if `destroy` is not NULL. */
void map_finish(struct map *map, void (*destroy)(void *value));

/* These return the value that the key had, or NULL. */
void *map_put(struct map *map, uint64_t key, void *value);
void *map_remove(struct map *map, uint64_t key);

static inline size_t map_home(const struct map *map, uint64_t key)
{
    return (size_t)(key * 0x9e3779b97f4a7c15u >> 32) & (map->capacity - 1);
}

static inline void *map_get(const struct map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    size_t at = map_home(map, key);
    while (map->entries[at].value && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return map->entries[at].value;
}

/* For maps whose values are positions in an array. */
static inline bool map_get_index(const struct map *map, uint64_t key, uint32_t *index)
{
    uintptr_t value = (uintptr_t)map_get(map, key);
    if (value)
        *index = (uint32_t)(value - 1);
    return value;
}

static inline uint32_t map_put_index(struct map *map, uint64_t key, size_t index)
{
    map_put(map, key, (void *)(index + 1));
    return (uint32_t)index;
}

/* The map must not gain or lose keys meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a declaration
#define map_for_each(entry, map) \
    for (struct map_entry *entry = map_next(map, NULL); entry; entry = map_next(map, entry))
// NOLINTEND(bugprone-macro-parentheses)

struct map_entry *map_next(const struct map *map, struct map_entry *entry);
