/* A program in use whose last link failed, so that it still runs its earlier code and uniforms. */
#define SCENE_ES 20
#include "scene.h"

static void setup(void)
{
    GLuint program = new_program(QUAD_VS100, FS100 "uniform float t; void main() { gl_FragColor = vec4(uv, t, 1.0); }");
    GLuint shaders[2];
    GLint ok = GL_TRUE;
    glUniform1f(uniform(program, "t"), 0.625f);
    glGetAttachedShaders(program, 2, NULL, shaders);
    for (int i = 0; i < 2; i++)
        compile(shaders[i], "void no_main() {}");
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    EXPECT(!ok);
    new_quad();
}

static void frame(int n)
{
    clear();
    draw_rect(4 * n, 8, 40, 48);
}
