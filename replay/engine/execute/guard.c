#include "replay/engine/execute/guard.h"

#include "common/gl/draw.h"
#include "common/gl/state/vertex_attributes.h"
#include "replay/engine/elements.h"
#include "replay/engine/program.h"

void guard_follow(struct replay *replay, const struct gl_call *call)
{
    switch (gl_call_canonical(call)) {
    case CMD_glVertexAttribPointer:
    case CMD_glVertexAttribIPointer:
    case CMD_glEnableVertexAttribArray:
    case CMD_glBindVertexBuffer:
    case CMD_glVertexAttribBinding:
    case CMD_glDeleteBuffers:
    case CMD_glspyClientArray:
        replay->vertex_input_changes++;
        break;
    default:
        break;
    }
}

/* The enabled arrays that have no buffer. A vertex array that has none is not asked again until any may have changed.
 */
static uint32_t arrays_without_buffers(struct replay *replay, GLuint vertex_array)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct replay_object *object = object_named(replay, OBJECT_VERTEX_ARRAY, vertex_array);
    uint64_t *buffered_at = object         ? &object->buffered_at
                            : vertex_array ? &(uint64_t){0}
                                           : &replay->current->buffered_at;
    uint32_t found = 0;
    GLuint buffer;
    if (*buffered_at == replay->vertex_input_changes + 1)
        return 0;
    for (int i = 0, count = gl_integer(gl, GL_MAX_VERTEX_ATTRIBS); i < count && i < CLIENT_ARRAYS; i++)
        if (vertex_attribute_is_array(gl, i, &buffer) && !buffer)
            found |= 1u << i;
    *buffered_at = found ? 0 : replay->vertex_input_changes + 1;
    return found;
}

static GLuint bound_vertex_array(const struct gl_dispatch *gl)
{
    return gl->BindVertexArray ? gl_integer(gl, GL_VERTEX_ARRAY_BINDING) : 0;
}

bool guard_has_client_arrays(struct replay *replay)
{
    return arrays_without_buffers(replay, bound_vertex_array(&replay->gl));
}

static bool array_holds_draw(struct replay *replay, int index, const struct draw_elements *elements)
{
    const struct bytes *array = &replay->current->client_arrays[index];
    struct vertex_attribute attribute = vertex_attribute_get(&replay->gl, index);
    struct item_span span = elements_span(elements, attribute.source.divisor);
    if (span.last < span.first)
        return true;
    uint64_t step = attribute.source.stride,
             start = (uintptr_t)attribute.source.offset + span.first * step - (uintptr_t)array->data;
    return span.first >= 0 && span.last <= UINT32_MAX && start <= array->size &&
           (span.last - span.first) * step + attribute.size <= array->size - start;
}

static void warn_if_read(struct replay *replay, uint32_t arrays)
{
    const struct replay_object *program = replay_stage_program(replay, GL_VERTEX_SHADER);
    if ((arrays &= program_describe(replay, program)->variables.attribute_locations))
        replay_warn(replay, "the capture lacks vertices that attribute %d reads from the program's memory",
                    __builtin_ctz(arrays));
}

struct draw_guard guard_begin_draw(struct replay *replay, const struct record *draw)
{
    const struct gl_dispatch *gl = &replay->gl;
    GLuint vertex_array = bound_vertex_array(gl);
    struct draw_guard guard = {.disabled = arrays_without_buffers(replay, vertex_array)};
    if (!guard.disabled)
        return guard;
    AUTO(elements_finish) struct draw_elements elements = {0};
    bool is_known =
        !vertex_array && elements_read(replay, draw, &elements, &(struct error){0}) && !elements.lacks_indices;
    for (uint32_t left = guard.disabled; left; left &= left - 1) {
        int index = __builtin_ctz(left);
        if (is_known && array_holds_draw(replay, index, &elements))
            guard.disabled &= ~(1u << index);
        else
            gl->DisableVertexAttribArray(index);
    }
    warn_if_read(replay, guard.disabled);
    return guard;
}

void guard_end_draw(struct replay *replay, struct draw_guard guard)
{
    for (uint32_t left = guard.disabled; left; left &= left - 1)
        replay->gl.EnableVertexAttribArray(__builtin_ctz(left));
}
