/* The sizes and formats of a texture's or renderbuffer's images, followed from the calls that define them:
 * before ES 3.1, GL does not give them back. Zeroed memory is an object without images. */
#pragma once

#include "common/base/array.h"
#include "common/gl/image/formats.h"
#include "common/gl/state/targets.h"
#include "common/gl/state/texture_parameters.h"

struct level {
    int face, level;
    int width, height, depth; /* `depth` counts layers too */
    struct gl_format format;
    bool compressed;
};

struct shape {
    GLenum target; /* a texture's, or GL_RENDERBUFFER; 0 while unknown */
    int immutable_levels, samples;
    bool fixed_samples;
    bool implicit_resolve; /* EXT_multisampled_render_to_texture */
    ARRAY(struct level) levels;
};

void shape_finish(struct shape *shape);
struct level *shape_level(const struct shape *shape, int face, int level);

/* INT32_MAX if it has no image. */
int shape_lowest_level(const struct shape *shape);

/* Looks on every face, from the level of `wanted` to level `last`, for an image that is missing or that does not fit a
 * mipmap chain. If there is one, it returns true, and `wanted` is what should be there. */
bool shape_find_gap(const struct shape *shape, struct level *wanted, int last);

/* What a shader samples of the bound texture, which has this shape: its levels, and the aspect of an image. */
struct level_range shape_sampled_levels(const struct shape *shape, const struct gl_dispatch *gl);
GLenum shape_sampled_aspect(const struct shape *shape, const struct gl_dispatch *gl, const struct gl_format *format);

/* Replaces all images with one. */
void shape_set_single(struct shape *shape, int width, int height, struct gl_format format);

/* Whether shape_apply has something to do for this command. */
bool shape_is_changed_by(enum gl_command_id canonical);

/* Follows a call that succeeded on the object, which is still bound. */
void shape_apply(struct shape *shape, const struct gl_dispatch *gl, const struct gl_call *call);

/* Follows glTextureViewOES. */
void shape_apply_view(struct shape *view, const struct shape *original, const struct gl_call *call);
