/* Walks through the graph, which build.c makes. */
#include "replay/model/usage/usage.h"

const struct usage_event *usage_of_call(const struct usage *usage, uint64_t call)
{
    size_t low = 0, high = usage->events.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (usage->events.items[middle].call <= call)
            low = middle + 1;
        else
            high = middle;
    }
    const struct usage_event *event = low ? &usage->events.items[low - 1] : NULL;
    return event && event->call == call && event->is_call ? event : NULL;
}

bool uses_overlap(const struct use *one, const struct use *other)
{
    return one->memory == other->memory && (!one->aspect || !other->aspect || one->aspect == other->aspect) &&
           one->first_level <= other->last_level && other->first_level <= one->last_level &&
           one->first_layer <= other->last_layer && other->first_layer <= one->last_layer && one->offset < other->end &&
           other->offset < one->end;
}

bool use_replaces(const struct use *later, const struct use *earlier)
{
    return (later->access & USE_REPLACES) && later->memory == earlier->memory &&
           (!later->aspect || later->aspect == earlier->aspect) && later->first_level <= earlier->first_level &&
           later->last_level >= earlier->last_level && later->first_layer <= earlier->first_layer &&
           later->last_layer >= earlier->last_layer && later->offset <= earlier->offset && later->end >= earlier->end;
}

static size_t position_in(const use_list *list, uint32_t use)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->items[middle] < use)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct use *usage_next(const struct usage *usage, const struct use *origin, const struct use *previous)
{
    const use_list *list = &usage->memories.items[origin->memory];
    if (previous != origin && use_replaces(previous, origin))
        return NULL;
    for (size_t at = position_in(list, previous - usage->uses.items) + 1; at < list->count; at++) {
        const struct use *use = &usage->uses.items[list->items[at]];
        if (use->event != origin->event && uses_overlap(use, origin))
            return use;
    }
    return NULL;
}

const struct use *usage_last_write(const struct usage *usage, const struct use *use)
{
    const use_list *list = &usage->memories.items[use->memory];
    for (size_t at = position_in(list, use - usage->uses.items); at-- > 0;) {
        const struct use *earlier = &usage->uses.items[list->items[at]];
        if (earlier->event != use->event && (earlier->access & USE_WRITES) && uses_overlap(earlier, use))
            return earlier;
    }
    return NULL;
}

const char *use_role_name(enum use_role role)
{
    static const char *const names[USE_ROLE_COUNT] = {
        [USE_VERTICES] = "vertices", [USE_INDICES] = "indices",     [USE_INDIRECT] = "indirect",
        [USE_UNIFORMS] = "uniforms", [USE_SAMPLED] = "sampled",     [USE_IMAGE] = "image",
        [USE_STORAGE] = "storage",   [USE_ATOMIC] = "atomic",       [USE_FEEDBACK] = "feedback",
        [USE_TARGET] = "target",     [USE_QUERY] = "query",         [USE_CLEAR] = "clear",
        [USE_BLIT] = "blit",         [USE_COPY] = "copy",           [USE_MIPMAP] = "mipmap",
        [USE_ALLOCATE] = "allocate", [USE_UPLOAD] = "upload",       [USE_MAP] = "map",
        [USE_PRESENT] = "present",   [USE_READ_BACK] = "read-back", [USE_INVALIDATE] = "invalidate",
    };
    return names[role];
}

const char *usage_kind_name(enum gl_object_kind kind)
{
    return kind == OBJECT_NONE ? "surface" : gl_object_kind_name(kind);
}

void use_object_text(struct bytes *out, const struct usage *usage, const struct use *use)
{
    const struct usage_object *object = &usage->objects.items[use->object];
    if (object->entity)
        entity_text(out, object->entity, entity_label(object->entity, usage->events.items[use->event].call));
    else if (object->kind == OBJECT_NONE)
        bytes_printf(out, "surface %u", object->name);
    else
        bytes_printf(out, "a deleted %s", gl_object_kind_name(object->kind));
}
