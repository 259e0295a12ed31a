#include "common/base/map.h"

#include <stdlib.h>

#include "common/base/memory.h"

void map_finish(struct map *map, void (*destroy)(void *value))
{
    struct map old = *map;
    *map = (struct map){0};
    if (destroy)
        map_for_each(entry, &old)
            destroy(entry->value);
    free(old.entries);
}

static struct map_entry *slot_for(const struct map *map, uint64_t key)
{
    size_t at = map_home(map, key);
    while (map->entries[at].value && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = memory_zeroed(map->capacity * sizeof *map->entries);
    map_for_each(entry, &old)
        *slot_for(map, entry->key) = *entry;
    free(old.entries);
}

void *map_put(struct map *map, uint64_t key, void *value)
{
    if (map->count * 3 >= map->capacity * 2)
        grow(map);
    struct map_entry *slot = slot_for(map, key);
    void *old = slot->value;
    map->count += !old;
    *slot = (struct map_entry){key, value};
    return old;
}

void *map_remove(struct map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    size_t mask = map->capacity - 1, gap = slot_for(map, key) - map->entries;
    void *old = map->entries[gap].value;
    if (!old)
        return NULL;
    /* Close the gap with later entries that probed across it. */
    for (size_t at = (gap + 1) & mask; map->entries[at].value; at = (at + 1) & mask) {
        if (((at - map_home(map, map->entries[at].key)) & mask) >= ((at - gap) & mask)) {
            map->entries[gap] = map->entries[at];
            gap = at;
        }
    }
    map->entries[gap].value = NULL;
    map->count--;
    return old;
}

struct map_entry *map_next(const struct map *map, struct map_entry *entry)
{
    for (size_t at = entry ? (size_t)(entry - map->entries) + 1 : 0; at < map->capacity; at++)
        if (map->entries[at].value)
            return &map->entries[at];
    return NULL;
}
