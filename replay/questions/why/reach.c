/* Walks backward, with what later calls want of each memory. */
#include "replay/questions/why/reach.h"

struct want {
    const struct use *use;
    unsigned reach;
    bool is_written; /* by a call between here and the use */
};

typedef ARRAY(struct want) want_list;

const struct use *event_picture(const struct capture_file *capture, const struct usage_event *event)
{
    const struct capture_index *index = &capture->index;
    uint64_t frame = event->frame - capture->first_frame;
    const struct frame_entry *entry = frame < index->frames.count ? &index->frames.items[frame] : &index->unfinished;
    event_for_each_use(use, event) {
        if (use->role == USE_PRESENT || (entry->final_record == (int64_t)event->record && use_is_rendering(use)))
            return use;
    }
    return NULL;
}

bool capture_goes_on(const struct capture_file *capture, const struct usage_event *event)
{
    return event->frame + 1 < capture->first_frame + capture->index.frames.count;
}

struct afterlife afterlife_of(const struct use *write)
{
    struct afterlife after = {0};
    for (const struct use *use = write; (use = usage_next(write, use));) {
        if (!after.reader && (use->access & USE_READS) && use->role != USE_TARGET)
            after.reader = use;
        after.end = use_replaces(use, write) ? use : NULL;
    }
    after.is_overwritten = !after.reader && after.end && after.end->role != USE_INVALIDATE &&
                           after.end->event->frame == write->event->frame;
    return after;
}

static bool same_part(const struct use *one, const struct use *other)
{
    return uses_match_images(one, other) && one->offset == other->offset && one->end == other->end;
}

static void want_add(want_list *wants, const struct use *use, unsigned reach)
{
    struct want *found = NULL;
    /* Only the latest few are looked through: a buffer may be read in thousands of parts. */
    for (size_t i = wants->count; i-- > 0 && i + 8 >= wants->count && !found;)
        found = same_part(wants->items[i].use, use) ? &wants->items[i] : NULL;
    found = found ?: array_add(wants);
    *found = (struct want){use, found->reach | reach, false};
}

static unsigned satisfy(want_list *wants, const struct use *write)
{
    unsigned reach = 0;
    for (size_t i = wants->count; i-- > 0;) {
        struct want *want = &wants->items[i];
        if (!uses_overlap(want->use, write))
            continue;
        reach |= want->reach;
        want->is_written = true;
        if (use_replaces(write, want->use))
            array_remove(wants, want);
    }
    return reach;
}

static unsigned follow_event(const struct usage_event *event, const struct use *picture, want_list *wants)
{
    unsigned reach = picture ? REACHES_PICTURE : 0;
    if (picture)
        want_add(&wants[picture->memory], picture, reach);
    event_for_each_use(use, event) {
        bool is_exported = (use->access & USE_WRITES) && use->object->is_exported;
        bool is_read_back = (use->access & USE_READS) && (use->role == USE_READ_BACK || use->role == USE_MAP);
        reach |= is_exported || is_read_back ? REACHES_OUTSIDE : 0;
        /* A driver may ignore an invalidation. */
        if ((use->access & USE_WRITES) && use->role != USE_INVALIDATE)
            reach |= satisfy(&wants[use->memory], use);
    }
    event_for_each_use(use, event) {
        if (reach && (use->access & USE_READS))
            want_add(&wants[use->memory], use, reach);
    }
    return reach;
}

/* What the first frame takes over unchanged, the frame after the last will want too. */
static void wrap_around(want_list *wants)
{
    for (size_t i = wants->count; i-- > 0;) {
        struct want *want = &wants->items[i];
        bool is_carried =
            !want->is_written && (want->reach & REACHES_PICTURE) && want->use->object->kind != OBJECT_NONE;
        want->reach = REACHES_NEXT_FRAME;
        if (!is_carried)
            array_remove(wants, want);
    }
}

uint8_t *reach_find(const struct usage *usage, const struct capture_file *capture, const bool *idle)
{
    uint8_t *reach = memory_zeroed(usage->events.count + 1);
    want_list *wants = memory_zeroed((usage->memories.count + 1) * sizeof *wants);
    for (int round = 0; round < 2; round++) {
        for (size_t i = usage->events.count; i-- > 0;) {
            const struct usage_event *event = &usage->events.items[i];
            const struct use *picture = event_picture(capture, event);
            if (!idle || !idle[i])
                reach[i] |= follow_event(event, picture, wants);
            else if (picture)
                want_add(&wants[picture->memory], picture, REACHES_PICTURE);
        }
        for (size_t i = 0; i < usage->memories.count; i++)
            wrap_around(&wants[i]);
    }
    for (size_t i = 0; i < usage->memories.count; i++)
        array_finish(&wants[i]);
    free(wants);
    return reach;
}
