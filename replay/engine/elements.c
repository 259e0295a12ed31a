#include "replay/engine/elements.h"

#include "common/gl/draw.h"
#include "replay/file/record_check.h"
#include "replay/model/call_plan.h"

static bool name_unreadable(const struct gl_dispatch *gl, const char *what, struct error *error)
{
    return fail(error, "the draw's %s cannot be read: %s", what,
                buffers_are_readable(gl) ? "the driver refuses to map their buffer; replay on another"
                                         : "this driver cannot read buffers; replay on one with OpenGL ES 3.0");
}

static bool read_commands(const struct gl_dispatch *gl, const struct gl_call *call, struct draw_elements *elements,
                          struct error *error)
{
    size_t size = index_size(elements->index_type), length = (size ? 5 : 4) * sizeof(GLuint);
    bool is_multi = gl_call_find(call, ROLE_DRAW_COUNT) >= 0;
    uint64_t stride = is_multi ? call->args[gl_call_command(call)->param_count - 1].u : 0;
    for (int64_t i = 0; i < gl_call_get(call, ROLE_DRAW_COUNT, 1); i++) {
        GLuint words[5];
        if (!buffer_read_bound(gl, GL_DRAW_INDIRECT_BUFFER,
                               gl_call_get(call, ROLE_INDIRECT, 0) + i * (stride ?: length), length, words))
            return name_unreadable(gl, "indirect commands", error);
        *array_add(&elements->parts) = (struct draw_part){
            .count = words[0],
            .instances = words[1],
            .first = (uint64_t)words[2] * (size ?: 1),
            .base_vertex = size ? (GLint)words[3] : 0,
            .base_instance = gl->has.EXT_base_instance ? words[size ? 4 : 3] : 0,
        };
    }
    return true;
}

/* An argument of a single draw, or one element of a multi-draw's array. */
static int64_t part_value(const struct gl_call *call, enum gl_role role, int64_t part)
{
    int index = gl_call_find(call, role);
    if (index < 0 || gl_call_find(call, ROLE_DRAW_COUNT) < 0)
        return gl_call_get(call, role, 0);
    return role == ROLE_INDICES ? (int64_t)index_list_offset(call, index, part)
                                : ((const GLint *)gl_pointer(call->args[index]))[part];
}

static void read_arguments(const struct gl_call *call, struct draw_elements *elements)
{
    for (int64_t i = 0; i < gl_call_get(call, ROLE_DRAW_COUNT, 1); i++) {
        int64_t count = part_value(call, ROLE_COUNT, i), instances = gl_call_get(call, ROLE_INSTANCES, 1);
        *array_add(&elements->parts) = (struct draw_part){
            .first = part_value(call, elements->index_type ? ROLE_INDICES : ROLE_FIRST, i),
            .count = count > 0 ? count : 0,
            .instances = instances > 0 ? instances : 0,
            .base_vertex = part_value(call, ROLE_BASE_VERTEX, i),
            .base_instance = gl_call_get(call, ROLE_BASE_INSTANCE, 0),
        };
    }
}

static bool read_indices(struct replay *replay, const struct record *draw, struct draw_elements *elements,
                         struct draw_part *part, size_t size, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    int argument = gl_call_find(&draw->call, ROLE_INDICES);
    GLuint in_buffer = bound_buffer(gl, GL_ELEMENT_ARRAY_BUFFER);
    struct bytes source = {0}, copy = {0};
    const struct replay_object *buffer =
        in_buffer && !buffers_are_readable(gl) ? replay_object(replay, OBJECT_BUFFER, in_buffer) : NULL;
    if (buffer) {
        source = buffer->contents;
        in_buffer = 0;
    } else if (in_buffer) {
        source.size = buffer_info_bound(gl, GL_ELEMENT_ARRAY_BUFFER).size;
    } else if (gl_call_find(&draw->call, ROLE_DRAW_COUNT) >= 0) {
        source = *replay_client_indices(replay);
    } else if (argument >= 0 && record_has_data(draw, argument)) {
        source = (struct bytes){.data = gl_pointer(draw->call.args[argument]), .size = draw->sizes[argument]};
        part->first = 0;
    }
    size_t room = part->first < source.size ? (source.size - part->first) / size : 0;
    elements->lacks_indices |= part->count > room;
    part->count = MIN(part->count, room);
    part->first_index = elements->indices.count;

    bool read = !in_buffer || buffer_read_bound(gl, GL_ELEMENT_ARRAY_BUFFER, part->first, part->count * size,
                                                bytes_reserve(&copy, part->count * size + 1));
    for (uint64_t i = 0; read && i < part->count; i++)
        memcpy(array_add(&elements->indices), (in_buffer ? copy.data : source.data + part->first) + i * size, size);
    bytes_finish(&copy);
    return read || name_unreadable(gl, "indices", error);
}

static void find_span(const struct draw_elements *elements, struct draw_part *part)
{
    part->lowest = elements->index_type ? INT64_MAX : (int64_t)part->first;
    part->highest = elements->index_type ? INT32_MIN - 1ll : (int64_t)(part->first + part->count) - 1;
    for (uint64_t i = 0; elements->index_type && i < part->count; i++) {
        int64_t vertex = element_vertex(elements, part, i);
        if (vertex == VERTEX_RESTART)
            continue;
        part->lowest = MIN(vertex, part->lowest);
        part->highest = MAX(vertex, part->highest);
    }
}

