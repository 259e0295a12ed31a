/* The glPixelStorei state and pixel buffer that lay out an upload or a read. */
#pragma once

#include "khronos/dispatch.h"

enum pixel_direction { PIXELS_UNPACK, PIXELS_PACK };

enum {
    STORE_ALIGNMENT,
    STORE_ROW_LENGTH,
    STORE_SKIP_ROWS,
    STORE_SKIP_PIXELS,
    STORE_IMAGE_HEIGHT,
    STORE_SKIP_IMAGES,
    STORE_REVERSE_ROWS,
    STORE_COUNT,
};

struct pixel_store {
    enum pixel_direction direction;
    GLint values[STORE_COUNT];
    GLuint buffer;
};

/* The parameter's name, or 0 if this context lacks it. */
GLenum pixel_store_pname(const struct gl_dispatch *gl, enum pixel_direction direction, int which);

/* The bound pack or unpack buffer. */
GLuint pixel_store_buffer(const struct gl_dispatch *gl, enum pixel_direction direction);

struct pixel_store pixel_store_get(const struct gl_dispatch *gl, enum pixel_direction direction);

/* Switches to client memory without padding, and returns what pixel_store_restore needs. */
struct pixel_store pixel_store_tighten(const struct gl_dispatch *gl, enum pixel_direction direction);
void pixel_store_restore(const struct gl_dispatch *gl, const struct pixel_store *saved);

/* Where the pixels of one call lie, in bytes from its pointer. */
struct pixel_layout {
    size_t start, row_size, row_stride, image_stride;
    size_t rows, images;
    bool reversed;
};

/* The size of the call's pixels without padding, or SIZE_MAX if its arguments give none. */
size_t pixel_call_size(const struct gl_call *call);

/* The call's size must be known. */
struct pixel_layout pixel_layout_of(const struct pixel_store *store, const struct gl_call *call);
bool pixel_layout_is_tight(const struct pixel_layout *layout);

/* Copies the pixels without their padding, and touches no byte between them. */
void pixel_layout_gather(const struct pixel_layout *layout, const void *pixels, void *out);
