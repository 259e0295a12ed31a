/* Draws whose vertices are known before and after each stage. test_mesh.py names them in this order. */
#define SCENE_ES 32
#include "../scenes/scene.h"

#define VERTEX_SHADER                                                                                              \
    ESSL320 "in vec2 pos; in vec4 tint; layout(location = 2) in float lift; out vec4 paint; flat out ivec2 ids;\n" \
            "layout(std140) uniform Placing { float w; layout(row_major) mat2 turn; };\n"                          \
            "void main() { paint = tint; ids = ivec2(gl_VertexID, gl_InstanceID);\n"                               \
            "    gl_Position = vec4(turn * pos + vec2(0.0, lift), 0.0, w); }"
#define FRAGMENT_SHADER ESSL320 "in vec4 paint; out vec4 color; void main() { color = paint; }"
#define DOUBLING_SHADER                                                         \
    ESSL320 "layout(points) in; layout(line_strip, max_vertices = 2) out;\n"    \
            "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex();\n" \
            "    gl_Position = gl_in[0].gl_Position + vec4(1.0, 0.0, 0.0, 0.0); EmitVertex(); }"

static const struct vertex {
    GLfloat pos[2];
    GLubyte tint[4];
} vertices[] = {{{0, 0}, {255, 0, 0, 255}},
                {{1, 0}, {0, 255, 0, 255}},
                {{0, 1}, {0, 0, 255, 255}},
                {{1, 1}, {51, 102, 153, 0}},
                {{-1, 0.5f}, {0, 0, 0, 0}}};

static GLuint plain, doubling, array;

static void point_at_vertices(const char *base)
{
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof *vertices, base);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *vertices, base + offsetof(struct vertex, tint));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static void setup(void)
{
    static const GLushort indices[] = {2, 1, 3, 0, 1, 2, 3, 0xffff, 4, 0, 1, 0, 1, 9};
    static const GLfloat lifts[] = {0, -1}, placing[] = {2, 0, 0, 0, 1, 0.5f, 0, 0, 0, 1, 0, 0};
    static const GLuint command[] = {3, 1, 3, 2, 0};
    plain = new_program(VERTEX_SHADER, FRAGMENT_SHADER);
    doubling = unlinked_program(VERTEX_SHADER, ESSL320 "out vec4 color; void main() { color = vec4(1.0); }");
    add_stage(doubling, GL_GEOMETRY_SHADER, DOUBLING_SHADER);
    link_and_use(doubling);
    point_at_vertices((const char *)vertices);
    array = new_vertex_array();
    new_buffer(GL_ARRAY_BUFFER, sizeof vertices, vertices);
    point_at_vertices(NULL);
    new_buffer(GL_ARRAY_BUFFER, sizeof lifts, lifts);
    glVertexAttribPointer(2, 1, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(2, 1);
    glEnableVertexAttribArray(2);
    new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    new_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof command, command);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, new_buffer(GL_UNIFORM_BUFFER, sizeof placing, placing));
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glVertexAttrib1f(2, 0.25f);
}

static void frame(int n)
{
    glClearColor(0, 0, (float)n / 8, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(plain);
    glBindVertexArray(array);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL);
    glDrawArraysInstanced(GL_TRIANGLES, 1, 3, 2);
    glDrawElements(GL_TRIANGLE_STRIP, 8, GL_UNSIGNED_SHORT, OFFSET(6));
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, NULL);
    glEnable(GL_RASTERIZER_DISCARD);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, OFFSET(22));
    glDisable(GL_RASTERIZER_DISCARD);
    glDrawArrays(GL_TRIANGLES, 0, -1);
    EXPECT(glGetError() == GL_INVALID_VALUE);
    glUseProgram(doubling);
    glDrawArrays(GL_POINTS, 2, 2);
    glUseProgram(plain);
    glBindVertexArray(0);
    glDrawArrays(GL_LINES, 3, 2);
}
