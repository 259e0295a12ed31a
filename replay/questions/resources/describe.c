/* A resource as JSON: its shape, and the calls that use it. */
#include "replay/questions/resources/catalog.h"

const char *const face_names[CUBE_FACES] = {"+x", "-x", "+y", "-y", "+z", "-z"};

static void add_size(cJSON *item, const struct shape *shape, const struct level *level)
{
    json_add_enum(item, "format", GROUP_InternalFormat, level->format.internal);
    json_add_count(item, "width", level->width);
    json_add_count(item, "height", level->height);
    json_add_count(item, "layers",
                   shape->target == GL_TEXTURE_CUBE_MAP_ARRAY ? level->depth / CUBE_FACES : level->depth);
}

static int compare_levels(const void *a, const void *b)
{
    const struct level *one = a, *other = b;
    return ORDER(one->level, other->level) ?: ORDER(one->face, other->face);
}

static void describe_images(const struct shape *shape, cJSON *item)
{
    size_t count = shape->levels.count, level_count = 0;
    cJSON *images = cJSON_CreateArray(), *aspects = cJSON_CreateArray();
    AUTO_FREE struct level *levels = count ? memory_copy(shape->levels.items, count * sizeof *levels) : NULL;
    if (count) {
        qsort(levels, count, sizeof *levels, compare_levels);
        json_add_enum(item, "target", GROUP_TextureTarget, shape->target);
        add_size(item, shape, levels);
        json_add_count(item, "faces",
                       shape->target == GL_TEXTURE_CUBE_MAP || shape->target == GL_TEXTURE_CUBE_MAP_ARRAY ? CUBE_FACES
                                                                                                          : 1);
        json_add_count(item, "samples", shape->samples);
        for (int i = 0; i < ASPECT_COUNT; i++)
            if (gl_format_has_aspect(&levels->format, GL_COLOR + i))
                cJSON_AddItemToArray(aspects, json_text(buffer_names[i]));
    }
    for (size_t i = 0; i < count; i++) {
        cJSON *image = json_add_item(images);
        level_count += i == 0 || levels[i].level != levels[i - 1].level;
        json_add_count(image, "level", levels[i].level);
        if (shape->target == GL_TEXTURE_CUBE_MAP)
            cJSON_AddStringToObject(image, "face", face_names[levels[i].face]);
        add_size(image, shape, &levels[i]);
        json_add_count(image, "bytes", level_bytes(shape, &levels[i]));
    }
    json_add_count(item, "level_count", level_count);
    cJSON_AddItemToObject(item, "aspects", aspects);
    cJSON_AddItemToObject(item, "levels", images);
}

/* Numbers come in order, so a repeat is the last. */
static void add_once(cJSON *array, uint64_t number)
{
    if (!array->child || array->child->prev->valuedouble != (double)number)
        cJSON_AddItemToArray(array, cJSON_CreateNumber((double)number));
}

struct use_group {
    const struct use *first;
    cJSON *calls, *draws;
};

static bool is_alike(const struct use *one, const struct use *other)
{
    return one->role == other->role && !((one->access ^ other->access) & (USE_READS | USE_WRITES)) &&
           uses_match_images(one, other);
}

static struct use_group add_group(cJSON *uses, const struct use *use, bool has_images)
{
    cJSON *item = json_add_item(uses);
    cJSON_AddStringToObject(item, "role", use_role_name(use->role));
    cJSON_AddBoolToObject(item, "reads", (use->access & USE_READS) != 0);
    cJSON_AddBoolToObject(item, "writes", (use->access & USE_WRITES) != 0);
    if (use->aspect)
        cJSON_AddStringToObject(item, "aspect", buffer_names[use->aspect - GL_COLOR]);
    if (has_images && use->last_level != USAGE_ALL)
        cJSON_AddItemToObject(item, "levels", cJSON_CreateIntArray((int[]){use->first_level, use->last_level}, 2));
    if (has_images && use->last_layer != USAGE_ALL)
        cJSON_AddItemToObject(item, "layers", cJSON_CreateIntArray((int[]){use->first_layer, use->last_layer}, 2));
    cJSON *calls = cJSON_AddArrayToObject(item, "calls");
    return (struct use_group){use, calls, cJSON_AddArrayToObject(item, "draws")};
}

static void describe_uses(const struct resource *resource, cJSON *item)
{
    cJSON *readers = cJSON_AddArrayToObject(item, "read_by"), *writers = cJSON_AddArrayToObject(item, "written_by");
    cJSON *uses = cJSON_AddArrayToObject(item, "uses");
    AUTO_FREE ARRAY(struct use_group) groups = {0};
    for (const struct use *use = resource->used ? resource->used->first_use : NULL; use; use = use->next_of_object) {
        const struct usage_event *event = use->event;
        size_t at = 0;
        if (!use->access)
            continue;
        while (at < groups.count && !is_alike(groups.items[at].first, use))
            at++;
        if (at == groups.count)
            *array_add(&groups) = add_group(uses, use, resource->kind != OBJECT_BUFFER);
        add_once(groups.items[at].calls, event->call);
        if (event->draw >= 0)
            add_once(groups.items[at].draws, event->draw);
        if (event->draw >= 0 && (use->access & USE_READS))
            add_once(readers, event->draw);
        if (event->draw >= 0 && (use->access & USE_WRITES))
            add_once(writers, event->draw);
    }
}

void resource_describe(const struct resource *resource, cJSON *item)
{
    entity_describe(item, &resource->object->entity, resource->label);
    json_add_index(item, "bytes", resource->size_is_known ? (int64_t)resource->bytes : -1);
    if (resource->owner)
        entity_describe(cJSON_AddObjectToObject(item, "memory_of"), &resource->owner->object->entity,
                        resource->owner->label);
    if (resource->kind != OBJECT_BUFFER)
        describe_images(&resource->object->entity.shape, item);
    else if (resource->buffer.usage)
        json_add_enum(item, "usage", GROUP_BufferUsageARB, resource->buffer.usage);
    if (resource->buffer.mapping)
        cJSON_AddTrueToObject(item, "mapped");
    describe_uses(resource, item);
}
