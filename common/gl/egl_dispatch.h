/* The EGL functions that glspy calls or hooks. A function that the driver lacks is NULL. */
#pragma once

#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "common/gl/egl_functions.h"
