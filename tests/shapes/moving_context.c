/* One context moves between threads: the first thread starts each frame, and a new thread draws it, swaps and ends.
 * Needs no display. */
#include "shape.h"

#include <pthread.h>

static struct stage stage;
static struct painter painter;

static void *finish_frame(void *frame)
{
    stage_bind(&stage);
    draw_quad(stage.area);
    pattern_check(&painter.pattern, stage.area);
    stage_end_frame(&stage, *(int *)frame);
    CHECK_EGL(eglReleaseThread()); /* the other way to let go of a context */
    return NULL;
}

int main(void)
{
    stage = stage_default();
    painter = painter_create(1);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        pthread_t thread;
        painter_advance(&painter, frame);
        stage_unbind(&stage);
        CHECK(pthread_create(&thread, NULL, finish_frame, &frame) == 0, "cannot start a thread");
        pthread_join(thread, NULL);
        stage_bind(&stage);
    }
    stage_terminate(&stage);
    return 0;
}
