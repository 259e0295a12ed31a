/* Draws with a base instance, from a per-instance array in a buffer and from one in client memory. */
#define SCENE_ES 30
#include "scene.h"

enum { TINTS = 8 };
static GLuint tint_buffer;

static void setup(void)
{
    static const GLubyte indices[] = {0, 1, 2, 2, 1, 3};
    need_extension("GL_EXT_base_instance");
    new_program(ESSL300 "in vec2 pos; in vec4 tint; out vec2 uv;\n"
                        "void main() { uv = tint.rg; gl_Position = vec4(pos.x * 0.25 + float(gl_InstanceID - 1) * "
                        "0.625, pos.y, 0.0, 1.0); }",
                FS300 "out vec4 colour; void main() { colour = vec4(uv, 0.5, 1.0); }");
    new_quad();
    new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    tint_buffer = new_buffer(GL_ARRAY_BUFFER, 4 * TINTS, exact_noise(4 * TINTS, 1));
    glEnableVertexAttribArray(1);
}

static void frame(int n)
{
    clear();
    glVertexAttribDivisor(1, 1);
    for (int client = 0; client < 2; client++) {
        glBindBuffer(GL_ARRAY_BUFFER, client ? 0 : tint_buffer);
        glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, client ? exact_noise(4 * TINTS, 10 + n) : NULL);
        glViewport(32 * client, 0, 32, 20);
        EXT(glDrawArraysInstancedBaseInstanceEXT)(GL_TRIANGLE_STRIP, 0, 4, 3, n);
        glViewport(32 * client, 22, 32, 20);
        EXT(glDrawElementsInstancedBaseInstanceEXT)(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, NULL, 3, TINTS - 3);
        glViewport(32 * client, 44, 32, 20);
        EXT(glDrawElementsInstancedBaseVertexBaseInstanceEXT)(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL, 2, 1, n + 1);
    }
}
