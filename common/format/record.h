/* One call as a file holds it. */
#pragma once

#include "khronos/commands.h"

/* The slot of a call's result, behind those of its arguments. */
enum { RECORD_RESULT = GL_CALL_MAX_ARGS, RECORD_SLOTS };

enum record_flag {
    RECORD_SYNTHETIC = 1 << 0, /* glspy wrote it; the program did not call it */
    RECORD_REPLACED = 1 << 1,  /* synthetic calls do its work in a replay */
};

struct record {
    struct gl_call call;
    uint32_t context, thread;
    GLenum error; /* what the call raised in the program */
    uint8_t flags;
    uint16_t has_data; /* a bit for each pointer that leads to `sizes` bytes; the others are bare numbers */
    size_t sizes[RECORD_SLOTS];
};

/* How well a capture holds something. */
enum fidelity {
    FIDELITY_EXACT,
    FIDELITY_NOTE, /* exact, with something to know */
    FIDELITY_APPROXIMATE,
    FIDELITY_MISSING,
    FIDELITY_UNSUPPORTED, /* a call that was only forwarded: the capture is partial */
};

/* The low bits of the number that starts a call in a file; the command's number is above them. */
enum { WIRE_PLACE = 1 << 0, WIRE_STATUS = 1 << 1, WIRE_COMMAND_SHIFT = 2 };

/* The number that starts a pointer in a file. */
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

/* The letters of the parameters, then of the result. */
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
