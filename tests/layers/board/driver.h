/* The board layer's way to the real driver. The layer never calls an exported name, not even one of its own: that would
 * lead to a library preloaded in front of it. */
#pragma once

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Guards the layer's windows, images and counters. */
__attribute__((unused)) static pthread_mutex_t board_lock = PTHREAD_MUTEX_INITIALIZER;

static inline void *find_real(_Atomic(void *) *cache, const char *name)
{
    if (!*cache)
        *cache = dlsym(RTLD_NEXT, name);
    if (!*cache) { /* an extension, or the program did not link libGLESv2 */
        PFNEGLGETPROCADDRESSPROC get_proc_address = dlsym(RTLD_NEXT, "eglGetProcAddress");
        *cache = get_proc_address ? (void *)get_proc_address(name) : NULL;
    }
    if (!*cache) {
        fprintf(stderr, "board_egl: cannot find the real %s; link the program with libEGL\n", name);
        _Exit(1);
    }
    return *cache;
}

#define REAL(name)                                    \
    ({                                                \
        static _Atomic(void *) cache;                 \
        (__typeof__(name) *)find_real(&cache, #name); \
    })

static inline int number_from_environment(const char *name, int fallback)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

/* Errors. Any later EGL call must clear one of ours, also a call that the layer does not see. So the driver is made to
 * raise EGL_BAD_DISPLAY, and our error takes its place for as long as the driver holds that one. */

static _Thread_local EGLint faked_error;

static inline EGLBoolean fail_with(EGLint error)
{
    REAL(eglInitialize)(EGL_NO_DISPLAY, NULL, NULL);
    faked_error = error;
    return EGL_FALSE;
}

static inline EGLint board_eglGetError(void)
{
    EGLint error = REAL(eglGetError)();
    if (faked_error && error == EGL_BAD_DISPLAY)
        error = faked_error;
    faked_error = 0;
    return error;
}

/* Contexts. The layer does its GL work in contexts of its own, which leaves the program's state and names alone. */

struct binding {
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
};

static inline struct binding current_binding(void)
{
    return (struct binding){REAL(eglGetCurrentDisplay)(), REAL(eglGetCurrentSurface)(EGL_DRAW),
                            REAL(eglGetCurrentSurface)(EGL_READ), REAL(eglGetCurrentContext)()};
}

static inline EGLContext create_hidden_context(EGLDisplay display, EGLConfig config)
{
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    return REAL(eglCreateContext)(display, config, EGL_NO_CONTEXT, version);
}

/* Returns the binding to go back to. */
static inline struct binding enter_hidden_context(EGLDisplay display, EGLSurface surface, EGLContext context)
{
    struct binding program = current_binding();
    if (program.context != EGL_NO_CONTEXT)
        REAL(glFinish)();
    else
        program.display = display;
    REAL(eglMakeCurrent)(display, surface, surface, context);
    return program;
}

static inline void leave_hidden_context(struct binding program)
{
    REAL(glFinish)();
    REAL(eglMakeCurrent)(program.display, program.draw, program.read, program.context);
}
