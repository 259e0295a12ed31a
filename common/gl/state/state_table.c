#include "common/gl/state/state_table.h"

#include <math.h>
#include <string.h>

#include "common/base/memory.h"

#define TESSELLATION PROVIDED_BY(32, EXT_ID_EXT_tessellation_shader, EXT_ID_OES_tessellation_shader)
#define BOUNDING_BOX PROVIDED_BY(32, EXT_ID_EXT_primitive_bounding_box, EXT_ID_OES_primitive_bounding_box)
#define SAMPLE_SHADING PROVIDED_BY(32, EXT_ID_OES_sample_shading)
#define DERIVATIVES PROVIDED_BY(30, EXT_ID_OES_standard_derivatives)
#define UNPACK_SUBIMAGE PROVIDED_BY(30, EXT_ID_EXT_unpack_subimage)
#define PACK_SUBIMAGE PROVIDED_BY(30, EXT_ID_NV_pack_subimage)
#define ALL_BITS UINT32_MAX

// clang-format off
#define CAPABILITY(stage, name, initial, ...) {stage, CMD_glEnable, 0, name, {name}, {initial}, __VA_ARGS__}
#define INDEXED_CAPABILITY(stage, name) {stage, CMD_glEnable, CMD_glEnablei, name, {name}, {false}, EVERY_API}
#define CLIP_DISTANCE(n) CAPABILITY(STATE_RASTERIZER, GL_CLIP_DISTANCE0_EXT + (n), false, EXTENSION(EXT_clip_cull_distance))
#define PARAMETER(stage, setter, name, initial, ...) {stage, setter, 0, name, {name}, {initial}, __VA_ARGS__}
#define PIXEL_STORE(name, initial, ...) PARAMETER(STATE_OTHER, CMD_glPixelStorei, name, initial, __VA_ARGS__)

