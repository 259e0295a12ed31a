#include "interposer/override/lasting.h"

#include "common/gl/call_cost.h"
#include "common/gl/override/program_cache.h"
#include "interposer/egl/surfaces.h"
#include "interposer/override/hooks.h"
#include "interposer/track/direct_state.h"
#include "interposer/track/objects.h"

/* A texture, renderbuffer or surface that the program has rendered or copied to. */
struct target {
    uint64_t frame;                 /* that last wrote it */
    uint64_t images, images_before; /* a bit for each level and layer that this frame wrote, and the one before */
    bool lasts;
};

/* What one call reads and writes. */
struct access {
    ARRAY(struct target *) inputs, outputs;
    bool reads_this_frame; /* one of its inputs was rendered in this frame */
    bool is_unknown;       /* one of its outputs has no history yet */
    bool lasts;
};

static struct map targets; /* by the address of the texture's or surface's record */
static uint64_t frame = 1;

/* What lasts spreads back to its inputs by one pass in each frame. Off-screen targets wait until that has ended. */
static bool has_settled, is_spreading;

static void mark_lasting(struct target *target)
{
    is_spreading |= !target->lasts;
    target->lasts = true;
}

static void note_read(struct access *access, const void *record)
{
    struct target *target = record ? map_get(&targets, (uintptr_t)record) : NULL;
    if (!target)
        return;
    if (target->frame != frame)
        mark_lasting(target);
    access->reads_this_frame |= target->frame == frame;
    *array_add(&access->inputs) = target;
}

/* `replaces` says that nothing of the image's old contents is left. */
static void note_write(struct access *access, const void *record, int level, int layer, bool replaces)
{
    struct target *target = map_get(&targets, (uintptr_t)record);
    if (!target)
        map_put(&targets, (uintptr_t)record, target = NEW(struct target));
    if (target->frame != frame) {
        bool is_regular = !target->frame || (target->frame == frame - 1 &&
                                             (!target->images_before || target->images_before == target->images));
        if (!is_regular)
            mark_lasting(target);
        *target = (struct target){frame, 0, target->images, target->lasts};
    }
    uint64_t image = UINT64_C(1) << ((unsigned)level * 13 + (unsigned)layer) % 64;
    if (!(target->images & image) && !replaces)
        mark_lasting(target);
    target->images |= image;
    access->is_unknown |= !(target->images_before & image);
    *array_add(&access->outputs) = target;
}

static const struct framebuffer *find_framebuffer(struct context *context, GLuint name)
{
    return (struct framebuffer *)object_find(context, OBJECT_FRAMEBUFFER, name);
}

static GLbitfield buffer_bit(GLenum attachment)
{
    return attachment == GL_DEPTH_ATTACHMENT     ? GL_DEPTH_BUFFER_BIT
           : attachment == GL_STENCIL_ATTACHMENT ? GL_STENCIL_BUFFER_BIT
                                                 : GL_COLOR_BUFFER_BIT;
}

/* The buffers of the draw framebuffer that a draw, clear or blit uses. */
static GLbitfield buffers_used(const struct gl_dispatch *gl, const struct gl_call *call)
{
    enum gl_command_id id = gl_call_canonical(call);
    if (gl_call_command(call)->flags & COMMAND_DRAW)
        return GL_COLOR_BUFFER_BIT | (gl->IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
               (gl->IsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0);
    if (id == CMD_glClear || id == CMD_glBlitFramebuffer)
        return call->args[id == CMD_glClear ? 0 : 8].u;
    return call->args[0].u == GL_DEPTH_STENCIL ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                               : aspect_bit(call->args[0].u);
}

static bool box_covers(const GLint box[4], int width, int height)
{
    return box[0] <= 0 && box[1] <= 0 && (int64_t)box[0] + box[2] >= width && (int64_t)box[1] + box[3] >= height;
}

static bool state_covers(const struct gl_dispatch *gl, GLenum pname, int width, int height)
{
    GLint box[4];
    gl->GetIntegerv(pname, box);
    return box_covers(box, width, height);
}

/* Whether the call writes every pixel of an image of this size. For a draw that is a guess: without blending and with
 * a full viewport, it is taken for a full-screen pass if `may_fill` allows. */
static bool replaces_image(const struct gl_dispatch *gl, const struct gl_call *call, int width, int height,
                           bool may_fill)
{
    const union gl_value *args = call->args;
    if (gl->IsEnabled(GL_SCISSOR_TEST) && !state_covers(gl, GL_SCISSOR_BOX, width, height))
        return false;
    if (gl_call_canonical(call) == CMD_glBlitFramebuffer)
        return llabs(args[6].i - args[4].i) >= width && llabs(args[7].i - args[5].i) >= height;
    return !(gl_call_command(call)->flags & COMMAND_DRAW) ||
           (may_fill && !gl->IsEnabled(GL_BLEND) && state_covers(gl, GL_VIEWPORT, width, height));
}

static void note_framebuffer_writes(struct access *access, struct context *context, const struct gl_call *call)
{
    const struct gl_dispatch *gl = &context->gl;
    const struct framebuffer *framebuffer = find_framebuffer(context, context->framebuffers.draw);
    const struct surface *surface = context->framebuffers.draw ? NULL : context->draw;
    GLbitfield buffers = buffers_used(gl, call);
    if (surface && (buffers & GL_COLOR_BUFFER_BIT))
        note_write(access, surface, 0, 0,
                   !surface_keeps_contents(surface) || replaces_image(gl, call, surface->width, surface->height, true));
    else if (surface && map_get(&targets, (uintptr_t)surface))
        *array_add(&access->outputs) = map_get(&targets, (uintptr_t)surface);
    for (size_t i = 0; framebuffer && i < framebuffer->attachments.count; i++) {
        const struct attachment *attachment = &framebuffer->attachments.items[i];
        struct gl_image image;
        /* A glyph may be drawn with a full viewport too, but only a post-processing pass reads this frame's work. */
        if ((buffers & buffer_bit(attachment->point)) && attachment_image(0, attachment, &image))
            note_write(access, attachment->texture, image.level, image.layer,
                       replaces_image(gl, call, image.width, image.height, access->reads_this_frame));
    }
}

static void note_framebuffer_reads(struct access *access, struct context *context)
{
    const struct framebuffer *framebuffer = find_framebuffer(context, context->framebuffers.read);
    if (!context->framebuffers.read)
        note_read(access, context->read);
    for (size_t i = 0; framebuffer && i < framebuffer->attachments.count; i++)
        note_read(access, framebuffer->attachments.items[i].texture);
}

static void note_shader_access(struct access *access, struct context *context)
{
    const struct gl_dispatch *gl = &context->gl;
    const struct program_set *set = override_programs(context);
    access->lasts =
        (set && set->may_write_storage) || (gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE));
    if (!set)
        return;
    GLenum active_unit = gl_integer(gl, GL_ACTIVE_TEXTURE);
    sampled_unit_list units = {0};
    overrides_list_textures(gl, set, &units);
    array_for_each(unit, &units) {
        gl->ActiveTexture(unit->unit);
        note_read(access, object_find(context, OBJECT_TEXTURE, bound_texture(gl, unit->type->sampler_target)));
    }
    array_finish(&units);
    gl->ActiveTexture(active_unit);
}

