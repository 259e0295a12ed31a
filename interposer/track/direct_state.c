#include "interposer/track/direct_state.h"

#include "gl_other_enums.h"
#include "interposer/errors.h"
#include "interposer/track/objects.h"

static enum gl_command_id bound_command(enum gl_command_id canonical)
{
    static const enum gl_command_id pairs[][2] = {
        {CMD_glNamedFramebufferTexture, CMD_glFramebufferTexture},
        {CMD_glNamedFramebufferTextureLayer, CMD_glFramebufferTextureLayer},
        {CMD_glNamedFramebufferRenderbuffer, CMD_glFramebufferRenderbuffer},
        {CMD_glClearNamedFramebufferfv, CMD_glClearBufferfv},
        {CMD_glClearNamedFramebufferiv, CMD_glClearBufferiv},
        {CMD_glClearNamedFramebufferuiv, CMD_glClearBufferuiv},
        {CMD_glClearNamedFramebufferfi, CMD_glClearBufferfi},
        {CMD_glBlitNamedFramebuffer, CMD_glBlitFramebuffer},
        {CMD_glTextureStorage2D, CMD_glTexStorage2D},
        {CMD_glTextureStorage3D, CMD_glTexStorage3D},
        {CMD_glTextureStorage2DMultisample, CMD_glTexStorage2DMultisample},
        {CMD_glTextureStorage3DMultisample, CMD_glTexStorage3DMultisample},
        {CMD_glNamedRenderbufferStorage, CMD_glRenderbufferStorage},
        {CMD_glNamedRenderbufferStorageMultisample, CMD_glRenderbufferStorageMultisample},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++)
        if (pairs[i][0] == canonical)
            return pairs[i][1];
    return CMD_COUNT;
}

bool framebuffer_call_as_bound(struct gl_call *call, struct framebuffer_bindings *bindings)
{
    enum gl_command_id id = bound_command(gl_call_canonical(call));
    if (id == CMD_COUNT || shape_is_changed_by(id))
        return false;
    int names = gl_call_command(call)->param_count - gl_commands[id].param_count;
    bindings->read = names == 2 ? call->args[0].u : bindings->read;
    bindings->draw = call->args[names == 2].u;
    memmove(call->args, call->args + names, gl_commands[id].param_count * sizeof *call->args);
    if (names == 0)
        call->args[0].u = GL_DRAW_FRAMEBUFFER;
    call->id = id;
    return true;
}

TRACKING_HOOK(on_attach)
{
    struct gl_call bound = *call;
    struct framebuffer_bindings bindings = {0};
    framebuffer_call_as_bound(&bound, &bindings);
    framebuffer_note_attach(context, bindings.draw, &bound);
}

TRACKING_HOOK(on_storage)
{
    struct gl_call bound = *call;
    GLint target = GL_RENDERBUFFER;
    bound.id = bound_command(gl_call_canonical(call));
    if (gl_call_object_kind(call, 0) == OBJECT_TEXTURE)
        context->gl.GetTextureParameteriv(call->args[0].u, GL_TEXTURE_TARGET, &target);
    bound.args[0].u = target;
    struct texture *texture = (struct texture *)object_obtain(context, gl_call_object_kind(call, 0), call->args[0].u);
    shape_apply(&texture->shape, &context->gl, &bound);
}

hook_function *direct_state_hook(enum gl_command_id canonical)
{
    enum gl_command_id id = bound_command(canonical);
    return command_attaches(id) ? on_attach : shape_is_changed_by(id) ? on_storage : NULL;
}
