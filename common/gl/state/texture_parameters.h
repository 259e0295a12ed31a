/* The parameters of textures and samplers, as a table. */
#pragma once

#include "common/gl/state/targets.h"

/* Of a texture, and of a sampler too unless `texture_only`. */
struct texture_parameter {
    GLenum pname;
    float initial;
    bool is_float, texture_only;
    struct gl_providers providers;
};

extern const struct texture_parameter texture_parameters[];
extern const size_t texture_parameter_count;

/* Whether textures of this target have the parameter. */
bool texture_parameter_applies(const struct texture_parameter *parameter, GLenum target);
