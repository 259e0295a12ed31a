#include "interposer/egl/switching.h"

#include "interposer/capture/capture.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/threads/handover.h"
#include "interposer/timing/gpu.h"

bool switch_is_idle(EGLSurface draw, EGLSurface read, EGLContext handle)
{
    const struct context *context = current_context;
    return !egl_call_is_outermost() ||
           (context->handle == handle && (context->draw ? context->draw->handle : NULL) == draw &&
            (context->read ? context->read->handle : NULL) == read);
}

void switch_begin(bool may_be_last)
{
    struct context *context = current_context;
    if (!context_is_ready(context) || !egl_call_is_outermost())
        return;
    egl_work_begin();
    /* A context that has come back after one release will do so again, perhaps in every frame. */
    if (context->destroyed || (may_be_last && !context->was_released))
        gpu_settle(context);
    else
        gpu_before_flush(context);
    context->was_released |= may_be_last;
    handover_note(context, false);
    egl_work_end();
}

void switch_end(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle)
{
    shim_lock();
    struct context *context = handle ? context_find(display, handle) : NULL;
    if (handle && !context && current_context->handle == handle)
        context = current_context;
    if (egl_call_is_outermost() && (context || current_context != &no_context)) {
        egl_work_begin();
        if (context)
            context_switch(context, surface_obtain(display, draw), surface_obtain(display, read));
        else
            context_switch(&no_context, NULL, NULL);
        if (context_is_ready(current_context))
            gpu_after_flush(current_context);
        egl_work_end();
    }
    shim_unlock();
}

void context_note_created(EGLDisplay display, EGLContext handle, EGLContext share, bool is_es2)
{
    shim_lock();
    if (is_es2)
        capture_start_if_due();
    context_create(display, handle, context_find(display, share));
    shim_unlock();
}

void contexts_note_destroyed(EGLDisplay display, EGLContext handle)
{
    shim_lock();
    for (struct context *context = contexts, *next; context; context = next) {
        next = context->next;
        if (context->display != display || (handle && context->handle != handle))
            continue;
        egl_work_begin();
        if ((context == current_context || !context->in_use) && context_is_ready(context))
            gpu_settle_before_destruction(context);
        if (!handle)
            side_context_finish(&context->group->side, NULL);
        context_destroy(context);
        egl_work_end();
    }
    shim_unlock();
}
