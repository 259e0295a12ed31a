/* Decides from the trail's experiments whether a draw shows, and if not, where its effect ends. */
#include <inttypes.h>

#include "replay/questions/why/fate.h"

#define FEEDING_ROLES (STORE_ROLES | ROLE_BIT(FEEDBACK))

bool fate_compare(struct fate *fate, struct alteration alteration, struct error *error)
{
    fate->alteration = alteration;
    return trail_compare(&fate->trail, alteration, &fate->shown, error);
}

/* The probe of the draw's own target in which the last alteration made the most difference, or NULL. */
static const struct probe *own_change(const struct fate *fate, GLenum aspect)
{
    const struct probe *most = NULL;
    array_for_each(probe, &fate->trail.probes)
        if (probe->event == fate->trail.draw && !probe->is_picture && probe->differs && probe->use->aspect == aspect &&
            (!most || probe->rgb > most->rgb))
            most = probe;
    return most;
}

const char *pixels_of(struct inquiry *inquiry, const struct probe *probe)
{
    return probe->count ? counted(inquiry, probe->count, "pixel") : "pixels";
}

void describe_route(struct fate *fate)
{
    struct inquiry *inquiry = fate->inquiry;
    cJSON *route = cJSON_AddArrayToObject(inquiry->answer, "route");
    array_for_each(probe, &fate->trail.probes) {
        bool counts = probe->use->aspect == GL_COLOR || (probe->event == inquiry->event && !own_change(fate, GL_COLOR));
        bool is_new = counts && probe->differs && !probe->is_picture;
        for (const struct probe *earlier = fate->trail.probes.items; earlier < probe && is_new; earlier++)
            is_new = !earlier->differs || !uses_overlap(earlier->use, probe->use);
        if (!is_new)
            continue;
        cJSON *item = json_add_item(route);
        json_add_text(item, "object", use_object_text(probe->use));
        json_add_text(item, "buffer", buffer_names[probe->use->aspect - GL_COLOR]);
        json_add_count(item, "call", probe->event->call);
        if (probe->event->draw >= 0)
            json_add_count(item, "draw", probe->event->draw);
        if (probe->count)
            json_add_count(item, "pixels", probe->count);
    }
}

void conclude_visible(struct fate *fate)
{
    struct inquiry *inquiry = fate->inquiry;
    inquiry->reason = REASON_VISIBLE;
    inquiry->advice = NULL;
    inquiry->explanation.size = inquiry->cited.count = 0;
    inquiry->pixel.place = NULL;
}

static void explain_shown(struct fate *fate)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct probe *shown = fate->shown;
    const struct use *fed = event_use(inquiry->event, FEEDING_ROLES, USE_WRITES);
    const char *picture =
        phrase(inquiry, "%s of the picture of frame %" PRIu64, pixels_of(inquiry, shown), shown->event->frame);
    conclude_visible(fate);
    if (fate->alteration.paint != PAINT_OWN) {
        say(inquiry, "it reaches %s: they change when its shader puts out other colours", picture);
        say(inquiry, "its own colours make no difference there, because the picture has the same colours without it");
        advise(inquiry, (int64_t)inquiry->call,
               "if it should stand out, check the uniforms and textures that colour it");
    } else if (!fate->alteration.leaves_out) {
        say(inquiry, "later draws test against the depth or stencil that it writes: altering that changes %s", picture);
    } else {
        say(inquiry, "leaving it out changes %s", picture);
        json_add_count(inquiry->answer, "pixels", shown->count);
        const struct probe *test = own_change(fate, GL_DEPTH) ?: own_change(fate, GL_STENCIL);
        if (!own_change(fate, GL_COLOR) && (test || fed))
            say(inquiry, "it changes no colour itself, and shows through %s",
                test ? phrase(inquiry, "the %s that it writes", aspect_noun(test->use->aspect))
                     : phrase(inquiry, "what it writes to %s", use_object_text(fed)));
    }
    if (shown->count && shown->event->command != CMD_eglSwapBuffers)
        inquiry->pixel = (struct example_pixel){"frame", shown->event->frame, shown->position};
    describe_route(fate);
}

