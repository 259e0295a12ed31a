/* Indirect array and element draws whose arguments were written in earlier frames, into a buffer bound only once. */
#define SCENE_ES 31
#include "scene.h"

typedef struct {
    GLuint count, instances, first;
    GLint base_vertex;
    GLuint reserved;
} Command;

static void setup(void)
{
    static const GLushort indices[] = {0xffff, 0, 1, 2, 5, 0xffff, 6, 7, 8, 11};
    const Command commands[] = {{6, 1, 90, 0, 0}, {9, 1, 1, 12, 0}, {4, 1, 1, 0, 0}};
    new_program(TINT_VS100, TINT_FS100);
    new_vertex_array();
    new_cells(1);
    new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    new_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
}

static void frame(int n)
{
    const Command next = {9, 1, 1, 6 * (5 + n), 0};
    clear();
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    for (int i = 1; i < 3; i++)
        glDrawElementsIndirect(GL_TRIANGLE_STRIP, GL_UNSIGNED_SHORT, OFFSET(i * sizeof(Command)));
    glBufferSubData(GL_DRAW_INDIRECT_BUFFER, 2 * sizeof(Command), sizeof next, &next);
}
