/* Surfaces' sizes and contents, and the pictures and read-backs that a replay is checked against. */
#include "interposer/egl/surfaces.h"

#include <stdio.h>

#include "common/gl/state/pixel_store.h"
#include "interposer/capture/save/saving.h"
#include "interposer/hud/hud.h"
#include "interposer/timing/frames.h"

#define ALL_ASPECTS (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)

uint32_t surface_join(struct surface *surface)
{
    if (!surface || surface->capture_serial == running_capture)
        return surface ? surface->capture_id : 0;
    const struct surface_format *format = &surface->format;
    surface_refresh_size(surface);
    surface->capture_serial = running_capture;
    surface->capture_id = ++recording.surfaces;
    surface->captured_width = surface->width;
    surface->captured_height = surface->height;
    surface->unsaved_aspects = ALL_ASPECTS;
    surface->size_checked = surface->touched = surface->drawn_since_swap = false;
    emit_glspySurface(&(struct emitter){.stream = CHUNK_FACTS}, surface->capture_id, surface->width, surface->height,
                      format->red, format->green, format->blue, format->alpha, format->depth, format->stencil,
                      format->samples, format->is_float, format->srgb);
    return surface->capture_id;
}

void capture_forget_surface(struct surface *surface)
{
    if (running_capture && surface->capture_serial == running_capture)
        emit_eglDestroySurface(&(struct emitter){.stream = CHUNK_FRAMES}, surface->capture_id);
}

/* GL reads from the read surface only. Call again with the context's own to undo. */
static void read_from(const struct context *context, const struct surface *surface)
{
    if (context->draw != context->read)
        context->egl->MakeCurrent(context->display, context->draw->handle, surface->handle, context->handle);
}

static bool image_of(const struct surface *surface, GLenum aspect, struct gl_image *image)
{
    return surface_image(&surface->format, surface->captured_width, surface->captured_height, aspect, image);
}

static void mark_surface(const struct surface *surface, GLenum aspect, enum read_quality quality)
{
    char subject[64];
    snprintf(subject, sizeof subject, "the %s of surface %u",
             aspect == GL_COLOR   ? "colour"
             : aspect == GL_DEPTH ? "depth"
                                  : "stencil",
             surface->capture_id);
    if (quality == READ_FAILED)
        recording_mark(FIDELITY_MISSING, subject, "was not cleared first, and this driver cannot read it back");
    else if (quality == READ_APPROXIMATE)
        recording_mark(FIDELITY_APPROXIMATE, subject,
                       surface->format.samples ? "was not cleared first, and GL gives its samples only resolved"
                                               : "was not cleared first, and could be read only rounded");
}

static void save_aspects(struct context *context, struct surface *surface, GLbitfield aspects)
{
    struct emitter out = emitter_for(context, surface->touched ? CHUNK_FRAMES : CHUNK_OBJECTS);
    struct gl_image image;
    aspects &= surface->unsaved_aspects;
    if (!aspects)
        return;
    read_from(context, surface);
    for (GLenum aspect = GL_COLOR; aspect <= GL_STENCIL; aspect++)
        if ((aspects & aspect_bit(aspect)) && image_of(surface, aspect, &image))
            mark_surface(surface, aspect,
                         save_texels(context, &out, &image, aspect, GL_FRAMEBUFFER_DEFAULT, surface->capture_id));
    read_from(context, context->read);
    surface->unsaved_aspects &= ~aspects;
}

/* A window takes a new size when a frame first uses it. */
static void check_size(struct context *context, struct surface *surface)
{
    if (surface->size_checked)
        return;
    surface->size_checked = true;
    if (!surface->is_pbuffer)
        surface_refresh_size(surface);
    if (surface->width == surface->captured_width && surface->height == surface->captured_height)
        return;
    surface->captured_width = surface->width;
    surface->captured_height = surface->height;
    surface->unsaved_aspects = ALL_ASPECTS;
    surface->touched = true;
    emit_glspyResize(&(struct emitter){CHUNK_FRAMES, context->capture_id}, surface->capture_id, surface->width,
                     surface->height);
}

