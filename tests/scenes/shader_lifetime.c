/* Shaders detached and deleted after link, a source and an attribute binding changed after link, and a program relinked
 * every frame. */
#define SCENE_ES 20
#include "scene.h"

#define FS(colour) FS100 "uniform float t; void main() { gl_FragColor = vec4(" colour ", 1.0); }"

static GLuint programs[4], swapped;

static GLuint link_pair(GLuint vs, GLuint fs)
{
    GLuint program = glCreateProgram();
    glAttachShader(program, vs);
    glAttachShader(program, fs);
    glBindAttribLocation(program, 0, "pos");
    glLinkProgram(program);
    return linked(program);
}

static GLuint stripes(int count)
{
    char source[256];
    snprintf(source, sizeof source, FS("fract(uv.x * %d.0), t, uv.y"), count);
    return compile(glCreateShader(GL_FRAGMENT_SHADER), source);
}

static void setup(void)
{
    GLuint vs = compile(glCreateShader(GL_VERTEX_SHADER), QUAD_VS100);
    GLuint fs = compile(glCreateShader(GL_FRAGMENT_SHADER), FS("uv, t"));
    programs[0] = link_pair(vs, fs);
    glDetachShader(programs[0], vs);
    glDetachShader(programs[0], fs);
    glDeleteShader(vs);
    glDeleteShader(fs);

    /* One shader object gives two programs different code, then takes a third source. */
    vs = compile(glCreateShader(GL_VERTEX_SHADER), QUAD_VS100);
    fs = compile(glCreateShader(GL_FRAGMENT_SHADER), FS("t, uv.yx"));
    programs[1] = link_pair(vs, fs);
    programs[2] = link_pair(vs, compile(fs, FS("length(uv - 0.5) * 2.0, 0.25, t")));
    compile(fs, FS("1.0, 0.0, t"));
    glBindAttribLocation(programs[2], 5, "pos"); /* no effect without a new link */

    swapped = stripes(1);
    programs[3] = link_pair(vs, swapped);
    new_quad();
}

static void use(int index, int n)
{
    glUseProgram(programs[index]);
    glUniform1f(uniform(programs[index], "t"), (float)n / 5.0f);
}

static void frame(int n)
{
    for (int i = 0; i < 4; i++) {
        use(i, n);
        draw_tile(i, 2);
    }
    glDetachShader(programs[3], swapped);
    glDeleteShader(swapped);
    swapped = stripes(n + 2);
    glAttachShader(programs[3], swapped);
    glLinkProgram(programs[3]);
    linked(programs[3]);
    use(3, n);
    draw_rect(32, 48, 32, 16);
}
