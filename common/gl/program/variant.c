#include "common/gl/program/variant.h"

#include "common/gl/program/shaders.h"

struct copied_uniform {
    GLint from, to;
    const struct variable_type *type; /* NULL for a block's binding */
    union uniform_value value;        /* that the variant has now */
};

struct variant {
    GLuint name, original;
    GLbitfield pipeline_stages; /* that it takes over; 0 unless it is separable */
    struct program_variables variables;
    ARRAY(struct copied_uniform) uniforms;
};

static bool is_kept(struct link_input input, struct variant_changes changes)
{
    if (input.kind == LINK_STAGE && input.value == GL_VERTEX_SHADER)
        return !changes.vertex;
    if (input.kind == LINK_STAGE && input.value == GL_FRAGMENT_SHADER)
        return !changes.fragment || (changes.only_in_place_of && input.text != changes.only_in_place_of);
    return input.kind == LINK_OUTPUT || (input.kind != LINK_VARYING && !changes.skips_later_stages);
}

static struct bytes change_record(const struct bytes *record, struct variant_changes changes)
{
    struct bytes changed = {0};
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (is_kept(input, changes))
            link_record_add(&changed, input);
    if (changes.vertex)
        link_record_add(&changed, (struct link_input){LINK_STAGE, GL_VERTEX_SHADER, 0, changes.vertex});
    if (changes.fragment)
        link_record_add(&changed, (struct link_input){LINK_STAGE, GL_FRAGMENT_SHADER, 0, changes.fragment});
    for (size_t i = 0; i < changes.varying_count; i++)
        link_record_add(&changed, (struct link_input){LINK_VARYING, GL_INTERLEAVED_ATTRIBS, 0, changes.varyings[i]});
    return changed;
}

static union uniform_value value_of(const struct gl_dispatch *gl, GLuint program, GLint location,
                                    const struct variable_type *type)
{
    union uniform_value binding = {0};
    if (type)
        return uniform_get(gl, program, location, type);
    gl->GetActiveUniformBlockiv(program, location, GL_UNIFORM_BLOCK_BINDING, binding.i);
    return binding;
}

static void pair_uniform(struct variant *variant, const struct gl_dispatch *gl, GLint from, GLint to,
                         const struct variable_type *type)
{
    if (from >= 0)
        *array_add(&variant->uniforms) = (struct copied_uniform){from, to, type, value_of(gl, variant->name, to, type)};
}

static void copy_storage_bindings(const struct gl_dispatch *gl, GLuint original, GLuint program)
{
    GLint count = 0, binding = 0;
    char name[LONGEST_GLSL_NAME];
    gl->GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        gl->GetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, i, sizeof name, NULL, name);
        gl->GetProgramResourceiv(original, GL_SHADER_STORAGE_BLOCK,
                                 gl->GetProgramResourceIndex(original, GL_SHADER_STORAGE_BLOCK, name), 1,
                                 &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &binding);
        gl->ShaderStorageBlockBinding(program, i, binding);
    }
}

/* Desktop OpenGL also lets a program choose the units of its images and the bindings of its storage blocks. Returns
 * false if a uniform cannot be copied, as a double cannot. */
static bool pair_desktop_variables(struct variant *variant, const struct gl_dispatch *gl)
{
    array_for_each(uniform, &variant->variables.uniforms) {
        if (variable_is_image(uniform->type))
            pair_uniform(variant, gl, gl->GetUniformLocation(variant->original, uniform->name), uniform->location,
                         variable_type_find(GL_INT));
        else if (!variable_type_find(uniform->type) && uniform->type != GL_UNSIGNED_INT_ATOMIC_COUNTER)
            return false;
    }
    if (gl->ShaderStorageBlockBinding)
        copy_storage_bindings(gl, variant->original, variant->name);
    return true;
}

