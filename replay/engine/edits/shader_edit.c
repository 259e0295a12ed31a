/* Edits of shaders. One that is for all of a program's draws goes into the program's own link, which also serves
 * transform feedback. One for some draws needs a copy of the program. */
#include <inttypes.h>

#include "common/format/file.h"
#include "common/gl/program/shaders.h"
#include "common/gl/program/variant.h"
#include "replay/engine/edits/edit.h"
#include "replay/engine/program.h"
#include "replay/glsl/shader_text.h"

enum { STAGES = LENGTH(pipeline_stages) };

bool shader_edit_parse(struct edit *edit, const char *stage, struct error *error)
{
    if (!stage)
        edit->stage = shader_stage_of_path(edit->value) ?: shader_stage_guess(edit->source);
    else if (!shader_stage_parse(stage, &edit->stage, error))
        return false;
    edit->subject = text_copy(shader_stage_name(edit->stage));
    return true;
}

/* For each stage, the edit that gives it its source, or NULL. */
struct choice {
    struct edit *edits[STAGES];
    struct edit *last;
};

static void choose(const struct replay *replay, struct choice *choice, struct edit *edit)
{
    if (replay->options.edits->is_being_checked)
        hide_extra_macros(replay, edit->source);
    choice->last = choice->edits[pipeline_stage_index(edit->stage)] = edit;
}

static void edit_record(struct bytes *record, const struct choice *choice)
{
    for (size_t stage = 0; stage < STAGES; stage++)
        if (choice->edits[stage])
            link_record_replace_stage(record, choice->edits[stage]->stage, choice->edits[stage]->source);
}

/* Says so if the new shader has a uniform that the program never gave a value. */
static void note_new_uniforms(struct replay *replay, struct edit *edit, const variable_list *old,
                              const struct replay_object *program)
{
    array_for_each(uniform, &program_describe(replay, program)->variables.uniforms)
        if (replay->options.edits->is_being_checked && !edit->note && !variable_find(old, uniform->name))
            edit->note =
                text_format("the program had no active uniform %s, so only --uniform gives it a value", uniform->name);
}

static void set_source(const struct gl_dispatch *gl, GLuint shader, const char *source)
{
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
}

static GLuint attached_shader(const struct gl_dispatch *gl, GLuint program, GLenum type)
{
    GLuint shaders[MAX_ATTACHED_SHADERS];
    GLsizei count = 0;
    gl->GetAttachedShaders(program, LENGTH(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        GLint own = 0;
        gl->GetShaderiv(shaders[i], GL_SHADER_TYPE, &own);
        if ((GLenum)own == type)
            return shaders[i];
    }
    return 0;
}

/* An attached shader lends its object for the link: detaching it would end one that has been deleted. */
static void link_with(const struct gl_dispatch *gl, GLuint program, const struct choice *choice)
{
    char *own_sources[STAGES] = {0};
    for (size_t stage = 0; stage < STAGES; stage++) {
        const struct edit *edit = choice->edits[stage];
        GLuint shader = edit ? attached_shader(gl, program, edit->stage) : 0;
        if (shader) {
            own_sources[stage] = shader_source(gl, shader);
            set_source(gl, shader, edit->source);
        } else if (edit) {
            program_add_stage(gl, program, edit->stage, edit->source);
        }
    }
    gl->LinkProgram(program);
    for (size_t stage = 0; stage < STAGES; stage++) {
        GLuint shader = choice->edits[stage] ? attached_shader(gl, program, choice->edits[stage]->stage) : 0;
        if (own_sources[stage])
            set_source(gl, shader, own_sources[stage]);
        else if (shader)
            gl->DetachShader(program, shader);
        free(own_sources[stage]);
    }
}

bool shader_edits_relink(struct replay *replay, struct replay_object *program, struct error *error)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct choice choice = {0};
    array_for_each(edit, &replay->options.edits->edits)
        if ((*edit)->kind == EDIT_SHADER && scope_holds_program(&(*edit)->scope, program) &&
            link_record_stage(&program->linked, (*edit)->stage))
            choose(replay, &choice, *edit);
    if (!choice.last || !gl_program_integer(gl, program->name, GL_LINK_STATUS))
        return true;
    AUTO(variables_finish) variable_list uniforms = {0};
    variables_list(gl, program->name, GL_UNIFORM, &uniforms);
    program_bind_attributes_like(gl, program->name, program->name);
    link_with(gl, program->name, &choice);
    bool linked = gl_program_integer(gl, program->name, GL_LINK_STATUS);
    edit_record(&program->linked, &choice);
    if (linked)
        note_new_uniforms(replay, choice.last, &uniforms, program);
    return linked || shader_edits_blame(replay, choice.edits, STAGES, &program->linked, program->entity.name, error);
}