static const struct gl_setting table[] = {
    {STATE_RASTERIZER, CMD_glViewport, CMD_glViewportIndexedfOES, 0, {GL_VIEWPORT}, {NAN}, EVERY_API},
    {STATE_RASTERIZER, CMD_glScissor, CMD_glScissorIndexedOES, 0, {GL_SCISSOR_BOX}, {NAN}, EVERY_API},

    INDEXED_CAPABILITY(STATE_BLEND, GL_BLEND),
    CAPABILITY(STATE_RASTERIZER, GL_CULL_FACE, false, CORE(20)),
    CAPABILITY(STATE_DEPTH, GL_DEPTH_TEST, false, CORE(20)),
    CAPABILITY(STATE_BLEND, GL_DITHER, true, EVERY_API),
    CAPABILITY(STATE_RASTERIZER, GL_POLYGON_OFFSET_FILL, false, CORE(20)),
    CAPABILITY(STATE_RASTERIZER, GL_SAMPLE_ALPHA_TO_COVERAGE, false, CORE(20)),
    CAPABILITY(STATE_RASTERIZER, GL_SAMPLE_COVERAGE, false, CORE(20)),
    INDEXED_CAPABILITY(STATE_RASTERIZER, GL_SCISSOR_TEST),
    CAPABILITY(STATE_STENCIL, GL_STENCIL_TEST, false, CORE(20)),
    CAPABILITY(STATE_VERTEX_INPUT, GL_PRIMITIVE_RESTART_FIXED_INDEX, false, CORE(30)),
    CAPABILITY(STATE_RASTERIZER, GL_RASTERIZER_DISCARD, false, CORE(30)),
    CAPABILITY(STATE_RASTERIZER, GL_SAMPLE_MASK, false, CORE(31)),
    CAPABILITY(STATE_RASTERIZER, GL_SAMPLE_SHADING, false, SAMPLE_SHADING),
    CAPABILITY(STATE_BLEND, GL_BLEND_ADVANCED_COHERENT_KHR, true, EXTENSION(KHR_blend_equation_advanced_coherent)),
    CAPABILITY(STATE_RASTERIZER, GL_DEPTH_CLAMP_EXT, false, EXTENSION(EXT_depth_clamp)),
    CAPABILITY(STATE_BLEND, GL_FRAMEBUFFER_SRGB_EXT, true, EXTENSION(EXT_sRGB_write_control)),
    CLIP_DISTANCE(0), CLIP_DISTANCE(1), CLIP_DISTANCE(2), CLIP_DISTANCE(3),
    CLIP_DISTANCE(4), CLIP_DISTANCE(5), CLIP_DISTANCE(6), CLIP_DISTANCE(7),

    PARAMETER(STATE_VERTEX_INPUT, CMD_glPatchParameteri, GL_PATCH_VERTICES, 3, TESSELLATION),

    {STATE_RASTERIZER, CMD_glDepthRangef, CMD_glDepthRangeIndexedfOES, 0, {GL_DEPTH_RANGE}, {0, 1}, CORE(20)},
    {STATE_RASTERIZER, CMD_glClipControlEXT, 0, 0, {GL_CLIP_ORIGIN_EXT, GL_CLIP_DEPTH_MODE_EXT},
     {GL_LOWER_LEFT_EXT, GL_NEGATIVE_ONE_TO_ONE_EXT}, EXTENSION(EXT_clip_control)},
    {STATE_RASTERIZER, CMD_glPrimitiveBoundingBox, 0, 0, {GL_PRIMITIVE_BOUNDING_BOX},
     {-1, -1, -1, 1, 1, 1, 1, 1}, BOUNDING_BOX},
    {STATE_RASTERIZER, CMD_glCullFace, 0, 0, {GL_CULL_FACE_MODE}, {GL_BACK}, CORE(20)},
    {STATE_RASTERIZER, CMD_glFrontFace, 0, 0, {GL_FRONT_FACE}, {GL_CCW}, CORE(20)},
    {STATE_RASTERIZER, CMD_glLineWidth, 0, 0, {GL_LINE_WIDTH}, {1}, CORE(20)},
    /* Without its extension the clamp is 0, and then glPolygonOffset sets the row. */
    {STATE_RASTERIZER, CMD_glPolygonOffsetClampEXT, 0, 0,
     {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_POLYGON_OFFSET_CLAMP_EXT}, {0, 0, 0}, CORE(20)},
    {STATE_RASTERIZER, CMD_glSampleCoverage, 0, 0, {GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_COVERAGE_INVERT},
     {1, false}, CORE(20)},
    {STATE_RASTERIZER, CMD_glMinSampleShading, 0, 0, {GL_MIN_SAMPLE_SHADING_VALUE}, {0}, SAMPLE_SHADING},
    /* Its selector is 0, the mask's first word, which covers 32 samples. */
    {STATE_RASTERIZER, CMD_glSampleMaski, 0, 0, {GL_SAMPLE_MASK_VALUE}, {ALL_BITS}, CORE(31)},

    {STATE_STENCIL, CMD_glStencilFuncSeparate, 0, GL_FRONT, {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK},
     {GL_ALWAYS, 0, ALL_BITS}, CORE(20)},
    {STATE_STENCIL, CMD_glStencilFuncSeparate, 0, GL_BACK,
     {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK}, {GL_ALWAYS, 0, ALL_BITS}, CORE(20)},
    {STATE_STENCIL, CMD_glStencilOpSeparate, 0, GL_FRONT,
     {GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS}, {GL_KEEP, GL_KEEP, GL_KEEP}, CORE(20)},
    {STATE_STENCIL, CMD_glStencilOpSeparate, 0, GL_BACK,
     {GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS},
     {GL_KEEP, GL_KEEP, GL_KEEP}, CORE(20)},
    {STATE_STENCIL, CMD_glStencilMaskSeparate, 0, GL_FRONT, {GL_STENCIL_WRITEMASK}, {ALL_BITS}, CORE(20)},
    {STATE_STENCIL, CMD_glStencilMaskSeparate, 0, GL_BACK, {GL_STENCIL_BACK_WRITEMASK}, {ALL_BITS}, CORE(20)},

    {STATE_DEPTH, CMD_glDepthFunc, 0, 0, {GL_DEPTH_FUNC}, {GL_LESS}, CORE(20)},
    {STATE_DEPTH, CMD_glDepthMask, 0, 0, {GL_DEPTH_WRITEMASK}, {true}, EVERY_API},

    {STATE_BLEND, CMD_glBlendColor, 0, 0, {GL_BLEND_COLOR}, {0, 0, 0, 0}, CORE(20)},
    {STATE_BLEND, CMD_glBlendEquationSeparate, CMD_glBlendEquationSeparatei, 0,
     {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA}, {GL_FUNC_ADD, GL_FUNC_ADD}, CORE(20)},
    {STATE_BLEND, CMD_glBlendFuncSeparate, CMD_glBlendFuncSeparatei, 0,
     {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA},
     {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO}, CORE(20)},
    {STATE_BLEND, CMD_glColorMask, CMD_glColorMaski, 0, {GL_COLOR_WRITEMASK}, {true, true, true, true}, EVERY_API},

    {STATE_FRAMEBUFFER, CMD_glClearColor, 0, 0, {GL_COLOR_CLEAR_VALUE}, {0, 0, 0, 0}, CORE(20)},
    {STATE_FRAMEBUFFER, CMD_glClearDepthf, 0, 0, {GL_DEPTH_CLEAR_VALUE}, {1}, CORE(20)},
    {STATE_FRAMEBUFFER, CMD_glClearStencil, 0, 0, {GL_STENCIL_CLEAR_VALUE}, {0}, CORE(20)},

    PARAMETER(STATE_OTHER, CMD_glHint, GL_GENERATE_MIPMAP_HINT, GL_DONT_CARE, CORE(20)),
    PARAMETER(STATE_OTHER, CMD_glHint, GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_DONT_CARE, DERIVATIVES),
    PIXEL_STORE(GL_UNPACK_ALIGNMENT, 4, CORE(20)),
    PIXEL_STORE(GL_UNPACK_ROW_LENGTH, 0, UNPACK_SUBIMAGE),
    PIXEL_STORE(GL_UNPACK_SKIP_ROWS, 0, UNPACK_SUBIMAGE),
    PIXEL_STORE(GL_UNPACK_SKIP_PIXELS, 0, UNPACK_SUBIMAGE),
    PIXEL_STORE(GL_UNPACK_IMAGE_HEIGHT, 0, CORE(30)),
    PIXEL_STORE(GL_UNPACK_SKIP_IMAGES, 0, CORE(30)),
    PIXEL_STORE(GL_PACK_ALIGNMENT, 4, CORE(20)),
    PIXEL_STORE(GL_PACK_ROW_LENGTH, 0, PACK_SUBIMAGE),
    PIXEL_STORE(GL_PACK_SKIP_ROWS, 0, PACK_SUBIMAGE),
    PIXEL_STORE(GL_PACK_SKIP_PIXELS, 0, PACK_SUBIMAGE),
    PIXEL_STORE(GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0, EXTENSION(ANGLE_pack_reverse_row_order)),
};
// clang-format on

