#include "replay/questions/pixel/subject.h"

#include <inttypes.h>

const struct use *use_onto(const struct usage_event *event, const struct use *image)
{
    event_for_each_use(use, event)
        if (image && (use_is_rendering(use) || (use->access & USE_WRITES)) && uses_overlap(use, image))
            return use;
    return NULL;
}

/* The first of the buffers that the event renders to or shows. */
static const struct use *buffer_of(const struct usage_event *event, struct buffer_choice buffer)
{
    event_for_each_use(use, event)
        if ((use_is_rendering(use) || use->role == USE_PRESENT) && (!buffer.aspect || use->aspect == buffer.aspect) &&
            (buffer.color_attachment < 0 || use->slot == buffer.color_attachment))
            return use;
    return NULL;
}

static const struct usage_event *last_event(const struct usage *usage, const struct capture_file *capture,
                                            struct place place)
{
    bool is_call = place.kind == PLACE_DRAW || place.kind == PLACE_CALL;
    uint64_t end = is_call ? place_call(capture, place) : (uint64_t)place_final_record(&capture->index, place);
    for (size_t i = usage->events.count; i-- > 0;) {
        const struct usage_event *event = &usage->events.items[i];
        if ((is_call ? event->call : event->record) <= end && buffer_of(event, (struct buffer_choice){0, -1}))
            return event;
    }
    return NULL;
}

/* A picture or a clear names only some of the buffers that belong together, and a draw names all. */
static const struct usage_event *last_draw_onto(const struct usage *usage, const struct usage_event *last,
                                                const struct use *image)
{
    for (size_t i = last - usage->events.items + 1; i-- > 0;) {
        const struct use *use = use_onto(&usage->events.items[i], image);
        if (use && use->role == USE_TARGET)
            return &usage->events.items[i];
    }
    return last;
}

bool subject_find(const struct usage *usage, const struct capture_file *capture, struct place place,
                  struct buffer_choice buffer, struct subject *subject, struct error *error)
{
    const struct usage_event *last = last_event(usage, capture, place);
    if (!last)
        return fail(error, "nothing is drawn up to there; choose a later draw or call");
    const struct usage_event *draw = last_draw_onto(usage, last, buffer_of(last, (struct buffer_choice){0, -1}));
    *subject =
        (struct subject){.image = buffer_of(last, buffer) ?: buffer_of(draw, buffer), .first = last, .last = last};
    if (!subject->image)
        return fail(error, "nothing is drawn to that buffer at call %" PRIu64 "; choose another --buffer or draw",
                    last->call);
    for (int i = 0; i < 2 && subject->image->aspect == GL_COLOR; i++)
        subject->depth_stencil[i] = buffer_of(draw, (struct buffer_choice){GL_DEPTH + i, -1});
    while (subject->first > usage->events.items && subject->first[-1].frame == last->frame)
        subject->first--;
    return true;
}
