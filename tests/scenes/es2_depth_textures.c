/* Depth and depth-stencil textures that gain a layer in each frame, and are then sampled along with their colour
 * targets. */
#define SCENE_ES 20
#include "scene.h"

static const struct {
    GLenum format, type;
} formats[] = {{GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
               {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
               {GL_DEPTH_STENCIL_OES, GL_UNSIGNED_INT_24_8_OES}};
static GLuint framebuffers[COUNT(formats)], colours[COUNT(formats)], depths[COUNT(formats)], painter, show;

static void setup(void)
{
    need_extension("GL_OES_depth_texture");
    need_extension("GL_OES_packed_depth_stencil");
    painter = new_painter();
    show =
        new_program(QUAD_VS100, FS100
                    "uniform highp sampler2D tex;\n"
                    "void main() { vec4 v = texture2D(tex, uv); gl_FragColor = vec4(v.rg, fract(v.r * 99.5), 1.0); }");
    new_quad();
    for (int i = 0; i < COUNT(formats); i++) {
        framebuffers[i] = new_framebuffer();
        colours[i] = attach_texture(GL_COLOR_ATTACHMENT0);
        depths[i] = new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, formats[i].format, SIZE, SIZE, 0, formats[i].format, formats[i].type, NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths[i], 0);
        if (formats[i].format == GL_DEPTH_STENCIL_OES)
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_TEXTURE_2D, depths[i], 0);
        complete();
        clear_all();
    }
    glStencilFunc(GL_EQUAL, 0, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
    glEnable(GL_DEPTH_TEST);
}

static void frame(int n)
{
    glEnable(GL_STENCIL_TEST);
    for (int i = 0; i < COUNT(formats); i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        paint_step(painter, n + i);
    }
    glDisable(GL_STENCIL_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear_all();
    glUseProgram(show);
    for (int i = 0; i < COUNT(formats); i++) {
        glBindTexture(GL_TEXTURE_2D, depths[i]);
        draw_rect(21 * i, 0, 21, 32);
        glBindTexture(GL_TEXTURE_2D, colours[i]);
        draw_rect(21 * i, 32, 21, 32);
    }
}
