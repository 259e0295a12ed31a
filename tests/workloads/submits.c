/* Frames whose work reaches the GPU in different ways, for tests/layers/virtual_gpu.c or a real driver.
 *
 *   submits STYLE [FRAMES]      see `styles` below
 */
#include "workload.h"

#include <pthread.h>

#include "glspy.h"

static GLuint framebuffer;
static int frame_count;

static void draw(int count, int width)
{
    glViewport(0, 0, width, 8);
    for (int i = 0; i < count; i++)
        glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void sleep_and_draw(void)
{
    usleep(20000);
    draw(1, 8);
}

static void heavy(void)
{
    draw(2, 100);
}

/* As a tiling GPU likes it: one pass with a look at an old fence in it, a resolve and an invalidate. */
static void resolved(void)
{
    static GLsync old;
    old = old ?: glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    draw(1, 100);
    glClientWaitSync(old, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    draw(1, 100);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 1, &(GLenum){GL_COLOR_ATTACHMENT0});
}

static void ended_by_program(void)
{
    heavy();
    glspy_frame_end();
}

static void egl_fence(void)
{
    draw(1, 8);
    eglDestroySync(display, eglCreateSync(display, EGL_SYNC_FENCE, NULL));
    sleep_and_draw();
}

static void many_draws(void)
{
    draw(300, 8);
    sleep_and_draw();
}

static void upload(void)
{
    draw(1, 8);
    glBufferData(GL_ARRAY_BUFFER, 4, "abc", GL_STREAM_DRAW);
    sleep_and_draw();
}

static void two_passes(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    draw(1, 8);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    sleep_and_draw();
}

static void use_program(void)
{
    glUseProgram(link_program(COVER_VS, GLSL(out vec4 color; void main() { color = vec4(1); })));
}

static pthread_barrier_t turn;

static void *work_without_flushes(void *unused)
{
    open_pbuffer(64, 64);
    use_program();
    for (int frame = 0; frame < frame_count; frame++) {
        pthread_barrier_wait(&turn);
        draw(1, 64);
        GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);
        glDeleteSync(fence);
        pthread_barrier_wait(&turn);
    }
    return unused;
}

/* All the drawing is done by a second thread, which only makes fences and waits for them. */
static void worker(void)
{
    static pthread_t thread;
    static int frames_done;
    if (frames_done == 0 &&
        (pthread_barrier_init(&turn, NULL, 2) || pthread_create(&thread, NULL, work_without_flushes, NULL)))
        die("no thread");
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    if (++frames_done == frame_count)
        pthread_join(thread, NULL);
}

static const struct {
    const char *name;
    void (*draw_frame)(void);
} styles[] = {{"heavy", heavy},         {"worker", worker},
              {"resolved", resolved},   {"ended-by-program", ended_by_program},
              {"egl-fence", egl_fence}, {"many-draws", many_draws},
              {"upload", upload},       {"two-passes", two_passes},
              {"light", sleep_and_draw}};

int main(int argc, char **argv)
{
    void (*draw_frame)(void) = NULL;
    for (size_t i = 0; argc > 1 && i < sizeof styles / sizeof *styles; i++)
        if (strcmp(argv[1], styles[i].name) == 0)
            draw_frame = styles[i].draw_frame;
    if (!draw_frame)
        die("usage: submits STYLE [FRAMES]");

    GLuint color, buffer;
    frame_count = argc > 2 ? atoi(argv[2]) : 16;
    open_pbuffer(64, 64);
    EGLSurface swapped = surface; /* A worker opens another. */
    use_program();
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 64, 64);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (int frame = 0; frame < frame_count; frame++) {
        draw_frame();
        eglSwapBuffers(display, swapped);
    }
    return glGetError() != GL_NO_ERROR;
}
