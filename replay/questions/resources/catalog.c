#include "replay/questions/resources/catalog.h"

static size_t texel_bytes(const struct gl_format *format)
{
    /* For these, gl_format has an upload type that is wider than their storage. */
    switch (format->internal) {
    case GL_LUMINANCE4_ALPHA4_OES:
        return 1;
    case GL_RGB565:
    case GL_RGBA4:
    case GL_RGB5_A1:
        return 2;
    case GL_R11F_G11F_B10F:
    case GL_RGB9_E5:
        return 4;
    default:
        return pixel_size(format->format, format->type);
    }
}

uint64_t level_bytes(const struct shape *shape, const struct level *level)
{
    if (level->compressed)
        return compressed_size(&level->format, level->width, level->height, level->depth);
    uint64_t samples = shape->samples > 1 && !shape->implicit_resolve ? shape->samples : 1;
    return (uint64_t)level->width * level->height * level->depth * samples * texel_bytes(&level->format);
}

static void add_resource(struct catalog *catalog, uint32_t context, const struct replay_object *object)
{
    struct resource *resource = array_add(&catalog->resources);
    const struct entity *entity = outline_entity(catalog->outline, &object->entity);
    *resource = (struct resource){
        .kind = entity->kind,
        .object = object,
        .entity = entity,
        .context = context,
        .group = catalog->inspector->capture->contexts.items[context - 1].group,
        .label = entity_label(entity, catalog->last_call),
        .size_is_known = true,
    };
    /* To ask about a name that has never been bound would make a buffer of it. */
    if (entity->kind == OBJECT_BUFFER && replay_gl(catalog->replay)->IsBuffer(object->name))
        resource->buffer = buffer_info_named(replay_gl(catalog->replay), object->name);
    resource->bytes = resource->buffer.size;
    array_for_each(level, &object->entity.shape.levels) {
        resource->bytes += level_bytes(&object->entity.shape, level);
        resource->size_is_known &=
            level_bytes(&object->entity.shape, level) || !level->width || !level->height || !level->depth;
    }
}

bool catalog_enter(struct catalog *catalog, const struct resource *resource, struct error *error)
{
    return replay_enter_context(catalog->replay, resource->context, error);
}

static bool list_context(struct catalog *catalog, uint32_t id, struct map *listed_groups, struct error *error)
{
    const struct context_facts *context = &catalog->inspector->capture->contexts.items[id - 1];
    if (!replay_has_context(catalog->replay, id))
        return true;
    bool lists_group = !map_put(listed_groups, context->group, catalog);
    if (lists_group && !replay_enter_context(catalog->replay, id, error))
        return false;
    map_for_each(each, &replay_entities(catalog->replay)->by_key) {
        const struct entity *entity = each->value;
        if (entity->default_target
                ? entity->owner == id && entity->shape.levels.count
                : lists_group && entity->kind <= OBJECT_RENDERBUFFER && entity->owner == context->group)
            add_resource(catalog, id, each->value);
    }
    gl_succeeded(replay_gl(catalog->replay));
    return true;
}

static int compare_resources(const void *a, const void *b)
{
    const struct resource *x = a, *y = b;
    return ORDER(x->group, y->group) ?: ORDER(x->kind == OBJECT_BUFFER, y->kind == OBJECT_BUFFER) ?: ORDER(x->kind, y->kind)
        ?: ORDER(x->entity->name, y->entity->name) ?: ORDER(x->context, y->context) ?: ORDER(x->object->entity.shape.target, y->object->entity.shape.target);
}

static void find_uses(struct catalog *catalog)
{
    struct map by_entity = {0};
    array_for_each(object, &catalog->usage->objects)
        if (!map_get(&by_entity, (uintptr_t)object->entity))
            map_put(&by_entity, (uintptr_t)object->entity, object);
    array_for_each(each, &catalog->resources)
        each->used = map_get(&by_entity, (uintptr_t)each->entity);
    map_finish(&by_entity, NULL);
}

/* Among resources that share memory, the largest is taken to own it. */
static void find_owners(struct catalog *catalog)
{
    struct map owners = {0};
    array_for_each(each, &catalog->resources) {
        const struct resource *owner = each->used ? map_get(&owners, each->used->memory) : NULL;
        if (each->used && (!owner || each->bytes > owner->bytes))
            map_put(&owners, each->used->memory, each);
    }
    array_for_each(each, &catalog->resources) {
        const struct resource *owner = each->used ? map_get(&owners, each->used->memory) : NULL;
        each->owner = owner == each ? NULL : owner;
    }
    map_finish(&owners, NULL);
}

static bool list_resources(struct catalog *catalog, struct error *error)
{
    struct replay *replay = catalog->replay;
    struct map listed_groups = {0};
    if (!place_seek(replay, catalog->inspector->capture, catalog->place, error))
        return false;
    catalog->calls_done = replay_calls_done(replay);
    catalog->last_call = MAX(catalog->calls_done, 1) - 1;
    uint32_t current = replay_context(replay);
    bool listed = !current || list_context(catalog, current, &listed_groups, error);
    for (uint32_t id = 1; listed && id <= replay_capture(replay)->contexts.count; id++)
        listed = id == current || list_context(catalog, id, &listed_groups, error);
    map_finish(&listed_groups, NULL);
    array_sort(&catalog->resources, compare_resources);
    find_uses(catalog);
    find_owners(catalog);
    return listed;
}

bool catalog_start(struct catalog *catalog, struct inspector *inspector, const struct options *options,
                   struct error *error)
{
    *catalog = (struct catalog){.inspector = inspector};
    return place_parse(inspector->capture, options, &catalog->place, error) &&
           (catalog->outline = outline_get(inspector, error)) && (catalog->usage = usage_get(inspector, error)) &&
           (catalog->replay = inspector_replay(inspector, error)) && list_resources(catalog, error);
}

void catalog_finish(struct catalog *catalog)
{
    array_finish(&catalog->resources);
}

const struct resource *catalog_find(const struct catalog *catalog, const char *text, struct error *error)
{
    struct entity_selector selector;
    bool is_name = entity_selector_parse(text, &selector);
    const struct resource *found = NULL;
    AUTO_FREE entity_list fitting = {0};
    array_for_each(each, &catalog->resources) {
        if ((each->label && strcasecmp(each->label, text) == 0) ||
            (is_name && entity_selector_matches(&selector, each->entity))) {
            *array_add(&fitting) = &each->object->entity;
            found = each;
        }
    }
    bool is_one = fitting.count == 1;
    if (!found)
        error_set(error, "there is no texture, renderbuffer or buffer '%.200s' at that point; see `glspy resources`",
                  text);
    else if (!is_one)
        entities_refuse(fitting.items, fitting.count, text, error);
    return is_one ? found : NULL;
}
