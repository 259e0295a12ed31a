#include "common/gl/state/state_table.h"

#include <math.h>

#include "common/base/memory.h"

#define EXTENSION(name) PROVIDED_BY(0, EXT_ID_##name)
#define CLIP_DISTANCE(n)                                                    \
    {                                                                       \
        GL_CLIP_DISTANCE##n##_EXT, false, EXTENSION(EXT_clip_cull_distance) \
    }
#define SAMPLE_SHADING PROVIDED_BY(32, EXT_ID_OES_sample_shading)

const struct capability capabilities[] = {
    {GL_BLEND, false, CORE(20)},
    {GL_CULL_FACE, false, CORE(20)},
    {GL_DEPTH_TEST, false, CORE(20)},
    {GL_DITHER, true, CORE(20)},
    {GL_POLYGON_OFFSET_FILL, false, CORE(20)},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, false, CORE(20)},
    {GL_SAMPLE_COVERAGE, false, CORE(20)},
    {GL_SCISSOR_TEST, false, CORE(20)},
    {GL_STENCIL_TEST, false, CORE(20)},
    {GL_PRIMITIVE_RESTART_FIXED_INDEX, false, CORE(30)},
    {GL_RASTERIZER_DISCARD, false, CORE(30)},
    {GL_SAMPLE_MASK, false, CORE(31)},
    {GL_SAMPLE_SHADING, false, SAMPLE_SHADING},
    {GL_BLEND_ADVANCED_COHERENT_KHR, true, EXTENSION(KHR_blend_equation_advanced_coherent)},
    {GL_DEPTH_CLAMP_EXT, false, EXTENSION(EXT_depth_clamp)},
    {GL_FRAMEBUFFER_SRGB_EXT, true, EXTENSION(EXT_sRGB_write_control)},
    CLIP_DISTANCE(0),
    CLIP_DISTANCE(1),
    CLIP_DISTANCE(2),
    CLIP_DISTANCE(3),
    CLIP_DISTANCE(4),
    CLIP_DISTANCE(5),
    CLIP_DISTANCE(6),
    CLIP_DISTANCE(7),
};
const size_t capability_count = LENGTH(capabilities);

