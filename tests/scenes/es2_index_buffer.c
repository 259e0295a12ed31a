/* Vertices in client memory, with indices in a buffer that changes by uploads and through a mapping. */
#define SCENE_ES 20
#include "scene.h"

enum { VERTICES = 24, INDICES = 12 };

static void setup(void)
{
    static const GLubyte indices[INDICES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    new_program("attribute vec2 pos; attribute vec4 tint; varying vec4 c;\n"
                "void main() { c = tint; gl_Position = vec4(pos * 1.8 - 0.9, 0.0, 1.0); }",
                TINT_FS100);
    GLfloat *positions = exact_memory(2 * VERTICES * sizeof *positions);
    noise_floats(positions, 2 * VERTICES, 1);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, positions);
    glVertexAttribPointer(1, 3, GL_UNSIGNED_BYTE, GL_TRUE, 0, exact_noise(3 * VERTICES, 2));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
}

static void frame(int n)
{
    clear();
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, NULL);

    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 6, 3, (GLubyte[]){12 + n, 13 + n, 14 + n});
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (const void *)6);

    if (!has_extension("GL_OES_mapbuffer"))
        return;
    GLubyte *mapped = EXT(glMapBufferOES)(GL_ELEMENT_ARRAY_BUFFER, GL_WRITE_ONLY_OES);
    CHECK(mapped, "glMapBufferOES failed");
    memcpy(mapped + 9, (GLubyte[]){23 - n, 22 - n, 21 - n}, 3);
    EXPECT(EXT(glUnmapBufferOES)(GL_ELEMENT_ARRAY_BUFFER));
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (const void *)9);
}
