/* The attachments, draw buffers and read buffer of a bound framebuffer. */
#pragma once

#include "common/gl/state/targets.h"

struct gl_attachment {
    GLenum type; /* GL_TEXTURE, GL_RENDERBUFFER, GL_FRAMEBUFFER_DEFAULT, or GL_NONE if there is nothing */
    GLuint name;
    int level, face, layer;
    bool is_layered, is_srgb;
    GLenum component_type; /* 0 in ES 2.0, which does not tell */
};

/* `aspect` is GL_COLOR, GL_DEPTH or GL_STENCIL. */
GLenum attachment_point(GLenum aspect, int color);

/* To ask about the default framebuffer needs the feature attachment_queries. */
struct gl_attachment attachment_get(const struct gl_dispatch *gl, GLenum target, GLenum point);

/* Gives the arguments that glDrawBuffers would take, and returns their number. The context must have that command. */
int draw_buffers_get(const struct gl_dispatch *gl, GLenum buffers[MAX_COLOR_ATTACHMENTS]);

/* The same for glReadBuffer. */
GLenum read_buffer_get(const struct gl_dispatch *gl);
