/* A gallery of uncompressed formats: one texture each, partly rewritten in frames 1 and 3, in a tile that moves. */
#ifndef SCENE_FORMATS_H
#define SCENE_FORMATS_H

#include "scene_show.h"

typedef struct {
    GLenum internal, format, type;
    ShowKind kind;
    const char *extension; /* the format is left out where this is missing */
    GLuint texture;
} Format;

/* Odd widths, so that rows are not aligned. Every other texture is immutable, unless its format is unsized. */
static inline void formats_create(Format *formats, int count)
{
    new_quad();
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (Format *f = formats; f < formats + count; f++) {
        if (f->extension && !has_extension(f->extension))
            continue;
        const void *texels = noise_texels(f->format, f->type, 7 * 5, f->internal);
        f->texture = new_texture(GL_TEXTURE_2D);
        if ((f - formats) % 2 && f->internal != f->format) {
            glTexStorage2D(GL_TEXTURE_2D, 1, f->internal, 7, 5);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 7, 5, f->format, f->type, texels);
        } else {
            glTexImage2D(GL_TEXTURE_2D, 0, (GLint)f->internal, 7, 5, 0, f->format, f->type, texels);
        }
    }
}

static inline void formats_draw(const Format *formats, int count, int n)
{
    clear();
    for (int i = 0; i < count; i++) {
        const Format *f = &formats[i];
        if (!f->texture)
            continue;
        glBindTexture(GL_TEXTURE_2D, f->texture);
        if (n == 1 || n == 3)
            glTexSubImage2D(GL_TEXTURE_2D, 0, n, n, 3, 2, f->format, f->type,
                            noise_texels(f->format, f->type, 6, n + i));
        show_tile(GL_TEXTURE_2D, f->texture, f->kind, 1, i + n);
    }
}

#endif
