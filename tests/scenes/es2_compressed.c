/* An ETC1 mip chain, and ETC1 and DXT1 textures replaced or patched in mid-run, none of which can be rendered to. */
#define SCENE_ES 20
#include "scene_texels.h"

static GLuint chain, replaced, patched;

static void upload(GLenum format, int level, int side, uint32_t seed)
{
    int blocks = (side + 3) / 4, size = 8 * blocks * blocks;
    glCompressedTexImage2D(GL_TEXTURE_2D, level, format, side, side, 0, size, noise_blocks(format, size, seed));
}

static void setup(void)
{
    need_extension("GL_OES_compressed_ETC1_RGB8_texture");
    need_extension("GL_EXT_texture_compression_dxt1");
    new_program(QUAD_VS100, RGBA_FS100);
    new_quad();
    chain = new_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    for (int level = 0; level < 5; level++)
        upload(GL_ETC1_RGB8_OES, level, 16 >> level, level);
    replaced = new_texture(GL_TEXTURE_2D);
    upload(GL_ETC1_RGB8_OES, 0, 8, 7);
    patched = new_texture(GL_TEXTURE_2D);
    upload(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 0, 16, 8);
}

static void frame(int n)
{
    clear();
    glBindTexture(GL_TEXTURE_2D, chain);
    for (int level = 0; level < 5; level++)
        draw_rect(32 - (32 >> level), n, 16 >> level, 16 >> level);
    glBindTexture(GL_TEXTURE_2D, replaced);
    draw_tile(1, 2);
    upload(GL_ETC1_RGB8_OES, 0, 6 + n, 10 + n);
    draw_tile(2, 2);
    glBindTexture(GL_TEXTURE_2D, patched);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, n % 4 * 4, n / 4 * 4, 4, 4, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 8,
                              exact_noise(8, 20 + n));
    draw_tile(3, 2);
}
