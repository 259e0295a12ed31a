/* Buffer textures over a whole buffer, a range, and a buffer since deleted, and one pointed elsewhere under each name
 * of the calls. */
#define SCENE_ES 32
#include "scene_show.h"

static GLuint buffer, whole, range, orphan, moving;
static GLint step;

static GLuint new_buffer_texture(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_BUFFER, texture);
    return texture;
}

static void setup(void)
{
    need_extension("GL_OES_texture_buffer");
    need_extension("GL_EXT_texture_buffer");
    new_quad();
    step = integer(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT);
    GLuint brief = new_buffer(GL_TEXTURE_BUFFER, 16 * 12, noise_texels(GL_RGB, GL_FLOAT, 16, 1));
    orphan = new_buffer_texture();
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGB32F, brief);
    glDeleteBuffers(1, &brief);

    size_t size = 8 * step + 256;
    buffer = new_buffer(GL_TEXTURE_BUFFER, size, exact_noise(size, 2));
    whole = new_buffer_texture();
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
    range = new_buffer_texture();
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RG16I, buffer, 2 * step, 64);
    moving = new_buffer_texture();
}

static void frame(int n)
{
    static const char *const suffixes[] = {"", "OES", "EXT"};
    clear();
    glBufferSubData(GL_TEXTURE_BUFFER, 8 * n, 8, exact_noise(8, 10 + n));
    show_tile(GL_TEXTURE_BUFFER, whole, SHOW_COLOUR, 16, 0);
    show_tile(GL_TEXTURE_BUFFER, range, SHOW_INT, 16, 1);
    show_tile(GL_TEXTURE_BUFFER, orphan, SHOW_FLOAT_BITS, 16, 2);
    glBindTexture(GL_TEXTURE_BUFFER, moving);
    for (int i = 0; i < COUNT(suffixes); i++) {
        AS(suffixes[i], glTexBuffer)(GL_TEXTURE_BUFFER, GL_RG8, buffer);
        show_tile(GL_TEXTURE_BUFFER, moving, SHOW_COLOUR, 16, 4 + i);
        AS(suffixes[i], glTexBufferRange)(GL_TEXTURE_BUFFER, GL_RGBA8, buffer, (n + i) * step, 64);
        show_tile(GL_TEXTURE_BUFFER, moving, SHOW_COLOUR, 16, 8 + i);
    }
}
