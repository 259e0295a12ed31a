/* Edits of GL's plain state. A piece is named after its capability, or after the call that sets it. */
#include <math.h>

#include "common/gl/state/state_table.h"
#include "khronos/enums.h"
#include "replay/engine/edits/edit.h"

static const struct piece {
    enum gl_command_id setter;
    enum gl_command_id restorer, indexed_restorer; /* as in the table of settings; 0 for the setter, and for none */
    GLenum own_pname;                              /* of one that is not in that table */
} pieces[] = {
    {CMD_glViewport, 0, CMD_glViewportIndexedfOES, GL_VIEWPORT},
    {CMD_glScissor, 0, CMD_glScissorIndexedOES, GL_SCISSOR_BOX},
    {CMD_glDepthRangef, 0, CMD_glDepthRangeIndexedfOES, 0},
    {CMD_glColorMask, 0, CMD_glColorMaski, 0},
    {CMD_glBlendFunc, CMD_glBlendFuncSeparate, CMD_glBlendFuncSeparatei, 0},
    {CMD_glBlendFuncSeparate, 0, CMD_glBlendFuncSeparatei, 0},
    {CMD_glBlendEquation, CMD_glBlendEquationSeparate, CMD_glBlendEquationSeparatei, 0},
    {CMD_glBlendEquationSeparate, 0, CMD_glBlendEquationSeparatei, 0},
    {CMD_glStencilFunc, CMD_glStencilFuncSeparate, 0, 0},
    {CMD_glStencilOp, CMD_glStencilOpSeparate, 0, 0},
    {CMD_glStencilMask, CMD_glStencilMaskSeparate, 0, 0},
    {.setter = CMD_glStencilFuncSeparate},
    {.setter = CMD_glStencilOpSeparate},
    {.setter = CMD_glStencilMaskSeparate},
    {.setter = CMD_glBlendColor},
    {.setter = CMD_glDepthFunc},
    {.setter = CMD_glDepthMask},
    {.setter = CMD_glCullFace},
    {.setter = CMD_glFrontFace},
    {.setter = CMD_glLineWidth},
    {.setter = CMD_glPolygonOffset},
    {.setter = CMD_glSampleCoverage},
    {.setter = CMD_glMinSampleShading},
    {.setter = CMD_glClearColor},
    {.setter = CMD_glClearDepthf},
    {.setter = CMD_glClearStencil},
};

static bool names_command(const char *given, enum gl_command_id id)
{
    char *with_suffix = text_format("%sf", given);
    bool matches = edit_names_match(given, gl_commands[id].name) || edit_names_match(with_suffix, gl_commands[id].name);
    free(with_suffix);
    return matches;
}

static bool names_enum(const char *given, const char *name)
{
    char *bare = text_copy(name), *suffix = strrchr(bare, '_');
    if (suffix && (strcmp(suffix, "_EXT") == 0 || strcmp(suffix, "_KHR") == 0 || strcmp(suffix, "_OES") == 0))
        *suffix = '\0';
    bool matches = edit_names_match(given, name) || edit_names_match(given, bare);
    free(bare);
    return matches;
}

static bool parse_enum(const char *given, enum gl_group group, union gl_value *value, struct error *error)
{
    struct bytes choices = {0};
    bool found = false;
    for (const struct gl_enum_name *each = gl_enum_names; each < gl_enum_names + gl_enum_name_count && !found; each++) {
        if (each->group == group && choices.size < 400)
            bytes_printf(&choices, "%s%s", choices.size ? ", " : "", each->name);
        if ((found = (each->group == group || each->group == GROUP_NONE) && names_enum(given, each->name)))
            value->u = each->value;
    }
    if (!found)
        error_set(error, "unknown value '%s'; use one such as %s", given, bytes_text(&choices));
    bytes_finish(&choices);
    return found;
}

static bool parse_argument(const char *given, const struct gl_param *param, union gl_value *value, struct error *error)
{
    double number;
    if (param->type == TYPE_ENUM)
        return parse_enum(given, param->group, value, error);
    if (!edit_parse_number(given, &number, error))
        return false;
    if (param->type == TYPE_FLOAT)
        value->f = (float)number;
    else if (number == floor(number) && number >= INT32_MIN && number <= UINT32_MAX)
        value->i = param->type == TYPE_BOOLEAN ? number != 0 : (int64_t)number;
    else
        return fail(error, "%s is a whole number, and '%s' is none; give digits only", param->name, given);
    return true;
}

static bool parse_arguments(struct edit *edit, struct error *error)
{
    const struct gl_command *command = gl_call_command(&edit->call);
    const char *text = edit->value;
    char value[64];
    int count = 0;
    for (; edit_next_value(&text, value); count++)
        if (count < command->param_count &&
            !parse_argument(value, &command->params[count], &edit->call.args[count], error))
            return false;
    if (count == command->param_count)
        return true;
    struct bytes names = {0};
    for (int i = 0; i < command->param_count; i++)
        bytes_printf(&names, "%s%s", i ? "," : "", command->params[i].name);
    error_set(error, "%s takes %d value%s, not %d; write %s=%s", edit->subject, command->param_count,
              command->param_count == 1 ? "" : "s", count, edit->subject, bytes_text(&names));
    bytes_finish(&names);
    return false;
}

