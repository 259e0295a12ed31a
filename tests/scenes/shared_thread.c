/* A second thread with a shared, surfaceless context builds the program and uploads texels between the main thread's
 * draws. */
#define SCENE_ES 30
#include "scene.h"
#include <pthread.h>
#include <semaphore.h>

static pthread_t thread;
static sem_t start, done;
static GLuint program, fixed, updated;
static GLsync ready;

static void hand_over(void)
{
    ready = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    no_error("in the upload thread");
    sem_post(&done);
}

static void *uploader(void *shared)
{
    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, shared), "thread: eglMakeCurrent failed");
    program = new_program(QUAD_VS100, TEXTURE_FS100);
    fixed = new_texture(GL_TEXTURE_2D);
    noise_image(1);
    updated = new_texture(GL_TEXTURE_2D);
    noise_image(2);
    hand_over();
    for (int n = 0; n < FRAMES; n++) {
        while (sem_wait(&start) != 0) {
        }
        paint_row(n, 30 + n);
        hand_over();
    }
    glFinish();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglReleaseThread();
    return NULL;
}

static void take_over(void)
{
    while (sem_wait(&done) != 0) {
    }
    glWaitSync(ready, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(ready);
}

static void setup(void)
{
    need_extension("GL_OES_surfaceless_context");
    EGLContext shared = eglCreateContext(display, config, context, context_attribs);
    CHECK(shared != EGL_NO_CONTEXT, "cannot create a shared context");
    sem_init(&start, 0, 0);
    sem_init(&done, 0, 0);
    CHECK(pthread_create(&thread, NULL, uploader, shared) == 0, "pthread_create failed");
    take_over();
    glUseProgram(program);
    new_quad();
}

static void frame(int n)
{
    glBindTexture(GL_TEXTURE_2D, updated);
    draw_tile(0, 2);
    glFinish();
    sem_post(&start);
    glBindTexture(GL_TEXTURE_2D, fixed);
    draw_rect(0, 32, 64, 32);
    take_over();
    glBindTexture(GL_TEXTURE_2D, updated);
    draw_tile(1, 2);
    if (n == FRAMES - 1)
        pthread_join(thread, NULL);
}
