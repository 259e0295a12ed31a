/* Current values of disabled vertex attributes, set by every OpenGL ES 2.0 call and left over from the frame before. */
#define SCENE_ES 20
#include "scene.h"

static void set_attribs(uint32_t seed)
{
    GLfloat f[20], current[4];
    noise_floats(f, 20, seed);
    glVertexAttrib1f(1, f[0]);
    glVertexAttrib2f(2, f[1], f[2]);
    glVertexAttrib3f(3, f[3], f[4], f[5]);
    glVertexAttrib4f(4, f[6], f[7], f[8], f[9]);
    draw_tile(2, 2);
    glVertexAttrib1fv(1, f + 10);
    glVertexAttrib2fv(2, f + 11);
    glVertexAttrib3fv(3, f + 13);
    glVertexAttrib4fv(4, f + 16);
    draw_tile(3, 2);
    glGetVertexAttribfv(3, GL_CURRENT_VERTEX_ATTRIB, current);
    EXPECT(current[2] == f[15] && current[3] == 1.0f);
}

static void setup(void)
{
    GLuint program = unlinked_program(
        "attribute vec2 pos; attribute mat4 tint; varying vec4 c;\n"
        "void main() { c = tint * vec4(pos * 0.25 + 0.25, 0.25 - pos * 0.25); gl_Position = vec4(pos, 0.0, 1.0); }",
        TINT_FS100);
    glLinkProgram(program);
    glUseProgram(linked(program));
    new_quad();
    set_attribs(99);
}

static void frame(int n)
{
    draw_tile(0, 2);

    /* An array on the first column, enabled for one draw only. */
    GLint enabled = 0;
    void *pointer = NULL;
    const void *bytes = exact_noise(16, n);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, bytes);
    glEnableVertexAttribArray(1);
    draw_tile(1, 2);
    glGetVertexAttribiv(1, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
    glGetVertexAttribPointerv(1, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
    EXPECT(enabled && pointer == bytes);
    glDisableVertexAttribArray(1);
    set_attribs(n);
}
