/* Pictures whose every pixel is known. Draw N fills column N, eight pixels wide, of the window: draws 0 to 5, each
 * nearer than the last and with stencil N + 1. Draw 6 goes to a framebuffer with two colour buffers. The top row
 * of the window is left clear, so that a flipped picture shows. */
#define SCENE_ES 32
#include "../scenes/scene.h"

enum { STEPS = 6, COLUMN = 8 };

static GLuint flat, pair, offscreen;

static void setup(void)
{
    new_quad();
    pair = new_program(QUAD_VS300, FS300 "layout(location = 0) out vec4 first; layout(location = 1) out uvec4 second;\n"
                                         "void main() { first = vec4(1, 1, 0, 0.2); second = uvec4(7, 8, 9, 10); }");
    flat = new_program("attribute vec2 pos; uniform float z; void main() { gl_Position = vec4(pos, z, 1.0); }",
                       "uniform highp vec4 paint; void main() { gl_FragColor = paint; }");
    offscreen = new_framebuffer();
    for (int i = 0; i < 2; i++) {
        GLuint texture = new_texture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, i ? GL_RGBA8UI : GL_RGBA8, 16, 8);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D, texture, 0);
    }
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
}

static void frame(int n)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glUseProgram(flat);
    for (int step = 0; step < STEPS; step++) {
        glUniform4f(uniform(flat, "paint"), (float)(40 * (step + 1)) / 255, (float)(10 * n) / 255, 1, 0.2f);
        glUniform1f(uniform(flat, "z"), 0.5f - 0.01f * (float)step);
        glStencilFunc(GL_ALWAYS, step + 1, 0xff);
        draw_rect(step * COLUMN, 0, COLUMN, SIZE - 1);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, offscreen);
    glUseProgram(pair);
    draw_rect(0, 0, 16, 8);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "<b>\"odd\"\033[31m\xff");
    glPopDebugGroup();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
