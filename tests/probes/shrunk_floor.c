/* One large texture without mipmaps, from client arrays: draw 0 enlarges it and draw 1 shrinks it. */
#define SCENE_ES 20
#include "../scenes/scene.h"

enum { LARGE = 128 };

static void setup(void)
{
    new_program("attribute vec2 pos; attribute vec2 tint; varying vec2 uv;\n"
                "void main() { uv = tint; gl_Position = vec4(pos, 0.0, 1.0); }",
                RGBA_FS100);
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, LARGE, LARGE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 exact_noise((size_t)LARGE * LARGE * 4, 1));
    new_quad();
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glEnableVertexAttribArray(1);
}

static void frame(int n)
{
    clear();
    for (int i = 0; i < 2; i++) {
        GLfloat reach = i ? 1 : 0.125f;
        const GLfloat corners[] = {0, 0, reach, 0, 0, reach, reach, reach};
        glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, corners);
        draw_rect(32 * i, n, 24, 24);
    }
}
