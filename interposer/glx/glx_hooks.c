/* Only contexts of the ES profile are followed; desktop GL passes through. */
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/egl/switching.h"
#include "interposer/glx/glx.h"
#include "interposer/timing/frame_end.h"

EGL_HOOK(void *, glXCreateContextAttribsARB, void *display, void *config, void *share, int direct,
         const int *attributes)
{
    void *handle = CALL_REAL(glXCreateContextAttribsARB, display, config, share, direct, attributes);
    if (!handle || !egl_call_is_outermost() || attribute_in(attributes, GLX_CONTEXT_MAJOR_VERSION, 0) < 2 ||
        attribute_in(attributes, GLX_CONTEXT_PROFILE_MASK, 0) != GLX_CONTEXT_ES_PROFILE_BIT)
        return handle;
    egl_work_begin();
    shim_lock();
    glx_adopt(display);
    context_note_created(display, handle, share, EGL_OPENGL_ES_API, true);
    shim_unlock();
    egl_work_end();
    return handle;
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
}

EGL_HOOK(void, glXDestroyContext, void *display, void *handle)
{
    if (handle && egl_call_is_outermost())
        contexts_note_destroyed(display, handle);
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
