/* Decides from the trail's experiments whether a draw shows, and if not, where its effect ends. */
#include <inttypes.h>

#include "replay/why/inquiry.h"
#include "replay/why/reach.h"
#include "replay/why/trail.h"

#define FEEDING_ROLES (STORE_ROLES | ROLE_BIT(FEEDBACK))

struct fate {
    struct inquiry *inquiry;
    const struct usage *usage;
    struct trail trail;
    struct take take; /* the last that was compared */
    const struct probe *shown;
    unsigned reach;
};

static const char *aspect_noun(GLenum aspect)
{
    return aspect == GL_COLOR ? "colour" : aspect == GL_DEPTH ? "depth" : "stencil";
}

static bool compare(struct fate *fate, struct take take, struct error *error)
{
    fate->take = take;
    return trail_compare(&fate->trail, take, &fate->shown, error);
}

/* The probe of the draw's own target in which the last take made the most difference, or NULL. */
static const struct probe *own_change(const struct fate *fate, GLenum aspect)
{
    const struct probe *most = NULL;
    array_for_each(probe, &fate->trail.probes)
        if (probe->event == fate->trail.draw && !probe->is_picture && probe->differs && probe->use->aspect == aspect &&
            (!most || probe->rgb > most->rgb))
            most = probe;
    return most;
}

static const char *pixels_of(struct inquiry *inquiry, const struct probe *probe)
{
    return probe->count ? counted(inquiry, probe->count, "pixel") : "pixels";
}

/* Lists each image in which the last take made a difference, where it was first seen there. */
static void describe_route(struct fate *fate)
{
    struct inquiry *inquiry = fate->inquiry;
    cJSON *route = cJSON_AddArrayToObject(inquiry->answer, "route");
    array_for_each(probe, &fate->trail.probes) {
        bool is_new = probe->differs && !probe->is_picture;
        for (const struct probe *earlier = fate->trail.probes.items; earlier < probe && is_new; earlier++)
            is_new = !earlier->differs || !uses_overlap(earlier->use, probe->use);
        if (!is_new)
            continue;
        cJSON *item = json_add_item(route);
        json_add_text(item, "object", object_named_by(inquiry, probe->use));
        json_add_text(item, "buffer", probe->use->aspect == GL_COLOR ? "color" : aspect_noun(probe->use->aspect));
        json_add_count(item, "call", probe->event->call);
        if (probe->event->draw >= 0)
            json_add_count(item, "draw", probe->event->draw);
        if (probe->count)
            json_add_count(item, "pixels", probe->count);
    }
}

static void call_visible(struct fate *fate)
{
    struct inquiry *inquiry = fate->inquiry;
    inquiry->reason = "visible";
    inquiry->advice = NULL;
    inquiry->explanation.size = inquiry->cited.count = 0;
    cJSON_DeleteItemFromObjectCaseSensitive(inquiry->answer, "pixel");
}

static void explain_shown(struct fate *fate)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct probe *shown = fate->shown;
    const struct use *fed = event_use(fate->usage, inquiry->event, FEEDING_ROLES, USE_WRITES);
    const char *picture = phrase(inquiry, "%s of the picture of frame %" PRIu64, pixels_of(inquiry, shown), shown->event->frame);
    call_visible(fate);
    if (fate->take.paint != PAINT_OWN) {
        say(inquiry, "it reaches %s: they change when its shader puts out other colours", picture);
        say(inquiry, "its own colours make no difference there, being those that the picture has without it");
        advise(inquiry, (int64_t)inquiry->call, "if it should stand out, check the uniforms and textures that colour it");
    } else if (!fate->take.leaves_out) {
        say(inquiry, "later draws test against the depth or stencil that it writes: altering that changes %s", picture);
    } else {
        say(inquiry, "leaving it out changes %s", picture);
        json_add_count(inquiry->answer, "pixels", shown->count);
        const struct probe *test = own_change(fate, GL_DEPTH) ?: own_change(fate, GL_STENCIL);
        if (!own_change(fate, GL_COLOR) && (test || fed))
            say(inquiry, "it changes no colour itself, and shows through %s",
                test ? phrase(inquiry, "the %s that it writes", aspect_noun(test->use->aspect))
                     : phrase(inquiry, "what it writes to %s", object_named_by(inquiry, fed)));
    }
    if (shown->count && shown->event->command != CMD_eglSwapBuffers) {
        point_at(inquiry, 0, shown->position);
        cJSON_DeleteItemFromObjectCaseSensitive(json_at(inquiry->answer, "pixel"), "call");
        json_add_count(json_at(inquiry->answer, "pixel"), "frame", shown->event->frame);
    }
    describe_route(fate);
}

