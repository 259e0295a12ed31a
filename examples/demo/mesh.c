#include "mesh.h"

#include "debug.h"
#include "fail.h"

#include <stdlib.h>

void mesh_builder_add(struct mesh_builder *builder, surface_function *surface, const void *parameters, int columns,
                      int rows)
{
    const int first = builder->vertex_count, stride = columns + 1;
    const int cell_corners[6] = {0, 1, stride, stride, 1, stride + 1};

    builder->vertices = reallocate(builder->vertices, sizeof(struct vertex) * (first + stride * (rows + 1)));
    builder->indices = reallocate(builder->indices, sizeof(GLuint) * (builder->index_count + columns * rows * 6));
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++)
            builder->vertices[builder->vertex_count++] =
                surface((float)column / columns, (float)row / rows, parameters);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            for (int i = 0; i < 6; i++)
                builder->indices[builder->index_count++] = first + row * stride + column + cell_corners[i];
}

static void upload_buffer(GLenum target, const char *name, const void *data, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    debug_label(GL_BUFFER_KHR, buffer, name);
}

static void enable_attribute(GLuint location, GLint size, size_t offset)
{
    glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, sizeof(struct vertex), (const void *)offset);
    glEnableVertexAttribArray(location);
}

struct mesh mesh_builder_finish(struct mesh_builder *builder, const char *name)
{
    struct mesh mesh = {.index_count = builder->index_count};

    glGenVertexArrays(1, &mesh.vertex_array);
    glBindVertexArray(mesh.vertex_array);
    debug_label(GL_VERTEX_ARRAY_KHR, mesh.vertex_array, name);
    upload_buffer(GL_ARRAY_BUFFER, name, builder->vertices, sizeof(struct vertex) * builder->vertex_count);
    upload_buffer(GL_ELEMENT_ARRAY_BUFFER, name, builder->indices, sizeof(GLuint) * builder->index_count);
    enable_attribute(0, 3, offsetof(struct vertex, position));
    enable_attribute(1, 3, offsetof(struct vertex, normal));
    enable_attribute(2, 2, offsetof(struct vertex, u));
    free(builder->vertices);
    free(builder->indices);
    *builder = (struct mesh_builder){0};
    return mesh;
}

void mesh_draw(const struct mesh *mesh)
{
    glBindVertexArray(mesh->vertex_array);
    glDrawElements(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL);
}
