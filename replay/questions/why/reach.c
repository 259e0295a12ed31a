/* Walks the graph backward, and keeps for each memory the parts that later calls read. */
#include "replay/questions/why/reach.h"

struct demand {
    const struct use *use;
    unsigned reach;
    bool is_written; /* by a call between here and the use */
};

typedef ARRAY(struct demand) demand_list;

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

struct later_uses later_uses_of(const struct use *write)
{
    struct later_uses after = {0};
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

static void demand_add(demand_list *demands, const struct use *use, unsigned reach)
{
    struct demand *found = NULL;
    /* Only the latest few are looked through: a buffer may be read in thousands of parts. */
    for (size_t i = demands->count; i-- > 0 && i + 8 >= demands->count && !found;)
        found = same_part(demands->items[i].use, use) ? &demands->items[i] : NULL;
    found = found ?: array_add(demands);
    *found = (struct demand){use, found->reach | reach, false};
}

static unsigned satisfy(demand_list *demands, const struct use *write)
{
    unsigned reach = 0;
    for (size_t i = demands->count; i-- > 0;) {
        struct demand *demand = &demands->items[i];
        if (!uses_overlap(demand->use, write))
            continue;
        reach |= demand->reach;
        demand->is_written = true;
        if (use_replaces(write, demand->use))
            array_remove(demands, demand);
    }
    return reach;
}

static unsigned follow_event(const struct usage_event *event, const struct use *picture, demand_list *demands)
{
    unsigned reach = picture ? REACHES_PICTURE : 0;
    if (picture)
        demand_add(&demands[picture->memory], picture, reach);
    event_for_each_use(use, event) {
        bool is_exported = (use->access & USE_WRITES) && use->object->is_exported;
        bool is_read_back = (use->access & USE_READS) && (use->role == USE_READ_BACK || use->role == USE_MAP);
        reach |= is_exported || is_read_back ? REACHES_OUTSIDE : 0;
        /* A driver may ignore an invalidation. */
        if ((use->access & USE_WRITES) && use->role != USE_INVALIDATE)
            reach |= satisfy(&demands[use->memory], use);
    }
    event_for_each_use(use, event) {
        if (reach && (use->access & USE_READS))
            demand_add(&demands[use->memory], use, reach);
    }
    return reach;
}

/* If the first frame shows what an earlier one left, the frame after the capture will show what the last one left. */
static void wrap_around(demand_list *demands)
{
    for (size_t i = demands->count; i-- > 0;) {
        struct demand *demand = &demands->items[i];
        bool is_carried =
            !demand->is_written && (demand->reach & REACHES_PICTURE) && demand->use->object->kind != OBJECT_NONE;
        demand->reach = REACHES_NEXT_FRAME;
        if (!is_carried)
            array_remove(demands, demand);
    }
}

uint8_t *reach_find(const struct usage *usage, const struct capture_file *capture, const bool *idle)
{
    uint8_t *reach = memory_zeroed(usage->events.count + 1);
    AUTO_FREE demand_list *demands = NEW_ARRAY(demand_list, usage->memories.count);
    for (int round = 0; round < 2; round++) {
        for (size_t i = usage->events.count; i-- > 0;) {
            const struct usage_event *event = &usage->events.items[i];
            const struct use *picture = event_picture(capture, event);
            if (!idle || !idle[i])
                reach[i] |= follow_event(event, picture, demands);
            else if (picture)
                demand_add(&demands[picture->memory], picture, REACHES_PICTURE);
        }
        for (size_t i = 0; i < usage->memories.count; i++)
            wrap_around(&demands[i]);
    }
    for (size_t i = 0; i < usage->memories.count; i++)
        array_finish(&demands[i]);
    return reach;
}
