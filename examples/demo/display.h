/* An OpenGL ES 3.0 context on a pbuffer. */
#pragma once

#define EGL_NO_X11
#include <EGL/egl.h>

struct display {
    EGLDisplay egl;
    EGLSurface surface;
};

/* Leaves the context current. */
void display_init(struct display *display, int width, int height);
void display_finish(struct display *display);

/* Waits for the frame and swaps. */
void display_present(const struct display *display);
