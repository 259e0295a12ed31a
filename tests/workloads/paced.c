/* A Wayland window with little to draw, whose pace comes from elsewhere.
 *
 *   paced STYLE     idle: waits for the display;  busy: does so after some work;  limiter: sleeps to 20 frames a second
 */
#include "../shapes/shape.h"
#include "../shapes/wayland_window.h"

#include <time.h>

enum { SIDE = 256, LIMITER_PERIOD_NS = 50000000 };

static void sleep_until_next_period(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    nanosleep(&(struct timespec){0, LIMITER_PERIOD_NS - now.tv_nsec % LIMITER_PERIOD_NS}, NULL);
}

int main(int argc, char **argv)
{
    struct wl_display *server = wl_display_connect(NULL);
    NEED(server, "a Wayland compositor");
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, server, NULL);
    NEED(eglInitialize(display, NULL, NULL), "EGL on Wayland");
    struct stage stage = stage_without_surface(display, EGL_WINDOW_BIT, RGB8, SIDE, SIDE);
    struct wl_egl_window *window = wl_egl_window_create(create_toplevel(server), SIDE, SIDE);
    stage.surface = eglCreatePlatformWindowSurface(display, stage.config, window, NULL);
    stage_bind(&stage);
    eglSwapInterval(display, !has_argument(argc, argv, "limiter"));

    struct painter painter = painter_create(1);
    for (int frame = 0; wl_display_dispatch_pending(server) >= 0; frame++) {
        for (volatile int step = 0; step < 1000000 && has_argument(argc, argv, "busy"); step++)
            continue;
        painter_advance(&painter, frame);
        for (int layer = 0; layer < (has_argument(argc, argv, "busy") ? 6 : 1); layer++)
            draw_quad(stage.area);
        CHECK_EGL(eglSwapBuffers(display, stage.surface));
        if (has_argument(argc, argv, "limiter"))
            sleep_until_next_period();
    }
    return 0;
}
