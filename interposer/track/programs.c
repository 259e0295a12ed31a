/* Shaders and programs: what each program was linked from. */
#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/link_record.h"
#include "common/gl/program/shaders.h"
#include "interposer/errors.h"
#include "interposer/track/binary_cache.h"
#include "interposer/track/objects.h"

bool shaders_fetch_depth_or_stencil;
unsigned edited_program_count;
static uint64_t links;

static struct program *obtain_program(struct context *context, GLuint name)
{
    return (struct program *)object_obtain(context, OBJECT_PROGRAM, name);
}

void program_set_edit(struct program *program, const struct bytes *record)
{
    bool differs = record->size && (record->size != program->linked.size ||
                                    memcmp(record->data, program->linked.data, record->size) != 0);
    if (!differs && !program->edited.size)
        return;
    __atomic_fetch_add(&edited_program_count, differs - (program->edited.size > 0), __ATOMIC_RELAXED);
    bytes_finish(&program->edited);
    bytes_append(&program->edited, record->data, differs ? record->size : 0);
    program->link_serial = ++links;
}

/* Ends any edit of the program, and empties its link record. */
static struct program *start_link(struct context *context, GLuint name)
{
    struct program *program = obtain_program(context, name);
    program_set_edit(program, &(struct bytes){0});
    program->link_serial = ++links;
    program->linked.size = 0;
    spill_finish(&program->binary);
    return program;
}

static void finish_link(const struct program *program)
{
    const char *source = link_record_stage(&program->linked, GL_FRAGMENT_SHADER);
    shaders_fetch_depth_or_stencil |= source && glsl_mentions(source, "GL_ARM_shader_framebuffer_fetch_depth_stencil");
}

static void on_source(struct context *context, struct gl_call *call, const struct hook *next)
{
    shim_lock();
    struct shader *shader = (struct shader *)object_find(context, OBJECT_SHADER, call->args[0].u);
    if (shader && shader->compiled && !shader->compiled_source && context->gl.IsShader(shader->object.name))
        shader->compiled_source = shader_source(&context->gl, shader->object.name);
    shim_unlock();
    forward(context, call, next);
}

TRACKING_HOOK(on_compile)
{
    struct shader *shader = (struct shader *)object_obtain(context, OBJECT_SHADER, call->args[0].u);
    shader->compiled = true;
    free(shader->compiled_source);
    shader->compiled_source = NULL;
}

static void add_stage(struct context *context, struct program *program, GLuint name)
{
    const struct shader *shader = (struct shader *)object_find(context, OBJECT_SHADER, name);
    char *current = shader_source(&context->gl, name);
    GLint type = 0;
    context->gl.GetShaderiv(name, GL_SHADER_TYPE, &type);
    link_record_add(&program->linked,
                    (struct link_input){LINK_STAGE, type, 0,
                                        shader && shader->compiled_source ? shader->compiled_source : current});
    free(current);
}

/* After a failed link, GL runs the old code of a program in use, but tells nothing more of it. */
static void keep_old_executable(struct context *context, GLuint name)
{
    const struct gl_dispatch *gl = &context->gl;
    if (!context->can_be_captured || !name || name != (GLuint)gl_integer(gl, GL_CURRENT_PROGRAM) ||
        !gl_program_integer(gl, name, GL_LINK_STATUS))
        return;
    shim_lock();
    struct program *program = obtain_program(context, name);
    program->survivor_record.size = 0;
    bytes_append(&program->survivor_record, program->linked.data, program->linked.size);
    executable_finish(&program->survivor);
    mute_debug_output(context);
    program->survivor.variables = program_variables_read(gl, name);
    executable_read_values(&program->survivor, gl, name);
    unmute_debug_output(context);
    shim_unlock();
}

/* Does not ask whether the link succeeded: that would wait for a driver that links in parallel. */
static void on_link(struct context *context, struct gl_call *call, const struct hook *next)
{
    keep_old_executable(context, call->args[0].u);
    if (!forward_checked(context, call, next))
        return;
    GLuint shaders[MAX_ATTACHED_SHADERS];
    GLsizei count = 0;
    shim_lock();
    struct program *program = start_link(context, call->args[0].u);
    context->gl.GetAttachedShaders(program->object.name, MAX_ATTACHED_SHADERS, &count, shaders);
    for (GLsizei i = 0; i < count; i++)
        add_stage(context, program, shaders[i]);
    bytes_append(&program->linked, program->pending.data, program->pending.size);
    finish_link(program);
    shim_unlock();
}

TRACKING_HOOK(on_link_input)
{
    link_record_note_input(&obtain_program(context, call->args[0].u)->pending, call);
}

static void forget_shader_if_gone(struct context *context, GLuint name)
{
    if (!context->gl.IsShader(name))
        object_remove(context, OBJECT_SHADER, name);
}

