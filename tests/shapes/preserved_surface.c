/* An X11 window with EGL_BUFFER_PRESERVED: each frame draws one more tile, and relies on the rest. Needs DISPLAY. */
#include "x11_window.h"

int main(void)
{
    Display *server = x11_connect();
    struct stage stage;
    struct pattern drawn[FRAME_COUNT];

    x11_open_stage(&stage, server, EGL_WINDOW_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT,
                   (struct rect){0, 0, WIDTH, HEIGHT});
    CHECK_EGL(eglSurfaceAttrib(stage.display, stage.surface, EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED));
    struct painter painter = painter_create(1);
    draw_quad(stage.area);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_paint(&painter, stage_tile(&stage, frame), frame);
        drawn[frame] = painter.pattern;
        for (int earlier = 0; earlier < frame; earlier++)
            pattern_check(&drawn[earlier], stage_tile(&stage, earlier));
        stage_end_frame(&stage, frame);
    }
    stage_terminate(&stage);
    XCloseDisplay(server);
    return 0;
}
