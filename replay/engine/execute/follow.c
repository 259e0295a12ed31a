/* Notes, after a call has run, what a later record or an inspection needs and GL does not give back. */
#include "common/gl/call_data.h"
#include "replay/engine/session.h"

static void follow_names(struct replay *replay, const struct gl_call *captured, const struct gl_call *call)
{
    enum gl_object_kind kind = gl_call_object_kind(captured, 1);
    const GLuint *captured_names = gl_pointer(captured->args[1]), *names = gl_pointer(call->args[1]);
    for (size_t i = 0; i < call_array_length(captured, 1); i++) {
        if (gl_call_command(call)->flags & COMMAND_GENERATES)
            object_add(replay, kind, captured_names[i], names[i]);
        else
            object_forget(replay, object_captured(replay, kind, captured_names[i]));
        /* A vertex array goes on giving the name of a deleted buffer that it holds, so no other may get that name. */
        if (gl_call_canonical(call) == CMD_glDeleteBuffers && names[i])
            name_reserve(&replay->gl, OBJECT_BUFFER, names[i]);
    }
}

/* The framebuffer, renderbuffer or texture that is bound to the call's target, or NULL. */
static struct entity *bound_storage(struct replay *replay, const struct gl_call *call)
{
    GLenum target = call->args[0].u;
    if (command_attaches(gl_call_canonical(call))) {
        struct framebuffer_bindings bound = framebuffer_bindings_get(&replay->gl);
        return (struct entity *)object_named(replay, OBJECT_FRAMEBUFFER,
                                             target == GL_READ_FRAMEBUFFER ? bound.read : bound.draw);
    }
    if (target == GL_RENDERBUFFER)
        return (struct entity *)object_named(replay, OBJECT_RENDERBUFFER,
                                             gl_integer(&replay->gl, GL_RENDERBUFFER_BINDING));
    return (struct entity *)replay_bound_texture(replay, target);
}

static void follow_map(struct replay *replay, const struct gl_call *call)
{
    GLenum target = call->args[0].u;
    struct replay_object *buffer = object_named(replay, OBJECT_BUFFER, bound_buffer(&replay->gl, target));
    bool is_range = call->id != CMD_glMapBufferOES;
    if (!buffer || !call->result.u)
        return;
    buffer->mapping = gl_pointer(call->result);
    buffer->map_length = is_range ? (size_t)call->args[2].i : buffer_info_bound(&replay->gl, target).size;
    buffer->access = is_range ? call->args[3].u : GL_MAP_WRITE_BIT;
    if ((buffer->access & GL_MAP_READ_BIT) && buffer->map_length <= INT32_MAX)
        replay->last_read =
            (struct pixels){(int)buffer->map_length, 1, GL_RED_INTEGER, GL_UNSIGNED_BYTE, buffer->mapping};
}

/* A draw's indices say how much of its client arrays it reads, so they must be known on any driver. */
static void follow_contents(struct replay *replay, const struct gl_call *call)
{
    struct replay_object *buffer = object_named(replay, OBJECT_BUFFER, bound_buffer(&replay->gl, call->args[0].u));
    bool is_update = gl_call_canonical(call) == CMD_glBufferSubData;
    const union gl_value *size_and_data = is_update ? &call->args[2] : &call->args[1];
    uint64_t offset = is_update ? call->args[1].u : 0, size = size_and_data[0].u;
    const void *data = gl_pointer(size_and_data[1]);
    if (!buffer)
        return;
    if (!is_update) {
        bytes_finish(&buffer->contents);
        buffer->contents.size = buffer_info_bound(&replay->gl, call->args[0].u).size;
        buffer->contents.data = memory_zeroed(buffer->contents.size + 1);
    }
    if (data && offset <= buffer->contents.size && size <= buffer->contents.size - offset)
        memcpy(buffer->contents.data + offset, data, size);
}

void follow_program(struct replay *replay, GLuint name_in_use)
{
    struct replay_object *program = object_hold(object_named(replay, OBJECT_PROGRAM, name_in_use));
    object_release(replay->current->program);
    replay->current->program = program;
}

static void follow_others(struct replay *replay, const struct gl_call *captured, const struct gl_call *call)
{
    const struct gl_command *command = gl_call_command(call);
    if (command->result.object != OBJECT_NONE) {
        object_add(replay, command->result.object, captured->result.u, call->result.u);
    } else if ((command->flags & (COMMAND_GENERATES | COMMAND_DELETES)) && command->param_count == 2) {
        follow_names(replay, captured, call);
    } else if (command_defines_storage(command)) {
        entity_follow_storage(&replay->objects, replay->current->number, bound_storage(replay, call), captured,
                              &replay->gl);
    }
}

void follow_call(struct replay *replay, const struct record *record, const struct gl_call *call)
{
    const struct gl_call *captured = &record->call;
    switch (gl_call_canonical(call)) {
    case CMD_glUseProgram:
        follow_program(replay, call->args[0].u);
        break;
    case CMD_glFenceSync:
        if (call->result.u)
            map_put(&replay->current->group->syncs, captured->result.u, gl_pointer(call->result));
        break;
    case CMD_glDeleteSync:
        map_remove(&replay->current->group->syncs, captured->args[0].u);
        break;
    case CMD_glBufferData:
    case CMD_glBufferSubData:
        if (!buffers_are_readable(&replay->gl))
            follow_contents(replay, call);
        break;
    case CMD_glMapBufferRange:
    case CMD_glMapBufferOES:
        follow_map(replay, call);
        break;
    case CMD_glTextureViewOES:
        entity_follow_storage(&replay->objects, replay->current->number, NULL, captured, NULL);
        break;
    default:
        follow_others(replay, captured, call);
        follow_link(replay, call);
    }
}
