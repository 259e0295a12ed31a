/* What the shim knows of each EGL surface. All of it needs the shim's lock. */
#pragma once

#include <pthread.h>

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
    bool age_asked;         /* the program relies on what earlier frames left in its buffers */
    uint64_t damage_set_in; /* the swap, from 1, of the last frame that was confined to a damage region */
    struct hud_painter *hud;

    /* For choosing the main surface. Frames here are swaps of the main surface. */
    struct swap_history {
        uint64_t frame;    /* in which it was last swapped, or else created */
        int64_t ns;        /* of its last swap */
        pthread_t thread;  /* that swapped it then */
        unsigned in_frame; /* its swaps in that frame */
        unsigned steady;   /* its swaps in a row that kept up with the main surface */
        unsigned outruns;  /* the frames in a row in which it was swapped far more often than the main surface */
        bool was_outrun;   /* it has been the main surface, and lost that place for being swapped too rarely */
    } history;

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

/* Counts a swap, and returns whether it ends a frame: whether swaps do so at all, and this is the main surface's.
 * Unless the user has chosen one, that is the largest of the surfaces that are swapped steadily. */
bool surface_swap_ends_frame(struct surface *surface, bool swaps_end_frames);
