/* OES vertex array objects set up once, one bound across the swap, and one made and deleted within each frame. */
#define SCENE_ES 20
#include "scene.h"

static GLuint arrays[3];

static GLuint new_cell_array(uint32_t seed)
{
    GLuint array;
    GLushort indices[24];
    for (int i = 0; i < 24; i++)
        indices[i] = seed % 4 * 24 + i;
    EXT(glGenVertexArraysOES)(1, &array);
    EXT(glBindVertexArrayOES)(array);
    new_cells(seed);
    new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    return array;
}

static void setup(void)
{
    need_extension("GL_OES_vertex_array_object");
    new_program(TINT_VS100, TINT_FS100);
    for (int i = 0; i < COUNT(arrays); i++)
        arrays[i] = new_cell_array(i);
}

static void frame(int n)
{
    clear();
    glDrawElements(GL_TRIANGLES, 24, GL_UNSIGNED_SHORT, NULL);
    GLuint brief = new_cell_array(4 * n + 3);
    glDrawElements(GL_TRIANGLES, 24, GL_UNSIGNED_SHORT, NULL);
    EXPECT(EXT(glIsVertexArrayOES)(brief));
    EXT(glDeleteVertexArraysOES)(1, &brief);
    for (int i = 0; i < 2; i++) {
        EXT(glBindVertexArrayOES)(arrays[i]);
        glDrawElements(GL_TRIANGLES, 24, GL_UNSIGNED_SHORT, NULL);
    }
    EXT(glBindVertexArrayOES)(arrays[2]);
}
