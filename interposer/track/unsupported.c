/* A command that we only forward can leave state that a later capture lacks, so its use is remembered. */
#include "interposer/intercept.h"
#include "interposer/track/objects.h"

static bool called[CMD_GL_COUNT];

bool unsupported_was_called(enum gl_command_id id)
{
    return __atomic_load_n(&called[id], __ATOMIC_RELAXED);
}

static void on_unsupported(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (context->gl.functions[call->id])
        __atomic_store_n(&called[call->id], true, __ATOMIC_RELAXED);
    forward(context, call, next);
}

hook_function *unsupported_hook(enum gl_command_id canonical)
{
    return gl_commands[canonical].flags & COMMAND_UNSUPPORTED ? on_unsupported : NULL;
}
