/* Four threads draw at the same time, each with its own context and surface; the process's first thread draws nothing.
 * The largest surface is the first to swap, so its frame numbers are never in doubt. Needs no display. */
#include "shape.h"

#include <pthread.h>

enum { THREAD_COUNT = 4, LARGEST = 0 };

static EGLDisplay display;
static pthread_barrier_t in_step;

static void *draw_in_thread(void *argument)
{
    int index = (int)(intptr_t)argument;
    struct stage stage = stage_on_pbuffer(display, RGBA8_WITH_DEPTH, WIDTH - 16 * index, HEIGHT - 8 * index);
    struct painter painter = painter_create(index + 1);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        pthread_barrier_wait(&in_step);
        painter_paint(&painter, stage.area, frame);
        if (index == LARGEST)
            stage_end_frame(&stage, frame);
        if (frame == 0)
            pthread_barrier_wait(&in_step);
        if (index != LARGEST)
            stage_swap(&stage);
    }
    stage_unbind(&stage);
    CHECK_EGL(eglReleaseThread());
    return NULL;
}

int main(void)
{
    pthread_t threads[THREAD_COUNT];

    display = open_default_display();
    pthread_barrier_init(&in_step, NULL, THREAD_COUNT);
    for (intptr_t i = 0; i < THREAD_COUNT; i++)
        CHECK(pthread_create(&threads[i], NULL, draw_in_thread, (void *)i) == 0, "cannot start a thread");
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
    CHECK_EGL(eglTerminate(display));
    return 0;
}
