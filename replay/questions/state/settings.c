/* The state view's plain values: switches, settings, viewports, and what belongs to no stage. */
#include <math.h>

#include "common/gl/state/reader.h"
#include "replay/questions/state/state_view.h"

enum { STENCIL_BITS = 0xff };

/* Whether a call has given one draw buffer or viewport a value of its own. */
static bool has_own(const struct state_view *view, GLenum pname, uint32_t index)
{
    return entity_entry(view->context, pname, index) != entity_entry(view->context, pname, ALL_INDICES);
}

/* If the first draw buffer has a value of its own, the others differ from it, so all that are in use are shown. */
static bool is_shown(const struct state_view *view, const struct gl_setting *setting, GLenum pname, uint32_t index)
{
    return index == 0 || has_own(view, pname, index) ||
           (setting->stage == STATE_BLEND && has_own(view, pname, 0) &&
            gl_integer(view->gl, GL_DRAW_BUFFER0 + index) != GL_NONE);
}

/* The viewport and the scissor box start with the size of the context's first surface. */
static double initial_value(const struct state_view *view, const struct gl_setting *setting, int which)
{
    const struct capture_file *capture = replay_capture(view->replay);
    uint32_t surface = replay_context_facts(view->replay)->surface;
    if (!isnan(setting->initial[0]))
        return setting->initial[which];
    if (which < 2 || surface - 1 >= capture->surfaces.count)
        return 0;
    return which == 2 ? capture->surfaces.items[surface - 1].width : capture->surfaces.items[surface - 1].height;
}

/* Puts one of a setting's values, and returns whether it is the initial one. */
static bool put_setting_value(struct state_view *view, const struct gl_setting *setting, int which, double value)
{
    const struct gl_param *param = setting_param(setting, which);
    if (param->type == TYPE_UINT) {
        /* No stencil buffer has more bits than these, and programs write either 0xff or ~0 for all of them. */
        put_mask(view, (uint32_t)value & STENCIL_BITS);
        return ((uint32_t)value & STENCIL_BITS) == STENCIL_BITS;
    }
    if (param->type == TYPE_FLOAT)
        put_float(view, (float)value);
    else if (param->type == TYPE_ENUM)
        put_enum(view, param->group, (GLenum)value);
    else if (param->type == TYPE_BOOLEAN)
        put_bool(view, value);
    else if (param->type == TYPE_BITFIELD)
        put_mask(view, (uint32_t)value);
    else
        put_integer(view, (int64_t)value);
    return value == initial_value(view, setting, which);
}

static void add_setting(struct state_view *view, const struct gl_setting *setting)
{
    uint32_t indices = view->history->current->has_indexed ? setting_index_count(view->gl, setting) : 1;
    state_view_enter(view, setting->stage, NULL);
    for (int which = 0; which < (int)LENGTH(setting->pnames) && setting->pnames[which]; which++) {
        GLenum pname = setting->pnames[which];
        for (uint32_t index = 0; index < indices && setting_has_pname(view->gl, pname); index++) {
            if (!is_shown(view, setting, pname, index))
                continue;
            struct state_values values = state_get(view->gl, pname, index);
            bool is_default = true;
            for (int i = 0; i < setting_values_per_pname(setting); i++)
                is_default &= put_setting_value(view, setting, which + i, values.of[i]);
            const char *name = index ? SHORT_TEXT("%s[%u]", pname_text(pname), index) : pname_text(pname);
            state_view_add(view, name, is_default, entry_set_by(view->context, pname, index));
        }
    }
}

static void add_bindings(struct state_view *view)
{
    const struct gl_dispatch *gl = view->gl;
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    state_view_enter(view, STATE_OTHER, NULL);
    put_text(view, "GL_TEXTURE%u", active - GL_TEXTURE0);
    state_view_add(view, "GL_ACTIVE_TEXTURE", active == GL_TEXTURE0, entry_set_by(view->context, GL_ACTIVE_TEXTURE, 0));
    for (const struct binding_point *each = buffer_targets; each < buffer_targets + BUFFER_TARGET_COUNT; each++)
        if (each->target != GL_ELEMENT_ARRAY_BUFFER && gl_provides(gl, &each->providers))
            state_view_add_binding(view, pname_text(each->binding), view->context, each->binding, 0);
    state_view_add_binding(view, "GL_RENDERBUFFER_BINDING", view->context, GL_RENDERBUFFER_BINDING, 0);
}

static void add_queries(struct state_view *view)
{
    static const GLenum targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_PRIMITIVES_GENERATED,
                                     GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_TIME_ELAPSED_EXT};
    state_view_enter(view, STATE_OTHER, "running queries");
    for (size_t i = 0; i < LENGTH(targets); i++)
        if (entity_bound(view->context, GL_CURRENT_QUERY, targets[i]))
            state_view_add_binding(view, pname_text(targets[i]), view->context, GL_CURRENT_QUERY, targets[i]);
    state_view_enter(view, STATE_RASTERIZER, NULL);
    if (entity_bound(view->context, CONDITION_BINDING, 0))
        state_view_add_binding(view, "conditional on", view->context, CONDITION_BINDING, 0);
}

void state_view_add_settings(struct state_view *view)
{
    for (const struct gl_setting *setting = NULL; (setting = setting_next(view->gl, setting));) {
        if (setting->selector == GL_UNPACK_ALIGNMENT) /* the pixel store follows the buffers that it applies to */
            add_bindings(view);
        add_setting(view, setting);
    }
    add_queries(view);
}
