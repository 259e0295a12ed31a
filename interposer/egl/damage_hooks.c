/* EGL_KHR_partial_update: the program promises to draw only inside a region, so the HUD's place is added to it. */
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/hud/hud.h"

EGL_HOOK(EGLBoolean, eglSetDamageRegionKHR, EGLDisplay display, EGLSurface handle, EGLint *rectangles, EGLint count)
{
    struct context *context = current_context;
    struct surface *surface = context->draw;
    /* No rectangles mean the whole surface. A second region in one frame is an error. */
    if (!egl_call_is_outermost() || !context_is_ready(context) || !surface || surface->handle != handle || count <= 0 ||
        !rectangles || surface->damage_set_in == surface->swaps + 1)
        return CALL_REAL(eglSetDamageRegionKHR, display, handle, rectangles, count);

    EGLint ours[HUD_MOST_RECTANGLES * 4], *all = rectangles;
    egl_work_begin();
    shim_lock();
    int added = hud_damage(context, ours);
    shim_unlock();
    if (added) {
        all = memory_zeroed(((size_t)count + added) * 4 * sizeof *all);
        memcpy(all, rectangles, (size_t)count * 4 * sizeof *all);
        memcpy(all + (size_t)count * 4, ours, (size_t)added * 4 * sizeof *all);
    }
    egl_work_end();
    EGLBoolean done = CALL_REAL(eglSetDamageRegionKHR, display, handle, all, count + added);
    if (done)
        surface->damage_set_in = surface->swaps + 1;
    if (added)
        free(all);
    return done;
}
