/* Shaders, programs and pipelines. */
#include "common/gl/link_record.h"
#include "common/gl/variables.h"
#include "interposer/capture/saving.h"

static void emit_source(struct emitter *out, GLuint shader, const char *source)
{
    emit_glShaderSource(out, shader, 1, &source, NULL);
}

void save_shader(struct context *context, struct emitter *out, const struct shader *shader)
{
    GLuint name = shader->object.name;
    GLint type = 0;
    context->gl.GetShaderiv(name, GL_SHADER_TYPE, &type);
    char *source = shader_source(&context->gl, name);
    emit_glCreateShader(out, type, name);
    if (shader->compiled_source || source[0])
        emit_source(out, name, shader->compiled_source ?: source);
    if (shader->compiled)
        emit_glCompileShader(out, name);
    if (shader->compiled_source)
        emit_source(out, name, source);
    free(source);
}

/* All of a link record but its stages. */
static void emit_link_inputs(struct emitter *out, GLuint program, const struct bytes *record)
{
    ARRAY(const char *) varyings = {0};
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
    array_finish(&varyings);
}

static bool is_linked(const struct gl_dispatch *gl, GLuint program)
{
    return program && gl_program_integer(gl, program, GL_LINK_STATUS);
}

void save_attribute_locations(struct context *context, struct emitter *out, GLuint program)
{
    variable_list attributes = {0};
    own_work_begin(context);
    if (is_linked(&context->gl, program))
        variables_list(&context->gl, program, GL_PROGRAM_INPUT, &attributes);
    own_work_end(context);
    array_for_each(attribute, &attributes)
        emit_glBindAttribLocation(out, program, attribute->location, attribute->name);
    variables_finish(&attributes);
}

/* Links the program from shaders of our own, which leave nothing behind. */
static void emit_link(struct context *context, struct emitter *out, const struct program *program)
{
    GLuint name = program->object.name;
    ARRAY(GLuint) shaders = {0};
    struct link_input input;
    for (struct reader reader = link_record_reader(&program->linked); link_record_next(&reader, &input);) {
        if (input.kind != LINK_STAGE)
            continue;
        GLuint shader = *array_add(&shaders) = recording_spare_name();
        emit_glCreateShader(out, input.value, shader);
        emit_source(out, shader, input.text);
        emit_glCompileShader(out, shader);
        emit_glAttachShader(out, name, shader);
    }
    emit_link_inputs(out, name, &program->linked);
    save_attribute_locations(context, out, name);
    emit_glLinkProgram(out, name);
    array_for_each(shader, &shaders) {
        emit_glDetachShader(out, name, *shader);
        emit_glDeleteShader(out, *shader);
    }
    array_finish(&shaders);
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
    emit_link(context, out, program);
    for (GLsizei i = 0; i < count; i++)
        emit_glAttachShader(out, name, attached[i]);
    return true;
}

static void emit_locations(const struct gl_dispatch *gl, struct emitter *out, GLuint program, GLenum interface)
{
    variable_list variables = {0};
    ARRAY(const char *) names = {0};
    ARRAY(GLint) locations = {0};
    variables_list(gl, program, interface, &variables);
    array_for_each(variable, &variables) {
        *array_add(&names) = variable->name;
        *array_add(&locations) = variable->location;
    }
    /* The uniforms' table is written even if empty: it also tells the replay that the link must succeed. */
    if (variables.count || interface == GL_UNIFORM)
        emit_glspyLocations(out, program, interface, names.count, names.items, locations.items);
    array_finish(&names);
    array_finish(&locations);
    variables_finish(&variables);
}

void save_locations(struct context *context, struct emitter *out, GLuint program)
{
    static const GLenum interfaces[] = {GL_UNIFORM, GL_UNIFORM_BLOCK, GL_PROGRAM_INPUT};
    own_work_begin(context);
    for (size_t i = 0; i < LENGTH(interfaces) && is_linked(&context->gl, program); i++)
        emit_locations(&context->gl, out, program, interfaces[i]);
    own_work_end(context);
}

static void save_uniforms(const struct gl_dispatch *gl, struct emitter *out, GLuint program)
{
    variable_list variables = {0};
    variables_list(gl, program, GL_UNIFORM, &variables);
    variables_list(gl, program, GL_UNIFORM_BLOCK, &variables);
    emit_glUseProgram(out, program);
    array_for_each(variable, &variables) {
        const struct variable_type *type = variable_type_find(variable->type);
        union uniform_value value = {0};
        if (variable->type == GL_UNIFORM_BLOCK) {
            gl->GetActiveUniformBlockiv(program, variable->location, GL_UNIFORM_BLOCK_BINDING, value.i);
            emit_glUniformBlockBinding(out, program, variable->location, value.u[0]);
        } else if (type) {
            /* All start as zero, except a sampler with a binding in its shader. */
            value = uniform_get(gl, program, variable->location, type);
            struct gl_call call = uniform_setter(type, variable->location, &value);
            if (type->sampler_target || memcmp(value.u, (union uniform_value){0}.u, sizeof value.u) != 0)
                emitter_write(out, &call);
        }
    }
    emit_glUseProgram(out, 0);
    variables_finish(&variables);
}

static void save_executable(struct context *context, struct emitter *out, const struct program *program)
{
    GLuint name = program->object.name;
    void *binary = program->linked.size ? NULL : malloc(program->binary.size + 1);
    if (program->linked.size) {
        emit_link(context, out, program);
    } else if (binary && spill_read(&program->binary, 0, program->binary.size, binary)) {
        mark_unknown_binary(program);
        emit_glProgramBinary(out, name, program->binary_format, binary, program->binary.size);
    } else {
        recording_mark_object(FIDELITY_MISSING, &program->object, "neither its sources nor its binary are known");
    }
    free(binary);
    save_locations(context, out, name);
    save_uniforms(&context->gl, out, name);
}

void save_program(struct context *context, struct emitter *out, const struct program *program)
{
    const struct gl_dispatch *gl = &context->gl;
    GLuint name = program->object.name, attached[MAX_ATTACHED_SHADERS];
    GLsizei count = 0;
    emit_glCreateProgram(out, name);
    if (is_linked(gl, name))
        save_executable(context, out, program);
    else if (name == (GLuint)gl_integer(gl, GL_CURRENT_PROGRAM))
        recording_mark_object(FIDELITY_MISSING, &program->object,
                              "its last link failed, and GL tells nothing of the older one that is still in use");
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
