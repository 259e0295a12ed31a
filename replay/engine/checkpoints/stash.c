#include "replay/engine/checkpoints/stash.h"

#include "replay/engine/session.h"

enum { MOST_BUFFERS = MAX_COLOR_ATTACHMENTS + 2, BYTES_PER_PIXEL = 4 };

/* The twin of a surface is a surface, and that of a framebuffer has renderbuffers at the same points. */
struct stash {
    struct replay_surface surface;
    GLuint framebuffer, renderbuffers[MOST_BUFFERS];
    GLenum points[MOST_BUFFERS];
    int buffer_count;
    struct extent extent;
};

/* Reading is from the one bound for it, and drawing to the other. */
static void blit_buffer(const struct gl_dispatch *gl, struct extent extent, GLenum point)
{
    GLenum drawn[MAX_COLOR_ATTACHMENTS] = {0};
    GLbitfield mask = point == GL_DEPTH_ATTACHMENT           ? GL_DEPTH_BUFFER_BIT
                      : point == GL_STENCIL_ATTACHMENT       ? GL_STENCIL_BUFFER_BIT
                      : point == GL_DEPTH_STENCIL_ATTACHMENT ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                                             : GL_COLOR_BUFFER_BIT;
    if (mask == GL_COLOR_BUFFER_BIT) {
        int slot = point == GL_BACK ? 0 : (int)(point - GL_COLOR_ATTACHMENT0);
        drawn[slot] = point;
        gl->DrawBuffers(slot + 1, drawn);
        gl->ReadBuffer(point);
    }
    gl->BlitFramebuffer(0, 0, extent.width, extent.height, 0, 0, extent.width, extent.height, mask, GL_NEAREST);
}

static bool pair_up(const struct stash *stash, struct replay *replay, GLuint own, bool restores)
{
    EGLSurface twin = stash->surface.handle, surface = replay->egl->GetCurrentSurface(EGL_DRAW);
    framebuffer_bindings_set(&replay->gl, restores ? (struct framebuffer_bindings){own, stash->framebuffer}
                                                   : (struct framebuffer_bindings){stash->framebuffer, own});
    return !twin || replay->egl->MakeCurrent(replay->platform->display, restores ? surface : twin,
                                             restores ? twin : surface, replay->current->handle);
}

static bool copy(const struct stash *stash, struct replay *replay, bool restores)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    GLenum drawn[MAX_COLOR_ATTACHMENTS];
    int drawn_count = bound.draw ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1;
    drawn_count = drawn_count < MAX_COLOR_ATTACHMENTS ? drawn_count : MAX_COLOR_ATTACHMENTS;
    for (int i = 0; i < drawn_count; i++)
        drawn[i] = gl_integer(gl, GL_DRAW_BUFFER0 + i);
    gl->BindFramebuffer(GL_FRAMEBUFFER, bound.draw);
    GLenum read = gl_integer(gl, GL_READ_BUFFER);
    bool scissors = gl->IsEnabled(GL_SCISSOR_TEST), discards = gl->IsEnabled(GL_RASTERIZER_DISCARD);
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_RASTERIZER_DISCARD);

    bool paired = pair_up(stash, replay, bound.draw, restores);
    for (int i = 0; paired && i < stash->buffer_count; i++)
        blit_buffer(gl, stash->extent, stash->points[i]);
    if (stash->surface.handle)
        paired &= context_bind_surfaces(replay, replay->current->draw, replay->current->read, &(struct error){0});

    gl->BindFramebuffer(GL_FRAMEBUFFER, bound.draw);
    gl->DrawBuffers(drawn_count, drawn);
    gl->ReadBuffer(read);
    framebuffer_bindings_set(gl, bound);
    gl_set_enabled(gl, GL_SCISSOR_TEST, scissors);
    gl_set_enabled(gl, GL_RASTERIZER_DISCARD, discards);
    return gl_succeeded(gl) && paired;
}

static bool twin_surface(struct stash *stash, struct replay *replay, const struct surface_facts *facts)
{
    stash->surface.facts = *facts;
    stash->points[stash->buffer_count++] = GL_BACK;
    stash->points[stash->buffer_count++] = GL_DEPTH_STENCIL_ATTACHMENT;
    return !facts->format.srgb && !facts->format.is_float &&
           surface_create(replay, &stash->surface, &(struct error){0});
}

