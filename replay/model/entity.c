#include "replay/model/entity.h"

#include <EGL/egl.h>

void entity_table_init(struct entity_table *table, const struct capture_file *capture, size_t entity_size,
                       void (*finish)(struct entity *entity))
{
    *table = (struct entity_table){.capture = capture, .entity_size = entity_size, .finish = finish};
    array_for_each(context, &capture->contexts)
        table->has_several_groups |= context->group != capture->contexts.items[0].group;
}

void entity_table_clear(struct entity_table *table)
{
    map_for_each(each, &table->by_key)
        entity_release(each->value);
    map_finish(&table->by_key, NULL);
    map_finish(&table->images, free);
}

static uint64_t default_key(uint32_t context, enum gl_object_kind kind, GLenum target)
{
    return target ? name_key(context, OBJECT_KIND_COUNT, target) : name_key(context, kind, 0);
}

uint64_t entity_key(const struct entity *entity)
{
    return entity->name ? name_key(entity->owner, entity->kind, entity->name)
                        : default_key(entity->owner, entity->kind, entity->default_target);
}

static struct entity *add(struct entity_table *table, uint32_t context, struct entity fields)
{
    struct entity *entity = memory_zeroed(table->entity_size);
    bool is_shared = entity_is_shared(&fields);
    *entity = fields;
    entity->owner = is_shared ? name_owner(table->capture, context, fields.kind) : context;
    entity->needs_owner = is_shared ? table->has_several_groups : table->capture->contexts.count > 1;
    entity->references = 1;
    entity->finish = table->finish;
    entity->died = entity->linked_by = entity->exposed_by[0] = entity->exposed_by[1] = NO_CALL;
    entity_release(map_put(&table->by_key, entity_key(entity), entity));
    return entity;
}

struct entity *entity_add(struct entity_table *table, uint32_t context, enum gl_object_kind kind, GLuint name,
                          int64_t born)
{
    return add(table, context, (struct entity){.kind = kind, .name = name, .born = born});
}

struct entity *entity_default(struct entity_table *table, uint32_t context, enum gl_object_kind kind, GLenum target)
{
    int index = texture_target_index(target);
    target = kind == OBJECT_TEXTURE ? texture_targets[index < 0 ? 0 : index].target : 0;
    return map_get(&table->by_key, default_key(context, kind, target))
               ?: add(table, context, (struct entity){.kind = kind, .default_target = target, .born = BEFORE_CAPTURE});
}

void entity_remove(struct entity_table *table, struct entity *entity)
{
    entity_release(map_remove(&table->by_key, entity_key(entity)));
}

struct entity *entity_hold(const struct entity *entity)
{
    struct entity *held = (struct entity *)entity;
    if (held)
        held->references++;
    return held;
}

void entity_release(const struct entity *entity)
{
    struct entity *held = (struct entity *)entity;
    if (!held || --held->references > 0)
        return;
    held->finish(held);
    array_for_each(attachment, &held->attachments)
        entity_release(attachment->object);
    array_finish(&held->attachments);
    shape_finish(&held->shape);
    free(held);
}

const char *entity_label(const struct entity *entity, uint64_t call)
{
    if (!entity || !entity->labels.count)
        return NULL;
    size_t earlier = array_count_up_to(&entity->labels, call, call);
    const struct label *label = &entity->labels.items[MAX(earlier, 1) - 1];
    return label->text[0] ? label->text : NULL;
}

static bool takes_image(const struct gl_command *command)
{
    return command->param_count > 1 && command->params[1].type == TYPE_IMAGE && !(command->flags & COMMAND_PSEUDO);
}

bool command_defines_storage(const struct gl_command *command)
{
    return command_attaches(command->canonical) || shape_is_changed_by(command->canonical) || takes_image(command);
}

static struct attachment *attachment_at(const struct entity *framebuffer, GLenum point)
{
    array_for_each(attachment, &framebuffer->attachments)
        if (attachment->point == point)
            return attachment;
    return NULL;
}

