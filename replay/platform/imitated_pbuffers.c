/* The EGL side of imitated pbuffers. */
#include "replay/platform/imitated_pbuffers.h"

#include "common/base/array.h"
#include "common/base/map.h"
#include "common/base/message.h"
#include "common/gl/image/surface_format.h"
#include "common/gl/state/targets.h"

/* A pbuffer's renderbuffers in one context. The contexts share the colours through an EGLImage, even within a share
 * group, since Mesa ignores GL_FRAMEBUFFER_SRGB for a renderbuffer that another context has just drawn to. Drivers make
 * no images of depth or stencil, so each group has its own. */
struct storage {
    uint32_t context, group;
    GLuint color, depth_stencil;
};

struct pbuffer {
    struct surface_format format;
    EGLint width, height;
    EGLImage colors;
    ARRAY(struct storage) storages;
};

struct followed_context {
    uint32_t number, group;
    GLuint draw_framebuffer, read_framebuffer;
    bool has_had_surface;
};

struct imitation imitation;
static const struct egl_dispatch *driver;
static struct map contexts; /* by handle */
static struct pbuffer *current_draw, *current_read;
static ARRAY(struct storage) abandoned; /* to be deleted when their group is next current */

static EGLBoolean get_config_attribute(EGLDisplay display, EGLConfig config, EGLint attribute, EGLint *value)
{
    EGLint samples = 0;
    if (!driver->GetConfigAttrib(display, config, attribute, value))
        return EGL_FALSE;
    if (attribute == EGL_SURFACE_TYPE && driver->GetConfigAttrib(display, config, EGL_SAMPLES, &samples) && !samples)
        *value |= EGL_PBUFFER_BIT;
    return EGL_TRUE;
}

static EGLSurface create_pbuffer(EGLDisplay display, EGLConfig config, const EGLint *attributes)
{
    struct pbuffer *pbuffer = NEW(struct pbuffer);
    pbuffer->format = surface_format_of(driver, display, config);
    for (; attributes[0] != EGL_NONE; attributes += 2) {
        if (attributes[0] == EGL_WIDTH)
            pbuffer->width = attributes[1];
        else if (attributes[0] == EGL_HEIGHT)
            pbuffer->height = attributes[1];
        else if (attributes[0] == EGL_GL_COLORSPACE)
            pbuffer->format.srgb = attributes[1] == EGL_GL_COLORSPACE_SRGB;
    }
    return pbuffer;
}

static EGLBoolean destroy_surface(EGLDisplay display, EGLSurface surface)
{
    struct pbuffer *pbuffer = surface;
    array_for_each(storage, &pbuffer->storages)
        *array_add(&abandoned) = *storage;
    if (pbuffer->colors)
        driver->DestroyImageKHR(display, pbuffer->colors);
    current_draw = current_draw == pbuffer ? NULL : current_draw;
    current_read = current_read == pbuffer ? NULL : current_read;
    array_finish(&pbuffer->storages);
    free(pbuffer);
    return EGL_TRUE;
}

static void delete_abandoned(uint32_t group)
{
    for (size_t i = abandoned.count; i-- > 0;) {
        struct storage *storage = &abandoned.items[i];
        if (storage->group != group)
            continue;
        imitation.gl.DeleteRenderbuffers(2, (const GLuint[]){storage->color, storage->depth_stencil});
        array_remove(&abandoned, storage);
    }
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext share, const EGLint *attributes)
{
    static uint32_t count;
    EGLContext handle = driver->CreateContext(display, config, share, attributes);
    if (!handle)
        return NULL;
    const struct followed_context *sharer = share ? map_get(&contexts, (uintptr_t)share) : NULL;
    struct followed_context *context = NEW(struct followed_context);
    context->number = ++count;
    context->group = sharer ? sharer->group : count;
    map_put(&contexts, (uintptr_t)handle, context);
    return handle;
}

static EGLBoolean destroy_context(EGLDisplay display, EGLContext handle)
{
    free(map_remove(&contexts, (uintptr_t)handle));
    return driver->DestroyContext(display, handle);
}

static GLuint bind_new_renderbuffer(const struct gl_dispatch *gl)
{
    GLuint name = 0;
    gl->GenRenderbuffers(1, &name);
    gl->BindRenderbuffer(GL_RENDERBUFFER, name);
    return name;
}

static void create_colors(EGLDisplay display, struct pbuffer *pbuffer, GLuint renderbuffer)
{
    const struct gl_dispatch *gl = &imitation.gl;
    const struct surface_format *format = &pbuffer->format;
    if (pbuffer->colors) {
        gl->EGLImageTargetRenderbufferStorageOES(GL_RENDERBUFFER, pbuffer->colors);
        return;
    }
    gl->RenderbufferStorage(GL_RENDERBUFFER,
                            gl_format_for_color(format->red, format->alpha, format->is_float, format->srgb).internal,
                            pbuffer->width, pbuffer->height);
    if (pbuffer->storages.count)
        message("this driver has neither pbuffers nor EGLImages, so contexts that share no objects do not see what the "
                "others drew on a surface; replay on another");
    else if (gl->EGLImageTargetRenderbufferStorageOES &&
             extension_listed(driver->QueryString(display, EGL_EXTENSIONS), "EGL_KHR_gl_renderbuffer_image"))
        pbuffer->colors = driver->CreateImageKHR(display, driver->GetCurrentContext(), EGL_GL_RENDERBUFFER_KHR,
                                                 (EGLClientBuffer)(uintptr_t)renderbuffer, NULL);
}

