/* Notes, after a call has run, what a later record or an inspection needs and GL does not give back. */
#include "common/gl/call_data.h"
#include "replay/engine/session.h"

/* A vertex array goes on giving the name of a deleted buffer that it holds, so no other may get that name. */
static void reserve_buffer_name(const struct gl_dispatch *gl, GLuint name)
{
    GLuint previous = bound_buffer(gl, GL_ARRAY_BUFFER);
    gl->BindBuffer(GL_ARRAY_BUFFER, name);
    gl->BindBuffer(GL_ARRAY_BUFFER, previous);
}

static void follow_names(struct replay *replay, const struct gl_call *captured, const struct gl_call *call)
{
    enum gl_object_kind kind = gl_call_object_kind(captured, 1);
    const GLuint *captured_names = gl_pointer(captured->args[1]), *names = gl_pointer(call->args[1]);
    for (size_t i = 0; i < call_array_length(captured, 1); i++) {
        if (gl_call_command(call)->flags & COMMAND_GENERATES)
            object_add(replay->current, kind, captured_names[i], names[i]);
        else
            object_forget(replay->current, kind, captured_names[i]);
        if (gl_call_canonical(call) == CMD_glDeleteBuffers && names[i])
            reserve_buffer_name(&replay->gl, names[i]);
    }
}

static struct replay_object *bound_storage(struct replay *replay, GLenum target)
{
    if (target == GL_RENDERBUFFER)
        return object_named(replay->current, OBJECT_RENDERBUFFER, gl_integer(&replay->gl, GL_RENDERBUFFER_BINDING));
    GLuint name = bound_texture(&replay->gl, target);
    return name ? object_named(replay->current, OBJECT_TEXTURE, name) : default_texture(replay->current, target);
}

static void set_attachment(struct replay_object *framebuffer, GLenum point, struct replay_object *object,
                           const struct gl_call *call)
{
    struct replay_attachment *found = NULL;
    array_for_each(attachment, &framebuffer->attachments)
        if (attachment->point == point)
            found = attachment;
    found = found ?: array_add(&framebuffer->attachments);
    if (object)
        object->references++;
    object_unref(found->object);
    *found = (struct replay_attachment){point, object, *call};
}

static void follow_attachment(struct replay *replay, const struct gl_call *call)
{
    struct framebuffer_bindings bound = framebuffer_bindings_get(&replay->gl);
    struct replay_object *framebuffer = object_named(replay->current, OBJECT_FRAMEBUFFER,
                                                     call->args[0].u == GL_READ_FRAMEBUFFER ? bound.read : bound.draw);
    struct replay_object *object = NULL;
    for (int i = 0; i < gl_call_command(call)->param_count; i++)
        if (gl_call_object_kind(call, i) != OBJECT_NONE)
            object = object_named(replay->current, gl_call_object_kind(call, i), call->args[i].u);
    bool is_both = call->args[1].u == GL_DEPTH_STENCIL_ATTACHMENT;
    if (framebuffer)
        set_attachment(framebuffer, is_both ? GL_DEPTH_ATTACHMENT : call->args[1].u, object, call);
    if (framebuffer && is_both)
        set_attachment(framebuffer, GL_STENCIL_ATTACHMENT, object, call);
}

static void follow_map(struct replay *replay, const struct gl_call *call)
{
    GLenum target = call->args[0].u;
    struct replay_object *buffer = object_named(replay->current, OBJECT_BUFFER, bound_buffer(&replay->gl, target));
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

static void follow_image_target(struct replay *replay, const struct gl_call *captured)
{
    struct replay_object *target = bound_storage(replay, captured->args[0].u);
    const struct replay_image *image = map_get(&replay->images, captured->args[1].u);
    if (!target)
        return;
    target->shape.target = captured->args[0].u;
    shape_set_single(&target->shape, image->width, image->height, image->format);
}

static void follow_view(struct replay *replay, const struct gl_call *call)
{
    struct replay_object *view = object_named(replay->current, OBJECT_TEXTURE, call->args[0].u);
    const struct replay_object *original = object_named(replay->current, OBJECT_TEXTURE, call->args[2].u);
    if (view && original && view != original)
        shape_apply_view(&view->shape, &original->shape, call);
}

void follow_program(struct replay *replay, GLuint name_in_use)
{
    struct replay_object *program = object_named(replay->current, OBJECT_PROGRAM, name_in_use);
    if (program)
        program->references++;
    object_unref(replay->current->program);
    replay->current->program = program;
}

static void follow_others(struct replay *replay, const struct gl_call *captured, const struct gl_call *call)
{
    const struct gl_command *command = gl_call_command(call);
    if (command->result.object != OBJECT_NONE) {
        object_add(replay->current, command->result.object, captured->result.u, call->result.u);
    } else if ((command->flags & (COMMAND_GENERATES | COMMAND_DELETES)) && command->param_count == 2) {
        follow_names(replay, captured, call);
    } else if (command_attaches(command->canonical)) {
        follow_attachment(replay, call);
    } else if (shape_is_changed_by(command->canonical)) {
        struct replay_object *object = bound_storage(replay, gl_call_get(call, ROLE_TARGET, 0));
        if (object)
            shape_apply(&object->shape, &replay->gl, call);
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
    case CMD_glMapBufferRange:
    case CMD_glMapBufferOES:
        follow_map(replay, call);
        break;
    case CMD_glEGLImageTargetTexture2DOES:
    case CMD_glEGLImageTargetRenderbufferStorageOES:
    case CMD_glEGLImageTargetTexStorageEXT:
        follow_image_target(replay, captured);
        break;
    case CMD_glTextureViewOES:
        follow_view(replay, call);
        break;
    default:
        follow_others(replay, captured, call);
        follow_link(replay, call);
    }
}
