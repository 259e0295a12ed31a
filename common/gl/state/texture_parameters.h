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

/* The type in which a call that sets a border colour leaves it: TYPE_INT, TYPE_UINT or TYPE_FLOAT. */
enum gl_type border_color_type(const struct gl_call *call);

/* The sampler object on the active unit, or 0. */
GLuint bound_sampler(const struct gl_dispatch *gl);

/* A parameter of the texture that is bound on the active unit. */
GLint texture_integer(const struct gl_dispatch *gl, GLenum target, GLenum pname);

/* The same as a draw uses it: that of the unit's sampler object, if it has one. */
GLint sampling_integer(const struct gl_dispatch *gl, GLenum target, GLenum pname);

static inline bool filter_uses_mipmaps(GLenum filter)
{
    return filter != GL_NEAREST && filter != GL_LINEAR;
}

/* The base and maximum level of the bound texture, or 0 and INT32_MAX where the context or the target has none. */
struct level_range {
    int base, last;
};
struct level_range texture_level_range(const struct gl_dispatch *gl, GLenum target);
