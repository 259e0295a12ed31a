#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/images.h"
#include "interposer/egl/surfaces.h"
#include "interposer/egl/switching.h"
#include "interposer/glx/glx.h"
#include "interposer/timing/thread_time.h"

/* Hooked also so that a layer that loads the driver now, as ANGLE does, is seen to be below us. */
EGL_HOOK(EGLBoolean, eglInitialize, EGLDisplay display, EGLint *major, EGLint *minor)
{
    driver_note_egl();
    return CALL_REAL(eglInitialize, display, major, minor);
}

EGL_HOOK(EGLContext, eglCreateContext, EGLDisplay display, EGLConfig config, EGLContext share, const EGLint *attributes)
{
    driver_note_egl();
    EGLContext handle = CALL_REAL(eglCreateContext, display, config, share, attributes);
    if (!handle || !egl_call_is_outermost())
        return handle;
    egl_work_begin();
    context_note_created(display, handle, share,
                         driver_egl()->QueryAPI() == EGL_OPENGL_ES_API &&
                             attribute_in(attributes, EGL_CONTEXT_CLIENT_VERSION, EGL_NONE) >= 2);
    egl_work_end();
    return handle;
}

EGL_HOOK(EGLBoolean, eglMakeCurrent, EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle)
{
    if (switch_is_idle(draw, read, handle))
        return CALL_REAL(eglMakeCurrent, display, draw, read, handle);
    int64_t start = wait_begin(); /* A driver may finish the old context's work first. */
    switch_begin(false);
    EGLBoolean done = CALL_REAL(eglMakeCurrent, display, draw, read, handle);
    possible_wait_end(start);
    if (done)
        switch_end(display, draw, read, handle);
    return done;
}

EGL_HOOK(EGLBoolean, eglReleaseThread, void)
{
    if (current_context == &no_context || glx_owns(current_context->display))
        return CALL_REAL(eglReleaseThread);
    switch_begin(true);
    EGLBoolean done = CALL_REAL(eglReleaseThread);
    switch_end(NULL, NULL, NULL, NULL);
    return done;
}

EGL_HOOK(EGLBoolean, eglDestroyContext, EGLDisplay display, EGLContext handle)
{
    if (handle && egl_call_is_outermost())
        contexts_note_destroyed(display, handle);
    return CALL_REAL(eglDestroyContext, display, handle);
}

EGL_HOOK(EGLBoolean, eglTerminate, EGLDisplay display)
{
    if (egl_call_is_outermost()) {
        contexts_note_destroyed(display, NULL);
        shim_lock();
        surfaces_forget(display, NULL);
        images_forget(display, NULL);
        shim_unlock();
    }
    return CALL_REAL(eglTerminate, display);
}
