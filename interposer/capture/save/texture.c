/* Textures, renderbuffers and samplers. */
#include "common/gl/state/texture_parameters.h"
#include "common/gl/state/undo.h"
#include "interposer/capture/save/saving.h"
#include "interposer/egl/images.h"

static void save_border_color(const struct gl_dispatch *gl, struct emitter *out, const struct object *object,
                              GLenum target)
{
    const GLenum pname = GL_TEXTURE_BORDER_COLOR;
    GLuint which = target ?: object->name;
    union {
        GLfloat f[4];
        GLint i[4];
        GLuint u[4];
    } color = {0};
    if (object->border_type == TYPE_INT) {
        (target ? gl->GetTexParameterIiv : gl->GetSamplerParameterIiv)(which, pname, color.i);
        (target ? emit_glTexParameterIiv : emit_glSamplerParameterIiv)(out, which, pname, color.i);
    } else if (object->border_type == TYPE_UINT) {
        (target ? gl->GetTexParameterIuiv : gl->GetSamplerParameterIuiv)(which, pname, color.u);
        (target ? emit_glTexParameterIuiv : emit_glSamplerParameterIuiv)(out, which, pname, color.u);
    } else {
        (target ? gl->GetTexParameterfv : gl->GetSamplerParameterfv)(which, pname, color.f);
        if (color.u[0] | color.u[1] | color.u[2] | color.u[3])
            (target ? emit_glTexParameterfv : emit_glSamplerParameterfv)(out, which, pname, color.f);
    }
}

/* Saves the parameters of the texture that is bound to `target`, or with a `target` of 0 those of a sampler. */
static void save_parameters(const struct gl_dispatch *gl, struct emitter *out, const struct object *object,
                            GLenum target)
{
    GLuint which = target ?: object->name;
    for (const struct texture_parameter *each = texture_parameters; each < texture_parameters + texture_parameter_count;
         each++) {
        if (!gl_provides(gl, &each->providers) ||
            (target ? !texture_parameter_applies(each, target) : each->texture_only))
            continue;
        if (each->pname == GL_TEXTURE_BORDER_COLOR) {
            save_border_color(gl, out, object, target);
        } else if (each->is_float) {
            GLfloat value = each->initial;
            (target ? gl->GetTexParameterfv : gl->GetSamplerParameterfv)(which, each->pname, &value);
            if (value != each->initial)
                (target ? emit_glTexParameterf : emit_glSamplerParameterf)(out, which, each->pname, value);
        } else {
            GLint value = (GLint)each->initial;
            (target ? gl->GetTexParameteriv : gl->GetSamplerParameteriv)(which, each->pname, &value);
            if (value != (GLint)each->initial)
                (target ? emit_glTexParameteri : emit_glSamplerParameteri)(out, which, each->pname, value);
        }
    }
}

void save_sampler(struct context *context, struct emitter *out, const struct object *sampler)
{
    emit_glGenSamplers(out, 1, &(GLuint){sampler->name});
    save_parameters(&context->gl, out, sampler, 0);
}

static GLenum target_of_level(const struct shape *shape, const struct level *level)
{
    return shape->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)level->face : shape->target;
}

