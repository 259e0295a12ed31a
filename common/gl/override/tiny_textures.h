/* The 2x2 textures of the tex2x2 override. A context has one for each type of sampler, made when first needed. */
#pragma once

#include "common/gl/egl_dispatch.h"
#include "common/gl/program/variables.h"
#include "common/gl/state/targets.h"

/* Zeroed memory holds none. */
struct tiny_textures {
    GLuint names[TEXTURE_TARGET_COUNT][SAMPLED_KIND_COUNT];
    bool tried[TEXTURE_TARGET_COUNT][SAMPLED_KIND_COUNT];
};

/* Returns 0 if the driver cannot make it. Leaves GL's state as it was. */
GLuint tiny_texture_get(struct tiny_textures *tiny, const struct gl_dispatch *gl, const struct egl_dispatch *egl,
                        const struct variable_type *sampler);

/* If the name is one of ours, deletes that texture, so that the name is free for a program that chose it. */
void tiny_textures_yield(struct tiny_textures *tiny, const struct gl_dispatch *gl, GLuint name);
