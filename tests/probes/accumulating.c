/* Adds to its picture in every frame, until it is killed, and fails if one addition is ever lost. */
#define SCENE_ES 30
#include "../scenes/scene.h"

#include <unistd.h>

static void setup(void)
{
    new_quad();
    glUseProgram(new_program(QUAD_VS100, "void main() { gl_FragColor = vec4(1.0 / 255.0); }"));
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void frame(int unused)
{
    (void)unused;
    for (int level = 0, step = 1;; step = level == 200 ? -1 : level == 0 ? 1 : step) {
        GLubyte pixel[4] = {0};
        level += step;
        glBlendEquation(step > 0 ? GL_FUNC_ADD : GL_FUNC_REVERSE_SUBTRACT);
        draw_tile(0, 1);
        glReadPixels(SIZE - 1, SIZE - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
        CHECK(pixel[0] == level, "a draw was lost");
        eglSwapBuffers(display, eglGetCurrentSurface(EGL_DRAW));
        usleep(1000);
    }
}
