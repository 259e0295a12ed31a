#include "common/gl/image/shape.h"

enum { MAX_LEVELS = 32 };

void shape_finish(struct shape *shape)
{
    array_finish(&shape->levels);
}

struct level *shape_level(const struct shape *shape, int face, int level)
{
    array_for_each(image, &shape->levels)
        if (image->face == face && image->level == level)
            return image;
    return NULL;
}

static void define(struct shape *shape, struct level image)
{
    struct level *existing = shape_level(shape, image.face, image.level);
    *(existing ? existing : array_add(&shape->levels)) = image;
}

void shape_set_single(struct shape *shape, int width, int height, struct gl_format format)
{
    shape->levels.count = 0;
    shape->samples = 0;
    define(shape, (struct level){.width = width, .height = height, .depth = 1, .format = format});
}

/* Makes it the next smaller level of a mipmap chain. Returns false if there is none. */
static bool halve(const struct shape *shape, struct level *image)
{
    bool is_3d = shape->target == GL_TEXTURE_3D;
    if (image->width <= 1 && image->height <= 1 && (!is_3d || image->depth <= 1))
        return false;
    image->level++;
    image->width = MAX(image->width / 2, 1);
    image->height = MAX(image->height / 2, 1);
    image->depth = is_3d ? MAX(image->depth / 2, 1) : image->depth;
    return true;
}

/* Defines `image` and smaller ones after it on every face, down to 1x1 or to level `last`. */
static void define_chain(struct shape *shape, struct level image, int last)
{
    int faces = shape->target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : 1;
    for (bool exists = true; exists && image.level <= MIN(last, MAX_LEVELS - 1); exists = halve(shape, &image))
        for (image.face = 0; image.face < faces; image.face++)
            define(shape, image);
}

bool shape_find_gap(const struct shape *shape, struct level *wanted, int last)
{
    do {
        for (wanted->face = 0; wanted->face < (shape->target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : 1); wanted->face++) {
            const struct level *image = shape_level(shape, wanted->face, wanted->level);
            if (!image || image->width != wanted->width || image->height != wanted->height ||
                image->depth != wanted->depth || image->format.internal != wanted->format.internal)
                return true;
        }
    } while (wanted->level < last && halve(shape, wanted));
    return false;
}

int shape_lowest_level(const struct shape *shape)
{
    int lowest = INT32_MAX;
    array_for_each(image, &shape->levels)
        lowest = MIN(lowest, image->level);
    return lowest;
}

struct level_range shape_sampled_levels(const struct shape *shape, const struct gl_dispatch *gl)
{
    struct level_range levels = texture_level_range(gl, shape->target);
    if (shape->immutable_levels)
        levels.base = MIN(levels.base, shape->immutable_levels - 1);
    return levels;
}

GLenum shape_sampled_aspect(const struct shape *shape, const struct gl_dispatch *gl, const struct gl_format *format)
{
    if (!format->depth_bits)
        return format->stencil_bits ? GL_STENCIL : GL_COLOR;
    bool has_choice = format->stencil_bits && gl->can.stencil_texturing;
    return has_choice && texture_integer(gl, shape->target, GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_STENCIL_INDEX
               ? GL_STENCIL
               : GL_DEPTH;
}

static void generate_mipmaps(struct shape *shape, const struct gl_dispatch *gl)
{
    struct level_range levels = texture_level_range(gl, shape->target);
    const struct level *image = shape_level(shape, 0, levels.base);
    if (image && !shape->immutable_levels)
        define_chain(shape, *image, levels.last);
}

bool shape_is_changed_by(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glTexImage2D:
    case CMD_glTexImage3D:
    case CMD_glCompressedTexImage2D:
    case CMD_glCompressedTexImage3D:
    case CMD_glCopyTexImage2D:
    case CMD_glTexStorage2D:
    case CMD_glTexStorage3D:
    case CMD_glTexStorage2DMultisample:
    case CMD_glTexStorage3DMultisample:
    case CMD_glRenderbufferStorage:
    case CMD_glRenderbufferStorageMultisample:
    case CMD_glRenderbufferStorageMultisampleEXT:
    case CMD_glGenerateMipmap:
        return true;
    default:
        return false;
    }
}

void shape_apply(struct shape *shape, const struct gl_dispatch *gl, const struct gl_call *call)
{
    GLenum target = gl_call_get(call, ROLE_TARGET, 0);
    int index = texture_target_index(target);
    shape->target = index < 0 ? target : texture_targets[index].target;
    if (gl_call_canonical(call) == CMD_glGenerateMipmap) {
        generate_mipmaps(shape, gl);
        return;
    }

    struct level image = {
        .face = texture_target_face(target),
        .level = gl_call_get(call, ROLE_LEVEL, 0),
        .width = gl_call_get(call, ROLE_WIDTH, 1),
        .height = gl_call_get(call, ROLE_HEIGHT, 1),
        .depth = gl_call_get(call, ROLE_DEPTH, 1),
        .format = gl_format_describe(gl_call_get(call, ROLE_INTERNAL_FORMAT, 0), gl_call_get(call, ROLE_FORMAT, 0),
                                     gl_call_get(call, ROLE_TYPE, 0)),
    };
    image.compressed = image.format.block_bytes || gl_call_find(call, ROLE_IMAGE_SIZE) >= 0;
    if (gl_call_find(call, ROLE_LEVEL) >= 0) {
        define(shape, image);
        return;
    }
    int levels = gl_call_get(call, ROLE_LEVELS, 1);
    shape->levels.count = 0;
    shape->immutable_levels = target == GL_RENDERBUFFER ? 0 : levels;
    shape->samples = gl_call_get(call, ROLE_SAMPLES, 0);
    shape->fixed_samples = gl_call_get(call, ROLE_FIXED_SAMPLES, 0);
    shape->implicit_resolve = call->id == CMD_glRenderbufferStorageMultisampleEXT;
    define_chain(shape, image, levels - 1);
}

void shape_apply_view(struct shape *view, const struct shape *original, const struct gl_call *call)
{
    GLuint first_level = call->args[4].u, levels = call->args[5].u, first_layer = call->args[6].u,
           layers = call->args[7].u;
    const struct level *first = shape_level(original, 0, first_level);
    view->target = call->args[1].u;
    if (!first)
        return;
    struct level image = *first;
    GLuint levels_left = original->immutable_levels - first_level;
    GLuint layers_left = (original->target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : image.depth) - first_layer;
    image.level = 0;
    image.format = gl_format_describe(call->args[3].u, 0, 0);
    if (view->target != GL_TEXTURE_3D)
        image.depth = !texture_target_is_layered(view->target) ? 1 : layers < layers_left ? layers : layers_left;
    view->immutable_levels = levels < levels_left ? levels : levels_left;
    view->samples = original->samples;
    view->fixed_samples = original->fixed_samples;
    define_chain(view, image, view->immutable_levels - 1);
}
