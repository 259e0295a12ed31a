/* Client-side arrays under instancing, divisors and base vertices, each array ending where the last element that a draw
 * needs ends. */
#define SCENE_ES 32
#include "scene.h"

enum { INSTANCES = 4 };
static GLfloat *corners;
static GLubyte *tints;
static GLint *columns;
static GLint row_at;

static void setup(void)
{
    static const GLfloat quad[] = {9, 9, 9, 9, 0, 0, 1, 0, 0, 1, 1, 1};
    need_extension("GL_OES_draw_elements_base_vertex");
    need_extension("GL_EXT_draw_elements_base_vertex");
    row_at = uniform(
        new_program(ESSL300
                    "in vec2 pos; in vec4 tint; layout(location = 2) in int column;\n"
                    "uniform int row; out vec2 uv;\n"
                    "void main() {\n"
                    "    uv = tint.rg * (0.75 + 0.25 * pos);\n"
                    "    gl_Position = vec4((vec2(column, row) + pos * 0.75) * vec2(0.25, 0.125) - 1.0, 0.0, 1.0);\n"
                    "}",
                    FS300 "out vec4 colour; void main() { colour = vec4(uv, 0.5, 1.0); }"),
        "row");
    corners = memcpy(exact_memory(sizeof quad), quad, sizeof quad);
    tints = exact_memory(INSTANCES / 2 * 4);
    columns = exact_memory(INSTANCES * sizeof *columns);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, tints);
    glVertexAttribIPointer(2, 1, GL_INT, 0, columns);
    glVertexAttribDivisor(1, 2);
    glVertexAttribDivisor(2, 1);
    for (int i = 0; i < 3; i++)
        glEnableVertexAttribArray(i);
}

static void next_row(int *row, int n)
{
    noise(tints, INSTANCES / 2 * 4, 16 * n + *row);
    for (int i = 0; i < INSTANCES; i++)
        columns[i] = (2 * i + n + *row) % 8;
    glUniform1i(row_at, (*row)++);
}

static void frame(int n)
{
    static const char *const suffixes[] = {"", "OES", "EXT"};
    static const GLubyte exact[] = {2, 3, 4, 5}, low[] = {0, 1, 2, 3};
    static const GLushort high[] = {1002, 1003, 1004, 1005};
    int row = 0;
    clear();
    next_row(&row, n);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 2, 4, INSTANCES);
    next_row(&row, n);
    glDrawElementsInstanced(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, exact, INSTANCES - 1);
    for (int i = 0; i < COUNT(suffixes); i++) {
        next_row(&row, n);
        AS(suffixes[i], glDrawElementsBaseVertex)(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT, high, -1000);
        next_row(&row, n);
        AS(suffixes[i], glDrawRangeElementsBaseVertex)(GL_TRIANGLE_STRIP, 0, 3, 4, GL_UNSIGNED_BYTE, low, 2);
        next_row(&row, n);
        AS(suffixes[i], glDrawElementsInstancedBaseVertex)(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, low, INSTANCES, 2);
    }
}
