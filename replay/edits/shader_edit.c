/* Edits of shaders. One that is for all of a program's draws goes into the program's own link, which also serves
 * transform feedback. One for some draws needs a copy of the program. */
#include <inttypes.h>
#include <strings.h>

#include "common/format/file.h"
#include "common/gl/glsl_tokens.h"
#include "common/gl/shaders.h"
#include "common/gl/variant.h"
#include "replay/edits/edit.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* In the order of pipeline_stages. */
static const char *const stage_names[] = {"vertex",   "tess-control", "tess-evaluation",
                                          "geometry", "fragment",     "compute"};
static const char *const stage_endings[][2] = {{".vert", ".vs"}, {".tesc", ".tcs"}, {".tese", ".tes"},
                                               {".geom", ".gs"}, {".frag", ".fs"},  {".comp", ".cs"}};

/* By the file's name, or else by the first of these words that the source has. */
static int guess_stage(const char *path, const char *source)
{
    static const struct {
        const char *word;
        int stage;
    } signs[] = {{"local_size_x", 5}, {"EmitVertex", 3}, {"gl_TessCoord", 2}, {"gl_out", 1}, {"gl_Position", 0}};
    for (size_t stage = 0; stage < LENGTH(stage_endings); stage++)
        for (int i = 0; i < 2; i++)
            if (strcasecmp(strrchr(path, '.') ?: "", stage_endings[stage][i]) == 0)
                return (int)stage;
    for (size_t i = 0; i < LENGTH(signs); i++)
        for (struct glsl_token token = {source, 0}; glsl_next(&token);)
            if (glsl_is(token, signs[i].word))
                return signs[i].stage;
    return 4;
}

bool shader_edit_parse(struct edit *edit, const char *stage, const char *source, struct error *error)
{
    struct bytes text = {0};
    source += strncmp(source, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    for (const char *at = source; *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            bytes_append(&text, *at == '\r' ? "\n" : at, 1);
    edit->source = bytes_text(&text);
    int index = stage ? 0 : guess_stage(edit->value, edit->source);
    if (stage && !parse_choice(stage, "stage", stage_names, LENGTH(stage_names), &index, error))
        return false;
    edit->stage = pipeline_stages[index].type;
    edit->subject = text_copy(stage_names[index]);
    return true;
}

/* For each stage, the edit that gives it its source, or NULL. */
struct choice {
    struct edit *edits[LENGTH(stage_names)];
    struct edit *last;
};

static struct edit **choice_slot(struct choice *choice, GLenum type)
{
    size_t stage = 0;
    while (stage + 1 < LENGTH(stage_names) && pipeline_stages[stage].type != type)
        stage++;
    return &choice->edits[stage];
}

static void choose(struct choice *choice, struct edit *edit)
{
    choice->last = *choice_slot(choice, edit->stage) = edit;
}

static struct bytes edited_record(const struct bytes *record, struct choice *choice)
{
    struct bytes edited = {0};
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);) {
        const struct edit *edit = input.kind == LINK_STAGE ? *choice_slot(choice, input.value) : NULL;
        input.text = edit ? edit->source : input.text;
        link_record_add(&edited, input);
    }
    return edited;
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
    char *own_sources[LENGTH(stage_names)] = {0};
    for (size_t stage = 0; stage < LENGTH(stage_names); stage++) {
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
    for (size_t stage = 0; stage < LENGTH(stage_names); stage++) {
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
        if ((*edit)->kind == EDIT_SHADER && scope_holds_program(&(*edit)->scope, program->captured_name) &&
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
    if (linked) {
        struct bytes edited = edited_record(&program->linked, &choice);
        bytes_finish(&program->linked);
        program->linked = edited;
        note_new_uniforms(replay, choice.last, &uniforms, program->name);
    }
    variables_finish(&attributes);
    variables_finish(&uniforms);
    return linked || shader_edits_blame(replay, choice.edits, LENGTH(choice.edits), program->name, program, error);
}

/* Of the same stages as the copy that did not build, for the driver's log. */
static bool blame_copy(struct replay *replay, const struct choice *choice, const struct bytes *record,
                       const struct replay_object *original, struct error *error)
{
    const struct gl_dispatch *gl = &replay->gl;
    GLuint program = gl->CreateProgram();
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (input.kind == LINK_STAGE)
            program_add_stage(gl, program, input.value, input.text);
    gl->LinkProgram(program);
    shader_edits_blame(replay, choice->edits, LENGTH(choice->edits), program, original, error);
    gl->DeleteProgram(program);
    return false;
}

static struct edited_program *make_copy(struct replay *replay, const struct record_programs *programs,
                                        struct choice *choice, struct error *error)
{
    const struct replay_object *original = programs->objects[programs->count - 1];
    struct draw_programs names = {programs->count, {0}};
    struct bytes whole = {0};
    const struct bytes none = {0}, *records[MAX_DRAW_STAGES] = {&whole, &none, &none, &none, &none};
    variable_list uniforms = {0};
    for (int i = 0; i < programs->count; i++) {
        struct bytes edited = edited_record(&programs->objects[i]->linked, choice);
        bytes_append(&whole, edited.data, edited.size);
        bytes_finish(&edited);
        names.names[i] = programs->objects[i]->name;
        variables_list(&replay->gl, names.names[i], GL_UNIFORM, &uniforms);
    }
    link_record_drop(&whole, LINK_SEPARABLE);
    struct variant *variant =
        variant_create(&replay->gl, &names, records, link_record_stage(&whole, GL_FRAGMENT_SHADER) ?: "");
    if (variant)
        note_new_uniforms(replay, choice->last, &uniforms, variant_name(variant));
    variables_finish(&uniforms);
    if (!variant) {
        blame_copy(replay, choice, &whole, original, error);
        bytes_finish(&whole);
        return NULL;
    }
    struct edited_program *copy = NEW(struct edited_program);
    *copy = (struct edited_program){variant, NEW(struct replay_object)};
    *copy->object = (struct replay_object){variant_name(variant), original->captured_name, .references = 1,
                                           .linked = whole, .link_serial = link_serial_take()};
    map_put(&name_table_of(replay->current, OBJECT_PROGRAM)->by_name, copy->object->name, copy->object);
    return copy;
}

static uint64_t key_of(const struct record_programs *programs, const struct choice *choice)
{
    uint64_t parts[MAX_DRAW_STAGES + LENGTH(stage_names)] = {0};
    for (int i = 0; i < programs->count; i++)
        parts[i] = programs->objects[i]->link_serial;
    for (size_t stage = 0; stage < LENGTH(stage_names); stage++)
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
                !scope_holds_program(&(*edit)->scope, programs->objects[i]->captured_name))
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
                    replay->calls_done, programs->objects[0]->captured_name);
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
