/* Indexed triangle meshes, built from parametric surfaces. */
#pragma once

#include "geometry.h"

#include <GLES3/gl3.h>

#define GLSL_MESH_INPUTS                       \
    "layout(location = 0) in vec3 position;\n" \
    "layout(location = 1) in vec3 normal;\n"   \
    "layout(location = 2) in vec2 texture_coordinate;\n"

struct vertex {
    struct vec3 position, normal;
    float u, v;
};

struct mesh {
    GLuint vertex_array;
    GLsizei index_count;
};

/* Start with {0}. */
struct mesh_builder {
    struct vertex *vertices;
    GLuint *indices;
    int vertex_count, index_count;
};

/* The vertex at s and t, each from 0 to 1. Seen from the front, s runs right and t runs up. */
typedef struct vertex surface_function(float s, float t, const void *parameters);

void mesh_builder_add(struct mesh_builder *builder, surface_function *surface, const void *parameters, int columns,
                      int rows);

/* Uploads the mesh and frees the builder's memory. */
struct mesh mesh_builder_finish(struct mesh_builder *builder, const char *name);

void mesh_draw(const struct mesh *mesh);
