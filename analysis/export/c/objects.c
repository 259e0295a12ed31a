/* A variable for each of the program's objects, and what is bound where. */
#include "analysis/export/c/exporter.h"

static uint32_t owner_of(const struct exporter *exporter, const struct exported_context *context,
                         enum gl_object_kind kind)
{
    const struct context_facts *facts = exporter->capture->contexts.items, *first = facts;
    while (kind < OBJECT_FRAMEBUFFER ? first->group != context->facts->group : first != context->facts)
        first++;
    return first - facts + 1;
}

static uint64_t key_of(uint32_t owner, enum gl_object_kind kind, GLuint name)
{
    return (uint64_t)owner << 40 | (uint64_t)kind << 32 | name;
}

struct exported_object *exported_find(struct exporter *exporter, const struct exported_context *context,
                                      enum gl_object_kind kind, GLuint name)
{
    return map_get(&exporter->names, key_of(owner_of(exporter, context, kind), kind, name));
}

struct exported_object *exported_add(struct exporter *exporter, enum gl_object_kind kind, GLuint name)
{
    uint32_t owner = owner_of(exporter, exporter->current, kind);
    struct exported_object *object = *array_add(&exporter->objects) = NEW(struct exported_object);
    object->variable = source_variable(&exporter->source, "GLuint", owner > 1 ? "%s_%u_of_context_%u" : "%s_%u",
                                       gl_object_kind_name(kind), name, owner);
    map_put(&exporter->names, key_of(owner, kind, name), object);
    return object;
}

void exported_forget(struct exporter *exporter, enum gl_object_kind kind, GLuint name)
{
    struct exported_context *context = exporter->current;
    struct exported_object *object =
        map_remove(&exporter->names, key_of(owner_of(exporter, context, kind), kind, name));
    struct exported_object **bindings[] = {
        &context->pixel_buffers[0], &context->pixel_buffers[1], &context->array_buffer,    &context->renderbuffer,
        &context->pipeline,         &context->draw_framebuffer, &context->read_framebuffer};
    for (size_t i = 0; i < LENGTH(bindings); i++)
        if (*bindings[i] == object)
            *bindings[i] = NULL;
    ARRAY(uint64_t) places = {0};
    map_for_each(entry, &context->textures)
        if (entry->value == object)
            *array_add(&places) = entry->key;
    array_for_each(place, &places)
        map_remove(&context->textures, *place);
    array_finish(&places);
}

void exported_finish(struct exporter *exporter)
{
    array_for_each(each, &exporter->objects) {
        shape_finish(&(*each)->shape);
        array_finish(&(*each)->attachments);
        map_finish(&(*each)->locations, NULL);
        map_finish(&(*each)->blocks, NULL);
        free(*each);
    }
    array_finish(&exporter->objects);
    for (size_t i = 0; i < exporter->capture->contexts.count; i++)
        map_finish(&exporter->contexts[i].textures, NULL);
    map_finish(&exporter->names, NULL);
    map_finish(&exporter->syncs, NULL);
    map_finish(&exporter->images, free);
}

const char *exported_name(struct exporter *exporter, enum gl_object_kind kind, GLuint name)
{
    static const enum gl_command_id generators[OBJECT_KIND_COUNT] = {
        [OBJECT_BUFFER] = CMD_glGenBuffers,
        [OBJECT_TEXTURE] = CMD_glGenTextures,
        [OBJECT_RENDERBUFFER] = CMD_glGenRenderbuffers,
        [OBJECT_SAMPLER] = CMD_glGenSamplers,
        [OBJECT_FRAMEBUFFER] = CMD_glGenFramebuffers,
        [OBJECT_VERTEX_ARRAY] = CMD_glGenVertexArrays,
        [OBJECT_TRANSFORM_FEEDBACK] = CMD_glGenTransformFeedbacks,
        [OBJECT_PROGRAM_PIPELINE] = CMD_glGenProgramPipelines,
        [OBJECT_QUERY] = CMD_glGenQueries,
    };
    const struct exported_object *object = name ? exported_find(exporter, exporter->current, kind, name) : NULL;
    if (!object && name && generators[kind]) {
        object = exported_add(exporter, kind, name);
        source_line(&exporter->source, "%s(1, &%s);", export_function(exporter, generators[kind]), object->variable);
    }
    return object ? object->variable : "0";
}

static uint64_t texture_place(const struct exported_context *context, GLenum target)
{
    return (uint64_t)context->active_texture << 32 | (uint32_t)texture_target_index(target);
}

static struct exported_object *bound_storage(const struct exported_context *context, GLenum target)
{
    return target == GL_RENDERBUFFER ? context->renderbuffer
                                     : map_get(&context->textures, texture_place(context, target));
}

