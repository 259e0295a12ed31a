/* Mip chains that were uploaded, generated, generated and then overwritten, regenerated in each frame, or left
 * incomplete. */
#define SCENE_ES 20
#include "scene_texels.h"

enum { UPLOADED, LUMINANCE, GENERATED, STALE, REGENERATED, INCOMPLETE, KINDS };
static GLuint textures[KINDS];

static void setup(void)
{
    new_program(QUAD_VS100, RGBA_FS100);
    new_quad();
    glHint(GL_GENERATE_MIPMAP_HINT, GL_NICEST);
    for (int kind = 0; kind < KINDS; kind++) {
        int levels = kind <= LUMINANCE ? 5 : kind == INCOMPLETE ? 3 : 1;
        textures[kind] = new_texture(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        for (int level = levels - 1; level >= 0; level--)
            noise_level(GL_TEXTURE_2D, level, kind == LUMINANCE ? GL_LUMINANCE : GL_RGBA, 16 >> level,
                        8 * kind + level);
        if (levels == 1)
            glGenerateMipmap(GL_TEXTURE_2D);
    }

    /* Generating this chain again would not give the same levels. */
    glBindTexture(GL_TEXTURE_2D, textures[STALE]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(16 * 16, 90));
    glTexSubImage2D(GL_TEXTURE_2D, 2, 1, 1, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(2 * 2, 91));
}

static void frame(int n)
{
    clear();
    glBindTexture(GL_TEXTURE_2D, textures[REGENERATED]);
    paint_row(2 * n, n);
    glGenerateMipmap(GL_TEXTURE_2D);
    for (int kind = 0; kind < KINDS; kind++) {
        glBindTexture(GL_TEXTURE_2D, textures[kind]);
        for (int level = 0; level < 5; level++)
            draw_rect(kind % 2 * 32 + 32 - (32 >> level), kind / 2 * 20 + n, 16 >> level, 16 >> level);
    }
}
