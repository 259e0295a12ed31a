#include "common/gl/program/variables.h"

#include "common/gl/state/targets.h"
#include "gl_other_enums.h"

#define VALUE(type, base, rows, setter)                   \
    {                                                     \
        GL_##type, GL_##base, 1, rows, CMD_##setter, 0, 0 \
    }
#define VECTORS(type, base, suffix)                                                            \
    VALUE(type, base, 1, glUniform1##suffix), VALUE(type##_VEC2, base, 2, glUniform2##suffix), \
        VALUE(type##_VEC3, base, 3, glUniform3##suffix), VALUE(type##_VEC4, base, 4, glUniform4##suffix)
#define MATRIX(size, columns, rows)                                                      \
    {                                                                                    \
        GL_FLOAT_MAT##size, GL_FLOAT, columns, rows, CMD_glUniformMatrix##size##fv, 0, 0 \
    }
#define SAMPLER(type, target, kind)                                                    \
    {                                                                                  \
        GL_##type, GL_INT, 1, 1, CMD_glUniform1iv, GL_TEXTURE_##target, SAMPLED_##kind \
    }
#define SAMPLERS(name, target)                                                        \
    SAMPLER(SAMPLER_##name, target, FLOAT), SAMPLER(INT_SAMPLER_##name, target, INT), \
        SAMPLER(UNSIGNED_INT_SAMPLER_##name, target, UINT)

static const struct variable_type types[] = {
    VECTORS(FLOAT, FLOAT, fv),
    VECTORS(INT, INT, iv),
    VECTORS(BOOL, INT, iv),
    VECTORS(UNSIGNED_INT, UNSIGNED_INT, uiv),
    MATRIX(2, 2, 2),
    MATRIX(3, 3, 3),
    MATRIX(4, 4, 4),
    MATRIX(2x3, 2, 3),
    MATRIX(2x4, 2, 4),
    MATRIX(3x2, 3, 2),
    MATRIX(3x4, 3, 4),
    MATRIX(4x2, 4, 2),
    MATRIX(4x3, 4, 3),
    SAMPLERS(2D, 2D),
    SAMPLERS(3D, 3D),
    SAMPLERS(CUBE, CUBE_MAP),
    SAMPLERS(2D_ARRAY, 2D_ARRAY),
    SAMPLERS(CUBE_MAP_ARRAY, CUBE_MAP_ARRAY),
    SAMPLERS(2D_MULTISAMPLE, 2D_MULTISAMPLE),
    SAMPLERS(2D_MULTISAMPLE_ARRAY, 2D_MULTISAMPLE_ARRAY),
    SAMPLERS(BUFFER, BUFFER),
    SAMPLERS(1D, 1D),
    SAMPLERS(1D_ARRAY, 1D_ARRAY),
    SAMPLERS(2D_RECT, RECTANGLE),
    SAMPLER(SAMPLER_1D_SHADOW, 1D, SHADOW),
    SAMPLER(SAMPLER_1D_ARRAY_SHADOW, 1D_ARRAY, SHADOW),
    SAMPLER(SAMPLER_2D_RECT_SHADOW, RECTANGLE, SHADOW),
    SAMPLER(SAMPLER_2D_SHADOW, 2D, SHADOW),
    SAMPLER(SAMPLER_CUBE_SHADOW, CUBE_MAP, SHADOW),
    SAMPLER(SAMPLER_2D_ARRAY_SHADOW, 2D_ARRAY, SHADOW),
    SAMPLER(SAMPLER_CUBE_MAP_ARRAY_SHADOW, CUBE_MAP_ARRAY, SHADOW),
    SAMPLER(SAMPLER_EXTERNAL_OES, EXTERNAL_OES, FLOAT),
    SAMPLER(SAMPLER_EXTERNAL_2D_Y2Y_EXT, EXTERNAL_OES, FLOAT),
};

#define TESSELLATION PROVIDED_BY_ANY(32, 40, EXT_ID_EXT_tessellation_shader, EXT_ID_OES_tessellation_shader)

const struct pipeline_stage pipeline_stages[] = {
    {GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT, CORE(20)},
    {GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT, TESSELLATION},
    {GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT, TESSELLATION},
    {GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT,
     PROVIDED_BY_ANY(32, 32, EXT_ID_EXT_geometry_shader, EXT_ID_OES_geometry_shader)},
    {GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT, CORE(20)},
    {GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT, PROVIDED_BY_ANY(31, 43)},
};

const struct variable_type *variable_type_find(GLenum type)
{
    for (size_t i = 0; i < LENGTH(types); i++)
        if (types[i].type == type)
            return &types[i];
    return NULL;
}

bool variable_is_image(GLenum type)
{
    return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

static void add(variable_list *list, struct variable variable)
{
    if (variable.location >= 0)
        *array_add(list) = variable;
    else
        free(variable.name);
}

static void add_uniform(const struct gl_dispatch *gl, GLuint program, char *name, GLenum type, GLint size,
                        variable_list *list)
{
    size_t length = strlen(name);
    bool is_array = length > 3 && strcmp(name + length - 3, "[0]") == 0;
    if (is_array)
        name[length - 3] = '\0';
    for (int i = 0; i < size; i++) {
        char *element = is_array || size > 1 ? text_format("%s[%d]", name, i) : text_copy(name);
        GLint location = gl->GetUniformLocation(program, element);
        add(list, (struct variable){element, type, location, 1});
        if (location < 0)
            break;
    }
}

void variables_list(const struct gl_dispatch *gl, GLuint program, GLenum interface, variable_list *list)
{
    bool uniforms = interface == GL_UNIFORM, blocks = interface == GL_UNIFORM_BLOCK;
    if (blocks && !gl->can.uniform_buffers)
        return;
    GLint count = gl_program_integer(gl, program,
                                     uniforms ? GL_ACTIVE_UNIFORMS
                                     : blocks ? GL_ACTIVE_UNIFORM_BLOCKS
                                              : GL_ACTIVE_ATTRIBUTES);
    GLint room = 1 + gl_program_integer(gl, program,
                                        uniforms ? GL_ACTIVE_UNIFORM_MAX_LENGTH
                                        : blocks ? GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH
                                                 : GL_ACTIVE_ATTRIBUTE_MAX_LENGTH);
    AUTO_FREE char *name = memory_zeroed(room);
    for (GLint i = 0; i < count; i++) {
        GLint size = 0;
        GLenum type = 0;
        if (blocks) {
            gl->GetActiveUniformBlockName(program, i, room, NULL, name);
            add(list, (struct variable){text_copy(name), GL_UNIFORM_BLOCK, i, 1});
        } else if (uniforms) {
            gl->GetActiveUniform(program, i, room, NULL, &size, &type, name);
            add_uniform(gl, program, name, type, size, list);
        } else {
            gl->GetActiveAttrib(program, i, room, NULL, &size, &type, name);
            if (strncmp(name, "gl_", 3) != 0)
                add(list, (struct variable){text_copy(name), type, gl->GetAttribLocation(program, name), size});
        }
    }
}

void variables_finish(variable_list *list)
{
    array_for_each(variable, list)
        free(variable->name);
    array_finish(list);
}

const struct variable *variable_find(const variable_list *list, const char *name)
{
    array_for_each(variable, list)
        if (strcmp(variable->name, name) == 0)
            return variable;
    return NULL;
}

uint32_t attribute_locations(const struct variable *attribute)
{
    const struct variable_type *type = variable_type_find(attribute->type);
    int count = MIN(attribute->size * (type ? type->columns : 1), 32);
    return attribute->location < 32 ? ((UINT64_C(1) << count) - 1) << attribute->location : 0;
}

struct program_variables program_variables_read(const struct gl_dispatch *gl, GLuint program)
{
    struct program_variables variables = {0};
    variables_list(gl, program, GL_PROGRAM_INPUT, &variables.attributes);
    variables_list(gl, program, GL_UNIFORM, &variables.uniforms);
    variables_list(gl, program, GL_UNIFORM_BLOCK, &variables.blocks);
    array_for_each(attribute, &variables.attributes)
        variables.attribute_locations |= attribute_locations(attribute);
    return variables;
}

void program_variables_finish(struct program_variables *variables)
{
    variables_finish(&variables->attributes);
    variables_finish(&variables->uniforms);
    variables_finish(&variables->blocks);
}

union uniform_value uniform_get(const struct gl_dispatch *gl, GLuint program, GLint location,
                                const struct variable_type *type)
{
    union uniform_value value = {0};
    if (type->base == GL_FLOAT)
        gl->GetUniformfv(program, location, value.f);
    else if (type->base == GL_INT)
        gl->GetUniformiv(program, location, value.i);
    else
        gl->GetUniformuiv(program, location, value.u);
    return value;
}

struct gl_call uniform_setter(const struct variable_type *type, GLint location, const union uniform_value *value)
{
    struct gl_call call = {.id = type->setter, .args = {{.i = location}, {.i = 1}}};
    call.args[type->columns > 1 ? 3 : 2].u = (uintptr_t)value;
    return call;
}

struct member_layout member_layout_get(const struct gl_dispatch *gl, GLuint program, GLuint index)
{
    struct member_layout layout = {0};
    gl->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_OFFSET, &layout.offset);
    gl->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_ARRAY_STRIDE, &layout.array_stride);
    gl->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_MATRIX_STRIDE, &layout.matrix_stride);
    gl->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_IS_ROW_MAJOR, &layout.is_row_major);
    return layout;
}

size_t member_component_offset(const struct member_layout *layout, const struct variable_type *type, int component)
{
    size_t column = component / type->rows, row = component % type->rows;
    bool by_rows = type->columns > 1 && layout->is_row_major;
    return (by_rows ? row : column) * layout->matrix_stride + (by_rows ? column : row) * sizeof(GLint);
}

size_t pipeline_stage_index(GLenum type)
{
    size_t index = 0;
    while (index + 1 < LENGTH(pipeline_stages) && pipeline_stages[index].type != type)
        index++;
    return index;
}

GLuint pipeline_program(const struct gl_dispatch *gl, GLenum stage)
{
    GLint pipeline = gl->BindProgramPipeline ? gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING) : 0, program = 0;
    if (pipeline && gl_provides(gl, &pipeline_stages[pipeline_stage_index(stage)].providers))
        gl->GetProgramPipelineiv(pipeline, stage, &program);
    return program;
}

struct draw_programs draw_programs_get(const struct gl_dispatch *gl)
{
    struct draw_programs programs = {0};
    GLuint in_use = gl->UseProgram ? gl_integer(gl, GL_CURRENT_PROGRAM) : 0;
    if (in_use)
        return (struct draw_programs){1, {in_use}};
    for (int stage = 0; stage < MAX_DRAW_STAGES; stage++) {
        GLuint name = pipeline_program(gl, pipeline_stages[stage].type);
        for (int i = 0; i < programs.count; i++)
            name = programs.names[i] == name ? 0 : name;
        if (name)
            programs.names[programs.count++] = name;
    }
    return programs;
}

struct draw_programs dispatch_programs_get(const struct gl_dispatch *gl)
{
    GLuint name = (GLuint)gl_integer(gl, GL_CURRENT_PROGRAM) ?: pipeline_program(gl, GL_COMPUTE_SHADER);
    return (struct draw_programs){name != 0, {name}};
}
