#include "replay/engine/checkpoints/target_copy.h"

#include "common/gl/state/attachments.h"
#include "common/gl/state/undo.h"
#include "replay/engine/session.h"

enum { MOST_BUFFERS = MAX_COLOR_ATTACHMENTS + 2, BYTES_PER_PIXEL = 4 };

/* The copy of a surface is a surface, and that of a framebuffer has renderbuffers at the same attachment points. */
struct target_copy {
    struct replay_surface surface;
    GLuint framebuffer, renderbuffers[MOST_BUFFERS];
    GLenum points[MOST_BUFFERS];
    int buffer_count;
    struct extent extent;
};

/* Copies one buffer from the read framebuffer to the draw framebuffer. */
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

static bool bind_for_blit(const struct target_copy *copy, struct replay *replay, GLuint own, bool restores)
{
    EGLSurface kept = copy->surface.handle, surface = replay->egl->GetCurrentSurface(EGL_DRAW);
    framebuffer_bindings_set(&replay->gl, restores ? (struct framebuffer_bindings){own, copy->framebuffer}
                                                   : (struct framebuffer_bindings){copy->framebuffer, own});
    return !kept || replay->egl->MakeCurrent(replay->platform->display, restores ? surface : kept,
                                             restores ? kept : surface, replay->current->handle);
}

static bool transfer(const struct target_copy *copy, struct replay *replay, bool restores)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct state_undo undo = {.gl = gl};
    GLuint own = framebuffer_bindings_get(gl).draw;
    STATE_CHANGE(&undo, BindFramebuffer, GL_FRAMEBUFFER, own);
    STATE_CHANGE(&undo, Disable, GL_SCISSOR_TEST);
    STATE_CHANGE(&undo, Disable, GL_RASTERIZER_DISCARD);
    state_save_before(&undo, &(struct gl_call){.id = CMD_glDrawBuffers});
    state_save_before(&undo, &(struct gl_call){.id = CMD_glReadBuffer});
    state_save_before(&undo, &(struct gl_call){.id = CMD_glBindFramebuffer});

    bool is_bound = bind_for_blit(copy, replay, own, restores);
    for (int i = 0; is_bound && i < copy->buffer_count; i++)
        blit_buffer(gl, copy->extent, copy->points[i]);
    if (copy->surface.handle)
        is_bound &= context_bind_surfaces(replay, replay->current->draw, replay->current->read, &(struct error){0});
    state_undo(&undo);
    return gl_succeeded(gl) && is_bound;
}

static bool create_surface(struct target_copy *copy, struct replay *replay, const struct surface_facts *facts)
{
    copy->surface.facts = *facts;
    copy->points[copy->buffer_count++] = GL_BACK;
    copy->points[copy->buffer_count++] = GL_DEPTH_STENCIL_ATTACHMENT;
    return !facts->format.srgb && !facts->format.is_float && surface_create(replay, &copy->surface, &(struct error){0});
}

/* The copy's framebuffer is bound for reading. */
static bool create_buffer(struct target_copy *copy, struct replay *replay, struct target target, GLenum aspect,
                          int color)
{
    const struct gl_dispatch *gl = &replay->gl;
    GLenum point = attachment_point(aspect, color);
    struct gl_attachment attached = attachment_get(gl, GL_DRAW_FRAMEBUFFER, point);
    struct gl_image image;
    if (attached.type == GL_NONE || (aspect == GL_STENCIL && copy->buffer_count > 0 &&
                                     copy->points[copy->buffer_count - 1] == GL_DEPTH_STENCIL_ATTACHMENT))
        return true;
    if (!target_image(replay, target, aspect, color, &image) || image.format.srgb || attached.is_layered ||
        (aspect == GL_COLOR && !gl_format_is_integer(image.format.format) &&
         attached.component_type != GL_UNSIGNED_NORMALIZED))
        return false;
    if (aspect == GL_DEPTH && image.format.stencil_bits)
        point = GL_DEPTH_STENCIL_ATTACHMENT;
    GLuint *name = &copy->renderbuffers[copy->buffer_count];
    copy->points[copy->buffer_count++] = point;
    gl->GenRenderbuffers(1, name);
    gl->BindRenderbuffer(GL_RENDERBUFFER, *name);
    gl->RenderbufferStorage(GL_RENDERBUFFER, image.format.internal, copy->extent.width, copy->extent.height);
    gl->FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, point, GL_RENDERBUFFER, *name);
    return true;
}

static bool create_framebuffer(struct target_copy *copy, struct replay *replay, struct target target)
{
    const struct gl_dispatch *gl = &replay->gl;
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    bool made = true;
    gl->GenFramebuffers(1, &copy->framebuffer);
    STATE_CHANGE(&undo, BindFramebuffer, GL_READ_FRAMEBUFFER, copy->framebuffer);
    state_save_before(&undo, &(struct gl_call){.id = CMD_glBindRenderbuffer});
    for (int i = 0; made && i < MAX_COLOR_ATTACHMENTS && i < gl_integer(gl, GL_MAX_DRAW_BUFFERS); i++)
        made = gl_integer(gl, GL_DRAW_BUFFER0 + i) == GL_NONE || create_buffer(copy, replay, target, GL_COLOR, i);
    made =
        made && create_buffer(copy, replay, target, GL_DEPTH, 0) && create_buffer(copy, replay, target, GL_STENCIL, 0);
    return made;
}

struct target_copy *target_copy_create(struct replay *replay)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct target target;
    if (!target_find_bound(replay, &target, &(struct error){0}) || gl_integer(gl, GL_SAMPLE_BUFFERS) > 0)
        return NULL;
    struct target_copy *copy = NEW(struct target_copy);
    copy->extent = target_extent(replay, target);
    bool made =
        target.surface ? create_surface(copy, replay, target.surface) : create_framebuffer(copy, replay, target);
    if (gl_succeeded(gl) && made && transfer(copy, replay, false))
        return copy;
    target_copy_destroy(copy, replay);
    return NULL;
}

void target_copy_destroy(struct target_copy *copy, struct replay *replay)
{
    if (copy->surface.handle)
        replay->egl->DestroySurface(replay->platform->display, copy->surface.handle);
    replay->gl.DeleteFramebuffers(1, &copy->framebuffer);
    replay->gl.DeleteRenderbuffers(copy->buffer_count, copy->renderbuffers);
    free(copy);
}

size_t target_copy_size(const struct target_copy *copy)
{
    return (size_t)copy->extent.width * copy->extent.height * copy->buffer_count * BYTES_PER_PIXEL;
}

bool target_copy_restore(const struct target_copy *copy, struct replay *replay)
{
    return transfer(copy, replay, true);
}
