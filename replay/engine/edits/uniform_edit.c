/* Edits of uniforms. One in a block is changed in a copy of the block's buffer. */
#include <math.h>

#include "replay/engine/edits/edit.h"

struct active_uniform {
    GLuint index;
    const struct variable_type *type;
    GLint first, size; /* the element that the edit starts at, and how many the array has */
    GLint block;       /* or -1 */
    char name[256];    /* without the last [0] */
};

bool uniform_edit_parse(struct edit *edit, struct error *error)
{
    char value[64];
    for (const char *text = edit->value; edit_next_value(&text, value);)
        if (!edit_parse_number(value, array_add(&edit->numbers), error))
            return false;
    return edit->numbers.count || fail(error, "%s is given no value; write it as %s=1", edit->subject, edit->subject);
}

/* "lights" and "lights[2]" both name the array "lights". */
static bool names_array(const char *given, const char *name, struct active_uniform *uniform)
{
    size_t length = strlen(name);
    char *end;
    if (strncmp(given, name, length) != 0 || (given[length] && given[length] != '['))
        return false;
    long first = given[length] ? strtol(given + length + 1, &end, 10) : 0;
    uniform->first = (GLint)first;
    return !given[length] || (end > given + length + 1 && strcmp(end, "]") == 0 && first >= 0 && first < uniform->size);
}

static bool find(const struct gl_dispatch *gl, GLuint program, const char *given, struct active_uniform *uniform)
{
    GLuint count = gl_program_integer(gl, program, GL_ACTIVE_UNIFORMS);
    for (uniform->index = 0; uniform->index < count; uniform->index++) {
        GLsizei length = 0;
        GLenum type;
        gl->GetActiveUniform(program, uniform->index, sizeof uniform->name, &length, &uniform->size, &type,
                             uniform->name);
        if (length > 3 && strcmp(uniform->name + length - 3, "[0]") == 0)
            uniform->name[length - 3] = '\0';
        uniform->block = -1;
        if (gl->can.uniform_buffers)
            gl->GetActiveUniformsiv(program, 1, &uniform->index, GL_UNIFORM_BLOCK_INDEX, &uniform->block);
        const char *member = uniform->block >= 0 ? strchr(uniform->name, '.') : NULL;
        if (names_array(given, uniform->name, uniform) || (member && names_array(given, member + 1, uniform))) {
            uniform->type = variable_type_find(type);
            return true;
        }
    }
    return false;
}

static bool check_numbers(const struct edit *edit, const struct active_uniform *uniform, struct error *error)
{
    const struct variable_type *type = uniform->type;
    if (!type)
        return fail(error, "only a shader can give %s a value; use --use-shader", edit->subject);
    size_t each = (size_t)type->columns * type->rows, given = edit->numbers.count;
    GLint room = uniform->size - uniform->first;
    if (given % each != 0 || given > each * room)
        return room > 1
                   ? fail(error, "%s has %d elements of %zu number%s each, and %zu do not fit; give whole elements",
                          edit->subject, room, each, each == 1 ? "" : "s", given)
                   : fail(error, "%s takes %zu number%s, not %zu; separate them by commas", edit->subject, each,
                          each == 1 ? "" : "s", given);
    double least = type->base == GL_INT ? INT32_MIN : 0, most = type->base == GL_INT ? INT32_MAX : UINT32_MAX;
    array_for_each(number, &edit->numbers)
        if (type->base != GL_FLOAT && !(*number == floor(*number) && *number >= least && *number <= most))
            return fail(error, "%s holds whole numbers from %.0f to %.0f, and %g is not one of them; give another",
                        edit->subject, least, most, *number);
    return true;
}

static union uniform_value element_value(const struct edit *edit, const struct variable_type *type, int element)
{
    union uniform_value value = {0};
    int each = type->columns * type->rows;
    for (int i = 0; i < each; i++) {
        double number = edit->numbers.items[element * each + i];
        if (type->base == GL_FLOAT)
            value.f[i] = (float)number;
        else
            value.u[i] = (GLuint)(int64_t)number;
    }
    return value;
}

