/* Stages on X11 windows. Needs DISPLAY; Xvfb will do. */
#pragma once

#include "shape.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

static inline Display *x11_connect(void)
{
    Display *server = XOpenDisplay(NULL);
    NEED(server, "an X server");
    return server;
}

/* Makes a window at `place`, counted from the screen's top left, and leaves its stage current. */
static inline Window x11_open_stage(struct stage *stage, Display *server, EGLint surface_type, struct rect place)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, server, NULL);
    NEED(eglInitialize(display, NULL, NULL), "EGL on X11");
    *stage = stage_without_surface(display, surface_type, RGB8, place.width, place.height);

    int count = 0;
    XVisualInfo wanted = {.visualid = config_attribute(display, stage->config, EGL_NATIVE_VISUAL_ID)};
    XVisualInfo *visual = XGetVisualInfo(server, VisualIDMask, &wanted, &count);
    CHECK(visual, "the config has no X visual");

    /* Out of a window manager's reach, the window gets just the sizes that we ask for, at once. */
    XSetWindowAttributes attributes = {
        .override_redirect = True,
        .colormap = XCreateColormap(server, DefaultRootWindow(server), visual->visual, AllocNone)};
    Window window =
        XCreateWindow(server, DefaultRootWindow(server), place.x, place.y, place.width, place.height, 0, visual->depth,
                      InputOutput, visual->visual, CWOverrideRedirect | CWColormap | CWBorderPixel, &attributes);
    XFree(visual);
    XMapWindow(server, window);
    XSync(server, False);

    stage->surface = eglCreateWindowSurface(display, stage->config, window, NULL);
    CHECK_EGL(stage->surface != EGL_NO_SURFACE);
    stage_bind(stage);
    return window;
}