static void note_texture_write(struct access *access, const struct texture *texture, int face, int number, int layer,
                               int64_t width, int64_t height)
{
    const struct level *level = texture ? shape_level(&texture->shape, face, number) : NULL;
    if (level)
        note_write(access, texture, number, face + layer, width >= level->width && height >= level->height);
}

static void note_copy(struct access *access, struct context *context, const struct gl_call *call)
{
    const union gl_value *args = call->args;
    if (gl_call_canonical(call) == CMD_glCopyImageSubData) {
        enum { SOURCE = 0, DESTINATION = 6, LEVEL = 8, Z = 11, WIDTH = 12, HEIGHT = 13 };
        note_read(access, object_find(context, gl_call_object_kind(call, SOURCE), args[SOURCE].u));
        note_texture_write(
            access, (struct texture *)object_find(context, gl_call_object_kind(call, DESTINATION), args[DESTINATION].u),
            0, (int)args[LEVEL].i, (int)args[Z].i, args[WIDTH].i, args[HEIGHT].i);
        return;
    }
    note_framebuffer_reads(access, context);
    if (gl_call_canonical(call) == CMD_glBlitFramebuffer)
        note_framebuffer_writes(access, context, call);
    else
        note_texture_write(access, texture_bound(context, args[0].u), texture_target_face(args[0].u),
                           (int)gl_call_get(call, ROLE_LEVEL, 0), (int)gl_call_get(call, ROLE_Z, 0),
                           gl_call_get(call, ROLE_WIDTH, 0), gl_call_get(call, ROLE_HEIGHT, 0));
}

bool lasting_follows_copy(enum gl_command_id canonical)
{
    return command_cost_kind(canonical) == COST_COPY && canonical != CMD_glCopyBufferSubData &&
           canonical != CMD_glGenerateMipmap &&
           (canonical == CMD_glBlitNamedFramebuffer || !(gl_commands[canonical].flags & COMMAND_NOT_ES));
}

static bool note_on_bound_framebuffers(struct context *context, const struct gl_call *call)
{
    struct access access = {0};
    shim_lock();
    if (gl_call_command(call)->flags & COMMAND_DRAW)
        note_shader_access(&access, context);
    (lasting_follows_copy(gl_call_canonical(call)) ? note_copy : note_framebuffer_writes)(&access, context, call);
    array_for_each(output, &access.outputs)
        access.lasts |= (*output)->lasts;
    if (access.lasts) {
        array_for_each(input, &access.inputs)
            mark_lasting(*input);
        /* What one attachment gets depends on the others, as colour does on depth. */
        array_for_each(output, &access.outputs)
            mark_lasting(*output);
    }
    bool is_untracked = !context->can_be_captured && access.outputs.count == 0;
    bool lasts = access.lasts || (context->framebuffers.draw && (access.is_unknown || !has_settled || is_untracked));
    shim_unlock();
    array_finish(&access.inputs);
    array_finish(&access.outputs);
    return lasts;
}

bool lasting_note(struct context *context, const struct gl_call *call)
{
    struct gl_call as_bound = *call;
    struct framebuffer_bindings bound = context->framebuffers;
    framebuffer_call_as_bound(&as_bound, &context->framebuffers);
    bool lasts = note_on_bound_framebuffers(context, &as_bound);
    context->framebuffers = bound;
    return lasts;
}

void lasting_next_frame(void)
{
    /* It takes two frames to see that one reads what the other wrote. */
    has_settled |= frame >= 2 && !is_spreading;
    is_spreading = false;
    frame++;
}

void lasting_forget(void)
{
    map_finish(&targets, free);
    frame = 1;
    has_settled = is_spreading = false;
}
