#include "profiler/file/file.h"

#include <errno.h>

#include "common/format/chunk_writer.h"
#include "profiler/file/tables.h"
#include "common/base/output/output_file.h"

struct profile_writer {
    char *path;
    struct output_file file;
    struct chunk_writer *chunks;
    size_t written[TABLE_COUNT]; /* how many rows of each table are in the file */
};

static void destroy(struct profile_writer *writer)
{
    free(writer->path);
    output_file_discard(&writer->file);
    free(writer);
}

struct profile_writer *profile_writer_create(const char *path, struct error *error)
{
    struct profile_writer *writer = NEW(struct profile_writer);
    writer->path = text_copy(path);
    int fd = output_file_open(&writer->file, path, MEDIA_GLSPY, 0);
    if (fd >= 0 && (writer->chunks = chunk_writer_create(fd)))
        return writer;
    output_file_fail(path, MEDIA_GLSPY, error);
    destroy(writer);
    return NULL;
}

static bool is_stream(enum table_id id)
{
    return id == TABLE_SAMPLES || id == TABLE_EVENTS;
}

static void put_column(struct bytes *out, const struct table *table, const struct column *column, struct rows rows,
                       size_t first)
{
    uint64_t previous = 0;
    for (size_t row = first; row < rows.count; row++) {
        uint64_t value = cell_get(rows.items + row * table->row_size, column), stored = value - previous;
        bytes_append_varint(out, stored << 1 ^ (uint64_t)((int64_t)stored >> 63));
        previous = column->is_delta ? value : 0;
    }
}

/* Writes all tables in one chunk, so that a truncated file never refers to rows that it lacks. */
static void put_tables(struct profile_writer *writer, const struct profile *profile, bool is_last)
{
    struct bytes out = {0};
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        const struct table *table = &tables[id];
        struct rows rows = table_rows(profile, table);
        bool may_change = id == TABLE_RUN || (is_last && id != TABLE_STRINGS && id != TABLE_NODES);
        size_t first = is_stream(id) || may_change ? 0 : writer->written[id], columns = table_column_count(table);
        size_t place = is_stream(id) ? writer->written[id] : first;
        if (first == rows.count)
            continue;
        for (const size_t *number = (size_t[]){id, place, rows.count - first, columns}, *end = number + 4;
             number < end;)
            bytes_append_varint(&out, *number++);
        for (size_t row = first; id == TABLE_STRINGS && row < rows.count; row++)
            bytes_append_string(&out, text_of(profile, row));
        for (size_t i = 0; i < columns; i++)
            put_column(&out, table, &table->columns[i], rows, first);
        writer->written[id] = place + rows.count - first;
    }
    chunk_writer_add(writer->chunks, CHUNK_PROFILE, &out);
}

void profile_writer_flush(struct profile_writer *writer, struct profile *profile)
{
    put_tables(writer, profile, false);
    profile->samples.count = profile->events.count = 0;
}

bool profile_writer_close(struct profile_writer *writer, const struct profile *profile, struct error *error)
{
    if (profile)
        put_tables(writer, profile, true);
    errno = chunk_writer_close(writer->chunks);
    bool saved = profile && ((errno == 0 && output_file_commit(&writer->file)) ||
                             output_file_fail(writer->path, MEDIA_GLSPY, error));
    destroy(writer);
    return saved;
}
