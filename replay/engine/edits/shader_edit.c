/* Edits of shaders. One that is for all of a program's draws goes into the program's own link, which also serves
 * transform feedback. One for some draws needs a copy of the program. */
#include <inttypes.h>

#include "common/format/file.h"
#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/shaders.h"
#include "common/gl/program/variant.h"
#include "replay/engine/edits/edit.h"
#include "replay/glsl/shader_text.h"

enum { STAGES = LENGTH(pipeline_stages) };

/* By the first of these words that the source has. */
static GLenum guess_stage(const char *source)
{
    static const struct {
        const char *word;
        GLenum stage;
    } signs[] = {{"local_size_x", GL_COMPUTE_SHADER},
                 {"EmitVertex", GL_GEOMETRY_SHADER},
                 {"gl_TessCoord", GL_TESS_EVALUATION_SHADER},
                 {"gl_out", GL_TESS_CONTROL_SHADER},
                 {"gl_Position", GL_VERTEX_SHADER}};
    for (size_t i = 0; i < LENGTH(signs); i++)
        for (struct glsl_token token = {source, 0}; glsl_next(&token);)
            if (glsl_is(token, signs[i].word))
                return signs[i].stage;
    return GL_FRAGMENT_SHADER;
}

bool shader_edit_parse(struct edit *edit, const char *stage, struct error *error)
{
    if (!stage)
        edit->stage = shader_stage_of_path(edit->value) ?: guess_stage(edit->source);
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

static void choose(struct choice *choice, struct edit *edit)
{
    for (size_t stage = 0; stage < STAGES; stage++)
        if (pipeline_stages[stage].type == edit->stage)
            choice->last = choice->edits[stage] = edit;
}

static void edit_record(struct bytes *record, const struct choice *choice)
{
    for (size_t stage = 0; stage < STAGES; stage++)
        if (choice->edits[stage])
            link_record_replace_stage(record, choice->edits[stage]->stage, choice->edits[stage]->source);
}

/* Says so if the new shader has a uniform that the program never gave a value. */
static void note_new_uniforms(struct replay *replay, struct edit *edit, const variable_list *old, GLuint program)
{
    variable_list uniforms = {0};
    if (replay->options.edits->on_trial && !edit->note)
        variables_list(&replay->gl, program, GL_UNIFORM, &uniforms);
    array_for_each(uniform, &uniforms) {
        bool is_known = false;
        array_for_each(other, old)
            is_known |= strcmp(other->name, uniform->name) == 0;
        if (!is_known && !edit->note)
            edit->note =
                text_format("the program had no active uniform %s, so only --uniform gives it a value", uniform->name);
    }
    variables_finish(&uniforms);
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
            choose(&choice, *edit);
    if (!choice.last || !gl_program_integer(gl, program->name, GL_LINK_STATUS))
        return true;
    variable_list attributes = {0}, uniforms = {0};
    variables_list(gl, program->name, GL_PROGRAM_INPUT, &attributes);
    variables_list(gl, program->name, GL_UNIFORM, &uniforms);
    array_for_each(attribute, &attributes)
        gl->BindAttribLocation(program->name, attribute->location, attribute->name);
    link_with(gl, program->name, &choice);
    bool linked = gl_program_integer(gl, program->name, GL_LINK_STATUS);
    edit_record(&program->linked, &choice);
    if (linked)
        note_new_uniforms(replay, choice.last, &uniforms, program->name);
    variables_finish(&attributes);
    variables_finish(&uniforms);
    return linked || shader_edits_blame(replay, choice.edits, STAGES, &program->linked, program->entity.name, error);
}

static struct edited_program *make_copy(struct replay *replay, const struct record_programs *programs,
                                        const struct choice *choice, struct error *error)
{
    GLuint captured_name = programs->objects[programs->count - 1]->entity.name;
    struct draw_programs names = {programs->count, {0}};
    struct bytes whole = {0};
    const struct bytes none = {0}, *records[MAX_DRAW_STAGES] = {&whole, &none, &none, &none, &none};
    variable_list uniforms = {0};
    for (int i = 0; i < programs->count; i++) {
        bytes_append(&whole, programs->objects[i]->linked.data, programs->objects[i]->linked.size);
        names.names[i] = programs->objects[i]->name;
        variables_list(&replay->gl, names.names[i], GL_UNIFORM, &uniforms);
    }
    link_record_drop(&whole, LINK_SEPARABLE);
    edit_record(&whole, choice);
    struct variant *variant = variant_create_whole(&replay->gl, &names, records);
    if (variant)
        note_new_uniforms(replay, choice->last, &uniforms, variant_name(variant));
    variables_finish(&uniforms);
    if (!variant) {
        shader_edits_blame(replay, choice->edits, STAGES, &whole, captured_name, error);
        bytes_finish(&whole);
        return NULL;
    }
    struct edited_program *copy = NEW(struct edited_program);
    *copy = (struct edited_program){
        variant, object_add_copy(replay, programs->objects[programs->count - 1], variant_name(variant))};
    copy->object->linked = whole;
    copy->object->link_serial = link_serial_take();
    return copy;
}

static uint64_t key_of(const struct record_programs *programs, const struct choice *choice)
{
    uint64_t parts[MAX_DRAW_STAGES + STAGES] = {0};
    for (int i = 0; i < programs->count; i++)
        parts[i] = programs->objects[i]->link_serial;
    for (size_t stage = 0; stage < STAGES; stage++)
        parts[MAX_DRAW_STAGES + stage] = choice->edits[stage] ? choice->edits[stage]->id : 0;
    return hash_bytes(parts, sizeof parts);
}

static struct choice choose_for_call(struct replay *replay, const struct record *record,
                                     const struct record_programs *programs)
{
    struct choice choice = {0};
    array_for_each(edit, &replay->options.edits->edits) {
        if ((*edit)->kind != EDIT_SHADER || !scope_holds_call(&(*edit)->scope, replay->calls_done, record, programs))
            continue;
        for (int i = 0; i < programs->count; i++)
            if (link_record_stage(&programs->objects[i]->linked, (*edit)->stage) &&
                !scope_holds_program(&(*edit)->scope, programs->objects[i]))
                choose(&choice, *edit);
    }
    return choice;
}

bool shader_edits_apply(struct replay *replay, const struct record *record, struct record_programs *programs,
                        struct error *error)
{
    struct choice choice = choose_for_call(replay, record, programs);
    if (!choice.last)
        return true;
    if (feedback_is_running(&replay->gl))
        return fail(error,
                    "call %" PRIu64 " runs during transform feedback, when GL lets no other program in; use --for "
                    "program:%u",
                    replay->calls_done, programs->objects[0]->entity.name);
    uint64_t key = key_of(programs, &choice);
    struct edited_program *copy = map_get(&replay->edit_effects->programs, key);
    if (!copy && !(copy = make_copy(replay, programs, &choice, error)))
        return false;
    map_put(&replay->edit_effects->programs, key, copy);
    variant_use(copy->variant, &replay->gl);
    edit_swap_program(replay, copy->object);
    *programs = (struct record_programs){1, {copy->object}};
    return true;
}
