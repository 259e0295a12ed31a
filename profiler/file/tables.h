/* Describes the profile's tables for writing, reading and checking. Add new tables and columns only at the end. */
#pragma once

#include "profiler/profile.h"

enum table_id {
    TABLE_STRINGS,
    TABLE_RUN,
    FIRST_ARRAY_TABLE,
    TABLE_NOTES = FIRST_ARRAY_TABLE,
    TABLE_PROCESSES,
    TABLE_THREADS,
    TABLE_MODULES,
    TABLE_LOCATIONS,
    TABLE_SITES,
    TABLE_FUNCTIONS,
    TABLE_SOURCES,
    TABLE_NODES,
    TABLE_VARIABLES,
    TABLE_ARCS,
    TABLE_LOADS,
    TABLE_FRAMES,
    TABLE_SAMPLES,
    TABLE_EVENTS,
    TABLE_COUNT,
};

struct column {
    uint8_t offset, size; /* of the field in its row; the size is 1, 4 or 8 */
    bool is_delta;        /* the file stores the difference from the previous row */
    bool is_row;          /* the value is a row number in the table whose id is `limit` */
    bool is_time;
    uint32_t limit; /* unless is_row is set: values must be below this, or 0 for no limit */
};

enum { MAX_COLUMNS = 20 };

struct table {
    size_t offset, row_size;
    struct column columns[MAX_COLUMNS];
};

extern const struct table tables[TABLE_COUNT];

struct rows {
    uint8_t *items;
    size_t count, capacity;
};

/* Returns a copy of the table's array header. `run` is treated as a table with one row. */
struct rows table_rows(const struct profile *profile, const struct table *table);

/* New rows are zeroed. Returns false if there is not enough memory. */
bool table_resize(struct profile *profile, const struct table *table, size_t count);

size_t table_column_count(const struct table *table);

static inline uint64_t cell_get(const uint8_t *row, const struct column *column)
{
    const void *cell = row + column->offset;
    return column->size == 8   ? *(const uint64_t *)cell
           : column->size == 4 ? *(const uint32_t *)cell
                               : *(const uint8_t *)cell;
}

static inline void cell_set(uint8_t *row, const struct column *column, uint64_t value)
{
    void *cell = row + column->offset;
    if (column->size == 8)
        *(uint64_t *)cell = value;
    else if (column->size == 4)
        *(uint32_t *)cell = (uint32_t)value;
    else
        *(uint8_t *)cell = (uint8_t)value;
}
