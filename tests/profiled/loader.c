/* Draws 40 frames. Frame 20 needs a texture, for which it waits on a loading thread.
 * With an argument, the GPU is slow instead. */
#include "../workloads/workload.h"
#include "work.h"

#include <pthread.h>

static pthread_mutex_t asset_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t has_lock;

static SEPARATE void decode_texture(void)
{
    WORK_MS(300);
}

static void *load(void *unused)
{
    pthread_setname_np(pthread_self(), "decoder");
    pthread_mutex_lock(&asset_lock);
    pthread_barrier_wait(&has_lock);
    decode_texture();
    pthread_mutex_unlock(&asset_lock);
    return unused;
}

static SEPARATE void use_texture(void)
{
    pthread_t loader;
    pthread_barrier_init(&has_lock, NULL, 2);
    pthread_create(&loader, NULL, load, NULL);
    pthread_barrier_wait(&has_lock);
    pthread_mutex_lock(&asset_lock);
    pthread_mutex_unlock(&asset_lock);
    pthread_detach(loader);
}

int main(int count, char **words)
{
    (void)words;
    open_pbuffer(256, 256);
    glUseProgram(link_program(COVER_VS, GLSL(in vec2 uv; out vec4 color; void main() {
                                  color = vec4(uv, 0.0, 1.0);
                                  for (int i = 0; i < 200; i++)
                                      color = sin(color * 3.0);
                              })));
    for (int frame = 0; frame < 40; frame++) {
        if (count > 1)
            glDrawArrays(GL_TRIANGLES, 0, 3);
        else
            WORK_MS(2);
        if (frame == 20 && count == 1)
            use_texture();
        glFinish();
        eglSwapBuffers(display, surface);
    }
    return 0;
}
