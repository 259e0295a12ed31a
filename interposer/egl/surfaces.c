#include "interposer/egl/surfaces.h"

#include "common/base/clock.h"
#include "interposer/capture/capture.h"
#include "interposer/glx/glx.h"

/* The main surface loses its place once another has been swapped this often, for this long, without it. */
enum { PATIENCE_SWAPS = 3, SIZE_REFRESH_SWAPS = 64 };
#define PATIENCE_NS NS_PER_SECOND

static struct surface *surfaces, *main_surface;
static int surface_count;
static unsigned swaps_without_main;

bool surface_refresh_size(struct surface *surface)
{
    EGLint width = surface->width, height = surface->height;
    if (!surface->destroyed) {
        window_system(surface->display)->QuerySurface(surface->display, surface->handle, EGL_WIDTH, &surface->width);
        window_system(surface->display)->QuerySurface(surface->display, surface->handle, EGL_HEIGHT, &surface->height);
    }
    return width != surface->width || height != surface->height;
}

static void describe_format(struct surface *surface)
{
    const struct egl_dispatch *egl = window_system(surface->display);
    EGLint config_id = 0, color_space = 0, swap_behavior = 0;
    egl->QuerySurface(surface->display, surface->handle, EGL_SWAP_BEHAVIOR, &swap_behavior);
    surface->is_preserved = swap_behavior == EGL_BUFFER_PRESERVED;
    egl->QuerySurface(surface->display, surface->handle, EGL_CONFIG_ID, &config_id);
    surface->format = surface_format_of(egl, surface->display, egl_config_by_id(egl, surface->display, config_id));
    if (extension_listed(egl->QueryString(surface->display, EGL_EXTENSIONS), "EGL_KHR_gl_colorspace"))
        egl->QuerySurface(surface->display, surface->handle, EGL_GL_COLORSPACE, &color_space);
    surface->format.srgb = color_space == EGL_GL_COLORSPACE_SRGB;
}

struct surface *surface_obtain(EGLDisplay display, EGLSurface handle)
{
    struct surface *surface = surfaces;
    while (surface && (surface->display != display || surface->handle != handle))
        surface = surface->next;
    if (surface || !handle)
        return surface;
    surface = NEW(struct surface);
    *surface = (struct surface){.next = surfaces,
                                .references = 1,
                                .swap_interval = 1,
                                .display = display,
                                .handle = handle,
                                .ordinal = ++surface_count};
    surface_refresh_size(surface);
    describe_format(surface);
    return surfaces = surface;
}

void surface_hold(struct surface *surface)
{
    if (surface)
        surface->references++;
}

void surface_release(struct surface *surface)
{
    if (!surface || --surface->references > 0)
        return;
    capture_forget_surface(surface);
    free(surface);
}

void surfaces_forget(EGLDisplay display, EGLSurface handle)
{
    for (struct surface **link = &surfaces, *surface; (surface = *link);) {
        if (surface->display != display || (handle && surface->handle != handle)) {
            link = &surface->next;
            continue;
        }
        *link = surface->next;
        surface->destroyed = true;
        if (main_surface == surface)
            main_surface = NULL;
        surface_release(surface);
    }
}

void surfaces_reset_in_child(void)
{
    surfaces = main_surface = NULL;
    surface_count = 0;
}

static int64_t area(const struct surface *surface)
{
    return (int64_t)surface->width * surface->height;
}

/* A larger surface of the same kind that is new, and so may be swapped next, or that was swapped just now. */
static bool larger_one_is_due(const struct surface *surface, int64_t now)
{
    for (const struct surface *other = surfaces; other; other = other->next)
        if (area(other) > area(surface) &&
            (other->swaps ? now - other->last_swap_ns < PATIENCE_NS
                          : surface->swaps == 1 && other->is_pbuffer == surface->is_pbuffer))
            return true;
    return false;
}

bool surface_is_main(const struct surface *surface)
{
    const struct surface_choice *choice = &settings.surface;
    if (choice->ordinal || choice->width)
        return surface->ordinal == choice->ordinal ||
               (surface->width == choice->width && surface->height == choice->height);
    return main_surface == surface;
}

bool surface_swap_ends_frame(struct surface *surface)
{
    const struct surface_choice *choice = &settings.surface;
    int64_t now = clock_now_ns();
    if (surface->swaps++ % SIZE_REFRESH_SWAPS == 0 && (surfaces != surface || surface->next || choice->width))
        surface_refresh_size(surface);
    surface->last_swap_ns = now;
    if (choice->ordinal || choice->width)
        return surface_is_main(surface);

    if (!main_surface ? !larger_one_is_due(surface, now)
                      : area(surface) > area(main_surface) ||
                            (++swaps_without_main >= PATIENCE_SWAPS && now - main_surface->last_swap_ns > PATIENCE_NS))
        main_surface = surface;
    if (main_surface == surface)
        swaps_without_main = 0;
    return main_surface == surface;
}
