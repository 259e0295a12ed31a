/* One context draws on two X11 windows of different sizes, and swaps both in each frame: the larger first, or with the
 * argument "small-first" the smaller. Needs DISPLAY. */
#include "x11_window.h"

static void draw_small_window(const struct stage *small, struct painter *painter, int frame)
{
    stage_bind(small);
    painter_bind(painter);
    painter_paint(painter, small->area, frame);
    stage_swap(small);
}

int main(int argc, char **argv)
{
    bool small_first = has_argument(argc, argv, "small-first");
    Display *server = x11_connect();
    struct stage large, small;

    x11_open_stage(&small, server, EGL_WINDOW_BIT, (struct rect){WIDTH * 2, 0, 40, 56});
    x11_open_stage(&large, server, EGL_WINDOW_BIT, (struct rect){0, 0, WIDTH, HEIGHT});
    CHECK_EGL(eglDestroyContext(small.display, small.context));
    small.context = large.context;
    struct painter large_painter = painter_create(1), small_painter = painter_create(2);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        if (small_first)
            draw_small_window(&small, &small_painter, frame);
        stage_bind(&large);
        painter_bind(&large_painter);
        draw_frames(&large, &large_painter, frame, frame + 1);
        if (!small_first)
            draw_small_window(&small, &small_painter, frame);
    }
    stage_terminate(&large);
    XCloseDisplay(server);
    return 0;
}
