/* One recorded call, and the constants of its encoding in a file. */
#pragma once

#include "khronos/commands.h"

/* A record has a slot for each argument, and then one for the result. */
enum { RECORD_RESULT = GL_CALL_MAX_ARGS, RECORD_SLOTS };

enum record_flag {
    RECORD_SYNTHETIC = 1 << 0, /* glspy wrote it; the program did not call it */
    RECORD_REPLACED = 1 << 1,  /* a replay runs synthetic calls in its place */
};

struct record {
    struct gl_call call;
    uint32_t context, thread;
    GLenum error; /* what the call raised in the program */
    uint8_t flags;
    uint16_t has_data; /* a bit for each slot that points at `sizes` bytes; other pointers are just numbers */
    size_t sizes[RECORD_SLOTS];
};

/* How faithfully something was captured. */
enum fidelity {
    FIDELITY_EXACT,
    FIDELITY_NOTE, /* exact, but with a remark for the user */
    FIDELITY_APPROXIMATE,
    FIDELITY_MISSING,
    FIDELITY_UNSUPPORTED, /* a call that was only forwarded: the capture is partial */
};

/* In a file, a call starts with its command's number, shifted left, and flags for the optional fields that follow. */
enum { WIRE_CONTEXT = 1 << 0, WIRE_STATUS = 1 << 1, WIRE_COMMAND_SHIFT = 2 };

/* In a file, a pointer starts with one of these. */
enum wire_pointer { WIRE_NUMBER, WIRE_INLINE, WIRE_BLOB };

static inline bool record_has_data(const struct record *record, int slot)
{
    return record->has_data >> slot & 1;
}

static inline union gl_value *record_slot(struct record *record, int slot)
{
    return slot == RECORD_RESULT ? &record->call.result : &record->call.args[slot];
}

static inline void record_set_data(struct record *record, int slot, const void *data, size_t size)
{
    record_slot(record, slot)->u = (uintptr_t)data;
    record->sizes[slot] = size;
    record->has_data |= 1 << slot;
}

static inline bool param_is_text(const struct gl_param *param)
{
    return param->rule == DATA_STRING || param->rule == DATA_LABEL || param->rule == DATA_STRINGS ||
           param->rule == DATA_TEXT;
}

/* The letter for a parameter's encoding: pointer, float, double, signed, unsigned or void. */
static inline char wire_code(const struct gl_param *param)
{
    if (param->rule != DATA_VALUE)
        return 'p';
    switch (param->type) {
    case TYPE_VOID:
        return 'v';
    case TYPE_FLOAT:
        return 'f';
    case TYPE_DOUBLE:
        return 'd';
    case TYPE_INT:
    case TYPE_INT64:
        return 'i';
    default:
        return 'u';
    }
}

/* Writes the letters of the parameters, followed by that of the result. */
static inline void wire_signature(const struct gl_command *command, char signature[RECORD_SLOTS + 1])
{
    for (int i = 0; i < command->param_count; i++)
        *signature++ = wire_code(&command->params[i]);
    *signature++ = wire_code(&command->result);
    *signature = '\0';
}

/* Inline data starts at a multiple of this within its chunk. */
static inline size_t wire_alignment(size_t size)
{
    return size < 4 ? 1 : 4;
}
