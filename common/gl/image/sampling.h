/* The part of read-back that draws: for images that no framebuffer can give to glReadPixels. */
#pragma once

#include "common/gl/image/readback.h"
#include "common/gl/state/undo.h"

/* As image_read, for a texture's image, or for a renderbuffer's stencil. */
enum read_quality image_sample(const struct gl_dispatch *gl, struct side_context *side, const struct gl_image *image,
                               GLenum aspect, int sample, struct pixels *out);

/* Reads from the bottom left of the read framebuffer. The caller finishes `out` if this succeeds. */
bool pixels_read(const struct gl_dispatch *gl, int width, int height, GLenum format, GLenum type, struct pixels *out);

/* Binds the image's texture, and sets its parameters so that it gives that one level's texels as they are. */
void level_isolate(struct state_undo *undo, const struct gl_image *image, GLenum aspect);
