/* The sheet's plain values: switches, settings, viewports, and what belongs to no stage. */
#include <math.h>

#include "common/gl/state/reader.h"
#include "replay/questions/state/sheet.h"

enum { STENCIL_BITS = 0xff };

/* Whether a call has given one draw buffer or viewport a value of its own. */
static bool has_own(const struct sheet *sheet, GLenum pname, uint32_t index)
{
    return entity_entry(sheet->context, pname, index) != entity_entry(sheet->context, pname, ALL_INDICES);
}

/* If the first draw buffer has a value of its own, the others differ from it, so all that are in use are shown. */
static bool is_shown(const struct sheet *sheet, const struct gl_setting *setting, GLenum pname, uint32_t index)
{
    return index == 0 || has_own(sheet, pname, index) ||
           (setting->stage == STATE_BLEND && has_own(sheet, pname, 0) &&
            gl_integer(sheet->gl, GL_DRAW_BUFFER0 + index) != GL_NONE);
}

/* The viewport and the scissor box start with the size of the context's first surface. */
static double initial_value(const struct sheet *sheet, const struct gl_setting *setting, int which)
{
    const struct capture_file *capture = replay_capture(sheet->replay);
    uint32_t surface = replay_context_facts(sheet->replay)->surface;
    if (!isnan(setting->initial[0]))
        return setting->initial[which];
    if (which < 2 || surface - 1 >= capture->surfaces.count)
        return 0;
    return which == 2 ? capture->surfaces.items[surface - 1].width : capture->surfaces.items[surface - 1].height;
}

/* Puts one of a setting's values, and returns whether it is the initial one. */
static bool put_setting_value(struct sheet *sheet, const struct gl_setting *setting, int which, double value)
{
    const struct gl_param *param = setting_param(setting, which);
    if (param->type == TYPE_UINT) {
        /* No stencil buffer has more bits than these, and programs write either 0xff or ~0 for all of them. */
        put_mask(sheet, (uint32_t)value & STENCIL_BITS);
        return ((uint32_t)value & STENCIL_BITS) == STENCIL_BITS;
    }
    if (param->type == TYPE_FLOAT)
        put_float(sheet, (float)value);
    else if (param->type == TYPE_ENUM)
        put_enum(sheet, param->group, (GLenum)value);
    else if (param->type == TYPE_BOOLEAN)
        put_bool(sheet, value);
    else if (param->type == TYPE_BITFIELD)
        put_mask(sheet, (uint32_t)value);
    else
        put_integer(sheet, (int64_t)value);
    return value == initial_value(sheet, setting, which);
}

static void add_setting(struct sheet *sheet, const struct gl_setting *setting)
{
    uint32_t indices = sheet->history->current->has_indexed ? setting_index_count(sheet->gl, setting) : 1;
    sheet_enter(sheet, (enum stage)setting->stage, NULL);
    for (int which = 0; which < (int)LENGTH(setting->pnames) && setting->pnames[which]; which++) {
        GLenum pname = setting->pnames[which];
        for (uint32_t index = 0; index < indices && setting_has_pname(sheet->gl, pname); index++) {
            if (!is_shown(sheet, setting, pname, index))
                continue;
            struct state_values values = state_get(sheet->gl, pname, index);
            bool is_default = true;
            for (int i = 0; i < setting_values_per_pname(setting); i++)
                is_default &= put_setting_value(sheet, setting, which + i, values.of[i]);
            char *name = index ? text_format("%s[%u]", pname_text(pname), index) : text_copy(pname_text(pname));
            sheet_add(sheet, name, is_default, origin_of(sheet->context, pname, index));
            free(name);
        }
    }
}

static void add_bindings(struct sheet *sheet)
{
    const struct gl_dispatch *gl = sheet->gl;
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    sheet_enter(sheet, STAGE_OTHER, NULL);
    put_text(sheet, "GL_TEXTURE%u", active - GL_TEXTURE0);
    sheet_add(sheet, "GL_ACTIVE_TEXTURE", active == GL_TEXTURE0, origin_of(sheet->context, GL_ACTIVE_TEXTURE, 0));
    for (const struct binding_point *each = buffer_targets; each < buffer_targets + BUFFER_TARGET_COUNT; each++)
        if (each->target != GL_ELEMENT_ARRAY_BUFFER && gl_provides(gl, &each->providers))
            sheet_add_binding(sheet, pname_text(each->binding), sheet->context, each->binding, 0);
    sheet_add_binding(sheet, "GL_RENDERBUFFER_BINDING", sheet->context, GL_RENDERBUFFER_BINDING, 0);
}

static void add_queries(struct sheet *sheet)
{
    static const GLenum targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_PRIMITIVES_GENERATED,
                                     GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_TIME_ELAPSED_EXT};
    sheet_enter(sheet, STAGE_OTHER, "running queries");
    for (size_t i = 0; i < LENGTH(targets); i++)
        if (entity_bound(sheet->context, GL_CURRENT_QUERY, targets[i]))
            sheet_add_binding(sheet, pname_text(targets[i]), sheet->context, GL_CURRENT_QUERY, targets[i]);
    sheet_enter(sheet, STAGE_RASTERIZER, NULL);
    if (entity_bound(sheet->context, CONDITION_BINDING, 0))
        sheet_add_binding(sheet, "conditional on", sheet->context, CONDITION_BINDING, 0);
}

void sheet_add_settings(struct sheet *sheet)
{
    for (const struct gl_setting *setting = NULL; (setting = setting_next(sheet->gl, setting));) {
        if (setting->selector == GL_UNPACK_ALIGNMENT) /* the pixel store follows the buffers that it applies to */
            add_bindings(sheet);
        add_setting(sheet, setting);
    }
    add_queries(sheet);
}
