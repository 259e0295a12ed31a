/* Keeps GL's errors apart: the program's stay pending for it, and ours never reach it. */
#pragma once

#include "interposer/intercept.h"

/* Moves the driver's error, which must be the program's, to where its glGetError will find it. */
static inline void errors_collect(struct context *context)
{
    GLenum error = context->gl.GetError();
    if (error == GL_NO_ERROR)
        return;
    context->last_error = error;
    context->error_count++;
    if (!context->pending_error)
        context->pending_error = error;
}

/* Passes the call on, and returns whether it raised no error. */
bool forward_checked(struct context *context, struct gl_call *call, const struct hook *next);

/* Starts the definition of a hook that passes the call on and, if it raised no error, runs the body with the shim's
 * lock held. The body gets `context` and `call`. */
#define TRACKING_HOOK(name)                                                                  \
    static void name##_body(struct context *context, const struct gl_call *call);            \
    static void name(struct context *context, struct gl_call *call, const struct hook *next) \
    {                                                                                        \
        if (!forward_checked(context, call, next))                                           \
            return;                                                                          \
        shim_lock();                                                                         \
        name##_body(context, call);                                                          \
        shim_unlock();                                                                       \
    }                                                                                        \
    static void name##_body(struct context *context, const struct gl_call *call)

/* Put these around GL calls of our own, so that the program sees neither their errors nor their debug messages.
 * They nest. */
void mute_debug_output(struct context *context);
void unmute_debug_output(struct context *context);
