/* Edits of a context's settings. The user names a capability, or the call that sets the state. */
#include <math.h>

#include "khronos/enums.h"
#include "replay/engine/edits/edit.h"

static const enum gl_command_id setters[] = {
    CMD_glViewport,          CMD_glScissor,           CMD_glDepthRangef,         CMD_glColorMask,
    CMD_glBlendFunc,         CMD_glBlendFuncSeparate, CMD_glBlendEquation,       CMD_glBlendEquationSeparate,
    CMD_glBlendColor,        CMD_glStencilFunc,       CMD_glStencilFuncSeparate, CMD_glStencilOp,
    CMD_glStencilOpSeparate, CMD_glStencilMask,       CMD_glStencilMaskSeparate, CMD_glDepthFunc,
    CMD_glDepthMask,         CMD_glCullFace,          CMD_glFrontFace,           CMD_glLineWidth,
    CMD_glPolygonOffset,     CMD_glSampleCoverage,    CMD_glMinSampleShading,    CMD_glClearColor,
    CMD_glClearDepthf,       CMD_glClearStencil,
};

static bool names_command(const char *given, enum gl_command_id id)
{
    AUTO_FREE char *with_suffix = text_format("%sf", given);
    return edit_names_match(given, gl_commands[id].name) || edit_names_match(with_suffix, gl_commands[id].name);
}

static bool names_enum(const char *given, const char *name)
{
    AUTO_FREE char *bare = text_copy(name);
    char *suffix = strrchr(bare, '_');
    if (suffix && (strcmp(suffix, "_EXT") == 0 || strcmp(suffix, "_KHR") == 0 || strcmp(suffix, "_OES") == 0))
        *suffix = '\0';
    return edit_names_match(given, name) || edit_names_match(given, bare);
}

static bool parse_enum(const char *given, enum gl_group group, union gl_value *value, struct error *error)
{
    AUTO_FREE struct bytes choices = {0};
    bool found = false;
    for (const struct gl_enum_name *each = gl_enum_names; each < gl_enum_names + gl_enum_name_count && !found; each++) {
        if (each->group == group && choices.size < 400)
            bytes_printf(&choices, "%s%s", choices.size ? ", " : "", each->name);
        if ((found = (each->group == group || each->group == GROUP_NONE) && names_enum(given, each->name)))
            value->u = each->value;
    }
    if (!found)
        error_set(error, "unknown value '%s'; use one such as %s", given, bytes_text(&choices));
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
        return fail(error, "%s is a whole number, and '%s' is not one; give digits only", param->name, given);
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
    AUTO_FREE struct bytes names = {0};
    for (int i = 0; i < command->param_count; i++)
        bytes_printf(&names, "%s%s", i ? "," : "", command->params[i].name);
    error_set(error, "%s takes %d value%s, not %d; write %s=%s", edit->subject, command->param_count,
              command->param_count == 1 ? "" : "s", count, edit->subject, bytes_text(&names));
    return false;
}

bool state_edit_parse(struct edit *edit, struct error *error)
{
    GLenum capability = 0;
    bool on;
    for (const struct gl_setting *setting = NULL; (setting = setting_next(NULL, setting));)
        if (setting->setter == CMD_glEnable &&
            names_enum(edit->subject, gl_enum_name(GROUP_EnableCap, setting->selector) ?: "?"))
            capability = setting->selector;
    if (capability && parse_switch(edit->value, &on, error)) {
        edit->call = (struct gl_call){on ? CMD_glEnable : CMD_glDisable, .args[0].u = capability};
        return true;
    }
    for (size_t i = 0; i < LENGTH(setters); i++) {
        edit->call.id = setters[i];
        if (names_command(edit->subject, setters[i]))
            return parse_arguments(edit, error);
    }
    if (capability)
        return fail(error, "%s is a capability, so it cannot be '%s'; use on or off", edit->subject, edit->value);
    return fail(
        error,
        "unknown state '%s'; name a capability (blend, cull-face, depth-test, scissor-test, stencil-test...) or "
        "a call (blend-func, color-mask, depth-func, depth-mask, front-face, scissor, stencil-func, viewport...)",
        edit->subject);
}

bool state_edit_is_of_clears(const struct edit *edit)
{
    return edit->call.id == CMD_glClearColor || edit->call.id == CMD_glClearDepthf ||
           edit->call.id == CMD_glClearStencil;
}

bool state_edit_apply(struct replay *replay, const struct edit *edit, bool *reached, struct error *error)
{
    enum gl_command_id setter = edit->call.id;
    if (!replay->gl.functions[setter])
        return fail(error, "this driver lacks %s; choose other state", gl_commands[setter].name);
    *reached = !state_edit_is_of_clears(edit) || replay->record.call.id == CMD_glClear;
    return !*reached || state_try_change(&replay->edit_effects->undo, edit->call) ||
           fail(error, "this driver has no such state as %s = %s; give another value", edit->subject, edit->value);
}
