/* Every GL command that we follow, as data: its parameters, what they mean, and a way to call it with packed arguments.
 */
#pragma once

#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gl_api.h"

enum { GL_CALL_MAX_ARGS = 15 };

enum gl_type {
    TYPE_VOID,
    TYPE_ENUM,
    TYPE_BITFIELD,
    TYPE_BOOLEAN,
    TYPE_CHAR,
    TYPE_UBYTE,
    TYPE_INT,
    TYPE_UINT,
    TYPE_INT64,
    TYPE_UINT64,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_SYNC,
    TYPE_IMAGE,
    TYPE_HANDLE,
};

/* What a parameter points at. */
enum gl_data_rule {
    DATA_VALUE,       /* not a pointer */
    DATA_OPAQUE,      /* only the address is kept */
    DATA_DROPPED,     /* replayed as NULL */
    DATA_OFFSET,      /* an offset into a buffer, or the address of a client array */
    DATA_ARRAY,       /* `factor` elements, times the related parameter if there is one */
    DATA_STRING,      /* a negative or absent related length means that it ends at a NUL */
    DATA_LABEL,       /* the same, but here a length of zero means that it ends at a NUL */
    DATA_STRINGS,     /* `count` strings, kept end to end with their NULs */
    DATA_UNPACK,      /* pixels, kept without padding, or an offset into the unpack buffer */
    DATA_COMPRESSED,  /* `imageSize` bytes, or an offset into the unpack buffer */
    DATA_PACK,        /* the destination of a pixel read */
    DATA_TEXEL,       /* one pixel */
    DATA_CLEAR_VALUE, /* four values for a colour buffer, else one */
    DATA_PARAMETER,   /* as many values as its pname has */
    DATA_INDICES,     /* client-side indices, or an offset into the element buffer */
    DATA_INDEX_LISTS, /* an offset for each draw, kept as 64-bit numbers */
    DATA_ANSWER,      /* the values that a query returned */
    DATA_TEXT,        /* the string that a query returned */
};

enum gl_object_kind {
    OBJECT_NONE,
    OBJECT_BUFFER,
    OBJECT_TEXTURE,
    OBJECT_RENDERBUFFER,
    OBJECT_SAMPLER,
    OBJECT_SHADER,
    OBJECT_PROGRAM,
    OBJECT_SYNC,
    OBJECT_FRAMEBUFFER, /* this kind and those below are not shared between contexts */
    OBJECT_VERTEX_ARRAY,
    OBJECT_TRANSFORM_FEEDBACK,
    OBJECT_PROGRAM_PIPELINE,
    OBJECT_QUERY,
    OBJECT_KIND_COUNT,
    OBJECT_RELATED, /* the related parameter gives the kind */
    OBJECT_LOCATION,
    OBJECT_UNIFORM_BLOCK,
};

enum gl_command_flag {
    COMMAND_DRAW = 1 << 0,
    COMMAND_CLEAR = 1 << 1,
    COMMAND_WRITES_FRAMEBUFFER = 1 << 2, /* apart from draws and clears */
    COMMAND_READS_FRAMEBUFFER = 1 << 3,
    COMMAND_READS_BUFFERS = 1 << 4, /* apart from draws */
    COMMAND_WAITS = 1 << 5,         /* the call can block, possibly until another thread acts */
    COMMAND_GENERATES = 1 << 6,
    COMMAND_DELETES = 1 << 7,
    COMMAND_QUERY = 1 << 8,
    COMMAND_INERT = 1 << 9, /* no effect on any pixel */
    COMMAND_STATE = 1 << 10,
    COMMAND_UNSUPPORTED = 1 << 11,  /* forwarded, and makes a capture partial */
    COMMAND_PSEUDO = 1 << 12,       /* not a GL command */
    COMMAND_NOT_ES = 1 << 13,       /* ES 2.0 and later have it under no name, so no capture holds it */
    COMMAND_VERTEX = 1 << 14,       /* makes a vertex between glBegin and glEnd */
    COMMAND_ATTRIBUTE = 1 << 15,    /* sets a current attribute or the material, which it may do there too */
    COMMAND_NEVER_LISTED = 1 << 16, /* no display list holds it, nor a query or a command that makes or deletes names */
    COMMAND_RENDERS = COMMAND_DRAW | COMMAND_CLEAR | COMMAND_WRITES_FRAMEBUFFER,
};

