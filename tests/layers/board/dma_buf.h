/* dma-buf import, for one plane of ABGR8888 in any file that can be mapped. The image is that of a hidden texture, into
 * which the file is copied at import and again at each swap, until the image is destroyed. */
#pragma once

#include "driver.h"

#include <sys/mman.h>
#include <sys/stat.h>

enum { FOURCC_ABGR8888 = 0x34324241, BYTES_PER_PIXEL = 4 };

struct dma_buf_layout {
    EGLAttrib width, height, format, fd, offset, pitch;
};

struct dma_buf {
    EGLImage image; /* EGL_NO_IMAGE: a free slot */
    EGLDisplay display;
    EGLContext hidden_context; /* keeps the texture bound */
    struct dma_buf_layout layout;
    char *memory;
    size_t size;
};

static struct dma_buf dma_bufs[32];

static const struct dma_buf_layout unset_layout = {.fd = -1, .offset = -1};

static inline void set_layout_attribute(struct dma_buf_layout *layout, EGLAttrib attribute, EGLAttrib value)
{
    if (attribute == EGL_WIDTH)
        layout->width = value;
    else if (attribute == EGL_HEIGHT)
        layout->height = value;
    else if (attribute == EGL_LINUX_DRM_FOURCC_EXT)
        layout->format = value;
    else if (attribute == EGL_DMA_BUF_PLANE0_FD_EXT)
        layout->fd = value;
    else if (attribute == EGL_DMA_BUF_PLANE0_OFFSET_EXT)
        layout->offset = value;
    else if (attribute == EGL_DMA_BUF_PLANE0_PITCH_EXT)
        layout->pitch = value;
}

/* Needs board_lock. */
static inline struct dma_buf *find_dma_buf_slot(EGLImage image)
{
    for (int i = 0; i < COUNT(dma_bufs); i++)
        if (dma_bufs[i].image == image)
            return &dma_bufs[i];
    return NULL;
}

/* Returns an EGL error code. */
static inline EGLint map_dma_buf(struct dma_buf *buffer)
{
    const struct dma_buf_layout *layout = &buffer->layout;
    struct stat file;

    if (layout->width <= 0 || layout->height <= 0 || layout->offset < 0 || fstat((int)layout->fd, &file) != 0)
        return EGL_BAD_PARAMETER;
    if (layout->format != FOURCC_ABGR8888)
        return EGL_BAD_MATCH;
    buffer->size = layout->offset + layout->pitch * layout->height;
    if (layout->pitch < layout->width * BYTES_PER_PIXEL || (size_t)file.st_size < buffer->size)
        return EGL_BAD_ACCESS;
    buffer->memory = mmap(NULL, buffer->size, PROT_READ, MAP_SHARED, (int)layout->fd, 0);
    return buffer->memory == MAP_FAILED ? EGL_BAD_ACCESS : EGL_SUCCESS;
}

