/* A column that a uniform, a uniform block and an attribute at an odd location put at x = 8n, drawn into an integer
 * and a normalised buffer at once. The window shows the second; the program checks that the first was written. */
#define SCENE_ES 30
#include "../scenes/scene.h"

enum { BLOCK_BINDING = 2, CORNER = 5 };

static GLuint program, framebuffer;

static void setup(void)
{
    program =
        unlinked_program("#version 300 es\nin vec2 corner; uniform float shifts[2]; uniform Size { vec4 size; };\n"
                         "void main() { gl_Position = vec4((corner.x + 1.0) * size.x + shifts[1], corner.y, 0, 1); }",
                         "#version 300 es\nprecision highp float;\n#define OUT(n) layout(location = n) out\n"
                         "OUT(0) highp uvec4 count; OUT(1) vec4 colour;\n"
                         "void main() { count = uvec4(9); colour = vec4(0.5); }");
    glBindAttribLocation(program, CORNER, "corner");
    glLinkProgram(program);
    glUseProgram(linked(program));
    glUniformBlockBinding(program, 0, BLOCK_BINDING);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_BINDING, new_buffer(GL_UNIFORM_BUFFER, 16, (const GLfloat[4]){0.125f}));
    new_quad();
    glVertexAttribPointer(CORNER, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(CORNER);
    glDisableVertexAttribArray(0);
    framebuffer = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8UI, 0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT1, GL_RGBA8, 0);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
}

static void frame(int n)
{
    GLuint count[4] = {0};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearBufferuiv(GL_COLOR, 0, count);
    glClearBufferfv(GL_COLOR, 1, (const GLfloat[4]){0});
    glUniform1f(uniform(program, "shifts[1]"), -1 + 0.25f * (float)n);
    draw_rect(0, 0, 16, 16);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    glReadPixels(2 * n, 0, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, count);
    CHECK(count[0] == 9 || (count[0] == 1 && count[1] == 0), "the integer buffer holds %u", count[0]);
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 16, 16, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}
