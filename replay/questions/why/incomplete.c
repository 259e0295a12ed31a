/* The rules are those of "Texture Completeness" in ES 3.2, and of ES 2.0 for sizes that are no power of two. */
#include "replay/questions/why/incomplete.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/gl/state/texture_parameters.h"
#include "khronos/enums.h"
#include "replay/engine/program.h"
#include "replay/engine/replay.h"

/* The texture that is bound on the active unit. */
struct sampled {
    const struct gl_dispatch *gl;
    const struct shape *shape;
    GLenum target;
    int base, last;
    struct incomplete_texture *found;
};

/* Returns true. */
__attribute__((format(printf, 4, 5))) static bool blame(const struct sampled *sampled, GLenum parameter,
                                                        const char *fix, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sampled->found->cause, sizeof sampled->found->cause, format, arguments);
    va_end(arguments);
    sampled->found->parameter = parameter;
    sampled->found->fix = fix;
    return true;
}

static const char *filter_name(GLenum filter)
{
    return gl_enum_name(GROUP_NONE, filter) ?: "";
}

static bool needs_mipmaps(GLenum filter)
{
    return filter != GL_NEAREST && filter != GL_LINEAR;
}

static bool same_image(const struct level *a, const struct level *b)
{
    return a->width == b->width && a->height == b->height && a->depth == b->depth &&
           a->format.internal == b->format.internal;
}

static bool lacks_faces(const struct sampled *sampled, const struct level *base)
{
    for (int face = 1; sampled->target == GL_TEXTURE_CUBE_MAP && face < CUBE_FACES; face++) {
        const struct level *other = shape_level(sampled->shape, face, base->level);
        if (!other || !same_image(other, base))
            return blame(sampled, 0, "give all six faces the same size and format", "its face %s %s",
                         gl_enum_name(GROUP_TextureTarget, GL_TEXTURE_CUBE_MAP_POSITIVE_X + face),
                         other ? "differs from the first in size or format" : "has no image");
    }
    return false;
}

static bool lacks_levels(const struct sampled *sampled, struct level wanted, GLenum filter)
{
    static const char fix[] = "call glGenerateMipmap, or set GL_TEXTURE_MIN_FILTER to GL_LINEAR";
    bool depth_halves = sampled->target == GL_TEXTURE_3D;
    if (sampled->base > sampled->last)
        return blame(sampled, GL_TEXTURE_MAX_LEVEL, "raise GL_TEXTURE_MAX_LEVEL",
                     "its base level, %d, lies beyond its last, %d", sampled->base, sampled->last);
    while (wanted.level < sampled->last &&
           (wanted.width > 1 || wanted.height > 1 || (depth_halves && wanted.depth > 1))) {
        wanted.level++;
        wanted.width = wanted.width / 2 ?: 1;
        wanted.height = wanted.height / 2 ?: 1;
        wanted.depth = depth_halves ? wanted.depth / 2 ?: 1 : wanted.depth;
        for (int face = 0; face < (sampled->target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : 1); face++) {
            const struct level *level = shape_level(sampled->shape, face, wanted.level);
            if (!level)
                return blame(sampled, GL_TEXTURE_MIN_FILTER, fix, "it has no level %d, which its filter %s needs",
                             wanted.level, filter_name(filter));
            if (!same_image(level, &wanted))
                return blame(sampled, GL_TEXTURE_MIN_FILTER, fix,
                             "its level %d is not %dx%d in the base level's format, as its filter %s needs",
                             wanted.level, wanted.width, wanted.height, filter_name(filter));
        }
    }
    return false;
}

static bool breaks_es2_size_rule(const struct sampled *sampled, const struct level *base, GLenum filter)
{
    static const char fix[] = "use GL_CLAMP_TO_EDGE and no mipmaps, or a size that is a power of two";
    const struct gl_dispatch *gl = sampled->gl;
    if (gl->can.npot_textures || !((base->width & (base->width - 1)) | (base->height & (base->height - 1))))
        return false;
    GLenum parameter =
        needs_mipmaps(filter)                                                                   ? GL_TEXTURE_MIN_FILTER
        : sampling_integer(sampled->gl, sampled->target, GL_TEXTURE_WRAP_S) != GL_CLAMP_TO_EDGE ? GL_TEXTURE_WRAP_S
        : sampling_integer(sampled->gl, sampled->target, GL_TEXTURE_WRAP_T) != GL_CLAMP_TO_EDGE ? GL_TEXTURE_WRAP_T
                                                                                                : 0;
    return parameter && blame(sampled, parameter, fix, "ES 2.0 cannot %s a texture of %dx%d",
                              needs_mipmaps(filter) ? "use mipmaps of" : "repeat", base->width, base->height);
}