static inline void upload_dma_buf(const struct dma_buf *buffer)
{
    const struct dma_buf_layout *layout = &buffer->layout;
    for (int row = 0; row < layout->height; row++) {
        const char *texels = buffer->memory + layout->offset + layout->pitch * row;
        REAL(glTexSubImage2D)(GL_TEXTURE_2D, 0, 0, row, (GLsizei)layout->width, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
}

static inline EGLImage create_hidden_image(const struct dma_buf *buffer)
{
    static const EGLAttrib preserved[] = {EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE};
    const GLsizei width = (GLsizei)buffer->layout.width, height = (GLsizei)buffer->layout.height;
    struct binding program = enter_hidden_context(buffer->display, EGL_NO_SURFACE, buffer->hidden_context);
    GLuint texture;

    REAL(glGenTextures)(1, &texture);
    REAL(glBindTexture)(GL_TEXTURE_2D, texture);
    REAL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    REAL(glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    upload_dma_buf(buffer);
    EGLImage image = REAL(eglCreateImage)(buffer->display, buffer->hidden_context, EGL_GL_TEXTURE_2D,
                                          (EGLClientBuffer)(uintptr_t)texture, preserved);
    leave_hidden_context(program);
    return image;
}

static inline void release_dma_buf(struct dma_buf *buffer)
{
    REAL(eglDestroyContext)(buffer->display, buffer->hidden_context);
    munmap(buffer->memory, buffer->size);
    buffer->image = EGL_NO_IMAGE;
}

/* Needs board_lock. Returns an EGL error code. */
static inline EGLint fill_dma_buf_slot(struct dma_buf *buffer, EGLDisplay display, struct dma_buf_layout layout)
{
    *buffer = (struct dma_buf){.display = display, .layout = layout};
    EGLint error = map_dma_buf(buffer);
    if (error != EGL_SUCCESS)
        return error;
    buffer->hidden_context = create_hidden_context(display, EGL_NO_CONFIG_KHR);
    if (buffer->hidden_context != EGL_NO_CONTEXT)
        buffer->image = create_hidden_image(buffer);
    if (buffer->image != EGL_NO_IMAGE)
        return EGL_SUCCESS;
    release_dma_buf(buffer);
    return EGL_BAD_ALLOC;
}

static inline EGLImage import_dma_buf(EGLDisplay display, struct dma_buf_layout layout)
{
    pthread_mutex_lock(&board_lock);
    struct dma_buf *buffer = find_dma_buf_slot(EGL_NO_IMAGE);
    EGLint error = buffer ? fill_dma_buf_slot(buffer, display, layout) : EGL_BAD_ALLOC;
    EGLImage image = buffer ? buffer->image : EGL_NO_IMAGE;
    pthread_mutex_unlock(&board_lock);
    if (error != EGL_SUCCESS)
        fail_with(error);
    return image;
}

static inline void refresh_dma_bufs(void)
{
    pthread_mutex_lock(&board_lock);
    for (int i = 0; i < COUNT(dma_bufs); i++) {
        if (dma_bufs[i].image == EGL_NO_IMAGE)
            continue;
        struct binding program = enter_hidden_context(dma_bufs[i].display, EGL_NO_SURFACE, dma_bufs[i].hidden_context);
        upload_dma_buf(&dma_bufs[i]);
        leave_hidden_context(program);
    }
    pthread_mutex_unlock(&board_lock);
}

/* Needs board_lock. */
static inline void forget_dma_bufs(EGLDisplay terminated)
{
    for (int i = 0; i < COUNT(dma_bufs); i++)
        if (dma_bufs[i].image != EGL_NO_IMAGE && dma_bufs[i].display == terminated)
            release_dma_buf(&dma_bufs[i]);
}

static inline EGLImage board_eglCreateImage(EGLDisplay display, EGLContext context, EGLenum target,
                                            EGLClientBuffer source, const EGLAttrib *attributes)
{
    struct dma_buf_layout layout = unset_layout;
    if (target != EGL_LINUX_DMA_BUF_EXT)
        return REAL(eglCreateImage)(display, context, target, source, attributes);
    for (; attributes && attributes[0] != EGL_NONE; attributes += 2)
        set_layout_attribute(&layout, attributes[0], attributes[1]);
    return import_dma_buf(display, layout);
}

static inline EGLImage board_eglCreateImageKHR(EGLDisplay display, EGLContext context, EGLenum target,
                                               EGLClientBuffer source, const EGLint *attributes)
{
    struct dma_buf_layout layout = unset_layout;
    if (target != EGL_LINUX_DMA_BUF_EXT)
        return REAL(eglCreateImageKHR)(display, context, target, source, attributes);
    for (; attributes && attributes[0] != EGL_NONE; attributes += 2)
        set_layout_attribute(&layout, attributes[0], attributes[1]);
    return import_dma_buf(display, layout);
}

static inline EGLBoolean board_eglDestroyImage(EGLDisplay display, EGLImage image)
{
    pthread_mutex_lock(&board_lock);
    struct dma_buf *buffer = image == EGL_NO_IMAGE ? NULL : find_dma_buf_slot(image);
    if (buffer)
        release_dma_buf(buffer);
    pthread_mutex_unlock(&board_lock);
    return REAL(eglDestroyImage)(display, image);
}
