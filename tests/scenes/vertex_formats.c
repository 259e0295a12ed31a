/* Vertex arrays with half-float, packed and integer attributes and divisors, and integer current values left from the
 * frame before. */
#define SCENE_ES 30
#include "scene_texels.h"

static const struct {
    GLenum type, integer_type, unsigned_type;
} formats[] = {
    {GL_HALF_FLOAT, GL_BYTE, GL_UNSIGNED_INT},
    {GL_INT_2_10_10_10_REV, GL_SHORT, GL_UNSIGNED_SHORT},
    {GL_UNSIGNED_INT_2_10_10_10_REV, GL_INT, GL_UNSIGNED_BYTE},
};
static GLuint arrays[COUNT(formats)];

static GLuint new_array(int index)
{
    GLuint array = new_vertex_array();
    new_quad();
    new_buffer(GL_ARRAY_BUFFER, 256, noise_texels(GL_RED, GL_HALF_FLOAT, 128, index));
    glVertexAttribPointer(1, 4, formats[index].type, GL_TRUE, 12, OFFSET(8));
    glVertexAttribIPointer(2, 4, formats[index].integer_type, 0, OFFSET(16));
    glVertexAttribIPointer(3, 3, formats[index].unsigned_type, 20, OFFSET(32));
    glVertexAttribDivisor(3, index);
    for (int i = 1; i < 4; i++)
        glEnableVertexAttribArray(i);
    return array;
}

static void set_current_values(int seed)
{
    const GLint signed_values[] = {-70000 * seed, 90, -40, 7};
    const GLuint unsigned_values[] = {77u, 0xf0000010u * seed, 130u, 9u};
    GLint got[4];
    GLuint got_unsigned[4];
    glVertexAttribI4i(2, 40 * seed, -3, 99, 1);
    glVertexAttribI4ui(3, 5, 0x80000040u, 30 * seed, 2);
    draw_tile(5, 3);
    glVertexAttribI4iv(2, signed_values);
    glVertexAttribI4uiv(3, unsigned_values);
    draw_tile(6, 3);
    glGetVertexAttribIiv(2, GL_CURRENT_VERTEX_ATTRIB, got);
    glGetVertexAttribIuiv(3, GL_CURRENT_VERTEX_ATTRIB, got_unsigned);
    EXPECT(got[0] == signed_values[0] && got_unsigned[1] == unsigned_values[1]);
}

static void setup(void)
{
    new_program(ESSL300 "in vec2 pos; in vec4 tint; layout(location = 2) in ivec4 a; layout(location = 3) in uvec4 b;\n"
                        "out vec4 c;\n"
                        "void main() {\n"
                        "    uvec4 v = uvec4(a) + b;\n"
                        "    c = abs(tint) * 0.5 + vec4((v ^ v >> 8 ^ v >> 24) & 255u) / 510.0;\n"
                        "    gl_Position = vec4(pos, 0.0, 1.0);\n"
                        "}",
                ESSL300 "in vec4 c; out vec4 colour; void main() { colour = c; }");
    for (int i = 0; i < COUNT(formats); i++)
        arrays[i] = new_array(i);
    glBindVertexArray(0);
    new_quad();
    set_current_values(9);
}

static void frame(int n)
{
    clear();
    draw_tile(4, 3);
    for (int i = 0; i < COUNT(formats); i++) {
        glBindVertexArray(arrays[i]);
        draw_tile(i, 3);
    }
    GLuint brief = new_array(n % COUNT(formats));
    draw_tile(3, 3);
    EXPECT(glIsVertexArray(brief));
    glDeleteVertexArrays(1, &brief);
    set_current_values(n);
}
