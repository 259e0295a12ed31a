/* Blending and colour masks that differ for four draw buffers, left from the frame before and set under each of their
 * names. */
#define SCENE_ES 32
#include "scene.h"

static GLuint framebuffer, program;

static void set_blending(const char *suffix, int turn)
{
    GLuint a = turn % 4, b = (turn + 1) % 4, c = (turn + 2) % 4, d = (turn + 3) % 4;
    AS(suffix, glEnablei)(GL_BLEND, a);
    AS(suffix, glBlendEquationi)(a, GL_FUNC_REVERSE_SUBTRACT);
    AS(suffix, glBlendFunci)(a, GL_SRC_ALPHA, GL_ONE);
    AS(suffix, glEnablei)(GL_BLEND, b);
    AS(suffix, glBlendEquationSeparatei)(b, GL_FUNC_ADD, GL_MAX);
    AS(suffix, glBlendFuncSeparatei)(b, GL_ONE_MINUS_DST_COLOR, GL_SRC_COLOR, GL_ONE, GL_ONE);
    AS(suffix, glDisablei)(GL_BLEND, c);
    AS(suffix, glColorMaski)(c, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
    AS(suffix, glColorMaski)(d, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    EXPECT(AS(suffix, glIsEnabledi)(GL_BLEND, a) && !AS(suffix, glIsEnabledi)(GL_BLEND, c));
}

static void setup(void)
{
    GLenum buffers[4];
    need_extension("GL_OES_draw_buffers_indexed");
    need_extension("GL_EXT_draw_buffers_indexed");
    program = new_program(
        QUAD_VS300, FS300
        "out vec4 colours[4];\n"
        "void main() { colours[0] = uv.xyxy; colours[1] = uv.yxxy; colours[2] = uv.xxyy; colours[3] = uv.yyxx; }");
    new_quad();
    framebuffer = new_framebuffer();
    for (int i = 0; i < 4; i++) {
        buffers[i] = GL_COLOR_ATTACHMENT0 + i;
        attach_renderbuffer(buffers[i], GL_RGBA8, 0);
    }
    glDrawBuffers(4, buffers);
    complete();
    glClearColor(0.5f, 0.625f, 0.75f, 0.5f);
    glClear(GL_COLOR_BUFFER_BIT);
    set_blending("", 2);
}

static void frame(int n)
{
    static const char *const suffixes[] = {"", "OES", "EXT"};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    draw_rect(9 * n, 0, 16, 16);
    for (int i = 0; i < COUNT(suffixes); i++) {
        set_blending(suffixes[i], i);
        draw_rect(9 * n, 16 + 16 * i, 16, 16);
    }
    for (int i = 0; i < 4; i++) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        blit_tile(framebuffer, i, 2);
    }
}
