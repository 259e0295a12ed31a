#include "interposer/track/orphans.h"

#include "interposer/errors.h"

static bool program_uses_barriers;

void orphans_note_barrier(void)
{
    __atomic_store_n(&program_uses_barriers, true, __ATOMIC_RELAXED);
}

static void read_bound(const struct context *context, GLenum target, struct buffer *buffer)
{
    /* On a tiler, the barrier before a read submits every pass that is open. */
    AUTO_FREE struct gl_dispatch *gl = NEW(struct gl_dispatch);
    *gl = context->gl;
    if (!__atomic_load_n(&program_uses_barriers, __ATOMIC_RELAXED))
        gl->MemoryBarrier = NULL;
    size_t size = buffer_info_bound(gl, target).size;
    AUTO_FREE void *data = malloc(size + 1);
    if (data && buffer_read_bound(gl, target, 0, size, data))
        spill_set(&buffer->kept, data, size);
}

/* Another context could not use our vertex array. */
static bool may_be_held_elsewhere(const struct context *context, const struct buffer *buffer)
{
    for (struct context *other = contexts; other; other = other->next) {
        if (other == context || other->group != context->group)
            continue;
        if (buffer->has_fed_texture)
            return true;
        map_for_each(entry, &other->objects[OBJECT_VERTEX_ARRAY])
            for (int slot = 0; slot < VERTEX_ARRAY_SLOTS; slot++)
                if (((const struct vertex_array *)entry->value)->held[slot] == buffer)
                    return true;
    }
    return false;
}

void orphan_keep(struct context *context, struct buffer *buffer)
{
    const struct gl_dispatch *gl = &context->gl;
    if (!buffers_are_readable(gl))
        return; /* Its contents have been kept all along. */
    mute_debug_output(context);
    if (gl->BindVertexArray && !may_be_held_elsewhere(context, buffer)) {
        GLuint previous = gl_integer(gl, GL_VERTEX_ARRAY_BINDING);
        gl->GenVertexArrays(1, &buffer->keeper);
        gl->BindVertexArray(buffer->keeper);
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer->object.name);
        gl->BindVertexArray(previous);
        *array_add(&context->orphans) = object_hold(buffer);
    } else {
        GLuint previous = bound_buffer(gl, GL_ARRAY_BUFFER);
        gl->BindBuffer(GL_ARRAY_BUFFER, buffer->object.name);
        read_bound(context, GL_ARRAY_BUFFER, buffer);
        gl->BindBuffer(GL_ARRAY_BUFFER, previous);
    }
    unmute_debug_output(context);
}

static void let_go(struct context *context, struct buffer **place)
{
    struct buffer *buffer = *place;
    context->gl.DeleteVertexArrays(1, &buffer->keeper);
    buffer->keeper = 0;
    *place = context->orphans.items[--context->orphans.count];
    object_release(buffer);
}

void orphan_read(struct context *context, struct buffer *buffer)
{
    const struct gl_dispatch *gl = &context->gl;
    for (size_t i = 0; buffer->keeper && i < context->orphans.count; i++) {
        if (context->orphans.items[i] != buffer)
            continue;
        mute_debug_output(context);
        GLuint previous = gl_integer(gl, GL_VERTEX_ARRAY_BINDING);
        gl->BindVertexArray(buffer->keeper);
        read_bound(context, GL_ELEMENT_ARRAY_BUFFER, buffer);
        gl->BindVertexArray(previous);
        unmute_debug_output(context);
        let_go(context, &context->orphans.items[i]);
        return;
    }
}

void orphans_sweep(struct context *context)
{
    for (size_t i = context->orphans.count; i-- > 0;)
        if (context->orphans.items[i]->object.references == 1)
            let_go(context, &context->orphans.items[i]);
}

struct buffer *orphan_kept_by(const struct context *context, GLuint vertex_array)
{
    array_for_each(orphan, &context->orphans)
        if ((*orphan)->keeper == vertex_array)
            return *orphan;
    return NULL;
}
