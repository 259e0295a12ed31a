#include "common/gl/image/scratch.h"

#include "common/gl/image/formats.h"
#include "common/gl/state/pixel_store.h"

void scratch_pixel_bind(struct state_undo *undo)
{
    GLuint renderbuffer = state_bind_new(undo, OBJECT_RENDERBUFFER, GL_RENDERBUFFER);
    undo->gl->RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA4, 1, 1);
    state_bind_new(undo, OBJECT_FRAMEBUFFER, GL_FRAMEBUFFER);
    undo->gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    STATE_CHANGE(undo, Viewport, 0, 0, 1, 1);
}

void scratch_target_bind(struct state_undo *undo, GLenum internal, int width, int height, const uint8_t *color)
{
    const struct gl_dispatch *gl = undo->gl;
    GLuint bound = bound_texture(gl, GL_TEXTURE_2D), texture = state_bind_new(undo, OBJECT_TEXTURE, GL_TEXTURE_2D);
    texture_fill(gl, GL_TEXTURE_2D, 0, internal, width, height, color);
    gl->BindTexture(GL_TEXTURE_2D, bound);
    state_bind_new(undo, OBJECT_FRAMEBUFFER, GL_FRAMEBUFFER);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

void texture_fill(const struct gl_dispatch *gl, GLenum target, int level, GLenum internal, int width, int height,
                  const uint8_t *color)
{
    struct gl_format format = gl_format_describe(internal, 0, 0);
    bool is_cube = target == GL_TEXTURE_CUBE_MAP;
    uint8_t *texels = color ? calloc((size_t)width * height, 4) : NULL;
    for (size_t i = 0; texels && i < (size_t)width * height; i++)
        memcpy(texels + i * 4, color, 4);
    struct pixel_store store = pixel_store_tighten(gl, PIXELS_UNPACK);
    for (GLenum face = 0; face < (is_cube ? CUBE_FACES : 1); face++)
        gl->TexImage2D(is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target, level, (GLint)internal, width, height,
                       0, format.format, format.type, texels);
    pixel_store_restore(gl, &store);
    free(texels);
}
