/* Texture uploads from a pixel-unpack buffer that stays bound and was filled in the frame before, at offset zero and
 * above. */
#define SCENE_ES 30
#include "scene.h"

enum { IMAGE = 8 * 8 * 4, ROW = 8 * 4 };
static GLuint textures[4];

static void refill(uint32_t seed)
{
    void *memory =
        glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, 3 * IMAGE, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    CHECK(memory, "glMapBufferRange failed");
    noise(memory, 3 * IMAGE, seed);
    CHECK(glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER), "glUnmapBuffer failed");
}

static void whole_image(int offset)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, OFFSET(offset));
}

static void setup(void)
{
    new_program(QUAD_VS100, TEXTURE_FS100);
    new_quad();
    new_buffer(GL_PIXEL_UNPACK_BUFFER, 3 * IMAGE, NULL);
    for (int i = 0; i < 4; i++) {
        refill(i);
        textures[i] = new_texture(GL_TEXTURE_2D);
        whole_image(i % 3 * IMAGE);
    }
}

static void frame(int n)
{
    for (int i = 0; i < 4; i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        if (i == 1)
            whole_image(0);
        else if (i == 2)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, n, 8, 1, GL_RGBA, GL_UNSIGNED_BYTE, OFFSET(IMAGE + n * ROW));
        else if (i == 3)
            glTexSubImage2D(GL_TEXTURE_2D, 0, n, n, 3, 3, GL_RGBA, GL_UNSIGNED_BYTE, OFFSET(2 * IMAGE));
        draw_tile(i, 2);
    }
    refill(10 + n);
}
