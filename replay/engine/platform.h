/* The EGL driver, reached through libepoxy, so that commands that need no driver work without one. */
#pragma once

#include "common/base/message.h"
#include "common/gl/egl_dispatch.h"

struct platform {
    struct egl_dispatch egl;
    EGLDisplay display;
    const char *name; /* of the way in which the display was found */
};

/* The same for each call; it is never closed. Returns NULL if there is no driver that works. */
const struct platform *platform_open(struct error *error);