const struct gl_setting *setting_next(const struct gl_dispatch *gl, const struct gl_setting *previous)
{
    for (const struct gl_setting *row = previous ? previous + 1 : table; row < table + LENGTH(table); row++)
        if (!gl || gl_provides(gl, &row->providers))
            return row;
    return NULL;
}

const struct gl_setting *setting_find(GLenum pname)
{
    for (const struct gl_setting *row = table; row < table + LENGTH(table); row++)
        for (size_t i = 0; i < LENGTH(row->pnames) && row->pnames[i]; i++)
            if (row->pnames[i] == pname)
                return row;
    return NULL;
}

static bool has_selector(const struct gl_setting *setting)
{
    return setting->selector || setting->setter == CMD_glSampleMaski;
}

int setting_value_count(const struct gl_setting *setting)
{
    return setting->setter == CMD_glEnable ? 1 : gl_commands[setting->setter].param_count - has_selector(setting);
}

/* An indexed viewport may have fractions, so the indexed setter gives the type. */
const struct gl_param *setting_param(const struct gl_setting *setting, int which)
{
    static const struct gl_param enabled = {.name = "enabled", .type = TYPE_BOOLEAN};
    if (setting->setter == CMD_glEnable)
        return &enabled;
    return setting->indexed_setter ? &gl_commands[setting->indexed_setter].params[1 + which]
                                   : &gl_commands[setting->setter].params[has_selector(setting) + which];
}

uint32_t setting_index_count(const struct gl_dispatch *gl, const struct gl_setting *setting)
{
    if (!setting->indexed_setter)
        return 1;
    if (setting->stage == STATE_BLEND)
        return gl->BlendFunci && gl->GetIntegeri_v ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1;
    return gl->can.viewport_arrays ? gl_integer(gl, GL_MAX_VIEWPORTS_OES) : 1;
}

