/* Different objects with the same names. Two contexts that do not share each draw a quarter of the top half, red and
 * green, with a program and a texture of the same name. The second then draws the bottom quarters, blue and white,
 * each with a program and a texture 9 that it makes and deletes. With NAMESAKES_FOREVER it draws until it is killed,
 * and prints the colours of the top quarters for each frame. */
#define SCENE_ES 20
#include "../scenes/scene.h"

enum { HALF = SIZE / 2, KEPT_TEXTURE = 7, BRIEF_TEXTURE = 9 };

static EGLContext contexts[2];
static GLuint kept_programs[2];

static void enter(int index)
{
    glFinish();
    CHECK(eglMakeCurrent(display, surface, surface, contexts[index]), "eglMakeCurrent failed");
}

static GLuint make_objects(GLuint texture, const GLubyte color[4])
{
    glBindTexture(GL_TEXTURE_2D, texture);
    nearest(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, color);
    GLuint program = new_program(QUAD_VS100, FS100 "uniform sampler2D tex; uniform float gain;\n"
                                                   "void main() { gl_FragColor = gain * texture2D(tex, uv); }");
    glUniform1f(uniform(program, "gain"), 1);
    return program;
}

static void setup(void)
{
    contexts[0] = context;
    contexts[1] = eglCreateContext(display, config, EGL_NO_CONTEXT, context_attribs);
    CHECK(contexts[1] != EGL_NO_CONTEXT, "cannot create a second context");
    for (int i = 0; i < 2; i++) {
        enter(i);
        new_quad();
        kept_programs[i] = make_objects(KEPT_TEXTURE, (const GLubyte[]){i ? 0 : 255, i ? 255 : 0, 0, 255});
    }
    NEED(kept_programs[0] == kept_programs[1], "the same program names in two share groups");
}

static void draw_kept(void)
{
    for (int i = 0; i < 2; i++) {
        enter(i);
        if (i == 0)
            glClear(GL_COLOR_BUFFER_BIT);
        glUseProgram(kept_programs[i]);
        glBindTexture(GL_TEXTURE_2D, KEPT_TEXTURE);
        draw_rect(i * HALF, HALF, HALF, HALF);
    }
}

static void frame(int n)
{
    (void)n;
    while (getenv("NAMESAKES_FOREVER")) {
        GLubyte pixels[2][4];
        draw_kept();
        glReadPixels(HALF - 1, HALF, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        eglSwapBuffers(display, surface);
        printf("%u %d %d\n", kept_programs[0], pixels[0][0], pixels[1][1]);
        fflush(stdout);
        getchar();
    }
    draw_kept();
    GLuint names[2];
    for (int i = 0; i < 2; i++) {
        names[i] = make_objects(BRIEF_TEXTURE, (const GLubyte[]){i ? 255 : 0, i ? 255 : 0, 255, 255});
        draw_rect(i * HALF, 0, HALF, HALF);
        glUseProgram(0);
        glDeleteProgram(names[i]);
        glDeleteTextures(1, &(GLuint){BRIEF_TEXTURE});
    }
    NEED(names[0] == names[1], "a driver that gives out a deleted program's name again");
}
