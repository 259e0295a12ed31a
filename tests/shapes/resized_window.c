/* An X11 window grows from 96x64 to 128x80 in frame 3, between its last draw and its swap. Frames 0 to 3 have the old
 * size and the later ones the new. Needs DISPLAY. */
#include "x11_window.h"

enum { RESIZE_FRAME = 3, NEW_WIDTH = 128, NEW_HEIGHT = 80 };

int main(void)
{
    Display *server = x11_connect();
    struct stage stage;
    Window window = x11_open_stage(&stage, server, EGL_WINDOW_BIT, (struct rect){0, 0, WIDTH, HEIGHT});
    struct painter painter = painter_create(1);

    draw_frames(&stage, &painter, 0, RESIZE_FRAME);

    /* Drivers differ in when they notice a new size, but all have by the end of the next swap. */
    painter_paint(&painter, stage.area, RESIZE_FRAME);
    stage_dump_if_wanted(&stage, RESIZE_FRAME);
    XResizeWindow(server, window, NEW_WIDTH, NEW_HEIGHT);
    XSync(server, False);
    stage_swap(&stage);

    CHECK_EGL(eglQuerySurface(stage.display, stage.surface, EGL_WIDTH, &stage.area.width));
    CHECK_EGL(eglQuerySurface(stage.display, stage.surface, EGL_HEIGHT, &stage.area.height));
    CHECK(stage.area.width == NEW_WIDTH && stage.area.height == NEW_HEIGHT, "the surface is %dx%d", stage.area.width,
          stage.area.height);
    draw_frames(&stage, &painter, RESIZE_FRAME + 1, FRAME_COUNT);
    stage_terminate(&stage);
    XCloseDisplay(server);
    return 0;
}
