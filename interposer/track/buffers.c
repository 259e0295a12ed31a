/* Buffers, and the vertex arrays that hold them. */
#include "common/gl/call_data.h"
#include "interposer/errors.h"
#include "interposer/track/orphans.h"

struct buffer_info buffer_describe(struct context *context, GLuint name)
{
    struct buffer_info info = buffer_info_named(&context->gl, name);
    const struct buffer *buffer = (struct buffer *)object_find(context, OBJECT_BUFFER, name);
    if (info.mapping && buffer && buffer->map_length) {
        info.map_offset = buffer->map_offset;
        info.map_length = buffer->map_length;
        info.access = buffer->access;
    }
    return info;
}

bool buffer_contents(struct context *context, const struct buffer *buffer, size_t offset, size_t size, void *out)
{
    if (buffer->object.deleted || !buffers_are_readable(&context->gl))
        return spill_read(&buffer->kept, offset, size, out);
    return buffer_read(&context->gl, buffer->object.name, offset, size, out);
}

static struct buffer *buffer_bound(struct context *context, GLenum target)
{
    GLuint name = bound_buffer(&context->gl, target);
    return name ? (struct buffer *)object_obtain(context, OBJECT_BUFFER, name) : NULL;
}

static void on_write(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (buffers_are_readable(&context->gl)) {
        forward(context, call, next);
        return;
    }
    if (!forward_checked(context, call, next))
        return;
    shim_lock();
    struct buffer *buffer = buffer_bound(context, call->args[0].u);
    if (buffer && call->id == CMD_glBufferData)
        spill_set(&buffer->kept, gl_pointer(call->args[2]), call->args[1].i);
    else if (buffer && call->args[3].u)
        spill_write(&buffer->kept, call->args[1].i, gl_pointer(call->args[3]), call->args[2].i);
    shim_unlock();
}

static void on_unmap(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (!buffers_are_readable(&context->gl)) {
        shim_lock();
        mute_debug_output(context);
        struct buffer *buffer = buffer_bound(context, call->args[0].u);
        struct buffer_info info = buffer ? buffer_describe(context, buffer->object.name) : (struct buffer_info){0};
        if (info.mapping)
            spill_set(&buffer->kept, info.mapping, info.size);
        unmute_debug_output(context);
        shim_unlock();
    }
    forward(context, call, next);
}

static void on_map(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    if (context->gl.can.buffer_map_queries || !call->result.u)
        return;
    bool is_range = call->id != CMD_glMapBufferOES;
    shim_lock();
    struct buffer *buffer = buffer_bound(context, call->args[0].u);
    if (buffer) {
        buffer->map_offset = is_range ? call->args[1].i : 0;
        buffer->map_length = is_range ? call->args[2].i : 0;
        buffer->access = is_range ? call->args[3].u : 0;
    }
    shim_unlock();
}

static struct vertex_array *obtain_vertex_array(struct context *context, GLuint name)
{
    struct object *array = object_find(context, OBJECT_VERTEX_ARRAY, name);
    if (!array) {
        shim_lock();
        array = object_obtain(context, OBJECT_VERTEX_ARRAY, name);
        shim_unlock();
    }
    return (struct vertex_array *)array;
}

void vertex_array_note(struct context *context, GLuint slot, GLuint buffer)
{
    struct vertex_array *array = obtain_vertex_array(context, context->vertex_array);
    if (!array->changed_slots)
        *array_add(&context->changed_arrays) = object_hold(array);
    array->names[slot] = buffer;
    array->changed_slots |= UINT64_C(1) << slot;
}

/* Replaces the name in each changed slot by a reference to its buffer. */
static void resolve_names(struct context *owner, struct vertex_array *array)
{
    for (int slot = 0; slot < VERTEX_ARRAY_SLOTS; slot++) {
        if (!(array->changed_slots >> slot & 1))
            continue;
        struct buffer *previous = array->held[slot];
        array->held[slot] =
            array->names[slot] ? object_hold(object_obtain(owner, OBJECT_BUFFER, array->names[slot])) : NULL;
        object_release(previous);
    }
    array->changed_slots = 0;
}

