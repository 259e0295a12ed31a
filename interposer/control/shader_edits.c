/* Live shader edits. The program's own GL program stays as it is: a draw runs a variant in its place. */
#include "common/gl/program/link_record.h"
#include "common/gl/program/shaders.h"
#include "common/gl/program/variables.h"
#include "interposer/control/client.h"
#include "interposer/errors.h"
#include "interposer/intercept.h"
#include "interposer/track/objects.h"

typedef ARRAY(struct share_group *) group_list;

static group_list all_groups(void)
{
    group_list groups = {0};
    for (const struct context *context = contexts; context; context = context->next) {
        bool is_new = true;
        array_for_each(group, &groups)
            is_new &= *group != context->group;
        if (is_new)
            *array_add(&groups) = context->group;
    }
    return groups;
}

static void append_record(struct bytes *payload, const struct bytes *record)
{
    bytes_append_varint(payload, record->size);
    bytes_append(payload, record->data, record->size);
}

void shader_edits_list(struct context *context, struct bytes *payload)
{
    group_list groups = all_groups();
    mute_debug_output(context);
    array_for_each(group, &groups) {
        map_for_each(entry, &(*group)->objects[OBJECT_PROGRAM]) {
            const struct program *program = entry->value;
            char label[256] = "";
            if (!program->link_serial)
                continue;
            if (*group == context->group && context->gl.GetObjectLabel)
                context->gl.GetObjectLabel(GL_PROGRAM, program->object.name, sizeof label, NULL, label);
            bytes_append_varint(payload, (*group)->id);
            bytes_append_varint(payload, program->object.name);
            bytes_append_string(payload, label);
            append_record(payload, &program->linked);
            append_record(payload, &program->edited);
        }
    }
    unmute_debug_output(context);
    array_finish(&groups);
}

static void warn_of_new_variables(const struct gl_dispatch *gl, GLuint original, GLuint edited, GLenum interface,
                                  struct bytes *notes)
{
    variable_list before = {0}, after = {0};
    variables_list(gl, original, interface, &before);
    variables_list(gl, edited, interface, &after);
    array_for_each(variable, &after) {
        const char *index = strrchr(variable->name, '[');
        if (!variable_find(&before, variable->name) && (!index || strcmp(index, "[0]") == 0))
            bytes_printf(notes, "%s was not active in the original shaders, so the program %s\n", variable->name,
                         interface == GL_UNIFORM ? "cannot set it and it stays 0" : "binds nothing to it");
    }
    variables_finish(&before);
    variables_finish(&after);
}

static bool feeds_back(const struct bytes *record)
{
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (input.kind == LINK_VARYING)
            return true;
    return false;
}

/* Any context will do for trying, since a record names no object. */
static bool try_record(struct context *context, const struct program *program, const struct bytes *record,
                       struct bytes *notes)
{
    static const GLenum interfaces[] = {GL_UNIFORM, GL_UNIFORM_BLOCK, GL_PROGRAM_INPUT};
    const struct gl_dispatch *gl = &context->gl;
    mute_debug_output(context);
    GLuint edited = program_build(gl, record, 0, notes),
           original = edited ? program_build(gl, &program->linked, 0, NULL) : 0;
    for (size_t i = 0; i < LENGTH(interfaces) && original; i++)
        warn_of_new_variables(gl, original, edited, interfaces[i], notes);
    if (edited && feeds_back(record))
        bytes_printf(notes, "draws that record transform feedback keep the original shaders\n");
    gl->DeleteProgram(original);
    gl->DeleteProgram(edited);
    unmute_debug_output(context);
    return edited;
}

/* Validates a copy of a pipeline, in which each edited program is built anew, with or without its edit. */
static bool pipeline_copy_is_valid(struct context *context, GLuint pipeline, bool with_edits)
{
    const struct gl_dispatch *gl = &context->gl;
    GLuint copy = 0, built[MAX_DRAW_STAGES] = {0};
    GLint names[MAX_DRAW_STAGES] = {0}, is_valid = GL_FALSE;
    gl->GenProgramPipelines(1, &copy);
    for (int i = 0; i < MAX_DRAW_STAGES; i++) {
        gl->GetProgramPipelineiv(pipeline, pipeline_stages[i].type, &names[i]);
        const struct program *program = (struct program *)object_find(context, OBJECT_PROGRAM, names[i]);
        for (int earlier = 0; earlier < i; earlier++)
            built[i] = names[earlier] == names[i] ? built[earlier] : built[i];
        if (!built[i] && program && program->edited.size)
            built[i] = program_build(gl, with_edits ? &program->edited : &program->linked, 0, NULL);
        if (names[i])
            gl->UseProgramStages(copy, pipeline_stages[i].bit, built[i] ?: (GLuint)names[i]);
    }
    gl->ValidateProgramPipeline(copy);
    gl->GetProgramPipelineiv(copy, GL_VALIDATE_STATUS, &is_valid);
    gl->DeleteProgramPipelines(1, &copy);
    for (int i = 0; i < MAX_DRAW_STAGES; i++)
        gl->DeleteProgram(built[i]);
    return is_valid;
}

/* Such an edit is kept, because a varying can only be added to one stage's program at a time. */
static void warn_of_misfits(struct context *context, struct bytes *notes)
{
    mute_debug_output(context);
    map_for_each(entry, &context->objects[OBJECT_PROGRAM_PIPELINE]) {
        GLuint name = entry->key;
        if (context->gl.IsProgramPipeline(name) && !pipeline_copy_is_valid(context, name, true) &&
            pipeline_copy_is_valid(context, name, false))
            bytes_printf(notes,
                         "an edit does not fit program pipeline %u, whose draws keep the original shaders until each "
                         "stage declares exactly the inputs that the stage before it has as outputs\n",
                         name);
    }
    unmute_debug_output(context);
}

static bool edit_stage(struct context *context, struct program *program, GLenum stage, const char *source,
                       struct bytes *notes, struct error *error)
{
    const struct bytes *current = program->edited.size ? &program->edited : &program->linked;
    const char *original = link_record_stage(&program->linked, stage);
    if (!original)
        return fail(error, "program %u has no such stage, or came as a binary; see `glspy edit`", program->object.name);
    struct bytes record = {0};
    bytes_append(&record, current->data, current->size);
    link_record_replace_stage(&record, stage, source ?: original);
    bool builds = try_record(context, program, &record, notes);
    if (builds)
        program_set_edit(program, &record);
    bytes_finish(&record);
    return builds || fail(error, "program %u does not build with this shader, and keeps the shaders that it had",
                          program->object.name);
}

bool shader_edits_apply(struct context *context, const struct shader_choice *choice, const char *source,
                        struct bytes *notes, struct error *error)
{
    group_list groups = all_groups();
    bool found = false, done = true;
    array_for_each(group, &groups) {
        map_for_each(entry, &(*group)->objects[OBJECT_PROGRAM]) {
            struct program *program = entry->value;
            if (choice->program ? program->object.name != choice->program || (*group)->id != choice->group : !!source)
                continue;
            found = true;
            if (choice->program && (source || choice->stage))
                done &= edit_stage(context, program, choice->stage, source, notes, error);
            else
                program_set_edit(program, &program->linked);
        }
    }
    array_finish(&groups);
    if (done && edited_program_count)
        warn_of_misfits(context, notes);
    intercept_select_tables();
    return done && (found || (!choice->program && !source) ||
                    fail(error, "it has no program %u any more; see `glspy edit`", choice->program));
}