static void set_plain(struct replay *replay, const struct edit *edit, GLuint program,
                      const struct active_uniform *uniform, int elements)
{
    const struct gl_dispatch *gl = &replay->gl;
    if (!replay->current->program) {
        GLint pipeline = gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING), active = 0;
        gl->GetProgramPipelineiv(pipeline, GL_ACTIVE_PROGRAM, &active);
        state_undo_add(&replay->edit_effects->undo, GL_CALL(ActiveShaderProgram, pipeline, active), NULL);
        gl->ActiveShaderProgram(pipeline, program);
    }
    for (int i = 0; i < elements; i++) {
        int element = uniform->first + i;
        AUTO_FREE char *name = element ? text_format("%s[%d]", uniform->name, element) : text_copy(uniform->name);
        GLint location = gl->GetUniformLocation(program, name);
        union uniform_value old = uniform_get(gl, program, location, uniform->type);
        union uniform_value value = element_value(edit, uniform->type, i);
        state_undo_add(&replay->edit_effects->undo, uniform_setter(uniform->type, location, NULL), &old);
        state_run(gl, uniform_setter(uniform->type, location, &value));
    }
}

/* Binds a copy of the block's part of its buffer in its place, and as GL_UNIFORM_BUFFER. */
static bool stand_in_for_block(struct replay *replay, GLuint program, GLint block)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct state_undo *undo = &replay->edit_effects->undo;
    GLint binding = 0, needed = 0;
    GLint64 whole = 0;
    gl->GetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_BINDING, &binding);
    gl->GetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &needed);
    struct indexed_buffer range = indexed_buffer_get(gl, GL_UNIFORM_BUFFER, binding);
    const struct replay_object *original = object_named(replay, OBJECT_BUFFER, range.name);
    if (!original)
        return false;
    GLuint reading = bound_buffer(gl, GL_COPY_READ_BUFFER),
           copy = state_bind_new(undo, OBJECT_BUFFER, GL_UNIFORM_BUFFER);
    STATE_CHANGE(undo, BindBufferBase, GL_UNIFORM_BUFFER, binding, copy);
    gl->BindBuffer(GL_COPY_READ_BUFFER, range.name);
    gl->GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &whole);
    GLint64 held = range.size && range.size < whole - range.offset ? range.size : whole - range.offset;
    gl->BufferData(GL_UNIFORM_BUFFER, held > needed ? held : needed, NULL, GL_DYNAMIC_DRAW);
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_UNIFORM_BUFFER, range.offset, 0, held);
    gl->BindBuffer(GL_COPY_READ_BUFFER, reading);

    *array_add(&replay->edit_effects->stand_ins) = object_add_copy(replay, original, copy);
    return true;
}

static void set_in_block(const struct gl_dispatch *gl, const struct edit *edit, GLuint program,
                         const struct active_uniform *uniform, int elements)
{
    struct member_layout layout = member_layout_get(gl, program, uniform->index);
    for (int element = 0; element < elements; element++) {
        union uniform_value value = element_value(edit, uniform->type, element);
        GLintptr start = layout.offset + (GLintptr)(uniform->first + element) * layout.array_stride;
        for (int i = 0; i < uniform->type->columns * uniform->type->rows; i++)
            gl->BufferSubData(GL_UNIFORM_BUFFER, start + (GLintptr)member_component_offset(&layout, uniform->type, i),
                              sizeof(GLuint), &value.u[i]);
    }
}

bool uniform_edit_apply(struct replay *replay, const struct edit *edit, const struct replay_object *program,
                        bool *reached, struct error *error)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct active_uniform uniform;
    if (!find(gl, program->name, edit->subject, &uniform))
        return true;
    if (!check_numbers(edit, &uniform, error))
        return false;
    int elements = (int)edit->numbers.count / (uniform.type->columns * uniform.type->rows);
    if (uniform.block < 0)
        set_plain(replay, edit, program->name, &uniform, elements);
    else if (stand_in_for_block(replay, program->name, uniform.block))
        set_in_block(gl, edit, program->name, &uniform, elements);
    else
        return fail(error, "%s is in a block that has no buffer in program %u; choose other draws with --for",
                    edit->subject, program->entity.name);
    return *reached = true;
}
