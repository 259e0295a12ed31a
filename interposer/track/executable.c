#include "interposer/track/executable.h"

void executable_list(struct executable *executable, const struct gl_dispatch *gl, GLuint program)
{
    variables_list(gl, program, GL_PROGRAM_INPUT, &executable->attributes);
    variables_list(gl, program, GL_UNIFORM, &executable->uniforms);
    variables_list(gl, program, GL_UNIFORM_BLOCK, &executable->blocks);
}

void executable_read_values(struct executable *executable, const struct gl_dispatch *gl, GLuint program)
{
    array_for_each(uniform, &executable->uniforms) {
        const struct variable_type *type = variable_type_find(uniform->type);
        union uniform_value *value = array_add(&executable->values);
        if (type)
            *value = uniform_get(gl, program, uniform->location, type);
    }
    array_for_each(block, &executable->blocks)
        gl->GetActiveUniformBlockiv(program, block->location, GL_UNIFORM_BLOCK_BINDING,
                                    array_add(&executable->values)->i);
}

void executable_finish(struct executable *executable)
{
    variables_finish(&executable->attributes);
    variables_finish(&executable->uniforms);
    variables_finish(&executable->blocks);
    array_finish(&executable->values);
}
