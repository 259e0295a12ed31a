/* One GL call as C. */
#include "analysis/export/c/exporter.h"
#include "common/format/limits.h"

#include <inttypes.h>

#include "common/gl/call_data.h"
#include "common/gl/draw.h"

enum outcome { WRITE, LEAVE_OUT, MALFORMED };

const char *export_function(struct exporter *exporter, enum gl_command_id id)
{
    const struct gl_dispatch *offers = &exporter->current->offers;
    const struct gl_command *command = &gl_commands[id];
    for (int alias = 0; alias < CMD_GL_COUNT && !gl_provides(offers, &command->providers); alias++)
        if (gl_commands[alias].canonical == command->canonical && gl_provides(offers, &gl_commands[alias].providers))
            command = &gl_commands[alias];
    if (!command->providers.version)
        source_need_function(&exporter->source, command->name);
    return command->name;
}

void export_tight_pixels(struct exporter *exporter, enum pixel_direction direction, const struct gl_call *call,
                         bool begins)
{
    struct source *source = &exporter->source;
    const struct exported_context *context = exporter->current;
    const struct pixel_store *store = &context->stores[direction];
    if (context->pixel_buffers[direction])
        source_line(source, "glBindBuffer(GL_PIXEL_%s_BUFFER, %s);", direction == PIXELS_PACK ? "PACK" : "UNPACK",
                    begins ? "0" : context->pixel_buffers[direction]->variable);
    if (pixel_call_size(call) == SIZE_MAX) /* compressed */
        return;
    struct pixel_layout layout = pixel_layout_of(store, call);
    for (int which = 0; which < STORE_COUNT && !pixel_layout_is_tight(&layout); which++) {
        GLint tight = which == STORE_ALIGNMENT;
        if (store->values[which] != tight)
            source_line(source, "glPixelStorei(%s, %d);",
                        ENUM_TEXT(source, GROUP_NONE, pixel_store_pname(&context->offers, direction, which)),
                        begins ? tight : store->values[which]);
    }
}

static const char *sync_variable(struct exporter *exporter, union gl_value sync)
{
    return map_get(&exporter->syncs, sync.u);
}

static enum outcome write_location(struct exporter *exporter, struct bytes *out, const struct gl_call *call, int index)
{
    const struct exported_context *context = exporter->current;
    const struct exported_object *program = context->program
                                                ?: context->pipeline ? context->pipeline->active_program
                                                                     : NULL;
    bool is_block = gl_call_command(call)->params[index].object == OBJECT_UNIFORM_BLOCK;
    if (gl_call_command(call)->params[0].role == ROLE_PROGRAM)
        program = exported_find(exporter, context, OBJECT_PROGRAM, call->args[0].u);
    if (!program || !program->has_locations) {
        bytes_printf(out, "%" PRId64, call->args[index].i);
        return WRITE;
    }
    const char *variable = map_get(is_block ? &program->blocks : &program->locations, call->args[index].i);
    bytes_printf(out, "%s", variable ?: "-1");
    return variable || !is_block ? WRITE : LEAVE_OUT;
}

static enum outcome write_value(struct exporter *exporter, struct bytes *out, const struct record *record, int index)
{
    const struct gl_call *call = &record->call;
    const struct gl_param *param = &gl_call_command(call)->params[index];
    union gl_value value = call->args[index];
    if (param->object == OBJECT_LOCATION || param->object == OBJECT_UNIFORM_BLOCK)
        return write_location(exporter, out, call, index);
    if (param->object == OBJECT_SYNC) {
        bytes_printf(out, "%s", sync_variable(exporter, value) ?: "");
        return sync_variable(exporter, value) ? WRITE : LEAVE_OUT;
    }
    if (param->type == TYPE_IMAGE) {
        bytes_printf(out, "image_%" PRIu64, value.u);
        return map_get(&exporter->images, value.u) ? WRITE : LEAVE_OUT;
    }
    if (param->object != OBJECT_NONE)
        bytes_printf(out, "%s", exported_name(exporter, gl_call_object_kind(call, index), value.u));
    else
        literal_value(&exporter->source, out, record, param, value);
    return WRITE;
}

static void write_strings(struct bytes *out, const struct record *record, int index)
{
    const char *text = gl_pointer(record->call.args[index]);
    int64_t count = gl_call_get(&record->call, ROLE_COUNT, 0);
    bytes_printf(out, count ? "(const GLchar *[]){" : "NULL");
    for (int64_t i = 0; i < count; i++, text += strlen(text) + 1) {
        bytes_printf(out, "\n        ");
        literal_string(out, text, true);
        bytes_printf(out, i + 1 < count ? "," : "}");
    }
}

