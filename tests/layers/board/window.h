/* GBM windows, with buffer age and partial update. A window is a pbuffer. At each swap its colours are put away and
 * those of the oldest buffer take their place, so a program that repaints too little shows stale pixels. */
#pragma once

#include "gbm.h"

enum { MAX_DAMAGE = 8 };

struct window {
    EGLSurface surface; /* EGL_NO_SURFACE: a free slot */
    struct gbm_surface *native;
    EGLContext hidden_context;
    GLuint framebuffers[MAX_BUFFERS];
    int buffer_count, swap_count;
    bool age_was_queried, damage_was_set; /* in this frame */
    EGLint damage[MAX_DAMAGE][4], damage_count;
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

static inline bool is_damaged(const struct window *window, int x, int y)
{
    for (int i = 0; i < window->damage_count; i++) {
        const EGLint *box = window->damage[i];
        if (x >= box[0] && x < box[0] + box[2] && y >= box[1] && y < box[1] + box[3])
            return true;
    }
    return false;
}

/* Ends the process if a pixel outside the damage region differs from what the buffer held when the frame began. By
 * EGL_KHR_partial_update, the whole buffer would then be undefined. Needs the hidden context. */
static inline void forbid_drawing_outside_damage(const struct window *window, const char *complaint)
{
    const int width = window->native->width, height = window->native->height;
    GLuint *pixels = calloc(2 * (size_t)width * height, sizeof *pixels), *before = pixels + width * height;
    REAL(glBindFramebuffer)(GL_FRAMEBUFFER, window->framebuffers[window->swap_count % window->buffer_count]);
    REAL(glReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, before);
    REAL(glBindFramebuffer)(GL_FRAMEBUFFER, 0);
    REAL(glReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < width * height; i++) {
        if (pixels[i] != before[i] && !is_damaged(window, i % width, i / width)) {
            fprintf(stderr, "board_egl: frame %d drew %s\n", window->swap_count, complaint);
            _Exit(1);
        }
    }
    free(pixels);
}

/* Without EGL_EXT_buffer_age, what lies inside the damage region is undefined. */
static inline void scribble_on_damage(const struct window *window)
{
    REAL(glEnable)(GL_SCISSOR_TEST);
    for (int i = 0; i < window->damage_count; i++) {
        const EGLint *box = window->damage[i];
        REAL(glScissor)(box[0], box[1], box[2], box[3]);
        REAL(glClear)(GL_COLOR_BUFFER_BIT);
    }
    REAL(glDisable)(GL_SCISSOR_TEST);
}

static inline void set_damage(struct window *window, const EGLint *rects, EGLint count)
{
    struct binding program = enter_hidden_context(gbm_display, window->surface, window->hidden_context);
    forbid_drawing_outside_damage(window, "before it set its damage region");
    window->damage_was_set = true;
    window->damage_count = count < MAX_DAMAGE ? count : MAX_DAMAGE;
    for (int i = 0; i < window->damage_count * 4; i++)
        window->damage[i / 4][i % 4] = rects[i];
    if (getenv("BOARD_NO_BUFFER_AGE"))
        scribble_on_damage(window);
    leave_hidden_context(program);
}

static inline void rotate_buffers(struct window *window)
{
    int drawn = window->swap_count % window->buffer_count, oldest = (drawn + 1) % window->buffer_count;
    struct binding program = enter_hidden_context(gbm_display, window->surface, window->hidden_context);

    if (window->damage_count)
        forbid_drawing_outside_damage(window, "outside its damage region");
    window->damage_count = 0;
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

static inline EGLBoolean board_eglSetDamageRegionKHR(EGLDisplay display, EGLSurface surface, EGLint *rects,
                                                     EGLint count)
{
    (void)display;
    if (surface == EGL_NO_SURFACE || surface != REAL(eglGetCurrentSurface)(EGL_DRAW))
        return fail_with(EGL_BAD_MATCH);

    struct window *window = find_window(surface);
    if (window && (!window->age_was_queried || window->damage_was_set))
        return fail_with(EGL_BAD_ACCESS);
    if (window)
        set_damage(window, rects, count);
    return EGL_TRUE;
}
