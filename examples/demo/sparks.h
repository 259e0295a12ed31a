/* Glowing points, for the planted effects that move things on the CPU. */
#pragma once

#include "geometry.h"

#include <GLES3/gl3.h>

struct sparks {
    GLuint program, vertex_array, buffer;
};

void sparks_init(struct sparks *sparks, const char *name);
void sparks_draw(const struct sparks *sparks, const struct vec3 *positions, int count);