static enum outcome write_index_lists(struct exporter *exporter, struct bytes *out, const struct gl_call *call,
                                      int index)
{
    const GLsizei *counts = gl_pointer(call->args[gl_call_find(call, ROLE_COUNT)]);
    int64_t draws = gl_call_get(call, ROLE_DRAW_COUNT, 0);
    uint64_t room = exporter->client_indices_size;
    bytes_printf(out, draws ? "(const void *const[]){" : "NULL");
    for (int64_t i = 0; i < draws; i++) {
        uint64_t offset, size = (uint64_t)counts[i] * index_size(gl_call_get(call, ROLE_TYPE, 0));
        memcpy(&offset, (const char *)gl_pointer(call->args[index]) + i * sizeof offset, sizeof offset);
        if (exporter->has_client_indices && (offset > room || size > room - offset))
            return MALFORMED;
        bytes_printf(out, "%s(%" PRIu64 ")%s", exporter->has_client_indices ? "DATA" : "OFFSET",
                     offset + (exporter->has_client_indices ? exporter->client_indices : 0),
                     i + 1 < draws ? ", " : "}");
    }
    exporter->has_client_indices = false;
    return WRITE;
}

static void write_names(struct exporter *exporter, struct bytes *out, const struct gl_call *call, int index)
{
    const GLuint *names = gl_pointer(call->args[index]);
    size_t count = call_array_length(call, index);
    bytes_printf(out, count ? "(const GLuint[]){" : "NULL");
    for (size_t i = 0; i < count; i++)
        bytes_printf(out, "%s%s", exported_name(exporter, gl_call_object_kind(call, index), names[i]),
                     i + 1 < count ? ", " : "}");
}

/* Sets `tight` to the direction in which the call's pixels travel without padding. */
static enum outcome write_pointer(struct exporter *exporter, struct bytes *out, const struct record *record, int index,
                                  int *tight)
{
    const struct gl_call *call = &record->call;
    const struct gl_param *param = &gl_call_command(call)->params[index];
    const struct exported_context *context = exporter->current;
    bool has_data = record_has_data(record, index);
    uint64_t offset = call->args[index].u;
    switch (param->rule) {
    case DATA_OPAQUE:
    case DATA_DROPPED:
        bytes_printf(out, "NULL");
        return WRITE;
    case DATA_STRING:
    case DATA_LABEL:
        literal_string(out, record_string(record, index), false);
        return has_data ? WRITE : LEAVE_OUT;
    case DATA_STRINGS:
        write_strings(out, record, index);
        return WRITE;
    case DATA_INDEX_LISTS:
        return write_index_lists(exporter, out, call, index);
    case DATA_UNPACK:
    case DATA_COMPRESSED:
        if (has_data || ((record->flags & RECORD_SYNTHETIC) && context->pixel_buffers[PIXELS_UNPACK]))
            *tight = PIXELS_UNPACK;
        else if (offset && !context->pixel_buffers[PIXELS_UNPACK])
            return LEAVE_OUT;
        break;
    case DATA_PACK:
        if (context->pixel_buffers[PIXELS_PACK])
            break;
        *tight = PIXELS_PACK;
        bytes_printf(out, "scratch_memory(%zu)", pixel_call_size(call));
        return pixel_call_size(call) > LIMIT_BLOB_BYTES ? LEAVE_OUT : WRITE;
    case DATA_OFFSET:
        /* An address in the program means nothing here. Each draw gets its client arrays anew. */
        if (gl_call_find(call, ROLE_INDIRECT) < 0 && !context->array_buffer)
            offset = 0;
        break;
    default:
        if (param->object == OBJECT_NONE)
            break;
        write_names(exporter, out, call, index);
        return WRITE;
    }
    if (has_data)
        literal_data(&exporter->source, out, record, index);
    else
        bytes_printf(out, offset ? "OFFSET(%" PRIu64 ")" : "NULL", offset);
    return WRITE;
}

/* One name to a line, since each has a variable of its own. */
static void generate_or_delete(struct exporter *exporter, const struct gl_call *call)
{
    enum gl_object_kind kind = gl_call_object_kind(call, 1);
    bool generates = gl_call_command(call)->flags & COMMAND_GENERATES;
    for (size_t i = 0; i < call_array_length(call, 1); i++) {
        GLuint name = ((const GLuint *)gl_pointer(call->args[1]))[i];
        const struct exported_object *object =
            generates ? exported_add(exporter, kind, name) : exported_find(exporter, exporter->current, kind, name);
        if (object)
            source_line(&exporter->source, "%s(1, &%s);", export_function(exporter, call->id), object->variable);
        if (object && !generates)
            exported_forget(exporter, kind, name);
    }
}

