/* Draws from known lines, each marked by a comment, and owns objects that no frame touches. */
#define SCENE_ES 30
#include "../scenes/scene.h"

static GLuint painter;

__attribute__((always_inline)) static inline void draw_leaf(void)
{
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); /* site: leaf */
}

__attribute__((noinline)) static void draw_tree(int n)
{
    use_painter(painter, n, 0);
    draw_leaf(); /* site: tree */
    glFlush();
}

__attribute__((noinline)) static void descend(int depth)
{
    if (depth)
        descend(depth - 1);
    else
        glDrawArrays(GL_POINTS, 0, 1); /* site: deep */
    glFlush();
}

static void make_idle_objects(void)
{
    GLuint sampler;
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 7, 5, 0, GL_RGBA, GL_UNSIGNED_BYTE, exact_noise(7 * 5 * 4, 1));
    glBindTexture(GL_TEXTURE_2D, 0);
    new_buffer(GL_COPY_READ_BUFFER, 123, exact_noise(123, 2));
    glBindBuffer(GL_COPY_READ_BUFFER, 987654);
    glBufferData(GL_COPY_READ_BUFFER, 77, exact_noise(77, 3), GL_STATIC_DRAW);
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGB565, 0);
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    new_program(QUAD_VS100, FS100 "uniform vec4 unused_paint; void main() { gl_FragColor = unused_paint; }");
}

static void setup(void)
{
    make_idle_objects();
    new_quad();
    painter = new_painter();
}

static void frame(int n)
{
    glClear(GL_COLOR_BUFFER_BIT); /* site: clear */
    draw_tree(n);                 /* site: first */
    draw_tree(n + 1);             /* site: second */
    descend(200);
}
