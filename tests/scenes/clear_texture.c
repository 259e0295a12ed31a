/* Textures that are cleared by name, wholly and in part, with a texel of exact size or none. */
#define SCENE_ES 31
#include "scene_show.h"

static GLuint patched, replaced;

static void setup(void)
{
    need_extension("GL_EXT_clear_texture");
    new_quad();
    patched = new_texture(GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 8, 8, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(8 * 8 * 4, 1));
    replaced = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RG32UI, 8, 8);
}

static void frame(int n)
{
    clear();
    EXT(glClearTexSubImageEXT)(patched, 0, n, 1, n % 3, 2, 5, 2, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(1, 10 + n));
    EXT(glClearTexImageEXT)(replaced, 0, GL_RG_INTEGER, GL_UNSIGNED_INT, exact_noise(8, 20 + n));
    EXT(glClearTexSubImageEXT)(replaced, 0, n, 2, 0, 2, 3, 1, GL_RG_INTEGER, GL_UNSIGNED_INT, NULL);
    show_tile(GL_TEXTURE_2D_ARRAY, patched, SHOW_COLOUR, 4, 0);
    show_tile(GL_TEXTURE_2D, replaced, SHOW_UINT, 1, 5);
}
