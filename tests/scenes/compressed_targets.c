/* Compressed arrays, cube maps, cube arrays and mip chains, patched in each frame, also from an unpack buffer. */
#define SCENE_ES 32
#include "scene_show.h"

enum { ETC2 = GL_COMPRESSED_RGBA8_ETC2_EAC, ASTC = GL_COMPRESSED_RGBA_ASTC_4x4, BLOCK = 16 };
static GLuint array, cube, cube_array, chain, replaced, unpack;

static void setup(void)
{
    new_quad();
    array = new_texture(GL_TEXTURE_2D_ARRAY);
    glCompressedTexImage3D(GL_TEXTURE_2D_ARRAY, 0, ETC2, 4, 4, 8, 0, 8 * BLOCK, exact_noise(8 * BLOCK, 1));
    cube = new_texture(GL_TEXTURE_CUBE_MAP);
    for (int face = 0; face < 6; face++)
        glCompressedTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, ETC2, 4, 4, 0, BLOCK,
                               exact_noise(BLOCK, face));
    cube_array = new_texture(GL_TEXTURE_CUBE_MAP_ARRAY);
    glTexStorage3D(GL_TEXTURE_CUBE_MAP_ARRAY, 1, ASTC, 4, 4, 12);
    glCompressedTexSubImage3D(GL_TEXTURE_CUBE_MAP_ARRAY, 0, 0, 0, 0, 4, 4, 12, ASTC, 12 * BLOCK,
                              noise_blocks(ASTC, 12 * BLOCK, 2));

    /* The last two levels are smaller than a block. */
    chain = new_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    for (int level = 0; level < 4; level++) {
        int size = level ? BLOCK : 4 * BLOCK;
        glCompressedTexImage2D(GL_TEXTURE_2D, level, ETC2, 8 >> level, 8 >> level, 0, size,
                               exact_noise(size, 10 + level));
    }
    glGenTextures(1, &replaced);
    unpack = new_buffer(GL_COPY_READ_BUFFER, 8 * BLOCK, exact_noise(8 * BLOCK, 3));
}

static void frame(int n)
{
    clear();
    glBindTexture(GL_TEXTURE_2D_ARRAY, array);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);
    glCompressedTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, n, 4, 4, 1, ETC2, BLOCK, OFFSET(n * BLOCK));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    show_tile(GL_TEXTURE_2D_ARRAY, array, SHOW_COLOUR, 8, 0);

    glBindTexture(GL_TEXTURE_2D_ARRAY, replaced);
    nearest(GL_TEXTURE_2D_ARRAY);
    glCompressedTexImage3D(GL_TEXTURE_2D_ARRAY, 0, ETC2, 4, 4, 3, 0, 3 * BLOCK, exact_noise(3 * BLOCK, 20 + n));
    show_tile(GL_TEXTURE_2D_ARRAY, replaced, SHOW_COLOUR, 3, 1);
    if (has_extension("GL_OES_texture_3D")) {
        EXT(glCompressedTexImage3DOES)(GL_TEXTURE_2D_ARRAY, 0, ETC2, 4, 4, 2, 0, 2 * BLOCK, exact_noise(2 * BLOCK, 30));
        EXT(glCompressedTexSubImage3DOES)(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 1, 4, 4, 1, ETC2, BLOCK, exact_noise(BLOCK, n));
        show_tile(GL_TEXTURE_2D_ARRAY, replaced, SHOW_COLOUR, 2, 2);
    }
    show_tile(GL_TEXTURE_CUBE_MAP, cube, SHOW_COLOUR, 6, 3);
    show_tile(GL_TEXTURE_CUBE_MAP_ARRAY, cube_array, SHOW_COLOUR, 12, 4);

    glBindTexture(GL_TEXTURE_2D, chain);
    for (int level = 0; level < 4; level++) {
        use_show(GL_TEXTURE_2D, SHOW_COLOUR, 1, level);
        draw_tile(8 + level, 4);
    }
}
