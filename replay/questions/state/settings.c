/* The sheet's plain values: switches, settings, viewports, and what belongs to no stage. */
#include <math.h>

#include "common/gl/state/pixel_store.h"
#include "common/gl/state/state_table.h"
#include "replay/questions/state/sheet.h"

enum { STENCIL_BITS = 0xff };

static enum stage stage_of(GLenum pname)
{
    static const struct {
        const char *word;
        enum stage stage;
    } words[] = {
        {"CLEAR", STAGE_FRAMEBUFFER},  {"HINT", STAGE_OTHER},        {"RESTART", STAGE_VERTEX_INPUT},
        {"PATCH", STAGE_VERTEX_INPUT}, {"STENCIL", STAGE_STENCIL},   {"DEPTH_TEST", STAGE_DEPTH},
        {"DEPTH_FUNC", STAGE_DEPTH},   {"DEPTH_WRITE", STAGE_DEPTH}, {"BLEND", STAGE_BLEND},
        {"DITHER", STAGE_BLEND},       {"COLOR_WRITE", STAGE_BLEND}, {"SRGB", STAGE_BLEND},
    };
    for (size_t i = 0; i < LENGTH(words); i++)
        if (strstr(pname_text(pname), words[i].word))
            return words[i].stage;
    return STAGE_RASTERIZER;
}

/* The draw buffers or viewports after the first that a call has given values of their own. */
static bool has_own(const struct sheet *sheet, GLenum pname, uint32_t index)
{
    return entity_entry(sheet->context, pname, index) != entity_entry(sheet->context, pname, ALL_INDICES);
}

static void add(struct sheet *sheet, GLenum pname, uint32_t index, bool is_default)
{
    char *name = index ? text_format("%s[%u]", pname_text(pname), index) : text_copy(pname_text(pname));
    sheet_enter(sheet, stage_of(pname), NULL);
    sheet_add(sheet, name, is_default, origin_of(sheet->context, pname, index));
    free(name);
}

/* Once one index has a value of its own, the others differ from it too, so all that are in use are shown. */
static bool is_shown(const struct sheet *sheet, GLenum pname, uint32_t index)
{
    const struct gl_dispatch *gl = sheet->gl;
    bool is_blending = stage_of(pname) == STAGE_BLEND;
    if (index == 0)
        return true;
    return index < (uint32_t)gl_integer(gl, is_blending ? GL_MAX_DRAW_BUFFERS : GL_MAX_VIEWPORTS_OES) &&
           (has_own(sheet, pname, index) ||
            (is_blending && has_own(sheet, pname, 0) && gl_integer(gl, GL_DRAW_BUFFER0 + index) != GL_NONE));
}

static uint32_t index_count(const struct sheet *sheet, GLenum pname)
{
    for (uint32_t index = 0; sheet->history->current->has_indexed && index < MAX_COLOR_ATTACHMENTS; index++)
        if (has_own(sheet, pname, index))
            return MAX_COLOR_ATTACHMENTS;
    return 1;
}

static void add_capability(struct sheet *sheet, const struct capability *capability)
{
    GLenum name = capability->name;
    for (uint32_t index = 0; index < index_count(sheet, name); index++) {
        if (!is_shown(sheet, name, index))
            continue;
        bool enabled = index ? sheet->gl->IsEnabledi(name, index) : sheet->gl->IsEnabled(name);
        put_bool(sheet, enabled);
        add(sheet, name, index, enabled == capability->enabled_at_first);
    }
}

/* Puts the value of one of a setter's parameters, and returns whether it is the initial one. */
static bool put_argument(struct sheet *sheet, const struct gl_param *param, float number, GLint integer, float initial)
{
    if (param->type == TYPE_FLOAT)
        put_float(sheet, number);
    else if (param->type == TYPE_ENUM)
        put_enum(sheet, param->group, integer);
    else if (param->type == TYPE_BOOLEAN)
        put_bool(sheet, integer);
    else if (param->type == TYPE_UINT)
        put_mask(sheet, integer & STENCIL_BITS); /* drivers disagree on the bits that no stencil buffer has */
    else
        put_integer(sheet, integer);
    return param->type == TYPE_UINT ? (integer & STENCIL_BITS) == STENCIL_BITS
           : isnan(initial)         ? integer == GL_ALWAYS
                                    : (param->type == TYPE_FLOAT ? number : (float)integer) == initial;
}