static GLbitfield aspects_of_clear(const struct gl_call *call)
{
    GLenum first = call->args[0].u;
    if (call->id == CMD_glClear)
        return first & ~ALL_ASPECTS ? 0 : first;
    if (call->args[1].i != 0)
        return 0;
    return first == GL_DEPTH_STENCIL ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : aspect_bit(first);
}

/* Those that a clear would overwrite in full. */
static GLbitfield unmasked_aspects(const struct context *context, const struct surface *surface)
{
    const struct gl_dispatch *gl = &context->gl;
    GLint box[4] = {0}, mask[4] = {0}, stencil_bits = (1 << surface->format.stencil) - 1;
    gl->GetIntegerv(GL_SCISSOR_BOX, box);
    gl->GetIntegerv(GL_COLOR_WRITEMASK, mask);
    bool cut =
        gl->IsEnabled(GL_SCISSOR_TEST) && (box[0] > 0 || box[1] > 0 || (int64_t)box[0] + box[2] < surface->width ||
                                           (int64_t)box[1] + box[3] < surface->height);
    if (cut || context->condition_query || (gl->can.rasterizer_discard && gl->IsEnabled(GL_RASTERIZER_DISCARD)))
        return 0;
    bool color = mask[0] && mask[1] && mask[2] && mask[3] && (!gl->DrawBuffers || gl_integer(gl, GL_DRAW_BUFFER0));
    return (color ? GL_COLOR_BUFFER_BIT : 0) | (gl_integer(gl, GL_DEPTH_WRITEMASK) ? GL_DEPTH_BUFFER_BIT : 0) |
           ((state_integer(gl, GL_STENCIL_WRITEMASK) & stencil_bits) == stencil_bits ? GL_STENCIL_BUFFER_BIT : 0);
}

/* The unsaved aspects that a call other than a clear can depend on. */
static GLbitfield aspects_used(const struct gl_dispatch *gl, const struct gl_call *call, GLbitfield unsaved)
{
    if (gl_call_canonical(call) == CMD_glBlitFramebuffer)
        return call->args[8].u & unsaved;
    if (!(gl_call_command(call)->flags & COMMAND_DRAW))
        return unsaved &
               (pixel_channels(gl_call_get(call, ROLE_FORMAT, GL_RGBA)) > 2 ? GL_COLOR_BUFFER_BIT : ALL_ASPECTS);
    if (shaders_fetch_depth_or_stencil)
        return unsaved;
    bool depth = (unsaved & GL_DEPTH_BUFFER_BIT) && gl->IsEnabled(GL_DEPTH_TEST);
    bool stencil = (unsaved & GL_STENCIL_BUFFER_BIT) && gl->IsEnabled(GL_STENCIL_TEST);
    return (unsaved & GL_COLOR_BUFFER_BIT) | (depth ? GL_DEPTH_BUFFER_BIT : 0) | (stencil ? GL_STENCIL_BUFFER_BIT : 0);
}

static void before_access(struct context *context, struct surface *surface, const struct gl_call *call)
{
    bool is_clear = gl_call_command(call)->flags & COMMAND_CLEAR;
    hud_uncover(context);
    if (!surface->size_checked) {
        own_work_begin(context);
        check_size(context, surface);
        own_work_end(context);
    }
    GLbitfield aspects = is_clear ? aspects_of_clear(call) & surface->unsaved_aspects
                                  : aspects_used(&context->gl, call, surface->unsaved_aspects);
    if (!aspects)
        return;
    own_work_begin(context);
    if (is_clear)
        surface->unsaved_aspects &= ~(aspects & unmasked_aspects(context, surface));
    save_aspects(context, surface, aspects);
    own_work_end(context);
}

void surfaces_before_access(struct context *context, const struct gl_call *call)
{
    unsigned flags = gl_call_command(call)->flags;
    if ((flags & COMMAND_READS_FRAMEBUFFER) && !context->framebuffers.read && context->read)
        before_access(context, context->read, call);
    if ((flags & COMMAND_RENDERS) && !context->framebuffers.draw && context->draw) {
        before_access(context, context->draw, call);
        context->draw->drawn_since_swap = true;
    }
}

