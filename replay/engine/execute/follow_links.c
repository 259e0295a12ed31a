/* Notes what each program was linked from, for the inspections that show or vary its shaders. */
#include "common/gl/program/link_record.h"
#include "common/gl/program/shaders.h"
#include "replay/engine/session.h"

static void follow_compile(struct replay *replay, struct replay_object *shader)
{
    GLint type = 0;
    AUTO_FREE char *source = shader_source(&replay->gl, shader->name);
    replay->gl.GetShaderiv(shader->name, GL_SHADER_TYPE, &type);
    shader->linked.size = 0;
    link_record_add(&shader->linked, (struct link_input){LINK_STAGE, type, 0, source});
}

uint64_t link_serial_take(void)
{
    static uint64_t links;
    return ++links;
}

static void start_link(struct replay_object *program)
{
    program_forget_description(program);
    program->link_serial = link_serial_take();
    program->linked.size = 0;
}

/* A shader that was deleted while attached has left the name tables, but GL still has its source. */
static void follow_stages(struct replay *replay, struct replay_object *program)
{
    GLuint shaders[MAX_ATTACHED_SHADERS];
    GLsizei count = 0;
    start_link(program);
    replay->gl.GetAttachedShaders(program->name, MAX_ATTACHED_SHADERS, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        struct replay_object nameless = {.name = shaders[i]};
        struct replay_object *shader = object_named(replay, OBJECT_SHADER, shaders[i]) ?: &nameless;
        if (!shader->linked.size)
            follow_compile(replay, shader);
        bytes_append(&program->linked, shader->linked.data, shader->linked.size);
        bytes_finish(&nameless.linked);
    }
    bytes_append(&program->linked, program->pending.data, program->pending.size);
}

void follow_link(struct replay *replay, const struct gl_call *call)
{
    struct replay_object *object;
    switch (gl_call_canonical(call)) {
    case CMD_glCompileShader:
        if ((object = object_named(replay, OBJECT_SHADER, call->args[0].u)))
            follow_compile(replay, object);
        break;
    case CMD_glLinkProgram:
        /* After a failed link, a program in use runs its old code. */
        object = object_named(replay, OBJECT_PROGRAM, call->args[0].u);
        if (object && gl_program_integer(&replay->gl, object->name, GL_LINK_STATUS))
            follow_stages(replay, object);
        else if (object)
            program_forget_description(object);
        break;
    case CMD_glProgramBinary:
        if ((object = object_named(replay, OBJECT_PROGRAM, call->args[0].u)))
            start_link(object);
        break;
    case CMD_glCreateShaderProgramv:
        if ((object = object_named(replay, OBJECT_PROGRAM, call->result.u))) {
            start_link(object);
            link_record_note_single_stage(&object->linked, &object->pending, call);
        }
        break;
    case CMD_glTransformFeedbackVaryings:
    case CMD_glProgramParameteri:
    case CMD_glBindFragDataLocationEXT:
    case CMD_glBindFragDataLocationIndexedEXT:
        if ((object = object_named(replay, OBJECT_PROGRAM, call->args[0].u)))
            link_record_note_input(&object->pending, call);
        break;
    default:
        break;
    }
}
