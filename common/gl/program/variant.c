#include "common/gl/program/variant.h"

#include "common/gl/program/shaders.h"

struct copied_uniform {
    GLuint original;
    GLint from, to;
    const struct variable_type *type; /* NULL for a block's binding */
    union uniform_value value;
};

struct variant {
    GLuint name;
    ARRAY(struct copied_uniform) uniforms;
};

static void add_other_stages(const struct gl_dispatch *gl, GLuint program, const struct bytes *record)
{
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (input.kind == LINK_STAGE && input.value != GL_FRAGMENT_SHADER)
            program_add_stage(gl, program, input.value, input.text);
}

static void copy_attribute_locations(const struct gl_dispatch *gl, GLuint from, GLuint to)
{
    variable_list attributes = {0};
    variables_list(gl, from, GL_PROGRAM_INPUT, &attributes);
    array_for_each(attribute, &attributes)
        gl->BindAttribLocation(to, attribute->location, attribute->name);
    variables_finish(&attributes);
}

static void pair_uniforms(struct variant *variant, const struct gl_dispatch *gl, const struct draw_programs *programs)
{
    variable_list own = {0};
    variables_list(gl, variant->name, GL_UNIFORM, &own);
    variables_list(gl, variant->name, GL_UNIFORM_BLOCK, &own);
    array_for_each(uniform, &own) {
        bool is_block = uniform->type == GL_UNIFORM_BLOCK;
        struct copied_uniform copied = {.from = -1, .to = uniform->location, .type = variable_type_find(uniform->type)};
        for (int i = 0; i < programs->count && copied.from < 0; i++) {
            copied.original = programs->names[i];
            copied.from = is_block ? (GLint)gl->GetUniformBlockIndex(copied.original, uniform->name)
                                   : gl->GetUniformLocation(copied.original, uniform->name);
        }
        if (is_block)
            gl->GetActiveUniformBlockiv(variant->name, copied.to, GL_UNIFORM_BLOCK_BINDING, copied.value.i);
        else if (copied.type)
            copied.value = uniform_get(gl, variant->name, copied.to, copied.type);
        if (copied.from >= 0 && (is_block || copied.type))
            *array_add(&variant->uniforms) = copied;
    }
    variables_finish(&own);
}

struct variant *variant_create(const struct gl_dispatch *gl, const struct draw_programs *programs,
                               const struct bytes *const *records, const char *fragment_source)
{
    GLuint program = gl->CreateProgram();
    for (int i = 0; i < programs->count; i++)
        add_other_stages(gl, program, records[i]);
    program_add_stage(gl, program, GL_FRAGMENT_SHADER, fragment_source);
    return variant_link(gl, programs, program);
}

struct variant *variant_create_whole(const struct gl_dispatch *gl, const struct draw_programs *programs,
                                     const struct bytes *const *records)
{
    GLuint program = gl->CreateProgram();
    for (int i = 0; i < programs->count; i++)
        program_add_record(gl, program, records[i], NULL);
    return variant_link(gl, programs, program);
}

struct variant *variant_link(const struct gl_dispatch *gl, const struct draw_programs *programs, GLuint program)
{
    copy_attribute_locations(gl, programs->names[0], program);
    if (!program_link_or_delete(gl, program))
        return NULL;
    struct variant *variant = NEW(struct variant);
    variant->name = program;
    pair_uniforms(variant, gl, programs);
    return variant;
}

void variant_destroy(struct variant *variant, const struct gl_dispatch *gl)
{
    if (!variant)
        return;
    if (gl)
        gl->DeleteProgram(variant->name);
    array_finish(&variant->uniforms);
    free(variant);
}

void variant_use(struct variant *variant, const struct gl_dispatch *gl)
{
    gl->UseProgram(variant->name);
    array_for_each(uniform, &variant->uniforms) {
        union uniform_value value = {0};
        if (uniform->type)
            value = uniform_get(gl, uniform->original, uniform->from, uniform->type);
        else
            gl->GetActiveUniformBlockiv(uniform->original, uniform->from, GL_UNIFORM_BLOCK_BINDING, value.i);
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

GLuint variant_name(const struct variant *variant)
{
    return variant->name;
}
