/* Draws as a program on a bare board does: on a GBM surface, of which it takes the front buffer after each swap and
 * gives the one before back. Its display has no pbuffers. Needs the board layer. */
#include "gbm_window.h"

int main(void)
{
    void *(*lock_front_buffer)(void *) = need_gbm_function("gbm_surface_lock_front_buffer");
    void (*release_buffer)(void *, void *) = need_gbm_function("gbm_surface_release_buffer");
    struct stage stage;
    void *window = gbm_open_stage(&stage), *on_screen = NULL;
    struct painter painter = painter_create(1);

    CHECK(eglCreatePbufferSurface(stage.display, stage.config, NULL) == EGL_NO_SURFACE &&
              eglGetError() == EGL_BAD_MATCH,
          "a GBM display did not refuse a pbuffer with EGL_BAD_MATCH");
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_paint(&painter, stage.area, frame);
        stage_end_frame(&stage, frame);
        void *front = lock_front_buffer(window);
        CHECK(front && front != on_screen, "frame %d brought no new front buffer", frame);
        if (on_screen)
            release_buffer(window, on_screen);
        on_screen = front;
    }
    stage_terminate(&stage);
    return 0;
}
