/* Textures and framebuffers of our own, for work that must leave the program's alone. Undoing deletes them. */
#pragma once

#include "common/gl/state/undo.h"

/* Binds a framebuffer of one pixel, which any driver can render to, and puts the viewport on it. */
void scratch_pixel_bind(struct state_undo *undo);

/* Binds a framebuffer whose one attachment is a texture, and leaves the texture units as they are. `internal` and
 * `color` are as for texture_fill. */
void scratch_target_bind(struct state_undo *undo, GLenum internal, int width, int height, const uint8_t *color);

/* Defines one level of the bound 2D texture or cube map. `color` is four bytes for GL_RGBA, or NULL for no contents. */
void texture_fill(const struct gl_dispatch *gl, GLenum target, int level, GLenum internal, int width, int height,
                  const uint8_t *color);