bool state_edit_parse(struct edit *edit, struct error *error)
{
    GLenum capability = 0;
    bool on;
    for (size_t i = 0; i < capability_count; i++)
        if (names_enum(edit->subject, gl_enum_name(GROUP_EnableCap, capabilities[i].name) ?: "?"))
            capability = capabilities[i].name;
    if (capability && parse_switch(edit->value, &on, error)) {
        edit->call = (struct gl_call){on ? CMD_glEnable : CMD_glDisable, .args[0].u = capability};
        return true;
    }
    for (size_t i = 0; i < LENGTH(pieces); i++) {
        edit->call.id = pieces[i].setter;
        if (names_command(edit->subject, pieces[i].setter))
            return parse_arguments(edit, error);
    }
    if (capability)
        return fail(error, "%s is a switch, and '%s' is no position of one; use on or off", edit->subject, edit->value);
    return fail(
        error,
        "unknown state '%s'; name a capability (blend, cull-face, depth-test, scissor-test, stencil-test...) or "
        "a call (blend-func, color-mask, depth-func, depth-mask, front-face, scissor, stencil-func, viewport...)",
        edit->subject);
}

/* How many draw buffers or viewports have a state of their own. */
static GLint index_count(const struct gl_dispatch *gl, bool of_viewports)
{
    if (of_viewports)
        return gl->has.OES_viewport_array ? gl_integer(gl, GL_MAX_VIEWPORTS_OES) : 0;
    return gl->BlendFunci && gl->GetIntegeri_v ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 0;
}

static void save_capability(struct replay *replay, GLenum name)
{
    const struct gl_dispatch *gl = &replay->gl;
    bool first = gl->IsEnabled(name);
    GLint count = name == GL_BLEND || name == GL_SCISSOR_TEST ? index_count(gl, name == GL_SCISSOR_TEST) : 0;
    for (GLint i = 1; i < count; i++)
        if (gl->IsEnabledi(name, i) != first)
            undo_add(replay, (struct gl_call){first ? CMD_glDisablei : CMD_glEnablei, .args = {{.u = name}, {.u = i}}},
                     NULL);
    undo_add(replay, (struct gl_call){first ? CMD_glEnable : CMD_glDisable, .args[0].u = name}, NULL);
}

/* The advanced equations can only be set for colour and alpha at once. */
static void save_call(struct replay *replay, struct gl_call call)
{
    if (call.id == CMD_glBlendEquationSeparate && call.args[0].u == call.args[1].u)
        call.id = CMD_glBlendEquation;
    if (call.id == CMD_glBlendEquationSeparatei && call.args[1].u == call.args[2].u)
        call.id = CMD_glBlendEquationi;
    undo_add(replay, call, NULL);
}

static void save_indexed(struct replay *replay, const struct setting *setting, enum gl_command_id restorer)
{
    const struct gl_dispatch *gl = &replay->gl;
    const struct gl_command *command = &gl_commands[restorer];
    bool is_float = command->params[1].type == TYPE_FLOAT;
    for (GLint index = index_count(gl, is_float || restorer == CMD_glScissorIndexedOES) - 1; index >= 0; index--) {
        struct gl_call call = {restorer, .args[0].u = index};
        union uniform_value values = {0};
        for (int i = 0; i + 1 < command->param_count; i++) {
            if (setting->pnames[i] && is_float)
                gl->GetFloati_vOES(setting->pnames[i], index, &values.f[i]);
            else if (setting->pnames[i])
                gl->GetIntegeri_v(setting->pnames[i], index, &values.i[i]);
            call.args[i + 1] = is_float ? (union gl_value){.f = values.f[i]} : (union gl_value){.i = values.i[i]};
        }
        save_call(replay, call);
    }
}

static void save_setting(struct replay *replay, const struct piece *piece, const struct setting *setting)
{
    struct gl_call call;
    if (piece->indexed_restorer)
        save_indexed(replay, setting, piece->indexed_restorer);
    setting_read(&replay->gl, setting, &call);
    save_call(replay, call);
}

static void save_piece(struct replay *replay, const struct piece *piece)
{
    if (piece->own_pname) {
        save_setting(replay, piece, &(struct setting){.setter = piece->setter, .pnames[0] = piece->own_pname});
        return;
    }
    for (size_t i = 0; i < setting_count; i++)
        if (settings_table[i].setter == (piece->restorer ?: piece->setter))
            save_setting(replay, piece, &settings_table[i]);
}

bool state_edit_is_of_clears(const struct edit *edit)
{
    return edit->call.id == CMD_glClearColor || edit->call.id == CMD_glClearDepthf ||
           edit->call.id == CMD_glClearStencil;
}

/* Without a stencil buffer, GL would not give back the reference value either. */
static bool bears_on(const struct gl_dispatch *gl, const struct edit *edit, const struct record *record)
{
    enum gl_command_id setter = edit->call.id;
    if (state_edit_is_of_clears(edit))
        return record->call.id == CMD_glClear;
    return (setter != CMD_glStencilFunc && setter != CMD_glStencilFuncSeparate) || gl_integer(gl, GL_STENCIL_BITS);
}

bool state_edit_apply(struct replay *replay, const struct edit *edit, bool *reached, struct error *error)
{
    enum gl_command_id setter = edit->call.id;
    if (!replay->gl.functions[setter])
        return fail(error, "this driver lacks %s; choose other state", gl_commands[setter].name);
    if (!(*reached = bears_on(&replay->gl, edit, &replay->record)))
        return true;
    if (setter == CMD_glEnable || setter == CMD_glDisable)
        save_capability(replay, edit->call.args[0].u);
    for (size_t i = 0; i < LENGTH(pieces); i++)
        if (pieces[i].setter == setter)
            save_piece(replay, &pieces[i]);
    edit_invoke(replay, edit->call);
    return true;
}
