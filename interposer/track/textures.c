#include "common/gl/call_data.h"
#include "common/gl/state/pixel_store.h"
#include "common/gl/state/texture_parameters.h"
#include "interposer/egl/images.h"
#include "interposer/errors.h"
#include "interposer/track/objects.h"

struct texture *texture_bound(struct context *context, GLenum target)
{
    if (target == GL_RENDERBUFFER)
        return (struct texture *)object_obtain(context, OBJECT_RENDERBUFFER,
                                               gl_integer(&context->gl, GL_RENDERBUFFER_BINDING));
    int index = texture_target_index(target);
    if (index < 0)
        return NULL;
    GLuint name = bound_texture(&context->gl, target);
    if (name)
        return (struct texture *)object_obtain(context, OBJECT_TEXTURE, name);
    if (!context->default_textures[index]) {
        context->default_textures[index] = NEW(struct texture);
        context->default_textures[index]->object = (struct object){.kind = OBJECT_TEXTURE, .references = 1};
    }
    return context->default_textures[index];
}

/* Redefining a texture orphans it from its EGLImage siblings. */
static void leave_siblings(struct texture *texture)
{
    image_release(texture->image);
    texture->image = NULL;
    array_for_each(image, &texture->exports) {
        (*image)->source = NULL;
        image_release(*image);
    }
    array_finish(&texture->exports);
}

void texture_finish(struct texture *texture)
{
    if (texture->original)
        array_for_each(view, &texture->original->views)
            if (*view == texture)
                array_remove(&texture->original->views, view);
    object_release(texture->original);
    object_release(texture->buffer);
    leave_siblings(texture);
    array_for_each(kept, &texture->kept)
        spill_finish(&kept->data);
    array_finish(&texture->kept);
    array_finish(&texture->views);
    shape_finish(&texture->shape);
}

static struct kept_level *find_kept(const struct texture *texture, const struct level *level)
{
    array_for_each(kept, &texture->kept)
        if (kept->face == level->face && kept->level == level->level)
            return kept;
    return NULL;
}

const struct spill *texture_kept_level(const struct texture *texture, const struct level *level)
{
    const struct kept_level *kept = find_kept(texture, level);
    return kept && kept->data.valid ? &kept->data : NULL;
}

static bool needs_keeping(const struct context *context, const struct level *level)
{
    const struct gl_dispatch *gl = &context->gl;
    if (!context->can_be_captured)
        return false;
    if (level->compressed)
        return !blocks_are_readable(gl, &level->format);
    return !gl->can.glsl_es_300 && !gl_format_fits_bytes(&level->format) && !level->format.depth_bits;
}

/* An upload's data without padding, or NULL. The caller frees it. */
static void *uploaded_data(struct context *context, const struct gl_call *call, size_t *size)
{
    const struct gl_command *command = gl_call_command(call);
    int index = command->param_count - 1;
    struct pixel_store store = pixel_store_get(&context->gl, PIXELS_UNPACK);
    bool compressed = command->params[index].rule == DATA_COMPRESSED;
    *size = call_data_size(call, index);
    void *data = *size != SIZE_MAX && (store.buffer ? compressed : call->args[index].u != 0) ? malloc(*size + 1) : NULL;
    if (data && store.buffer) {
        mute_debug_output(context);
        bool read = buffer_contents(context, (struct buffer *)object_obtain(context, OBJECT_BUFFER, store.buffer),
                                    call->args[index].u, *size, data);
        unmute_debug_output(context);
        if (!read) {
            free(data);
            return NULL;
        }
    } else if (data && compressed) {
        memcpy(data, gl_pointer(call->args[index]), *size);
    } else if (data) {
        struct pixel_layout layout = pixel_layout_of(&store, call);
        pixel_layout_gather(&layout, gl_pointer(call->args[index]), data);
    }
    return data;
}

