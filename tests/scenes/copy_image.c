/* Image copies between textures, layers, a renderbuffer and compressed blocks, from sources that the frame touches in
 * no other way. */
#define SCENE_ES 32
#include "scene_show.h"

static GLuint source_array, renderbuffer, blocks, collage, compressed;

static void setup(void)
{
    need_extension("GL_OES_copy_image");
    need_extension("GL_EXT_copy_image");
    new_quad();
    source_array = new_texture(GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_R32UI, 4, 4, FRAMES, 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
                 noise_rgba(16 * FRAMES, 1));
    new_framebuffer();
    renderbuffer = attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    use_painter(new_painter(), 2, 0);
    draw_tile(0, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    collage = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(16 * 16, 3));
    blocks = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, FRAMES, 1, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                 exact_noise(16 * FRAMES, 4));
    compressed = new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA8_ETC2_EAC, 16, 16, 0, 256, exact_noise(256, 5));
}

static void frame(int n)
{
    clear();
    glCopyImageSubData(source_array, GL_TEXTURE_2D_ARRAY, 0, 0, 0, n, collage, GL_TEXTURE_2D, 0, 2 * n, 0, 0, 4, 4, 1);
    EXT(glCopyImageSubDataOES)
    (renderbuffer, GL_RENDERBUFFER, 0, 0, 9 * n, 0, collage, GL_TEXTURE_2D, 0, 2 * n, 8, 0, 3, 6, 1);
    EXT(glCopyImageSubDataEXT)
    (blocks, GL_TEXTURE_2D, 0, n, 0, 0, compressed, GL_TEXTURE_2D, 0, n % 4 * 4, n / 4 * 4, 0, 1, 1, 1);
    show_tile(GL_TEXTURE_2D, collage, SHOW_COLOUR, 1, 0);
    show_tile(GL_TEXTURE_2D, compressed, SHOW_COLOUR, 1, 5);
}