bool elements_read(struct replay *replay, const struct record *draw, struct draw_elements *elements,
                   struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    const struct gl_call *call = &draw->call;
    *elements =
        (struct draw_elements){.mode = gl_call_get(call, ROLE_MODE, 0), .index_type = gl_call_get(call, ROLE_TYPE, 0)};
    if ((gl_call_command(call)->flags & COMMAND_UNSUPPORTED) || !gl->functions[call->id])
        return fail(error, "%s is not replayed here, so its vertices are not known; choose another draw",
                    gl_call_command(call)->name);
    if (!record_data_is_whole(draw) || (elements->index_type && !index_size(elements->index_type)))
        return record_malformed(replay_capture(replay), draw, error);
    elements->restarts =
        elements->index_type && gl->can.primitive_restart && gl->IsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    if (elements->mode == GL_PATCHES && gl->PatchParameteri) {
        elements->patch_vertices = gl_integer(gl, GL_PATCH_VERTICES);
        elements->restarts &= gl_integer(gl, GL_PRIMITIVE_RESTART_FOR_PATCHES_SUPPORTED) != 0;
    }
    if (gl_call_find(call, ROLE_INDIRECT) < 0)
        read_arguments(call, elements);
    else if (!read_commands(gl, call, elements, error))
        return false;
    size_t size = index_size(elements->index_type);
    array_for_each(part, &elements->parts) {
        if (size && !read_indices(replay, draw, elements, part, size, error))
            return false;
        find_span(elements, part);
        part->first_row = elements->rows;
        if (__builtin_add_overflow(elements->rows, part->count * part->instances, &elements->rows))
            return fail(error,
                        "the draw asks for more vertices than can be counted; check its arguments with `glspy calls`");
    }
    return true;
}

void elements_finish(struct draw_elements *elements)
{
    array_finish(&elements->parts);
    array_finish(&elements->indices);
}

int64_t element_vertex(const struct draw_elements *elements, const struct draw_part *part, uint64_t element)
{
    if (!elements->index_type)
        return (int64_t)(part->first + element);
    uint32_t index = elements->indices.items[part->first_index + element];
    bool restarts = elements->restarts && index == (UINT64_C(1) << 8 * index_size(elements->index_type)) - 1;
    return restarts ? VERTEX_RESTART : index + part->base_vertex;
}

struct item_span elements_span(const struct draw_elements *elements, GLuint divisor)
{
    struct item_span span = {INT64_MAX, INT64_MIN};
    array_for_each(part, &elements->parts) {
        if (!part->instances || part->highest < part->lowest)
            continue;
        span.first = MIN(span.first, divisor ? part->base_instance : part->lowest);
        span.last =
            MAX(span.last, divisor ? part->base_instance + (int64_t)((part->instances - 1) / divisor) : part->highest);
    }
    return span;
}

struct row_place row_locate(const struct draw_elements *elements, uint64_t row)
{
    size_t index = array_count_up_to(&elements->parts, first_row, row) - 1;
    const struct draw_part *part = &elements->parts.items[index];
    uint64_t element = (row - part->first_row) % part->count;
    return (struct row_place){index, (row - part->first_row) / part->count, element,
                              element_vertex(elements, part, element)};
}

int mode_corners(GLenum mode)
{
    if (mode == GL_POINTS || mode == GL_PATCHES)
        return 1;
    return mode <= GL_LINE_STRIP || mode == GL_LINES_ADJACENCY || mode == GL_LINE_STRIP_ADJACENCY ? 2 : 3;
}

/* Within a run of `count` elements that has no restart. */
static uint32_t corner_element(GLenum mode, uint32_t count, uint32_t primitive, uint32_t corner)
{
    uint32_t wound = primitive % 2 && corner < 2 ? 1 - corner : corner;
    switch (mode) {
    case GL_LINE_STRIP:
    case GL_LINE_LOOP:
        return (primitive + corner) % count;
    case GL_TRIANGLE_STRIP:
        return primitive + wound;
    case GL_TRIANGLE_FAN:
        return corner ? primitive + corner : 0;
    case GL_LINES_ADJACENCY:
        return 4 * primitive + 1 + corner;
    case GL_LINE_STRIP_ADJACENCY:
        return primitive + 1 + corner;
    case GL_TRIANGLES_ADJACENCY:
        return 6 * primitive + 2 * corner;
    case GL_TRIANGLE_STRIP_ADJACENCY:
        return 2 * (primitive + wound);
    default:
        return primitive * mode_corners(mode) + corner;
    }
}

static uint32_t run_length(const struct draw_elements *elements, const struct draw_part *part, uint64_t start)
{
    uint64_t end = elements->restarts ? start : part->count;
    while (end < part->count && element_vertex(elements, part, end) != VERTEX_RESTART)
        end++;
    return end - start;
}

void elements_assemble(const struct draw_elements *elements, const struct draw_part *part, element_list *corners)
{
    GLenum mode = elements->mode;
    corners->count = 0;
    for (uint64_t start = 0, count; start < part->count; start += count + 1) {
        count = run_length(elements, part, start);
        uint32_t primitives =
            primitive_count(mode, (GLsizei)count, elements->patch_vertices) * (elements->patch_vertices ?: 1);
        for (uint32_t i = 0; i < primitives; i++)
            for (int corner = 0; corner < mode_corners(mode); corner++)
                *array_add(corners) = start + corner_element(mode, count, i, corner);
    }
}

uint64_t elements_count_primitives(const struct draw_elements *elements)
{
    uint64_t primitives = 0;
    array_for_each(part, &elements->parts) {
        for (uint64_t start = 0, count; start < part->count; start += count + 1) {
            count = run_length(elements, part, start);
            primitives += primitive_count(elements->mode, (GLsizei)count, elements->patch_vertices) * part->instances;
        }
    }
    return primitives;
}
