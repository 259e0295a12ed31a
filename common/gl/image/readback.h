/* Gets the contents of images and buffers out of GL, by whichever way the driver has.
 *
 * These need a current context, and leave its state as it was, but for its errors: those that are pending are
 * cleared, and those of ways that fail do reach a debug callback. */
#pragma once

#include "common/gl/image/image.h"
#include "common/gl/image/pixels.h"
#include "common/gl/side_context.h"

enum read_quality { READ_FAILED, READ_APPROXIMATE, READ_EXACT };

/* In place of a sample's number: what a resolve gives. */
enum { SAMPLE_RESOLVED = -1 };

/* Colour comes as GL_RGBA or GL_RGBA_INTEGER in a type that holds it, depth as GL_UNSIGNED_INT or GL_FLOAT,
 * and stencil as bytes. `side` must be shared. The caller finishes `out` unless the read failed. */
enum read_quality image_read(const struct gl_dispatch *gl, struct side_context *side, const struct gl_image *image,
                             GLenum aspect, int sample, struct pixels *out);

/* Reads one pixel as pixels_get gives it, if glReadPixels can. Where this fails, image_read may still succeed. */
bool image_read_pixel(const struct gl_dispatch *gl, const struct gl_image *image, GLenum aspect, int x, int y,
                      double rgba[4]);

/* Whether image_read_blocks can be expected to work. */
bool blocks_are_readable(const struct gl_dispatch *gl, const struct gl_format *format);

/* Copies a compressed image's blocks. */
bool image_read_blocks(const struct gl_dispatch *gl, const struct gl_image *image, void *out);

/* For a texture whose format has several patterns of bits for one value, which a view or a copy can tell apart:
 * reads its exact bits, in the format and type that upload them. Returns false for other formats, or if it cannot. */
bool image_read_bits(const struct gl_dispatch *gl, const struct gl_image *image, struct pixels *out);

/* Whether buffer_read can be expected to work. */
bool buffers_are_readable(const struct gl_dispatch *gl);

/* The buffer must not be mapped, except persistently. */
bool buffer_read(const struct gl_dispatch *gl, GLuint buffer, size_t offset, size_t size, void *out);

/* The same for the buffer that is bound to a target other than GL_COPY_WRITE_BUFFER. It may have been deleted. */
bool buffer_read_bound(const struct gl_dispatch *gl, GLenum target, size_t offset, size_t size, void *out);

struct buffer_info {
    size_t size;
    GLenum usage;
    bool immutable;
    GLbitfield storage_flags;
    void *mapping; /* NULL unless it is mapped */
    size_t map_offset, map_length;
    GLbitfield access;
};

/* About the buffer that is bound to `target`. */
struct buffer_info buffer_info_bound(const struct gl_dispatch *gl, GLenum target);
struct buffer_info buffer_info_named(const struct gl_dispatch *gl, GLuint buffer);

/* Clears GL's errors, and returns whether there were none. */
bool gl_succeeded(const struct gl_dispatch *gl);
