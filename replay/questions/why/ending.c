/* Explains a draw that changes its target but no picture, by finding where its effect is lost. */
#include <inttypes.h>

#include "replay/questions/why/fate.h"

static bool blame_missing_depth(struct fate *fate, const struct usage_event *cover, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct use *own = event_target(inquiry->event, GL_DEPTH, 0);
    const struct use *tested = event_target(cover, GL_DEPTH, USE_READS);
    if (own && (own->access & USE_WRITES) && cover->draw >= 0)
        say(inquiry, tested ? "that draw passes the depth test" : "that draw does not test depth");
    if (!own || !tested || (own->access & USE_WRITES) || !uses_overlap(own, tested))
        return true;
    if (!fate_compare(fate, (struct alteration){.writes_depth = true}, error))
        return false;
    if (!fate->shown)
        return true;
    GLenum culprit = history_value(&inquiry->walk.history, GL_DEPTH_TEST, 0) ? GL_DEPTH_WRITEMASK : GL_DEPTH_TEST;
    say(inquiry, "it writes no depth, because %s is off (%s), so draws that lie behind it pass",
        enum_text(GROUP_NONE, culprit), origin_text(inquiry, culprit));
    say(inquiry, "with depth written, %s of the picture change", pixels_of(inquiry, fate->shown));
    advise(inquiry, setter_of(inquiry, culprit, 0), "write depth in this draw, or draw it after what lies behind it");
    return true;
}

static bool explain_overdrawn(struct fate *fate, const struct probe *from, const struct probe *to, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct use *cover = NULL;
    if (from->count && !trail_find_cover(&fate->trail, fate->alteration, from, to, &cover, error))
        return false;
    inquiry->reason = REASON_OVERDRAWN;
    say(inquiry, "%s the %s of %s of %s, and all of that is overwritten",
        from->event == inquiry->event ? "it writes"
                                      : phrase(inquiry, "through %s it reaches", cite(inquiry, from->event->call)),
        aspect_noun(from->use->aspect), pixels_of(inquiry, from), use_object_text(from->use));
    if (!cover) {
        say(inquiry, "that has happened by %s", cite(inquiry, to->event->call));
        advise(inquiry, NO_CALL, "draw it later, or leave it out");
        return true;
    }
    const struct usage_event *event = cover->event;
    say(inquiry, "at pixel %" PRIu64 ", %" PRIu64 ", %s %s it", from->position.x, from->position.y,
        cite(inquiry, event->call), cover->role == USE_CLEAR ? "clears" : "covers");
    inquiry->pixel = (struct example_pixel){"call", event->call, from->position};
    advise(inquiry, (int64_t)event->call, "make this call before the draw, or leave the draw out");
    return from->event != inquiry->event || from->use->aspect != GL_COLOR || blame_missing_depth(fate, event, error);
}

static void explain_unpresented(struct fate *fate, const struct use *write, const char *pixels)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct usage_event *event = write->event;
    struct later_uses after = later_uses_of(write);
    bool is_read_on_gpu = after.reader && after.reader->role != USE_READ_BACK;
    inquiry->reason = after.is_overwritten ? REASON_OVERDRAWN : REASON_NEVER_PRESENTED;
    say(inquiry, "%s %s of %s",
        event == inquiry->event ? "it writes" : phrase(inquiry, "by %s it has reached", cite(inquiry, event->call)),
        pixels, use_object_text(write));
    if (after.reader)
        say(inquiry, "%s reads that, but no picture depends on those pixels", cite(inquiry, after.reader->event->call));
    else if (after.end)
        say(inquiry, "nothing samples, copies or shows that before %s replaces it",
            cite(inquiry, after.end->event->call));
    else
        say(inquiry, "no later call samples, copies or shows that");
    if (!after.end && !capture_goes_on(inquiry->inspector->capture, event))
        doubt(inquiry, "a frame after the capture might use it; capture two frames to rule that out");
    else if (!after.end && after.reader && fate->trail.is_cut)
        doubt(inquiry, "only the next few frames were compared");

    if (after.end && after.is_overwritten)
        advise(inquiry, (int64_t)after.end->event->call, "make this call before the draw, or leave the draw out");
    else if (is_read_on_gpu)
        advise(inquiry, (int64_t)after.reader->event->call,
               "check which part this call reads, and whether its own result is visible");
    else
        advise(inquiry,
               event == inquiry->event ? setter_of(inquiry, GL_DRAW_FRAMEBUFFER_BINDING, 0) : (int64_t)event->call,
               "draw to the framebuffer that is shown, or sample or blit this target afterwards");
}