static struct edited_program *make_copy(struct replay *replay, const struct replay_object *program,
                                        const struct choice *choice, struct error *error)
{
    struct bytes record = {0};
    bytes_append(&record, program->linked.data, program->linked.size);
    edit_record(&record, choice);
    struct variant *variant = variant_create(&replay->gl, program->name, &record, (struct variant_changes){0});
    if (!variant) {
        shader_edits_blame(replay, choice->edits, STAGES, &record, program->entity.name, error);
        bytes_finish(&record);
        return NULL;
    }
    struct edited_program *copy = NEW(struct edited_program);
    *copy = (struct edited_program){variant, object_add_copy(replay, program, variant_name(variant))};
    copy->object->linked = record;
    copy->object->link_serial = link_serial_take();
    note_new_uniforms(replay, choice->last, &program_describe(replay, program)->variables.uniforms, copy->object);
    return copy;
}

static struct edited_program *obtain_copy(struct replay *replay, const struct replay_object *program,
                                          const struct choice *choice, struct error *error)
{
    uint64_t parts[STAGES + 1] = {[STAGES] = program->link_serial};
    for (size_t stage = 0; stage < STAGES; stage++)
        parts[stage] = choice->edits[stage] ? choice->edits[stage]->id : 0;
    uint64_t key = hash_bytes(parts, sizeof parts);
    struct edited_program *copy = map_get(&replay->edit_effects->programs, key);
    if (!copy && (copy = make_copy(replay, program, choice, error)))
        map_put(&replay->edit_effects->programs, key, copy);
    return copy;
}

/* The edits of one of the call's programs that are not in its own link already. */
static struct choice choose_for_call(struct replay *replay, const struct record *record,
                                     const struct record_programs *programs, const struct replay_object *program)
{
    struct choice choice = {0};
    array_for_each(edit, &replay->options.edits->edits)
        if ((*edit)->kind == EDIT_SHADER && scope_holds_call(&(*edit)->scope, replay->calls_done, record, programs) &&
            link_record_stage(&program->linked, (*edit)->stage) && !scope_holds_program(&(*edit)->scope, program))
            choose(replay, &choice, *edit);
    return choice;
}

bool shader_edits_apply(struct replay *replay, const struct record *record, struct record_programs *programs,
                        struct error *error)
{
    struct edit_effects *effects = replay->edit_effects;
    const struct record_programs own = *programs;
    const struct edit *last = NULL;
    for (int i = 0; i < own.count; i++) {
        struct choice choice = choose_for_call(replay, record, &own, own.objects[i]);
        if (!choice.last)
            continue;
        if (feedback_is_running(&replay->gl))
            return fail(error,
                        "call %" PRIu64 " runs during transform feedback, when GL lets no other program in; use --for "
                        "program:%u",
                        replay->calls_done, own.objects[i]->entity.name);
        struct edited_program *copy = obtain_copy(replay, own.objects[i], &choice, error);
        if (!copy)
            return false;
        if ((effects->own_program = replay->current->program))
            replay->current->program = object_hold(copy->object);
        *array_add(&effects->displaced) = variant_use(copy->variant, &replay->gl);
        programs->objects[i] = copy->object;
        last = choice.last;
    }
    return !last || record->error || variant_fits_pipeline(&replay->gl, *array_last(&effects->displaced)) ||
           fail(error,
                "%s does not fit the pipeline of call %" PRIu64 ": each stage must declare exactly the inputs "
                "that the stage before it has as outputs",
                last->value ?: "the edited shader", replay->calls_done);
}
