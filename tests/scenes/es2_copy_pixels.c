/* The surface copied into textures and read into memory with padded rows, and both results drawn in the next frame. */
#define SCENE_ES 20
#include "scene.h"

static GLuint painter, show, copied, luminance, uploaded;

static void setup(void)
{
    painter = new_painter();
    show = new_program(QUAD_VS100, TEXTURE_FS100);
    new_quad();
    copied = new_texture(GL_TEXTURE_2D);
    noise_image(1);
    luminance = new_texture(GL_TEXTURE_2D);
    noise_image(2);
    uploaded = new_texture(GL_TEXTURE_2D);
    noise_image(3);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
}

static void frame(int n)
{
    const GLuint textures[] = {copied, luminance, uploaded};
    clear();
    glUseProgram(show);
    for (int i = 0; i < COUNT(textures); i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        draw_tile(i, 2);
    }
    paint_step(painter, n);

    /* Five texels take 20 bytes, padded to 24 in all rows but the last. */
    void *pixels = exact_memory(6 * 24 + 20);
    glReadPixels(10 + n, 6, 5, 7, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 5, 7, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindTexture(GL_TEXTURE_2D, luminance);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, n, 8, 20, 30, 0);
    glBindTexture(GL_TEXTURE_2D, copied);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, n, 1, 30, 7 * n, 2, 6);
    glUseProgram(show);
    draw_tile(3, 2);
}
