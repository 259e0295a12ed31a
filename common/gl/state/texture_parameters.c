#include "common/gl/state/texture_parameters.h"

#include <string.h>

#include "common/base/memory.h"

#define SHADOWS PROVIDED_BY(30, EXT_ID_EXT_shadow_samplers)

const struct texture_parameter texture_parameters[] = {
    {GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR, false, false, CORE(20)},
    {GL_TEXTURE_MAG_FILTER, GL_LINEAR, false, false, CORE(20)},
    {GL_TEXTURE_WRAP_S, GL_REPEAT, false, false, CORE(20)},
    {GL_TEXTURE_WRAP_T, GL_REPEAT, false, false, CORE(20)},
    {GL_TEXTURE_WRAP_R, GL_REPEAT, false, false, PROVIDED_BY(30, EXT_ID_OES_texture_3D)},
    {GL_TEXTURE_MIN_LOD, -1000, true, false, CORE(30)},
    {GL_TEXTURE_MAX_LOD, 1000, true, false, CORE(30)},
    {GL_TEXTURE_COMPARE_MODE, GL_NONE, false, false, SHADOWS},
    {GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL, false, false, SHADOWS},
    {GL_TEXTURE_BORDER_COLOR, 0, false, false,
     PROVIDED_BY(32, EXT_ID_EXT_texture_border_clamp, EXT_ID_OES_texture_border_clamp)},
    {GL_TEXTURE_MAX_ANISOTROPY_EXT, 1, true, false, EXTENSION(EXT_texture_filter_anisotropic)},
    {GL_TEXTURE_SRGB_DECODE_EXT, GL_DECODE_EXT, false, false, EXTENSION(EXT_texture_sRGB_decode)},
    {GL_TEXTURE_REDUCTION_MODE_EXT, GL_WEIGHTED_AVERAGE_EXT, false, false, EXTENSION(EXT_texture_filter_minmax)},
    {GL_TEXTURE_BASE_LEVEL, 0, false, true, CORE(30)},
    {GL_TEXTURE_MAX_LEVEL, 1000, false, true, PROVIDED_BY(30, EXT_ID_APPLE_texture_max_level)},
    {GL_TEXTURE_SWIZZLE_R, GL_RED, false, true, CORE(30)},
    {GL_TEXTURE_SWIZZLE_G, GL_GREEN, false, true, CORE(30)},
    {GL_TEXTURE_SWIZZLE_B, GL_BLUE, false, true, CORE(30)},
    {GL_TEXTURE_SWIZZLE_A, GL_ALPHA, false, true, CORE(30)},
    {GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT, false, true, CORE(31)},
};
const size_t texture_parameter_count = LENGTH(texture_parameters);

bool texture_parameter_applies(const struct texture_parameter *parameter, GLenum target)
{
    /* An external texture cannot leave its wrap modes. */
    if (target == GL_TEXTURE_EXTERNAL_OES && parameter->initial == GL_REPEAT)
        return false;
    return target != GL_TEXTURE_BUFFER && (parameter->texture_only || !texture_target_is_multisample(target));
}

enum gl_type border_color_type(const struct gl_call *call)
{
    const struct gl_command *command = gl_call_command(call);
    return strstr(command->name, "ParameterI") ? command->params[2].type : TYPE_FLOAT;
}

GLuint bound_sampler(const struct gl_dispatch *gl)
{
    return gl->can.sampler_objects ? gl_integer(gl, GL_SAMPLER_BINDING) : 0;
}

GLint texture_integer(const struct gl_dispatch *gl, GLenum target, GLenum pname)
{
    GLint value = 0;
    gl->GetTexParameteriv(target, pname, &value);
    return value;
}

GLint sampling_integer(const struct gl_dispatch *gl, GLenum target, GLenum pname)
{
    GLint value = 0;
    GLuint sampler = bound_sampler(gl);
    (sampler ? gl->GetSamplerParameteriv : gl->GetTexParameteriv)(sampler ?: target, pname, &value);
    return value;
}

struct level_range texture_level_range(const struct gl_dispatch *gl, GLenum target)
{
    bool has_levels = !texture_target_is_multisample(target) && target != GL_TEXTURE_EXTERNAL_OES;
    return (struct level_range){
        has_levels && gl->can.texture_base_level ? texture_integer(gl, target, GL_TEXTURE_BASE_LEVEL) : 0,
        has_levels && gl->can.texture_max_level ? texture_integer(gl, target, GL_TEXTURE_MAX_LEVEL) : INT32_MAX};
}
