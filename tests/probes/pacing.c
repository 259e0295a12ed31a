/* A loop of 100 frames with one draw each, 5 ms apart, and other surfaces around it that get no draws.
 *
 *   pacing WORD...
 *
 *   twin, larger, smaller   a second surface of that size is swapped in each frame; with `first`, before the main one
 *   rare                    it is swapped only in every 20th frame; with `twice`, two times in a row
 *   bursts                  it is swapped six times in a row in frames 10, 30, 50 and so on
 *   thread                  a thread of its own swaps it, every 15 ms, or if it is rare every 150 ms
 *   splash                  it is swapped five times before the loop, and never again; with `closed`, then destroyed
 *   failing                 each frame also has a swap that fails
 *   renew                   the main surface is destroyed and made anew in every 10th frame
 *   hitch                   frame 50 takes 400 ms
 *   uneven                  every fourth frame takes 45 ms
 *   loading                 the first three frames take 150 ms each, and have ten draws
 *   endless                 the loop goes on until a file named `stop` appears */
#include "../workloads/workload.h"

#include <pthread.h>
#include <stdbool.h>

enum { FRAMES = 100, SIDE = 64 };

static char **words;
static EGLConfig config;
static EGLSurface second;
static bool done;

static bool has(const char *word)
{
    for (char **each = words; *each; each++)
        if (!strcmp(*each, word))
            return true;
    return false;
}

static EGLSurface create_surface(int side)
{
    return eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE});
}

static void show(EGLSurface target, EGLContext context, int draws)
{
    eglMakeCurrent(display, target, target, context);
    for (int i = 0; i < draws; i++)
        glDrawArrays(GL_POINTS, 0, 1);
    eglSwapBuffers(display, target);
}

static void *swap_second(void *unused)
{
    EGLContext context = eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
    while (!__atomic_load_n(&done, __ATOMIC_RELAXED)) {
        show(second, context, 0);
        usleep(has("rare") ? 150000 : 15000);
    }
    eglReleaseThread();
    return unused;
}

int main(int argc, char **argv)
{
    words = argv + (argc > 0);
    open_pbuffer(SIDE, SIDE);
    EGLContext context = eglGetCurrentContext();
    EGLint config_id, count;
    eglQueryContext(display, context, EGL_CONFIG_ID, &config_id);
    eglChooseConfig(display, (EGLint[]){EGL_CONFIG_ID, config_id, EGL_NONE}, &config, 1, &count);
    glUseProgram(link_program(COVER_VS, GLSL(out vec4 color; void main() { color = vec4(1); })));
    second = create_surface(has("larger") ? 2 * SIDE : has("smaller") ? SIDE / 2 : SIDE);
    bool in_loop = (has("twin") || has("larger") || has("smaller")) && !has("thread") && !has("splash");

    for (int i = 0; i < 5 && has("splash"); i++)
        show(second, context, 0);
    if (has("closed"))
        eglDestroySurface(display, second);
    pthread_t thread = 0;
    for (int frame = 0; has("endless") ? access("stop", F_OK) != 0 : frame < FRAMES; frame++) {
        int second_swaps = !in_loop || (has("rare") && frame % 20) ? 0 : has("twice") ? 2 : 1;
        if (has("bursts"))
            second_swaps = frame % 20 == 10 ? 6 : 0;
        bool loads = has("loading") && frame < 3;
        if (has("thread") && frame == (has("first") ? 0 : 2))
            pthread_create(&thread, NULL, swap_second, NULL);
        usleep(loads ? 150000 : has("hitch") && frame == 50 ? 400000 : has("uneven") && frame % 4 == 3 ? 45000 : 5000);
        if (has("renew") && frame % 10 == 0) {
            eglDestroySurface(display, surface);
            surface = create_surface(SIDE);
        }
        for (; second_swaps > 0 && has("first"); second_swaps--)
            show(second, context, 0);
        show(surface, context, loads ? 10 : 1);
        for (; second_swaps > 0; second_swaps--)
            show(second, context, 0);
        if (has("failing"))
            eglSwapBuffers(display, EGL_NO_SURFACE);
    }
    __atomic_store_n(&done, true, __ATOMIC_RELAXED);
    if (has("thread"))
        pthread_join(thread, NULL);
    return 0;
}