struct gl_call gl_call_of(enum gl_command_id id, const double *arguments)
{
    struct gl_call call = {.id = id};
    for (int i = 0; i < gl_commands[id].param_count; i++)
        if (gl_commands[id].params[i].type == TYPE_FLOAT)
            call.args[i].f = (float)arguments[i];
        else
            call.args[i].i = (int64_t)arguments[i];
    return call;
}

struct gl_call setting_call(const struct gl_setting *setting, uint32_t index, const double *values)
{
    bool is_indexed = index != ALL_INDICES;
    if (setting->setter == CMD_glEnable && is_indexed)
        return values[0] ? GL_CALL(Enablei, setting->selector, index) : GL_CALL(Disablei, setting->selector, index);
    if (setting->setter == CMD_glEnable)
        return values[0] ? GL_CALL(Enable, setting->selector) : GL_CALL(Disable, setting->selector);
    /* The advanced equations can only be set for colour and alpha at once. */
    if (setting->setter == CMD_glBlendEquationSeparate && values[0] == values[1])
        return is_indexed ? GL_CALL(BlendEquationi, index, values[0]) : GL_CALL(BlendEquation, values[0]);
    if (setting->setter == CMD_glPolygonOffsetClampEXT && values[2] == 0)
        return GL_CALL(PolygonOffset, values[0], values[1]);
    double arguments[1 + SETTING_MAX_VALUES] = {is_indexed ? index : setting->selector};
    memcpy(arguments + (is_indexed || has_selector(setting)), values, setting_value_count(setting) * sizeof *values);
    return gl_call_of(is_indexed ? setting->indexed_setter : setting->setter, arguments);
}

/* Rewrites a call as one of a setter in the table: its index, its selector and then its values. */
static struct gl_call in_full(const struct gl_call *call)
{
    const union gl_value *a = call->args, both = {.u = GL_FRONT_AND_BACK};
    enum gl_command_id id = gl_call_canonical(call);
    switch (id) {
    case CMD_glEnable:
    case CMD_glDisable:
        return (struct gl_call){CMD_glEnable, .args = {a[0], {.u = id == CMD_glEnable}}};
    case CMD_glEnablei:
    case CMD_glDisablei:
        return (struct gl_call){CMD_glEnablei, .args = {a[1], a[0], {.u = id == CMD_glEnablei}}};
    case CMD_glBlendFunc:
        return (struct gl_call){CMD_glBlendFuncSeparate, .args = {a[0], a[1], a[0], a[1]}};
    case CMD_glBlendFunci:
        return (struct gl_call){CMD_glBlendFuncSeparatei, .args = {a[0], a[1], a[2], a[1], a[2]}};
    case CMD_glBlendEquation:
        return (struct gl_call){CMD_glBlendEquationSeparate, .args = {a[0], a[0]}};
    case CMD_glBlendEquationi:
        return (struct gl_call){CMD_glBlendEquationSeparatei, .args = {a[0], a[1], a[1]}};
    case CMD_glStencilFunc:
        return (struct gl_call){CMD_glStencilFuncSeparate, .args = {both, a[0], a[1], a[2]}};
    case CMD_glStencilOp:
        return (struct gl_call){CMD_glStencilOpSeparate, .args = {both, a[0], a[1], a[2]}};
    case CMD_glStencilMask:
        return (struct gl_call){CMD_glStencilMaskSeparate, .args = {both, a[0]}};
    case CMD_glPolygonOffset:
        return (struct gl_call){CMD_glPolygonOffsetClampEXT, .args = {a[0], a[1]}};
    default: {
        struct gl_call same = *call;
        same.id = id;
        return same;
    }
    }
}

int settings_written_by(const struct gl_call *call, struct setting_write writes[2])
{
    struct gl_call full = in_full(call);
    int count = 0;
    for (const struct gl_setting *row = table; row < table + LENGTH(table); row++) {
        bool is_indexed = row->indexed_setter && row->indexed_setter == full.id;
        const union gl_value *args = full.args + is_indexed;
        if ((row->setter != full.id && !is_indexed) ||
            (has_selector(row) && args[0].u != row->selector &&
             !(row->stage == STATE_STENCIL && row->setter != CMD_glEnable && args[0].u == GL_FRONT_AND_BACK)))
            continue;
        writes[count] = (struct setting_write){.setting = row, .index = is_indexed ? full.args[0].u : ALL_INDICES};
        memcpy(writes[count++].values, args + has_selector(row), setting_value_count(row) * sizeof *args);
    }
    return count;
}