/* A buffer may hold last frame's equal results, and then leaving the draw out proves nothing. */
static bool is_fed_onward(struct fate *fate)
{
    event_for_each_use(use, fate->trail.draw) {
        if (!(FEEDING_ROLES >> use->role & 1) || !(use->access & USE_WRITES))
            continue;
        AUTO_FREE uint8_t *reach = reach_find(fate->inquiry->trials.usage, fate->inquiry->inspector->capture, NULL);
        const struct use *reader = use;
        while ((reader = usage_next(use, reader)) &&
               !((reader->access & USE_READS) &&
                 (reach[reader->event - fate->inquiry->trials.usage->events.items] & REACHES_PICTURE)))
            continue;
        if (!reader && !(fate->reach & REACHES_NEXT_FRAME))
            continue;
        conclude_visible(fate);
        doubt(fate->inquiry,
              "it writes to %s, which %s uses for the picture; leaving it out changes no picture of the "
              "capture, perhaps as an earlier frame wrote the same",
              use_object_text(use), reader ? cite(fate->inquiry, reader->event->call) : "the next frame");
        return true;
    }
    return false;
}

static bool choose_paint(struct fate *fate, enum paint *paint, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct use *color = event_target(inquiry->event, GL_COLOR, USE_WRITES);
    *paint = PAINT_OWN;
    if (!color || event_use(inquiry->event, STORE_ROLES, USE_WRITES))
        return true;
    if (!replay_seek_before_call(inquiry->replay, inquiry->call, error))
        return false;
    bool needs_alpha = (color->access & USE_READS) || inquiry->gl->IsEnabled(GL_SAMPLE_ALPHA_TO_COVERAGE);
    enum paint wanted = needs_alpha ? PAINT_OPPOSITE_RGB : PAINT_OPPOSITE;
    *paint = trial_set_variant(&inquiry->trials, wanted) ? wanted : PAINT_OWN;
    return true;
}

/* Leaving the draw out changed no picture. It may still reach one, with values that were there already. */
static bool try_other_outputs(struct fate *fate, enum fragment_test loss, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct probe *color = own_change(fate, GL_COLOR);
    struct alteration alteration = {0};
    if (loss == TEST_COUNT && !(color && color->rgb) && !judge_output(inquiry, error))
        return false;
    bool has_colors = loss == TEST_COUNT && !inquiry->reason && event_target(inquiry->event, GL_COLOR, USE_WRITES);
    if (has_colors && !choose_paint(fate, &alteration.paint, error))
        return false;
    alteration.nudges_depth = !has_colors && own_change(fate, GL_DEPTH);
    alteration.inverts_stencil = !has_colors && event_target(inquiry->event, GL_STENCIL, USE_WRITES);
    if ((alteration.paint != PAINT_OWN || alteration.nudges_depth || alteration.inverts_stencil) &&
        !fate_compare(fate, alteration, error))
        return false;
    if (fate->shown) {
        explain_shown(fate);
        return true;
    }
    if (loss != TEST_COUNT || inquiry->reason)
        return true;
    return (has_colors || fate->alteration.leaves_out ||
            fate_compare(fate, (struct alteration){.leaves_out = true}, error)) &&
           explain_end(fate, alteration.paint != PAINT_OWN, error);
}

bool judge_fate(struct inquiry *inquiry, enum fragment_test loss, struct error *error)
{
    struct fate fate = {.inquiry = inquiry};
    AUTO_FREE uint8_t *reach = reach_find(inquiry->trials.usage, inquiry->inspector->capture, NULL);
    fate.reach = reach[inquiry->event - inquiry->trials.usage->events.items];
    bool done = trail_begin(&fate.trail, &inquiry->trials, inquiry->event, error) &&
                fate_compare(&fate, (struct alteration){.leaves_out = true}, error);
    if (done && fate.shown)
        explain_shown(&fate);
    else if (done && !is_fed_onward(&fate))
        done = try_other_outputs(&fate, loss, error);
    done = done && (inquiry->reason || explain_loss(inquiry, loss, error));
    if (done && inquiry->reason != REASON_VISIBLE) {
        const struct use *fed = event_use(inquiry->event, FEEDING_ROLES, USE_WRITES);
        if (fed)
            say(inquiry, "it also writes to %s, which no picture uses", use_object_text(fed));
        if (fed && !capture_goes_on(inquiry->inspector->capture, inquiry->event))
            doubt(inquiry, "a frame after the capture might use it; capture two frames to rule that out");
        bool ends_unseen = inquiry->reason == REASON_NEVER_PRESENTED ||
                           event_use(inquiry->event, FEEDING_ROLES | ROLE_BIT(QUERY), USE_WRITES);
        if (ends_unseen && (fate.reach & REACHES_OUTSIDE))
            doubt(inquiry,
                  "the program reads its results back or shares them as an EGLImage, where they cannot be followed");
        array_for_each(probe, &fate.trail.probes)
            if (probe->is_picture && !probe->is_read && !inquiry->in_doubt)
                doubt(inquiry, "this driver cannot read the picture of frame %" PRIu64, probe->event->frame);
    }
    trail_finish(&fate.trail);
    return done;
}