static GLint attachment_value(const struct gl_dispatch *gl, GLenum point, GLenum pname)
{
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, point, pname, &value);
    return value;
}

/* Leaves the twin bound for reading. */
static bool twin_buffer(struct stash *stash, struct replay *replay, struct target target, GLenum aspect, int color)
{
    const struct gl_dispatch *gl = &replay->gl;
    GLenum point = aspect == GL_COLOR   ? (GLenum)(GL_COLOR_ATTACHMENT0 + color)
                   : aspect == GL_DEPTH ? GL_DEPTH_ATTACHMENT
                                        : GL_STENCIL_ATTACHMENT;
    GLint type = attachment_value(gl, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    struct gl_image image;
    if (type == GL_NONE || (aspect == GL_STENCIL && stash->buffer_count > 0 &&
                            stash->points[stash->buffer_count - 1] == GL_DEPTH_STENCIL_ATTACHMENT))
        return true;
    if (!target_image(replay, target, aspect, color, &image) || image.format.srgb ||
        (type == GL_TEXTURE && gl->FramebufferTexture &&
         attachment_value(gl, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED)) ||
        (aspect == GL_COLOR && !gl_format_is_integer(image.format.format) &&
         attachment_value(gl, point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) != GL_UNSIGNED_NORMALIZED))
        return false;
    if (aspect == GL_DEPTH && image.format.stencil_bits)
        point = GL_DEPTH_STENCIL_ATTACHMENT;
    GLuint *name = &stash->renderbuffers[stash->buffer_count];
    stash->points[stash->buffer_count++] = point;
    gl->GenRenderbuffers(1, name);
    gl->BindRenderbuffer(GL_RENDERBUFFER, *name);
    gl->RenderbufferStorage(GL_RENDERBUFFER, image.format.internal, stash->extent.width, stash->extent.height);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, stash->framebuffer);
    gl->FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, point, GL_RENDERBUFFER, *name);
    return true;
}

static bool twin_framebuffer(struct stash *stash, struct replay *replay, struct target target)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    GLuint renderbuffer = gl_integer(gl, GL_RENDERBUFFER_BINDING);
    bool made = true;
    gl->GenFramebuffers(1, &stash->framebuffer);
    for (int i = 0; made && i < MAX_COLOR_ATTACHMENTS && i < gl_integer(gl, GL_MAX_DRAW_BUFFERS); i++)
        made = gl_integer(gl, GL_DRAW_BUFFER0 + i) == GL_NONE || twin_buffer(stash, replay, target, GL_COLOR, i);
    made = made && twin_buffer(stash, replay, target, GL_DEPTH, 0) && twin_buffer(stash, replay, target, GL_STENCIL, 0);
    gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    framebuffer_bindings_set(gl, bound);
    return made;
}

struct stash *stash_create(struct replay *replay)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct target target;
    if (!target_find_bound(replay, &target, &(struct error){0}) || gl_integer(gl, GL_SAMPLE_BUFFERS) > 0)
        return NULL;
    struct stash *stash = NEW(struct stash);
    stash->extent = target_extent(replay, target);
    bool made = target.surface ? twin_surface(stash, replay, target.surface) : twin_framebuffer(stash, replay, target);
    if (gl_succeeded(gl) && made && copy(stash, replay, false))
        return stash;
    stash_destroy(stash, replay);
    return NULL;
}

void stash_destroy(struct stash *stash, struct replay *replay)
{
    if (stash->surface.handle)
        replay->egl->DestroySurface(replay->platform->display, stash->surface.handle);
    replay->gl.DeleteFramebuffers(1, &stash->framebuffer);
    replay->gl.DeleteRenderbuffers(stash->buffer_count, stash->renderbuffers);
    free(stash);
}

size_t stash_size(const struct stash *stash)
{
    return (size_t)stash->extent.width * stash->extent.height * stash->buffer_count * BYTES_PER_PIXEL;
}

bool stash_restore(const struct stash *stash, struct replay *replay)
{
    return copy(stash, replay, true);
}