/* For a renderbuffer or an immutable texture. */
static void define_storage(struct emitter *out, const struct shape *shape)
{
    const struct level *base = shape->levels.items;
    GLenum target = shape->target, internal = base->format.internal;
    if (target == GL_RENDERBUFFER && shape->samples)
        (shape->implicit_resolve ? emit_glRenderbufferStorageMultisampleEXT : emit_glRenderbufferStorageMultisample)(
            out, target, shape->samples, internal, base->width, base->height);
    else if (target == GL_RENDERBUFFER)
        emit_glRenderbufferStorage(out, target, internal, base->width, base->height);
    else if (target == GL_TEXTURE_2D_MULTISAMPLE)
        emit_glTexStorage2DMultisample(out, target, shape->samples, internal, base->width, base->height,
                                       shape->fixed_samples);
    else if (target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        emit_glTexStorage3DMultisample(out, target, shape->samples, internal, base->width, base->height, base->depth,
                                       shape->fixed_samples);
    else if (texture_target_is_layered(target))
        emit_glTexStorage3D(out, target, shape->immutable_levels, internal, base->width, base->height, base->depth);
    else
        emit_glTexStorage2D(out, target, shape->immutable_levels, internal, base->width, base->height);
}

static void define_level(struct emitter *out, const struct shape *shape, const struct level *level)
{
    const struct gl_format *format = &level->format;
    if (texture_target_is_layered(shape->target))
        emit_glTexImage3D(out, shape->target, level->level, format->internal, level->width, level->height, level->depth,
                          0, format->format, format->type, NULL);
    else
        emit_glTexImage2D(out, target_of_level(shape, level), level->level, format->internal, level->width,
                          level->height, 0, format->format, format->type, NULL);
}

/* Defines a level of a mutable texture, or fills one of an immutable texture. */
static void emit_compressed(struct emitter *out, const struct shape *shape, const struct level *level, size_t size,
                            const void *data)
{
    GLenum target = target_of_level(shape, level), internal = level->format.internal;
    int width = level->width, height = level->height;
    if (!shape->immutable_levels && texture_target_is_layered(target))
        emit_glCompressedTexImage3D(out, target, level->level, internal, width, height, level->depth, 0, size, data);
    else if (!shape->immutable_levels)
        emit_glCompressedTexImage2D(out, target, level->level, internal, width, height, 0, size, data);
    else if (data && texture_target_is_layered(target))
        emit_glCompressedTexSubImage3D(out, target, level->level, 0, 0, 0, width, height, level->depth, internal, size,
                                       data);
    else if (data)
        emit_glCompressedTexSubImage2D(out, target, level->level, 0, 0, width, height, internal, size, data);
}

static void save_compressed_level(struct context *context, struct emitter *out, const struct texture *texture,
                                  const struct level *level)
{
    const struct spill *kept = texture_kept_level(texture, level);
    size_t layer_size = compressed_size(&level->format, level->width, level->height, 1);
    size_t size = kept ? kept->size : layer_size * level->depth;
    uint8_t *data = texture->object.deleted ? NULL : malloc(size + 1);
    bool read = data && (kept ? spill_read(kept, 0, size, data) : level->format.block_bytes);
    for (int layer = 0; read && !kept && size && layer < level->depth; layer++) {
        struct gl_image image = gl_image_of(&texture->shape, texture->object.name, level, layer);
        read = read_blocks(context, &image, data + layer * layer_size);
    }
    if (!read && !texture->object.deleted)
        mark_read_quality(READ_FAILED, &texture->object, NULL);
    emit_compressed(out, &texture->shape, level, size, read ? data : NULL);
    free(data);
}

/* What was uploaded is what it holds, unless the driver can draw to it. */
static bool save_kept_level(struct context *context, struct emitter *out, const struct texture *texture,
                            const struct level *level)
{
    const struct spill *kept = texture_kept_level(texture, level);
    struct gl_image image = gl_image_of(&texture->shape, texture->object.name, level, 0);
    struct pixels pixels;
    if (!kept || texture_target_is_layered(texture->shape.target))
        return false;
    enum read_quality quality = read_for_upload(context, &image, &pixels);
    if (quality == READ_FAILED &&
        !pixels_init(&pixels, level->width, level->height, level->format.format, level->format.type))
        return false;
    bool known = quality == READ_EXACT || spill_read(kept, 0, pixels_size(&pixels), pixels.data);
    if (known)
        emit_glTexSubImage2D(out, target_of_level(&texture->shape, level), level->level, 0, 0, level->width,
                             level->height, pixels.format, pixels.type, pixels.data);
    pixels_finish(&pixels);
    return known;
}

static void save_contents(struct context *context, struct emitter *out, const struct texture *texture)
{
    array_for_each(level, &texture->shape.levels) {
        if (level->compressed) {
            save_compressed_level(context, out, texture, level);
        } else if (!texture->object.deleted && !save_kept_level(context, out, texture, level)) {
            for (int layer = 0; layer < level->depth; layer++) {
                struct gl_image image = gl_image_of(&texture->shape, texture->object.name, level, layer);
                save_image(context, out, texture, &image);
            }
        }
    }
}

static void save_own_storage(struct context *context, struct emitter *out, struct texture *texture)
{
    const struct shape *shape = &texture->shape;
    if (shape->levels.count && (shape->immutable_levels || shape->target == GL_RENDERBUFFER))
        define_storage(out, shape);
    else
        array_for_each(level, &shape->levels)
            if (!level->compressed)
                define_level(out, shape, level);
    save_contents(context, out, texture);
    texture->saved_without_contents = texture->object.deleted;
    if (!texture->object.name && shape->levels.count)
        recording_mark(FIDELITY_APPROXIMATE, "a default texture",
                       "was read in a shared context, which not every driver lets see it");
}

static void emit_image_target(struct emitter *out, const struct texture *texture, const struct egl_image *image)
{
    GLeglImageOES id = (GLeglImageOES)(uintptr_t)image->capture_id;
    if (texture->shape.target == GL_RENDERBUFFER)
        emit_glEGLImageTargetRenderbufferStorageOES(out, GL_RENDERBUFFER, id);
    else if (texture->image_is_storage)
        emit_glEGLImageTargetTexStorageEXT(out, texture->shape.target, id, NULL);
    else
        emit_glEGLImageTargetTexture2DOES(out, texture->shape.target, id);
}

/* If an image of this texture went into the capture first, by way of another context, the texture joins that. */
static const struct egl_image *saved_export(const struct texture *texture)
{
    array_for_each(image, &texture->exports) {
        if ((*image)->capture_serial != running_capture)
            continue;
        if (texture->shape.levels.count == 1 && !texture_target_is_layered(texture->shape.target))
            return *image;
        recording_mark_object(FIDELITY_APPROXIMATE, &texture->object,
                              "shares an image with another context, but is replayed as a copy");
    }
    return NULL;
}

static void emit_bind(struct emitter *out, GLenum target, GLuint name)
{
    (target == GL_RENDERBUFFER ? emit_glBindRenderbuffer : emit_glBindTexture)(out, target, name);
}

void save_texture(struct context *context, struct emitter *out, struct texture *texture)
{
    const struct texture *original = texture->original;
    const GLuint *view = texture->view_arguments;
    GLuint name = texture->object.capture_name;
    GLenum target = texture->object.kind == OBJECT_RENDERBUFFER ? GL_RENDERBUFFER : texture->shape.target;
    texture->saved_without_contents = false;
    if (!target)
        return;

    GLuint buffer = texture->buffer ? touch_object(context, &texture->buffer->object) : 0;
    if (texture->image)
        image_save(context, out, texture);
    const struct egl_image *image = texture->image ?: saved_export(texture);
    if (name)
        (target == GL_RENDERBUFFER ? emit_glGenRenderbuffers : emit_glGenTextures)(out, 1, &name);
    if (original)
        emit_glTextureViewOES(out, name, target, original->object.capture_name, view[0], view[1], view[2], view[3],
                              view[4]);
    emit_bind(out, target, name);

    if (image) {
        emit_image_target(out, texture, image);
    } else if (buffer && texture->buffer_size) {
        emit_glTexBufferRange(out, target, texture->buffer_format, buffer, texture->buffer_offset,
                              texture->buffer_size);
    } else if (buffer) {
        emit_glTexBuffer(out, target, texture->buffer_format, buffer);
    } else if (!original) {
        save_own_storage(context, out, texture);
    } else if (original->saved_without_contents) {
        save_contents(context, out, texture);
        texture->saved_without_contents = texture->object.deleted;
    }
    if (target != GL_RENDERBUFFER && !texture->object.deleted) {
        struct state_undo undo = {.gl = &context->gl};
        STATE_CHANGE(&undo, BindTexture, target, texture->object.name);
        save_parameters(&context->gl, out, &texture->object, target);
        state_undo(&undo);
    }
    emit_bind(out, target, 0);

    /* Its contents are reached through its views, all of which must be read before the frame changes any. */
    if (texture->saved_without_contents)
        array_for_each(each, &texture->views)
            touch_object(context, &(*each)->object);
}

void capture_texture_replaced(struct context *context, struct texture *texture)
{
    if (!running_capture)
        return;
    recorder_join(context);
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    const struct level *level = texture->shape.levels.items;
    struct gl_image image = gl_image_of(&texture->shape, texture->object.name, level, 0);
    struct pixels pixels = {0};
    own_work_begin(context);
    mark_read_quality(read_for_upload(context, &image, &pixels), &texture->object, &image);
    own_work_end(context);
    emit_glTexImage2D(&out, GL_TEXTURE_2D, 0, level->format.internal, level->width, level->height, 0,
                      level->format.format, level->format.type, pixels.data);
    pixels_finish(&pixels);
}
