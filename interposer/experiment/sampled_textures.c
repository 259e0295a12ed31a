/* Finds out what a draw's textures are like, so that diagnose does not advise what they already have. */
#include "common/gl/override/program_cache.h"
#include "common/gl/state/texture_parameters.h"
#include "common/gl/state/undo.h"
#include "interposer/errors.h"
#include "interposer/experiment/probes.h"
#include "interposer/override/hooks.h"
#include "interposer/track/objects.h"

/* Adds the texture that is bound to `target` on the active unit. */
static void add_texture(struct context *context, GLenum target, struct sampled_textures *textures)
{
    const struct gl_dispatch *gl = &context->gl;
    const struct texture *texture = texture_bound(context, target);
    const struct level *base = texture ? shape_level(&texture->shape, 0, 0) : NULL;
    if (!base || target == GL_TEXTURE_BUFFER || texture_target_is_multisample(target))
        return;
    float texels = (float)base->width * (float)base->height;
    GLint filter = sampling_integer(gl, target, GL_TEXTURE_MIN_FILTER);
    bool uses_mipmaps = filter != GL_NEAREST && filter != GL_LINEAR && shape_level(&texture->shape, 0, 1);
    bool is_colour = gl_format_has_aspect(&base->format, GL_COLOR);
    textures->texels += texels;
    textures->without_mipmaps += is_colour && !uses_mipmaps ? texels : 0;
    textures->uncompressed += is_colour && !base->compressed ? texels : 0;
    float anisotropy =
        gl->has.EXT_texture_filter_anisotropic ? (float)sampling_integer(gl, target, GL_TEXTURE_MAX_ANISOTROPY_EXT) : 1;
    textures->anisotropy = MAX(textures->anisotropy, anisotropy);
}

struct sampled_textures sampled_textures_describe(struct context *context)
{
    struct sampled_textures textures = {0};
    struct state_undo undo = {.gl = &context->gl};
    mute_debug_output(context);
    const struct program_set *set = override_programs(context);
    for (size_t i = 0; set && i < set->samplers.count; i++) {
        const struct sampler_uniform *sampler = &set->samplers.items[i];
        STATE_CHANGE(&undo, ActiveTexture, sampler_unit(&context->gl, sampler));
        add_texture(context, sampler->type->sampler_target, &textures);
    }
    state_undo(&undo);
    unmute_debug_output(context);
    return textures;
}
