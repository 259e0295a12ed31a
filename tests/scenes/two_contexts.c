/* Two unshared contexts that take turns on one surface, with the same names for different objects. */
#define SCENE_ES 20
#include "scene.h"

static EGLContext contexts[2];

static void enter(int index)
{
    glFinish();
    no_error("before changing context");
    CHECK(eglMakeCurrent(display, surface, surface, contexts[index]), "eglMakeCurrent failed");
}

static void setup(void)
{
    contexts[0] = context;
    contexts[1] = eglCreateContext(display, config, EGL_NO_CONTEXT, context_attribs);
    CHECK(contexts[1] != EGL_NO_CONTEXT, "cannot create a second context");
    for (int i = 0; i < 2; i++) {
        enter(i);
        new_program(QUAD_VS100, i ? RGBA_FS100 : TEXTURE_FS100);
        new_quad();
        new_texture(GL_TEXTURE_2D);
        noise_image(i);
        glViewport(0, 32 * i, SIZE, 32);
    }
}

static void frame(int n)
{
    for (int i = 0; i < 2; i++) {
        enter((n + i) % 2);
        paint_row(n, 10 * i + n);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}
