/* The objects of the graph, and the memory that they share. */
#include "common/gl/call_data.h"
#include "replay/questions/usage/builder.h"

/* As the shim names an object that was deleted while held. */
#define NAMELESS 0xF0000000u

static uint32_t memory_add(struct usage *usage)
{
    (void)array_add(&usage->memories);
    return usage->memories.count - 1;
}

static uint64_t key_of(enum gl_object_kind kind, uint32_t owner, GLuint name)
{
    return (uint64_t)kind << 58 | (uint64_t)owner << 32 | name;
}

static struct node *node_add(struct builder *builder, uint64_t key, struct usage_object object)
{
    struct usage *usage = builder->usage;
    struct node *node = *array_add(&builder->nodes) = NEW(struct node);
    object.deleted_at = USAGE_NEVER;
    object.memory = memory_add(usage);
    *node = (struct node){.index = usage->objects.count, .alias.memory = object.memory};
    *array_add(&usage->objects) = object;
    map_put(&builder->by_name, key, node);
    return node;
}

static uint32_t owner_of(const struct builder *builder, uint32_t context, enum gl_object_kind kind)
{
    return kind < OBJECT_FRAMEBUFFER ? replay_capture(builder->replay)->contexts.items[context - 1].group : context;
}

static struct node *node_in(struct builder *builder, uint32_t context, enum gl_object_kind kind, GLuint name,
                            const struct replay_object *object)
{
    if (!name)
        return NULL;
    uint32_t owner = owner_of(builder, context, kind);
    struct node *node = map_get(&builder->by_name, key_of(kind, owner, name));
    if (node && (!object || node->object == object))
        return node;
    node = node_add(
        builder, key_of(kind, owner, name),
        (struct usage_object){.kind = kind, .name = object ? object->captured_name : NAMELESS, .group = owner});
    node->object = replay_object_hold(object);
    return node;
}

struct node *node_of(struct builder *builder, enum gl_object_kind kind, GLuint name)
{
    return node_in(builder, replay_context(builder->replay), kind, name, replay_object(builder->replay, kind, name));
}

struct node *node_of_surface(struct builder *builder, uint32_t surface)
{
    if (!surface || surface > replay_capture(builder->replay)->surfaces.count)
        return NULL;
    uint64_t key = key_of(OBJECT_NONE, 0, surface);
    struct node *node =
        map_get(&builder->by_name, key) ?: node_add(builder, key, (struct usage_object){.name = surface});
    node->surface = surface;
    return node;
}

struct node *node_bound(struct builder *builder, GLenum target)
{
    int index = texture_target_index(target);
    if (target == GL_RENDERBUFFER)
        return node_of(builder, OBJECT_RENDERBUFFER, gl_integer(builder->gl, GL_RENDERBUFFER_BINDING));
    if (index < 0)
        return node_of(builder, OBJECT_BUFFER, bound_buffer(builder->gl, target));
    GLuint name = bound_texture(builder->gl, target);
    if (name)
        return node_of(builder, OBJECT_TEXTURE, name);
    uint64_t key = key_of(OBJECT_KIND_COUNT, builder->event.context, index);
    struct node *node = map_get(&builder->by_name, key);
    if (!node) {
        node = node_add(builder, key,
                        (struct usage_object){.kind = OBJECT_TEXTURE,
                                              .group = builder->event.context,
                                              .default_target = texture_targets[index].target});
        node->object = replay_object_hold(replay_default_texture(builder->replay, target));
    }
    return node;
}

static struct node *captured_in(struct builder *builder, uint32_t id, enum gl_object_kind kind, GLuint captured_name)
{
    const struct replay_object *object = replay_object_in(builder->replay, id, kind, captured_name);
    return object ? node_in(builder, id, kind, object->name, object) : NULL;
}

struct node *node_captured(struct builder *builder, enum gl_object_kind kind, GLuint captured_name)
{
    return kind == OBJECT_NONE ? NULL : captured_in(builder, builder->event.context, kind, captured_name);
}

const struct shape *node_shape(const struct node *node)
{
    static const struct shape unknown;
    return node && node->object ? &node->object->shape : &unknown;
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

/* "All" must not reach past a view, into the rest of its original. */
static void limit_to_shape(struct use *use, const struct shape *shape)
{
    int last_level = 0, layers = 1;
    array_for_each(level, &shape->levels) {
        last_level = level->level > last_level ? level->level : last_level;
        layers = level->face + level->depth > layers ? level->face + level->depth : layers;
    }
    if (use->last_level > last_level && use->first_level != use->last_level)
        use->last_level = last_level > use->first_level ? last_level : use->first_level;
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
    use.event = usage->events.count;
    use.object = node->index;
    use.memory = node->alias.memory;
    *array_add(&usage->objects.items[node->index].uses) = usage->uses.count;
    *array_add(&usage->memories.items[use.memory]) = usage->uses.count;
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

static void follow_image_source(struct builder *builder, const union gl_value *args)
{
    EGLenum target = args[2].u;
    bool is_face = target >= EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    struct node *source = captured_in(builder, args[1].u,
                                      target == EGL_GL_RENDERBUFFER ? OBJECT_RENDERBUFFER : OBJECT_TEXTURE, args[3].u);
    if (!source)
        return;
    struct alias alias = source->alias;
    alias.level += (uint8_t)args[4].i;
    alias.layer += is_face ? (int)(target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X) : (uint16_t)args[5].i;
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
        follow_image_source(builder, args);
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

static void reserve_name(const struct gl_dispatch *gl, enum gl_object_kind kind, GLuint name)
{
    bool is_texture = kind == OBJECT_TEXTURE;
    void (*bind)(GLenum, GLuint) = is_texture ? gl->BindTexture : gl->BindRenderbuffer;
    GLenum target = is_texture ? GL_TEXTURE_2D : GL_RENDERBUFFER;
    GLuint previous = gl_integer(gl, is_texture ? GL_TEXTURE_BINDING_2D : GL_RENDERBUFFER_BINDING);
    bind(target, name);
    bind(target, previous);
}

bool nodes_run_deletion(struct builder *builder, const struct record *record, struct error *error)
{
    enum gl_object_kind kind = gl_call_object_kind(&record->call, 1);
    bool has_images = kind == OBJECT_TEXTURE || kind == OBJECT_RENDERBUFFER;
    ARRAY(GLuint) names = {0};
    for (size_t i = 0;
         (has_images || kind == OBJECT_BUFFER || kind == OBJECT_QUERY) && i < call_array_length(&record->call, 1);
         i++) {
        struct node *node = node_captured(builder, kind, ((const GLuint *)gl_pointer(record->call.args[1]))[i]);
        if (node)
            builder->usage->objects.items[node->index].deleted_at = builder->event.call;
        if (node && has_images)
            *array_add(&names) = node->object->name;
    }
    bool done = replay_step(builder->replay, &record, error) == STEP_DONE;
    array_for_each(name, &names)
        reserve_name(builder->gl, kind, *name);
    array_finish(&names);
    return done;
}

void nodes_finish(struct builder *builder)
{
    array_for_each(node, &builder->nodes) {
        replay_object_release((*node)->object);
        free(*node);
    }
    array_finish(&builder->nodes);
    map_finish(&builder->by_name, NULL);
    map_finish(&builder->images, free);
}
