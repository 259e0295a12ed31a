/* Vertices and indices in the program's own memory, of which exactly what a draw read may be touched. */
#include "common/gl/draw.h"
#include "common/gl/program/variables.h"
#include "common/gl/state/vertex_attributes.h"
#include "interposer/capture/recording.h"

struct span {
    int64_t first, last; /* empty if last < first */
};

static void span_include(struct span *span, int64_t first, int64_t last)
{
    if (last < first)
        return;
    span->first = first < span->first ? first : span->first;
    span->last = last > span->last ? last : span->last;
}

/* An enabled array that the program does not read may well dangle. */
static uint32_t attributes_read(struct context *context)
{
    struct draw_programs programs = draw_programs_get(&context->gl);
    if (programs.count == 0)
        return 0;
    struct program *program = (struct program *)object_obtain(context, OBJECT_PROGRAM, programs.names[0]);
    if (program->attributes_serial == program->link_serial)
        return program->attributes;
    own_work_begin(context);
    if (gl_program_integer(&context->gl, programs.names[0], GL_LINK_STATUS)) {
        struct program_variables variables = program_variables_read(&context->gl, programs.names[0]);
        program->attributes = variables.attribute_locations;
        program_variables_finish(&variables);
    }
    own_work_end(context);
    program->attributes_serial = program->link_serial;
    return program->attributes;
}

static uint32_t client_attributes(struct context *context)
{
    uint32_t found = 0;
    for (uint32_t left = context->vertex_array ? 0 : attributes_read(context); left; left &= left - 1) {
        GLuint buffer;
        if (vertex_attribute_is_array(&context->gl, __builtin_ctz(left), &buffer) && !buffer)
            found |= left & -left;
    }
    return found;
}

static void include_indices(struct context *context, struct span *span, GLenum type, const void *indices, int64_t count,
                            int64_t base)
{
    const struct gl_dispatch *gl = &context->gl;
    GLuint buffer = bound_buffer(gl, GL_ELEMENT_ARRAY_BUFFER);
    size_t size = index_size(type);
    void *copy = buffer && count > 0 ? malloc(count * size + 1) : NULL;
    if (buffer && count > 0) {
        struct buffer *source = (struct buffer *)object_obtain(context, OBJECT_BUFFER, buffer);
        own_work_begin(context);
        bool read = copy && buffer_contents(context, source, (uintptr_t)indices, count * size, copy);
        own_work_end(context);
        if (!read)
            recording_mark_object(FIDELITY_MISSING, &source->object,
                                  "its indices could not be read, and so neither could the client-side vertices");
        indices = read ? copy : NULL;
    }
    bool restarts = gl->can.primitive_restart && gl->IsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    for (int64_t i = 0; indices && i < count; i++) {
        uint32_t index = 0;
        memcpy(&index, (const char *)indices + i * size, size);
        if (!restarts || index != (UINT64_C(1) << 8 * size) - 1)
            span_include(span, index + base, index + base);
    }
    free(copy);
}

/* An argument of a single draw, or one element of a multi-draw's array. */
static int64_t draw_value(const struct gl_call *call, enum gl_role role, int64_t draw)
{
    int index = gl_call_find(call, role);
    if (index < 0 || gl_call_find(call, ROLE_DRAW_COUNT) < 0)
        return gl_call_get(call, role, 0);
    const void *array = gl_pointer(call->args[index]);
    if (!array)
        return 0;
    return role == ROLE_INDICES ? (int64_t)(uintptr_t)((const void *const *)array)[draw] : ((const GLint *)array)[draw];
}

static struct span vertices_read(struct context *context, const struct gl_call *call)
{
    struct span span = {INT64_MAX, -1};
    for (int64_t draw = 0; draw < gl_call_get(call, ROLE_DRAW_COUNT, 1); draw++) {
        int64_t first = draw_value(call, ROLE_FIRST, draw), count = draw_value(call, ROLE_COUNT, draw);
        if (gl_call_find(call, ROLE_INDICES) < 0)
            span_include(&span, first, first + count - 1);
        else
            include_indices(context, &span, gl_call_get(call, ROLE_TYPE, 0),
                            (const void *)(uintptr_t)draw_value(call, ROLE_INDICES, draw), count,
                            draw_value(call, ROLE_BASE_VERTEX, draw));
    }
    return span;
}

static void record_array(const struct gl_dispatch *gl, struct emitter *out, const struct gl_call *call, GLuint index,
                         struct span span)
{
    struct vertex_attribute attribute = vertex_attribute_get(gl, index);
    const struct vertex_binding *source = &attribute.source;
    if (source->divisor) {
        span.first = gl_call_get(call, ROLE_BASE_INSTANCE, 0);
        span.last = span.first + (gl_call_get(call, ROLE_INSTANCES, 1) - 1) / source->divisor;
    }
    int64_t start = span.first * (int64_t)source->stride;
    if (source->offset)
        emit_glspyClientArray(out, index, attribute.components, attribute.type, attribute.normalized, attribute.integer,
                              attribute.given_stride, start, (span.last - span.first) * source->stride + attribute.size,
                              (const char *)(uintptr_t)source->offset + start);
}

static void record_index_lists(struct emitter *out, const struct gl_call *call)
{
    struct bytes all = {0};
    for (int64_t draw = 0; draw < gl_call_get(call, ROLE_DRAW_COUNT, 0); draw++) {
        const void *list = (const void *)(uintptr_t)draw_value(call, ROLE_INDICES, draw);
        if (list)
            bytes_append(&all, list, draw_value(call, ROLE_COUNT, draw) * index_size(gl_call_get(call, ROLE_TYPE, 0)));
    }
    emit_glspyClientIndices(out, all.size, bytes_text(&all));
    bytes_finish(&all);
}

void client_arrays_record(struct context *context, const struct gl_call *call)
{
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    bool has_lists = call->id == CMD_glMultiDrawElementsEXT || call->id == CMD_glMultiDrawElementsBaseVertexEXT;
    if (has_lists && !bound_buffer(&context->gl, GL_ELEMENT_ARRAY_BUFFER))
        record_index_lists(&out, call);
    uint32_t attributes = client_attributes(context);
    if (!attributes || gl_call_find(call, ROLE_COUNT) < 0 || gl_call_get(call, ROLE_INSTANCES, 1) <= 0)
        return;
    struct span span = vertices_read(context, call);
    for (; attributes && span.first <= span.last; attributes &= attributes - 1)
        record_array(&context->gl, &out, call, __builtin_ctz(attributes), span);
}
