/* Views of other formats, levels and layers of one array; a write through one shows in the rest, and one view outlives
 * its parent. */
#define SCENE_ES 31
#include "scene_show.h"

static GLuint parent, as_integer, as_cube, small_layer, orphan;

static GLuint new_view(GLenum target, GLuint of, GLenum format, int level, int layer, int layers)
{
    GLuint view;
    glGenTextures(1, &view);
    if (layer % 2)
        EXT(glTextureViewEXT)(view, target, of, format, level, 1, layer, layers);
    else
        EXT(glTextureViewOES)(view, target, of, format, level, 1, layer, layers);
    glBindTexture(target, view);
    nearest(target);
    return view;
}

static GLuint new_array(uint32_t seed)
{
    GLuint texture = new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 4, 4, 8);
    for (int level = 0; level < 2; level++)
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, 0, 4 >> level, 4 >> level, 8, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise_rgba(4 * 4 * 8 >> 2 * level, seed + level));
    return texture;
}

static void setup(void)
{
    need_extension("GL_OES_texture_view");
    need_extension("GL_EXT_texture_view");
    new_quad();
    parent = new_array(1);
    as_integer = new_view(GL_TEXTURE_2D, parent, GL_RG16UI, 0, 2, 1);
    as_cube = new_view(GL_TEXTURE_CUBE_MAP, parent, GL_SRGB8_ALPHA8, 0, 1, 6);
    small_layer = new_view(GL_TEXTURE_2D, parent, GL_RGBA8, 1, 5, 1);
    GLuint brief = new_array(3);
    orphan = new_view(GL_TEXTURE_2D_ARRAY, brief, GL_RGBA8, 0, 4, 3);
    glDeleteTextures(1, &brief);
}

static void frame(int n)
{
    clear();
    glBindTexture(GL_TEXTURE_2D, as_integer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, n % 4, 4, 1, GL_RG_INTEGER, GL_UNSIGNED_SHORT, exact_noise(16, 10 + n));
    show_tile(GL_TEXTURE_2D, as_integer, SHOW_UINT, 1, 0);
    show_tile(GL_TEXTURE_CUBE_MAP, as_cube, SHOW_COLOUR, 6, 1);
    show_tile(GL_TEXTURE_2D_ARRAY, parent, SHOW_COLOUR, 8, 2);
    show_tile(GL_TEXTURE_2D, small_layer, SHOW_COLOUR, 1, 3);
    show_tile(GL_TEXTURE_2D_ARRAY, orphan, SHOW_COLOUR, 3, 4);
    for (int i = 0; i < 2; i++) {
        GLuint brief = new_view(GL_TEXTURE_2D, parent, GL_RGBA8, 0, n + i, 1);
        show_tile(GL_TEXTURE_2D, brief, SHOW_COLOUR, 1, 8 + i);
        glDeleteTextures(1, &brief);
    }
}
