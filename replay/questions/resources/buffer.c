/* `resource` for a buffer: its bytes, or a table of them. */
#include <inttypes.h>

#include "replay/questions/resources/layout.h"
#include "replay/questions/resources/table.h"

enum file_format { FILE_NONE = -1, FILE_CSV, FILE_RAW, FILE_BIN, FILE_FORMAT_COUNT };

static bool parse_file_format(const struct options *options, int *format, struct error *error)
{
    static const char *const names[FILE_FORMAT_COUNT] = {"csv", "raw", "bin"};
    static const char *const for_tables[] = {"as", "offset", "stride", "first", "count"};
    *format = FILE_NONE;
    if (!format_parse(options, names, FILE_FORMAT_COUNT, format, error))
        return false;
    for (size_t i = 0; *format >= FILE_RAW && i < LENGTH(for_tables); i++)
        if (options_get(options, for_tables[i]))
            return fail(error, "--%s is for a table, and raw bytes are the whole buffer; leave it out", for_tables[i]);
    return *format != FILE_NONE || !options_get(options, "output") ||
           fail(error, "--output: end a buffer's name in .csv or .raw, or give --format");
}

static bool read_bytes(struct catalog *catalog, const struct resource *resource, struct bytes *out, struct error *error)
{
    const struct buffer_info *info = &resource->buffer;
    if (info->mapping && !(info->access & GL_MAP_PERSISTENT_BIT_EXT))
        return fail(error, "the buffer is mapped there, so it cannot be read; choose a call after its unmap");
    if (!catalog_enter(catalog, resource, error))
        return false;
    if (!buffer_read(replay_gl(catalog->replay), info->size ? resource->object->name : 0, 0, info->size,
                     bytes_reserve(out, info->size)))
        return fail(error, "this driver has no way to read a buffer; replay on one with OpenGL ES 3.0");
    out->size += info->size;
    return true;
}

static void read_cell(const struct input_column *column, const struct bytes *data, uint64_t row, double values[4])
{
    struct input_column filled = *column;
    filled.data = *data;
    filled.integer = !column->normalized; /* as stored, and not rounded to a shader's float */
    input_value(&filled, &(struct draw_elements){0}, (struct row_place){.vertex = (int64_t)row}, values);
}

static uint64_t row_offset(const input_list *columns, uint64_t row)
{
    return columns->items[0].offset + row * columns->items[0].stride;
}

static void write_csv(const input_list *columns, const struct bytes *data, struct page page, struct bytes *out)
{
    bytes_printf(out, "row,offset");
    array_for_each(column, columns)
        csv_append_headings(out, "", column->name, column->components);
    for (uint64_t row = page.first; row < page.end; row++) {
        bytes_printf(out, "\n%" PRIu64 ",%" PRIu64, row, row_offset(columns, row));
        array_for_each(column, columns) {
            double values[4];
            read_cell(column, data, row, values);
            csv_append_numbers(out, values, column->components);
        }
    }
    bytes_printf(out, "\n");
}

static void add_rows(const input_list *columns, const struct bytes *data, struct page page, cJSON *rows)
{
    for (uint64_t row = page.first; row < page.end; row++) {
        cJSON *item = json_add_item(rows);
        json_add_count(item, "row", row);
        json_add_count(item, "offset", row_offset(columns, row));
        cJSON *cells = cJSON_AddArrayToObject(item, "values");
        array_for_each(column, columns) {
            double values[4];
            read_cell(column, data, row, values);
            cJSON_AddItemToArray(cells, json_numbers(values, column->components));
        }
    }
}

static void describe_columns(const input_list *columns, cJSON *items)
{
    array_for_each(column, columns) {
        cJSON *item = json_add_item(items);
        json_add_text(item, "name", column->name);
        json_add_enum(item, "type", GROUP_VertexAttribPointerType, column->format);
        json_add_count(item, "components", column->components);
        cJSON_AddBoolToObject(item, "normalized", column->normalized);
        json_add_count(item, "offset", column->offset);
        json_add_count(item, "stride", column->stride);
    }
}

static bool add_table(const input_list *columns, const struct bytes *data, bool is_for_file, struct asking *asking,
                      cJSON *answer, struct error *error)
{
    uint64_t rows = layout_rows(columns, data->size);
    struct page page;
    if (!page_parse(&asking->options, rows, is_for_file, &page, error))
        return false;
    describe_columns(columns, cJSON_AddArrayToObject(answer, "columns"));
    json_add_count(answer, "row_count", rows);
    json_add_count(answer, "first", page.first);
    add_rows(columns, data, is_for_file ? (struct page){0} : page, cJSON_AddArrayToObject(answer, "rows"));
    if (is_for_file) {
        write_csv(columns, data, page, &asking->attachment);
        asking->media_type = "text/csv";
    }
    if (rows == 0)
        answer_note(answer, "its %zu bytes hold no whole row from offset %" PRIu64, data->size, row_offset(columns, 0));
    return true;
}

static bool choose_columns(struct catalog *catalog, const struct resource *resource, const struct options *options,
                           input_list *columns, cJSON *answer, struct error *error)
{
    const char *types = options_get(options, "as");
    int64_t draw = -1;
    if (!(types ? layout_parse(types, columns, error) : layout_find(catalog, resource, columns, &draw, error)))
        return false;
    if (draw >= 0)
        json_add_count(answer, "layout_from", draw);
    else if (!types)
        answer_note(answer, "no draw reads it as vertices or indices, so the type is a guess; --as gives others");
    return layout_adjust(columns, options, error);
}

bool resource_read_buffer(struct catalog *catalog, const struct resource *resource, struct asking *asking,
                          cJSON *answer, struct error *error)
{
    int format;
    if (!parse_file_format(&asking->options, &format, error))
        return false;
    if (format >= FILE_RAW) {
        asking->media_type = "application/octet-stream";
        return read_bytes(catalog, resource, &asking->attachment, error);
    }
    AUTO_FREE struct bytes data = {0};
    AUTO(inputs_finish) input_list columns = {0};
    /* The bytes come first, since finding the columns moves the replay. */
    return read_bytes(catalog, resource, &data, error) &&
           choose_columns(catalog, resource, &asking->options, &columns, answer, error) &&
           add_table(&columns, &data, format == FILE_CSV, asking, answer, error);
}
