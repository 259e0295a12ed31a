/* The GPUs and software renderers that EGL offers without a window. */
#pragma once

#include "replay/platform/library.h"

struct device {
    size_t number;
    EGLDisplay display;
    const char *way;  /* the EGL platform through which it was found */
    const char *node; /* its file in /dev/dri, or NULL if that is not known */
    bool has_pbuffers;
    char *renderer; /* see device_renderer */
};

/* Returns NULL past the last. Devices are looked for only as far as they are asked for, and are never closed. This and
 * device_renderer may leave the thread without a current context. */
struct device *device_get(size_t number);

/* GL_RENDERER, or an empty text if the device gives no context. */
const char *device_renderer(struct device *device);

bool renderer_is_software(const char *renderer);

/* An OpenGL ES context with nothing to draw on, for asking a driver what it is and what it can do. */
struct probe_context {
    const struct egl_dispatch *egl;
    EGLDisplay display;
    EGLContext context;
    EGLSurface surface;
};

/* Returns whether it is current. Call probe_context_end in either case. */
bool probe_context_begin(struct probe_context *probe, const struct egl_dispatch *egl, EGLDisplay display);
void probe_context_end(struct probe_context *probe);
