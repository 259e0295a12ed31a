/* The rules are those of "Texture Completeness" in ES 3.2, and of ES 2.0 for sizes that are no power of two. */
#include "replay/questions/why/incomplete.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/gl/state/texture_parameters.h"
#include "replay/engine/program.h"
#include "replay/engine/replay.h"
#include "replay/file/call_text.h"

/* The texture that is bound on the active unit. */
struct sampled {
    const struct gl_dispatch *gl;
    const struct shape *shape;
    GLenum target;
    struct level_range levels;
    struct incomplete_texture *found;
};

/* Notes why the texture is incomplete, and returns true. */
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

static bool lacks_faces(const struct sampled *sampled, struct level wanted)
{
    return shape_find_gap(sampled->shape, &wanted, wanted.level) &&
           blame(sampled, 0, "give all six faces the same size and format", "its face %s %s",
                 enum_text(GROUP_TextureTarget, GL_TEXTURE_CUBE_MAP_POSITIVE_X + wanted.face),
                 shape_level(sampled->shape, wanted.face, wanted.level) ? "differs from the first in size or format"
                                                                        : "has no image");
}

static bool lacks_levels(const struct sampled *sampled, struct level wanted, GLenum filter)
{
    static const char fix[] = "call glGenerateMipmap, or set GL_TEXTURE_MIN_FILTER to GL_LINEAR";
    if (sampled->levels.base > sampled->levels.last)
        return blame(sampled, GL_TEXTURE_MAX_LEVEL, "raise GL_TEXTURE_MAX_LEVEL",
                     "its base level, %d, lies beyond its last, %d", sampled->levels.base, sampled->levels.last);
    if (!shape_find_gap(sampled->shape, &wanted, sampled->levels.last))
        return false;
    if (!shape_level(sampled->shape, wanted.face, wanted.level))
        return blame(sampled, GL_TEXTURE_MIN_FILTER, fix, "it has no level %d, which its filter %s needs", wanted.level,
                     enum_text(GROUP_NONE, filter));
    return blame(sampled, GL_TEXTURE_MIN_FILTER, fix,
                 "its level %d is not %dx%d in the base level's format, as its filter %s needs", wanted.level,
                 wanted.width, wanted.height, enum_text(GROUP_NONE, filter));
}

static bool breaks_es2_size_rule(const struct sampled *sampled, const struct level *base, GLenum filter)
{
    static const char fix[] = "use GL_CLAMP_TO_EDGE and no mipmaps, or a size that is a power of two";
    const struct gl_dispatch *gl = sampled->gl;
    if (gl->can.npot_textures || !((base->width & (base->width - 1)) | (base->height & (base->height - 1))))
        return false;
    GLenum parameter =
        filter_uses_mipmaps(filter)                                                             ? GL_TEXTURE_MIN_FILTER
        : sampling_integer(sampled->gl, sampled->target, GL_TEXTURE_WRAP_S) != GL_CLAMP_TO_EDGE ? GL_TEXTURE_WRAP_S
        : sampling_integer(sampled->gl, sampled->target, GL_TEXTURE_WRAP_T) != GL_CLAMP_TO_EDGE ? GL_TEXTURE_WRAP_T
                                                                                                : 0;
    return parameter && blame(sampled, parameter, fix, "ES 2.0 cannot %s a texture of %dx%d",
                              filter_uses_mipmaps(filter) ? "use mipmaps of" : "repeat", base->width, base->height);
}

/* Names its kind of texel if that cannot be filtered, and otherwise returns NULL. */
static const char *unfilterable_kind(const struct sampled *sampled, const struct gl_format *format)
{
    const struct gl_dispatch *gl = sampled->gl;
    bool is_color = gl_format_has_aspect(format, GL_COLOR);
    if (gl_format_is_integer(format->format))
        return "integer";
    if (shape_sampled_aspect(sampled->shape, gl, format) == GL_STENCIL)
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
                         "its %s texels cannot be filtered by %s", kind, enum_text(GROUP_NONE, filter));
}

static bool is_incomplete(struct sampled *sampled)
{
    const struct shape *shape = sampled->shape;
    bool has_levels = !texture_target_is_multisample(sampled->target) && sampled->target != GL_TEXTURE_EXTERNAL_OES;
    sampled->levels = shape_sampled_levels(shape, sampled->gl);
    const struct level *base = shape_level(shape, 0, sampled->levels.base);
    if (!base || !base->width || !base->height || !base->depth)
        return blame(sampled, sampled->levels.base ? GL_TEXTURE_BASE_LEVEL : 0, "upload an image before the draw",
                     "it has no image at level %d", sampled->levels.base);
    if (!has_levels)
        return false;
    GLenum filter = sampling_integer(sampled->gl, sampled->target, GL_TEXTURE_MIN_FILTER);
    return lacks_faces(sampled, *base) || breaks_es2_size_rule(sampled, base, filter) ||
           (filter_uses_mipmaps(filter) && !shape->immutable_levels && lacks_levels(sampled, *base, filter)) ||
           cannot_filter(sampled, base, filter);
}

static bool check_unit(struct replay *replay, struct incomplete_texture *found)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    gl->ActiveTexture(GL_TEXTURE0 + found->unit);
    struct sampled sampled = {.gl = gl, .target = found->target, .found = found};
    const struct replay_object *texture = replay_bound_texture(replay, found->target);
    if (!texture)
        return false;
    if (!texture->name && !texture->entity.shape.levels.count)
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
