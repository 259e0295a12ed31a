/* A framebuffer with no attachments that draws into an image, and one that is flipped upside down. */
#define SCENE_ES 31
#include "scene.h"

static GLuint stamp, show, painter, empty, flipped, textures[2];

static void setup(void)
{
    need_extension("GL_MESA_framebuffer_flip_y");
    NEED(integer(GL_MAX_FRAGMENT_IMAGE_UNIFORMS) > 0, "images in fragment shaders");
    new_quad();
    painter = new_painter();
    show = new_program(QUAD_VS100, TEXTURE_FS100);
    stamp = new_program(QUAD_VS310, FS310 "layout(rgba8, binding = 0) writeonly uniform highp image2D picture;\n"
                                          "void main() { imageStore(picture, ivec2(gl_FragCoord.xy), uv.xyyx); }");
    textures[0] = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 16, 16);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, exact_noise(16 * 16 * 4, 1));
    glBindImageTexture(0, textures[0], 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    empty = new_framebuffer();
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 11);

    flipped = new_framebuffer();
    textures[1] = attach_texture(GL_COLOR_ATTACHMENT0);
    EXT(glFramebufferParameteriMESA)(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    clear();
}

static void frame(int n)
{
    GLint height = 0, flip = 0;
    glBindFramebuffer(GL_FRAMEBUFFER, empty);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 2 * n + 2);
    glGetFramebufferParameteriv(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, &height);
    complete();
    glUseProgram(stamp);
    draw_rect(2 * n, 0, 4, 16);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    glBindFramebuffer(GL_FRAMEBUFFER, flipped);
    EXT(glGetFramebufferParameterivMESA)(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, &flip);
    EXPECT(height == 11 && flip);
    paint_step(painter, 2 * n);
    EXT(glFramebufferParameteriMESA)(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_FALSE);
    paint_step(painter, 2 * n + 1);
    EXT(glFramebufferParameteriMESA)(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(show);
    for (int i = 0; i < 2; i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        draw_rect(0, 32 * i, SIZE, 32);
    }
}
