/* Pixels read as depth, stencil, BGRA and in reversed row order, with the bytes read then drawn. */
#define SCENE_ES 30
#include "scene_texels.h"

static GLuint painter, show, framebuffer;

static void setup(void)
{
    need_extension("GL_NV_read_depth");
    need_extension("GL_NV_read_stencil");
    need_extension("GL_NV_read_depth_stencil");
    need_extension("GL_EXT_read_format_bgra");
    need_extension("GL_ANGLE_pack_reverse_row_order");
    painter = new_painter();
    show = new_program(QUAD_VS100, RGBA_FS100);
    new_quad();
    new_texture(GL_TEXTURE_2D);
    framebuffer = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    clear_all();
    glStencilOp(GL_KEEP, GL_INVERT, GL_REPLACE);
}

static void read_and_show(GLenum format, GLenum type, int tile)
{
    size_t row = 32 * texel_size(format, type);
    void *bytes = exact_memory(32 * row);
    glReadPixels(8, 8, 32, 32, format, type, bytes);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, row / 4, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    draw_tile(tile, 2);
}

static void frame(int n)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 40 * n + 30, 0xff);
    paint_step(painter, n);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_STENCIL_TEST);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glUseProgram(show);
    read_and_show(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 0);
    read_and_show(GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, 1);
    read_and_show(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 2);
    glPixelStorei(GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_TRUE);
    read_and_show(GL_BGRA_EXT, GL_UNSIGNED_BYTE, 3);
    glPixelStorei(GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_FALSE);
}
