/* Multi-draw, base-vertex and instanced extension draws, from client memory and with indices in a buffer. */
#define SCENE_ES 20
#include "scene.h"

static Cell *cells;
static GLuint *indices, index_buffer;

static void setup(void)
{
    need_extension("GL_EXT_multi_draw_arrays");
    need_extension("GL_EXT_draw_elements_base_vertex");
    need_extension("GL_EXT_draw_instanced");
    need_extension("GL_OES_element_index_uint");
    new_program(TINT_VS100, TINT_FS100);
    cells = exact_memory(16 * sizeof *cells);
    indices = exact_memory(12 * sizeof *indices);
    for (int i = 0; i < 12; i++)
        indices[i] = 12 + i;
    index_buffer = new_buffer(GL_ELEMENT_ARRAY_BUFFER, 12 * sizeof *indices, indices);
    vertex_pointers(cells);
}

static void frame(int n)
{
    static const GLint firsts[] = {6, 0}, bases[] = {12, 18}, later_bases[] = {24, 24};
    static const GLsizei counts[] = {6, 3};
    const void *pointers[] = {indices, indices + 6}, *offsets[] = {OFFSET(0), OFFSET(6 * sizeof *indices)};
    clear();
    fill_cells(cells, 0, 16, n);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    EXT(glMultiDrawArraysEXT)(GL_TRIANGLES, firsts, counts, 2);
    EXT(glMultiDrawElementsEXT)(GL_TRIANGLES, counts, GL_UNSIGNED_INT, pointers, 2);
    EXT(glMultiDrawElementsBaseVertexEXT)(GL_TRIANGLES, counts, GL_UNSIGNED_INT, pointers, 2, bases);
    EXT(glDrawElementsBaseVertexEXT)(GL_TRIANGLES, 12, GL_UNSIGNED_INT, indices, 72);
    EXT(glDrawArraysInstancedEXT)(GL_TRIANGLES, 60, 6, 2);

    fill_cells(cells, 4, 12, 10 + n);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
    EXT(glMultiDrawElementsBaseVertexEXT)(GL_TRIANGLES, counts, GL_UNSIGNED_INT, offsets, 2, later_bases);
    fill_cells(cells, 6, 4, 20 + n);
    EXT(glMultiDrawElementsEXT)(GL_TRIANGLES, counts, GL_UNSIGNED_INT, offsets, 2);
    fill_cells(cells, 10, 4, 30 + n);
    EXT(glDrawElementsInstancedEXT)(GL_TRIANGLES, 12, GL_UNSIGNED_INT, NULL, 2);
}
