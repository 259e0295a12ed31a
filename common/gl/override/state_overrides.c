#include "common/gl/override/state_overrides.h"

#include "common/gl/state/targets.h"
#include "common/gl/state/texture_parameters.h"

void viewport_collapse(struct state_undo *undo)
{
    /* It lies away from the picture, since points and lines keep their size in any viewport. */
    state_change_at(undo, GL_VIEWPORT, 0, (const double[]){-4096, -4096, 0, 0});
}

void viewport_halve(struct state_undo *undo)
{
    struct state_values viewport = state_get(undo->gl, GL_VIEWPORT, 0);
    const double *box = viewport.of;
    state_change_at(undo, GL_VIEWPORT, 0,
                    (const double[]){box[0] + box[2] / 4, box[1] + box[3] / 4, box[2] / 2, box[3] / 2});
}

void filters_make_nearest(struct state_undo *undo, GLenum target)
{
    const struct gl_dispatch *gl = undo->gl;
    if (target == GL_TEXTURE_BUFFER || texture_target_is_multisample(target))
        return;
    GLuint sampler = bound_sampler(gl);
    GLint filter = sampling_integer(gl, target, GL_TEXTURE_MIN_FILTER);
    /* Mipmaps stay, since without them the cache would suffer more than the filter saves. */
    bool has_mipmaps = filter != GL_NEAREST && filter != GL_LINEAR;
    const GLenum parameters[][2] = {{GL_TEXTURE_MIN_FILTER, has_mipmaps ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST},
                                    {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
                                    {GL_TEXTURE_MAX_ANISOTROPY_EXT, 1}};
    for (size_t i = 0; i < LENGTH(parameters) - !gl->has.EXT_texture_filter_anisotropic; i++)
        state_change(undo, gl_call_of(sampler ? CMD_glSamplerParameterf : CMD_glTexParameterf,
                                      (const double[]){sampler ?: target, parameters[i][0], parameters[i][1]}));
}

void clear_nothing(const struct gl_dispatch *gl, struct gl_call *call, gl_function clear)
{
    struct state_undo undo = {.gl = gl};
    state_change_at(&undo, GL_SCISSOR_TEST, 0, (const double[]){GL_TRUE});
    state_change_at(&undo, GL_SCISSOR_BOX, 0, (const double[]){0, 0, 0, 0});
    gl_call_command(call)->invoke(clear, call);
    state_undo(&undo);
}
