/* A stage on a GBM surface, as on a board with no window system. Needs tests/layers/board_egl.c, which stands in for
 * libgbm too. */
#pragma once

#include "shape.h"

#include <dlfcn.h>

enum { FOURCC_XRGB8888 = 0x34325258, GBM_USE_SCANOUT = 1, GBM_USE_RENDERING = 4 };

/* Looked up, not linked, so that the shapes build without libgbm's development files. */
static inline void *need_gbm_function(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    NEED(function, "GBM; preload the board layer");
    return function;
}

/* Leaves the stage current and returns the GBM surface. */
static inline void *gbm_open_stage(struct stage *stage)
{
    void *(*create_device)(int) = need_gbm_function("gbm_create_device");
    void *(*create_surface)(void *, uint32_t, uint32_t, uint32_t, uint32_t) = need_gbm_function("gbm_surface_create");
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display = need_function("eglGetPlatformDisplayEXT");
    PFNEGLCREATEPLATFORMWINDOWSURFACEEXTPROC create_window = need_function("eglCreatePlatformWindowSurfaceEXT");

    void *device = create_device(-1); /* the layer needs no device file */
    NEED(device, "a GBM device; preload the board layer");
    EGLDisplay display = get_display(EGL_PLATFORM_GBM_KHR, device, NULL);
    NEED(eglInitialize(display, NULL, NULL), "EGL on GBM");
    *stage = stage_without_surface(display, EGL_WINDOW_BIT, RGB8, WIDTH, HEIGHT);
    CHECK(config_attribute(display, stage->config, EGL_NATIVE_VISUAL_ID) == FOURCC_XRGB8888,
          "the config is not XRGB8888");

    void *window = create_surface(device, WIDTH, HEIGHT, FOURCC_XRGB8888, GBM_USE_SCANOUT | GBM_USE_RENDERING);
    stage->surface = create_window(display, stage->config, window, NULL);
    CHECK_EGL(stage->surface != EGL_NO_SURFACE);
    stage_bind(stage);
    return window;
}
