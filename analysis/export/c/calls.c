/* One GL call as C. */
#include "analysis/export/c/exporter.h"

#include <inttypes.h>

#include "common/gl/call_data.h"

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

const struct entity *exported_find(const struct exporter *exporter, enum gl_object_kind kind, GLuint name)
{
    const struct entity *object =
        entity_find(&exporter->history.table, exporter->current - exporter->contexts + 1, kind, name);
    return map_get(&exporter->variables, (uintptr_t)object) ? object : NULL;
}

const char *exported_variable(const struct exporter *exporter, const struct entity *object)
{
    return map_get(&exporter->variables, (uintptr_t)object) ?: "0";
}

/* The state history has made an entity for each name in the record. */
static const char *declare(struct exporter *exporter, enum gl_object_kind kind, GLuint name)
{
    const struct entity *object =
        entity_find(&exporter->history.table, exporter->current - exporter->contexts + 1, kind, name);
    if (!object)
        return NULL;
    const char *variable =
        source_variable(&exporter->source, "GLuint", object->needs_owner ? "%s_%u_of_%s_%u" : "%s_%u",
                        gl_object_kind_name(kind), name, kind_is_shared(kind) ? "group" : "context", object->owner);
    map_put(&exporter->variables, (uintptr_t)object, (void *)variable);
    return variable;
}

const char *exported_name(struct exporter *exporter, enum gl_object_kind kind, GLuint name)
{
    enum gl_command_id generate = name_commands[kind].generate;
    const char *variable = generate && !exported_find(exporter, kind, name) ? declare(exporter, kind, name) : NULL;
    if (variable)
        source_line(&exporter->source, "%s(1, &%s);", export_function(exporter, generate), variable);
    return exported_variable(exporter, exported_find(exporter, kind, name));
}

const char *exported_location(struct exporter *exporter, const struct entity *program, bool is_block, const char *name,
                              GLint location)
{
    return source_variable(&exporter->source, is_block ? "GLuint" : "GLint", "%s_%.40s_%s_%u",
                           exported_variable(exporter, program), name, is_block ? "block" : "at", location);
}

void export_tight_pixels(struct exporter *exporter, enum pixel_direction direction, const struct gl_call *call,
                         bool begins)
{
    struct source *source = &exporter->source;
    const struct gl_dispatch *offers = &exporter->current->offers;
    GLenum target = direction == PIXELS_PACK ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER;
    const struct entity *buffer = history_buffer(&exporter->history, target);
    if (buffer)
        source_line(source, "glBindBuffer(%s, %s);", ENUM_TEXT(source, GROUP_NONE, target),
                    begins ? "0" : exported_variable(exporter, buffer));
    if (pixel_call_size(call) == SIZE_MAX) /* compressed */
        return;
    struct pixel_store store = {.direction = direction};
    for (int which = 0; which < STORE_COUNT; which++)
        store.values[which] = (GLint)history_value(&exporter->history, pixel_store_pname(offers, direction, which),
                                                   which == STORE_ALIGNMENT ? 4 : 0);
    struct pixel_layout layout = pixel_layout_of(&store, call);
    for (int which = 0; which < STORE_COUNT && !pixel_layout_is_tight(&layout); which++) {
        GLint tight = which == STORE_ALIGNMENT;
        if (store.values[which] != tight)
            source_line(source, "glPixelStorei(%s, %d);",
                        ENUM_TEXT(source, GROUP_NONE, pixel_store_pname(offers, direction, which)),
                        begins ? tight : store.values[which]);
    }
}