static void add_setting_value(struct sheet *sheet, const struct setting *setting, int which, uint32_t index)
{
    const struct gl_dispatch *gl = sheet->gl;
    const struct gl_command *setter = &gl_commands[setting->setter];
    const struct gl_param *params = setter->params + (setting->selector != 0) + which;
    GLenum pname = setting->pnames[which];
    GLfloat numbers[SETTING_MAX_VALUES] = {0};
    GLint integers[SETTING_MAX_VALUES] = {0};
    if (params->type == TYPE_FLOAT)
        index ? gl->GetFloati_vOES(pname, index, numbers) : gl->GetFloatv(pname, numbers);
    else
        index ? gl->GetIntegeri_v(pname, index, integers) : gl->GetIntegerv(pname, integers);
    /* GL gives a reference back clamped to the bits of the target, which may have none. */
    const struct entry *entry = entity_entry(sheet->context, pname, index);
    if ((pname == GL_STENCIL_REF || pname == GL_STENCIL_BACK_REF) && entry && !replay_is_edited(sheet->replay))
        integers[0] = (GLint)entry->values[0].i;
    bool is_default = true;
    for (int i = 0; i < (setting->pnames[1] ? 1 : setter->param_count - (setting->selector != 0)); i++)
        is_default &= put_argument(sheet, params + i, numbers[i], integers[i], setting->initial[which + i]);
    add(sheet, pname, index, is_default);
}

static void add_setting(struct sheet *sheet, const struct setting *setting)
{
    /* The clamp's setter sets the offset too, which has a row of its own. */
    for (int which = setting->setter == CMD_glPolygonOffsetClampEXT ? 2 : 0;
         which < (int)LENGTH(setting->pnames) && setting->pnames[which]; which++)
        for (uint32_t index = 0; index < index_count(sheet, setting->pnames[which]); index++)
            if (is_shown(sheet, setting->pnames[which], index))
                add_setting_value(sheet, setting, which, index);
}

/* A box starts with the size of the context's first surface. */
static void add_box(struct sheet *sheet, GLenum pname)
{
    const struct gl_dispatch *gl = sheet->gl;
    const struct capture_file *capture = replay_capture(sheet->replay);
    uint32_t surface = replay_context_facts(sheet->replay)->surface;
    struct surface_facts first =
        surface - 1 < capture->surfaces.count ? capture->surfaces.items[surface - 1] : (struct surface_facts){0};
    for (uint32_t index = 0; index < index_count(sheet, pname); index++) {
        GLfloat box[4] = {0};
        if (!is_shown(sheet, pname, index))
            continue;
        index ? gl->GetFloati_vOES(pname, index, box) : gl->GetFloatv(pname, box);
        for (int i = 0; i < 4; i++)
            put_float(sheet, box[i]);
        add(sheet, pname, index,
            box[0] == 0 && box[1] == 0 && box[2] == (float)first.width && box[3] == (float)first.height);
    }
}

static void add_sample_mask(struct sheet *sheet)
{
    GLint64 mask = 0;
    sheet->gl->GetInteger64i_v(GL_SAMPLE_MASK_VALUE, 0, &mask);
    put_mask(sheet, mask);
    add(sheet, GL_SAMPLE_MASK_VALUE, 0, (uint32_t)mask == UINT32_MAX);
}

static void add_others(struct sheet *sheet)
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
    for (enum pixel_direction direction = PIXELS_UNPACK; direction <= PIXELS_PACK; direction++) {
        struct pixel_store store = pixel_store_get(gl, direction);
        for (int which = 0; which < STORE_COUNT; which++) {
            GLenum pname = pixel_store_pname(gl, direction, which);
            if (!pname)
                continue;
            put_integer(sheet, store.values[which]);
            sheet_add(sheet, pname_text(pname), store.values[which] == (which == STORE_ALIGNMENT ? 4 : 0),
                      origin_of(sheet->context, pname, 0));
        }
    }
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
    const struct gl_dispatch *gl = sheet->gl;
    add_box(sheet, GL_VIEWPORT);
    add_box(sheet, GL_SCISSOR_BOX);
    for (const struct capability *each = capabilities; each < capabilities + capability_count; each++)
        if (gl_provides(gl, &each->providers))
            add_capability(sheet, each);
    for (const struct setting *each = settings_table; each < settings_table + setting_count; each++)
        if (gl_provides(gl, &each->providers))
            add_setting(sheet, each);
    if (gl->can.multisample_textures)
        add_sample_mask(sheet);
    add_others(sheet);
    add_queries(sheet);
}