/* The first later use that takes what this one wrote elsewhere, or NULL. */
static const struct use *reader_of(const struct usage *usage, const struct use *write)
{
    for (const struct use *use = write; (use = usage_next(usage, write, use));)
        if ((use->access & USE_READS) && use->role != USE_TARGET)
            return use;
    return NULL;
}

static bool blame_missing_depth(struct fate *fate, const struct usage_event *cover, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct use *own = event_target(fate->usage, inquiry->event, GL_DEPTH, 0);
    const struct use *tested = event_target(fate->usage, cover, GL_DEPTH, USE_READS);
    if (own && (own->access & USE_WRITES) && cover->draw >= 0)
        say(inquiry, tested ? "that draw passes the depth test" : "that draw does not test depth");
    if (!own || !tested || (own->access & USE_WRITES) || !uses_overlap(own, tested))
        return true;
    if (!compare(fate, (struct take){.writes_depth = true}, error))
        return false;
    if (!fate->shown)
        return true;
    GLenum culprit = ledger_value(&inquiry->walk.ledger, GL_DEPTH_TEST, 0) ? GL_DEPTH_WRITEMASK : GL_DEPTH_TEST;
    say(inquiry, "it writes no depth, because %s is off (%s), so draws that lie behind it pass",
        enum_named(inquiry, GROUP_NONE, culprit), origin_of(inquiry, culprit));
    say(inquiry, "with depth written, %s of the picture change", pixels_of(inquiry, fate->shown));
    advise(inquiry, setter_of(inquiry, culprit, 0), "write depth in this draw, or draw it after what lies behind it");
    return true;
}

static bool explain_overdrawn(struct fate *fate, const struct probe *from, const struct probe *to, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct use *cover = NULL;
    if (from->count && !trail_find_cover(&fate->trail, fate->take, from, to, &cover, error))
        return false;
    inquiry->reason = "overdrawn";
    say(inquiry, "%s the %s of %s of %s, and all of that is overwritten",
        from->event == inquiry->event ? "it writes" : phrase(inquiry, "through %s it reaches", cite(inquiry, from->event->call)),
        aspect_noun(from->use->aspect), pixels_of(inquiry, from), object_named_by(inquiry, from->use));
    if (!cover) {
        say(inquiry, "that has happened by %s", cite(inquiry, to->event->call));
        advise(inquiry, NO_CALL, "draw it later, or leave it out");
        return true;
    }
    const struct usage_event *event = &fate->usage->events.items[cover->event];
    say(inquiry, "at pixel %" PRIu64 ", %" PRIu64 ", %s %s it", from->position.x, from->position.y,
        cite(inquiry, event->call), cover->role == USE_CLEAR ? "clears" : "covers");
    point_at(inquiry, event->call, from->position);
    advise(inquiry, (int64_t)event->call, "make this call before the draw, or leave the draw out");
    return from->event != inquiry->event || from->use->aspect != GL_COLOR || blame_missing_depth(fate, event, error);
}

static void explain_unpresented(struct fate *fate, const struct use *write, const char *pixels)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct usage_event *event = &fate->usage->events.items[write->event];
    const struct use *reader = reader_of(fate->usage, write), *last = write;
    for (const struct use *use = write; (use = usage_next(fate->usage, write, use));)
        last = use;
    const struct usage_event *end = &fate->usage->events.items[last->event];
    bool is_replaced = last != write && use_replaces(last, write);
    inquiry->reason = !reader && is_replaced && end->frame == event->frame && last->role != USE_INVALIDATE ? "overdrawn" : "never-presented";
    say(inquiry, "%s %s of %s", event == inquiry->event ? "it writes" : phrase(inquiry, "by %s it has reached", cite(inquiry, event->call)),
        pixels, object_named_by(inquiry, write));
    if (reader)
        say(inquiry, "%s reads that, but no picture depends on those pixels",
            cite(inquiry, fate->usage->events.items[reader->event].call));
    else if (is_replaced)
        say(inquiry, "nothing samples, copies or shows that before %s replaces it", cite(inquiry, end->call));
    else
        say(inquiry, "no later call samples, copies or shows that");
    if (!is_replaced && !capture_goes_on(inquiry->inspector->capture, event))
        doubt(inquiry, "a frame after the capture might; capture two frames to rule that out");
    else if (!is_replaced && fate->trail.is_cut && reader)
        doubt(inquiry, "only the next few frames were compared");
    if (reader)
        advise(inquiry, (int64_t)fate->usage->events.items[reader->event].call,
               "check which part this call reads, and whether it shows itself");
    else
        advise(inquiry, event == inquiry->event ? setter_of(inquiry, GL_DRAW_FRAMEBUFFER_BINDING, 0) : (int64_t)event->call,
               "draw to the framebuffer that is shown, or sample or blit this target afterwards");
}