/* GL frees a program that is deleted while in use only later, without a call that we could hook. */
static void sweep_dying_programs(struct context *context)
{
    for (size_t i = context->group->dying_programs.count; i-- > 0;) {
        GLuint *name = &context->group->dying_programs.items[i];
        if (context->gl.IsProgram(*name))
            continue;
        const struct program *program = obtain_program(context, *name);
        array_for_each(shader, &program->last_shaders)
            forget_shader_if_gone(context, *shader);
        object_remove(context, OBJECT_PROGRAM, *name);
        array_remove(&context->group->dying_programs, name);
    }
}

static void on_delete_program(struct context *context, struct gl_call *call, const struct hook *next)
{
    GLuint name = call->args[0].u, shaders[MAX_ATTACHED_SHADERS];
    GLsizei count = 0;
    shim_lock();
    if (context->gl.IsProgram(name)) {
        struct program *program = obtain_program(context, name);
        context->gl.GetAttachedShaders(name, MAX_ATTACHED_SHADERS, &count, shaders);
        for (GLsizei i = 0; i < count; i++)
            *array_add(&program->last_shaders) = shaders[i];
        *array_add(&context->group->dying_programs) = name;
    }
    forward(context, call, next);
    sweep_dying_programs(context);
    shim_unlock();
}

static void on_release_shader(struct context *context, struct gl_call *call, const struct hook *next)
{
    shim_lock();
    forward(context, call, next);
    for (int i = 0; i < gl_call_command(call)->param_count; i++)
        if (gl_call_object_kind(call, i) == OBJECT_SHADER)
            forget_shader_if_gone(context, call->args[i].u);
    shim_unlock();
}

static void note_single_stage(struct context *context, const struct gl_call *call)
{
    struct program *program = start_link(context, call->result.u);
    link_record_note_single_stage(&program->linked, &program->pending, call);
    finish_link(program);
}

static void on_create(struct context *context, struct gl_call *call, const struct hook *next)
{
    /* On a driver that reuses names, as Mesa 25 does, the program then gets the name that it would without us. */
    shim_lock();
    side_context_delete_programs(&context->group->side, &context->gl);
    shim_unlock();
    forward(context, call, next);
    if (!call->result.u)
        return;
    shim_lock();
    object_remove(context, gl_call_command(call)->result.object, call->result.u);
    if (gl_call_canonical(call) == CMD_glCreateShaderProgramv)
        note_single_stage(context, call);
    shim_unlock();
}

static void on_get_binary(struct context *context, struct gl_call *call, const struct hook *next)
{
    GLsizei length = 0, *own_length = gl_pointer(call->args[2]);
    struct gl_call measured = *call;
    measured.args[2].u = (uintptr_t)(own_length ?: &length);
    if (!forward_checked(context, &measured, next))
        return;
    shim_lock();
    const struct program *program = obtain_program(context, call->args[0].u);
    if (program->linked.size && call->args[4].u)
        binary_cache_store(program, gl_pointer(call->args[4]), own_length ? *own_length : length);
    shim_unlock();
}

static void on_load_binary(struct context *context, struct gl_call *call, const struct hook *next)
{
    const void *binary = gl_pointer(call->args[2]);
    size_t size = binary && call->args[3].i > 0 ? call->args[3].i : 0;
    struct bytes record = {0};
    struct gl_call given = *call;
    void *zeros = NULL;
    /* GL may refuse any binary, and the program must then compile its sources. A binary of zeros is always refused. */
    if (!binary_cache_load(binary, size, &record) && settings.refuse_binaries)
        given.args[2].u = (uintptr_t)(zeros = memory_zeroed(size));
    if (forward_checked(context, &given, next)) {
        shim_lock();
        struct program *program = start_link(context, call->args[0].u);
        bytes_append(&program->linked, record.data, record.size);
        finish_link(program);
        program->binary_format = call->args[1].u;
        if (!record.size)
            spill_set(&program->binary, binary, size);
        shim_unlock();
    }
    free(zeros);
    bytes_finish(&record);
}

/* Our own programs share the program's names, and must not show. */
static void on_is_program(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    shim_lock();
    if (side_context_owns(&context->group->side, call->args[0].u) ||
        (context->overrides && overrides_own_program(context->overrides, call->args[0].u)))
        call->result.u = GL_FALSE;
    shim_unlock();
}

hook_function *program_hook(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glIsProgram:
        return on_is_program;
    case CMD_glCreateShader:
    case CMD_glCreateProgram:
    case CMD_glCreateShaderProgramv:
        return on_create;
    case CMD_glShaderSource:
        return on_source;
    case CMD_glCompileShader:
        return on_compile;
    case CMD_glLinkProgram:
        return on_link;
    case CMD_glTransformFeedbackVaryings:
    case CMD_glProgramParameteri:
    case CMD_glBindFragDataLocationEXT:
    case CMD_glBindFragDataLocationIndexedEXT:
        return on_link_input;
    case CMD_glDeleteProgram:
        return on_delete_program;
    case CMD_glDeleteShader:
    case CMD_glDetachShader:
        return on_release_shader;
    case CMD_glGetProgramBinary:
        return on_get_binary;
    case CMD_glProgramBinary:
        return on_load_binary;
    default:
        return NULL;
    }
}
