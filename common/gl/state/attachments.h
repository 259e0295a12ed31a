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

/* Numbers the places of a framebuffer: the colour attachments, then depth and stencil. */
enum { DEPTH_SLOT = MAX_COLOR_ATTACHMENTS, STENCIL_SLOT, ATTACHMENT_SLOTS };
struct attachment_slot {
    GLenum aspect, point;
    int color; /* 0 for depth and stencil */
};
struct attachment_slot attachment_slot(int slot);

static inline int draw_buffer_count(const struct gl_dispatch *gl)
{
    return gl->DrawBuffers ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1;
}

/* To ask about the default framebuffer needs the feature attachment_queries. */
struct gl_attachment attachment_get(const struct gl_dispatch *gl, GLenum target, GLenum point);

/* Gives the arguments that glDrawBuffers would take, and returns their number. The context must have that command. */
int draw_buffers_get(const struct gl_dispatch *gl, GLenum buffers[MAX_COLOR_ATTACHMENTS]);

/* The same for glReadBuffer. */
GLenum read_buffer_get(const struct gl_dispatch *gl);
