#include "sparks.h"

#include "debug.h"
#include "view.h"

#include <stddef.h>

static const char vertex_source[] = GLSL_VIEW "layout(location = 0) in vec3 position;\n"
                                              "void main() {\n"
                                              "    gl_Position = world_to_clip * vec4(position, 1.0);\n"
                                              "    gl_PointSize = 1.5;\n"
                                              "}\n";

static const char fragment_source[] = GLSL_VIEW "out vec4 color;\n"
                                                "void main() {\n"
                                                "    color = vec4(encode(vec3(1.6, 2.0, 0.3)), 1.0);\n"
                                                "}\n";

void sparks_init(struct sparks *sparks, const char *name)
{
    sparks->program = program_create(name, vertex_source, fragment_source);
    glGenVertexArrays(1, &sparks->vertex_array);
    glBindVertexArray(sparks->vertex_array);
    glGenBuffers(1, &sparks->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, sparks->buffer);
    debug_label(GL_BUFFER_KHR, sparks->buffer, name);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

void sparks_draw(const struct sparks *sparks, const struct vec3 *positions, int count)
{
    glUseProgram(sparks->program);
    glBindVertexArray(sparks->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, sparks->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof *positions * count, positions, GL_STREAM_DRAW);
    glDrawArrays(GL_POINTS, 0, count);
}
