/* Losing a context. Underneath it is unbound, so that GL calls do nothing and queries leave their results unwritten,
 * while to the program it still looks current. Contexts that share with it live on. */
#pragma once

#include "driver.h"

#include <stdatomic.h>

static _Atomic(EGLContext) lost_context;

/* Empty unless the lost context is current in this thread. */
static _Thread_local struct binding lost_binding;

/* Counts a swap. Returns true if the current context is lost, by now or from before. */
static inline bool lose_context_if_due(void)
{
    static atomic_int swap_count;
    if (swap_count++ == number_from_environment("BOARD_LOSE_CONTEXT_AT", -1)) {
        lost_binding = current_binding();
        lost_context = lost_binding.context;
        REAL(eglMakeCurrent)(lost_binding.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    return lost_binding.context != EGL_NO_CONTEXT;
}

static inline EGLBoolean board_eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    if (context != EGL_NO_CONTEXT && context == lost_context)
        return fail_with(EGL_CONTEXT_LOST);
    if (!REAL(eglMakeCurrent)(display, draw, read, context))
        return EGL_FALSE;
    lost_binding = (struct binding){0};
    return EGL_TRUE;
}

static inline EGLBoolean board_eglReleaseThread(void)
{
    lost_binding = (struct binding){0};
    return REAL(eglReleaseThread)();
}

static inline EGLContext board_eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                                                const EGLint *attributes)
{
    EGLContext context = REAL(eglCreateContext)(display, config, shared, attributes);
    if (context == lost_context) /* the driver has given the handle out again */
        lost_context = EGL_NO_CONTEXT;
    return context;
}

static inline EGLContext board_eglGetCurrentContext(void)
{
    return lost_binding.context ? lost_binding.context : REAL(eglGetCurrentContext)();
}

static inline EGLDisplay board_eglGetCurrentDisplay(void)
{
    return lost_binding.context ? lost_binding.display : REAL(eglGetCurrentDisplay)();
}

static inline EGLSurface board_eglGetCurrentSurface(EGLint which)
{
    if (!lost_binding.context)
        return REAL(eglGetCurrentSurface)(which);
    return which == EGL_READ ? lost_binding.read : lost_binding.draw;
}

/* The error never drains, which is the hardest case for a loop that reads errors until there are none. */
static inline GLenum board_glGetError(void)
{
    return lost_binding.context ? GL_CONTEXT_LOST : REAL(glGetError)();
}

static inline GLenum board_glGetGraphicsResetStatus(void)
{
    return lost_binding.context ? GL_UNKNOWN_CONTEXT_RESET : REAL(glGetGraphicsResetStatus)();
}
