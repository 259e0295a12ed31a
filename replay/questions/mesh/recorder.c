#include "replay/questions/mesh/recorder.h"

#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/shaders.h"

enum { GEOMETRY_STAGES = MAX_DRAW_STAGES - 1, LONGEST_NAME = 1024 };

typedef ARRAY(char *) name_list;

/* A pipeline may take a stage from one program and leave the same stage of another unused. */
static const char *stage_source(const struct gl_dispatch *gl, const struct record_programs *programs, GLenum type)
{
    GLint chosen = 0;
    for (int i = 0; i < programs->count; i++) {
        const char *source = link_record_stage(&programs->objects[i]->linked, type);
        if (source && !gl_integer(gl, GL_CURRENT_PROGRAM))
            gl->GetProgramPipelineiv(gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING), type, &chosen);
        else if (source)
            return source;
        if (source && (GLuint)chosen == programs->objects[i]->name)
            return source;
    }
    return NULL;
}

GLenum last_stage_of(const struct gl_dispatch *gl, const struct record_programs *programs)
{
    for (int i = 0; i < programs->count; i++)
        if (!programs->objects[i]->linked.size)
            return 0;
    for (int stage = GEOMETRY_STAGES; stage-- > 0;)
        if (stage_source(gl, programs, pipeline_stages[stage].type))
            return pipeline_stages[stage].type;
    return 0;
}

static void add_name(name_list *names, const char *name, size_t length)
{
    array_for_each(known, names)
        if (strlen(*known) == length && strncmp(*known, name, length) == 0)
            return;
    *array_add(names) = text_format("%.*s", (int)length, name);
}

/* A stage that is linked alone keeps all its outputs, and lists them. */
static bool ask_for_outputs(const struct gl_dispatch *gl, GLenum stage, const char *source, name_list *names)
{
    GLuint program = gl->can.separate_programs ? gl->CreateShaderProgramv(stage, 1, &source) : 0;
    bool linked = program && gl_program_integer(gl, program, GL_LINK_STATUS);
    GLint count = 0;
    if (linked)
        gl->GetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        char name[LONGEST_NAME] = "";
        GLsizei length = 0;
        gl->GetProgramResourceName(program, GL_PROGRAM_OUTPUT, i, sizeof name, &length, name);
        if (strncmp(name, "gl_", 3) != 0 || (!strchr(name, '[') && strstr(source, name)))
            add_name(names, name, length > 3 && strcmp(name + length - 3, "[0]") == 0 ? length - 3 : length);
    }
    gl->DeleteProgram(program);
    return linked;
}

/* Before ES 3.1. The link then weeds out what the preprocessor removes. */
static void search_for_outputs(const char *source, name_list *names)
{
    struct glsl_token previous = {source, 0};
    bool is_output = false;
    int depth = 0;
    for (struct glsl_token token = previous; glsl_next(&token); previous = token) {
        if (glsl_is(token, "gl_PointSize"))
            add_name(names, token.text, token.length);
        if (is_output && depth == 0 && strchr(";,[", token.text[0]) && glsl_is_word_character(previous.text[0]))
            add_name(names, previous.text, previous.length);
        depth += !!strchr("({[", token.text[0]) - !!strchr(")}]", token.text[0]);
        is_output =
            token.text[0] != ';' && (is_output || (depth == 0 && (glsl_is(token, "out") || glsl_is(token, "varying"))));
    }
}

static struct variant *link_with(const struct gl_dispatch *gl, const struct record_programs *programs, GLenum last,
                                 char *const *names, size_t count)
{
    struct draw_programs originals = {programs->count, {0}};
    for (int i = 0; i < programs->count; i++)
        originals.names[i] = programs->objects[i]->name;
    GLuint program = gl->CreateProgram();
    int version = 100;
    for (int stage = 0; stage < (last == GL_VERTEX_SHADER ? 1 : GEOMETRY_STAGES); stage++) {
        const char *source = stage_source(gl, programs, pipeline_stages[stage].type);
        if (source) {
            program_add_stage(gl, program, pipeline_stages[stage].type, source);
            version = glsl_version(source);
        }
    }
    char *fragment = text_format("#version %d%s\nvoid main() {}", version, version == 100 ? "" : " es");
    program_add_stage(gl, program, GL_FRAGMENT_SHADER, fragment);
    free(fragment);
    gl->TransformFeedbackVaryings(program, (GLsizei)count, (const char *const *)names, GL_INTERLEAVED_ATTRIBS);
    return variant_link(gl, &originals, program);
}

/* Takes the outputs one at a time, for there may be too many, or one of a kind that feedback refuses. */
static struct variant *link_with_some(const struct gl_dispatch *gl, const struct record_programs *programs, GLenum last,
                                      const name_list *names, struct bytes *left_out)
{
    struct variant *best = NULL;
    name_list taken = {0};
    array_for_each(name, names) {
        *array_add(&taken) = *name;
        struct variant *variant = link_with(gl, programs, last, taken.items, taken.count);
        if (variant) {
            variant_destroy(best, gl);
            best = variant;
        } else {
            taken.count--;
            bytes_printf(left_out, "%s%s", left_out->size ? ", " : "", *name);
        }
    }
    array_finish(&taken);
    return best;
}

static void read_layout(const struct gl_dispatch *gl, GLuint program, struct output_layout *layout)
{
    for (GLint i = 0; i < gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_VARYINGS); i++) {
        char name[LONGEST_NAME] = "";
        struct output_column *column = array_add(&layout->columns);
        gl->GetTransformFeedbackVarying(program, i, sizeof name, NULL, &column->size, &column->type, name);
        const struct variable_type *type = variable_type_find(column->type) ?: variable_type_find(GL_FLOAT);
        column->name = text_copy(name);
        column->base = type->base;
        column->components = column->size * type->columns * type->rows;
        column->offset = layout->words;
        layout->words += column->components;
        layout->has_position |= strcmp(name, "gl_Position") == 0;
    }
}

struct variant *recorder_variant_create(struct replay *replay, const struct record_programs *programs,
                                        struct recorder_request request, struct output_layout *layout,
                                        struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    GLenum last = last_stage_of(gl, programs);
    if (!gl->can.transform_feedback || !last) {
        error_set(
            error, "%s",
            !gl->can.transform_feedback
                ? "an OpenGL ES 2.0 driver has no transform feedback to record them with; replay on one with ES 3.0"
            : !programs->count
                ? "the draw has no program"
                : "the program was loaded as a binary whose source is not known; capture again with --refuse-binaries");
        return NULL;
    }
    last = request.last_stage ? last : GL_VERTEX_SHADER;
    const char *source = stage_source(gl, programs, last) ?: "";
    name_list names = {0};
    *array_add(&names) = text_copy("gl_Position");
    if (!request.position_only && !ask_for_outputs(gl, last, source, &names))
        search_for_outputs(source, &names);
    struct variant *variant = link_with(gl, programs, last, names.items, names.count)
                                  ?: link_with_some(gl, programs, last, &names, &layout->left_out);
    array_for_each(name, &names)
        free(*name);
    array_finish(&names);
    if (variant)
        read_layout(gl, variant_name(variant), layout);
    else
        error_set(error, strstr(source, "gl_Position")
                             ? "the draw's shaders do not link into one program that records them"
                             : "the shader does not write gl_Position");
    return variant;
}

void output_layout_finish(struct output_layout *layout)
{
    array_for_each(column, &layout->columns)
        free(column->name);
    array_finish(&layout->columns);
    bytes_finish(&layout->left_out);
    bytes_finish(&layout->unfed);
}
