/* Contexts that a program gets from GLX, of desktop OpenGL or of ES. To the rest of the shim they are EGL's:
 * a Display is an EGLDisplay, a drawable an EGLSurface, and a table of adaptors stands in for EGL's functions. */
#pragma once

#include <stdbool.h>

#include "common/gl/egl_dispatch.h"

/* From GLX 1.4 and its extensions, so that the shim builds without X11's headers. */
enum {
    GLX_RED_SIZE = 8,
    GLX_GREEN_SIZE,
    GLX_BLUE_SIZE,
    GLX_ALPHA_SIZE,
    GLX_DEPTH_SIZE,
    GLX_STENCIL_SIZE,
    GLX_CONTEXT_MAJOR_VERSION = 0x2091,
    GLX_FRAMEBUFFER_SRGB_CAPABLE = 0x20b2,
    GLX_SWAP_INTERVAL = 0x20f1,
    GLX_BACK_BUFFER_AGE = 0x20f4,
    GLX_VISUAL_ID = 0x800b,
    GLX_SCREEN,
    GLX_FBCONFIG_ID = 0x8013,
    GLX_RGBA_TYPE,
    GLX_WIDTH = 0x801d,
    GLX_HEIGHT,
    GLX_LOSE_CONTEXT_ON_RESET = 0x8252,
    GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY = 0x8256,
    GLX_CONTEXT_PROFILE_MASK = 0x9126,
    GLX_CONTEXT_ES_PROFILE_BIT = 4,
    GLX_SAMPLES = 100001,
};

typedef unsigned long glx_drawable;

/* The start of Xlib's XVisualInfo. */
struct visual_info {
    void *visual;
    unsigned long id;
    int screen;
};

/* Notes a context that has been made, and its Display. `visual` is NULL if it was made from a configuration. Needs the
 * shim's lock. */
void glx_adopt(EGLDisplay display, EGLContext context, const struct visual_info *visual);
bool glx_owns(EGLDisplay display);

/* The functions with which to treat this display: the driver's EGL, or the adaptors. */
const struct egl_dispatch *window_system(EGLDisplay display);
