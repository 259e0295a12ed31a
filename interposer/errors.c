#include "interposer/errors.h"

#include "common/gl/image/readback.h"

bool forward_checked(struct context *context, struct gl_call *call, const struct hook *next)
{
    errors_collect(context);
    unsigned before = context->error_count;
    forward(context, call, next);
    errors_collect(context);
    return context->error_count == before;
}

void mute_debug_output(struct context *context)
{
    const struct gl_dispatch *gl = &context->gl;
    if (context->mute_depth++ > 0)
        return;
    errors_collect(context);
    /* A display list that is being compiled would keep the switching. */
    context->debug_output_suspended =
        !context->immediate.list && gl->DebugMessageCallback && gl->IsEnabled(GL_DEBUG_OUTPUT);
    if (context->debug_output_suspended)
        gl->Disable(GL_DEBUG_OUTPUT);
}

void unmute_debug_output(struct context *context)
{
    gl_succeeded(&context->gl);
    if (--context->mute_depth == 0 && context->debug_output_suspended)
        context->gl.Enable(GL_DEBUG_OUTPUT);
}

/* GL keeps the first error and drops later ones, so what the driver has now is dropped if we hold one. */
static void on_get_error(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    if (context->pending_error)
        call->result.u = context->pending_error;
    context->pending_error = GL_NO_ERROR;
}

hook_function *errors_hook(enum gl_command_id canonical)
{
    return canonical == CMD_glGetError ? on_get_error : NULL;
}
