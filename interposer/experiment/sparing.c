/* A program that we attached to must be left as it was. An experiment may therefore change only the draws into
 * targets that each frame makes anew: not a cache that is rendered once, nor a picture that accumulates. */
#include "common/format/file.h"
#include "interposer/egl/surfaces.h"
#include "interposer/experiment/probes.h"
#include "interposer/track/objects.h"

enum { TRUSTED_AFTER_FRAMES = 16 };

struct target {
    uint64_t last_frame, frames_in_a_row;
    bool accumulates; /* this frame's first write to it blended */
};

static struct map targets;
static uint64_t frames_seen;

static uint64_t target_key(struct context *context)
{
    const struct framebuffer *framebuffer =
        (struct framebuffer *)object_find(context, OBJECT_FRAMEBUFFER, context->framebuffers.draw);
    uint64_t key = framebuffer ? 0 : (uintptr_t)context->draw;
    for (size_t i = 0; framebuffer && i < framebuffer->attachments.count; i++) {
        const struct gl_call *call = &framebuffer->attachments.items[i].call;
        key += hash_bytes(call->args + 1, (gl_call_command(call)->param_count - 1) * sizeof *call->args) +
               context->group->id;
    }
    return key;
}

static bool feeds_back(const struct gl_dispatch *gl)
{
    return gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE);
}

bool sparing_needed(struct context *context, const struct gl_call *call)
{
    bool is_draw = gl_call_command(call)->flags & COMMAND_DRAW;
    /* A window's buffer holds nothing that the program can count on, but by its age, which we can deny. */
    if (!context->framebuffers.draw && context->draw && !surface_keeps_contents(context->draw))
        return is_draw && feeds_back(&context->gl);
    shim_lock();
    uint64_t key = target_key(context), frame = frames_seen + 1;
    struct target *target = map_get(&targets, key);
    if (!target)
        map_put(&targets, key, target = NEW(struct target));
    if (target->last_frame != frame) {
        target->frames_in_a_row = target->last_frame == frames_seen ? target->frames_in_a_row + 1 : 1;
        target->last_frame = frame;
        target->accumulates = is_draw && context->gl.IsEnabled(GL_BLEND);
    }
    bool is_regular =
        frames_seen > 0 && (target->frames_in_a_row == frame || target->frames_in_a_row > TRUSTED_AFTER_FRAMES);
    bool lasts = !is_regular || target->accumulates;
    shim_unlock();
    return lasts || (is_draw && feeds_back(&context->gl));
}

void sparing_end_frame(void)
{
    frames_seen++;
}

void sparing_finish(void)
{
    map_finish(&targets, free);
    frames_seen = 0;
}
