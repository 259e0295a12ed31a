#include "replay/questions/mesh/recorder.h"

#include "common/gl/program/glsl_tokens.h"

typedef ARRAY(char *) name_list;

static void add_name(name_list *names, const char *name)
{
    array_for_each(known, names)
        if (strcmp(*known, name) == 0)
            return;
    *array_add(names) = text_copy(name);
}

/* A stage that is linked alone keeps all its outputs, and lists them with the members of structs and blocks. */
static bool ask_for_outputs(const struct gl_dispatch *gl, GLenum type, const struct stage_description *stage,
                            name_list *names)
{
    GLuint program = gl->can.separate_programs ? gl->CreateShaderProgramv(type, 1, &stage->source) : 0;
    bool linked = program && gl_program_integer(gl, program, GL_LINK_STATUS);
    GLint count = 0;
    if (linked)
        gl->GetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        char name[LONGEST_GLSL_NAME] = "";
        GLsizei length = 0;
        gl->GetProgramResourceName(program, GL_PROGRAM_OUTPUT, i, sizeof name, &length, name);
        if (strncmp(name, "gl_", 3) == 0 && !glsl_uses(stage->shader, name))
            continue;
        if (length > 3 && strcmp(name + length - 3, "[0]") == 0)
            name[length - 3] = '\0';
        add_name(names, name);
    }
    gl->DeleteProgram(program);
    return linked;
}

static void add_declared_outputs(const struct glsl_shader *shader, name_list *names)
{
    array_for_each(variable, &shader->variables)
        if (variable->qualifiers & GLSL_OUT)
            add_name(names, variable->name);
    if (glsl_uses(shader, "gl_PointSize"))
        add_name(names, "gl_PointSize");
}

/* Takes the outputs one at a time, for there may be too many, or one of a kind that feedback refuses. */
static struct variant *link_with_some(const struct gl_dispatch *gl, const struct replay_object *program,
                                      struct variant_changes all, struct bytes *left_out)
{
    struct variant *best = NULL;
    struct variant_changes some = all;
    AUTO_FREE name_list taken = {0};
    for (size_t i = 0; i < all.varying_count; i++) {
        *array_add(&taken) = all.varyings[i];
        some.varyings = taken.items;
        some.varying_count = taken.count;
        struct variant *variant = variant_create(gl, program->name, &program->linked, some);
        if (variant) {
            variant_destroy(best, gl);
            best = variant;
        } else {
            taken.count--;
            bytes_printf(left_out, "%s%s", left_out->size ? ", " : "", all.varyings[i]);
        }
    }
    return best;
}

static void read_layout(const struct gl_dispatch *gl, GLuint program, struct output_layout *layout)
{
    for (GLint i = 0; i < gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_VARYINGS); i++) {
        char name[LONGEST_GLSL_NAME] = "";
        struct output_column *column = array_add(&layout->columns);
        gl->GetTransformFeedbackVarying(program, i, sizeof name, NULL, &column->size, &column->type, name);
        const struct variable_type *type = variable_type_find(column->type) ?: variable_type_find(GL_FLOAT);
        column->name = text_copy(name);
        column->base = type->base;
        column->components = column->size * type->columns * type->rows;
        column->offset = layout->words;
        layout->words += column->components;
    }
}

struct variant *recorder_variant_create(struct replay *replay, struct recorder_request request,
                                        struct output_layout *layout, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    GLenum type = request.last_stage ? replay_last_vertex_stage(replay) : GL_VERTEX_SHADER;
    const struct stage_description *stage = replay_describe_stage(replay, type);
    if (!gl->can.transform_feedback || !stage) {
        error_set(
            error, "%s",
            !gl->can.transform_feedback
                ? "an OpenGL ES 2.0 driver has no transform feedback to record them with; replay on one with ES 3.0"
            : !replay_stage_program(replay, type)
                ? "the draw has no program"
                : "the program was loaded as a binary whose source is not known; capture again with --refuse-binaries");
        return NULL;
    }
    AUTO_FREE name_list names = {0};
    add_name(&names, "gl_Position");
    if (!request.position_only && !ask_for_outputs(gl, type, stage, &names))
        add_declared_outputs(stage->shader, &names);
    AUTO_FREE struct bytes fragment = {0};
    glsl_write_version(&fragment, stage->shader->version);
    bytes_printf(&fragment, "void main() {}");
    struct variant_changes changes = {.fragment = bytes_text(&fragment),
                                      .skips_later_stages = type == GL_VERTEX_SHADER,
                                      .varyings = names.items,
                                      .varying_count = names.count};
    struct variant *variant = variant_create(gl, stage->program->name, &stage->program->linked, changes)
                                  ?: link_with_some(gl, stage->program, changes, &layout->left_out);
    array_for_each(name, &names)
        free(*name);
    if (variant)
        read_layout(gl, variant_name(variant), layout);
    else
        error_set(error, glsl_uses(stage->shader, "gl_Position")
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
