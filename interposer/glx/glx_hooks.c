#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/egl/switching.h"
#include "interposer/glx/glx.h"
#include "interposer/override/hooks.h"
#include "interposer/timing/frame_end.h"

static void *created(void *display, void *handle, void *share, const struct visual_info *visual, bool is_es2)
{
    if (!handle || !egl_call_is_outermost())
        return handle;
    shim_lock();
    glx_adopt(display, handle, visual);
    egl_work_begin();
    context_note_created(display, handle, share, is_es2);
    egl_work_end();
    shim_unlock();
    return handle;
}

EGL_HOOK(void *, glXCreateContext, void *display, struct visual_info *visual, void *share, int direct)
{
    return created(display, CALL_REAL(glXCreateContext, display, visual, share, direct), share, visual, false);
}

#define CREATION_HOOK(name)                                                                                 \
    EGL_HOOK(void *, name, void *display, void *config, int type, void *share, int direct)                  \
    {                                                                                                       \
        return created(display, CALL_REAL(name, display, config, type, share, direct), share, NULL, false); \
    }
CREATION_HOOK(glXCreateNewContext)
CREATION_HOOK(glXCreateContextWithConfigSGIX)

EGL_HOOK(void *, glXCreateContextAttribsARB, void *display, void *config, void *share, int direct,
         const int *attributes)
{
    void *handle = CALL_REAL(glXCreateContextAttribsARB, display, config, share, direct, attributes);
    return created(display, handle, share, NULL,
                   attribute_in(attributes, GLX_CONTEXT_MAJOR_VERSION, 0) >= 2 &&
                       attribute_in(attributes, GLX_CONTEXT_PROFILE_MASK, 0) == GLX_CONTEXT_ES_PROFILE_BIT);
}

/* Whether the call concerns a context that we follow. */
static bool begin_switch(void *display, glx_drawable draw, glx_drawable read, void *handle)
{
    if (!glx_owns(display) || switch_is_idle((EGLSurface)draw, (EGLSurface)read, handle))
        return false;
    switch_begin(false);
    return true;
}

EGL_HOOK(int, glXMakeContextCurrent, void *display, glx_drawable draw, glx_drawable read, void *handle)
{
    bool followed = begin_switch(display, draw, read, handle);
    int done = CALL_REAL(glXMakeContextCurrent, display, draw, read, handle);
    if (done && followed)
        switch_end(display, (EGLSurface)draw, (EGLSurface)read, handle);
    return done;
}

EGL_HOOK(int, glXMakeCurrent, void *display, glx_drawable drawable, void *handle)
{
    bool followed = begin_switch(display, drawable, drawable, handle);
    int done = CALL_REAL(glXMakeCurrent, display, drawable, handle);
    if (done && followed)
        switch_end(display, (EGLSurface)drawable, (EGLSurface)drawable, handle);
    return done;
}

EGL_HOOK(void, glXSwapBuffers, void *display, glx_drawable drawable)
{
    struct swap swap = swap_begin((EGLSurface)drawable);
    CALL_REAL_VOID(glXSwapBuffers, display, drawable);
    swap_end(&swap);
}

EGL_HOOK(void, glXQueryDrawable, void *display, glx_drawable drawable, int attribute, unsigned *value)
{
    struct surface *draw = current_context->draw;
    if (attribute == GLX_BACK_BUFFER_AGE && draw && draw->handle == (EGLSurface)drawable)
        draw->age_asked = true;
    CALL_REAL_VOID(glXQueryDrawable, display, drawable, attribute, value);
    if (attribute == GLX_BACK_BUFFER_AGE && *value > 0 && override_left_trace((int)*value))
        *value = 0; /* which makes the program draw everything */
    if (attribute == GLX_SWAP_INTERVAL && draw && draw->handle == (EGLSurface)drawable && draw->unthrottled)
        *value = abs(draw->swap_interval);
}

static void note_interval(struct surface *surface, int interval)
{
    if (surface && egl_call_is_outermost()) {
        surface->swap_interval = interval;
        surface->unthrottled = false;
    }
}

EGL_HOOK(void, glXSwapIntervalEXT, void *display, glx_drawable drawable, int interval)
{
    CALL_REAL_VOID(glXSwapIntervalEXT, display, drawable, interval);
    struct surface *draw = current_context->draw;
    note_interval(draw && draw->handle == (EGLSurface)drawable ? draw : NULL, interval);
}

#define INTERVAL_HOOK(name)                                            \
    EGL_HOOK(int, name, int interval)                                  \
    {                                                                  \
        int error = CALL_REAL(name, interval);                         \
        note_interval(error ? NULL : current_context->draw, interval); \
        return error;                                                  \
    }
INTERVAL_HOOK(glXSwapIntervalMESA)
INTERVAL_HOOK(glXSwapIntervalSGI)

/* GLX does not tell us when a plain window or the Display goes, but a program destroys its contexts first. */
static void forget_unused_surfaces(void *display)
{
    shim_lock();
    const struct context *context = contexts;
    while (context && (context->display != display || context->destroyed))
        context = context->next;
    if (!context)
        surfaces_forget(display, NULL);
    shim_unlock();
}

EGL_HOOK(void, glXDestroyContext, void *display, void *handle)
{
    if (handle && egl_call_is_outermost()) {
        contexts_note_destroyed(display, handle);
        forget_unused_surfaces(display);
    }
    CALL_REAL_VOID(glXDestroyContext, display, handle);
}

EGL_HOOK(void, glXDestroyWindow, void *display, glx_drawable window)
{
    shim_lock();
    if (window)
        surfaces_forget(display, (EGLSurface)window);
    shim_unlock();
    CALL_REAL_VOID(glXDestroyWindow, display, window);
}
