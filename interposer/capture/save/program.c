/* Shaders, programs and pipelines. */
#include "common/gl/program/link_record.h"
#include "common/gl/program/shaders.h"
#include "common/gl/program/variables.h"
#include "interposer/capture/save/saving.h"

static void emit_source(struct emitter *out, GLuint shader, const char *source)
{
    emit_glShaderSource(out, shader, 1, &source, NULL);
}

void save_shader(struct context *context, struct emitter *out, const struct shader *shader)
{
    GLuint name = shader->object.name;
    GLint type = 0;
    context->gl.GetShaderiv(name, GL_SHADER_TYPE, &type);
    AUTO_FREE char *source = shader_source(&context->gl, name);
    emit_glCreateShader(out, type, name);
    if (shader->compiled_source || source[0])
        emit_source(out, name, shader->compiled_source ?: source);
    if (shader->compiled)
        emit_glCompileShader(out, name);
    if (shader->compiled_source)
        emit_source(out, name, source);
}

/* Writes everything in a link record except its shaders. */
static void emit_link_inputs(struct emitter *out, GLuint program, const struct bytes *record)
{
    AUTO_FREE ARRAY(const char *) varyings = {0};
    GLenum buffer_mode = 0;
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);) {
        if (input.kind == LINK_SEPARABLE)
            emit_glProgramParameteri(out, program, GL_PROGRAM_SEPARABLE, input.value);
        else if (input.kind == LINK_OUTPUT)
            emit_glBindFragDataLocationIndexedEXT(out, program, input.value, input.index, input.text);
        else if (input.kind == LINK_VARYING)
            *array_add(&varyings) = input.text, buffer_mode = input.value;
    }
    if (varyings.count)
        emit_glTransformFeedbackVaryings(out, program, varyings.count, varyings.items, buffer_mode);
}

static bool is_linked(const struct gl_dispatch *gl, GLuint program)
{
    return program && gl_program_integer(gl, program, GL_LINK_STATUS);
}

/* Reads the program's variables into an empty executable. Returns false if the program is not linked. */
static bool list_executable(struct context *context, GLuint program, struct executable *executable)
{
    own_work_begin(context);
    bool linked = is_linked(&context->gl, program);
    if (linked)
        executable->variables = program_variables_read(&context->gl, program);
    own_work_end(context);
    return linked;
}

static void emit_attribute_locations(struct emitter *out, GLuint program, const struct executable *executable)
{
    array_for_each(attribute, &executable->variables.attributes)
        emit_glBindAttribLocation(out, program, attribute->location, attribute->name);
}

void save_attribute_locations(struct context *context, struct emitter *out, GLuint program)
{
    AUTO(executable_finish) struct executable executable = {0};
    list_executable(context, program, &executable);
    emit_attribute_locations(out, program, &executable);
}

/* Links the program from shaders of our own, which leave nothing behind. */
static void emit_link(struct emitter *out, GLuint name, const struct bytes *record)
{
    AUTO_FREE ARRAY(GLuint) shaders = {0};
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);) {
        if (input.kind != LINK_STAGE)
            continue;
        GLuint shader = *array_add(&shaders) = recording_spare_name();
        emit_glCreateShader(out, input.value, shader);
        emit_source(out, shader, input.text);
        emit_glCompileShader(out, shader);
        emit_glAttachShader(out, name, shader);
    }
    emit_link_inputs(out, name, record);
    emit_glLinkProgram(out, name);
    array_for_each(shader, &shaders) {
        emit_glDetachShader(out, name, *shader);
        emit_glDeleteShader(out, *shader);
    }
}

static void mark_unknown_binary(const struct program *program)
{
    recording_mark_object(FIDELITY_NOTE, &program->object,
                          "is a binary of unknown source, so it replays only on this very driver; capture with "
                          "--refuse-binaries to make the program compile it");
}

bool save_binary_as_sources(struct context *context, struct emitter *out, GLuint name)
{
    const struct program *program = (struct program *)object_obtain(context, OBJECT_PROGRAM, name);
    if (!is_linked(&context->gl, name))
        return true; /* refused here, so it must not succeed in the replay */
    if (!program->linked.size) {
        mark_unknown_binary(program);
        return false;
    }
    GLuint attached[MAX_ATTACHED_SHADERS];
    GLsizei count = 0;
    context->gl.GetAttachedShaders(name, MAX_ATTACHED_SHADERS, &count, attached);
    for (GLsizei i = 0; i < count; i++)
        emit_glDetachShader(out, name, attached[i]);
    save_attribute_locations(context, out, name);
    emit_link(out, name, &program->linked);
    for (GLsizei i = 0; i < count; i++)
        emit_glAttachShader(out, name, attached[i]);
    return true;
}