/* Copies an upload into its place in the level, in units of texels or of blocks. */
static void patch(struct spill *kept, const struct level *level, const struct gl_call *call, const uint8_t *data)
{
    const struct gl_format *format = &level->format;
    size_t unit = level->compressed ? format->block_bytes : pixel_size(format->format, format->type);
    size_t unit_width = format->block_width ?: 1, unit_height = format->block_height ?: 1;
    size_t across = (level->width + unit_width - 1) / unit_width,
           down = (level->height + unit_height - 1) / unit_height;
    size_t x = gl_call_get(call, ROLE_X, 0) / unit_width, y = gl_call_get(call, ROLE_Y, 0) / unit_height;
    size_t row = (gl_call_get(call, ROLE_WIDTH, 0) + unit_width - 1) / unit_width * unit;
    size_t rows = (gl_call_get(call, ROLE_HEIGHT, 0) + unit_height - 1) / unit_height;
    size_t z = gl_call_get(call, ROLE_Z, 0), images = gl_call_get(call, ROLE_DEPTH, 1);
    if (!data || unit == 0 || (!level->compressed && gl_call_get(call, ROLE_TYPE, 0) != format->type)) {
        kept->valid = false;
        return;
    }
    for (size_t image = 0; image < images; image++)
        for (size_t i = 0; i < rows; i++, data += row)
            spill_write(kept, (((z + image) * down + y + i) * across + x) * unit, data, row);
}

static void keep_upload(struct context *context, struct texture *texture, const struct gl_call *call)
{
    const struct level *level = shape_level(&texture->shape, texture_target_face(gl_call_get(call, ROLE_TARGET, 0)),
                                            gl_call_get(call, ROLE_LEVEL, 0));
    if (!level || !needs_keeping(context, level))
        return;
    struct kept_level *kept = find_kept(texture, level);
    size_t size;
    void *data = uploaded_data(context, call, &size);
    if (!kept) {
        kept = array_add(&texture->kept);
        *kept = (struct kept_level){.face = level->face, .level = level->level};
        spill_set(&kept->data, NULL,
                  level->compressed ? compressed_size(&level->format, level->width, level->height, level->depth)
                                    : pixel_size(level->format.format, level->format.type) * level->width *
                                          level->height * level->depth);
    }
    if (gl_call_find(call, ROLE_X) >= 0)
        patch(&kept->data, level, call, data);
    else if (data || level->compressed)
        spill_set(&kept->data, data, size);
    else
        spill_finish(&kept->data); /* likely to be drawn to, which we would not see */
    free(data);
}

static bool is_upload(const struct gl_command *command)
{
    enum gl_data_rule last = command->param_count ? command->params[command->param_count - 1].rule : DATA_VALUE;
    return last == DATA_UNPACK || last == DATA_COMPRESSED;
}

TRACKING_HOOK(on_define)
{
    struct texture *texture = texture_bound(context, gl_call_get(call, ROLE_TARGET, 0));
    if (texture) {
        if (gl_call_canonical(call) != CMD_glGenerateMipmap)
            leave_siblings(texture);
        shape_apply(&texture->shape, &context->gl, call);
        if (is_upload(gl_call_command(call)))
            keep_upload(context, texture, call);
    }
}

static void on_update(struct context *context, struct gl_call *call, const struct hook *next)
{
    bool compressed = gl_call_find(call, ROLE_IMAGE_SIZE) >= 0;
    struct level level = {.compressed = compressed, .format.type = gl_call_get(call, ROLE_TYPE, 0)};
    if (compressed)
        level.format = gl_format_describe(gl_call_get(call, ROLE_FORMAT, 0), 0, 0);
    if (!needs_keeping(context, &level)) {
        forward(context, call, next);
    } else if (forward_checked(context, call, next)) {
        shim_lock();
        keep_upload(context, texture_bound(context, gl_call_get(call, ROLE_TARGET, 0)), call);
        shim_unlock();
    }
}

