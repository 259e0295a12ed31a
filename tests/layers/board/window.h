/* GBM windows, with buffer age and partial update. A window is a pbuffer. At each swap its colours are put away and
 * those of the oldest buffer take their place, so a program that repaints too little shows stale pixels. */
#pragma once

#include "gbm.h"

struct window {
    EGLSurface surface; /* EGL_NO_SURFACE: a free slot */
    struct gbm_surface *native;
    EGLContext hidden_context;
    GLuint framebuffers[MAX_BUFFERS];
    int buffer_count, swap_count;
    bool age_was_queried, damage_was_set; /* in this frame */
};

static struct window windows[8];

/* Needs board_lock. */
static inline struct window *find_window_slot(EGLSurface surface)
{
    for (int i = 0; i < COUNT(windows); i++)
        if (windows[i].surface == surface)
            return &windows[i];
    return NULL;
}

/* NULL for any other kind of surface. A window's fields belong to the thread in which it is current. */
static inline struct window *find_window(EGLSurface surface)
{
    pthread_mutex_lock(&board_lock);
    struct window *window = surface == EGL_NO_SURFACE ? NULL : find_window_slot(surface);
    pthread_mutex_unlock(&board_lock);
    return window;
}

static inline void create_window_buffers(struct window *window)
{
    struct binding program = enter_hidden_context(gbm_display, window->surface, window->hidden_context);
    REAL(glGenFramebuffers)(window->buffer_count, window->framebuffers);
    REAL(glClearColor)(1, 0, 1, 1); /* a buffer of age 0 holds nothing of use, and looks it */
    REAL(glClear)(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < window->buffer_count; i++) {
        GLuint colors;
        REAL(glGenRenderbuffers)(1, &colors);
        REAL(glBindRenderbuffer)(GL_RENDERBUFFER, colors);
        REAL(glRenderbufferStorage)(GL_RENDERBUFFER, GL_RGBA8, window->native->width, window->native->height);
        REAL(glBindFramebuffer)(GL_FRAMEBUFFER, window->framebuffers[i]);
        REAL(glFramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colors);
        REAL(glClear)(GL_COLOR_BUFFER_BIT);
    }
    leave_hidden_context(program);
}

/* Takes no attributes. */
static inline EGLSurface create_window(EGLConfig config, struct gbm_surface *native)
{
    if (!native) {
        fail_with(EGL_BAD_NATIVE_WINDOW);
        return EGL_NO_SURFACE;
    }
    const EGLint size[] = {EGL_WIDTH, native->width, EGL_HEIGHT, native->height, EGL_NONE};
    EGLSurface surface = REAL(eglCreatePbufferSurface)(gbm_display, config, size);
    if (surface == EGL_NO_SURFACE)
        return EGL_NO_SURFACE;

    pthread_mutex_lock(&board_lock);
    struct window *window = find_window_slot(EGL_NO_SURFACE);
    if (window)
        *window = (struct window){.surface = surface, .native = native};
    pthread_mutex_unlock(&board_lock);
    if (!window) {
        REAL(eglDestroySurface)(gbm_display, surface);
        fail_with(EGL_BAD_ALLOC);
        return EGL_NO_SURFACE;
    }
    window->buffer_count = number_from_environment("BOARD_BUFFERS", MAX_BUFFERS) == 2 ? 2 : MAX_BUFFERS;
    window->hidden_context = create_hidden_context(gbm_display, config);
    create_window_buffers(window);
    return surface;
}

static inline void copy_colors(const struct gbm_surface *native, GLuint from, GLuint to)
{
    const EGLint width = native->width, height = native->height;
    REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, from);
    REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, to);
    REAL(glBlitFramebuffer)(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static inline void rotate_buffers(struct window *window)
{
    int drawn = window->swap_count % window->buffer_count, oldest = (drawn + 1) % window->buffer_count;
    struct binding program = enter_hidden_context(gbm_display, window->surface, window->hidden_context);

    copy_colors(window->native, 0, window->framebuffers[drawn]);
    copy_colors(window->native, window->framebuffers[oldest], 0);
    leave_hidden_context(program);
    window->native->front = &window->native->buffers[drawn];
    window->swap_count++;
    window->age_was_queried = window->damage_was_set = false;
}

/* Needs board_lock. */
static inline void forget_windows(EGLDisplay terminated)
{
    for (int i = 0; is_gbm(terminated) && i < COUNT(windows); i++)
        windows[i].surface = EGL_NO_SURFACE;
}

static inline EGLSurface board_eglCreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType native,
                                                      const EGLint *attributes)
{
    if (is_gbm(display))
        return create_window(config, (struct gbm_surface *)native);
    return REAL(eglCreateWindowSurface)(display, config, native, attributes);
}

static inline EGLSurface board_eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config, void *native,
                                                              const EGLAttrib *attributes)
{
    if (is_gbm(display))
        return create_window(config, native);
    return REAL(eglCreatePlatformWindowSurface)(display, config, native, attributes);
}

static inline EGLSurface board_eglCreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config, void *native,
                                                                 const EGLint *attributes)
{
    if (is_gbm(display))
        return create_window(config, native);
    return REAL(eglCreatePlatformWindowSurfaceEXT)(display, config, native, attributes);
}

static inline EGLBoolean board_eglDestroySurface(EGLDisplay display, EGLSurface surface)
{
    struct window *window = find_window(surface);
    if (window) {
        REAL(eglDestroyContext)(display, window->hidden_context);
        pthread_mutex_lock(&board_lock);
        window->surface = EGL_NO_SURFACE;
        pthread_mutex_unlock(&board_lock);
    }
    return REAL(eglDestroySurface)(display, surface);
}

static inline EGLBoolean board_eglQuerySurface(EGLDisplay display, EGLSurface surface, EGLint attribute, EGLint *value)
{
    if (attribute != EGL_BUFFER_AGE_EXT)
        return REAL(eglQuerySurface)(display, surface, attribute, value);
    if (surface == EGL_NO_SURFACE || surface != REAL(eglGetCurrentSurface)(EGL_DRAW))
        return fail_with(EGL_BAD_SURFACE);

    struct window *window = find_window(surface);
    *value = window && window->swap_count >= window->buffer_count ? window->buffer_count : 0;
    if (window)
        window->age_was_queried = true;
    return EGL_TRUE;
}

/* The region is only a promise by the program, so the rules on when to call this are all that there is to keep. */
static inline EGLBoolean board_eglSetDamageRegionKHR(EGLDisplay display, EGLSurface surface, EGLint *rects,
                                                     EGLint count)
{
    (void)display, (void)rects, (void)count;
    if (surface == EGL_NO_SURFACE || surface != REAL(eglGetCurrentSurface)(EGL_DRAW))
        return fail_with(EGL_BAD_MATCH);

    struct window *window = find_window(surface);
    if (window && (!window->age_was_queried || window->damage_was_set))
        return fail_with(EGL_BAD_ACCESS);
    if (window)
        window->damage_was_set = true;
    return EGL_TRUE;
}
