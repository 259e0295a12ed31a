#include "replay/questions/resources/layout.h"

#include <ctype.h>

#include "common/gl/draw.h"

static const struct {
    const char *name;
    GLenum type;
} types[] = {
    {"float", GL_FLOAT},           {"vec", GL_FLOAT},         {"half", GL_HALF_FLOAT},
    {"fixed", GL_FIXED},           {"int", GL_INT},           {"ivec", GL_INT},
    {"uint", GL_UNSIGNED_INT},     {"uvec", GL_UNSIGNED_INT}, {"short", GL_SHORT},
    {"ushort", GL_UNSIGNED_SHORT}, {"byte", GL_BYTE},         {"ubyte", GL_UNSIGNED_BYTE},
};

/* Puts it behind the others, and takes the name. */
static void add_column(input_list *columns, char *name, GLenum type, int components, bool normalized)
{
    uint64_t offset = columns->count ? columns->items[0].stride : 0;
    *array_add(columns) = (struct input_column){.name = name,
                                                .source = INPUT_BUFFER,
                                                .format = type,
                                                .components = components,
                                                .normalized = normalized,
                                                .offset = offset};
    array_for_each(column, columns)
        column->stride = offset + attribute_size(components, type);
}

static bool parse_column(const char *word, input_list *columns, struct error *error)
{
    for (size_t i = 0; i < LENGTH(types); i++) {
        if (strncasecmp(word, types[i].name, strlen(types[i].name)) != 0)
            continue;
        const char *rest = word + strlen(types[i].name);
        int components = *rest >= '1' && *rest <= '4' ? *rest++ - '0' : 1;
        bool normalized = tolower((unsigned char)*rest) == 'n';
        if (rest[normalized])
            break;
        add_column(columns, text_format("c%zu", columns->count), types[i].type, components, normalized);
        return true;
    }
    return fail(error,
                "--as: '%.80s' is not a type; give float, half, fixed, int, uint, short, ushort, byte or ubyte, then "
                "perhaps a count up to 4 and n for normalised, as in float3,ubyte4n",
                word);
}

bool layout_parse(const char *text, input_list *columns, struct error *error)
{
    AUTO_FREE char *list = text_copy(text);
    char *rest;
    const char *word = strtok_r(list, ", \t\r\n", &rest) ?: "";
    while (word && parse_column(word, columns, error))
        word = strtok_r(rest, ", \t\r\n", &rest);
    return !word;
}

/* The last use as vertices or indices by a draw that has run, or else the first by a later draw. */
static const struct use *nearest_geometry_use(const struct catalog *catalog, const struct resource *buffer)
{
    const struct use *nearest = NULL;
    for (const struct use *use = buffer->used ? buffer->used->first_use : NULL; use; use = use->next_of_object) {
        if ((use->role == USE_VERTICES || use->role == USE_INDICES) &&
            (!nearest || use->event->call < catalog->calls_done))
            nearest = use;
    }
    return nearest;
}

static void guess(const struct resource *buffer, input_list *columns)
{
    bool is_counts = false, is_pixels = false;
    for (const struct use *use = buffer->used ? buffer->used->first_use : NULL; use; use = use->next_of_object) {
        is_counts |= use->role == USE_INDIRECT || use->role == USE_ATOMIC;
        is_pixels |= use->role == USE_READ_BACK || (use->role == USE_UPLOAD && (use->access & USE_READS));
    }
    size_t size = buffer->buffer.size;
    GLenum type = is_pixels || size % 4 ? GL_UNSIGNED_BYTE : is_counts ? GL_UNSIGNED_INT : GL_FLOAT;
    add_column(columns, text_copy("c0"), type, size % attribute_size(4, type) ? 1 : 4, false);
}

DEFINE_ORDER_BY(compare_offsets, struct input_column, offset)

static void take_attributes(struct replay *replay, const struct record *draw, GLuint buffer, input_list *columns)
{
    AUTO(elements_finish) struct draw_elements elements = {0};
    AUTO(inputs_finish) input_list inputs = {0};
    if (elements_read(replay, draw, &elements, &(struct error){0}))
        inputs_read(replay, draw, &elements, &inputs);
    array_for_each(input, &inputs)
        if (input->source == INPUT_BUFFER && input->buffer == buffer)
            *array_add(columns) =
                (struct input_column){.name = text_copy(input->name),
                                      .source = INPUT_BUFFER,
                                      .format = input->format,
                                      .components = input->components,
                                      .normalized = input->normalized,
                                      .offset = input->offset,
                                      .stride = input->stride ?: attribute_size(input->components, input->format)};
    array_sort(columns, compare_offsets);
}

bool layout_find(struct catalog *catalog, const struct resource *buffer, input_list *columns, int64_t *draw,
                 struct error *error)
{
    const struct use *use = nearest_geometry_use(catalog, buffer);
    const struct usage_event *event = use ? use->event : NULL;
    const struct record *record;
    if (event && !(record = replay_seek_before_call(catalog->replay, event->call, error)))
        return false;
    if (event && use->role == USE_INDICES)
        add_column(columns, text_copy("index"), gl_call_get(&record->call, ROLE_TYPE, 0), 1, false);
    else if (event)
        take_attributes(catalog->replay, record, buffer->entity->name, columns);
    *draw = event && columns->count ? event->draw : -1;
    if (!columns->count)
        guess(buffer, columns);
    return true;
}

bool layout_adjust(input_list *columns, const struct options *options, struct error *error)
{
    uint64_t first = columns->items[0].offset, offset = first, stride = 0;
    if (!options_count(options, "offset", &offset, error) || !options_count(options, "stride", &stride, error))
        return false;
    if (offset > INT64_MAX || stride > INT32_MAX || (stride == 0 && options_get(options, "stride")))
        return fail(error, "--%s: the value is out of range; give an offset within the buffer, and a stride above 0",
                    offset > INT64_MAX ? "offset" : "stride");
    array_for_each(column, columns) {
        column->offset += offset - first;
        column->stride = stride ?: column->stride;
    }
    return true;
}

uint64_t layout_rows(const input_list *columns, uint64_t size)
{
    uint64_t rows = UINT64_MAX;
    array_for_each(column, columns) {
        uint64_t end = column->offset + attribute_size(column->components, column->format);
        uint64_t own = end > size ? 0 : (size - end) / column->stride + 1;
        rows = MIN(own, rows);
    }
    return rows;
}