/* What kind of texel it has, if that cannot be filtered. */
static const char *unfilterable_kind(const struct sampled *sampled, const struct gl_format *format)
{
    const struct gl_dispatch *gl = sampled->gl;
    bool is_color = gl_format_has_aspect(format, GL_COLOR);
    if (gl_format_is_integer(format->format))
        return "integer";
    if (format->stencil_bits &&
        (!format->depth_bits ||
         (gl->can.stencil_texturing &&
          texture_integer(sampled->gl, sampled->target, GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_STENCIL_INDEX)))
        return "stencil";
    if (is_color && format->type == GL_FLOAT && format->internal != GL_R11F_G11F_B10F &&
        format->internal != GL_RGB9_E5 && !gl->has.OES_texture_float_linear)
        return "32-bit float";
    if (is_color && format->type == GL_HALF_FLOAT_OES && !gl->can.half_float_filtering)
        return "16-bit float";
    bool is_sized = !pixel_channels(format->internal);
    sampled->found->tolerated = !is_color && is_sized && gl->can.depth_filter_rule &&
                                sampling_integer(sampled->gl, sampled->target, GL_TEXTURE_COMPARE_MODE) == GL_NONE;
    return sampled->found->tolerated ? "depth" : NULL;
}

static bool cannot_filter(const struct sampled *sampled, const struct level *base, GLenum filter)
{
    bool minifies_nearest = filter == GL_NEAREST || filter == GL_NEAREST_MIPMAP_NEAREST;
    GLenum parameter = minifies_nearest ? GL_TEXTURE_MAG_FILTER : GL_TEXTURE_MIN_FILTER;
    filter = sampling_integer(sampled->gl, sampled->target, parameter);
    const char *kind = filter == GL_NEAREST ? NULL : unfilterable_kind(sampled, &base->format);
    return kind && blame(sampled, parameter, "set GL_TEXTURE_MIN_FILTER and GL_TEXTURE_MAG_FILTER to GL_NEAREST",
                         "its %s texels cannot be filtered by %s", kind, filter_name(filter));
}

static bool is_incomplete(struct sampled *sampled)
{
    const struct gl_dispatch *gl = sampled->gl;
    const struct shape *shape = sampled->shape;
    bool has_levels = !texture_target_is_multisample(sampled->target) && sampled->target != GL_TEXTURE_EXTERNAL_OES;
    sampled->base = has_levels && gl->can.texture_base_level
                        ? texture_integer(sampled->gl, sampled->target, GL_TEXTURE_BASE_LEVEL)
                        : 0;
    sampled->last = has_levels && gl->can.texture_max_level
                        ? texture_integer(sampled->gl, sampled->target, GL_TEXTURE_MAX_LEVEL)
                        : INT32_MAX;
    if (shape->immutable_levels && sampled->base >= shape->immutable_levels)
        sampled->base = shape->immutable_levels - 1;
    const struct level *base = shape_level(shape, 0, sampled->base);
    if (!base || !base->width || !base->height || !base->depth)
        return blame(sampled, sampled->base ? GL_TEXTURE_BASE_LEVEL : 0, "upload an image before the draw",
                     "it has no image at level %d", sampled->base);
    if (!has_levels)
        return false;
    GLenum filter = sampling_integer(sampled->gl, sampled->target, GL_TEXTURE_MIN_FILTER);
    return lacks_faces(sampled, base) || breaks_es2_size_rule(sampled, base, filter) ||
           (needs_mipmaps(filter) && !shape->immutable_levels && lacks_levels(sampled, *base, filter)) ||
           cannot_filter(sampled, base, filter);
}

static bool check_unit(struct replay *replay, struct incomplete_texture *found)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    gl->ActiveTexture(GL_TEXTURE0 + found->unit);
    GLuint name = bound_texture(gl, found->target);
    struct sampled sampled = {.gl = gl, .target = found->target, .found = found};
    const struct replay_object *texture =
        name ? replay_object(replay, OBJECT_TEXTURE, name) : replay_default_texture(replay, found->target);
    if (!texture)
        return false;
    if (!name && !texture->entity.shape.levels.count)
        return blame(&sampled, 0, "bind a texture there, or point the sampler at the unit that has one",
                     "no texture is bound");
    sampled.shape = &texture->entity.shape;
    const struct replay_object *sampler = replay_object(replay, OBJECT_SAMPLER, bound_sampler(gl));
    found->texture = texture->entity.name;
    found->sampler = sampler ? sampler->entity.name : 0;
    return is_incomplete(&sampled);
}

void incomplete_textures_find(struct replay *replay, incomplete_list *list)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    struct draw_programs programs = draw_programs_get(gl);
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    for (int i = 0; i < programs.count; i++) {
        const struct replay_object *program = replay_object(replay, OBJECT_PROGRAM, programs.names[i]);
        array_for_each(sampler, &program_describe(replay, program)->resources) {
            if (sampler->kind != RESOURCE_SAMPLER || sampler->target == GL_TEXTURE_BUFFER)
                continue;
            GLenum type = sampler->variable->type;
            struct incomplete_texture found = {.unit = program_resource_binding(replay, program, sampler),
                                               .target = sampler->target,
                                               .is_plain = type == GL_SAMPLER_2D || type == GL_SAMPLER_CUBE};
            snprintf(found.uniform, sizeof found.uniform, "%s", sampler->variable->name);
            if (check_unit(replay, &found))
                *array_add(list) = found;
        }
    }
    gl->ActiveTexture(active);
}