static void resolve_own_arrays(struct context *context)
{
    array_for_each(array, &context->changed_arrays) {
        resolve_names(context, *array);
        object_release(*array);
    }
    context->changed_arrays.count = 0;
}

/* Only its own thread may use another context's `changed_arrays`, so this searches all its arrays for the names. */
static void resolve_arrays_naming(struct context *other, const GLuint *names, size_t count)
{
    map_for_each(entry, &other->objects[OBJECT_VERTEX_ARRAY]) {
        struct vertex_array *array = entry->value;
        for (int slot = 0; array->changed_slots && slot < VERTEX_ARRAY_SLOTS; slot++)
            for (size_t i = 0; array->names[slot] && i < count; i++)
                if (array->names[slot] == names[i])
                    resolve_names(other, array);
    }
}

struct buffer *vertex_array_orphan(struct vertex_array *array, int slot)
{
    struct buffer *held = slot < VERTEX_ARRAY_SLOTS && !(array->changed_slots >> slot & 1) ? array->held[slot] : NULL;
    return held && held->object.deleted ? held : NULL;
}

static void on_barrier(struct context *context, struct gl_call *call, const struct hook *next)
{
    orphans_note_barrier();
    forward(context, call, next);
}

static void on_delete_buffers(struct context *context, struct gl_call *call, const struct hook *next)
{
    const GLuint *names = gl_pointer(call->args[1]);
    size_t count = call_array_length(call, 1);
    shim_lock();
    resolve_own_arrays(context);
    for (struct context *other = contexts; other; other = other->next)
        if (other != context && other->group == context->group)
            resolve_arrays_naming(other, names, count);
    struct vertex_array *bound = obtain_vertex_array(context, context->vertex_array);
    for (size_t i = 0; i < count; i++) {
        struct buffer *buffer = (struct buffer *)object_find(context, OBJECT_BUFFER, names[i]);
        for (int slot = 0; buffer && slot < VERTEX_ARRAY_SLOTS; slot++) {
            if (bound->held[slot] == buffer) {
                bound->held[slot] = NULL;
                bound->names[slot] = 0;
                buffer->object.references--;
            }
        }
        if (buffer && buffer->object.references > 1)
            orphan_keep(context, buffer);
    }
    forward(context, call, next);
    orphans_sweep(context);
    shim_unlock();
}

/* A program that deletes arrays but no buffers must not make `changed_arrays` grow for ever. */
static void on_delete_arrays(struct context *context, struct gl_call *call, const struct hook *next)
{
    const GLuint *names = gl_pointer(call->args[1]);
    shim_lock();
    /* A name that the program deletes a second time may be ours by now. */
    for (size_t i = 0; i < call_array_length(call, 1); i++) {
        struct buffer *orphan = orphan_kept_by(context, names[i]);
        if (orphan)
            orphan_read(context, orphan);
    }
    forward(context, call, next);
    resolve_own_arrays(context);
    orphans_sweep(context);
    shim_unlock();
}

static void on_is_array(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    if (orphan_kept_by(context, call->args[0].u))
        call->result.u = GL_FALSE;
}

hook_function *buffer_hook(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glBufferData:
    case CMD_glBufferSubData:
        return on_write;
    case CMD_glMapBufferRange:
    case CMD_glMapBufferOES:
        return on_map;
    case CMD_glUnmapBuffer:
        return on_unmap;
    case CMD_glDeleteBuffers:
        return on_delete_buffers;
    case CMD_glMemoryBarrier:
        return on_barrier;
    case CMD_glDeleteVertexArrays:
        return on_delete_arrays;
    case CMD_glIsVertexArray:
        return on_is_array;
    default:
        return NULL;
    }
}
