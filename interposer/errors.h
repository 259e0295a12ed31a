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

/* Between these, errors and debug messages are ours and are dropped. They nest. */
void hush(struct context *context);
void unhush(struct context *context);