static void attach(struct entity *framebuffer, GLenum point, struct entity *object, const struct gl_call *call)
{
    struct attachment *attachment = attachment_at(framebuffer, point) ?: array_add(&framebuffer->attachments);
    struct entity *before = attachment->object;
    *attachment = (struct attachment){point, entity_hold(object), *call};
    entity_release(before);
}

static void follow_attachment(struct entity_table *table, uint32_t context, struct entity *framebuffer,
                              const struct gl_call *call)
{
    struct entity *object = NULL;
    GLenum point = call->args[1].u;
    for (int i = 0; i < gl_call_command(call)->param_count; i++)
        if (gl_call_object_kind(call, i) != OBJECT_NONE)
            object = entity_find(table, context, gl_call_object_kind(call, i), call->args[i].u);
    if (point == GL_DEPTH_STENCIL_ATTACHMENT)
        attach(framebuffer, GL_DEPTH_ATTACHMENT, object, call);
    attach(framebuffer, point == GL_DEPTH_STENCIL_ATTACHMENT ? GL_STENCIL_ATTACHMENT : point, object, call);
}

bool entity_attached_image(const struct entity *framebuffer, GLenum point, GLuint name, struct gl_image *image)
{
    const struct attachment *attachment = attachment_at(framebuffer, point);
    return attachment && attachment->object &&
           gl_image_attached(&attachment->object->shape, &attachment->call, name, point, image);
}

struct image_source image_source_find(const struct entity_table *table, const struct gl_call *call)
{
    uint64_t context = call->args[1].u, target = call->args[2].u;
    bool is_face = target >= EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    bool is_texture = is_face || target == EGL_GL_TEXTURE_2D || target == EGL_GL_TEXTURE_3D;
    int face = is_face ? (int)(target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
    struct image_source source = {.layer = is_face ? face : (uint16_t)call->args[5].i};
    if (context - 1 < table->capture->contexts.count && (is_texture || target == EGL_GL_RENDERBUFFER))
        source.object = entity_find(table, context, is_texture ? OBJECT_TEXTURE : OBJECT_RENDERBUFFER, call->args[3].u);
    source.level = source.object ? shape_level(&source.object->shape, face, call->args[4].i) : NULL;
    return source;
}

static void follow_image(struct entity_table *table, const struct gl_call *call)
{
    const union gl_value *args = call->args;
    const struct level *level = NULL;
    struct level uploaded;
    if (call->id == CMD_glspyImageEnd) {
        free(map_remove(&table->images, args[0].u));
    } else if (call->id == CMD_glspyImageFrom) {
        level = image_source_find(table, call).level;
    } else if (call->id == CMD_glspyImageData && !map_get(&table->images, args[0].u)) {
        uploaded = (struct level){
            .width = args[2].i, .height = args[3].i, .format = gl_format_describe(args[1].u, args[4].u, args[5].u)};
        level = &uploaded;
    }
    if (level)
        free(map_put(&table->images, args[0].u, memory_copy(level, sizeof *level)));
}

void entity_follow_storage(struct entity_table *table, uint32_t context, struct entity *bound,
                           const struct gl_call *call, const struct gl_dispatch *gl)
{
    static const struct gl_dispatch no_driver;
    const struct gl_command *command = gl_call_command(call);
    if (command->flags & COMMAND_PSEUDO) {
        follow_image(table, call);
    } else if (command->canonical == CMD_glTextureViewOES) {
        struct entity *view = entity_find(table, context, OBJECT_TEXTURE, call->args[0].u);
        const struct entity *original = entity_find(table, context, OBJECT_TEXTURE, call->args[2].u);
        if (view && original && view != original)
            shape_apply_view(&view->shape, &original->shape, call);
    } else if (bound && bound->kind == OBJECT_FRAMEBUFFER && command_attaches(command->canonical)) {
        follow_attachment(table, context, bound, call);
    } else if (bound && takes_image(command)) {
        const struct level *image = map_get(&table->images, call->args[1].u);
        bound->shape.target = call->args[0].u;
        if (image)
            shape_set_single(&bound->shape, image->width, image->height, image->format);
    } else if (bound && shape_is_changed_by(command->canonical)) {
        shape_apply(&bound->shape, gl ?: &no_driver, call);
    }
}
