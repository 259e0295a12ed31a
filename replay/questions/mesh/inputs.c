#include "replay/questions/mesh/inputs.h"

#include <math.h>

#include "common/gl/draw.h"
#include "common/gl/state/vertex_attributes.h"
#include "replay/engine/program.h"

static void read_buffer(const struct gl_dispatch *gl, GLuint buffer, const struct draw_elements *elements,
                        struct input_column *input)
{
    struct item_span span = elements_span(elements, input->divisor);
    input->overruns = span.first < 0;
    if (span.last < 0)
        return;
    uint64_t size = buffer_info_named(gl, buffer).size;
    uint64_t end = input->offset + span.last * input->stride + attribute_size(input->components, input->format);
    input->start = input->offset + MAX(span.first, 0) * input->stride;
    input->overruns |= end > size;
    end = MIN(end, size);
    if (end <= input->start)
        return;
    input->unreadable =
        !buffer_read(gl, buffer, input->start, end - input->start, bytes_reserve(&input->data, end - input->start));
    input->data.size = input->unreadable ? 0 : end - input->start;
}

static void read_input(struct replay *replay, const struct draw_elements *elements, struct input_column *input)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    struct vertex_attribute attribute = vertex_attribute_get(gl, input->location);
    if (!attribute.enabled) {
        vertex_attribute_constant(gl, input->location, input->type->base, input->constant);
        return;
    }
    GLuint name = attribute.source.buffer;
    const struct replay_object *buffer = replay_object(replay, OBJECT_BUFFER, name);
    input->source = name ? INPUT_BUFFER : INPUT_CLIENT;
    input->buffer = buffer ? buffer->entity.name : 0;
    input->components = attribute.components;
    input->format = attribute.type;
    input->normalized = attribute.normalized;
    input->integer = attribute.integer;
    input->offset = attribute.source.offset + attribute.relative_offset;
    input->stride = attribute.source.stride;
    input->divisor = attribute.source.divisor;
    if (buffer) {
        read_buffer(gl, name, elements, input);
    } else if (!name) {
        const struct bytes *array = replay_client_array(replay, input->location);
        bytes_append(&input->data, array->data, array->size);
        input->start = (uintptr_t)array->data - (uintptr_t)input->offset;
        input->offset = 0;
    }
    input->unreadable |= !buffer && !input->data.size;
}

DEFINE_ORDER_BY(compare_locations, struct input_column, location)

void inputs_read(struct replay *replay, const struct record *draw, const struct draw_elements *elements,
                 input_list *inputs)
{
    array_for_each(attribute,
                   &program_describe(replay, record_programs(replay, draw).objects[0])->variables.attributes) {
        const struct variable_type *type = variable_type_find(attribute->type);
        for (int i = 0; type && i < attribute->size * type->columns; i++) {
            struct input_column *input = array_add(inputs);
            input->name = attribute->size * type->columns > 1 ? text_format("%s[%d]", attribute->name, i)
                                                              : text_copy(attribute->name);
            input->type = type;
            input->location = attribute->location + i;
            read_input(replay, elements, input);
        }
    }
    array_sort(inputs, compare_locations);
    gl_succeeded(replay_gl(replay));
}

void inputs_finish(input_list *inputs)
{
    array_for_each(input, inputs) {
        free(input->name);
        bytes_finish(&input->data);
    }
    array_finish(inputs);
}

static double from_integer(uint32_t word, int shift, int bits, bool is_signed, bool normalized)
{
    uint32_t top = word << (32 - bits - shift);
    double value = is_signed ? (double)((int32_t)top >> (32 - bits)) : (double)(top >> (32 - bits));
    return normalized ? fmax(value / (double)((UINT64_C(1) << (bits - is_signed)) - 1), -1) : value;
}

static double decode(const struct input_column *input, const uint8_t *data, int component)
{
    GLenum format = input->format;
    size_t size = attribute_size(1, format);
    bool is_packed = attribute_size(2, format) == size;
    bool is_reversed = format == GL_INT_2_10_10_10_REV || format == GL_UNSIGNED_INT_2_10_10_10_REV;
    bool is_signed = format == GL_BYTE || format == GL_SHORT || format == GL_INT || format == GL_INT_2_10_10_10_REV ||
                     format == GL_INT_10_10_10_2_OES;
    union {
        uint32_t word;
        uint16_t half;
        float real;
    } bits = {0};
    double value[4];
    memcpy(&bits, data + (is_packed ? 0 : component * size), size);
    if (format == GL_FLOAT)
        return bits.real;
    if (format == GL_FIXED)
        return (int32_t)bits.word / 65536.0;
    if (format == GL_HALF_FLOAT || format == GL_HALF_FLOAT_OES) {
        pixels_get(&(struct pixels){1, 1, GL_RED, GL_HALF_FLOAT, &bits}, 0, value);
        return value[0];
    }
    if (!is_packed)
        return from_integer(bits.word, 0, 8 * (int)size, is_signed, input->normalized);
    return from_integer(bits.word,
                        is_reversed     ? 10 * component
                        : component < 3 ? 22 - 10 * component
                                        : 0,
                        component < 3 ? 10 : 2, is_signed, input->normalized);
}

bool input_value(const struct input_column *input, const struct draw_elements *elements, struct row_place place,
                 double value[4])
{
    memcpy(value, input->source == INPUT_CONSTANT ? input->constant : (const double[4]){0, 0, 0, 1}, 4 * sizeof *value);
    if (input->source == INPUT_CONSTANT || place.vertex == VERTEX_RESTART)
        return place.vertex != VERTEX_RESTART;
    int64_t item = input->divisor
                       ? elements->parts.items[place.part].base_instance + (int64_t)(place.instance / input->divisor)
                       : place.vertex;
    uint64_t at = input->offset + item * input->stride - input->start;
    if (item < 0 || at > input->data.size || input->data.size - at < attribute_size(input->components, input->format))
        return false;
    for (int c = 0; c < input->components && c < 4; c++) {
        value[c] = decode(input, input->data.data + at, c);
        value[c] = input->integer ? value[c] : (float)value[c];
    }
    return true;
}
