/* 3D, array and cube-array textures, mutable and immutable, in formats with and without a renderable form, patched in
 * each frame. */
#define SCENE_ES 32
#include "scene_show.h"

typedef struct {
    GLenum target, internal, format, type;
    ShowKind kind;
    bool immutable;
    GLuint texture;
} Volume;

static Volume volumes[] = {
    {GL_TEXTURE_3D, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, SHOW_COLOUR, false, 0},
    {GL_TEXTURE_3D, GL_RGB9_E5, GL_RGB, GL_FLOAT, SHOW_FLOAT_BITS, true, 0},
    {GL_TEXTURE_3D, GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, SHOW_COLOUR, false, 0},
    {GL_TEXTURE_3D, GL_RGB16I, GL_RGB_INTEGER, GL_SHORT, SHOW_INT, true, 0},
    {GL_TEXTURE_2D_ARRAY, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, SHOW_COLOUR, true, 0},
    {GL_TEXTURE_2D_ARRAY, GL_RGB32F, GL_RGB, GL_FLOAT, SHOW_FLOAT_BITS, false, 0},
    {GL_TEXTURE_2D_ARRAY, GL_ALPHA, GL_ALPHA, GL_UNSIGNED_BYTE, SHOW_COLOUR, false, 0},
    {GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, SHOW_FLOAT_BITS, true, 0},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, SHOW_COLOUR, true, 0},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_RG8_SNORM, GL_RG, GL_BYTE, SHOW_FLOAT_BITS, false, 0},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, SHOW_FLOAT_BITS, true, 0},
};
enum { SLICES = 12 };

static void setup(void)
{
    new_quad();
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (Volume *v = volumes; v < volumes + COUNT(volumes); v++) {
        const void *texels = noise_texels(v->format, v->type, 4 * 4 * SLICES, v->internal);
        v->texture = new_texture(v->target);
        if (v->immutable) {
            glTexStorage3D(v->target, 1, v->internal, 4, 4, SLICES);
            glTexSubImage3D(v->target, 0, 0, 0, 0, 4, 4, SLICES, v->format, v->type, texels);
        } else {
            glTexImage3D(v->target, 0, v->internal, 4, 4, SLICES, 0, v->format, v->type, texels);
        }
    }
}

/* Storage of both kinds made within the frame, with one slice copied from the surface. */
static void show_new_arrays(int n)
{
    for (int immutable = 0; immutable < 2; immutable++) {
        GLuint texture = new_texture(GL_TEXTURE_2D_ARRAY);
        if (immutable) {
            glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, 4, 4, 2);
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(16, n));
        } else {
            glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 4, 4, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(32, n));
        }
        glCopyTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 1, n, 3, 4, 4);
        show_tile(GL_TEXTURE_2D_ARRAY, texture, SHOW_COLOUR, 2, 14 + immutable);
        glDeleteTextures(1, &texture);
    }
}

static void frame(int n)
{
    clear();
    for (int i = 0; i < COUNT(volumes); i++) {
        GLenum target = volumes[i].target, format = volumes[i].format, type = volumes[i].type;
        glBindTexture(target, volumes[i].texture);
        glTexSubImage3D(target, 0, 1, 1, 2 * n, 3, 2, 2, format, type, noise_texels(format, type, 3 * 2 * 2, n + i));
        show_tile(target, volumes[i].texture, volumes[i].kind, SLICES, i);
    }
    show_new_arrays(n);
}