/* The last probe that differs. Depth and stencil count only if the draw writes no colour. */
static const struct probe *last_difference(const struct fate *fate)
{
    const struct probe *last = NULL;
    bool has_color = event_target(fate->trail.draw, GL_COLOR, USE_WRITES);
    array_for_each(probe, &fate->trail.probes)
        if (probe->differs && (probe->use->aspect == GL_COLOR || !has_color))
            last = probe;
    return last;
}

/* The next probe of the same image, if it shows that the difference was overwritten before any call read it. */
static const struct probe *overwritten_at(const struct fate *fate, const struct probe *last)
{
    const struct use *reader = later_uses_of(last->use).reader;
    bool is_surface = last->use->object->kind == OBJECT_NONE;
    for (const struct probe *next = last + 1; next < fate->trail.probes.items + fate->trail.probes.count; next++)
        if (next->is_read && !next->is_picture && uses_overlap(next->use, last->use))
            return next->event->frame == last->event->frame &&
                           (is_surface || !reader || reader->event > next->use->event)
                       ? next
                       : NULL;
    return NULL;
}

/* For a draw that makes no difference in its target, even when its shader puts out other colours. */
static void explain_no_difference(struct fate *fate, bool has_paint)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct use *color = event_target(inquiry->event, GL_COLOR, USE_WRITES);
    const struct use *write = color ?: event_use(inquiry->event, ROLE_BIT(TARGET), USE_WRITES);
    bool is_seen_whole = color && color->first_layer == color->last_layer && fate->trail.probes.items->is_read;
    if (has_paint && is_seen_whole) {
        inquiry->reason = REASON_COLOR_MASK;
        doubt(inquiry, "its fragments pass, but no output of its shader arrives in a colour buffer");
        advise(inquiry, setter_of(inquiry, GL_CURRENT_PROGRAM, 0), "write an output whose location has a draw buffer");
    } else if (!has_paint && color && (fate->reach & REACHES_PICTURE)) {
        conclude_visible(fate);
        doubt(inquiry, "its fragments pass and change nothing, and its shader cannot be replaced to see where they go");
    } else {
        explain_unpresented(fate, write, "fragments that make no difference in the first layer");
    }
}

bool explain_end(struct fate *fate, bool has_paint, struct error *error)
{
    struct inquiry *inquiry = fate->inquiry;
    const struct probe *last = last_difference(fate), *next = last ? overwritten_at(fate, last) : NULL;
    if (next) {
        describe_route(fate);
        return explain_overdrawn(fate, last, next, error);
    }
    if (!last) {
        explain_no_difference(fate, has_paint);
    } else if (fate->reach & REACHES_NEXT_FRAME) {
        conclude_visible(fate);
        doubt(inquiry,
              "it changes no picture of the capture, but it changes %s, which each frame takes over from the one "
              "before; capture two frames to be sure",
              use_object_text(last->use));
    } else {
        /* The first probe of the image is nearer to the draw than the one at the end of the pass. */
        const struct probe *first = fate->trail.probes.items;
        while (!first->differs || !uses_overlap(first->use, last->use))
            first++;
        explain_unpresented(fate, first->use, pixels_of(inquiry, first));
    }
    describe_route(fate);
    return true;
}
