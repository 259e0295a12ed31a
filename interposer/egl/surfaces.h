/* What the shim knows of each EGL surface. All of it needs the shim's lock. */
#pragma once

#include "common/gl/image/surface_format.h"
#include "interposer/context.h"

struct surface {
    struct surface *next;
    int references;
    EGLDisplay display;
    EGLSurface handle;
    int ordinal;
    bool is_pbuffer, is_preserved, destroyed;
    EGLint width, height; /* as last asked */
    struct surface_format format;
    EGLint swap_interval; /* as the program set it */
    bool unthrottled;     /* by no-vsync */
    uint64_t swaps;
    int64_t last_swap_ns;
    bool age_asked; /* the program relies on what earlier frames left in its buffers */

    /* See capture/surfaces.c. */
    uint32_t capture_serial, capture_id;
    GLbitfield unsaved_aspects;
    EGLint captured_width, captured_height;
    bool size_checked, touched, drawn_since_swap;
};

/* Starts to follow the surface if it is new. Returns NULL for EGL_NO_SURFACE. */
struct surface *surface_obtain(EGLDisplay display, EGLSurface handle);

/* These accept NULL. */
void surface_hold(struct surface *surface);
void surface_release(struct surface *surface);

/* All of the display's surfaces if `handle` is NULL. */
void surfaces_forget(EGLDisplay display, EGLSurface handle);
void surfaces_reset_in_child(void);

/* Asks EGL for the size, which on X11 is a round trip. Returns whether it changed. */
bool surface_refresh_size(struct surface *surface);

/* Whether a swap leaves its colours as they were. */
static inline bool surface_keeps_contents(const struct surface *surface)
{
    return surface->is_pbuffer || surface->is_preserved;
}

/* The one whose swaps end frames, unless another call does. */
bool surface_is_main(const struct surface *surface);

/* Counts a swap, and returns whether it is the main surface's. */
bool surface_swap_ends_frame(struct surface *surface);
