#include "interposer/track/objects.h"

#include "common/gl/call_data.h"
#include "interposer/intercept.h"

struct map *objects_of_kind(struct context *context, enum gl_object_kind kind)
{
    return kind < OBJECT_FRAMEBUFFER ? &context->group->objects[kind] : &context->objects[kind];
}

struct object *object_find(struct context *context, enum gl_object_kind kind, GLuint name)
{
    return map_get(objects_of_kind(context, kind), name);
}

struct object *object_obtain(struct context *context, enum gl_object_kind kind, GLuint name)
{
    static const size_t sizes[OBJECT_KIND_COUNT] = {
        [OBJECT_BUFFER] = sizeof(struct buffer),
        [OBJECT_TEXTURE] = sizeof(struct texture),
        [OBJECT_RENDERBUFFER] = sizeof(struct texture),
        [OBJECT_SHADER] = sizeof(struct shader),
        [OBJECT_PROGRAM] = sizeof(struct program),
        [OBJECT_FRAMEBUFFER] = sizeof(struct framebuffer),
        [OBJECT_VERTEX_ARRAY] = sizeof(struct vertex_array),
        [OBJECT_TRANSFORM_FEEDBACK] = sizeof(struct feedback),
        [OBJECT_QUERY] = sizeof(struct query),
    };
    struct object *object = object_find(context, kind, name);
    if (!object) {
        object = memory_zeroed(sizes[kind] ?: sizeof *object);
        *object = (struct object){.kind = kind, .name = name, .references = 1};
        map_put(objects_of_kind(context, kind), name, object);
    }
    return object;
}

void *object_hold(void *object)
{
    if (object)
        ((struct object *)object)->references++;
    return object;
}

static void program_finish(struct program *program)
{
    program_set_edit(program, &(struct bytes){0});
    bytes_finish(&program->pending);
    bytes_finish(&program->linked);
    bytes_finish(&program->survivor_record);
    executable_finish(&program->survivor);
    spill_finish(&program->binary);
    array_finish(&program->last_shaders);
}

static void framebuffer_finish(struct framebuffer *framebuffer)
{
    array_for_each(attachment, &framebuffer->attachments)
        object_release(attachment->texture);
    array_finish(&framebuffer->attachments);
}

static void drop_held_buffers(struct vertex_array *array)
{
    for (int slot = 0; slot < VERTEX_ARRAY_SLOTS; slot++) {
        object_release(array->held[slot]);
        array->held[slot] = NULL;
    }
    array->changed_slots = 0;
}

void object_release(void *any)
{
    struct object *object = any;
    if (!object || --object->references > 0)
        return;
    if (object->kind == OBJECT_TEXTURE || object->kind == OBJECT_RENDERBUFFER)
        texture_finish(any);
    else if (object->kind == OBJECT_BUFFER)
        spill_finish(&((struct buffer *)any)->kept);
    else if (object->kind == OBJECT_SHADER)
        free(((struct shader *)any)->compiled_source);
    else if (object->kind == OBJECT_PROGRAM)
        program_finish(any);
    else if (object->kind == OBJECT_FRAMEBUFFER)
        framebuffer_finish(any);
    free(object);
}

static void release_name(void *any)
{
    struct object *object = any;
    if (!object)
        return;
    object->deleted = true;
    if (object->kind == OBJECT_VERTEX_ARRAY)
        drop_held_buffers(any);
    object_release(object);
}

void object_remove(struct context *context, enum gl_object_kind kind, GLuint name)
{
    release_name(map_remove(objects_of_kind(context, kind), name));
}

void objects_forget_shared(struct share_group *group)
{
    for (size_t kind = 0; kind < LENGTH(group->objects); kind++)
        map_finish(&group->objects[kind], release_name);
}

void objects_forget_unshared(struct context *context)
{
    for (size_t kind = 0; kind < LENGTH(context->objects); kind++)
        map_finish(&context->objects[kind], release_name);
    for (int i = 0; i < TEXTURE_TARGET_COUNT; i++)
        release_name(context->default_textures[i]);
    array_for_each(array, &context->changed_arrays)
        object_release(*array);
    array_finish(&context->changed_arrays);
    array_for_each(orphan, &context->orphans)
        object_release(*orphan);
    array_finish(&context->orphans);
}

static void unbind(struct context *context, enum gl_object_kind kind, GLuint name)
{
    GLuint *bindings[] = {
        kind == OBJECT_BUFFER ? &context->array_buffer : NULL,
        kind == OBJECT_VERTEX_ARRAY ? &context->vertex_array : NULL,
        kind == OBJECT_FRAMEBUFFER ? &context->framebuffers.draw : NULL,
        kind == OBJECT_FRAMEBUFFER ? &context->framebuffers.read : NULL,
    };
    for (size_t i = 0; i < LENGTH(bindings); i++)
        if (bindings[i] && *bindings[i] == name)
            *bindings[i] = 0;
    if (kind == OBJECT_TEXTURE || kind == OBJECT_RENDERBUFFER)
        framebuffers_detach(context, (struct texture *)object_find(context, kind, name));
}

/* Under the lock throughout, since another thread may be given the names at once. */
static void on_delete(struct context *context, struct gl_call *call, const struct hook *next)
{
    enum gl_object_kind kind = gl_call_object_kind(call, 1);
    const GLuint *names = gl_pointer(call->args[1]);
    shim_lock();
    forward(context, call, next);
    for (size_t i = 0; i < call_array_length(call, 1); i++) {
        if (names[i] == 0)
            continue;
        unbind(context, kind, names[i]);
        object_remove(context, kind, names[i]);
    }
    shim_unlock();
}

hook_function *object_hook(enum gl_command_id canonical)
{
    const struct gl_command *command = &gl_commands[canonical];
    bool deletes_names = (command->flags & COMMAND_DELETES) && command->param_count == 2 &&
                         command->params[1].rule == DATA_ARRAY && command->params[1].object != OBJECT_NONE;
    return deletes_names ? on_delete : NULL;
}
