/* The state history's entries for a context's plain state. */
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
            history->effect.changes = history->effect.is_needed = true;
            history->others_digest++;
        }
        free(own);
    }
    history_set(history, &context->own, pname, index, NULL, values, count);
}

static bool set_by_table(struct state_history *history, const struct gl_call *call)
{
    struct setting_write writes[2];
    int count = settings_written_by(call, writes);
    for (const struct setting_write *write = writes; write < writes + count; write++) {
        const struct gl_setting *setting = write->setting;
        for (size_t i = 0; i < LENGTH(setting->pnames) && setting->pnames[i]; i++)
            set(history, setting->pnames[i], write->index, write->values + i, setting_values_per_pname(setting));
    }
    return count > 0;
}

/* For the calls of OES_viewport_array that take an array. */
static void set_from_array(struct state_history *history, const struct record *record, GLenum pname, size_t size)
{
    const union gl_value *args = record->call.args;
    int last = gl_call_command(&record->call)->param_count - 1;
    union gl_value values[4];
    for (int64_t i = 0; i < (last == 2 ? args[1].i : 1) && i < MOST_INDICES; i++)
        set(history, pname, args[0].u + i, record_words(record, last, i * size, size, values), size);
}

bool history_follow_setting(struct state_history *history, const struct record *record)
{
    const union gl_value *args = record->call.args;
    enum gl_command_id id = gl_call_canonical(&record->call);
    switch (id) {
    case CMD_glEnable:
    case CMD_glDisable: /* also of a capability that the table lacks, such as GL_DEBUG_OUTPUT */
        set(history, args[0].u, ALL_INDICES, &(union gl_value){.u = id == CMD_glEnable}, 1);
        return true;
    case CMD_glActiveTexture:
        set(history, GL_ACTIVE_TEXTURE, ALL_INDICES, args, 1);
        return true;
    case CMD_glViewportIndexedfvOES:
    case CMD_glViewportArrayvOES:
        set_from_array(history, record, GL_VIEWPORT, 4);
        return true;
    case CMD_glScissorIndexedvOES:
    case CMD_glScissorArrayvOES:
        set_from_array(history, record, GL_SCISSOR_BOX, 4);
        return true;
    case CMD_glDepthRangeArrayfvOES:
        set_from_array(history, record, GL_DEPTH_RANGE, 2);
        return true;
    default:
        return set_by_table(history, &record->call);
    }
}
