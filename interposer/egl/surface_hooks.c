#include "interposer/capture/capture.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/experiment/call_profile.h"
#include "interposer/hud/hud.h"
#include "interposer/override/hooks.h"
#include "interposer/threads/handover.h"
#include "interposer/timing/frame_end.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/gpu.h"
#include "interposer/track/objects.h"

static EGLSurface created(EGLDisplay display, EGLSurface handle, bool is_pbuffer)
{
    if (!handle || !egl_call_is_outermost())
        return handle;
    egl_work_begin();
    shim_lock();
    surface_obtain(display, handle)->is_pbuffer = is_pbuffer;
    shim_unlock();
    egl_work_end();
    return handle;
}

EGL_HOOK(EGLSurface, eglCreatePbufferSurface, EGLDisplay display, EGLConfig config, const EGLint *attributes)
{
    return created(display, CALL_REAL(eglCreatePbufferSurface, display, config, attributes), true);
}

#define WINDOW_CREATION_HOOK(name, window_type)                                                            \
    EGL_HOOK(EGLSurface, name, EGLDisplay display, EGLConfig config, window_type window, const void *list) \
    {                                                                                                      \
        return created(display, CALL_REAL(name, display, config, window, list), false);                    \
    }
WINDOW_CREATION_HOOK(eglCreateWindowSurface, EGLNativeWindowType)
WINDOW_CREATION_HOOK(eglCreatePlatformWindowSurface, void *)
WINDOW_CREATION_HOOK(eglCreatePlatformWindowSurfaceEXT, void *)

EGL_HOOK(EGLBoolean, eglDestroySurface, EGLDisplay display, EGLSurface handle)
{
    if (handle && egl_call_is_outermost()) {
        shim_lock();
        surfaces_forget(display, handle);
        shim_unlock();
    }
    return CALL_REAL(eglDestroySurface, display, handle);
}

EGL_HOOK(EGLBoolean, eglQuerySurface, EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint *value)
{
    if (attribute != EGL_BUFFER_AGE_EXT || !egl_call_is_outermost())
        return CALL_REAL(eglQuerySurface, display, handle, attribute, value);
    struct surface *draw = current_context->draw;
    if (draw && draw->handle == handle)
        draw->age_asked = true;
    enum activity outer = call_profile_switch(ACTIVITY_SWAP);
    int64_t start = wait_begin(); /* for a free buffer */
    EGLBoolean done = CALL_REAL(eglQuerySurface, display, handle, attribute, value);
    wait_end(WAIT_SWAP, start);
    call_profile_switch(outer);
    /* An age of 0 makes the program draw everything. */
    if (done && *value > 0 &&
        (override_left_trace(*value) || (draw && draw->handle == handle && !hud_allows_age(current_context, *value))))
        *value = 0;
    return done;
}

EGL_HOOK(EGLBoolean, eglSurfaceAttrib, EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint value)
{
    EGLBoolean done = CALL_REAL(eglSurfaceAttrib, display, handle, attribute, value);
    if (!done || attribute != EGL_SWAP_BEHAVIOR || !egl_call_is_outermost())
        return done;
    egl_work_begin();
    shim_lock();
    surface_obtain(display, handle)->is_preserved = value == EGL_BUFFER_PRESERVED;
    shim_unlock();
    egl_work_end();
    return done;
}

EGL_HOOK(EGLBoolean, eglSwapInterval, EGLDisplay display, EGLint interval)
{
    EGLBoolean done = CALL_REAL(eglSwapInterval, display, interval);
    struct surface *draw = current_context->draw;
    if (done && draw && egl_call_is_outermost()) {
        draw->swap_interval = interval;
        draw->unthrottled = false;
    }
    return done;
}

/* A frame that has drawn nothing still shows the HUD of an earlier one. */
static struct swap uncovered_swap_begin(EGLSurface handle)
{
    if (egl_call_is_outermost() && current_context->draw && current_context->draw->handle == handle)
        hud_uncover(current_context);
    return swap_begin(handle);
}

/* No rectangles mean the whole surface, and so the HUD as well. */
static EGLint damage_count(const struct swap *swap, EGLint count)
{
    return count > 0 && swap->context && hud_changes_picture(swap->context->draw) ? 0 : count;
}

#define SWAP_HOOK(name, arguments, ...)                                      \
    EGL_HOOK(EGLBoolean, name, __VA_ARGS__)                                  \
    {                                                                        \
        struct swap swap = uncovered_swap_begin(handle);                     \
        EGLBoolean done = CALL_REAL(name, display, handle UNPACK arguments); \
        swap_end(&swap);                                                     \
        return done;                                                         \
    }
