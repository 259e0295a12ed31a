/* Shows part of a large smooth texture, texel for pixel. A capture stores such a one filtered. */
#define SCENE_ES 20
#include "../scenes/scene.h"

enum { SIDE = 256 };

static void setup(void)
{
    static GLubyte texels[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            memcpy(texels[y][x], (const GLubyte[]){x, y, x + y, 255}, 4);
    new_quad();
    new_program(QUAD_VS100, TEXTURE_FS100);
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static void frame(int n)
{
    draw_rect(-n, -n, SIDE, SIDE);
}