static void emit_table(struct emitter *out, GLuint program, GLenum interface, const variable_list *variables)
{
    AUTO_FREE ARRAY(const char *) names = {0};
    AUTO_FREE ARRAY(GLint) locations = {0};
    array_for_each(variable, variables) {
        *array_add(&names) = variable->name;
        *array_add(&locations) = variable->location;
    }
    /* The uniforms' table is written even if empty: it also tells the replay that the link must succeed. */
    if (variables->count || interface == GL_UNIFORM)
        emit_glspyLocations(out, program, interface, names.count, names.items, locations.items);
}

static void emit_locations(struct emitter *out, GLuint program, const struct executable *executable)
{
    emit_table(out, program, GL_UNIFORM, &executable->variables.uniforms);
    emit_table(out, program, GL_UNIFORM_BLOCK, &executable->variables.blocks);
    emit_table(out, program, GL_PROGRAM_INPUT, &executable->variables.attributes);
}

void save_locations(struct context *context, struct emitter *out, GLuint program)
{
    AUTO(executable_finish) struct executable executable = {0};
    if (list_executable(context, program, &executable))
        emit_locations(out, program, &executable);
}

static void emit_values(struct emitter *out, GLuint program, const struct executable *executable)
{
    const union uniform_value *value = executable->values.items;
    emit_glUseProgram(out, program);
    array_for_each(uniform, &executable->variables.uniforms) {
        /* All start as zero, except a sampler with a binding in its shader. */
        const struct variable_type *type = variable_type_find(uniform->type);
        if (type && (type->sampler_target || memcmp(value->u, (union uniform_value){0}.u, sizeof value->u) != 0)) {
            struct gl_call call = uniform_setter(type, uniform->location, value);
            emitter_write(out, &call);
        }
        value++;
    }
    array_for_each(block, &executable->variables.blocks)
        emit_glUniformBlockBinding(out, program, block->location, value++->u[0]);
    emit_glUseProgram(out, 0);
}

static void emit_binary(struct emitter *out, const struct program *program)
{
    void *binary = malloc(program->binary.size + 1);
    if (binary && spill_read(&program->binary, 0, program->binary.size, binary)) {
        mark_unknown_binary(program);
        emit_glProgramBinary(out, program->object.name, program->binary_format, binary, program->binary.size);
    } else {
        recording_mark_object(FIDELITY_MISSING, &program->object, "neither its sources nor its binary are known");
    }
    free(binary);
}

static void emit_executable(struct emitter *out, const struct program *program, const struct bytes *record,
                            const struct executable *executable)
{
    GLuint name = program->object.name;
    emit_attribute_locations(out, name, executable);
    if (record->size)
        emit_link(out, name, record);
    else
        emit_binary(out, program);
    emit_locations(out, name, executable);
    emit_values(out, name, executable);
}

static void save_executable(struct context *context, struct emitter *out, const struct program *program)
{
    AUTO(executable_finish) struct executable executable = {0};
    GLuint name = program->object.name;
    if (list_executable(context, name, &executable)) {
        executable_read_values(&executable, &context->gl, name);
        emit_executable(out, program, &program->linked, &executable);
    } else if (name == (GLuint)gl_integer(&context->gl, GL_CURRENT_PROGRAM)) {
        emit_executable(out, program, &program->survivor_record, &program->survivor);
        recording_mark_object(FIDELITY_NOTE, &program->object,
                              "its last link failed; it runs its older code, with the uniforms that it had then");
    }
}

void save_program(struct context *context, struct emitter *out, const struct program *program)
{
    const struct gl_dispatch *gl = &context->gl;
    GLuint name = program->object.name, attached[MAX_ATTACHED_SHADERS];
    GLsizei count = 0;
    emit_glCreateProgram(out, name);
    save_executable(context, out, program);
    gl->GetAttachedShaders(name, MAX_ATTACHED_SHADERS, &count, attached);
    for (GLsizei i = 0; i < count; i++) {
        touch(context, OBJECT_SHADER, attached[i], 0);
        emit_glAttachShader(out, name, attached[i]);
    }
    emit_link_inputs(out, name, &program->pending);
}

void save_pipeline(struct context *context, struct emitter *out, GLuint name)
{
    const struct gl_dispatch *gl = &context->gl;
    GLint program = 0;
    emit_glGenProgramPipelines(out, 1, &name);
    emit_glBindProgramPipeline(out, name);
    emit_glBindProgramPipeline(out, 0);
    for (size_t i = 0; i < LENGTH(pipeline_stages); i++) {
        if (!gl_provides(gl, &pipeline_stages[i].providers))
            continue;
        gl->GetProgramPipelineiv(name, pipeline_stages[i].type, &program);
        if (touch_bound(context, OBJECT_PROGRAM, program, 0))
            emit_glUseProgramStages(out, name, pipeline_stages[i].bit, program);
    }
    gl->GetProgramPipelineiv(name, GL_ACTIVE_PROGRAM, &program);
    if (touch_bound(context, OBJECT_PROGRAM, program, 0))
        emit_glActiveShaderProgram(out, name, program);
}
