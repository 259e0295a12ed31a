/* glDrawRangeElements from a large client array, with a range far wider than its indices reach. */
#define SCENE_ES 30
#include "scene.h"

enum { VERTICES = 1 << 22 };

static GLfloat (*positions)[2];

static void setup(void)
{
    positions = calloc(VERTICES, sizeof *positions);
    CHECK(positions, "out of memory");
    new_program(QUAD_VS100, TEXTURE_FS100);
    new_texture(GL_TEXTURE_2D);
    noise_image(1);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, positions);
    glEnableVertexAttribArray(0);
}

static void frame(int n)
{
    static const GLuint indices[] = {VERTICES / 2, VERTICES / 2 + 1, VERTICES / 2 + 2};
    const GLfloat corners[3][2] = {{-1, -1}, {1, -1}, {(GLfloat)n / FRAMES, 1}};
    memcpy(positions[indices[0]], corners, sizeof corners);
    clear();
    glDrawRangeElements(GL_TRIANGLES, 0, VERTICES - 1, COUNT(indices), GL_UNSIGNED_INT, indices);
}
