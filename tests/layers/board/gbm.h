/* The GBM platform: a display with windows and no pbuffers, on top of the surfaceless one, which has the opposite. */
#pragma once

#include "driver.h"

#include <stdint.h>

enum { MAX_BUFFERS = 3, FOURCC_XRGB8888 = 0x34325258, FOURCC_ARGB8888 = 0x34325241 };

struct gbm_surface {
    EGLint width, height;
    char buffers[MAX_BUFFERS]; /* only their addresses matter */
    void *front;               /* from a swap until the program locks it */
};

static char gbm_device;

/* Once a program has asked for GBM, the surfaceless display plays that part for good. */
static _Atomic(EGLDisplay) gbm_display;

static inline bool is_gbm(EGLDisplay display)
{
    return display != EGL_NO_DISPLAY && display == gbm_display;
}

static inline void *board_gbm_create_device(int fd)
{
    (void)fd;
    return &gbm_device;
}

static inline void board_gbm_device_destroy(void *device)
{
    (void)device;
}

static inline struct gbm_surface *board_gbm_surface_create(void *device, uint32_t width, uint32_t height,
                                                           uint32_t format, uint32_t usage)
{
    (void)device, (void)format, (void)usage;
    struct gbm_surface *surface = malloc(sizeof *surface);
    if (surface)
        *surface = (struct gbm_surface){.width = (EGLint)width, .height = (EGLint)height};
    return surface;
}

static inline void board_gbm_surface_destroy(struct gbm_surface *surface)
{
    free(surface);
}

static inline void *board_gbm_surface_lock_front_buffer(struct gbm_surface *surface)
{
    void *front = surface->front;
    surface->front = NULL;
    return front;
}

static inline void board_gbm_surface_release_buffer(struct gbm_surface *surface, void *buffer)
{
    (void)surface, (void)buffer;
}

static inline EGLDisplay open_gbm_display(void)
{
    gbm_display = REAL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    return gbm_display;
}

static inline EGLDisplay board_eglGetDisplay(EGLNativeDisplayType native)
{
    return (void *)native == &gbm_device ? open_gbm_display() : REAL(eglGetDisplay)(native);
}

static inline EGLDisplay board_eglGetPlatformDisplay(EGLenum platform, void *native, const EGLAttrib *attributes)
{
    return platform == EGL_PLATFORM_GBM_KHR ? open_gbm_display()
                                            : REAL(eglGetPlatformDisplay)(platform, native, attributes);
}

static inline EGLDisplay board_eglGetPlatformDisplayEXT(EGLenum platform, void *native, const EGLint *attributes)
{
    return platform == EGL_PLATFORM_GBM_KHR ? open_gbm_display()
                                            : REAL(eglGetPlatformDisplayEXT)(platform, native, attributes);
}

static inline EGLint exchange_window_and_pbuffer(EGLint type)
{
    if (type == EGL_DONT_CARE)
        return type;
    return (type & ~(EGL_WINDOW_BIT | EGL_PBUFFER_BIT)) | (type & EGL_WINDOW_BIT ? EGL_PBUFFER_BIT : 0) |
           (type & EGL_PBUFFER_BIT ? EGL_WINDOW_BIT : 0);
}

static inline EGLBoolean board_eglChooseConfig(EGLDisplay display, const EGLint *attributes, EGLConfig *configs,
                                               EGLint capacity, EGLint *count)
{
    if (!is_gbm(display))
        return REAL(eglChooseConfig)(display, attributes, configs, capacity, count);

    EGLint translated[128] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT}; /* the default is a window */
    int used = 2;
    for (; attributes && attributes[0] != EGL_NONE; attributes += 2) {
        if (used + 2 >= COUNT(translated))
            return fail_with(EGL_BAD_ALLOC);
        if (attributes[0] == EGL_SURFACE_TYPE) {
            translated[1] = exchange_window_and_pbuffer(attributes[1]);
        } else {
            translated[used++] = attributes[0];
            translated[used++] = attributes[1];
        }
    }
    translated[used] = EGL_NONE;
    return REAL(eglChooseConfig)(display, translated, configs, capacity, count);
}

static inline EGLBoolean board_eglGetConfigAttrib(EGLDisplay display, EGLConfig config, EGLint attribute, EGLint *value)
{
    if (!REAL(eglGetConfigAttrib)(display, config, attribute, value))
        return EGL_FALSE;
    if (is_gbm(display) && attribute == EGL_SURFACE_TYPE)
        *value = exchange_window_and_pbuffer(*value);
    if (is_gbm(display) && attribute == EGL_NATIVE_VISUAL_ID) {
        EGLint red_bits = 0, alpha_bits = 0;
        REAL(eglGetConfigAttrib)(display, config, EGL_RED_SIZE, &red_bits);
        REAL(eglGetConfigAttrib)(display, config, EGL_ALPHA_SIZE, &alpha_bits);
        if (red_bits == 8)
            *value = alpha_bits ? FOURCC_ARGB8888 : FOURCC_XRGB8888;
    }
    return EGL_TRUE;
}

static inline EGLSurface board_eglCreatePbufferSurface(EGLDisplay display, EGLConfig config, const EGLint *attributes)
{
    if (!is_gbm(display))
        return REAL(eglCreatePbufferSurface)(display, config, attributes);
    fail_with(EGL_BAD_MATCH);
    return EGL_NO_SURFACE;
}