TRACKING_HOOK(on_view)
{
    struct texture *view = (struct texture *)object_obtain(context, OBJECT_TEXTURE, call->args[0].u);
    view->original = object_hold(object_obtain(context, OBJECT_TEXTURE, call->args[2].u));
    *array_add(&view->original->views) = view;
    for (size_t i = 0; i < LENGTH(view->view_arguments); i++)
        view->view_arguments[i] = call->args[3 + i].u;
    shape_apply_view(&view->shape, &view->original->shape, call);
}

TRACKING_HOOK(on_texture_buffer)
{
    bool is_range = gl_call_canonical(call) == CMD_glTexBufferRange;
    struct texture *texture = texture_bound(context, GL_TEXTURE_BUFFER);
    object_release(texture->buffer);
    texture->shape.target = GL_TEXTURE_BUFFER;
    texture->buffer = call->args[2].u ? object_hold(object_obtain(context, OBJECT_BUFFER, call->args[2].u)) : NULL;
    if (texture->buffer)
        texture->buffer->has_fed_texture = true;
    texture->buffer_format = call->args[1].u;
    texture->buffer_offset = is_range ? call->args[3].i : 0;
    texture->buffer_size = is_range ? call->args[4].i : 0;
}

static void ask_image_size(struct context *context, GLenum target, struct egl_image *image)
{
    const struct gl_dispatch *gl = &context->gl;
    mute_debug_output(context);
    if (target == GL_RENDERBUFFER) {
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_WIDTH, &image->width);
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_HEIGHT, &image->height);
    } else if (gl->GetTexLevelParameteriv) {
        gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &image->width);
        gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_HEIGHT, &image->height);
    }
    unmute_debug_output(context);
}

TRACKING_HOOK(on_image_target)
{
    GLenum target = call->args[0].u;
    struct texture *texture = texture_bound(context, target);
    struct egl_image *image = image_obtain(context->display, gl_pointer(call->args[1]));
    if (texture) {
        if (image->width == 0)
            ask_image_size(context, target, image);
        image->references++;
        leave_siblings(texture);
        texture->image = image;
        texture->image_is_storage = call->id == CMD_glEGLImageTargetTexStorageEXT;
        texture->shape.target = target;
        shape_set_single(&texture->shape, image->width, image->height, image->format);
    }
}

static void on_parameter_array(struct context *context, struct gl_call *call, const struct hook *next)
{
    const struct gl_command *command = gl_call_command(call);
    if (call->args[1].u != GL_TEXTURE_BORDER_COLOR) {
        forward(context, call, next);
    } else if (forward_checked(context, call, next)) {
        shim_lock();
        struct object *object = command->params[0].object == OBJECT_SAMPLER
                                    ? object_obtain(context, OBJECT_SAMPLER, call->args[0].u)
                                    : (struct object *)texture_bound(context, call->args[0].u);
        if (object)
            object->border_type = border_color_type(call);
        shim_unlock();
    }
}

hook_function *texture_hook(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glTextureViewOES:
        return on_view;
    case CMD_glTexBuffer:
    case CMD_glTexBufferRange:
        return on_texture_buffer;
    case CMD_glEGLImageTargetTexture2DOES:
    case CMD_glEGLImageTargetRenderbufferStorageOES:
    case CMD_glEGLImageTargetTexStorageEXT:
        return on_image_target;
    case CMD_glTexParameterfv:
    case CMD_glTexParameteriv:
    case CMD_glTexParameterIiv:
    case CMD_glTexParameterIuiv:
    case CMD_glSamplerParameterfv:
    case CMD_glSamplerParameteriv:
    case CMD_glSamplerParameterIiv:
    case CMD_glSamplerParameterIuiv:
        return on_parameter_array;
    default:
        return shape_is_changed_by(canonical) ? on_define : is_upload(&gl_commands[canonical]) ? on_update : NULL;
    }
}
