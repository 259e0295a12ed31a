#include "khronos/commands.h"

#include <stdlib.h>
#include <string.h>

static int compare_name(const void *name, const void *id)
{
    return strcmp(name, gl_commands[*(const uint16_t *)id].name);
}

enum gl_command_id gl_command_find(const char *name)
{
    const uint16_t *id = bsearch(name, gl_commands_by_name, CMD_COUNT, sizeof *id, compare_name);
    return id ? *id : CMD_COUNT;
}

size_t gl_type_size(enum gl_type type)
{
    switch (type) {
    case TYPE_VOID:
    case TYPE_BOOLEAN:
    case TYPE_CHAR:
    case TYPE_UBYTE:
        return 1;
    case TYPE_INT64:
    case TYPE_UINT64:
    case TYPE_DOUBLE:
        return 8;
    default:
        return 4;
    }
}

const char *gl_object_kind_name(enum gl_object_kind kind)
{
    static const char *const names[OBJECT_KIND_COUNT] = {
        [OBJECT_NONE] = "object",
        [OBJECT_BUFFER] = "buffer",
        [OBJECT_TEXTURE] = "texture",
        [OBJECT_RENDERBUFFER] = "renderbuffer",
        [OBJECT_SAMPLER] = "sampler",
        [OBJECT_SHADER] = "shader",
        [OBJECT_PROGRAM] = "program",
        [OBJECT_SYNC] = "sync",
        [OBJECT_FRAMEBUFFER] = "framebuffer",
        [OBJECT_VERTEX_ARRAY] = "vertex array",
        [OBJECT_TRANSFORM_FEEDBACK] = "transform feedback",
        [OBJECT_PROGRAM_PIPELINE] = "program pipeline",
        [OBJECT_QUERY] = "query",
    };
    return names[kind];
}

enum gl_object_kind gl_object_kind_of(GLenum identifier)
{
    switch (identifier) {
    case GL_BUFFER:
    case GL_BUFFER_OBJECT_EXT:
        return OBJECT_BUFFER;
    case GL_RENDERBUFFER:
        return OBJECT_RENDERBUFFER;
    case GL_SAMPLER:
        return OBJECT_SAMPLER;
    case GL_SHADER:
    case GL_SHADER_OBJECT_EXT:
        return OBJECT_SHADER;
    case GL_PROGRAM:
    case GL_PROGRAM_OBJECT_EXT:
        return OBJECT_PROGRAM;
    case GL_FRAMEBUFFER:
        return OBJECT_FRAMEBUFFER;
    case GL_VERTEX_ARRAY:
    case GL_VERTEX_ARRAY_OBJECT_EXT:
        return OBJECT_VERTEX_ARRAY;
    case GL_TRANSFORM_FEEDBACK:
        return OBJECT_TRANSFORM_FEEDBACK;
    case GL_PROGRAM_PIPELINE:
    case GL_PROGRAM_PIPELINE_OBJECT_EXT:
        return OBJECT_PROGRAM_PIPELINE;
    case GL_QUERY:
    case GL_QUERY_OBJECT_EXT:
        return OBJECT_QUERY;
    default:
        return OBJECT_TEXTURE;
    }
}

enum gl_object_kind gl_call_object_kind(const struct gl_call *call, int index)
{
    const struct gl_param *param = &gl_call_command(call)->params[index];
    if (param->object == OBJECT_RELATED)
        return gl_object_kind_of(call->args[param->related].u);
    return param->object < OBJECT_KIND_COUNT ? param->object : OBJECT_NONE;
}
