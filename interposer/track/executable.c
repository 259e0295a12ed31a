#include "interposer/track/executable.h"

void executable_read_values(struct executable *executable, const struct gl_dispatch *gl, GLuint program)
{
    array_for_each(uniform, &executable->variables.uniforms) {
        const struct variable_type *type = variable_type_find(uniform->type);
        union uniform_value *value = array_add(&executable->values);
        if (type)
            *value = uniform_get(gl, program, uniform->location, type);
    }
    array_for_each(block, &executable->variables.blocks)
        gl->GetActiveUniformBlockiv(program, block->location, GL_UNIFORM_BLOCK_BINDING,
                                    array_add(&executable->values)->i);
}

void executable_finish(struct executable *executable)
{
    program_variables_finish(&executable->variables);
    array_finish(&executable->values);
}
