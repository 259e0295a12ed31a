#include "interposer/capture/capture.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/images.h"
#include "interposer/egl/surfaces.h"
#include "interposer/timing/gpu.h"

/* Hooked only so that a layer that loads the driver now, as ANGLE does, is seen to be below us. */
EGL_HOOK(EGLBoolean, eglInitialize, EGLDisplay display, EGLint *major, EGLint *minor)
{
    return CALL_REAL(eglInitialize, display, major, minor);
}

static EGLint major_version(const EGLint *attributes)
{
    for (; attributes && attributes[0] != EGL_NONE; attributes += 2)
        if (attributes[0] == EGL_CONTEXT_CLIENT_VERSION)
            return attributes[1];
    return 1;
}

EGL_HOOK(EGLContext, eglCreateContext, EGLDisplay display, EGLConfig config, EGLContext share, const EGLint *attributes)
{
    EGLContext handle = CALL_REAL(eglCreateContext, display, config, share, attributes);
    if (!handle || !egl_call_is_outermost())
        return handle;
    egl_work_begin();
    shim_lock();
    EGLenum api = driver_egl()->QueryAPI();
    if (api == EGL_OPENGL_ES_API && major_version(attributes) >= 2)
        capture_start_if_due();
    context_create(display, handle, api, context_find(display, share));
    shim_unlock();
    egl_work_end();
    return handle;
}

/* The timer's last answers can be had only while its context is current, so wait for them if it may be the end. */
static void before_release(bool may_be_last)
{
    struct context *context = current_context;
    if (!context->is_es || !egl_call_is_outermost())
        return;
    egl_work_begin();
    if (may_be_last)
        gpu_settle(context);
    else
        gpu_before_flush(context);
    egl_work_end();
}

static void after_switch(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle)
{
    egl_work_begin();
    shim_lock();
    struct context *context = handle ? context_find(display, handle) : NULL;
    if (handle && !context && current_context->handle == handle)
        context = current_context;
    if (context)
        context_switch(context, surface_obtain(display, draw), surface_obtain(display, read));
    else
        context_switch(&no_context, NULL, NULL);
    shim_unlock();
    if (current_context->is_es)
        gpu_after_flush(current_context);
    egl_work_end();
}

static bool is_current(EGLSurface draw, EGLSurface read, EGLContext handle)
{
    const struct context *context = current_context;
    return context->handle == handle && (context->draw ? context->draw->handle : NULL) == draw &&
           (context->read ? context->read->handle : NULL) == read;
}

EGL_HOOK(EGLBoolean, eglMakeCurrent, EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle)
{
    if (!egl_call_is_outermost() || is_current(draw, read, handle))
        return CALL_REAL(eglMakeCurrent, display, draw, read, handle);
    before_release(current_context->destroyed);
    EGLBoolean done = CALL_REAL(eglMakeCurrent, display, draw, read, handle);
    if (done)
        after_switch(display, draw, read, handle);
    return done;
}

EGL_HOOK(EGLBoolean, eglReleaseThread, void)
{
    before_release(true);
    EGLBoolean done = CALL_REAL(eglReleaseThread);
    if (egl_call_is_outermost() && current_context != &no_context) {
        shim_lock();
        context_switch(&no_context, NULL, NULL);
        shim_unlock();
    }
    return done;
}

/* All of the display's contexts if `handle` is NULL. Runs before the real call, while their timers can be asked. */
static void forget_contexts(EGLDisplay display, EGLContext handle)
{
    egl_work_begin();
    shim_lock();
    for (struct context *context = contexts, *next; context; context = next) {
        next = context->next;
        if (context->display != display || (handle && context->handle != handle))
            continue;
        if (context == current_context || !context->in_use)
            gpu_settle_before_destruction(context);
        if (!handle)
            side_context_finish(&context->group->side, NULL);
        context_destroy(context);
    }
    shim_unlock();
    egl_work_end();
}

EGL_HOOK(EGLBoolean, eglDestroyContext, EGLDisplay display, EGLContext handle)
{
    if (handle && egl_call_is_outermost())
        forget_contexts(display, handle);
    return CALL_REAL(eglDestroyContext, display, handle);
}

EGL_HOOK(EGLBoolean, eglTerminate, EGLDisplay display)
{
    if (egl_call_is_outermost()) {
        forget_contexts(display, NULL);
        shim_lock();
        surfaces_forget(display, NULL);
        images_forget(display, NULL);
        shim_unlock();
    }
    return CALL_REAL(eglTerminate, display);
}
