/* A Wayland window whose swaps wait for the compositor. Needs WAYLAND_DISPLAY; a headless Weston will do. */
#include "shape.h"
#include "wayland_window.h"

int main(void)
{
    struct wl_display *server = wl_display_connect(NULL);
    NEED(server, "a Wayland compositor");
    struct wl_egl_window *window = wl_egl_window_create(create_toplevel(server), WIDTH, HEIGHT);

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, server, NULL);
    NEED(eglInitialize(display, NULL, NULL), "EGL on Wayland");
    struct stage stage = stage_without_surface(display, EGL_WINDOW_BIT, RGB8, WIDTH, HEIGHT);
    stage.surface = eglCreatePlatformWindowSurface(display, stage.config, window, NULL);
    CHECK_EGL(stage.surface != EGL_NO_SURFACE);
    stage_bind(&stage);

    struct painter painter = painter_create(1);
    draw_frames(&stage, &painter, 0, FRAME_COUNT);
    stage_terminate(&stage);
    wl_egl_window_destroy(window);
    wl_display_disconnect(server);
    return 0;
}