/* The last probe that differs and counts: depth and stencil do only if the draw writes no colour. */
static const struct probe *last_difference(const struct fate *fate)
{
    const struct probe *last = NULL;
    bool has_color = own_change(fate, GL_COLOR);
    array_for_each(probe, &fate->trail.probes)
        if (probe->differs && (probe->use->aspect == GL_COLOR || !has_color))
            last = probe;
    return last;
}

/* The next probe of the same image, if that shows it overwritten before it has served its purpose. */
static const struct probe *overwritten_at(const struct fate *fate, const struct probe *last)
{
    const struct use *reader = reader_of(fate->usage, last->use);
    bool is_surface = fate->usage->objects.items[last->use->object].kind == OBJECT_NONE;
    for (const struct probe *next = last + 1; next < fate->trail.probes.items + fate->trail.probes.count; next++)
        if (next->is_read && !next->is_picture && uses_overlap(next->use, last->use))
            return next->event->frame == last->event->frame && (is_surface || !reader || reader->event > next->use->event)
                       ? next
                       : NULL;
    return NULL;
}

/* Not even other colours made a difference that could be seen in its target. */
static void explain_traceless(struct fate *fate, bool has_paint)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct use *color = event_target(fate->usage, inquiry->event, GL_COLOR, USE_WRITES);
    const struct use *write = color ?: event_use(fate->usage, inquiry->event, ROLE_BIT(TARGET), USE_WRITES);
    bool is_seen_whole = color && color->first_layer == color->last_layer && fate->trail.probes.items->is_read;
    if (has_paint && is_seen_whole) {
        inquiry->reason = "color-mask";
        doubt(inquiry, "its fragments pass, but no output of its shader arrives in a colour buffer");
        advise(inquiry, setter_of(inquiry, GL_CURRENT_PROGRAM, 0), "write an output whose location has a draw buffer");
    } else if (!has_paint && color && (fate->reach & REACHES_PICTURE)) {
        call_visible(fate);
        doubt(inquiry, "its fragments pass and change nothing, and its shader cannot be replaced to see where they go");
    } else {
        explain_unpresented(fate, write, "fragments that make no difference in the first layer");
    }
}

static bool explain_end(struct fate *fate, bool has_paint, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct probe *last = last_difference(fate), *next = last ? overwritten_at(fate, last) : NULL;
    if (next) {
        describe_route(fate);
        return explain_overdrawn(fate, last, next, error);
    }
    if (!last) {
        explain_traceless(fate, has_paint);
    } else if (fate->reach & REACHES_NEXT_FRAME) {
        call_visible(fate);
        doubt(inquiry, "it changes no picture of the capture, but leaves its mark in %s, and frames take over what the "
                       "one before has left; capture two frames to be sure",
              object_named_by(inquiry, last->use));
    } else {
        /* Its own probe says more than that of the pass's last draw. */
        const struct probe *first = fate->trail.probes.items;
        while (!first->differs || !uses_overlap(first->use, last->use))
            first++;
        explain_unpresented(fate, first->use, pixels_of(inquiry, first));
    }
    describe_route(fate);
    return true;
}