/* Returns false if the program has no such block. */
static bool write_location(struct exporter *exporter, struct bytes *out, const struct gl_call *call, int index)
{
    const struct gl_param *params = gl_call_command(call)->params;
    const struct entity *program = params[0].role == ROLE_PROGRAM
                                       ? exported_find(exporter, OBJECT_PROGRAM, call->args[0].u)
                                       : history_program(&exporter->history, GL_ACTIVE_PROGRAM);
    bool is_block = params[index].object == OBJECT_UNIFORM_BLOCK;
    if (!program || program->linked_by == NO_CALL) {
        bytes_printf(out, "%" PRId64, call->args[index].i);
        return true;
    }
    size_t found = (uintptr_t)map_get(is_block ? &program->block_indices : &program->locations, call->args[index].i);
    const struct uniform_element *elements = is_block ? program->blocks.items : program->uniforms.items;
    bytes_printf(out, "%s",
                 found ? exported_location(exporter, program, is_block, elements[found - 1].name, call->args[index].i)
                       : "-1");
    return found || !is_block;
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

static void write_index_lists(struct exporter *exporter, struct bytes *out, const struct call_plan *plan, int index)
{
    int64_t draws = gl_call_get(&plan->call, ROLE_DRAW_COUNT, 0);
    uint64_t start = plan->has_client_indices ? exporter->client_indices : 0;
    bytes_printf(out, draws ? "(const void *const[]){" : "NULL");
    for (int64_t i = 0; i < draws; i++)
        bytes_printf(out, "%s(%" PRIu64 ")%s", plan->has_client_indices ? "DATA" : "OFFSET",
                     start + index_list_offset(&plan->call, index, i), i + 1 < draws ? ", " : "}");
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

static void write_as_planned(struct exporter *exporter, struct bytes *out, const struct record *record,
                             const struct gl_call *call, int index)
{
    const struct gl_param *param = &gl_call_command(call)->params[index];
    uint64_t offset = call->args[index].u;
    /* An address in the program means nothing here. Each draw gets its client arrays anew. */
    if (param->rule == DATA_OFFSET && gl_call_find(call, ROLE_INDIRECT) < 0 &&
        !history_buffer(&exporter->history, GL_ARRAY_BUFFER))
        offset = 0;
    if (param->rule == DATA_VALUE)
        literal_value(&exporter->source, out, record, param, call->args[index]);
    else if (!offset || !record_has_data(record, index))
        bytes_printf(out, offset ? "OFFSET(%" PRIu64 ")" : "NULL", offset);
    else if (param_is_text(param))
        literal_string(out, record_string(record, index), false);
    else
        literal_data(&exporter->source, out, record, index);
}

/* Returns false if the call is to be left out. */
static bool write_argument(struct exporter *exporter, struct bytes *out, const struct record *record,
                           const struct call_plan *plan, int index)
{
    const struct gl_call *call = &plan->call;
    const char *variable;
    if (plan->sources[index] == ARGUMENT_OMITTED)
        return true;
    bytes_printf(out, index ? ", " : "");
    switch (plan->sources[index]) {
    case ARGUMENT_LOCATION:
        return write_location(exporter, out, call, index);
    case ARGUMENT_SYNC:
    case ARGUMENT_IMAGE:
        variable =
            map_get(plan->sources[index] == ARGUMENT_SYNC ? &exporter->syncs : &exporter->images, call->args[index].u);
        bytes_printf(out, "%s", variable ?: "");
        return variable;
    case ARGUMENT_NAME:
        bytes_printf(out, "%s", exported_name(exporter, gl_call_object_kind(call, index), call->args[index].u));
        break;
    case ARGUMENT_NAMES:
        write_names(exporter, out, call, index);
        break;
    case ARGUMENT_STRINGS:
        write_strings(out, record, index);
        break;
    case ARGUMENT_INDEX_LISTS:
        write_index_lists(exporter, out, plan, index);
        break;
    case ARGUMENT_READ_MEMORY:
        bytes_printf(out, "scratch_memory(%zu)", pixel_call_size(call));
        break;
    default:
        write_as_planned(exporter, out, record, call, index);
    }
    return true;
}

/* One name to a line, since each has a variable of its own. */
static void generate_or_delete(struct exporter *exporter, const struct gl_call *call)
{
    enum gl_object_kind kind = gl_call_object_kind(call, 1);
    for (size_t i = 0; i < call_array_length(call, 1); i++) {
        GLuint name = ((const GLuint *)gl_pointer(call->args[1]))[i];
        const char *variable = gl_call_command(call)->flags & COMMAND_GENERATES
                                   ? declare(exporter, kind, name)
                                   : map_remove(&exporter->variables, (uintptr_t)exported_find(exporter, kind, name));
        if (variable)
            source_line(&exporter->source, "%s(1, &%s);", export_function(exporter, call->id), variable);
    }
}

void export_wait(struct exporter *exporter, const struct record *record)
{
    const char *sync = map_get(&exporter->syncs, record->call.args[0].u);
    if (sync)
        source_line(&exporter->source, "%s(%s, GL_SYNC_FLUSH_COMMANDS_BIT, LONGEST_WAIT_NS);",
                    export_function(exporter, CMD_glClientWaitSync), sync);
}

/* Labels and groups become comments, so that the program needs no extension for them. */
void export_annotation(struct exporter *exporter, const struct record *record)
{
    const struct effect *effect = &exporter->history.effect;
    const char *variable =
        effect->objects.count ? map_get(&exporter->variables, (uintptr_t)effect->objects.items[0]) : NULL;
    if (!variable && gl_call_canonical(&record->call) != CMD_glPushDebugGroup)
        return;
    struct bytes text = {0};
    literal_string(&text, record_string(record, 3), false);
    source_line(&exporter->source, "// %s is %s", variable ?: "The next group", bytes_text(&text));
    bytes_finish(&text);
}

static const char *result_variable(struct exporter *exporter, const struct gl_call *call)
{
    enum gl_object_kind kind = gl_call_command(call)->result.object;
    if (kind != OBJECT_SYNC)
        return kind == OBJECT_NONE ? NULL : declare(exporter, kind, call->result.u);
    const char *variable = source_variable(&exporter->source, "GLsync", "sync_%" PRIx64, call->result.u);
    map_put(&exporter->syncs, call->result.u, (void *)variable);
    return variable;
}

static void write_statement(struct exporter *exporter, const struct record *record, const struct call_plan *plan,
                            const char *arguments)
{
    const struct gl_call *call = &plan->call;
    const char *result = result_variable(exporter, call);
    char place[64] = "";
    if (record_is_draw(record))
        snprintf(place, sizeof place, " // draw %" PRIu64 ", call %" PRIu64, exporter->draws, exporter->calls);
    if (plan->has_tight_pixels)
        export_tight_pixels(exporter, plan->direction, call, true);
    source_line(&exporter->source, "%s%s%s(%s);%s", result ?: "", result ? " = " : "",
                export_function(exporter, plan->command), arguments, place);
    if (plan->has_tight_pixels)
        export_tight_pixels(exporter, plan->direction, call, false);
    if (gl_call_canonical(call) == CMD_glDeleteSync)
        map_remove(&exporter->syncs, call->args[0].u);
}

static bool has_buffer(void *history, GLenum target)
{
    return history_buffer(history, target);
}

static bool has_client_arrays(void *history)
{
    const struct entity *array = history_vertex_array(history);
    bool found = false;
    for (uint32_t i = 0; i < CLIENT_ARRAYS; i++) {
        const struct entry *enabled = entity_entry(array, GL_VERTEX_ATTRIB_ARRAY_ENABLED, i);
        const struct entry *binding = entity_entry(array, GL_VERTEX_ATTRIB_BINDING, i);
        found |= enabled && enabled->values[0].u &&
                 !entity_bound(array, GL_VERTEX_BINDING_BUFFER, binding ? binding->values[0].u : i);
    }
    return found;
}

bool export_call(struct exporter *exporter, const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    if ((command->flags & (COMMAND_GENERATES | COMMAND_DELETES)) && command->param_count == 2) {
        generate_or_delete(exporter, &record->call);
        return true;
    }
    const struct plan_state state = {&exporter->history, has_buffer, has_client_arrays, exporter->client_index_bytes};
    struct call_plan plan;
    struct bytes arguments = {0};
    enum plan_outcome outcome = call_plan_make(&plan, record, &state);
    bool runs = outcome == PLAN_RUN;
    for (int i = 0; i < command->param_count && runs; i++)
        runs = write_argument(exporter, &arguments, record, &plan, i);
    if (runs)
        write_statement(exporter, record, &plan, bytes_text(&arguments));
    bytes_finish(&arguments);
    return outcome != PLAN_MALFORMED;
}
