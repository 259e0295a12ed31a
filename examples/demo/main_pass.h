/* The lit objects and the sky, into a texture of encoded light. */
#pragma once

#include "scene.h"
#include "target.h"

struct main_pass {
    struct target target;
    GLuint lit_program, sky_program, clouds;
    GLint placement, tint, glow, metalness;
    bool loses_knot;
};

void main_pass_init(struct main_pass *pass, int width, int height);

/* Leaves the target bound. */
void main_pass_draw(const struct main_pass *pass, const struct scene *scene, GLuint shadow_map);
