/* The objects of the graph, and the memory that they share. */
#include "common/gl/call_data.h"
#include "common/gl/state/undo.h"
#include "replay/questions/usage/builder.h"

/* The name that the shim gives to an object that was deleted while something still held it. */
#define NAMELESS 0xF0000000u

static uint32_t memory_add(struct usage *usage)
{
    (void)array_add(&usage->memories);
    return usage->memories.count - 1;
}

/* `object` is NULL for a surface, and for what GL holds under a name that the replay has lost. */
static struct node *node_add(struct builder *builder, uint64_t key, enum gl_object_kind kind, GLuint name,
                             const struct replay_object *object)
{
    struct usage *usage = builder->usage;
    struct node *node = *array_add(&builder->nodes) = NEW(struct node);
    *node = (struct node){.index = usage->objects.count, .alias.memory = memory_add(usage), .object = object};
    const struct entity *entity = object ? outline_entity(builder->outline, entity_hold(&object->entity)) : NULL;
    *array_add(&usage->objects) = (struct usage_object){kind, name, entity_hold(entity), .memory = node->alias.memory};
    map_put(&builder->by_name, key, node);
    return node;
}

static struct node *node_of_object(struct builder *builder, const struct replay_object *object)
{
    if (!object)
        return NULL;
    const struct entity *entity = &object->entity;
    uint64_t key = entity->name ? name_key(entity->owner, entity->kind, object->name) : entity_key(entity);
    struct node *node = map_get(&builder->by_name, key);
    return node && node->object == object ? node : node_add(builder, key, entity->kind, entity->name, object);
}

struct node *node_of(struct builder *builder, enum gl_object_kind kind, GLuint name)
{
    const struct replay *replay = builder->replay;
    uint64_t key = name_key(name_owner(replay_capture(replay), replay_context(replay), kind), kind, name);
    if (!name)
        return NULL;
    return node_of_object(builder, replay_object(replay, kind, name))
               ?: map_get(&builder->by_name, key) ?: node_add(builder, key, kind, NAMELESS, NULL);
}

struct node *node_of_surface(struct builder *builder, uint32_t surface)
{
    if (!surface || surface > replay_capture(builder->replay)->surfaces.count)
        return NULL;
    uint64_t key = name_key(0, OBJECT_NONE, surface);
    return map_get(&builder->by_name, key) ?: node_add(builder, key, OBJECT_NONE, surface, NULL);
}

struct node *node_bound(struct builder *builder, GLenum target)
{
    if (target == GL_RENDERBUFFER)
        return node_of(builder, OBJECT_RENDERBUFFER, gl_integer(builder->gl, GL_RENDERBUFFER_BINDING));
    if (texture_target_index(target) < 0)
        return node_of(builder, OBJECT_BUFFER, bound_buffer(builder->gl, target));
    GLuint name = bound_texture(builder->gl, target);
    return name ? node_of(builder, OBJECT_TEXTURE, name)
                : node_of_object(builder, replay_bound_texture(builder->replay, target));
}

struct node *node_captured(struct builder *builder, enum gl_object_kind kind, GLuint captured_name)
{
    const struct entity_table *table = replay_entities(builder->replay);
    uint32_t context = builder->event.context;
    return context - 1 < table->capture->contexts.count
               ? node_of_object(builder, replay_object_of(entity_find(table, context, kind, captured_name)))
               : NULL;
}

const struct shape *node_shape(const struct node *node)
{
    static const struct shape unknown;
    return node && node->object ? &node->object->entity.shape : &unknown;
}

struct use use_of_all(enum use_role role, unsigned access, int slot)
{
    return (struct use){.role = role,
                        .access = access,
                        .slot = slot,
                        .last_level = USAGE_ALL,
                        .last_layer = USAGE_ALL,
                        .end = UINT64_MAX};
}

struct use use_of_image(enum use_role role, unsigned access, int level, int first_layer, int layers)
{
    struct use use = use_of_all(role, access, 0);
    use.first_level = use.last_level = level;
    use.first_layer = first_layer;
    use.last_layer = layers == USAGE_ALL ? USAGE_ALL : first_layer + layers - 1;
    return use;
}

struct use use_of_bytes(enum use_role role, unsigned access, int slot, uint64_t offset, uint64_t size)
{
    struct use use = use_of_all(role, access, slot);
    use.offset = offset;
    use.end = size ? offset + size : UINT64_MAX;
    return use;
}

/* "All levels" and "all layers" of a texture view must not reach into the rest of the original texture. */
static void limit_to_shape(struct use *use, const struct shape *shape)
{
    int last_level = 0, layers = 1;
    array_for_each(level, &shape->levels) {
        last_level = MAX(level->level, last_level);
        layers = level->face + level->depth > layers ? level->face + level->depth : layers;
    }
    if (use->last_level > last_level && use->first_level != use->last_level)
        use->last_level = MAX(last_level, use->first_level);
    if (use->last_layer == USAGE_ALL)
        use->last_layer = layers - 1;
}

