/* One two-dimensional image that GL holds. */
#pragma once

#include "common/gl/image/shape.h"

struct gl_image {
    GLenum target; /* a texture's target, GL_RENDERBUFFER, or GL_FRAMEBUFFER for what a framebuffer has attached */
    GLuint name;
    GLenum attachment; /* for GL_FRAMEBUFFER: the colour attachment, or GL_BACK */
    int level, layer;  /* a cube's face is its layer */
    int width, height, samples;
    int depth; /* of a 3D texture's level */
    struct gl_format format;
    bool lacks_faces, lacks_levels; /* of the texture; a shader would then sample black */
};

/* An aspect is GL_COLOR, GL_DEPTH or GL_STENCIL. */
enum { ASPECT_COUNT = 3 };

static inline bool gl_format_has_aspect(const struct gl_format *format, GLenum aspect)
{
    return aspect == GL_DEPTH     ? format->depth_bits
           : aspect == GL_STENCIL ? format->stencil_bits
                                  : !format->depth_bits && !format->stencil_bits;
}

static inline GLbitfield aspect_bit(GLenum aspect)
{
    return aspect == GL_DEPTH     ? GL_DEPTH_BUFFER_BIT
           : aspect == GL_STENCIL ? GL_STENCIL_BUFFER_BIT
                                  : GL_COLOR_BUFFER_BIT;
}

/* `layer` counts within the level, so it is 0 for a cube's face. */
struct gl_image gl_image_of(const struct shape *shape, GLuint name, const struct level *level, int layer);

/* Whether the command attaches a texture or renderbuffer to a framebuffer. */
bool command_attaches(enum gl_command_id canonical);

/* The image that such a call attached, named by way of the framebuffer; `level` and `layer` say which of the
 * texture's it is. Returns false if the texture has no such image. */
bool gl_image_attached(const struct shape *shape, const struct gl_call *call, GLuint framebuffer, GLenum point,
                       struct gl_image *image);

/* Attaches a texture's or renderbuffer's image to the framebuffer bound to `target`, which is otherwise empty,
 * and returns whether that made it complete. */
bool gl_image_attach(const struct gl_dispatch *gl, GLenum target, const struct gl_image *image);
