#include "profiler/symbols/symbolize.h"

#include <stdio.h>

DEFINE_ORDER_BY(by_start, struct jit_symbol, start)

void jit_map_init(struct jit_map *map, uint32_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/tmp/perf-%u.map", pid);
    *map = (struct jit_map){0};
    text_file_read(&map->file, path);
    array_for_each(line, &map->file.lines) {
        char *at;
        struct jit_symbol symbol = {.start = strtoull(*line, &at, 16), .order = map->symbols.count};
        symbol.size = strtoull(at, &at, 16);
        symbol.name = text_trim(at);
        if (symbol.size && symbol.name[0]) {
            *array_add(&map->symbols) = symbol;
            map->longest = MAX(symbol.size, map->longest);
        }
    }
    array_sort(&map->symbols, by_start);
}

void jit_map_finish(struct jit_map *map)
{
    text_file_finish(&map->file);
    array_finish(&map->symbols);
}

const struct jit_symbol *jit_map_find(const struct jit_map *map, uint64_t address, bool *was_reused)
{
    const struct jit_symbol *found = NULL;
    size_t after = array_count_up_to(&map->symbols, start, address);
    for (size_t i = after; i-- > 0 && address - map->symbols.items[i].start < map->longest;) {
        const struct jit_symbol *symbol = &map->symbols.items[i];
        if (address - symbol->start >= symbol->size)
            continue;
        *was_reused |= found && strcmp(found->name, symbol->name) != 0;
        found = !found || symbol->order > found->order ? symbol : found;
    }
    return found;
}
