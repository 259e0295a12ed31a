/* Vertex and index buffers of each usage, patched, orphaned and resized in mid-run, and read as every OpenGL ES 2.0
 * attribute type. */
#define SCENE_ES 20
#include "scene.h"

static GLuint positions, tints, indices[2];

static void setup(void)
{
    GLubyte bytes[96];
    GLushort shorts[96];
    for (int i = 0; i < 96; i++)
        bytes[i] = shorts[i] = i;
    new_program("attribute vec2 pos; attribute vec4 tint; varying vec4 c;\n"
                "void main() { c = fract(tint * 0.99); gl_Position = vec4(pos, 0.0, 1.0); }",
                TINT_FS100);
    positions = new_cells(1);
    glGenBuffers(1, &tints);
    glBindBuffer(GL_ARRAY_BUFFER, tints);
    glBufferData(GL_ARRAY_BUFFER, 2048, exact_noise(2048, 2), GL_STATIC_DRAW);
    indices[0] = new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof bytes, bytes);
    indices[1] = new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof shorts, shorts);
}

static void frame(int n)
{
    static const GLenum types[] = {GL_BYTE, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_FIXED};
    clear();
    glBindBuffer(GL_ARRAY_BUFFER, tints);
    glBufferSubData(GL_ARRAY_BUFFER, 32 * n, 24, exact_noise(24, 10 + n));
    for (int i = 0; i < 15; i++) {
        glVertexAttribPointer(1, 2 + i % 3, types[i % 5], i < 10, 16, OFFSET(4 * i));
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices[i % 2]);
        glDrawElements(GL_TRIANGLES, 6, i % 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, OFFSET(6 * i << i % 2));
    }

    /* The next frame draws from new, larger storage, of which only the start is defined. */
    Cell cells[16];
    for (int i = 0; i < 16; i++)
        cells[i] = cell((i + n + 1) % 16, 0);
    glBindBuffer(GL_ARRAY_BUFFER, positions);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof cells + 100 * n, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof cells, cells);
}
