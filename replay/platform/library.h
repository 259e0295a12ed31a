/* The EGL and OpenGL ES libraries. They are loaded when first needed, so that other commands work without a driver. */
#pragma once

#include <stdbool.h>

#include "common/gl/egl_dispatch.h"
#include "khronos/dispatch.h"

/* Returns NULL if libEGL cannot be loaded. */
const struct egl_dispatch *library_egl(void);

/* These return NULL for a function that the driver lacks. The second needs a current context. */
void *library_egl_function(const char *name);
gl_function library_gl_function(enum gl_command_id id);
