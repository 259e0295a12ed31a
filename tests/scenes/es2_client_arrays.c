/* Only client memory, as the oldest programs use it: separate arrays pointed at once, drawn as every kind of primitive.
 */
#define SCENE_ES 20
#include "scene.h"

enum { VERTICES = 42 };
static GLfloat *positions;
static GLubyte *tints, *indices;

static void setup(void)
{
    new_program("attribute vec2 pos; attribute vec4 tint; varying vec4 c;\n"
                "void main() { c = tint; gl_PointSize = 3.0; gl_Position = vec4(pos * 1.8 - 0.9, 0.0, 1.0); }",
                TINT_FS100);
    positions = exact_memory(2 * VERTICES * sizeof *positions);
    tints = exact_noise(3 * VERTICES, 1);
    indices = exact_memory(6);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, positions);
    glVertexAttribPointer(1, 3, GL_UNSIGNED_BYTE, GL_TRUE, 0, tints);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);

    /* A stale pointer does no harm while its array is disabled. */
    glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, 0, tints + 3 * VERTICES);
}

static void frame(int n)
{
    clear();
    noise_floats(positions, 2 * VERTICES, n);
    for (GLenum mode = GL_POINTS; mode <= GL_TRIANGLE_FAN; mode++) {
        glViewport(mode % 4 * 16, mode / 4 * 16, 16, 16);
        glDrawArrays(mode, 6 * mode, 6);
        for (int i = 0; i < 6; i++)
            indices[i] = VERTICES - 1 - i * mode - i;
        glViewport(mode % 4 * 16, mode / 4 * 16 + 32, 16, 16);
        glDrawElements(mode, 6, GL_UNSIGNED_BYTE, indices);
    }
    glDrawArrays(GL_TRIANGLES, 0, 0);
}