/* The object that the call's argument names, or NULL. */
static struct exported_object *named(struct exporter *exporter, const struct gl_call *call, int index)
{
    return exported_find(exporter, exporter->current, gl_call_object_kind(call, index), call->args[index].u);
}

static void follow_attachment(struct exporter *exporter, const struct gl_call *call)
{
    const struct exported_context *context = exporter->current;
    struct exported_object *framebuffer =
        call->args[0].u == GL_READ_FRAMEBUFFER ? context->read_framebuffer : context->draw_framebuffer;
    struct exported_attachment attachment = {call->args[1].u, NULL, *call}, *found = NULL;
    if (!framebuffer)
        return;
    for (int i = 0; i < gl_call_command(call)->param_count; i++)
        if (gl_call_object_kind(call, i) != OBJECT_NONE)
            attachment.object = named(exporter, call, i);
    array_for_each(earlier, &framebuffer->attachments)
        if (earlier->point == attachment.point)
            found = earlier;
    *(found ?: array_add(&framebuffer->attachments)) = attachment;
}

bool exported_attached(const struct exported_object *framebuffer, GLenum point, struct gl_image *image)
{
    array_for_each(attachment, &framebuffer->attachments)
        if (attachment->point == point && attachment->object)
            return gl_image_attached(&attachment->object->shape, &attachment->call, 0, point, image);
    return false;
}

static void follow_storage(struct exporter *exporter, const struct gl_call *call)
{
    static const struct gl_dispatch no_driver; /* so mipmaps are taken to start at level 0 */
    enum gl_command_id canonical = gl_call_canonical(call);
    bool takes_image = gl_call_command(call)->param_count > 1 && gl_call_command(call)->params[1].type == TYPE_IMAGE;
    if (command_attaches(canonical)) {
        follow_attachment(exporter, call);
    } else if (canonical == CMD_glTextureViewOES) {
        struct exported_object *view = named(exporter, call, 0), *original = named(exporter, call, 2);
        if (view && original && view != original)
            shape_apply_view(&view->shape, &original->shape, call);
    } else if (takes_image || shape_is_changed_by(canonical)) {
        struct exported_object *object = bound_storage(exporter->current, call->args[0].u);
        const struct exported_image *image = takes_image ? map_get(&exporter->images, call->args[1].u) : NULL;
        if (object && image)
            shape_set_single(&object->shape, image->width, image->height, image->format);
        else if (object && !takes_image)
            shape_apply(&object->shape, &no_driver, call);
    }
}

static void follow_pixel_store(struct exported_context *context, GLenum pname, GLint value)
{
    for (int direction = PIXELS_UNPACK; direction <= PIXELS_PACK; direction++)
        for (int which = 0; which < STORE_COUNT; which++)
            if (pixel_store_pname(&context->offers, direction, which) == pname)
                context->stores[direction].values[which] = value;
}

void exported_follow(struct exporter *exporter, const struct gl_call *call)
{
    struct exported_context *context = exporter->current;
    GLenum target = call->args[0].u;
    switch (gl_call_canonical(call)) {
    case CMD_glActiveTexture:
        context->active_texture = target;
        break;
    case CMD_glBindTexture:
        map_remove(&context->textures, texture_place(context, target));
        if (named(exporter, call, 1))
            map_put(&context->textures, texture_place(context, target), named(exporter, call, 1));
        break;
    case CMD_glBindRenderbuffer:
        context->renderbuffer = named(exporter, call, 1);
        break;
    case CMD_glBindFramebuffer:
        if (target != GL_READ_FRAMEBUFFER)
            context->draw_framebuffer = named(exporter, call, 1);
        if (target != GL_DRAW_FRAMEBUFFER)
            context->read_framebuffer = named(exporter, call, 1);
        break;
    case CMD_glBindBuffer:
        if (target == GL_ARRAY_BUFFER)
            context->array_buffer = named(exporter, call, 1);
        if (target == GL_PIXEL_PACK_BUFFER || target == GL_PIXEL_UNPACK_BUFFER)
            context->pixel_buffers[target == GL_PIXEL_PACK_BUFFER] = named(exporter, call, 1);
        break;
    case CMD_glUseProgram:
        context->program = named(exporter, call, 0);
        break;
    case CMD_glBindProgramPipeline:
        context->pipeline = named(exporter, call, 0);
        break;
    case CMD_glActiveShaderProgram:
        if (named(exporter, call, 0))
            named(exporter, call, 0)->active_program = named(exporter, call, 1);
        break;
    case CMD_glPixelStorei:
        follow_pixel_store(context, target, call->args[1].i);
        break;
    default:
        follow_storage(exporter, call);
    }
}
