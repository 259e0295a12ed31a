/* The buffers of an EGL surface. */
#pragma once

#include "common/gl/egl_dispatch.h"
#include "common/gl/image/image.h"

struct surface_format {
    EGLint red, green, blue, alpha, depth, stencil, samples;
    bool is_float, srgb;
};

/* All but `srgb`, which is the surface's and not the configuration's. */
struct surface_format surface_format_of(const struct egl_dispatch *egl, EGLDisplay display, EGLConfig config);

/* The buffer with this aspect, by way of the default framebuffer. Returns false if the surface has none. */
bool surface_image(const struct surface_format *format, int width, int height, GLenum aspect, struct gl_image *image);