void use_add(struct builder *builder, struct node *node, struct use use)
{
    struct usage *usage = builder->usage;
    if (!node)
        return;
    if (node_shape(node)->levels.count) {
        limit_to_shape(&use, node_shape(node));
        use.first_level += node->alias.level;
        use.last_level += node->alias.level;
        use.first_layer += node->alias.layer;
        use.last_layer += node->alias.layer;
    }
    use.memory = node->alias.memory;
    builder->event.use_count++;
    *array_add(&builder->used_objects) = node->index;
    *array_add(&usage->uses) = use;
}

static void node_share(struct builder *builder, struct node *node, struct alias alias)
{
    node->alias = alias;
    builder->usage->objects.items[node->index].memory = alias.memory;
}

static void mark_sibling(struct builder *builder, struct node *node)
{
    node->is_sibling = builder->usage->objects.items[node->index].is_exported = true;
}

void node_orphan(struct builder *builder, struct node *node)
{
    if (!node || !node->is_sibling)
        return;
    node->is_sibling = false;
    node_share(builder, node, (struct alias){.memory = memory_add(builder->usage)});
}

static void follow_image_source(struct builder *builder, const struct gl_call *call)
{
    const union gl_value *args = call->args;
    struct image_source image = image_source_find(replay_entities(builder->replay), call);
    struct node *source = node_of_object(builder, replay_object_of(image.object));
    if (!source)
        return;
    struct alias alias = source->alias;
    alias.level += (uint8_t)args[4].i;
    alias.layer += image.layer;
    mark_sibling(builder, source);
    free(map_put(&builder->images, args[0].u, memory_copy(&alias, sizeof alias)));
}

static void follow_image_target(struct builder *builder, uint64_t image, struct node *target)
{
    struct alias *alias = map_get(&builder->images, image);
    if (!alias) {
        alias = memory_copy(&(struct alias){.memory = memory_add(builder->usage)}, sizeof *alias);
        map_put(&builder->images, image, alias);
    }
    node_share(builder, target, *alias);
    mark_sibling(builder, target);
}

void nodes_follow_alias(struct builder *builder, const struct record *record, struct node *bound)
{
    const union gl_value *args = record->call.args;
    struct node *view, *original;
    switch (gl_call_canonical(&record->call)) {
    case CMD_glspyImageFrom:
        follow_image_source(builder, &record->call);
        break;
    case CMD_glEGLImageTargetTexture2DOES:
    case CMD_glEGLImageTargetRenderbufferStorageOES:
    case CMD_glEGLImageTargetTexStorageEXT:
        if (bound)
            follow_image_target(builder, args[1].u, bound);
        break;
    case CMD_glTextureViewOES:
        view = node_captured(builder, OBJECT_TEXTURE, args[0].u);
        original = node_captured(builder, OBJECT_TEXTURE, args[2].u);
        if (view && original)
            node_share(builder, view,
                       (struct alias){original->alias.memory, original->alias.level + (uint8_t)args[4].u,
                                      original->alias.layer + (uint16_t)args[6].u});
        break;
    case CMD_glTexBuffer:
    case CMD_glTexBufferRange:
        original = node_captured(builder, OBJECT_BUFFER, args[2].u);
        if (bound)
            node_share(builder, bound,
                       original ? original->alias : (struct alias){.memory = memory_add(builder->usage)});
        break;
    default:
        break;
    }
}

bool nodes_run_deletion(struct builder *builder, const struct record *record, struct error *error)
{
    enum gl_object_kind kind = gl_call_object_kind(&record->call, 1);
    bool has_images = kind == OBJECT_TEXTURE || kind == OBJECT_RENDERBUFFER;
    AUTO_FREE ARRAY(GLuint) names = {0};
    for (size_t i = 0;
         (has_images || kind == OBJECT_BUFFER || kind == OBJECT_QUERY) && i < call_array_length(&record->call, 1);
         i++) {
        struct node *node = node_captured(builder, kind, ((const GLuint *)gl_pointer(record->call.args[1]))[i]);
        if (node && has_images)
            *array_add(&names) = node->object->name;
    }
    bool done = replay_step(builder->replay, error) == STEP_DONE;
    array_for_each(name, &names)
        name_reserve(builder->gl, kind, *name);
    return done;
}

void nodes_finish(struct builder *builder)
{
    array_for_each(node, &builder->nodes) {
        entity_release((const struct entity *)(*node)->object);
        free(*node);
    }
    array_finish(&builder->nodes);
    array_finish(&builder->used_objects);
    map_finish(&builder->by_name, NULL);
    map_finish(&builder->images, free);
}