static void record_picture(struct context *context, uint32_t surface, const struct gl_image *image)
{
    struct pixels pixels;
    if (image_read(&context->gl, &context->group->side, image, GL_COLOR, SAMPLE_RESOLVED, &pixels) == READ_FAILED) {
        recording_mark(FIDELITY_MISSING, "a frame's picture", "could not be read, so its replay cannot be checked");
        return;
    }
    uint64_t hash = hash_bytes(pixels.data, pixels_size(&pixels));
    emit_glspyPicture(&(struct emitter){CHUNK_FRAMES, context->capture_id}, surface, image->name, image->attachment,
                      hash);
    if (recording.frames_ended == 0)
        recording_expect(hash, pixels.data, pixels_size(&pixels));
    pixels_finish(&recording.last_picture);
    recording.last_picture = pixels;
    recording.picture_frame = frames_current();
}

void picture_of_surface(struct context *context, struct surface *surface)
{
    struct gl_image image;
    recorder_join(context);
    own_work_begin(context);
    check_size(context, surface);
    save_aspects(context, surface, GL_COLOR_BUFFER_BIT);
    image_of(surface, GL_COLOR, &image);
    read_from(context, surface);
    record_picture(context, surface->capture_id, &image);
    read_from(context, context->read);
    own_work_end(context);
}

void picture_of_framebuffer(struct context *context, GLenum target)
{
    const struct gl_dispatch *gl = &context->gl;
    bool for_reading = target == GL_READ_FRAMEBUFFER;
    GLuint name = for_reading ? context->framebuffers.read : context->framebuffers.draw;
    recorder_join(context);
    if (!name && context->draw)
        picture_of_surface(context, for_reading ? context->read : context->draw);
    if (!name)
        return;
    own_work_begin(context);
    GLenum point = for_reading && gl->ReadBuffer ? gl_integer(gl, GL_READ_BUFFER) : GL_COLOR_ATTACHMENT0;
    const struct attachment *attachment =
        framebuffer_attachment((struct framebuffer *)object_find(context, OBJECT_FRAMEBUFFER, name), point);
    struct gl_image image;
    if (attachment && attachment_image(name, attachment, &image))
        record_picture(context, 0, &image);
    own_work_end(context);
}

void capture_swap(struct context *context, bool ends_frame)
{
    struct surface *surface = context->draw;
    if (!running_capture)
        return;
    recorder_join(context);
    if (recording_wants_picture())
        picture_of_surface(context, surface);
    struct record swap = {.call = {.id = CMD_eglSwapBuffers, .args[0].u = surface->capture_id},
                          .context = context->capture_id};
    recording_add(CHUNK_FRAMES, &swap);
    surface->size_checked = surface->drawn_since_swap = false;
    if (surface->age_asked && !surface->is_pbuffer) {
        /* The next buffer holds an older frame, where the replay's one buffer holds this one. */
        surface->unsaved_aspects |= GL_COLOR_BUFFER_BIT;
        surface->touched = true;
    }
    if (ends_frame)
        recording_end_frame(context);
}

/* Reads again into zeroed memory, since the program's own holds whatever it held where the read fell outside.
 * A read into a buffer is checked when the buffer is mapped. */
void read_pixels_record(struct context *context, const struct gl_call *call)
{
    const struct gl_dispatch *gl = &context->gl;
    size_t size = pixel_call_size(call);
    void *data = size == SIZE_MAX || pixel_store_buffer(gl, PIXELS_PACK) ? NULL : calloc(1, size + 1);
    if (!data)
        return;
    own_work_begin(context);
    struct pixel_store store = pixel_store_tighten(gl, PIXELS_PACK);
    const union gl_value *args = call->args;
    gl->ReadPixels(args[0].i, args[1].i, args[2].i, args[3].i, args[4].u, args[5].u, data);
    pixel_store_restore(gl, &store);
    own_work_end(context);
    uint64_t hash = hash_bytes(data, size);
    emit_glspyReadBack(&(struct emitter){CHUNK_FRAMES, context->capture_id}, hash);
    if (recording_wants_read_back(size))
        recording_expect(hash, data, size);
    free(data);
}
