/* Where each EGLImage came from. All of it needs the shim's lock. */
#pragma once

#include "common/gl/image/formats.h"
#include "interposer/context.h"

struct egl_image {
    int references;
    EGLDisplay display;
    bool is_foreign;        /* its contents come from outside GL, and can change at any time */
    struct texture *source; /* the texture or renderbuffer that it was made from, until that goes or is redefined */
    uint32_t source_group;
    EGLenum source_target;
    int level, layer;
    int width, height; /* 0 while unknown */
    struct gl_format format;

    /* See capture/images.c. */
    uint32_t capture_serial, capture_id;
    uint64_t captured_hash;
};

/* Starts to follow the image, as a foreign one, if it is new. */
struct egl_image *image_obtain(EGLDisplay display, EGLImage handle);

/* Accepts NULL. */
void image_release(struct egl_image *image);

/* All of the display's images if `handle` is NULL. */
void images_forget(EGLDisplay display, EGLImage handle);