/* The program went on because a fence was signalled, so this must not go on before. */
static void wait_as_program_did(struct exporter *exporter, const struct record *record)
{
    const struct gl_call *call = &record->call;
    bool signalled = call->result.u == GL_ALREADY_SIGNALED || call->result.u == GL_CONDITION_SATISFIED;
    if (gl_call_canonical(call) == CMD_glGetSynciv)
        signalled = record_has_data(record, 4) && record->sizes[4] >= sizeof(GLint) &&
                    *(const GLint *)gl_pointer(call->args[4]) == GL_SIGNALED;
    if (signalled && sync_variable(exporter, call->args[0]))
        source_line(&exporter->source, "%s(%s, GL_SYNC_FLUSH_COMMANDS_BIT, LONGEST_WAIT_NS);",
                    export_function(exporter, CMD_glClientWaitSync), sync_variable(exporter, call->args[0]));
}

/* Labels and groups become comments, so that the program needs no extension for them. */
static bool write_as_comment(struct exporter *exporter, const struct record *record)
{
    enum gl_command_id canonical = gl_call_canonical(&record->call);
    bool is_label = canonical == CMD_glObjectLabel || canonical == CMD_glLabelObjectEXT;
    const struct exported_object *object =
        is_label
            ? exported_find(exporter, exporter->current, gl_call_object_kind(&record->call, 1), record->call.args[1].u)
            : NULL;
    if (object || canonical == CMD_glPushDebugGroup) {
        struct bytes text = {0};
        literal_string(&text, record_string(record, 3), false);
        source_line(&exporter->source, "// %s is %s", object ? object->variable : "The next group", bytes_text(&text));
        bytes_finish(&text);
    }
    return is_label || canonical == CMD_glPushDebugGroup || canonical == CMD_glPopDebugGroup;
}

static const char *result_variable(struct exporter *exporter, const struct gl_call *call)
{
    enum gl_object_kind kind = gl_call_command(call)->result.object;
    if (kind != OBJECT_SYNC)
        return kind == OBJECT_NONE || !call->result.u ? NULL : exported_add(exporter, kind, call->result.u)->variable;
    const char *variable = source_variable(&exporter->source, "GLsync", "sync_%" PRIx64, call->result.u);
    map_put(&exporter->syncs, call->result.u, (void *)variable);
    return variable;
}

static void write_statement(struct exporter *exporter, const struct record *record, const char *arguments)
{
    const struct gl_call *call = &record->call;
    const char *result = result_variable(exporter, call);
    char place[64] = "";
    if (record_is_draw(record))
        snprintf(place, sizeof place, " // draw %" PRIu64 ", call %" PRIu64, exporter->draws, exporter->calls);
    source_line(&exporter->source, "%s%s%s(%s);%s", result ?: "", result ? " = " : "",
                export_function(exporter, call->id), arguments, place);
    if (gl_call_canonical(call) == CMD_glDeleteSync)
        map_remove(&exporter->syncs, call->args[0].u);
}

bool export_call(struct exporter *exporter, const struct record *original)
{
    const struct gl_command *command = gl_call_command(&original->call);
    bool waits = command->canonical == CMD_glClientWaitSync || command->canonical == CMD_glGetSynciv;
    if (waits)
        wait_as_program_did(exporter, original);
    if (waits || (command->flags & COMMAND_QUERY) || write_as_comment(exporter, original))
        return true;
    if ((command->flags & (COMMAND_GENERATES | COMMAND_DELETES)) && command->param_count == 2) {
        generate_or_delete(exporter, &original->call);
        return true;
    }

    struct record record = *original;
    if (command->canonical == CMD_glReadnPixels && !exporter->current->pixel_buffers[PIXELS_PACK])
        record.call.args[6].i = (int64_t)pixel_call_size(&record.call);
    struct bytes arguments = {0};
    enum outcome outcome = WRITE;
    int tight = -1;
    for (int i = 0; i < command->param_count && outcome == WRITE; i++) {
        bytes_printf(&arguments, i ? ", " : "");
        outcome = command->params[i].rule == DATA_VALUE ? write_value(exporter, &arguments, &record, i)
                                                        : write_pointer(exporter, &arguments, &record, i, &tight);
    }
    if (outcome == WRITE) {
        if (tight >= 0)
            export_tight_pixels(exporter, tight, &record.call, true);
        write_statement(exporter, &record, bytes_text(&arguments));
        if (tight >= 0)
            export_tight_pixels(exporter, tight, &record.call, false);
        exported_follow(exporter, &record.call);
    }
    bytes_finish(&arguments);
    return outcome != MALFORMED;
}