static struct storage storage_in(EGLDisplay display, struct pbuffer *pbuffer, const struct followed_context *context)
{
    const struct gl_dispatch *gl = &imitation.gl;
    const struct surface_format *format = &pbuffer->format;
    struct storage storage = {0};
    array_for_each(other, &pbuffer->storages) {
        if (other->context == context->number)
            return *other;
        if (other->group == context->group)
            storage = *other;
    }
    storage.context = context->number;
    storage.group = context->group;
    GLuint previous = gl_integer(gl, GL_RENDERBUFFER_BINDING);
    if (!storage.color || pbuffer->colors) {
        storage.color = bind_new_renderbuffer(gl);
        create_colors(display, pbuffer, storage.color);
    }
    if (!storage.depth_stencil && (format->depth || format->stencil)) {
        storage.depth_stencil = bind_new_renderbuffer(gl);
        gl->RenderbufferStorage(GL_RENDERBUFFER,
                                gl_format_for_depth_stencil(format->depth, format->stencil, false).internal,
                                pbuffer->width, pbuffer->height);
    }
    gl->BindRenderbuffer(GL_RENDERBUFFER, previous);
    return *array_add(&pbuffer->storages) = storage;
}

/* Returns the framebuffer, which is made if it is 0, and is left bound. Returns 0 if the driver cannot draw to it. */
static GLuint attach(EGLDisplay display, GLuint *framebuffer, struct pbuffer *pbuffer,
                     const struct followed_context *context)
{
    const struct gl_dispatch *gl = &imitation.gl;
    struct storage storage = storage_in(display, pbuffer, context);
    if (!*framebuffer)
        gl->GenFramebuffers(1, framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    /* Drivers keep a surface upside down, which decides how the edges of triangles round. */
    if (gl->has.MESA_framebuffer_flip_y && gl->FramebufferParameteri)
        gl->FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage.color);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                pbuffer->format.depth ? storage.depth_stencil : 0);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                pbuffer->format.stencil ? storage.depth_stencil : 0);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ? *framebuffer : 0;
}

static EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle)
{
    const struct gl_dispatch *gl = &imitation.gl;
    if (!driver->MakeCurrent(display, NULL, NULL, handle))
        return EGL_FALSE;
    current_draw = draw;
    current_read = read;
    imitation.draw = imitation.read = 0;
    struct followed_context *context = handle ? map_get(&contexts, (uintptr_t)handle) : NULL;
    if (!context || (!gl->GetString && !gl_dispatch_load(&imitation.gl, library_gl_function)))
        return !handle;
    delete_abandoned(context->group);
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    bool draws_to_surface = !bound.draw || bound.draw == context->draw_framebuffer;
    bool reads_surface =
        !bound.read || bound.read == context->read_framebuffer || bound.read == context->draw_framebuffer;
    if (draw && read) {
        imitation.draw = attach(display, &context->draw_framebuffer, draw, context);
        imitation.read = read_framebuffer_target(gl) == GL_FRAMEBUFFER
                             ? imitation.draw
                             : attach(display, &context->read_framebuffer, read, context);
    }
    framebuffer_bindings_set(gl, (struct framebuffer_bindings){.draw = draws_to_surface ? imitation.draw : bound.draw,
                                                               .read = reads_surface ? imitation.read : bound.read});
    if (current_draw && !context->has_had_surface) {
        context->has_had_surface = true;
        gl->Viewport(0, 0, current_draw->width, current_draw->height);
        gl->Scissor(0, 0, current_draw->width, current_draw->height);
    }
    return !draw || (imitation.draw && imitation.read);
}

static EGLSurface get_current_surface(EGLint which)
{
    return which == EGL_DRAW ? current_draw : current_read;
}

static EGLBoolean swap_buffers(EGLDisplay display, EGLSurface surface)
{
    (void)display, (void)surface;
    imitation.gl.Flush();
    return EGL_TRUE;
}

void imitate_pbuffers(struct egl_dispatch *egl)
{
    driver = library_egl();
    egl->GetConfigAttrib = get_config_attribute;
    egl->CreatePbufferSurface = create_pbuffer;
    egl->DestroySurface = destroy_surface;
    egl->CreateContext = create_context;
    egl->DestroyContext = destroy_context;
    egl->MakeCurrent = make_current;
    egl->GetCurrentSurface = get_current_surface;
    egl->SwapBuffers = swap_buffers;
}
