/* The state history's entries for a context's plain state. */
#include "common/gl/state/state_table.h"
#include "replay/model/state_history/parts.h"

/* More draw buffers or viewports than any driver has. */
enum { MOST_INDICES = 32 };

static void set(struct state_history *history, GLenum pname, uint32_t index, const union gl_value *values, size_t count)
{
    struct history_context *context = history->current;
    context->has_indexed |= index != ALL_INDICES;
    for (uint32_t i = 0; index == ALL_INDICES && context->has_indexed && i < MOST_INDICES; i++) {
        struct entry *own = map_remove(&context->own.entries, entry_key(pname, i));
        if (own) {
            history->effect.changes = history->effect.is_news = true;
            history->others_digest++;
        }
        free(own);
    }
    history_set(history, &context->own, pname, index, NULL, values, count);
}

/* `values` are the setter's arguments behind the selector. */
static bool set_by_table(struct state_history *history, enum gl_command_id setter, GLenum selector, uint32_t index,
                         const union gl_value *values)
{
    bool found = false;
    for (const struct setting *each = settings_table; each < settings_table + setting_count; each++) {
        if (each->setter != setter || (each->selector && each->selector != selector && selector != GL_FRONT_AND_BACK))
            continue;
        size_t count = gl_commands[setter].param_count - (each->selector != 0);
        for (size_t i = 0; i < LENGTH(each->pnames) && each->pnames[i]; i++)
            set(history, each->pnames[i], index, values + i, each->pnames[1] ? 1 : count);
        found = true;
    }
    return found;
}

static bool set_factors(struct state_history *history, uint32_t index, const union gl_value *pair)
{
    return set_by_table(history, CMD_glBlendFuncSeparate, 0, index,
                        (union gl_value[]){pair[0], pair[1], pair[0], pair[1]});
}

static bool set_equations(struct state_history *history, uint32_t index, union gl_value mode)
{
    return set_by_table(history, CMD_glBlendEquationSeparate, 0, index, (union gl_value[]){mode, mode});
}

/* For the calls of OES_viewport_array that take an array. */
static bool set_from_array(struct state_history *history, const struct record *record, GLenum pname, size_t size)
{
    const union gl_value *args = record->call.args;
    int last = gl_call_command(&record->call)->param_count - 1;
    union gl_value values[4];
    for (int64_t i = 0; i < (last == 2 ? args[1].i : 1) && i < MOST_INDICES; i++)
        set(history, pname, args[0].u + i, record_words(record, last, i * size, size, values), size);
    return true;
}

static bool set_plain(struct state_history *history, GLenum pname, uint32_t index, const union gl_value *values,
                      size_t count)
{
    set(history, pname, index, values, count);
    return true;
}

static bool follow_viewports(struct state_history *history, const struct record *record)
{
    const union gl_value *args = record->call.args;
    switch (gl_call_canonical(&record->call)) {
    case CMD_glViewport:
        return set_plain(history, GL_VIEWPORT, ALL_INDICES, args, 4);
    case CMD_glScissor:
        return set_plain(history, GL_SCISSOR_BOX, ALL_INDICES, args, 4);
    case CMD_glViewportIndexedfOES:
        return set_plain(history, GL_VIEWPORT, args[0].u, args + 1, 4);
    case CMD_glScissorIndexedOES:
        return set_plain(history, GL_SCISSOR_BOX, args[0].u, args + 1, 4);
    case CMD_glDepthRangeIndexedfOES:
        return set_plain(history, GL_DEPTH_RANGE, args[0].u, args + 1, 2);
    case CMD_glViewportIndexedfvOES:
    case CMD_glViewportArrayvOES:
        return set_from_array(history, record, GL_VIEWPORT, 4);
    case CMD_glScissorIndexedvOES:
    case CMD_glScissorArrayvOES:
        return set_from_array(history, record, GL_SCISSOR_BOX, 4);
    case CMD_glDepthRangeArrayfvOES:
        return set_from_array(history, record, GL_DEPTH_RANGE, 2);
    default:
        return false;
    }
}

bool history_follow_setting(struct state_history *history, const struct record *record)
{
    const union gl_value *args = record->call.args;
    enum gl_command_id id = gl_call_canonical(&record->call);
    switch (id) {
    case CMD_glEnable:
    case CMD_glDisable:
        return set_plain(history, args[0].u, ALL_INDICES, &(union gl_value){.u = id == CMD_glEnable}, 1);
    case CMD_glEnablei:
    case CMD_glDisablei:
        return set_plain(history, args[0].u, args[1].u, &(union gl_value){.u = id == CMD_glEnablei}, 1);
    case CMD_glBlendFunc:
        return set_factors(history, ALL_INDICES, args);
    case CMD_glBlendFunci:
        return set_factors(history, args[0].u, args + 1);
    case CMD_glBlendEquation:
        return set_equations(history, ALL_INDICES, args[0]);
    case CMD_glBlendEquationi:
        return set_equations(history, args[0].u, args[1]);
    case CMD_glBlendFuncSeparatei:
        return set_by_table(history, CMD_glBlendFuncSeparate, 0, args[0].u, args + 1);
    case CMD_glBlendEquationSeparatei:
        return set_by_table(history, CMD_glBlendEquationSeparate, 0, args[0].u, args + 1);
    case CMD_glColorMaski:
        return set_by_table(history, CMD_glColorMask, 0, args[0].u, args + 1);
    case CMD_glStencilFunc:
        return set_by_table(history, CMD_glStencilFuncSeparate, GL_FRONT_AND_BACK, ALL_INDICES, args);
    case CMD_glStencilOp:
        return set_by_table(history, CMD_glStencilOpSeparate, GL_FRONT_AND_BACK, ALL_INDICES, args);
    case CMD_glStencilMask:
        return set_by_table(history, CMD_glStencilMaskSeparate, GL_FRONT_AND_BACK, ALL_INDICES, args);
    case CMD_glStencilFuncSeparate:
    case CMD_glStencilOpSeparate:
    case CMD_glStencilMaskSeparate:
    case CMD_glHint:
    case CMD_glPatchParameteri:
        return set_by_table(history, id, args[0].u, ALL_INDICES, args + 1);
    case CMD_glPolygonOffset:
        return set_by_table(history, CMD_glPolygonOffsetClampEXT, 0, ALL_INDICES,
                            (union gl_value[]){args[0], args[1], {0}});
    case CMD_glPixelStorei:
        return set_plain(history, args[0].u, ALL_INDICES, args + 1, 1);
    case CMD_glSampleMaski:
        return set_plain(history, GL_SAMPLE_MASK_VALUE, args[0].u, args + 1, 1);
    case CMD_glActiveTexture:
        return set_plain(history, GL_ACTIVE_TEXTURE, ALL_INDICES, args, 1);
    default:
        return follow_viewports(history, record) || set_by_table(history, id, 0, ALL_INDICES, args);
    }
}
