#include "interposer/egl/images.h"

#include "interposer/capture/capture.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/track/objects.h"

static struct map images;

struct egl_image *image_obtain(EGLDisplay display, EGLImage handle)
{
    struct egl_image *image = map_get(&images, (uintptr_t)handle);
    if (!image) {
        image = NEW(struct egl_image);
        *image = (struct egl_image){
            .references = 1, .display = display, .is_foreign = true, .format = gl_format_describe(GL_RGBA, 0, 0)};
        map_put(&images, (uintptr_t)handle, image);
    }
    return image;
}

void image_release(struct egl_image *image)
{
    if (image && --image->references == 0)
        free(image);
}

static void forget(uint64_t handle)
{
    struct egl_image *image = map_remove(&images, handle);
    if (image)
        capture_forget_image(image);
    image_release(image);
}

void images_forget(EGLDisplay display, EGLImage handle)
{
    AUTO_FREE ARRAY(uint64_t) handles = {0}; /* the map must not change while we go through it */
    if (handle)
        *array_add(&handles) = (uintptr_t)handle;
    else
        map_for_each(entry, &images)
            if (((struct egl_image *)entry->value)->display == display)
                *array_add(&handles) = entry->key;
    array_for_each(each, &handles)
        forget(*each);
}

static void note_attribute(struct egl_image *image, EGLAttrib name, EGLAttrib value)
{
    if (name == EGL_WIDTH)
        image->width = value;
    else if (name == EGL_HEIGHT)
        image->height = value;
    else if (name == EGL_GL_TEXTURE_LEVEL)
        image->level = value;
    else if (name == EGL_GL_TEXTURE_ZOFFSET)
        image->layer = value;
}

static void ask_wayland_size(struct egl_image *image, EGLClientBuffer buffer)
{
    static void *slot;
    PFNEGLQUERYWAYLANDBUFFERWLPROC query = driver_window_function(&slot, "eglQueryWaylandBufferWL");
    if (query) {
        query(image->display, buffer, EGL_WIDTH, &image->width);
        query(image->display, buffer, EGL_HEIGHT, &image->height);
    }
}

static void note_source(struct egl_image *image, EGLContext handle, EGLenum target, EGLClientBuffer buffer)
{
    bool is_face = target >= EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    bool is_texture = is_face || target == EGL_GL_TEXTURE_2D || target == EGL_GL_TEXTURE_3D;
    if (target == EGL_WAYLAND_BUFFER_WL)
        ask_wayland_size(image, buffer);
    struct context *context = context_find(image->display, handle);
    if (!context || (!is_texture && target != EGL_GL_RENDERBUFFER))
        return;
    struct texture *source =
        (struct texture *)object_find(context, is_texture ? OBJECT_TEXTURE : OBJECT_RENDERBUFFER, (uintptr_t)buffer);
    int face = is_face ? (int)(target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
    const struct level *level = source ? shape_level(&source->shape, face, image->level) : NULL;
    if (!level)
        return;
    image->is_foreign = false;
    image->source = source;
    image->source_group = context->group->id;
    image->source_target = target;
    image->width = level->width;
    image->height = level->height;
    image->format = level->format;
    image->references++;
    *array_add(&source->exports) = image;
}

#define CREATION_HOOK(name, attribute_type)                                                                  \
    EGL_HOOK(EGLImage, name, EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer, \
             const attribute_type *attributes)                                                               \
    {                                                                                                        \
        EGLImage handle = CALL_REAL(name, display, context, target, buffer, attributes);                     \
        if (!handle || !egl_call_is_outermost())                                                             \
            return handle;                                                                                   \
        egl_work_begin();                                                                                    \
        shim_lock();                                                                                         \
        struct egl_image *image = image_obtain(display, handle);                                             \
        for (; attributes && attributes[0] != EGL_NONE; attributes += 2)                                     \
            note_attribute(image, attributes[0], attributes[1]);                                             \
        note_source(image, context, target, buffer);                                                         \
        shim_unlock();                                                                                       \
        egl_work_end();                                                                                      \
        return handle;                                                                                       \
    }
CREATION_HOOK(eglCreateImage, EGLAttrib)
CREATION_HOOK(eglCreateImageKHR, EGLint)

#define DESTRUCTION_HOOK(name)                                      \
    EGL_HOOK(EGLBoolean, name, EGLDisplay display, EGLImage handle) \
    {                                                               \
        if (handle && egl_call_is_outermost()) {                    \
            shim_lock();                                            \
            images_forget(display, handle);                         \
            shim_unlock();                                          \
        }                                                           \
        return CALL_REAL(name, display, handle);                    \
    }
DESTRUCTION_HOOK(eglDestroyImage)
DESTRUCTION_HOOK(eglDestroyImageKHR)
