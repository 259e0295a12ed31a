/* Two colour targets chosen through the EXT and NV draw-buffer and read-buffer extensions, with the depth buffer
 * discarded after use. */
#define SCENE_ES 20
#include "scene.h"

static GLuint framebuffer, program, show;

static void setup(void)
{
    static const GLenum both[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1_EXT};
    need_extension("GL_EXT_draw_buffers");
    need_extension("GL_NV_draw_buffers");
    need_extension("GL_NV_read_buffer");
    need_extension("GL_EXT_discard_framebuffer");
    show = new_program(QUAD_VS100, TEXTURE_FS100);
    program = new_program(QUAD_VS100,
                          "#extension GL_EXT_draw_buffers : require\n" FS100
                          "void main() { gl_FragData[0] = vec4(uv, 0.0, 1.0); gl_FragData[1] = vec4(1.0, uv, 1.0); }");
    new_quad();
    framebuffer = new_framebuffer();
    attach_texture(GL_COLOR_ATTACHMENT0);
    attach_texture(GL_COLOR_ATTACHMENT1_EXT);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0);
    complete();
    EXT(glDrawBuffersEXT)(2, both);
    EXT(glReadBufferNV)(GL_COLOR_ATTACHMENT1_EXT);
    clear();
    new_texture(GL_TEXTURE_2D);
}

static void show_read_buffer(int y)
{
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, SIZE, SIZE, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(show);
    draw_rect(0, y, SIZE, 32);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

static void frame(int n)
{
    static const GLenum both[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1_EXT};
    static const GLenum second[] = {GL_NONE, GL_COLOR_ATTACHMENT1_EXT}, depth = GL_DEPTH_ATTACHMENT;
    glUseProgram(program);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    draw_rect(9 * n, 4, 14, 30);
    EXT(glDrawBuffersNV)(2, second);
    draw_rect(9 * n + 4, 24, 12, 30);
    EXT(glDrawBuffersEXT)(2, both);
    glDisable(GL_DEPTH_TEST);
    EXT(glDiscardFramebufferEXT)(GL_FRAMEBUFFER, 1, &depth);

    show_read_buffer(0);
    EXT(glReadBufferNV)(GL_COLOR_ATTACHMENT0);
    show_read_buffer(32);
    EXT(glReadBufferNV)(GL_COLOR_ATTACHMENT1_EXT);
}
