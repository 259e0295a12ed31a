/* Two threads, as in a browser. The page's thread paints pictures into shared textures, and the compositor's shows each
 * with one draw and swaps. Picture N has the uniform value N in each of its tiles, and frame N shows it.
 *
 *   page_and_compositor STYLE [FRAMES]
 *
 *   scripts   The page computes between its draws, so it is in the middle of a picture at each swap.
 *   ahead     The page is quick, and has finished the next pictures before the compositor shows this one.
 *   endless   The page never hands its picture over, and the compositor does not wait for it. */
#include "workload.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

enum { SIDE = 128, TILES = 40, CANVASES = 3 };

static EGLContext page_context;
static GLuint canvases[CANVASES];
static GLsync painted[CANVASES];
static sem_t pictures, free_canvases;
static bool has_scripts, is_endless;

static void *paint_pages(void *unused)
{
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, page_context);
    GLuint framebuffer,
        program = link_program(COVER_VS, GLSL(in vec2 uv; uniform int picture; out vec4 color;
                                              void main() { color = vec4(uv, float(picture % 256) / 255.0, 1); }));
    GLint location = glGetUniformLocation(program, "picture");
    glUseProgram(program);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int picture = 0;; picture++) {
        sem_wait(&free_canvases);
        int canvas = is_endless ? 1 : picture % CANVASES;
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, canvases[canvas], 0);
        glClear(GL_COLOR_BUFFER_BIT);
        for (int tile = 0; tile < TILES; tile++) {
            for (volatile int step = 0; has_scripts && step < 300000; step++)
                continue;
            glUniform1i(location, picture);
            glViewport(tile % 8 * 16, tile / 8 * 16, 14, 14);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        if (!is_endless) {
            painted[canvas] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
            glFlush();
        }
        sem_post(&pictures);
    }
    return unused;
}

static EGLContext create_shared_context(void)
{
    EGLint id, found;
    EGLConfig config;
    eglQueryContext(display, eglGetCurrentContext(), EGL_CONFIG_ID, &id);
    eglChooseConfig(display, (EGLint[]){EGL_CONFIG_ID, id, EGL_NONE}, &config, 1, &found);
    return eglCreateContext(display, config, eglGetCurrentContext(),
                            (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
}

int main(int argc, char **argv)
{
    if (argc < 2)
        die("usage: page_and_compositor scripts|ahead|endless [FRAMES]");
    has_scripts = !strcmp(argv[1], "scripts");
    is_endless = !strcmp(argv[1], "endless");
    open_pbuffer(SIDE, SIDE);
    page_context = create_shared_context();
    glUseProgram(link_program(COVER_VS, GLSL(in vec2 uv; uniform sampler2D page; out vec4 color;
                                             void main() { color = texture(page, uv); })));
    for (int i = 0; i < CANVASES; i++)
        canvases[i] = noise_texture(SIDE);
    glFinish();
    sem_init(&pictures, 0, 0);
    sem_init(&free_canvases, 0, CANVASES);
    pthread_t page;
    pthread_create(&page, NULL, paint_pages, NULL);
    for (int frame = 0; argc < 3 || frame < atoi(argv[2]); frame++) {
        int canvas = is_endless ? 0 : frame % CANVASES;
        sem_wait(&pictures);
        if (!is_endless) {
            glClientWaitSync(painted[canvas], 0, GL_TIMEOUT_IGNORED);
            glDeleteSync(painted[canvas]);
        }
        glBindTexture(GL_TEXTURE_2D, canvases[canvas]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        usleep(2000);
        glFinish();
        eglSwapBuffers(display, surface);
        sem_post(&free_canvases);
    }
    _exit(0); /* the page's thread is still inside the driver */
}