const struct setting settings_table[] = {
    {CMD_glDepthRangef, 0, {GL_DEPTH_RANGE}, {0, 1}, CORE(20)},
    {CMD_glClipControlEXT,
     0,
     {GL_CLIP_ORIGIN_EXT, GL_CLIP_DEPTH_MODE_EXT},
     {GL_LOWER_LEFT_EXT, GL_NEGATIVE_ONE_TO_ONE_EXT},
     EXTENSION(EXT_clip_control)},
    {CMD_glPatchParameteri,
     GL_PATCH_VERTICES,
     {GL_PATCH_VERTICES},
     {3},
     PROVIDED_BY(32, EXT_ID_EXT_tessellation_shader, EXT_ID_OES_tessellation_shader)},
    {CMD_glPrimitiveBoundingBox,
     0,
     {GL_PRIMITIVE_BOUNDING_BOX},
     {-1, -1, -1, 1, 1, 1, 1, 1},
     PROVIDED_BY(32, EXT_ID_EXT_primitive_bounding_box, EXT_ID_OES_primitive_bounding_box)},
    {CMD_glCullFace, 0, {GL_CULL_FACE_MODE}, {GL_BACK}, CORE(20)},
    {CMD_glFrontFace, 0, {GL_FRONT_FACE}, {GL_CCW}, CORE(20)},
    {CMD_glLineWidth, 0, {GL_LINE_WIDTH}, {1}, CORE(20)},
    {CMD_glPolygonOffset, 0, {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS}, {0, 0}, CORE(20)},
    {CMD_glPolygonOffsetClampEXT,
     0,
     {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_POLYGON_OFFSET_CLAMP_EXT},
     {0, 0, 0},
     EXTENSION(EXT_polygon_offset_clamp)},
    {CMD_glSampleCoverage, 0, {GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_COVERAGE_INVERT}, {1, GL_FALSE}, CORE(20)},
    {CMD_glMinSampleShading, 0, {GL_MIN_SAMPLE_SHADING_VALUE}, {0}, SAMPLE_SHADING},
    {CMD_glStencilFuncSeparate, GL_FRONT, {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK}, {NAN}, CORE(20)},
    {CMD_glStencilFuncSeparate,
     GL_BACK,
     {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK},
     {NAN},
     CORE(20)},
    {CMD_glStencilOpSeparate,
     GL_FRONT,
     {GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS},
     {GL_KEEP, GL_KEEP, GL_KEEP},
     CORE(20)},
    {CMD_glStencilOpSeparate,
     GL_BACK,
     {GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS},
     {GL_KEEP, GL_KEEP, GL_KEEP},
     CORE(20)},
    {CMD_glStencilMaskSeparate, GL_FRONT, {GL_STENCIL_WRITEMASK}, {NAN}, CORE(20)},
    {CMD_glStencilMaskSeparate, GL_BACK, {GL_STENCIL_BACK_WRITEMASK}, {NAN}, CORE(20)},
    {CMD_glDepthFunc, 0, {GL_DEPTH_FUNC}, {GL_LESS}, CORE(20)},
    {CMD_glDepthMask, 0, {GL_DEPTH_WRITEMASK}, {GL_TRUE}, CORE(20)},
    {CMD_glBlendColor, 0, {GL_BLEND_COLOR}, {0, 0, 0, 0}, CORE(20)},
    {CMD_glBlendEquationSeparate,
     0,
     {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA},
     {GL_FUNC_ADD, GL_FUNC_ADD},
     CORE(20)},
    {CMD_glBlendFuncSeparate,
     0,
     {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA},
     {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
     CORE(20)},
    {CMD_glColorMask, 0, {GL_COLOR_WRITEMASK}, {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE}, CORE(20)},
    {CMD_glClearColor, 0, {GL_COLOR_CLEAR_VALUE}, {0, 0, 0, 0}, CORE(20)},
    {CMD_glClearDepthf, 0, {GL_DEPTH_CLEAR_VALUE}, {1}, CORE(20)},
    {CMD_glClearStencil, 0, {GL_STENCIL_CLEAR_VALUE}, {0}, CORE(20)},
    {CMD_glHint, GL_GENERATE_MIPMAP_HINT, {GL_GENERATE_MIPMAP_HINT}, {GL_DONT_CARE}, CORE(20)},
    {CMD_glHint,
     GL_FRAGMENT_SHADER_DERIVATIVE_HINT,
     {GL_FRAGMENT_SHADER_DERIVATIVE_HINT},
     {GL_DONT_CARE},
     PROVIDED_BY(30, EXT_ID_OES_standard_derivatives)},
};
const size_t setting_count = LENGTH(settings_table);

bool setting_read(const struct gl_dispatch *gl, const struct setting *setting, struct gl_call *call)
{
    const struct gl_command *command = &gl_commands[setting->setter];
    int first = setting->selector != 0;
    GLfloat floats[SETTING_MAX_VALUES] = {0};
    GLint integers[SETTING_MAX_VALUES] = {0};
    bool differs = false;
    *call = (struct gl_call){.id = setting->setter, .args[0].u = setting->selector};
    for (int i = 0; first + i < command->param_count; i++) {
        enum gl_type type = command->params[first + i].type;
        GLenum pname = i < (int)LENGTH(setting->pnames) ? setting->pnames[i] : 0;
        if (pname && type == TYPE_FLOAT)
            gl->GetFloatv(pname, &floats[i]);
        else if (pname)
            gl->GetIntegerv(pname, &integers[i]);
        union gl_value *argument = &call->args[first + i];
        if (type == TYPE_FLOAT)
            argument->f = floats[i];
        else
            argument->i = type == TYPE_INT ? (int64_t)integers[i] : (int64_t)(GLuint)integers[i];
        differs |= (type == TYPE_FLOAT ? floats[i] : (float)integers[i]) != setting->initial[i];
    }
    return differs;
}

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
