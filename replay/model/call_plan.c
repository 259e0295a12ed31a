#include "replay/model/call_plan.h"

#include "common/format/limits.h"
#include "common/gl/call_data.h"
#include "common/gl/draw.h"
#include "replay/file/record_check.h"

enum record_action record_action(const struct record *record)
{
    const struct gl_call *call = &record->call;
    const struct gl_command *command = gl_call_command(call);
    if (record->error || (record->flags & RECORD_REPLACED) || (command->flags & (COMMAND_INERT | COMMAND_UNSUPPORTED)))
        return ACTION_NONE;
    switch (command->canonical) {
    case CMD_glClientWaitSync:
        return call->result.u == GL_ALREADY_SIGNALED || call->result.u == GL_CONDITION_SATISFIED ? ACTION_WAIT
                                                                                                 : ACTION_NONE;
    case CMD_glGetSynciv:
        return record_has_data(record, 4) && record->sizes[4] >= sizeof(GLint) &&
                       *(const GLint *)gl_pointer(call->args[4]) == GL_SIGNALED
                   ? ACTION_WAIT
                   : ACTION_NONE;
    case CMD_glObjectLabel:
    case CMD_glLabelObjectEXT:
    case CMD_glPushDebugGroup:
    case CMD_glPopDebugGroup:
        return ACTION_ANNOTATE;
    default:
        return command->flags & COMMAND_PSEUDO  ? ACTION_PSEUDO
               : command->flags & COMMAND_QUERY ? ACTION_NONE
                                                : ACTION_CALL;
    }
}

bool record_is_sound(const struct record *record, enum record_action action)
{
    return (record->context || action == ACTION_PSEUDO) && (action == ACTION_WAIT || record_data_is_whole(record));
}

uint64_t index_list_offset(const struct gl_call *call, int index, int64_t draw)
{
    uint64_t offset;
    memcpy(&offset, (const char *)gl_pointer(call->args[index]) + draw * sizeof offset, sizeof offset);
    return offset;
}

static bool index_lists_fit(const struct gl_call *call, int index, uint64_t room)
{
    const GLsizei *counts = gl_pointer(call->args[gl_call_find(call, ROLE_COUNT)]);
    for (int64_t i = 0; i < gl_call_get(call, ROLE_DRAW_COUNT, 0); i++) {
        uint64_t offset = index_list_offset(call, index, i);
        if (offset > room || (uint64_t)counts[i] * index_size(gl_call_get(call, ROLE_TYPE, 0)) > room - offset)
            return false;
    }
    return true;
}

static enum plan_outcome run_if(bool condition)
{
    return condition ? PLAN_RUN : PLAN_LEAVE_OUT;
}

static enum plan_outcome plan_read_pixels(struct call_plan *plan, int index)
{
    size_t size = pixel_call_size(&plan->call);
    plan->sources[index] = ARGUMENT_READ_MEMORY;
    plan->has_tight_pixels = true;
    plan->direction = PIXELS_PACK;
    if (gl_call_canonical(&plan->call) == CMD_glReadnPixels) /* its bufSize comes before the pointer */
        plan->call.args[index - 1].i = size < INT32_MAX ? (int64_t)size : INT32_MAX;
    return run_if(size <= LIMIT_BLOB_BYTES);
}

/* A call is left out if the driver would follow a pointer to data that the capture lacks. */
static enum plan_outcome plan_pointer(struct call_plan *plan, const struct record *record, int index,
                                      const struct plan_state *state)
{
    struct gl_call *call = &plan->call;
    const struct gl_param *param = &gl_call_command(call)->params[index];
    bool has_data = record_has_data(record, index);
    switch (param->rule) {
    case DATA_OPAQUE:
    case DATA_DROPPED:
        call->args[index].u = 0;
        return PLAN_RUN;
    case DATA_STRING:
    case DATA_LABEL:
        if (param->related >= 0)
            call->args[param->related].i = has_data ? (int64_t)strlen(gl_pointer(call->args[index])) : 0;
        return run_if(has_data || param->related >= 0);
    case DATA_STRINGS:
        plan->sources[index] = ARGUMENT_STRINGS;
        return PLAN_RUN;
    case DATA_UNPACK:
    case DATA_COMPRESSED:
        plan->has_tight_pixels = has_data || (record->flags & RECORD_SYNTHETIC);
        plan->direction = PIXELS_UNPACK;
        return run_if(has_data || !call->args[index].u ||
                      (!plan->has_tight_pixels && state->has_buffer(state->user, GL_PIXEL_UNPACK_BUFFER)));
    case DATA_PACK:
        return state->has_buffer(state->user, GL_PIXEL_PACK_BUFFER) ? PLAN_RUN : plan_read_pixels(plan, index);
    case DATA_PARAMETER:
    case DATA_CLEAR_VALUE:
        plan->sources[index] = ARGUMENT_FEW_VALUES;
        return PLAN_RUN;
    case DATA_INDICES:
        return run_if(has_data != state->has_buffer(state->user, GL_ELEMENT_ARRAY_BUFFER));
    case DATA_INDEX_LISTS:
        plan->sources[index] = ARGUMENT_INDEX_LISTS;
        plan->has_client_indices = !state->has_buffer(state->user, GL_ELEMENT_ARRAY_BUFFER);
        return !plan->has_client_indices || index_lists_fit(call, index, state->client_index_bytes) ? PLAN_RUN
                                                                                                    : PLAN_MALFORMED;
    case DATA_ARRAY:
        if (param->object != OBJECT_NONE)
            plan->sources[index] = ARGUMENT_NAMES;
        return run_if(has_data || call_data_size(call, index) == 0 || gl_call_canonical(call) == CMD_glBufferData ||
                      call->id == CMD_glBufferStorageEXT);
    default:
        return PLAN_RUN;
    }
}

static enum argument_source source_of_value(const struct gl_param *param)
{
    switch (param->object) {
    case OBJECT_NONE:
        return param->type == TYPE_IMAGE ? ARGUMENT_IMAGE : ARGUMENT_AS_PLANNED;
    case OBJECT_LOCATION:
    case OBJECT_UNIFORM_BLOCK:
        return ARGUMENT_LOCATION;
    case OBJECT_SYNC:
        return ARGUMENT_SYNC;
    default:
        return ARGUMENT_NAME;
    }
}

enum plan_outcome call_plan_make(struct call_plan *plan, const struct record *record, const struct plan_state *state)
{
    const struct gl_command *command = gl_call_command(&record->call);
    enum plan_outcome outcome = PLAN_RUN;
    plan->command = record->call.id;
    plan->call = record->call;
    plan->has_tight_pixels = false;
    for (int i = 0; i < command->param_count && outcome == PLAN_RUN; i++) {
        bool is_value = command->params[i].rule == DATA_VALUE;
        plan->sources[i] = is_value ? source_of_value(&command->params[i]) : ARGUMENT_AS_PLANNED;
        if (!is_value)
            outcome = plan_pointer(plan, record, i, state);
    }
    /* A driver may copy the whole range of client vertices that a draw names, and the capture holds only those that its
     * indices reach. So the draw loses its `start` and `end`. */
    if ((command->canonical == CMD_glDrawRangeElements || command->canonical == CMD_glDrawRangeElementsBaseVertex) &&
        state->has_client_arrays(state->user)) {
        plan->command =
            command->canonical == CMD_glDrawRangeElements ? CMD_glDrawElements : CMD_glDrawElementsBaseVertex;
        plan->sources[1] = plan->sources[2] = ARGUMENT_OMITTED;
    }
    return outcome;
}
