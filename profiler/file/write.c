#include "profiler/file/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/format/chunk_writer.h"
#include "profiler/file/tables.h"

struct profile_writer {
    char *path, *unfinished; /* the latter is NULL for a device or pipe */
    struct chunk_writer *chunks;
    size_t written[TABLE_COUNT]; /* rows in the file */
};

static void destroy(struct profile_writer *writer)
{
    free(writer->path);
    free(writer->unfinished);
    free(writer);
}

struct profile_writer *profile_writer_create(const char *path, struct error *error)
{
    struct profile_writer *writer = NEW(struct profile_writer);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    writer->path = realpath(path, NULL) ?: text_copy(path);
    if (path[0] && (!exists || (S_ISREG(status.st_mode) && access(path, W_OK) == 0)))
        writer->unfinished = text_format("%s.%d.part", writer->path, getpid());
    int fd =
        open(writer->unfinished ?: path, O_WRONLY | O_CLOEXEC | (writer->unfinished ? O_CREAT | O_TRUNC : 0), 0666);
    if (fd >= 0 && exists && writer->unfinished)
        fchmod(fd, status.st_mode);
    if (fd >= 0 && (writer->chunks = chunk_writer_create(fd)))
        return writer;
    error_set(error, "cannot write %s: %s; choose another place", path, strerror(errno));
    if (writer->unfinished)
        unlink(writer->unfinished);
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

/* One chunk holds all that its rows refer to. */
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
    int cause = chunk_writer_close(writer->chunks);
    if (profile && !cause && writer->unfinished && rename(writer->unfinished, writer->path) != 0)
        cause = errno;
    if (writer->unfinished && (cause || !profile))
        unlink(writer->unfinished);
    if (profile && cause)
        error_set(error, "cannot write %s: %s; make room, or choose another place", writer->path, strerror(cause));
    destroy(writer);
    return profile && !cause;
}