#define UNPACK(...) __VA_ARGS__
SWAP_HOOK(eglSwapBuffers, (), EGLDisplay display, EGLSurface handle)
SWAP_HOOK(eglSwapBuffersWithDamageKHR, (, rects, damage_count(&swap, count)), EGLDisplay display, EGLSurface handle,
          const EGLint *rects, EGLint count)
SWAP_HOOK(eglSwapBuffersWithDamageEXT, (, rects, damage_count(&swap, count)), EGLDisplay display, EGLSurface handle,
          const EGLint *rects, EGLint count)

static void before_submit(void)
{
    if (!egl_call_is_outermost() || !context_is_ready(current_context))
        return;
    egl_work_begin();
    gpu_before_submit(current_context);
    egl_work_end();
}

static void after_submit(enum submit submit)
{
    if (!egl_call_is_outermost() || !context_is_ready(current_context))
        return;
    egl_work_begin();
    gpu_after_submit(current_context, submit);
    if (submit != SUBMIT_POSSIBLE)
        handover_note(current_context, false);
    egl_work_end();
}

static int64_t before_wait(bool may_submit)
{
    if (!egl_call_is_outermost())
        return 0;
    call_profile_switch(ACTIVITY_WAITS);
    if (may_submit)
        before_submit();
    return wait_begin();
}

static void after_wait(int64_t start)
{
    if (!egl_call_is_outermost())
        return;
    wait_end(WAIT_GPU, start);
    call_profile_switch(ACTIVITY_OWN);
    if (context_is_ready(current_context)) {
        egl_work_begin();
        capture_wait(current_context);
        egl_work_end();
    }
}

#define WAIT_HOOK(result, name, may_submit, submit, arguments, ...) \
    EGL_HOOK(result, name, __VA_ARGS__)                             \
    {                                                               \
        int64_t start = before_wait(may_submit);                    \
        result status = CALL_REAL(name, UNPACK arguments);          \
        after_wait(start);                                          \
        if (may_submit)                                             \
            after_submit(submit);                                   \
        return status;                                              \
    }
WAIT_HOOK(EGLBoolean, eglWaitClient, true, SUBMIT_FINISHED, (), void)
WAIT_HOOK(EGLBoolean, eglWaitGL, true, SUBMIT_FINISHED, (), void)
WAIT_HOOK(EGLint, eglClientWaitSync, flags &EGL_SYNC_FLUSH_COMMANDS_BIT, SUBMIT_POSSIBLE,
          (display, sync, flags, timeout), EGLDisplay display, EGLSync sync, EGLint flags, EGLTime timeout)
WAIT_HOOK(EGLint, eglClientWaitSyncKHR, flags &EGL_SYNC_FLUSH_COMMANDS_BIT, SUBMIT_POSSIBLE,
          (display, sync, flags, timeout), EGLDisplay display, EGLSync sync, EGLint flags, EGLTime timeout)

/* Mesa submits the work before a fence when the fence is made. */
#define CREATE_SYNC_HOOK(name, attribute_type)                                                                     \
    EGL_HOOK(EGLSync, name, EGLDisplay display, EGLenum type, const attribute_type *attributes)                    \
    {                                                                                                              \
        before_submit();                                                                                           \
        EGLSync sync = CALL_REAL(name, display, type, attributes);                                                 \
        after_submit(sync && (type == EGL_SYNC_FENCE || type == EGL_SYNC_NATIVE_FENCE_ANDROID) ? SUBMIT_BY_FENCE   \
                                                                                               : SUBMIT_POSSIBLE); \
        return sync;                                                                                               \
    }
CREATE_SYNC_HOOK(eglCreateSync, EGLAttrib)
CREATE_SYNC_HOOK(eglCreateSyncKHR, EGLint)

EGL_HOOK(EGLBoolean, eglBindTexImage, EGLDisplay display, EGLSurface handle, EGLint buffer)
{
    EGLBoolean done = CALL_REAL(eglBindTexImage, display, handle, buffer);
    struct context *context = current_context;
    if (!done || !context_is_ready(context) || !egl_call_is_outermost())
        return done;
    egl_work_begin();
    shim_lock();
    const struct surface *surface = surface_obtain(display, handle);
    EGLint format = EGL_TEXTURE_RGBA;
    driver_egl()->QuerySurface(display, handle, EGL_TEXTURE_FORMAT, &format);
    struct texture *texture = texture_bound(context, GL_TEXTURE_2D);
    texture->shape.target = GL_TEXTURE_2D;
    shape_set_single(&texture->shape, surface->width, surface->height,
                     gl_format_describe(format == EGL_TEXTURE_RGB ? GL_RGB : GL_RGBA, 0, 0));
    capture_texture_replaced(context, texture);
    shim_unlock();
    egl_work_end();
    return done;
}
