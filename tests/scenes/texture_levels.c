/* Base and maximum levels: chains that start above level 0, levels hidden until a later frame, and generated chains of
 * each target. */
#define SCENE_ES 30
#include "scene_show.h"

enum { NO_LEVEL_0, MIXED, IMMUTABLE, GENERATED_PART, KINDS };
static GLuint textures[KINDS], layered[3];
static const GLenum layered_targets[] = {GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP};

static GLuint new_chain(GLenum target, int base, int max)
{
    GLuint texture = new_texture(target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, base);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, max);
    return texture;
}

static void setup(void)
{
    new_quad();
    textures[NO_LEVEL_0] = new_chain(GL_TEXTURE_2D, 2, 3);
    noise_level(GL_TEXTURE_2D, 2, GL_RGBA, 8, 1);
    noise_level(GL_TEXTURE_2D, 3, GL_RGBA, 4, 2);

    /* No two of these levels belong in one chain. */
    textures[MIXED] = new_chain(GL_TEXTURE_2D, 0, 0);
    noise_level(GL_TEXTURE_2D, 0, GL_RGBA, 4, 3);
    noise_level(GL_TEXTURE_2D, 1, GL_LUMINANCE, 7, 4);
    noise_level(GL_TEXTURE_2D, 2, GL_RGB, 5, 5);

    textures[IMMUTABLE] = new_chain(GL_TEXTURE_2D, 1, 9);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, 16, 12);
    for (int level = 0; level < 3; level++)
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, 16 >> level, 12 >> level, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise_rgba(16 * 12 >> 2 * level, 6 + level));

    textures[GENERATED_PART] = new_chain(GL_TEXTURE_2D, 1, 2);
    noise_level(GL_TEXTURE_2D, 1, GL_RGBA, 10, 9);
    glGenerateMipmap(GL_TEXTURE_2D);

    for (int i = 0; i < COUNT(layered); i++) {
        layered[i] = new_chain(layered_targets[i], 0, 1000);
        if (layered_targets[i] == GL_TEXTURE_CUBE_MAP)
            for (int face = 0; face < 6; face++)
                noise_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 8, 10 + face);
        else
            glTexImage3D(layered_targets[i], 0, GL_RGBA8, 8, 8, 6, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         noise_rgba(8 * 8 * 6, i));
        glGenerateMipmap(layered_targets[i]);
    }
}

static void frame(int n)
{
    clear();
    for (int lod = 0; lod < 2; lod++) {
        use_show(GL_TEXTURE_2D, SHOW_COLOUR, 1, 2 * lod);
        for (int kind = 0; kind < KINDS; kind++) {
            glBindTexture(GL_TEXTURE_2D, textures[kind]);
            draw_tile(4 * lod + kind, 4);
        }
        for (int i = 0; i < COUNT(layered); i++) {
            glBindTexture(layered_targets[i], layered[i]);
            use_show(layered_targets[i], SHOW_COLOUR, 6, 1 + lod);
            draw_tile(8 + 4 * lod + (i + n) % 4, 4);
        }
    }

    /* Uncovers levels that could not be sampled when the frame began. */
    glBindTexture(GL_TEXTURE_2D, textures[MIXED]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, (n + 1) % 3);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (n + 1) % 3);
    show_tile(GL_TEXTURE_2D, textures[MIXED], SHOW_COLOUR, 1, 8 + (3 + n) % 4);
    glBindTexture(GL_TEXTURE_2D, textures[IMMUTABLE]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
    show_tile(GL_TEXTURE_2D, textures[IMMUTABLE], SHOW_COLOUR, 1, 12 + (3 + n) % 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);

    /* Storage made within the frame, shown through a generated level. */
    GLuint brief = new_chain(GL_TEXTURE_2D, 0, 1);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, 8, 8);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(8 * 8, 20 + n));
    glGenerateMipmap(GL_TEXTURE_2D);
    use_show(GL_TEXTURE_2D, SHOW_COLOUR, 1, 1);
    draw_rect(0, 0, 4, 4);
    glDeleteTextures(1, &brief);
}