struct variant *variant_create(const struct gl_dispatch *gl, GLuint original, const struct bytes *record,
                               struct variant_changes changes)
{
    AUTO_FREE struct bytes changed = change_record(record, changes);
    GLuint name = program_build(gl, &changed, original, NULL);
    GLbitfield stages = 0;
    if (name && gl->BindProgramPipeline && gl_program_integer(gl, name, GL_PROGRAM_SEPARABLE))
        for (size_t i = 0; i < LENGTH(pipeline_stages); i++)
            stages |= link_record_stage(&changed, pipeline_stages[i].type) ? pipeline_stages[i].bit : 0;
    if (!name)
        return NULL;
    struct variant *variant = NEW(struct variant);
    *variant = (struct variant){name, original, stages, .variables = program_variables_read(gl, name)};
    array_for_each(uniform, &variant->variables.uniforms)
        if (variable_type_find(uniform->type))
            pair_uniform(variant, gl, gl->GetUniformLocation(original, uniform->name), uniform->location,
                         variable_type_find(uniform->type));
    array_for_each(block, &variant->variables.blocks)
        pair_uniform(variant, gl, (GLint)gl->GetUniformBlockIndex(original, block->name), block->location, NULL);
    if (gl->version.api == GL_API_ES || pair_desktop_variables(variant, gl))
        return variant;
    variant_destroy(variant, gl);
    return NULL;
}

void variant_destroy(struct variant *variant, const struct gl_dispatch *gl)
{
    if (!variant)
        return;
    if (gl)
        gl->DeleteProgram(variant->name);
    program_variables_finish(&variant->variables);
    array_finish(&variant->uniforms);
    free(variant);
}

GLuint variant_name(const struct variant *variant)
{
    return variant->name;
}

const struct program_variables *variant_variables(const struct variant *variant)
{
    return &variant->variables;
}

/* The variant must be in use. */
static void copy_uniforms(struct variant *variant, const struct gl_dispatch *gl)
{
    array_for_each(uniform, &variant->uniforms) {
        union uniform_value value = value_of(gl, variant->original, uniform->from, uniform->type);
        if (memcmp(value.u, uniform->value.u, sizeof value.u) == 0)
            continue;
        uniform->value = value;
        if (uniform->type) {
            struct gl_call call = uniform_setter(uniform->type, uniform->to, &value);
            gl_call_command(&call)->invoke(gl->functions[call.id], &call);
        } else {
            gl->UniformBlockBinding(variant->name, uniform->to, value.u[0]);
        }
    }
}

/* The program's own pipeline is never changed: it may hold the last reference to a deleted program. */
struct displaced_program variant_use(struct variant *variant, const struct gl_dispatch *gl)
{
    struct displaced_program displaced = {.program = gl_integer(gl, GL_CURRENT_PROGRAM)};
    gl->UseProgram(variant->name);
    copy_uniforms(variant, gl);
    if (displaced.program || !variant->pipeline_stages)
        return displaced;
    gl->UseProgram(0);
    displaced.pipeline = gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING);
    gl->GenProgramPipelines(1, &displaced.own_pipeline);
    for (size_t i = 0; i < LENGTH(pipeline_stages); i++) {
        const struct pipeline_stage *stage = &pipeline_stages[i];
        GLuint program = variant->pipeline_stages & stage->bit ? variant->name : pipeline_program(gl, stage->type);
        if (program)
            gl->UseProgramStages(displaced.own_pipeline, stage->bit, program);
    }
    gl->BindProgramPipeline(displaced.own_pipeline);
    return displaced;
}

void displaced_program_restore(const struct gl_dispatch *gl, struct displaced_program displaced)
{
    gl->UseProgram(displaced.program);
    if (!displaced.own_pipeline)
        return;
    gl->BindProgramPipeline(displaced.pipeline);
    gl->DeleteProgramPipelines(1, &displaced.own_pipeline);
}

bool variant_fits_pipeline(const struct gl_dispatch *gl, struct displaced_program displaced)
{
    GLint is_valid = GL_TRUE;
    if (displaced.own_pipeline) {
        gl->ValidateProgramPipeline(displaced.own_pipeline);
        gl->GetProgramPipelineiv(displaced.own_pipeline, GL_VALIDATE_STATUS, &is_valid);
    }
    return is_valid;
}
