/* The part of read-back that draws: for images that no framebuffer can give to glReadPixels. */
#pragma once

#include "common/gl/image/readback.h"

/* As image_read, for a texture's image, or for a renderbuffer's stencil. */
enum read_quality image_sample(const struct gl_dispatch *gl, struct side_context *side, const struct gl_image *image,
                               GLenum aspect, int sample, struct pixels *out);

/* Reads from the bottom left of the read framebuffer. The caller finishes `out` if this succeeds. */
bool pixels_read(const struct gl_dispatch *gl, int width, int height, GLenum format, GLenum type, struct pixels *out);

/* A texture that is bound, and set to give one level's texels as they are. */
struct isolated_level {
    GLenum target;
    GLuint previous_texture;
    int count;
    struct {
        GLenum pname;
        GLint value;
    } saved[16];
};

struct isolated_level level_isolate(const struct gl_dispatch *gl, const struct gl_image *image, GLenum aspect);
void level_release(const struct gl_dispatch *gl, const struct isolated_level *isolated);
