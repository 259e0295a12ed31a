#include "profiler/file/file.h"

#include "common/base/hash.h"
#include "common/format/chunk_reader.h"
#include "profiler/file/tables.h"
#include "profiler/symbols/symbolize.h"

/* Times are limited to about three years, so that no sum of them overflows. */
#define LONGEST_NS (INT64_C(100000000) * 1000000000)
enum { DEEPEST_STACK = 1 << 14, DEEPEST_INLINING = 1024 };

bool profile_is_in(const char *path)
{
    struct chunk_file file;
    bool found = chunk_file_open(&file, path, &(struct error){0}) && chunk_file_has(&file, CHUNK_PROFILE);
    chunk_file_close(&file);
    return found;
}

static bool take_strings(struct profile *profile, struct reader *reader, uint64_t first, uint64_t count)
{
    if (first != profile->strings.count)
        return false;
    for (uint64_t i = 0; i < count && !reader->failed; i++) {
        const char *text = reader_string(reader);
        map_put_index(&profile->rows.strings, hash_text(text), profile->strings.count);
        *array_add(&profile->strings) = text_copy(text);
    }
    return true;
}

/* Reads a column of zigzag varints. `column` is NULL to skip one that a newer glspy added. */
static void take_column(struct reader *reader, const struct column *column, uint8_t *row, size_t row_size,
                        uint64_t count)
{
    for (uint64_t i = 0, previous = 0; i < count; i++) {
        uint64_t stored = reader_varint(reader), value = previous + (stored >> 1 ^ -(stored & 1));
        if (!column)
            continue;
        cell_set(row + i * row_size, column, value);
        previous = column->is_delta ? value : 0;
    }
}

static bool take_rows(struct profile *profile, struct reader *reader)
{
    uint64_t id = reader_varint(reader), first = reader_varint(reader), count = reader_varint(reader);
    uint64_t columns = reader_varint(reader), left = reader->size - reader->at;
    if (id == TABLE_STRINGS)
        return take_strings(profile, reader, first, count);
    if (count == 0 || columns == 0 || count > left / columns)
        return false;
    const struct table *table = id < TABLE_COUNT ? &tables[id] : NULL;
    size_t had = table ? table_rows(profile, table).count : 0, known = table ? table_column_count(table) : 0;
    if (table && (first > had || first + count >= UINT32_MAX ||
                  (first + count > had && !table_resize(profile, table, first + count))))
        return false;
    for (uint64_t i = 0; i < columns; i++)
        if (i < known)
            take_column(reader, &table->columns[i], table_rows(profile, table).items + first * table->row_size,
                        table->row_size, count);
        else
            take_column(reader, NULL, NULL, 0, count);
    return true;
}

static bool is_column_sound(const struct profile *profile, const struct table *table, const struct column *column)
{
    struct rows rows = table_rows(profile, table);
    uint64_t limit = column->is_row ? table_rows(profile, &tables[column->limit]).count : column->limit;
    for (size_t row = 0; row < rows.count && (column->is_row || column->is_time || limit); row++) {
        uint64_t value = cell_get(rows.items + row * table->row_size, column);
        if (column->is_time ? value + LONGEST_NS > 2 * (uint64_t)LONGEST_NS : value >= limit)
            return false;
    }
    return true;
}

static bool are_stacks_sound(const struct profile *profile)
{
    uint16_t *depths = NEW_ARRAY(uint16_t, profile->nodes.count);
    bool sound = profile->nodes.items[0].parent == 0;
    for (size_t i = 1; sound && i < profile->nodes.count; i++) {
        uint32_t parent = profile->nodes.items[i].parent;
        sound = parent < i && (depths[i] = depths[parent] + 1) < DEEPEST_STACK;
    }
    free(depths);
    return sound;
}

static bool is_sound(const struct profile *profile)
{
    if (profile->modules.count <= MODULE_KERNEL || profile->locations.count <= LOCATION_CUT || !profile->nodes.count ||
        !profile->functions.count || !profile->sources.count || !are_stacks_sound(profile))
        return false;
    for (const struct table *table = tables; table < tables + TABLE_COUNT; table++)
        for (size_t i = 0; i < table_column_count(table); i++)
            if (!is_column_sound(profile, table, &table->columns[i]))
                return false;
    array_for_each(location, &profile->locations)
        if ((uint64_t)location->first_site + location->site_count > profile->sites.count ||
            location->site_count > DEEPEST_INLINING || (profile->run.has_symbols && !location->site_count))
            return false;
    array_for_each(thread, &profile->threads)
        if (thread->creator > profile->threads.count)
            return false;
    array_for_each(frame, &profile->frames)
        if (frame->length_ns < 0)
            return false;
    return profile->run.period_ns > 0 && profile->run.length_ns >= 0 && profile->run.cores > 0;
}

static bool take_chunks(struct profile *profile, struct chunk_file *file, struct error *error)
{
    array_for_each(chunk, &file->chunks) {
        struct payload payload;
        if ((*chunk)->type != CHUNK_PROFILE)
            continue;
        if (!chunk_load(file, *chunk, NULL, &payload, error))
            return false;
        struct reader reader = {.data = payload.data, .size = payload.size};
        while (reader_has_more(&reader))
            reader.failed |= !take_rows(profile, &reader);
        payload_finish(&payload);
        if (reader.failed)
            return chunk_damaged(file, *chunk, "holds malformed tables", error);
    }
    return is_sound(profile) || fail(error, "%s is damaged: its tables do not fit together; profile again", file->path);
}

static bool check_has_profile(const struct chunk_file *file, struct error *error)
{
    if (chunk_file_has(file, CHUNK_PROFILE))
        return true;
    return fail(error,
                file->cut_off ? "%s was cut off before it held any CPU samples; record them with `glspy profile`"
                              : "%s holds no CPU samples; record them with `glspy profile -- ./game`",
                file->path);
}

struct profile *profile_read(const char *path, struct error *error)
{
    struct profile *profile = NEW(struct profile);
    struct chunk_file file;
    bool is_read =
        chunk_file_open(&file, path, error) && check_has_profile(&file, error) && take_chunks(profile, &file, error);
    if (is_read && file.cut_off)
        profile->run.was_cut_off = true;
    chunk_file_close(&file);
    if (!is_read) {
        profile_destroy(profile);
        return NULL;
    }
    if (!profile->run.has_symbols)
        profile_symbolize(profile, NULL);
    return profile;
}
