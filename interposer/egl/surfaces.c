#include "interposer/egl/surfaces.h"

#include "interposer/capture/capture.h"
#include "interposer/glx/glx.h"
#include "interposer/hud/hud.h"
#include "interposer/timing/frames.h"

enum {
    SIZE_REFRESH_SWAPS = 64,
    RATE_FACTOR = 3,  /* a surface keeps up with another that is swapped at most this many times as often */
    SURE_OUTRUNS = 3, /* this many slow frames in a row are the main surface's pace, and not a hitch */
    RETURN_SWAPS = 8, /* a surface that was outrun must keep up for this long to become the main one again */
    BURST_SWAPS = 8,  /* this many swaps in a row, as of thumbnails, do not displace a main surface that has had more */
};
#define ANIMATION_NS (100 * NS_PER_MS) /* a loop that swaps more often is animating, however fast another one runs */
#define STOPPED_NS NS_PER_SECOND

static struct surface *surfaces, *main_surface;
static int surface_count;
static uint64_t main_swaps;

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
                                .ordinal = ++surface_count,
                                .history.frame = main_swaps};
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
    hud_forget_surface(surface);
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

static bool is_only_surface(const struct surface *surface)
{
    return surfaces == surface && !surface->next;
}

/* Whether the next swap may well be the first of a larger surface, which was created since the last frame ended. */
static bool larger_one_is_due(const struct surface *surface)
{
    for (const struct surface *other = surfaces; other && surface->history.in_frame == 1; other = other->next)
        if (area(other) > area(surface) && other->history.frame == main_swaps && other->swaps == 0 &&
            other->is_pbuffer == surface->is_pbuffer)
            return true;
    return false;
}

/* Whether how often `other` is swapped says nothing about `surface`: it has a thread of its own, or is never shown. */
static bool has_own_pace(const struct surface *surface, const struct surface *other)
{
    return !pthread_equal(surface->history.thread, other->history.thread) ||
           (!surface->is_pbuffer && other->is_pbuffer);
}

static bool main_is_established(void)
{
    return main_surface && main_surface->swaps > BURST_SWAPS;
}

static void note_swap(struct surface *surface, int64_t now)
{
    struct swap_history *history = &surface->history;
    uint64_t frames_passed = main_swaps - history->frame;
    history->thread = pthread_self();
    bool keeps_up = frames_passed <= RATE_FACTOR ||
                    (main_surface && has_own_pace(surface, main_surface) && now - history->ns < ANIMATION_NS);
    bool is_in_burst = frames_passed == 0 && main_is_established();
    history->steady = keeps_up && surface->swaps > 1 ? history->steady + !is_in_burst : 0;
    if (frames_passed > 1 || (frames_passed > 0 && history->in_frame <= RATE_FACTOR))
        history->outruns = 0;
    history->in_frame = frames_passed > 0 ? 1 : history->in_frame + 1;
    history->outruns += history->in_frame == RATE_FACTOR + 1;
    history->frame = main_swaps;
    history->ns = now;
}

/* A surface with a pace of its own goes on during a hitch of the main one, which must still be seen as a hitch. */
static bool outruns_main(const struct surface *surface, int64_t now)
{
    bool is_sure = surface->history.outruns >= SURE_OUTRUNS;
    return surface->history.in_frame > (is_sure || !main_is_established() ? RATE_FACTOR : BURST_SWAPS) &&
           (!has_own_pace(main_surface, surface) ||
            now - main_surface->history.ns > (is_sure ? ANIMATION_NS : STOPPED_NS));
}

static bool outranks_main(const struct surface *surface)
{
    const struct swap_history *history = &surface->history;
    return history->steady > (history->was_outrun ? RETURN_SWAPS : 0) &&
           (area(surface) > area(main_surface) ||
            (area(surface) == area(main_surface) && history->was_outrun && !main_surface->history.was_outrun));
}

static void choose_main(struct surface *surface, bool swaps_end_frames)
{
    int64_t now = clock_now_ns(), previous_ns = surface->history.ns;
    note_swap(surface, now);
    if (!main_surface) {
        bool is_rare = surface->swaps > 1 && surface->history.steady == 0;
        main_surface = is_rare || larger_one_is_due(surface) ? NULL : surface;
    } else if (surface != main_surface && (outranks_main(surface) || outruns_main(surface, now))) {
        main_surface->history.was_outrun |= !outranks_main(surface);
        main_surface = surface;
        if (swaps_end_frames)
            frames_begin_no_earlier_than(previous_ns);
    }
    main_swaps += surface == main_surface;
}

bool surface_is_main(const struct surface *surface)
{
    const struct surface_choice *choice = &settings.surface;
    if (choice->ordinal || choice->width)
        return surface->ordinal == choice->ordinal ||
               (surface->width == choice->width && surface->height == choice->height);
    return main_surface == surface;
}

bool surface_swap_ends_frame(struct surface *surface, bool swaps_end_frames)
{
    const struct surface_choice *choice = &settings.surface;
    if (surface->swaps++ % SIZE_REFRESH_SWAPS == 0 && (!is_only_surface(surface) || choice->width))
        surface_refresh_size(surface);
    if (!choice->ordinal && !choice->width)
        choose_main(surface, swaps_end_frames);
    return swaps_end_frames && surface_is_main(surface);
}
