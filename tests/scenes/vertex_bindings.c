/* Separate attribute formats and buffer bindings, with attributes sharing a binding, set once and also within each
 * frame. */
#define SCENE_ES 31
#include "scene.h"

static GLuint kept, cells, shifts;

static GLuint new_bound_array(int first_cell)
{
    GLuint array = new_vertex_array();
    glBindVertexBuffer(5, cells, first_cell * sizeof(Cell), sizeof(Vertex));
    glBindVertexBuffer(0, shifts, 2, 4);
    glVertexBindingDivisor(0, 1);
    glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, 0);
    glVertexAttribFormat(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(Vertex, tint));
    glVertexAttribIFormat(2, 1, GL_SHORT, 2);
    for (int i = 0; i < 3; i++) {
        glVertexAttribBinding(i, i < 2 ? 5 : 0);
        glEnableVertexAttribArray(i);
    }
    return array;
}

static void setup(void)
{
    static const GLshort rows[] = {9, 9, 0, 9, 1, 9};
    new_program(ESSL310 "in vec2 pos; in vec4 tint; layout(location = 2) in int row; out vec2 uv;\n"
                        "void main() { uv = tint.rg; gl_Position = vec4(pos.x, pos.y + 0.5 * float(row), 0.0, 1.0); }",
                FS310 "out vec4 colour; void main() { colour = vec4(uv, 0.5, 1.0); }");
    cells = new_cells(1);
    shifts = new_buffer(GL_ARRAY_BUFFER, sizeof rows, rows);
    kept = new_bound_array(1);
}

static void frame(int n)
{
    clear();
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3 * 6, 2);
    GLuint brief = new_bound_array(8 + n);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 6, 2);
    glDeleteVertexArrays(1, &brief);
    glBindVertexArray(kept);
}