/* A buffer may hold last frame's equal results, and then leaving the draw out proves nothing. */
static bool is_fed_onward(struct fate *fate)
{
    usage_for_each_use(use, fate->usage, fate->trail.draw)
    {
        if (!(FEEDING_ROLES >> use->role & 1) || !(use->access & USE_WRITES))
            continue;
        uint8_t *reach = reach_find(fate->usage, fate->inquiry->inspector->capture, NULL);
        const struct use *reader = use;
        while ((reader = usage_next(fate->usage, use, reader)) &&
               !((reader->access & USE_READS) && (reach[reader->event] & REACHES_PICTURE)))
            continue;
        free(reach);
        if (!reader && !(fate->reach & REACHES_NEXT_FRAME))
            continue;
        call_visible(fate);
        doubt(fate->inquiry, "it writes to %s, which %s uses for the picture; leaving it out changes no picture of the "
                             "capture, perhaps as an earlier frame wrote the same",
              object_named_by(fate->inquiry, use),
              reader ? cite(fate->inquiry, fate->usage->events.items[reader->event].call) : "the next frame");
        return true;
    }
    return false;
}

static bool choose_paint(struct fate *fate, enum paint *paint, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct use *color = event_target(fate->usage, inquiry->event, GL_COLOR, USE_WRITES);
    const struct record *record;
    *paint = PAINT_OWN;
    if (!color || event_use(fate->usage, inquiry->event, STORE_ROLES, USE_WRITES))
        return true;
    if (!replay_seek_before_call(inquiry->bench.replay, inquiry->call, &record, error))
        return false;
    bool needs_alpha = (color->access & USE_READS) || inquiry->bench.replay->gl.IsEnabled(GL_SAMPLE_ALPHA_TO_COVERAGE);
    enum paint wanted = needs_alpha ? PAINT_OPPOSITE_RGB : PAINT_OPPOSITE;
    *paint = bench_variant(&inquiry->bench, wanted) ? wanted : PAINT_OWN;
    return true;
}

/* Leaving the draw out changed no picture. It may still reach one, with values that were there already. */
static bool look_closer(struct fate *fate, enum stage loss, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct probe *color = own_change(fate, GL_COLOR);
    struct take take = {0};
    if (loss == STAGE_COUNT && !(color && color->rgb) && !judge_output(inquiry, error))
        return false;
    bool has_colors = loss == STAGE_COUNT && !inquiry->reason && event_target(fate->usage, inquiry->event, GL_COLOR, USE_WRITES);
    if (has_colors && !choose_paint(fate, &take.paint, error))
        return false;
    take.nudges_depth = !has_colors && own_change(fate, GL_DEPTH);
    take.inverts_stencil = !has_colors && event_target(fate->usage, inquiry->event, GL_STENCIL, USE_WRITES);
    if ((take.paint != PAINT_OWN || take.nudges_depth || take.inverts_stencil) && !compare(fate, take, error))
        return false;
    if (fate->shown) {
        explain_shown(fate);
        return true;
    }
    if (loss != STAGE_COUNT || inquiry->reason)
        return true;
    return (has_colors || fate->take.leaves_out || compare(fate, (struct take){.leaves_out = true}, error)) &&
           explain_end(fate, take.paint != PAINT_OWN, error);
}

bool judge_fate(struct inquiry *inquiry, enum stage loss, struct error *error)
{
    struct fate fate = {.inquiry = inquiry, .usage = inquiry->bench.usage};
    uint8_t *reach = reach_find(fate.usage, inquiry->inspector->capture, NULL);
    fate.reach = reach[inquiry->event - fate.usage->events.items];
    free(reach);
    bool done = trail_begin(&fate.trail, &inquiry->bench, inquiry->event, error) &&
                compare(&fate, (struct take){.leaves_out = true}, error);
    if (done && fate.shown)
        explain_shown(&fate);
    else if (done && !is_fed_onward(&fate))
        done = look_closer(&fate, loss, error);
    done = done && (inquiry->reason || explain_loss(inquiry, loss, error));
    if (done && strcmp(inquiry->reason, "visible") != 0) {
        bool ends_unseen = strcmp(inquiry->reason, "never-presented") == 0 || event_use(fate.usage, inquiry->event, FEEDING_ROLES | ROLE_BIT(QUERY), USE_WRITES);
        if (ends_unseen && (fate.reach & REACHES_OUTSIDE))
            doubt(inquiry, "the program reads its results back or shares them as an EGLImage, where they cannot be followed");
        array_for_each(probe, &fate.trail.probes)
            if (probe->is_picture && !probe->is_read && !inquiry->in_doubt)
                doubt(inquiry, "this driver cannot read the picture of frame %" PRIu64, probe->event->frame);
    }
    trail_finish(&fate.trail);
    return done;
}
