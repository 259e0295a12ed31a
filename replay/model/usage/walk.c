/* Walks through the graph, which replay/questions/usage/ builds. */
#include "replay/model/usage/usage.h"

const struct usage_event *usage_of_call(const struct usage *usage, uint64_t call)
{
    size_t count = array_count_up_to(&usage->events, call, call);
    const struct usage_event *event = count ? &usage->events.items[count - 1] : NULL;
    return event && event->call == call && event->is_call ? event : NULL;
}

const struct use *event_use(const struct usage_event *event, unsigned roles, unsigned access)
{
    event_for_each_use(use, event)
        if ((roles >> use->role & 1) && (use->access & access) == access)
            return use;
    return NULL;
}

const struct use *event_target(const struct usage_event *event, GLenum aspect, unsigned access)
{
    event_for_each_use(use, event)
        if (use->role == USE_TARGET && use->aspect == aspect && (use->access & access) == access)
            return use;
    return NULL;
}

bool uses_match_images(const struct use *one, const struct use *other)
{
    return one->aspect == other->aspect && one->first_level == other->first_level &&
           one->last_level == other->last_level && one->first_layer == other->first_layer &&
           one->last_layer == other->last_layer;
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

const struct use *usage_next(const struct use *origin, const struct use *previous)
{
    if (previous != origin && use_replaces(previous, origin))
        return NULL;
    for (const struct use *use = previous->after; use; use = use->after)
        if (use->event != origin->event && uses_overlap(use, origin))
            return use;
    return NULL;
}

const struct use *usage_last_write(const struct use *use)
{
    for (const struct use *earlier = use->before; earlier; earlier = earlier->before)
        if (earlier->event != use->event && (earlier->access & USE_WRITES) && uses_overlap(earlier, use))
            return earlier;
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

const char *use_object_text_in(struct short_text *room, const struct use *use)
{
    const struct usage_object *object = use->object;
    if (object->entity)
        return entity_text_in(room, object->entity, entity_label(object->entity, use->event->call));
    return object->kind == OBJECT_NONE ? short_text_format(room, "surface %u", object->name)
                                       : short_text_format(room, "a deleted %s", gl_object_kind_name(object->kind));
}