union gl_value {
    int64_t i;
    uint64_t u; /* also addresses */
    float f;
    double d;
};

struct gl_call {
    enum gl_command_id id;
    union gl_value args[GL_CALL_MAX_ARGS];
    union gl_value result;
};

struct gl_param {
    const char *name;
    uint8_t type;   /* enum gl_type, of the value or of what it points at */
    uint8_t rule;   /* enum gl_data_rule */
    uint8_t object; /* enum gl_object_kind */
    uint8_t role;   /* enum gl_role */
    int8_t related; /* index of another parameter, or -1 */
    uint8_t factor;
    uint16_t group; /* enum gl_group */
};

/* Where a command or enum comes from. */
struct gl_providers {
    uint8_t version;         /* of OpenGL ES: 20, 30, 31 or 32; 0 if no core version has it */
    uint8_t desktop_version; /* the same for desktop OpenGL */
    bool in_es1;
    const uint16_t *extensions; /* ends with EXT_ID_COUNT */
};

typedef void (*gl_function)(void);

struct gl_command {
    const char *name;
    uint32_t flags;
    uint16_t canonical; /* the command that this one is an alias of, or itself */
    uint8_t param_count;
    const struct gl_param *params;
    struct gl_param result;
    struct gl_providers providers;
    void (*invoke)(gl_function function, struct gl_call *call);
};

extern const struct gl_command gl_commands[CMD_COUNT];
extern const uint16_t gl_commands_by_name[CMD_COUNT];
extern const char *const gl_extension_names[EXT_ID_COUNT];

/* Returns CMD_COUNT for an unknown name. */
enum gl_command_id gl_command_find(const char *name);

size_t gl_type_size(enum gl_type type);
const char *gl_object_kind_name(enum gl_object_kind kind);

/* The kind of object that a texture target, GL_RENDERBUFFER or a label's identifier stands for. */
enum gl_object_kind gl_object_kind_of(GLenum identifier);

/* The kind of object that an argument names: OBJECT_NONE unless it is below OBJECT_KIND_COUNT. */
enum gl_object_kind gl_call_object_kind(const struct gl_call *call, int index);

static inline const struct gl_command *gl_call_command(const struct gl_call *call)
{
    return &gl_commands[call->id];
}

static inline enum gl_command_id gl_call_canonical(const struct gl_call *call)
{
    return gl_commands[call->id].canonical;
}

/* Whether the command is like glGenTextures: it takes a count, and returns names of a kind that we track. */
static inline bool command_generates_names(const struct gl_command *command)
{
    return (command->flags & COMMAND_GENERATES) && command->param_count == 2 &&
           command->params[1].object != OBJECT_NONE;
}

/* Whether a display list that is being compiled takes the command, or lets it run at once. */
static inline bool command_is_listed(const struct gl_command *command)
{
    return !(command->flags & (COMMAND_NEVER_LISTED | COMMAND_QUERY | COMMAND_GENERATES | COMMAND_DELETES));
}

static inline void *gl_pointer(union gl_value value)
{
    return (void *)(uintptr_t)value.u;
}

/* The index of the parameter with this role, or -1. */
static inline int gl_call_find(const struct gl_call *call, enum gl_role role)
{
    const struct gl_command *command = gl_call_command(call);
    for (int i = 0; i < command->param_count; i++)
        if (command->params[i].role == role)
            return i;
    return -1;
}

static inline int64_t gl_call_get(const struct gl_call *call, enum gl_role role, int64_t absent)
{
    int index = gl_call_find(call, role);
    return index < 0 ? absent : call->args[index].i;
}
