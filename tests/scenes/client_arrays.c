/* Interleaved client-side vertices and indices, pointed at once and rewritten between draws, with a non-zero first and
 * primitive restart. */
#define SCENE_ES 30
#include "scene.h"

static Cell *cells;
static GLushort *shorts;
static GLuint byte_indices;

static void setup(void)
{
    static const GLubyte bytes[] = {6, 7, 8, 11, 0xff, 12, 13, 14, 17};
    new_program(TINT_VS100, TINT_FS100);
    cells = exact_memory(3 * sizeof *cells);
    shorts = exact_memory(9 * sizeof *shorts);
    byte_indices = new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof bytes, bytes);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    vertex_pointers(cells);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
}

static void fill(int first_cell, int n)
{
    for (int i = 0; i < 3; i++)
        cells[i] = cell(first_cell + i, 16 * n + first_cell + i);
}

/* Two strips, each one element of cells[], split by the restart index. */
static void two_strips(GLushort a, GLushort b)
{
    static const GLushort corner[] = {0, 1, 2, 5};
    for (int i = 0; i < 4; i++) {
        shorts[i] = 6 * a + corner[i];
        shorts[5 + i] = 6 * b + corner[i];
    }
    shorts[4] = 0xffff;
}

static void frame(int n)
{
    clear();
    fill(0, n);
    glDrawArrays(GL_TRIANGLES, 6, 12);

    fill(4, n);
    two_strips(0, 2);
    glDrawElements(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_SHORT, shorts);

    fill(9, n);
    two_strips(2, 1);
    glDrawRangeElements(GL_TRIANGLE_STRIP, 6, 17, 9, GL_UNSIGNED_SHORT, shorts);

    /* Indices in a buffer, vertices still in client memory. */
    fill(12, n);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, byte_indices);
    glDrawElements(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    memset(cells, 0, 3 * sizeof *cells);
}
