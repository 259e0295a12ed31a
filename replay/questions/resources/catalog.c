#include "replay/questions/resources/catalog.h"

#include <inttypes.h>

#include "replay/model/outline/filter.h"

static size_t texel_bytes(const struct gl_format *format)
{
    /* These travel in a wider type than they are kept in. */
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

static void add_resource(struct catalog *catalog, uint32_t context, enum gl_object_kind kind,
                         const struct replay_object *object)
{
    struct resource *resource = array_add(&catalog->resources);
    uint64_t last_call = catalog->calls_done ? catalog->calls_done - 1 : 0;
    *resource = (struct resource){
        .kind = kind,
        .object = object,
        .context = context,
        .group = catalog->inspector->capture->contexts.items[context - 1].group,
        .entity = {.kind = kind, .name = object->captured_name},
        .label = object->captured_name
                     ? outline_label(catalog->outline, context, kind, object->captured_name, last_call)
                     : NULL,
        .size_is_known = true,
    };
    /* To ask about a name that has never been bound would make a buffer of it. */
    if (kind == OBJECT_BUFFER && replay_gl(catalog->replay)->IsBuffer(object->name))
        resource->buffer = buffer_info_named(replay_gl(catalog->replay), object->name);
    resource->bytes = resource->buffer.size;
    array_for_each(level, &object->shape.levels) {
        resource->bytes += level_bytes(&object->shape, level);
        resource->size_is_known &=
            level_bytes(&object->shape, level) || !level->width || !level->height || !level->depth;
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
    map_for_each(each, replay_default_textures(catalog->replay, id))
        if (((struct replay_object *)each->value)->shape.levels.count)
            add_resource(catalog, id, OBJECT_TEXTURE, each->value);
    if (map_put(listed_groups, context->group, catalog))
        return true;
    if (!replay_enter_context(catalog->replay, id, error))
        return false;
    for (enum gl_object_kind kind = OBJECT_BUFFER; kind <= OBJECT_RENDERBUFFER; kind++)
        map_for_each(each, replay_objects(catalog->replay, kind))
            add_resource(catalog, id, kind, each->value);
    gl_succeeded(replay_gl(catalog->replay));
    return true;
}

static int compare_resources(const void *a, const void *b)
{
    const struct resource *sides[] = {a, b};
    uint64_t keys[2][5];
    for (int i = 0; i < 2; i++) {
        const struct resource *side = sides[i];
        const uint64_t key[] = {side->group, side->kind == OBJECT_BUFFER ? OBJECT_KIND_COUNT : side->kind,
                                side->entity.name, side->context, side->object->shape.target};
        memcpy(keys[i], key, sizeof key);
    }
    for (size_t i = 0; i < LENGTH(keys[0]); i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

/* `owner` is the share group, or the context of a default texture, which goes by its target. */
static uint64_t object_key(enum gl_object_kind kind, uint32_t owner, GLuint name, GLenum default_target)
{
    return (uint64_t)(name ? kind : OBJECT_KIND_COUNT) << 58 | (uint64_t)owner << 32 | (name ?: default_target);
}

static void find_uses(struct catalog *catalog)
{
    struct map living = {0};
    array_for_each(object, &catalog->usage->objects) {
        uint64_t key = object_key(object->kind, object->group, object->name, object->default_target);
        const struct usage_object *namesake = map_get(&living, key);
        if (object->deleted_at >= catalog->calls_done && (!namesake || object->deleted_at < namesake->deleted_at))
            map_put(&living, key, object);
    }
    array_for_each(each, &catalog->resources)
        each->used = map_get(&living, object_key(each->kind, each->entity.name ? each->group : each->context,
                                                 each->entity.name, each->object->shape.target));
    map_finish(&living, NULL);
}

/* Of those that share memory, the largest is taken to own it. */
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
    uint32_t current = replay_context(replay);
    bool listed = !current || list_context(catalog, current, &listed_groups, error);
    for (uint32_t id = 1; listed && id <= replay_capture(replay)->contexts.count; id++)
        listed = id == current || list_context(catalog, id, &listed_groups, error);
    map_finish(&listed_groups, NULL);
    if (catalog->resources.count)
        qsort(catalog->resources.items, catalog->resources.count, sizeof(struct resource), compare_resources);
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

char *resource_id(const struct catalog *catalog, const struct resource *resource)
{
    const char *kind = gl_object_kind_name(resource->kind);
    if (!resource->entity.name)
        return text_format("%s:0@%u.%d", kind, resource->context, texture_target_index(resource->object->shape.target));
    bool is_one_group = true;
    array_for_each(context, &catalog->inspector->capture->contexts)
        is_one_group &= context->group == resource->group;
    return is_one_group ? text_format("%s:%u", kind, resource->entity.name)
                        : text_format("%s:%u@%u", kind, resource->entity.name, resource->group);
}

const struct resource *catalog_find(const struct catalog *catalog, const char *text, struct error *error)
{
    enum gl_object_kind kind;
    uint64_t name;
    bool is_name = object_name_parse(text, &kind, &name);
    const struct resource *found = NULL;
    struct bytes ids = {0};
    int count = 0;
    array_for_each(each, &catalog->resources) {
        char *id = resource_id(catalog, each);
        if (strcasecmp(id, text) == 0 || (each->label && strcasecmp(each->label, text) == 0) ||
            (is_name && each->entity.name == name && (!kind || kind == each->kind))) {
            bytes_printf(&ids, "%s%s", count++ ? ", " : "", id);
            found = each;
        }
        free(id);
    }
    if (count == 0)
        error_set(error, "there is no texture, renderbuffer or buffer '%.200s' at that point; see `glspy resources`",
                  text);
    else if (count > 1)
        error_set(error, "'%.200s' fits %d objects; choose one of %s", text, count, bytes_text(&ids));
    bytes_finish(&ids);
    return count == 1 ? found : NULL;
}
