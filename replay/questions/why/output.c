/* Whether the colour mask or blending keeps fragments that pass from changing a colour. */
#include "replay/questions/why/inquiry.h"

enum relaxation { KEEPS_ALL = 0, NO_BLENDING = 1 << 0, NO_MASK = 1 << 1 };

/* The pixels whose colour the draw changes in more than alpha. If there are any, the target stays changed. */
static uint64_t try_output(struct inquiry *inquiry, struct trial *trial, const struct snapshot *before,
                           unsigned relaxed, enum paint paint)
{
    struct state_undo undo = {.gl = trial->gl};
    AUTO(snapshot_finish) struct snapshot after = {0};
    trial_mask_depth_stencil(&undo);
    if (relaxed & NO_BLENDING)
        STATE_CHANGE(&undo, Disable, GL_BLEND);
    if (relaxed & NO_MASK)
        STATE_CHANGE(&undo, ColorMask, true, true, true, true);
    trial_draw(trial, paint);
    state_undo(&undo);
    snapshot_take(&after, &inquiry->trials, inquiry->event);
    struct snapshot_difference difference = snapshots_compare(before, &after);
    if (difference.rgb)
        inquiry->pixel = (struct example_pixel){"call", inquiry->call, difference.position};
    return difference.rgb;
}

/* The channels that the mask lets through, as "RGBA" does all. */
static const char *open_channels(struct inquiry *inquiry, int slot)
{
    struct state_values mask = state_get(inquiry->gl, GL_COLOR_WRITEMASK, slot);
    return phrase(inquiry, "%s%s%s%s", mask.of[0] ? "R" : "", mask.of[1] ? "G" : "", mask.of[2] ? "B" : "",
                  mask.of[3] ? "A" : "");
}

static void blame_mask(struct inquiry *inquiry, int slot, const char *outcome)
{
    const char *open = open_channels(inquiry, slot);
    int64_t setter = setter_of(inquiry, GL_COLOR_WRITEMASK, slot);
    inquiry->reason = REASON_COLOR_MASK;
    say(inquiry, "%s, but the colour mask (%s) lets %s through", outcome, origin(inquiry, setter),
        *open ? phrase(inquiry, "only %s", open) : "no channel");
    advise(inquiry, setter, "open the colour mask again before this draw");
}

static void blame_blending(struct inquiry *inquiry, int slot, const char *cause)
{
    GLenum source = (GLenum)state_get(inquiry->gl, GL_BLEND_SRC_RGB, slot).of[0],
           equation = (GLenum)state_get(inquiry->gl, GL_BLEND_EQUATION_RGB, slot).of[0];
    int64_t factors = setter_of(inquiry, GL_BLEND_SRC_RGB, slot),
            equations = setter_of(inquiry, GL_BLEND_EQUATION_RGB, slot);
    inquiry->reason = REASON_BLEND;
    say(inquiry, "its fragments pass, but blending (%s) leaves every colour as it was; %s",
        origin(inquiry, setter_of(inquiry, GL_BLEND, slot)), cause);
    say(inquiry, "the factors are %s and %s (%s), and the equation is %s (%s)", enum_text(GROUP_BlendingFactor, source),
        enum_text(GROUP_BlendingFactor, (GLenum)state_get(inquiry->gl, GL_BLEND_DST_RGB, slot).of[0]),
        origin(inquiry, factors), enum_text(GROUP_BlendEquationModeEXT, equation), origin(inquiry, equations));
    if (source == GL_SRC_ALPHA && equation == GL_FUNC_ADD)
        advise(inquiry, factors, "make the shader put out an alpha above 0, or turn blending off for this draw");
    else
        advise(inquiry, equation == GL_FUNC_ADD ? factors : equations,
               "choose factors and an equation that let the shader's colour through");
}

static void experiment(struct inquiry *inquiry, struct trial *trial, const struct use *color)
{
    bool blends = state_get(trial->gl, GL_BLEND, color->slot).of[0];
    bool masks = strncmp(open_channels(inquiry, color->slot), "RGB", 3) != 0;
    AUTO(snapshot_finish) struct snapshot before = {0};
    uint64_t changed;
    if (!blends && !masks)
        return;
    replay_invalidate(trial->replay);
    snapshot_take(&before, &inquiry->trials, inquiry->event);
    if (blends && (changed = try_output(inquiry, trial, &before, NO_BLENDING, PAINT_OWN)))
        blame_blending(inquiry, color->slot,
                       phrase(inquiry, "without it the draw changes %s", counted(inquiry, changed, "pixel")));
    else if (masks && (changed = try_output(inquiry, trial, &before, NO_BLENDING | NO_MASK, PAINT_OWN)))
        blame_mask(inquiry, color->slot, phrase(inquiry, "it would change %s", counted(inquiry, changed, "pixel")));
    else if (blends && !try_output(inquiry, trial, &before, KEEPS_ALL, PAINT_OPPOSITE_RGB) &&
             try_output(inquiry, trial, &before, NO_BLENDING, PAINT_OPPOSITE_RGB))
        blame_blending(inquiry, color->slot, "it does so whatever colour the shader puts out");
}

bool has_color_buffer(struct replay *replay, struct target target)
{
    struct gl_image image;
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (target_image(replay, target, GL_COLOR, i, &image))
            return true;
    return false;
}

/* A target without colour is there for its depth or stencil. */
static void judge_colorless(struct inquiry *inquiry, struct trial *trial)
{
    const struct entry *buffers =
        entity_entry(history_framebuffer(&inquiry->walk.history, GL_DRAW_FRAMEBUFFER), GL_DRAW_BUFFER0, 0);
    if (has_color_buffer(trial->replay, trial->target)) {
        inquiry->reason = REASON_COLOR_MASK;
        say(inquiry, "its fragments pass, but no draw buffer (%s) leads to a colour attachment",
            origin(inquiry, buffers ? buffers->set_by : NO_CALL));
        advise(inquiry, buffers ? buffers->set_by : NO_CALL, "name the attachment in glDrawBuffers");
    } else if (!event_use(inquiry->event, ROLE_BIT(TARGET), USE_WRITES)) {
        GLenum culprit = trial->gl->IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_WRITEMASK : GL_DEPTH_TEST;
        inquiry->reason = REASON_COLOR_MASK;
        say(inquiry,
            "its fragments pass, but the target has no colour buffer, and the draw writes no depth or stencil");
        say(inquiry, "%s is off (%s)", enum_text(GROUP_NONE, culprit), origin_text(inquiry, culprit));
        advise(inquiry, setter_of(inquiry, culprit, 0), "depth is written only with the depth test and its mask on");
    }
}

bool judge_output(struct inquiry *inquiry, struct error *error)
{
    const struct use *written = event_target(inquiry->event, GL_COLOR, USE_WRITES);
    const struct use *aimed = event_target(inquiry->event, GL_COLOR, 0);
    struct trial trial;
    if (!trial_begin(&trial, &inquiry->trials, inquiry->call, error))
        return false;
    if (written)
        experiment(inquiry, &trial, written);
    else if (aimed)
        blame_mask(inquiry, aimed->slot, "its fragments pass");
    else
        judge_colorless(inquiry, &trial);
    trial_end(&trial);
    return true;
}
