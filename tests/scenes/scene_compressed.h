/* A gallery of compressed formats: one texture each, with a block rewritten in frames 1 and 3, in a tile that moves. */
#ifndef SCENE_COMPRESSED_H
#define SCENE_COMPRESSED_H

#include "scene_show.h"

typedef struct {
    GLenum format;
    int block_width, block_height, block_size;
    GLuint texture;
} Compressed;

/* Two blocks by two, with the last column of blocks cut short. Every other texture is immutable. */
static inline void compressed_create(Compressed *formats, int count)
{
    new_quad();
    for (Compressed *f = formats; f < formats + count; f++) {
        int width = 2 * f->block_width - 1, height = 2 * f->block_height, size = 4 * f->block_size;
        const void *blocks = noise_blocks(f->format, size, f->format);
        f->texture = new_texture(GL_TEXTURE_2D);
        if ((f - formats) % 2) {
            glTexStorage2D(GL_TEXTURE_2D, 1, f->format, width, height);
            glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, f->format, size, blocks);
        } else {
            glCompressedTexImage2D(GL_TEXTURE_2D, 0, f->format, width, height, 0, size, blocks);
        }
    }
}

static inline void compressed_draw(const Compressed *formats, int count, int n)
{
    clear();
    for (int i = 0; i < count; i++) {
        const Compressed *f = &formats[i];
        glBindTexture(GL_TEXTURE_2D, f->texture);
        if (n == 1 || n == 3)
            glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, n / 2 * f->block_height, f->block_width, f->block_height,
                                      f->format, f->block_size, noise_blocks(f->format, f->block_size, n + i));
        show_tile(GL_TEXTURE_2D, f->texture, SHOW_COLOUR, 1, i + n);
    }
}

#endif
