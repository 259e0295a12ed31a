/* Per-sample depth and stencil kept from earlier frames, in a texture, an array layer and a renderbuffer, tested
 * against and sampled. */
#define SCENE_ES 32
#include "scene_show.h"

enum { TEXTURE, ARRAY, RENDERBUFFER, KINDS, SAMPLES = 4 };
static GLuint framebuffers[KINDS], textures[2], resolved, triangle;

static void attach_depth_stencil(int kind)
{
    if (kind == TEXTURE) {
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, textures[kind]);
        glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, SAMPLES, GL_DEPTH24_STENCIL8, SIZE, SIZE, GL_TRUE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D_MULTISAMPLE, textures[kind],
                               0);
    } else if (kind == ARRAY) {
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, textures[kind]);
        glTexStorage3DMultisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, SAMPLES, GL_DEPTH32F_STENCIL8, SIZE, SIZE, 2,
                                  GL_TRUE);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, textures[kind], 0, 0);
        clear_all();
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, textures[kind], 0, 1);
    } else {
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, SAMPLES);
    }
}

static void setup(void)
{
    new_quad();
    triangle = new_program(ESSL300 "in vec2 pos; out vec2 uv; uniform float turn;\n"
                                   "void main() {\n"
                                   "    uv = vec2(fract(turn), fract(turn * 1.7));\n"
                                   "    gl_Position = vec4(mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * (pos * "
                                   "0.7 + 0.2), pos.x * 0.8, 1.0);\n"
                                   "}",
                           FS300 "out vec4 colour; void main() { colour = vec4(uv, 0.75, 1.0); }");
    resolved = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    glGenTextures(2, textures);
    for (int kind = 0; kind < KINDS; kind++) {
        framebuffers[kind] = new_framebuffer();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, SAMPLES);
        attach_depth_stencil(kind);
        complete();
        clear_all();
    }

    /* A sample takes at most two layers. */
    glStencilFunc(GL_GREATER, 2, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
}

static void show_depth_and_stencil(GLenum target, GLuint texture, int slices, int tile)
{
    show_tile(target, texture, SHOW_COLOUR, slices, tile);
    glTexParameteri(target, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    show_tile(target, texture, SHOW_UINT, slices, tile + 1);
    glTexParameteri(target, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
}

static void frame(int n)
{
    glUseProgram(triangle);
    glViewport(0, 0, SIZE, SIZE);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    for (int kind = 0; kind < KINDS; kind++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[kind]);
        glUniform1f(uniform(triangle, "turn"), 0.3f + 0.83f * (float)(n + kind));
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
        glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        blit_tile(resolved, kind, 2);
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_STENCIL_TEST);
    show_depth_and_stencil(GL_TEXTURE_2D_MULTISAMPLE, textures[TEXTURE], SAMPLES, 10);
    show_depth_and_stencil(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, textures[ARRAY], 2 * SAMPLES, 14);
}
